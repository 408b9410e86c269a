//! Rules: tests that need no right answer, since they should hold for any inputs.
//!
//! [`offers`] finds the workbook's own checks and [`ties`] the usual ones that it lacks,
//! [`challenge`] looks for inputs that break a rule,
//! and [`Gap`] says where two amounts that should be equal part.

mod challenge;
mod comparison;
mod gap;
mod offers;
mod proof;
#[cfg(test)]
mod tests;
mod ties;
mod trend;

use crossfoot_calc::{Model, Overlay, Scenario};
use crossfoot_workbook::Cell;

pub use challenge::{Counterexample, Outcome, challenge};
pub use comparison::Comparison;
pub use gap::{Gap, Line, Period, Share};
pub use offers::{Offer, offers};
pub use ties::{Tie, TieClaim, ties};
pub use trend::{Direction, Trend, Trial as TrendTrial};

use crate::suite::Expectation;

/// What a rule says of one cell.
#[derive(Clone, Debug, PartialEq)]
pub enum Claim {
    Holds(Cell, Expectation),
    Moves(Trend),
}

impl Claim {
    pub fn cell(&self) -> Cell {
        match self {
            Self::Holds(cell, _) => *cell,
            Self::Moves(trend) => trend.cell,
        }
    }

    /// The cells whose values decide it.
    pub fn cells(&self) -> impl Iterator<Item = Cell> + use<> {
        let other = match self {
            Self::Holds(_, expectation) => expectation.other_cell(),
            Self::Moves(trend) => Some(trend.input),
        };
        std::iter::once(self.cell()).chain(other)
    }

    /// Whether it holds under the overlay; `None` if a value that it needs is unknown.
    pub fn holds(&self, scenario: &mut Scenario, overlay: &Overlay) -> Option<bool> {
        match self {
            Self::Holds(cell, expectation) => {
                scenario.apply(overlay);
                expectation.judge(*cell, |at| scenario.value(at))
            }
            Self::Moves(trend) => Some(trend.run(scenario, overlay)?.holds),
        }
    }
}

/// What rules ask of a fix, besides meeting the tests.
#[derive(Clone, Debug, Default)]
pub struct Guard {
    /// The workbook's own checks, which a fix must leave as they are.
    pub checks: Vec<Cell>,
    /// Under its inputs each must hold afterwards, or be untouched. A test cannot say so, since it
    /// makes only one calculation.
    pub trends: Vec<(Trend, Overlay)>,
}

impl Guard {
    pub(crate) fn allows(&self, model: &Model, fixed: &Model, changed: &[Cell]) -> bool {
        let mut scenarios = None;
        !changed.iter().any(|cell| self.checks.contains(cell))
            && self.trends.iter().all(|(trend, overlay)| {
                let [old, new] =
                    scenarios.get_or_insert_with(|| [model, fixed].map(Model::scenario));
                let after = trend.run(new, overlay);
                after.as_ref().is_some_and(|trial| trial.holds) || after == trend.run(old, overlay)
            })
    }
}
