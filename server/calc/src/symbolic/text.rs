//! Terms written out for people.

use crossfoot_formula::{BinaryOp, UnaryOp};
use crossfoot_workbook::{Area, Value};

use super::{Term, TermId, Terms};
use crate::ChoiceKind;
use crate::coerce::literal;

/// Shared parts are written out each time, so text can grow far faster than the term.
const MAX_LENGTH: usize = 2_000;
/// How tightly a sign binds, on the scale of [`BinaryOp::precedence`].
const SIGN: u8 = 6;

impl Terms {
    /// The term in Excel's notation, with `name` for each cell and range.
    pub fn text(&self, id: TermId, name: &dyn Fn(Area) -> String) -> String {
        let mut writer = Writer { terms: self, name, text: String::new() };
        writer.term(id, 0);
        if writer.text.len() > MAX_LENGTH {
            writer.text.truncate(writer.text.floor_char_boundary(MAX_LENGTH));
            writer.text.push('…');
        }
        writer.text
    }
}

struct Writer<'a> {
    terms: &'a Terms,
    name: &'a dyn Fn(Area) -> String,
    text: String,
}

impl Writer<'_> {
    /// Puts parentheses around whatever binds less tightly than `least`.
    fn term(&mut self, id: TermId, least: u8) {
        if self.text.len() > MAX_LENGTH {
            return;
        }
        match &self.terms[id] {
            Term::Value(value) => self.text += &literal(value),
            Term::Missing => {}
            Term::Array(cols, values) => {
                let row = |row: &[Value]| row.iter().map(literal).collect::<Vec<_>>().join(",");
                let rows: Vec<_> = values.chunks(*cols as usize).map(row).collect();
                self.text += &format!("{{{}}}", rows.join(";"));
            }
            Term::Cell(cell) => self.text += &(self.name)((*cell).into()),
            Term::Range(area) => self.text += &(self.name)(*area),
            Term::Unary(op, operand) => {
                let (before, after) = match op {
                    UnaryOp::Minus => ("-", ""),
                    UnaryOp::Percent => ("", "%"),
                    UnaryOp::Spill => ("", "#"),
                    UnaryOp::Plus | UnaryOp::Single => ("", ""),
                };
                self.text += before;
                self.term(*operand, SIGN);
                self.text += after;
            }
            Term::Binary(op, left, right) => self.binary(*op, *left, *right, least),
            Term::Call { name: "SINGLE", args, .. } => {
                args.iter().for_each(|&arg| self.term(arg, least));
            }
            Term::Call { name, args, .. } => self.call(name, args),
            choice @ Term::Choice { kind, .. } => {
                let name = match kind {
                    ChoiceKind::If => "IF",
                    ChoiceKind::Choose => "CHOOSE",
                    ChoiceKind::IfError => "IFERROR",
                    ChoiceKind::IfNa => "IFNA",
                };
                self.call(name, &choice.parts());
            }
            Term::Unknown(_) => self.text.push('?'),
        }
    }

    fn binary(&mut self, op: BinaryOp, left: TermId, right: TermId, least: u8) {
        let (open, close) = if op.precedence() < least { ("(", ")") } else { ("", "") };
        let space = if op.joins_references() { "" } else { " " };
        self.text += open;
        self.term(left, op.precedence());
        self.text.extend([space, op.symbol(), space]);
        self.term(right, op.precedence() + 1);
        self.text += close;
    }

    fn call(&mut self, name: &str, args: &[TermId]) {
        self.text.extend([name, "("]);
        for (n, &arg) in args.iter().enumerate() {
            self.text += if n == 0 { "" } else { ", " };
            self.term(arg, 0);
        }
        self.text.push(')');
    }
}
