//! Simplification: folds constants, decides constant choices and collects like terms.
//!
//! It takes the operands of arithmetic for numbers, so it serves people and not proofs.

use crossfoot_calc::symbolic::{Term, TermId, Terms};
use crossfoot_calc::{ChoiceKind, coerce, operators};
use crossfoot_formula::{BinaryOp, UnaryOp};
use crossfoot_workbook::{DateSystem, Value};
use rustc_hash::FxHashMap;

/// `x + (2 * x + y) * 1` becomes `3 * x + y`. Divisions stay as they are written.
pub fn simplify(terms: &mut Terms, id: TermId) -> TermId {
    Simplifier { terms, done: FxHashMap::default() }.term(id)
}

/// Multiples of terms in the order of their first appearance; `None` stands for 1.
type Sum = Vec<(Option<TermId>, f64)>;

struct Simplifier<'a> {
    terms: &'a mut Terms,
    done: FxHashMap<TermId, TermId>,
}

impl Simplifier<'_> {
    fn term(&mut self, id: TermId) -> TermId {
        if let Some(&done) = self.done.get(&id) {
            return done;
        }
        let term = self.terms[id].clone().with_parts(|part| self.term(part));
        let simple = self.folded(&term).unwrap_or_else(|| {
            let id = self.terms.add(term);
            self.collected(id)
        });
        self.done.insert(id, simple);
        simple
    }

    fn constant(&self, id: TermId) -> Option<&Value> {
        if let Term::Value(value) = &self.terms[id] { Some(value) } else { None }
    }

    fn number(&self, id: TermId) -> Option<f64> {
        self.constant(id)?.as_number()
    }

    fn folded(&mut self, term: &Term) -> Option<TermId> {
        let dates = DateSystem::default();
        let value = match *term {
            Term::Unary(UnaryOp::Plus, operand) => return Some(operand),
            Term::Unary(op, operand) => operators::unary(op, self.constant(operand)?, dates),
            Term::Binary(BinaryOp::Divide | BinaryOp::Power, left, right)
                if self.number(right) == Some(1.0) =>
            {
                return Some(left);
            }
            Term::Binary(op, left, right) => {
                operators::binary(op, self.constant(left)?, self.constant(right)?, dates)
            }
            Term::Choice { kind: ChoiceKind::If, test, ref arms } => {
                let is_true = coerce::truth(self.constant(test)?).ok()?;
                return arms.get(usize::from(!is_true)).copied();
            }
            _ => return None,
        };
        Some(self.terms.value(value))
    }

    fn collected(&mut self, id: TermId) -> TermId {
        let mut sum = Sum::new();
        self.collect(id, 1.0, &mut sum);
        sum.retain(|&(_, factor)| factor != 0.0);
        let mut total = None;
        for (part, factor) in sum {
            let op = if factor < 0.0 { BinaryOp::Subtract } else { BinaryOp::Add };
            total = Some(match total {
                None => self.multiple(part, factor),
                Some(before) => {
                    let next = self.multiple(part, factor.abs());
                    self.terms.add(Term::Binary(op, before, next))
                }
            });
        }
        total.unwrap_or_else(|| self.terms.value(0.0))
    }

    fn collect(&self, id: TermId, factor: f64, sum: &mut Sum) {
        let (part, factor) = match self.terms[id] {
            Term::Unary(UnaryOp::Minus, operand) => return self.collect(operand, -factor, sum),
            // `1.5 * (hours - 40)` reads better than `1.5 * hours - 60`.
            Term::Binary(op @ (BinaryOp::Add | BinaryOp::Subtract), left, right)
                if factor.abs() == 1.0 =>
            {
                self.collect(left, factor, sum);
                return self.collect(
                    right,
                    if op == BinaryOp::Add { factor } else { -factor },
                    sum,
                );
            }
            Term::Binary(BinaryOp::Multiply, left, right) => {
                match (self.number(left), self.number(right)) {
                    (Some(by), _) => return self.collect(right, factor * by, sum),
                    (_, Some(by)) => return self.collect(left, factor * by, sum),
                    _ => (Some(id), factor),
                }
            }
            Term::Value(Value::Number(number)) => (None, factor * number),
            _ => (Some(id), factor),
        };
        match sum.iter_mut().find(|(known, _)| *known == part) {
            Some((_, total)) => *total = coerce::to_15_digits(*total + factor),
            None => sum.push((part, factor)),
        }
    }

    fn multiple(&mut self, part: Option<TermId>, factor: f64) -> TermId {
        match part {
            Some(part) if factor == 1.0 => part,
            Some(part) if factor == -1.0 => self.terms.add(Term::Unary(UnaryOp::Minus, part)),
            Some(part) => {
                let factor = self.terms.value(factor);
                self.terms.add(Term::Binary(BinaryOp::Multiply, factor, part))
            }
            None => self.terms.value(factor),
        }
    }
}
