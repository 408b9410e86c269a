//! Values pasted over a whole row of a model.
//!
//! It catches 1,283.4471903 and its like, typed across a row that formulas read, between two rows of
//! formulas. Nobody types so many digits. It spares such figures in a block of data, and a row of
//! round assumptions.

use crossfoot_workbook::{Area, Cell};

use crate::audit::Finding;
use crate::audit::survey::{Region, Survey};
use crate::layout::ChangeSet;
use crate::layout::neighbours::is_typed_number;

const MIN_COLUMNS: u32 = 3;
/// Nobody types more digits than this.
const TYPED_DIGITS: usize = 10;
const NUDGE: f64 = 1.1;

pub fn find(survey: &Survey) -> Vec<Finding> {
    let book = survey.book;
    let finding = |above: &Region| {
        let first = Cell { row: above.area.bottom, ..above.first() }.moved(1, 0)?;
        let row =
            Area::sized(first, 1, above.area.cols()).filter(|row| row.cols() >= MIN_COLUMNS)?;
        let is_between = |cell: Cell| {
            is_typed_number(book, cell)
                && cell.moved(1, 0).is_some_and(|below| book.formula(below).is_some())
        };
        let is_long = |cell: &Cell| survey.number(*cell).is_some_and(has_many_digits);
        let is_pasted = row.cells().all(is_between)
            && 2 * row.cells().filter(is_long).count() > row.cols() as usize
            && survey.model.has_dependents(row.last());
        let why = "These figures have the many digits of results, and stand between rows of formulas. They were probably pasted over a formula, and will not follow a change.";
        let nudge = ChangeSet::of_value(row.last(), NUDGE * survey.number(row.last())?);
        is_pasted.then(|| Finding { nudge, ..Finding::warning(row, 0.55, why.to_owned()) })
    };
    survey.regions.iter().filter_map(finding).collect()
}

fn has_many_digits(number: f64) -> bool {
    let typed = format!("{number:.*e}", TYPED_DIGITS - 1);
    typed.parse().is_ok_and(|typed: f64| (typed - number).abs() > number.abs() * 1e-14)
}
