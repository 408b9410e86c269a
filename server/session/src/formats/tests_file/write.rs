//! From facts to the text of a tests file.

use crossfoot_analysis::diff;
use crossfoot_workbook::{Area, Cell, Workbook};
use rustc_hash::FxHashSet;

use super::landmarks::Landmarks;
use super::{Clock, File, Orphan, Pairs, Test, VERSION, Waiver, expectation};
use crate::error::{Error, Result};
use crate::facts::{Check, Fact, Input};
use crate::stored::CellValue;

/// `inputs_behind` gives the input cells that some cells depend on. A mark lists them all, so
/// that it means the same when the workbook's own inputs have changed. A written test lists those
/// that it named, and no more.
pub fn write<'a>(
    facts: impl Iterator<Item = &'a Fact>,
    book: &Workbook,
    inputs_behind: impl Fn(&[Cell]) -> Vec<Cell>,
) -> Result<String> {
    let mut file = File { version: VERSION, ..File::default() };
    let (mut checks, mut areas) = (Vec::new(), Vec::new());
    for fact in facts {
        areas.extend(areas_of(fact, book));
        match fact {
            Fact::Check(check) if check.orphan.is_some() => {
                file.orphans.push(Orphan::of(check, book))
            }
            Fact::Check(check) => checks.push(check),
            Fact::Waiver(waiver) => file.waivers.push(Waiver {
                cell: book.address(waiver.cell),
                case: waiver.case.clone(),
                reason: waiver.reason.clone(),
                by: waiver.by.clone(),
            }),
            Fact::Range { area, range } => file.ranges.0.push((book.address(*area), range.clone())),
            Fact::Invariant(invariant) => file.invariants.push(super::Written::of(invariant, book)),
            Fact::Dismissal(dismissal) => file.dismissals.push(super::Dismissal {
                rule: dismissal.rule.clone(),
                cells: book.address(dismissal.area),
                formula: dismissal.formula.clone(),
                by: dismissal.by.clone(),
            }),
            Fact::Headline(cell) => file.headlines.push(book.address(cell.0)),
            Fact::Rejection(key) => file.rejected_fixes.push(key.clone()),
            Fact::SignOff(signed) => file.sign_off = Some((**signed).clone()),
            Fact::Record(record) => file.records.push(record.clone()),
            Fact::Known(digests) => file.known.extend(digests.iter().cloned()),
            Fact::Original(_)
            | Fact::Action(_)
            | Fact::Awaited(_)
            | Fact::Reviewer(_)
            | Fact::Period(_) => {}
        }
    }
    let mut landmarks = Landmarks::of(book);
    for group in tests(&checks) {
        let first = group[0];
        let cells = group.iter().flat_map(|check| check.cells());
        let cells: Vec<_> = cells.collect();
        let mut behind = if is_mark(first) { inputs_behind(&cells) } else { Vec::new() };
        // A mark on a typed value would otherwise set the very value that it expects.
        let judged: FxHashSet<Cell> = group.iter().map(|check| check.cell).collect();
        behind.retain(|&cell| !judged.contains(&cell) && first.keeps(cell));
        let held = first.held_inputs(book, behind);
        let landmarks =
            landmarks.around(cells.into_iter().chain(held.iter().map(|input| input.cell)));
        let list = if first.rule { &mut file.rules } else { &mut file.tests };
        let mark = Some(is_mark(first))
            .filter(|&is_mark| is_mark || !(held.is_empty() || landmarks.is_empty()));
        list.push(Test { mark, inputs: listed(&held, book), landmarks, ..bare(&group, book) });
    }
    file.landmarks = landmarks.around_areas(&areas);
    text(&file)
}

impl Orphan {
    pub(super) fn of(check: &Check, book: &Workbook) -> Self {
        let orphan = check.orphan.clone().unwrap_or_default();
        Self {
            name: check.name.clone(),
            note: check.note.clone(),
            by: check.by.clone(),
            clock: check.clock.map(Clock::of),
            rule: check.rule,
            invariant: orphan.is_invariant,
            mark: is_mark(check) && !orphan.is_invariant,
            was: orphan.was,
            why: orphan.why,
            inputs: listed(&check.held_inputs(book, Vec::new()), book),
            expect: expectation::write(check, book),
        }
    }
}

fn is_mark(check: &Check) -> bool {
    !check.rule && check.named.is_none()
}

/// The cells of a fact that has no landmarks of its own.
fn areas_of(fact: &Fact, book: &Workbook) -> Vec<Area> {
    match fact {
        Fact::Waiver(waiver) => vec![waiver.cell.into()],
        Fact::Headline(cell) => vec![cell.0.into()],
        Fact::Range { area, .. } => vec![*area],
        Fact::Invariant(invariant) => {
            let (mut rule, origin) = (invariant.rule.clone(), invariant.cells[0].first());
            let read =
                rule.formulas().into_iter().flat_map(|text| diff::areas_read(book, text, origin));
            invariant.cells.iter().copied().chain(read).collect()
        }
        Fact::Dismissal(dismissal) => {
            let read = dismissal
                .formula
                .iter()
                .flat_map(|text| diff::areas_read(book, text, dismissal.area.first()));
            std::iter::once(dismissal.area).chain(read).collect()
        }
        _ => Vec::new(),
    }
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
        mark: None,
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
                && (&other.named, &other.overwritten) == (&check.named, &check.overwritten)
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

fn listed(inputs: &[Input], book: &Workbook) -> Pairs<CellValue> {
    Pairs(inputs.iter().map(|input| (book.address(input.cell), (&input.value).into())).collect())
}
