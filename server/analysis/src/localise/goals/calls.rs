//! Goals through aggregates, rounding and logic.

use crossfoot_calc::{Call, Node};
use crossfoot_formula::BinaryOp;
use crossfoot_workbook::{Area, Cell, Value};

use super::Goal;
use super::goal::amount;
use super::push::Pusher;

/// One of the values that an aggregate takes in.
#[derive(Clone, Copy)]
enum Term<'a> {
    Argument(&'a Node),
    Cell(Cell),
}

impl<'a> Pusher<'a> {
    pub(super) fn call(&mut self, node: &Node, call: &'a Call, goal: &Goal) {
        let (args, now) = (&*call.args, self.value(node).as_ref().map_or(0.0, amount));
        let subtotal = |kind: &Node| self.number(kind).map(|kind| kind as u32 % 100);
        match (call.function.name, args) {
            ("SUM", _) => self.sum(self.terms(args), now, false, goal),
            ("AVERAGE", _) => self.sum(self.terms(args), now, true, goal),
            ("SUBTOTAL", [kind, rest @ ..]) if matches!(subtotal(kind), Some(1 | 9)) => {
                self.sum(self.terms(rest), now, subtotal(kind) == Some(1), goal);
            }
            (name @ ("SUMIF" | "AVERAGEIF"), [amounts, _] | [_, _, amounts])
            | (name @ ("SUMIFS" | "AVERAGEIFS"), [amounts, ..]) => {
                self.sum(self.terms_taken(amounts), now, name.starts_with('A'), goal);
            }
            ("SUMPRODUCT", _) => self.sum_of_products(args, now, goal),
            ("PRODUCT", _) => {
                for (term, value) in self.terms(args) {
                    self.push_term(term, goal.through(|y| y / now * amount(&value)));
                }
            }
            (name @ ("MIN" | "MAX"), _) => self.extreme(args, now, name == "MAX", goal),
            ("ABS", [x]) => {
                let sign = self.number(x).map_or(1.0, f64::signum);
                self.push(x, goal.through(|y| y * sign));
            }
            (name @ ("ROUND" | "ROUNDUP" | "ROUNDDOWN" | "TRUNC" | "INT"), [x, digits @ ..]) => {
                let unit = 10_f64
                    .powf(-digits.first().and_then(|digits| self.number(digits)).unwrap_or(0.0));
                let is_negative = goal.centre().is_some_and(|centre| centre < 0.0);
                let below = match name {
                    "ROUND" => unit / 2.0,
                    "INT" => 0.0,
                    _ if (name == "ROUNDUP") != is_negative => unit,
                    _ => 0.0,
                };
                // Just inside the edges, which belong to the next step.
                self.push(x, goal.widened(below * 0.999, (unit - below) * 0.999));
            }
            ("POWER", [base, exponent]) => self.binary(BinaryOp::Power, base, exponent, goal),
            ("SQRT", [x]) => self.push(x, goal.through(|y| y.max(0.0).powi(2))),
            ("EXP", [x]) => self.push(x, goal.through(f64::ln)),
            ("LN", [x]) => self.push(x, goal.through(f64::exp)),
            ("N" | "VALUE", [x]) => self.push(x, Some(goal.clone())),
            ("NOT" | "AND" | "OR", _) => {
                let Goal::Exactly(Value::Bool(wanted)) = goal else { return };
                let wanted = Value::Bool(*wanted != (call.function.name == "NOT"));
                for arg in args {
                    if self.value(arg).as_ref() != Some(&wanted) {
                        self.push(arg, Some(Goal::Exactly(wanted.clone())));
                    }
                }
            }
            _ => self.lookup(node, call, goal).unwrap_or_default(),
        }
    }

    fn terms(&self, args: &'a [Node]) -> Vec<(Term<'a>, Value)> {
        let mut terms = Vec::new();
        for arg in args {
            match self.value(arg) {
                Some(value) => terms.push((Term::Argument(arg), value)),
                None => terms.extend(
                    self.operand(arg)
                        .into_iter()
                        .flat_map(|operand| operand.areas())
                        .flat_map(|&area| self.cells(area)),
                ),
            }
        }
        terms
    }

    /// The cells of a range that the trace says were taken.
    fn terms_taken(&self, range: &Node) -> Vec<(Term<'a>, Value)> {
        let areas = self.operand(range).map_or(&[][..], |operand| operand.areas());
        let mut taken: Vec<_> = areas
            .iter()
            .flat_map(|&area| {
                self.trace.reads.iter().filter_map(move |read| read.intersection(area))
            })
            .collect();
        taken.sort_unstable();
        taken.dedup();
        taken.into_iter().flat_map(|area| self.cells(area)).collect()
    }

    fn cells(&self, area: Area) -> impl Iterator<Item = (Term<'a>, Value)> + use<'a> {
        self.view.values_in(area).map(|(cell, value)| (Term::Cell(cell), value.clone()))
    }

    fn push_term(&mut self, term: Term<'a>, goal: Option<Goal>) {
        match term {
            Term::Argument(node) => self.push(node, goal),
            Term::Cell(cell) => self.aim_at(cell, goal),
        }
    }

    fn sum(&mut self, terms: Vec<(Term<'a>, Value)>, now: f64, is_average: bool, goal: &Goal) {
        let count = terms.iter().filter(|(_, value)| value.as_number().is_some()).count();
        let leverage = if is_average { count as f64 } else { 1.0 };
        for (term, value) in terms {
            self.push_term(term, goal.through(|y| amount(&value) + (y - now) * leverage));
        }
    }

    fn sum_of_products(&mut self, args: &[Node], now: f64, goal: &Goal) {
        let ranges: Option<Vec<Area>> =
            args.iter().map(|arg| self.operand(arg)?.areas().first().copied()).collect();
        let (ranges, view) = (ranges.unwrap_or_default(), self.view);
        for (n, &range) in ranges.iter().enumerate() {
            for (cell, value) in view.values_in(range) {
                let partner = |other: &Area| {
                    view.value(other.cell(cell.row - range.top, cell.col - range.left))
                };
                let others = ranges.iter().enumerate().filter(|&(m, _)| m != n);
                let weight: f64 =
                    others.map(|(_, other)| partner(other).map_or(0.0, amount)).product();
                self.aim_at(cell, goal.through(|y| amount(value) + (y - now) / weight));
            }
        }
    }

    /// The winner can move to the goal; any other term can only overtake it.
    fn extreme(&mut self, args: &'a [Node], now: f64, is_max: bool, goal: &Goal) {
        let can_overtake = goal.centre().is_some_and(|centre| (centre > now) == is_max);
        for (term, value) in self.terms(args) {
            if value.as_number() == Some(now) {
                self.push_term(term, Some(goal.clone()));
            } else if can_overtake {
                self.push_term(term, Some(goal.as_jump()));
            }
        }
    }
}
