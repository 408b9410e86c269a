//! Tests: what the user has told us, and whether the workbook agrees.

mod expectation;
mod run;

use crossfoot_calc::Pins;
use crossfoot_workbook::{Cell, Value};

pub use expectation::Expectation;
pub use run::{Runner, Verdict, run};

/// Inputs laid over the workbook's own, and what some cells should then hold.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Test {
    pub name: String,
    /// One that names a formula cell overrides its result.
    pub inputs: Vec<(Cell, Value)>,
    pub expect: Vec<(Cell, Expectation)>,
    /// The clock and random seed to run under; `None` for those of the model.
    pub pins: Option<Pins>,
}
