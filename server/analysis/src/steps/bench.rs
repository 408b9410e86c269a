//! Works a few formulas out from held values, without recalculating the workbook.

use std::sync::Arc;

use crossfoot_calc::{CellSet, Code, Model, Overlay, Scenario, View};
use crossfoot_workbook::{Area, Cell, Value};

use crate::formulas::Decision;
use crate::reason::{Inputs, Limit};

pub(crate) struct Bench<'m> {
    pub model: &'m Model,
    pub inputs: Inputs<'m>,
    /// In units of about one plain formula's evaluation.
    pub work: u64,
    scenario: Scenario<'m>,
}

/// What the formulas gave, and how they came to it.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Course {
    pub value: Value,
    pub decisions: Vec<Decision>,
    pub reads: Vec<Area>,
}

impl Course {
    /// Whether the other takes the same branches and rows, to a result of the same kind and sign.
    /// A result of zero hides most faults, so any other is welcome in its place.
    pub fn is_followed_by(&self, other: &Self) -> bool {
        let is_alike = match (&self.value, &other.value) {
            (Value::Number(a), Value::Number(b)) => a.abs() < 1e-9 || a * b > 0.0,
            (Value::Error(_), _) => true,
            (a, b) => std::mem::discriminant(a) == std::mem::discriminant(b),
        };
        is_alike && self.decisions == other.decisions && self.reads == other.reads
    }
}

impl<'m> Bench<'m> {
    pub fn new(model: &'m Model, limits: &'m [Limit]) -> Self {
        Self { model, inputs: Inputs::new(model, limits), work: 0, scenario: model.scenario() }
    }

    /// `None` if the result is unknown.
    pub fn run(&mut self, worked: &[Cell], given: &[(Cell, Value)]) -> Option<Course> {
        let (mut held, mut decisions, mut reads) = (given.to_vec(), Vec::new(), Vec::new());
        for &cell in worked {
            let mut evaluator = self.scenario.hold(&held).evaluator();
            let trace = evaluator.trace(cell)?;
            decisions.extend(&trace.decisions);
            reads.extend(&trace.reads);
            held.push((cell, trace.value.clone()?));
            self.work += 4 + held.len() as u64 / 2 + evaluator.effort();
        }
        Some(Course { value: held.pop()?.1, decisions, reads })
    }

    /// The result where `other` has different code for some of the formulas.
    pub fn value_with<'c>(
        &mut self,
        worked: &[Cell],
        given: &[(Cell, Value)],
        other: impl Fn(Cell) -> Option<&'c Code>,
    ) -> Option<Value> {
        let mut held = given.to_vec();
        for &cell in worked {
            let mut evaluator = self.scenario.hold(&held).evaluator();
            let value = match other(cell) {
                Some(code) => evaluator.evaluate(code, cell),
                None => evaluator.evaluate(self.model.code(cell)?, cell),
            };
            held.push((cell, value?));
            self.work += 2 + held.len() as u64 / 2 + evaluator.effort();
        }
        Some(held.pop()?.1)
    }

    /// By a real what-if, as the test will be run. Only the values of `worked` are up to date.
    pub fn confirm(&mut self, worked: &[Cell], given: &[(Cell, Value)]) -> View<'_> {
        let is_cut_off = |&cell: &Cell| self.model.code(cell).is_some_and(|code| !code.reaches_out);
        let focus: CellSet = match worked.iter().all(is_cut_off) && !given.is_empty() {
            true => worked.iter().copied().chain(given.iter().map(|&(cell, _)| cell)).collect(),
            false => self.model.upstream(worked.iter().copied()),
        };
        self.work += focus.len() as u64;
        self.scenario.focus_on(Some(Arc::new(focus)));
        self.scenario.apply(&Overlay { values: given.to_vec(), ..Overlay::default() });
        self.scenario.view()
    }
}
