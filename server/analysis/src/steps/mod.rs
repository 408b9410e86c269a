//! Step checks: questions that a person can answer.
//!
//! Nobody can say whether a terminal value is right, but anybody can check "Revenue 1,000 × Cost
//! share 60% = Cost of sales 600". A step holds the cells that a formula reads at round, plausible
//! values, and asks about that formula alone. [`draft`] chooses the values, and [`plan`] the steps
//! that matter most.

mod bench;
mod branches;
mod draft;
mod operands;
mod plan;
mod reliance;
mod risk;
mod round;
#[cfg(test)]
mod tests;

use crossfoot_calc::Model;
use crossfoot_workbook::{Cell, Value};

pub(crate) use bench::Bench;
pub(crate) use draft::Draft;
pub use plan::{Options, Plan, plan};
pub use reliance::Reliance;
pub(crate) use risk::Risks;

use crate::formulas::Wording;
use crate::suite::{Expectation, Test};

#[derive(Clone, Debug, PartialEq)]
pub struct StepCheck {
    pub cell: Cell,
    /// What it gives with the cells of `given` held.
    pub value: Value,
    /// The formulas to work out, each after those that it reads, and `cell` last. None for a typed value.
    pub worked: Vec<Cell>,
    /// First the `shown` cells, then the `zeroed` rest of long ranges, and then formulas that keep
    /// their present values.
    pub given: Vec<(Cell, Value)>,
    pub shown: usize,
    pub zeroed: usize,
    /// Lines that the formula does not read, though it may be meant to. They are among the shown.
    pub unused: Vec<Cell>,
    /// Its branch is reached only with a value that nobody would really have.
    pub is_unusual: bool,
    pub why: String,
}

impl StepCheck {
    /// Asks whether a typed value, or a blank, is right as it is.
    pub(crate) fn of_typed(cell: Cell, value: Value, why: String) -> Self {
        let (worked, given, unused) = Default::default();
        Self { cell, value, worked, given, shown: 0, zeroed: 0, unused, is_unusual: false, why }
    }

    /// Each formula to work out, with labels for its references: "Revenue * Cost share".
    pub fn workings(&self, model: &Model) -> Vec<(Cell, String)> {
        let in_words =
            |&cell: &Cell| Some((cell, Wording::new(model, cell).part(&model.code(cell)?.root)));
        self.worked.iter().filter_map(in_words).collect()
    }

    /// The test that it becomes once the user finds the value right.
    pub fn ticked(&self) -> Test {
        let expect = vec![(self.cell, Expectation::exactly(self.value.clone()))];
        Test { inputs: self.given.clone(), expect, ..Test::default() }
    }
}
