//! The results that moved, and those among them that a reader would look at first.

use crossfoot_workbook::{Cell, Value};

use super::Comparison;
use crate::layout::headlines;

impl Comparison<'_> {
    /// The formulas of the new version whose value is not what it was.
    pub fn moved_results(&self) -> Vec<Cell> {
        let has_moved = |&cell: &Cell| {
            let before = self.origin(cell).map(|was| self.old.value(was));
            before.is_some_and(|before| match (before, self.new.value(cell)) {
                (Some(before), Some(after)) => !before.agrees_with(after),
                (before, after) => before != after,
            })
        };
        self.new.computed().iter().filter(has_moved).collect()
    }

    /// The foremost of the `moved` results that are amounts, or were.
    pub fn propose_headlines(&self, moved: &[Cell]) -> Vec<Cell> {
        let is_amount = |&cell: &Cell| {
            let before = self.origin(cell).and_then(|was| self.old.value(was));
            [self.new.value(cell), before]
                .into_iter()
                .flatten()
                .any(|value| matches!(value, Value::Number(_)))
        };
        headlines::propose_among(self.new, &moved.iter().copied().filter(is_amount).collect())
    }
}
