//! Tests: what the user has told us, and whether the workbook agrees.

mod expectation;
mod run;

use crossfoot_calc::{Model, Pins};
use crossfoot_workbook::{Cell, Value};
use rayon::prelude::*;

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

/// Works on each item, on all cores, each with a runner of its own. The results are in order.
pub fn side_by_side<T: Sync, R: Send>(
    model: &Model,
    items: &[T],
    work: impl Fn(&mut Runner, &T) -> R + Sync,
) -> Vec<R> {
    // A runner takes as long to set up as a few tests take to run.
    const FEWEST: usize = 8;
    let share = items.len().div_ceil(rayon::current_num_threads()).max(FEWEST);
    let in_turn = |items: &[T]| {
        let mut runner = Runner::new(model);
        items.iter().map(|item| work(&mut runner, item)).collect::<Vec<_>>()
    };
    if items.len() <= share {
        return in_turn(items);
    }
    items.par_chunks(share).flat_map_iter(in_turn).collect()
}
