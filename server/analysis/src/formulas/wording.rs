//! Parts of a formula in the user's words: "Hours > 40".

use crossfoot_calc::{Choice, ChoiceKind, Model, Node, Op, Operand, Special};
use crossfoot_formula::{BinaryOp, UnaryOp, text_literal};
use crossfoot_workbook::{Area, Cell, Value, Workbook};

use super::Decision;

/// A longer part of a formula is cut short.
const MAX_CHARACTERS: usize = 120;
/// Of more conditions than this, the last ones tell branches apart best.
const MAX_CONDITIONS: usize = 4;

/// Words the code of one cell.
pub struct Wording<'a> {
    model: &'a Model,
    cell: Cell,
    names: Vec<(Area, String)>,
}

/// The address, with a sheet only if that is not the one of `home`.
pub(crate) fn address_from(book: &Workbook, area: Area, home: Cell) -> String {
    if area.sheet == home.sheet { area.to_a1() } else { book.address(area) }
}

/// "B2, B3 and 5 more": the first `names` of `count` in all.
pub(crate) fn first_few(names: &[String], separator: &str, count: usize) -> String {
    match count.saturating_sub(names.len()) {
        0 => names.join(separator),
        more => format!("{} and {more} more", names.join(separator)),
    }
}

/// A name for each area that no other of them has: what it is, else which one too, else where.
pub(crate) fn distinct_names(book: &Workbook, home: Cell, areas: &[Area]) -> Vec<String> {
    let address = |area: Area| address_from(book, area, home);
    let short = |&area: &Area| {
        if area.is_cell() { book.short_label(area.first()) } else { book.area_label(area) }
    };
    let short: Vec<_> = areas.iter().map(short).collect();
    let full: Vec<_> = areas.iter().map(|&area| book.area_label(area)).collect();
    let own = book.short_label(home);
    let is_unique = |all: &[Option<String>], name: &Option<String>| {
        all.iter().filter(|n| *n == name).count() == 1
    };
    let name = |((&area, name), long): ((&Area, &Option<String>), &Option<String>)| {
        let is_clear = is_unique(&short, name) && (*name != own || area == home.into());
        match (name, long) {
            // A label that begins with a digit would read as a number in a formula.
            (Some(name), _) if !name.starts_with(char::is_alphabetic) => address(area),
            (Some(name), _) if is_clear => name.clone(),
            (Some(name), Some(full_name)) if is_unique(&full, long) && full_name != name => {
                let which = full_name.strip_prefix(name.as_str()).unwrap_or(full_name);
                format!("{name} ({})", which.trim_start_matches(", "))
            }
            (Some(name), _) => format!("{name} ({})", address(area)),
            (None, Some(full_name)) if full_name.starts_with(char::is_alphabetic) => {
                format!("{full_name} ({})", address(area))
            }
            (None, _) => address(area),
        }
    };
    areas.iter().zip(&short).zip(&full).map(name).collect()
}

/// A value as a formula would spell it.
pub(crate) fn literal(value: &Value) -> String {
    match value {
        Value::Text(text) => text_literal(text),
        value => {
            crossfoot_calc::coerce::text(value).map_or_else(|error| error.to_string(), String::from)
        }
    }
}

impl<'a> Wording<'a> {
    pub fn new(model: &'a Model, cell: Cell) -> Self {
        let targets = model.code(cell).into_iter().flat_map(|code| &code.targets);
        let mut areas: Vec<Area> = targets.filter_map(|target| target.area(cell)).collect();
        areas.sort_unstable();
        areas.dedup();
        let names = distinct_names(model.workbook(), cell, &areas);
        Self { model, cell, names: areas.into_iter().zip(names).collect() }
    }

    /// "Hours > 40 and Grade <> "A"". Of a long list only the end is spelt out.
    pub fn conditions(&self, decisions: &[Decision]) -> String {
        let (earlier, last) = decisions.split_at(decisions.len().saturating_sub(MAX_CONDITIONS));
        let mut parts: Vec<_> =
            last.iter().filter_map(|&d| self.decision(d, decisions.len() > 1)).collect();
        parts.dedup();
        let rest = if earlier.is_empty() { "" } else { ", after the conditions before those" };
        parts.join(" and ") + rest
    }

    fn decision(&self, (id, outcome): Decision, is_joined: bool) -> Option<String> {
        let node = self.model.code(self.cell)?.root.walk().find(|node| node.id == id)?;
        let Op::Choice(choice) = &node.op else { return None };
        let test = || self.part(&choice.test);
        Some(match (choice.kind, outcome) {
            (ChoiceKind::If, _) => self.truth(&choice.test, outcome == 0, is_joined),
            (ChoiceKind::Choose, _) => format!("{} is {}", test(), outcome + 1),
            (ChoiceKind::IfError, 0) => format!("{} is not an error", test()),
            (ChoiceKind::IfError, _) => format!("{} is an error", test()),
            (ChoiceKind::IfNa, 0) => format!("{} is not #N/A", test()),
            (ChoiceKind::IfNa, _) => format!("{} is #N/A", test()),
        })
    }

