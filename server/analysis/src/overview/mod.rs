//! What goes into a workbook, how its sheets feed one another, and what moves its headlines.

mod drivers;
mod inputs;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;

use crossfoot_calc::Model;
use crossfoot_workbook::{Cell, SheetId};

pub use drivers::{Driver, NUDGE, Sensitivity, sensitivity};
pub use inputs::inputs;

/// Formulas of one sheet that read another.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Feed {
    pub from: SheetId,
    /// The first of the formulas, and how many there are.
    pub reader: Cell,
    pub formulas: usize,
}

/// By the sheet that reads, and then by the sheet that is read.
pub fn feeds(model: &Model) -> Vec<Feed> {
    let (mut found, mut read) = (BTreeMap::<(SheetId, SheetId), Feed>::new(), Vec::new());
    for cell in model.computed().iter() {
        read.extend(
            model.precedents(cell).map(|area| area.sheet).filter(|&from| from != cell.sheet),
        );
        read.sort_unstable();
        read.dedup();
        for from in read.drain(..) {
            found
                .entry((cell.sheet, from))
                .or_insert(Feed { from, reader: cell, formulas: 0 })
                .formulas += 1;
        }
    }
    found.into_values().collect()
}
