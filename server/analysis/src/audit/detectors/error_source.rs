//! The cells where an error value starts, rather than those that pass it on.
//!
//! It catches the `=D8/B2` that divides by zero, and not the total that shows its error. A form
//! that is not filled in, and a lookup whose #N/A goes no further, get only a note. An error that a
//! circular reference keeps alive starts nowhere, and is reported for the whole circle.

use crossfoot_calc::CellSet;
use crossfoot_workbook::{Cell, ErrorKind, Value};
use rustc_hash::FxHashMap;

use crate::audit::survey::Survey;
use crate::audit::{Finding, Level};
use crate::explain::cause::{self, Cause};
use crate::layout::Axis;

const MAX_FINDINGS: usize = 200;
/// A larger range is a table that the formula consults, and not part of a form.
const MAX_FORM_CELLS: u64 = 200;

pub fn find(survey: &Survey) -> Vec<Finding> {
    let (model, book) = (survey.model, survey.book);
    let error_in = |cell| survey.value(cell).as_error();
    let errors: CellSet = book.cells().filter(|&cell| error_in(cell).is_some()).collect();
    let is_passed_on = |cell: Cell| {
        let mut read = model.precedents(cell).flat_map(|area| errors.within(area).take(4));
        read.any(|other| other != cell && error_in(other) == error_in(cell))
    };
    let mut groups: FxHashMap<_, Vec<Cell>> = FxHashMap::default();
    for cell in errors.iter().filter(|&cell| !is_passed_on(cell)) {
        groups.entry((cell.sheet, book.shape(cell), error_in(cell))).or_default().push(cell);
    }
    let mut groups: Vec<Vec<Cell>> = groups.into_values().collect();
    groups.sort_unstable();
    let latched = latched(survey, &errors, &model.downstream(groups.iter().flatten().copied()));
    let finding = |cells: Vec<Cell>| {
        let (first, error) = (cells[0], error_in(cells[0])?);
        let reached = model.downstream(cells.iter().copied());
        let spread = reached.iter().filter(|&cell| errors.contains(cell)).count() - cells.len();
        let reason = match cause::of(model, first, error) {
            _ if model.opaque(first).is_some() => {
                "Excel saved it, and Crossfoot cannot calculate the formula".to_owned()
            }
            Some(Cause::Own(reason)) => reason,
            None if spread > 0 => "it is entered as a value".to_owned(),
            _ => return None,
        };
        let is_nil = |value: &Value| value.as_number().is_none_or(|number| number == 0.0);
        let is_unfilled = |&cell: &Cell| {
            let own = model.precedents(cell).filter(|area| area.cell_count() <= MAX_FORM_CELLS);
            own.flat_map(|area| model.view().values_in(area)).all(|(_, value)| is_nil(value))
        };
        // A form that is not filled in divides by zero, and a lookup may be meant to find nothing.
        let is_expected = match error {
            ErrorKind::Div0 => cells.iter().all(is_unfilled),
            ErrorKind::NA => spread == 0 || reason.starts_with("NA("),
            _ => false,
        };
        let onwards = onwards(spread);
        let (level, confidence) =
            if is_expected { (Level::Note, 0.1) } else { (Level::Warning, 0.9) };
        let why = format!("{error} starts here: {reason}.{onwards}");
        Some(Finding {
            areas: Axis::Down.strips(cells),
            is_urgent: !is_expected,
            ..Finding::new(level, first, confidence, why)
        })
    };
    latched.into_iter().chain(groups.into_iter().take(MAX_FINDINGS).filter_map(finding)).collect()
}

fn onwards(spread: usize) -> String {
    match spread {
        0 => String::new(),
        1 => " It spreads to one more cell.".to_owned(),
        count => format!(" It spreads to {count} more cells."),
    }
}

/// The circles whose errors come from nowhere else. `explained` is all that the other errors reach.
fn latched(survey: &Survey, errors: &CellSet, explained: &CellSet) -> Vec<Finding> {
    let (model, mut seen, mut findings) = (survey.model, explained.clone(), Vec::new());
    let mut tangled: Vec<Cell> = errors.iter().filter(|&cell| model.is_tangled(cell)).collect();
    tangled.sort_by_key(|&cell| (model.rank(cell), cell));
    for cell in tangled {
        let Some(error) = survey.value(cell).as_error().filter(|_| !seen.contains(cell)) else {
            continue;
        };
        let after = model.downstream([cell]);
        let circle: Vec<Cell> = model
            .upstream([cell])
            .iter()
            .filter(|&at| after.contains(at) && errors.contains(at))
            .collect();
        let spread = after.iter().filter(|&at| errors.contains(at)).count() - circle.len();
        seen.extend(after.iter());
        let why = format!(
            "{error} is kept alive by a circular reference, whose cells pass it round though its cause is gone.{} To clear it, type 0 over {} and then put its formula back.",
            onwards(spread),
            cell.position()
        );
        let rest = circle.into_iter().filter(|&other| other != cell);
        let areas = std::iter::once(cell.into()).chain(Axis::Down.strips(rest)).collect();
        findings.push(Finding { areas, ..Finding::warning(cell, 1.0, why).urgent() });
    }
    findings
}
