//! Rewrites the addresses of a file's tests to where their landmarks say that the cells are now.

use std::collections::BTreeMap;

use crossfoot_calc::Model;
use crossfoot_formula::{MAX_COLUMNS, MAX_ROWS, Position, Reference};
use crossfoot_workbook::{Cell, SheetId, Workbook};
use rustc_hash::FxHashSet;
use serde_json::Value as Json;

use super::Landmarks;
use super::axis::Axis;
use crate::follow::MOST_SHARED_INPUTS;
use crate::tests_file::expectation::address_keys;
use crate::tests_file::read::checks;
use crate::tests_file::{File, Orphan, Pairs, Test};
use crate::verdicts::Runner;
use crate::wire::CellValue;

/// Returns how many tests were moved or orphaned.
pub fn follow(file: &mut File, model: &Model) -> usize {
    let (book, mut changed) = (model.workbook(), 0);
    let (mut landmarks, mut runner) = (Landmarks::of(book), Runner::new(model));
    for (list, are_rules) in [(&mut file.tests, false), (&mut file.rules, true)] {
        list.retain_mut(|test| {
            let Some(layout) = Layout::of(&test.landmarks, &mut landmarks) else { return true };
            changed += 1;
            let lost_inputs = layout.move_inputs(test);
            let gone = layout.move_expectations(test);
            let why = "its cell can no longer be found";
            file.orphans.extend(orphan(test, are_rules, &gone, why, book));
            if !are_rules && !failing(test, &mut runner, book).is_empty() {
                layout.leave_out_new_lines(test, model, &mut runner);
                if lost_inputs {
                    // A total that has lost one of its rows is not wrong.
                    let failing = failing(test, &mut runner, book);
                    let why = "inputs that it was checked with were deleted";
                    file.orphans.extend(orphan(test, false, &failing, why, book));
                }
            }
            !test.expect.is_empty()
        });
    }
    changed
}

/// What has become of the sheets of one test, by their names in the file.
struct Layout<'a> {
    book: &'a Workbook,
    sheets: BTreeMap<String, SheetNow>,
}

struct SheetNow {
    id: SheetId,
    rows: Axis,
    columns: Axis,
}

impl<'a> Layout<'a> {
    /// `None` if nothing has moved.
    fn of(recorded: &Pairs<String>, landmarks: &mut Landmarks<'a>) -> Option<Self> {
        let (book, mut by_sheet) = (landmarks.book, BTreeMap::<_, Vec<_>>::new());
        for (address, text) in &recorded.0 {
            if let Some((sheet, was)) = split(address) {
                by_sheet.entry(sheet).or_default().push((was, text.as_str()));
            }
        }
        let (mut sheets, mut has_moved) = (BTreeMap::new(), false);
        for (name, marks) in by_sheet {
            let named = book.sheet_id(&name);
            let Some(id) = named.or_else(|| renamed(&marks, landmarks)) else { continue };
            let mut sheet = SheetNow { id, rows: Axis::default(), columns: Axis::default() };
            for (was, text) in marks {
                let now = landmarks.find(id, text);
                sheet.rows.note((was.row, was.col), now.map(|cell| cell.row));
                sheet.columns.note((was.col, was.row), now.map(|cell| cell.col));
            }
            has_moved |= named.is_none() || !sheet.rows.is_unchanged();
            has_moved |= !sheet.columns.is_unchanged();
            sheets.insert(name, sheet);
        }
        has_moved.then_some(Self { book, sheets })
    }

    /// The address now; `None` if the cell is gone. A name, or a mistake, stays as it is.
    fn address(&self, address: &str, is_judged: bool) -> Option<String> {
        let known = split(address).and_then(|(name, was)| Some((self.sheets.get(&name)?, was)));
        let Some((sheet, was)) = known else { return Some(address.to_owned()) };
        let row = sheet.rows.line(was.row, was.col).filter(|&row| row < MAX_ROWS)?;
        let col = sheet.columns.line(was.col, was.row).filter(|&col| col < MAX_COLUMNS)?;
        let cell = Cell::new(sheet.id, row, col);
        // A test brings its own inputs, so among copies it does not matter which one it lands on.
        let has_copy = |rows, cols| {
            let shape = |side: i32| self.book.shape(cell.moved(side * rows, side * cols)?);
            shape(0).is_some() && (shape(0) == shape(1) || shape(0) == shape(-1))
        };
        let is_found = (sheet.rows.is_sure(was.row) || has_copy(1, 0))
            && (sheet.columns.is_sure(was.col) || has_copy(0, 1));
        (is_found || !is_judged).then(|| self.book.address(cell))
    }

    /// Whether some are gone.
    fn move_inputs(&self, test: &mut Test) -> bool {
        let (count, mut seen) = (test.inputs.0.len(), FxHashSet::default());
        test.inputs.0.retain_mut(|(address, _)| {
            let now = self.address(address, false).filter(|now| seen.insert(now.clone()));
            now.map(|now| *address = now).is_some()
        });
        test.inputs.0.len() < count
    }

