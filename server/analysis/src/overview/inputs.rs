//! The typed numbers that formulas read.

use crossfoot_calc::Model;
use crossfoot_workbook::{Area, Cell};

use crate::layout::Axis;

/// From so many cells in a line, they may be one input.
const FEWEST_TOGETHER: u64 = 3;
/// Beyond so many runs, they are data in a list with gaps, and their labels are not read.
const MOST_LABELLED: usize = 5_000;

/// Each assumption, and each field of a list or line of a series as one. In reading order.
pub fn inputs(model: &Model) -> Vec<Area> {
    let book = model.workbook();
    let is_input = |&cell: &Cell| {
        book.is_input(cell) && book.value(cell).as_number().is_some() && model.has_dependents(cell)
    };
    let (mut found, mut rest) = (Vec::new(), Vec::from_iter(book.cells().filter(is_input)));
    for axis in Axis::BOTH {
        for (n, run) in axis.strips(std::mem::take(&mut rest)).into_iter().enumerate() {
            match run.cell_count() >= FEWEST_TOGETHER
                && (n >= MOST_LABELLED || is_one_input(model, run))
            {
                true => found.push(run),
                false => rest.extend(run.cells()),
            }
        }
        rest.sort_unstable();
    }
    found.extend(rest.into_iter().map(Area::from));
    found.sort_unstable_by_key(|area| area.first());
    found
}

/// "Hours" down a list, or "Growth" along the years, but not six assumptions that share a column.
fn is_one_input(model: &Model, run: Area) -> bool {
    let book = model.workbook();
    // The first period of a series often has formulas of its own.
    let (second, last) = (run.cells().nth(1).unwrap_or(run.first()), run.last());
    let shapes = |cell: Cell| -> Vec<_> {
        model.dependents(cell).into_iter().take(8).map(|reader| book.shape(reader)).collect()
    };
    book.short_label(second) == book.short_label(last) && {
        let of_last = shapes(last);
        shapes(second).iter().any(|shape| of_last.contains(shape))
    }
}
