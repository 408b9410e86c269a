//! Respelling references: their `$` signs, and where they point.

use crossfoot_formula::Reference;
use crossfoot_workbook::Area;

/// `reference` with a `$` on all its rows, or none, and likewise on its columns.
pub(crate) fn anchored(mut reference: Reference, rows: bool, cols: bool) -> Reference {
    for corner in std::iter::once(&mut reference.first).chain(&mut reference.last) {
        corner.row.iter_mut().for_each(|row| row.absolute = rows);
        corner.col.iter_mut().for_each(|col| col.absolute = cols);
    }
    reference
}

/// `reference` moved to cover `area`, with each `$` where it was.
pub(crate) fn pointed_at(mut reference: Reference, area: Area) -> Reference {
    let corners =
        [(Some(&mut reference.first), area.first()), (reference.last.as_mut(), area.last())];
    for (corner, cell) in corners.into_iter().filter_map(|(corner, cell)| Some((corner?, cell))) {
        corner.row.iter_mut().for_each(|row| row.index = cell.row);
        corner.col.iter_mut().for_each(|col| col.index = cell.col);
    }
    reference
}
