//! From facts to the text of a tests file.

use std::collections::BTreeMap;

use crossfoot_workbook::{Cell, Workbook};
use rustc_hash::FxHashSet;

use super::landmarks::Landmarks;
use super::{Clock, File, Orphan, Pairs, Test, VERSION, Waiver, expectation};
use crate::facts::{Check, Fact};
use crate::wire::CellValue;
use crate::{Error, Result};

/// `inputs_behind` gives the input cells that some cells depend on. A test lists them all, so
/// that it means the same when the workbook's own inputs have changed.
pub fn write<'a>(
    facts: impl Iterator<Item = &'a Fact>,
    book: &Workbook,
    inputs_behind: impl Fn(&[Cell]) -> Vec<Cell>,
) -> Result<String> {
    let mut file = File { version: VERSION, ..File::default() };
    let mut checks = Vec::new();
    for fact in facts {
        match fact {
            Fact::Check(check @ Check { orphan: Some(orphan), .. }) => file.orphans.push(Orphan {
                name: check.name.clone(),
                was: orphan.was.clone(),
                why: orphan.why.clone(),
                note: check.note.clone(),
                by: check.by.clone(),
                clock: check.clock.map(Clock::of),
                rule: check.rule,
                inputs: inputs(check, Vec::new(), book),
                expect: expectation::write(check, book),
            }),
            Fact::Check(check) => checks.push(check),
            Fact::Waiver(waiver) => file.waivers.push(Waiver {
                cell: book.address(waiver.cell),
                case: waiver.case.clone(),
                reason: waiver.reason.clone(),
                by: waiver.by.clone(),
            }),
            Fact::Range { area, range } => file.ranges.0.push((book.address(*area), range.clone())),
            Fact::Invariant(invariant) => file.invariants.push(super::Written::of(invariant, book)),
            Fact::Dismissal { rule, area } => {
                file.dismissals
                    .push(super::Dismissal { rule: rule.clone(), cells: book.address(*area) });
            }
            Fact::Rejection(key) => file.rejected_fixes.push(key.clone()),
            Fact::SignOff(signed) => file.sign_off = Some((**signed).clone()),
            Fact::Original(_) | Fact::Action(_) | Fact::Reviewer(_) | Fact::Period(_) => {}
        }
    }
    let mut landmarks = Landmarks::of(book);
    for group in tests(&checks) {
        let first = group[0];
        let cells = group.iter().flat_map(|check| check.cells());
        let cells: Vec<_> = cells.collect();
        let behind = if first.rule { Vec::new() } else { inputs_behind(&cells) };
        let named = cells.iter().chain(&behind).chain(first.inputs.iter().map(|input| &input.cell));
        let landmarks = landmarks.around(named.copied());
        let list = if first.rule { &mut file.rules } else { &mut file.tests };
        list.push(Test { inputs: inputs(first, behind, book), landmarks, ..bare(&group, book) });
    }
    text(&file)
}

/// Rules alone. They go without landmarks, which are texts of the workbook.
pub fn write_rules<'a>(rules: impl Iterator<Item = &'a Check>, book: &Workbook) -> Result<String> {
    let rules = tests(&rules.collect::<Vec<_>>()).iter().map(|group| bare(group, book)).collect();
    text(&File { version: VERSION, rules, ..File::default() })
}

fn text(file: &File) -> Result<String> {
    serde_json::to_string_pretty(file).map(|text| text + "\n").map_err(|_| Error::internal())
}

/// A test without inputs and landmarks.
fn bare(group: &[&Check], book: &Workbook) -> Test {
    let expect = |check: &&Check| (book.address(check.cell), expectation::write(check, book));
    Test {
        name: Some(group[0].name.clone()),
        note: group[0].note.clone(),
        by: group[0].by.clone(),
        clock: group[0].clock.map(Clock::of),
        inputs: Pairs::default(),
        expect: Pairs(group.iter().map(expect).collect()),
        landmarks: Pairs::default(),
    }
}

/// Runs of checks that can be written as one test, in which no cell comes twice.
fn tests<'a>(checks: &[&'a Check]) -> Vec<Vec<&'a Check>> {
    let (mut groups, mut cells) = (Vec::<Vec<&Check>>::new(), FxHashSet::default());
    // The reader refuses a vacuous check, which a stored session may hold.
    for &check in checks.iter().filter(|check| !check.is_vacuous()) {
        let alike = |other: &Check| {
            (&other.name, &other.note, other.rule) == (&check.name, &check.note, check.rule)
                && other.by == check.by
                && other.runs_with(check)
        };
        match groups.last_mut() {
            Some(group) if alike(group[0]) && cells.insert(check.cell) => group.push(check),
            _ => {
                groups.push(vec![check]);
                cells = FxHashSet::from_iter([check.cell]);
            }
        }
    }
    groups
}

fn inputs(check: &Check, behind: Vec<Cell>, book: &Workbook) -> Pairs<CellValue> {
    let mut values: BTreeMap<_, _> = behind.into_iter().map(|c| (c, book.value(c))).collect();
    values.extend(check.inputs.iter().map(|input| (input.cell, &input.value)));
    Pairs(values.into_iter().map(|(cell, value)| (book.address(cell), value.into())).collect())
}