    /// Returns the places in `expect` of those whose cells are gone.
    fn move_expectations(&self, test: &mut Test) -> Vec<usize> {
        let mut gone = Vec::new();
        for (index, (address, expected)) in test.expect.0.iter_mut().enumerate() {
            let mut is_whole = true;
            let key = address_keys().find(|key| expected.get(key).is_some());
            if let Some(Json::String(other)) = key.and_then(|key| expected.get_mut(key)) {
                let now = self.address(other, true);
                is_whole = now.is_some();
                *other = now.unwrap_or_else(|| self.book.address(Cell::default()));
            }
            let is_usable = |now: &String| {
                is_whole && expected.get("equals").and_then(Json::as_str) != Some(now.as_str())
            };
            match self.address(address, true).filter(is_usable) {
                Some(now) => *address = now,
                None => gone.push(index),
            }
        }
        gone
    }

    /// Inserted rows and columns are more data, if the test fares better without them.
    fn leave_out_new_lines(&self, test: &mut Test, model: &Model, runner: &mut Runner) {
        let judged = test.expect.0.iter().filter_map(|(at, _)| self.book.parse_cell(at).ok());
        let behind = model.inputs_of(judged.clone()).into_iter();
        let formulas = model.upstream(judged);
        let formulas = formulas.iter().filter(|&cell| !self.book.is_input(cell));
        let is_new = |cell: &Cell| {
            let mut sheets = self.sheets.values().filter(|sheet| sheet.id == cell.sheet);
            sheets.any(|sheet| sheet.rows.is_new(cell.row) || sheet.columns.is_new(cell.col))
        };
        let blank = |cell| (self.book.address(cell), CellValue::Blank);
        let (own, before) = (test.inputs.0.len(), failing(test, runner, self.book).len());
        let listed: FxHashSet<_> = test.inputs.0.iter().map(|(at, _)| at.clone()).collect();
        let new = behind.chain(formulas).filter(is_new).map(blank);
        test.inputs.0.extend(new.filter(|(address, _)| !listed.contains(address)));
        if failing(test, runner, self.book).len() >= before {
            test.inputs.0.truncate(own);
        }
    }
}

/// `'Q1 Sales'!B2` as the sheet's name in lower case, and the place.
fn split(address: &str) -> Option<(String, Position)> {
    let (sheet, cell) = address.rsplit_once('!')?;
    let quoted = sheet.strip_prefix('\'').and_then(|rest| rest.strip_suffix('\''));
    let name = quoted.map_or(sheet.to_owned(), |inner| inner.replace("''", "'"));
    let (first, last) = Reference::parse(cell)?.bounds();
    (first == last).then(|| (name.to_lowercase(), first))
}

/// The one sheet that has most of the landmarks.
fn renamed(marks: &[(Position, &str)], landmarks: &mut Landmarks) -> Option<SheetId> {
    let mut likely = landmarks.book.sheet_ids().filter(|&id| {
        2 * marks.iter().filter(|(_, text)| landmarks.find(id, text).is_some()).count()
            > marks.len()
    });
    likely.next().filter(|_| likely.next().is_none())
}

/// The places in `expect` of those that fail with a value. An error is the damage that a deletion
/// does, and stays a failure. A test with a mistake in it is left for the reader to report.
fn failing(test: &Test, runner: &mut Runner, book: &Workbook) -> Vec<usize> {
    let checks = checks(test, "", false, book).unwrap_or_default();
    let verdicts = checks.iter().map(|check| runner.run(check)).enumerate();
    let failing = verdicts.filter(|(_, verdict)| {
        verdict.failed() && verdict.actual.as_ref().is_some_and(|value| value.as_error().is_none())
    });
    failing.map(|(index, _)| index).collect()
}

/// Takes those at `places`, in rising order, out of `expect`.
fn orphan(
    test: &mut Test,
    rule: bool,
    places: &[usize],
    why: &str,
    book: &Workbook,
) -> Vec<Orphan> {
    // Each orphan gets its own copy of the inputs, which for a ticked column would be too many.
    let has_room =
        places.len() == 1 || places.len().saturating_mul(test.inputs.0.len()) <= MOST_SHARED_INPUTS;
    let mut orphans = Vec::new();
    for (index, (was, expect)) in std::mem::take(&mut test.expect.0).into_iter().enumerate() {
        if places.binary_search(&index).is_err() {
            test.expect.0.push((was, expect));
            continue;
        }
        let listed = if has_room { &test.inputs.0[..] } else { &[] };
        let inputs = listed.iter().filter(|(address, _)| book.parse_cell(address).is_ok());
        orphans.push(Orphan {
            name: test.name.clone().unwrap_or_else(|| was.clone()),
            was,
            why: why.to_owned(),
            note: test.note.clone(),
            by: test.by.clone(),
            clock: test.clock,
            rule,
            inputs: Pairs(inputs.cloned().collect()),
            expect,
        });
    }
    orphans
}
