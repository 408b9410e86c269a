//! Rewrites the addresses of a file's headlines, ranges, waivers, invariants and dismissals to
//! where their cells are now.

use crossfoot_analysis::diff::Relocation;
use crossfoot_calc::Model;
use crossfoot_workbook::Workbook;

use super::Landmarks;
use super::layout::Layout;
use crate::facts::{Check, Dismissal};
use crate::formats::tests_file::{File, Orphan};
use crate::stored::invariant::Written;

/// Returns how many were moved, or lost with their cells.
pub fn follow<'a>(file: &mut File, model: &'a Model, landmarks: &mut Landmarks<'a>) -> usize {
    let count = file.headlines.len()
        + file.ranges.0.len()
        + file.waivers.len()
        + file.invariants.len()
        + file.dismissals.len();
    // Without landmarks of their own they lie where the tests lay, as they were exported together.
    let of_tests = file.tests.iter().chain(&file.rules).flat_map(|test| &test.landmarks.0);
    let recorded = file.landmarks.0.iter().chain(of_tests.filter(|_| file.landmarks.is_empty()));
    let Some(layout) = (count > 0).then(|| Layout::of(recorded, landmarks)).flatten() else {
        return 0;
    };
    let (book, former) = (model.workbook(), layout.former_workbook());
    let relocation = Relocation { from: &former, to: book, cell: &|cell| layout.cell(cell) };
    // A name, or a mistake, stays as it is for the reader.
    let relocate = |address: &mut String| match former.parse_area(address) {
        Ok(area) => relocation.area(area).map(|now| *address = book.address(now)).is_some(),
        Err(_) => true,
    };
    file.ranges.0.retain_mut(|(address, _)| relocate(address));
    file.headlines.retain_mut(relocate);
    file.waivers.retain_mut(|waiver| relocate(&mut waiver.cell));
    file.dismissals.retain_mut(|written| {
        let Ok(area) = former.parse_area(&written.cells) else { return true };
        let dismissal = Dismissal {
            rule: written.rule.clone(),
            area,
            formula: written.formula.take(),
            by: None,
        };
        let Some(now) = dismissal.relocated(relocation) else { return false };
        (written.cells, written.formula) = (book.address(now.area), now.formula);
        true
    });
    file.invariants.retain_mut(|written| {
        let Ok(invariant) = written.read(&former) else { return true };
        let Some(now) = invariant.relocated(relocation, model) else {
            file.orphans.push(lost(written));
            return false;
        };
        *written = Written::of(&now, book);
        true
    });
    count
}

fn lost(written: &Written) -> Orphan {
    let unworded = || format!("The invariant of {}.", written.cells.join(", "));
    let check = Check::of_lost_invariant(written.sentence.clone().unwrap_or_else(unworded));
    Orphan::of(&check, &Workbook::default())
}
