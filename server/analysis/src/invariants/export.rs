//! Invariants as a sheet of ordinary formulas, a column for each, that show OK or ERROR.

use crossfoot_calc::{CellSet, Model};
use crossfoot_formula::{MAX_COLUMNS, MAX_ROWS};
use crossfoot_workbook::{Area, Cell, Content, Value};

use super::Invariant;

/// The sentence, the cells that it is about, and the verdict on all of them.
pub const EXPORT_HEADER_ROWS: u32 = 3;

/// The columns of the sheet, each from its first row. Under the header rows comes one check for
/// each of the invariant's cells. Each cell has the value that it shows now, or else a blank.
pub fn export(model: &Model, invariants: &[Invariant]) -> Vec<Vec<(Content, Value)>> {
    (0..MAX_COLUMNS).zip(invariants).map(|(col, invariant)| column(model, invariant, col)).collect()
}

fn column(model: &Model, invariant: &Invariant, col: u32) -> Vec<(Content, Value)> {
    let (scope, kind) = (invariant.scope(model), invariant.rule.kind());
    let outcome = invariant.check(model);
    let breaches: CellSet = outcome.breaches.iter().copied().collect();
    let shown = |is_broken| match (outcome.unknown, is_broken) {
        (1.., _) => Value::Blank,
        (_, true) => "ERROR".into(),
        (_, false) => "OK".into(),
    };
    let check = |n: usize| {
        let cell = scope.address(n);
        let verdict = format!("IF({},\"OK\",\"ERROR\")", kind.condition(&scope, n));
        let verdict = if kind.judges_blanks() {
            verdict
        } else {
            format!("IF({cell}=\"\",\"OK\",{verdict})")
        };
        let formula = format!("=IF(ISERROR({cell}),\"ERROR\",{verdict})");
        (Content::Formula(formula), shown(breaches.contains(scope.cells[n])))
    };
    let count = scope.cells.len().min((MAX_ROWS - EXPORT_HEADER_ROWS) as usize);
    let checks = Area::sized(Cell::new(0, EXPORT_HEADER_ROWS, col), count as u32, 1);
    let checks = checks.map_or(String::new(), Area::to_a1);
    let hull = scope.areas.iter().copied().fold(invariant.hull(), Area::hull);
    let label = |text: String| (Content::Value(text.as_str().into()), text.into());
    let verdict = format!("=IF(COUNTIF({checks},\"OK\")=ROWS({checks}),\"OK\",\"ERROR\")");
    let header = [
        label(invariant.sentence(model)),
        label(model.workbook().address(hull)),
        (Content::Formula(verdict), shown(!breaches.is_empty())),
    ];
    header.into_iter().chain((0..count).map(check)).collect()
}