    fn truth(&self, test: &Node, holds: bool, is_joined: bool) -> String {
        let is = if holds { "is" } else { "is not" };
        match &test.op {
            Op::Binary(op, pair) if op.is_comparison() => {
                let op = if holds { *op } else { op.negated().unwrap_or(*op) };
                let left = self.part(&pair[0]);
                match (op, self.part(&pair[1])) {
                    (BinaryOp::Equal, right) if right == "\"\"" => format!("{left} is empty"),
                    (BinaryOp::NotEqual, right) if right == "\"\"" => {
                        format!("{left} is not empty")
                    }
                    (op, right) => format!("{left} {} {right}", op.symbol()),
                }
            }
            Op::Call(call) => match (call.function.name, &*call.args) {
                ("NOT", [inner]) => self.truth(inner, !holds, is_joined),
                (name @ ("AND" | "OR"), args) => {
                    let parts: Vec<_> =
                        args.iter().map(|arg| self.truth(arg, holds, true)).collect();
                    match (name == "AND") == holds {
                        true => parts.join(" and "),
                        false if is_joined => format!("({})", parts.join(" or ")),
                        false => parts.join(" or "),
                    }
                }
                ("ISBLANK", [arg]) => format!("{} {is} blank", self.part(arg)),
                ("ISNUMBER", [arg]) => format!("{} {is} a number", self.part(arg)),
                ("ISTEXT", [arg]) => format!("{} {is} text", self.part(arg)),
                ("ISERROR", [arg]) => format!("{} {is} an error", self.part(arg)),
                ("ISNA", [arg]) => format!("{} {is} #N/A", self.part(arg)),
                _ => self.plain_truth(test, holds),
            },
            _ => self.plain_truth(test, holds),
        }
    }

    fn plain_truth(&self, test: &Node, holds: bool) -> String {
        format!("{} is {}", self.part(test), if holds { "true" } else { "false or 0" })
    }

    /// The expression with labels for references.
    pub fn part(&self, node: &Node) -> String {
        let text = self.expression(node, 0);
        match text.char_indices().nth(MAX_CHARACTERS) {
            Some((cut, _)) => format!("{}…", &text[..cut]),
            None => text,
        }
    }

    /// In brackets if it binds less tightly than `context`.
    fn expression(&self, node: &Node, context: u8) -> String {
        let list = |nodes: &mut dyn Iterator<Item = &Node>| {
            nodes.map(|node| self.expression(node, 0)).collect::<Vec<_>>().join(", ")
        };
        match &node.op {
            Op::Constant(Operand::Value(value)) => literal(value),
            Op::Reference(targets) if targets.len() == 1 => {
                let area = targets[0].area(self.cell);
                match self.names.iter().find(|(own, _)| Some(*own) == area) {
                    Some((_, name)) => name.clone(),
                    None => self.as_written(node),
                }
            }
            Op::Unary(op, operand) => {
                let operand = self.expression(operand, u8::MAX);
                match op {
                    UnaryOp::Minus => format!("-{operand}"),
                    UnaryOp::Percent => format!("{operand}%"),
                    UnaryOp::Spill => format!("{operand}#"),
                    UnaryOp::Plus | UnaryOp::Single => operand,
                }
            }
            Op::Binary(op, pair) => {
                let own = op.precedence();
                let (left, right) =
                    (self.expression(&pair[0], own), self.expression(&pair[1], own + 1));
                let gap = if op.joins_references() { "" } else { " " };
                let text = format!("{left}{gap}{}{gap}{right}", op.symbol());
                if own < context { format!("({text})") } else { text }
            }
            Op::Call(call) => format!("{}({})", call.function.name, list(&mut node.children())),
            Op::Choice(choice) => {
                format!("{}({})", choice_name(choice), list(&mut node.children()))
            }
            Op::Special(Special::Recursion(name)) => name.to_string(),
            _ => self.as_written(node),
        }
    }

    pub fn as_written(&self, node: &Node) -> String {
        let Some(formula) = self.model.workbook().formula(self.cell) else { return String::new() };
        crossfoot_formula::shift(node.span.of(&formula.text), formula.origin.offset_to(self.cell))
    }
}

fn choice_name(choice: &Choice) -> &'static str {
    match choice.kind {
        ChoiceKind::If => "IF",
        ChoiceKind::Choose => "CHOOSE",
        ChoiceKind::IfError => "IFERROR",
        ChoiceKind::IfNa => "IFNA",
    }
}
