//! One spelling for each formula, whatever its spaces, letter case and spare parentheses.

use std::fmt::Write;

use crate::{BinaryOp, Expr, ExprKind, Position, UnaryOp};

/// Prints `expr` with every operation in parentheses and no leading `=`.
///
/// With `seen_from`, references are R1C1, so all copies print alike; without it the text is A1
/// and parses to the same meaning.
pub fn canonical(expr: &Expr, seen_from: Option<Position>) -> String {
    let mut printer = Printer { out: String::new(), seen_from };
    printer.print(expr);
    printer.out
}

/// Text in quotes, as a formula spells it.
pub fn text_literal(text: &str) -> String {
    format!("\"{}\"", text.replace('"', "\"\""))
}

struct Printer {
    out: String,
    seen_from: Option<Position>,
}

impl Printer {
    fn push(&mut self, text: impl std::fmt::Display) {
        // Writing to a String cannot fail.
        let _ = write!(self.out, "{text}");
    }

    fn print(&mut self, expr: &Expr) {
        if let ExprKind::Reference { qualifier: Some(qualifier), .. }
        | ExprKind::Name { qualifier: Some(qualifier), .. } = &expr.kind
        {
            self.push(qualifier.to_string().to_uppercase());
        }
        match &expr.kind {
            ExprKind::Number(number) => self.push(number),
            ExprKind::Text(text) => self.push(text_literal(text)),
            ExprKind::Bool(truth) => self.push(if *truth { "TRUE" } else { "FALSE" }),
            ExprKind::Error(error) => self.push(error),
            ExprKind::Missing => {}
            ExprKind::Array(rows) => {
                for (n, row) in rows.iter().enumerate() {
                    self.push(if n == 0 { '{' } else { ';' });
                    self.list(row);
                }
                self.push('}');
            }
            ExprKind::Reference { reference, .. } => match self.seen_from {
                Some(from) => reference.write_r1c1(from, &mut self.out),
                None => self.push(reference),
            },
            ExprKind::Name { name, .. } => self.push(name.to_uppercase()),
            ExprKind::Table(table) => self.push(table.to_string().to_uppercase()),
            ExprKind::Parens(inner) | ExprKind::Unary { op: UnaryOp::Plus, operand: inner } => {
                self.print(inner);
            }
            ExprKind::Unary { op, operand } => {
                let (before, after) = match op {
                    UnaryOp::Percent => ("(", "%)"),
                    UnaryOp::Spill => ("(", "#)"),
                    UnaryOp::Single => ("(@", ")"),
                    _ => ("(-", ")"),
                };
                self.push(before);
                self.print(operand);
                self.push(after);
            }
            ExprKind::Binary { op, left, right, .. } => {
                self.push('(');
                self.print(left);
                self.push(op.symbol());
                // Side by side, the two could read as one reference.
                if *op == BinaryOp::Range {
                    self.push(' ');
                }
                if op.joins_references() {
                    self.print_in_place_of_reference(right)
                } else {
                    self.print(right)
                }
                self.push(')');
            }
            ExprKind::Call { name, args, .. } => {
                self.push(name);
                self.arguments(args);
            }
            ExprKind::Apply { callee, args } => {
                match undecorated(callee).kind {
                    // Bare, it would read as the name of a function, or not at all.
                    ExprKind::Reference { .. } | ExprKind::Table(_) => {
                        self.arguments(std::slice::from_ref(callee))
                    }
                    _ => self.print_in_place_of_reference(callee),
                }
                self.arguments(args);
            }
        }
    }

    /// A constant can stand there only in parentheses.
    fn print_in_place_of_reference(&mut self, expr: &Expr) {
        use ExprKind::{Call, Name, Reference, Table};
        let is_constant = !expr.walk().any(|part| {
            matches!(part.kind, Reference { .. } | Name { .. } | Table(_) | Call { .. })
        });
        self.push(if is_constant { "(" } else { "" });
        self.print(expr);
        self.push(if is_constant { ")" } else { "" });
    }

    fn arguments(&mut self, args: &[Expr]) {
        self.push('(');
        self.list(args);
        self.push(')');
    }

    fn list(&mut self, items: &[Expr]) {
        for (n, item) in items.iter().enumerate() {
            if n > 0 {
                self.push(',');
            }
            self.print(item);
        }
    }
}

/// Without the parentheses and plus signs around it, which are not printed.
fn undecorated(mut expr: &Expr) -> &Expr {
    while let ExprKind::Parens(inner) | ExprKind::Unary { op: UnaryOp::Plus, operand: inner } =
        &expr.kind
    {
        expr = inner;
    }
    expr
}
