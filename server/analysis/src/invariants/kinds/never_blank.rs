//! "Rate is never blank." A record that is blank all through is no record, and a formula that
//! gives empty text is no blank.

use crossfoot_workbook::{Area, Cell};

use super::{Field, Judge, Kind, Scope, Words};

const MIN_RECORDS: usize = 10;
/// How many cells to each side tell whether the record is there.
const BESIDE: usize = 3;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct NeverBlank;

impl NeverBlank {
    pub(super) fn infer(field: &Field) -> Option<Self> {
        (field.filled >= MIN_RECORDS && field.filled == field.records()).then_some(Self)
    }
}

fn record_around(scope: &Scope, cell: Cell) -> Option<Area> {
    let across = scope.axis?.other();
    let end = |sign| across.from(cell, sign).take(BESIDE).last().unwrap_or(cell);
    Some(Area::spanning(end(-1), end(1)))
}

impl Kind for NeverBlank {
    fn predicate(&self, _: &Words) -> String {
        "is never blank".to_owned()
    }

    fn judge<'a>(&'a self, scope: &'a Scope) -> Judge<'a> {
        let is_void = |record| scope.model.workbook().cells_in(record).next().is_none();
        Box::new(move |n, value| {
            Some(!value.is_blank() || record_around(scope, scope.cells[n]).is_some_and(is_void))
        })
    }

    fn condition(&self, scope: &Scope, n: usize) -> String {
        let filled = format!("NOT(ISBLANK({}))", scope.address(n));
        match record_around(scope, scope.cells[n]) {
            Some(record) => {
                format!("OR({filled},COUNTA({})=0)", scope.model.workbook().address(record))
            }
            None => filled,
        }
    }

    fn judges_blanks(&self) -> bool {
        true
    }
}
