//! Keeps facts true to what the user meant while the workbook changes under them.

mod inputs;
mod order;
mod places;
mod rehoming;

use std::collections::BTreeSet;

use crossfoot_analysis::diff::{self, Alignment, EventKind, History};
use crossfoot_analysis::suite::Runner;
use crossfoot_calc::{CellSet, Model};
use crossfoot_formula::{canonical, parse};
use crossfoot_workbook::{Cell, Content, Value, Workbook};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::facts::verdict::Verdicts;
use crate::facts::{Check, Fact, FactId, Facts, Input, NamedCell, Orphan, Verdict, Waiver, growth};

pub use inputs::{InputChanges, MOST_SHARED_INPUTS, keep_inputs, narrow_inputs};
use places::Places;
pub use rehoming::hold_new_lines;

/// What became of the facts in a new version.
pub struct Followed {
    /// How many checks are on another cell.
    pub moved: usize,
    /// How many marks keep the order of the rows that they were made with.
    pub unsorted: usize,
    /// The inputs that hold something else or are new, with what they held.
    pub changed: Vec<Input>,
    /// A sentence for each invariant and headline whose cells are gone.
    pub lost: Vec<String>,
}

/// Whether two contents mean the same. Excel respells a formula that is written to it.
pub fn same_content(a: &Content, b: &Content) -> bool {
    let meaning = |text: &str| parse(text).ok().map(|tree| canonical(&tree, None));
    match (a, b) {
        (Content::Formula(a), Content::Formula(b)) if a != b => {
            meaning(a).is_some_and(|a| Some(a) == meaning(b))
        }
        _ => a == b,
    }
}

/// Moves every fact to where its cells are in `new`, and keeps what each check says true.
pub fn to_new_version(
    facts: &mut Facts,
    verdicts: &Verdicts,
    (old, new): (&Model, &Model),
    history: &History,
) -> Followed {
    follow(facts, verdicts, (old, new), history, false)
}

/// The same for the workbook of the next period. A mark whose figures are gone for good belongs to
/// the period before, so it is left out. Also returns how many were.
pub fn to_new_period(
    facts: &mut Facts,
    verdicts: &Verdicts,
    models: (&Model, &Model),
) -> (Followed, usize) {
    let marks = facts.ids(|fact| matches!(fact, Fact::Check(it) if !it.rule && it.named.is_none() && it.orphan.is_none()));
    let followed = follow(facts, verdicts, models, &History::default(), true);
    let left: Vec<_> = marks
        .into_iter()
        .filter(|&id| facts.check(id).is_some_and(|it| it.orphan.is_some()))
        .collect();
    left.iter().for_each(|&id| facts.remove(id));
    (followed, left.len())
}

fn follow(
    facts: &mut Facts,
    verdicts: &Verdicts,
    (old, new): (&Model, &Model),
    history: &History,
    is_period: bool,
) -> Followed {
    let (alignment, books) =
        (diff::align_with(old, new, history), (old.workbook(), new.workbook()));
    let places = Places::new(&alignment, books, history);
    rehoming::rehome(facts, old, &places, is_period || places.has_new_data);
    if places.has_new_data {
        return relocate(facts, verdicts, (old, new), &places);
    }
    orphan_twins(facts, &alignment, old.workbook());
    let in_place = alignment.unsorted().map(|unsorted| {
        let mut in_place = facts.copy();
        relocate(&mut in_place, verdicts, (old, new), &Places::new(&unsorted, books, history));
        in_place
    });
    let followed = relocate(facts, verdicts, (old, new), &places);
    let is_sort = history.events.iter().flatten().any(|event| event.kind == EventKind::Sorted);
    let unsorted = in_place.map(|it| order::keep_order(facts, &it, verdicts, new, is_sort));
    Followed { unsorted: unsorted.unwrap_or(0), ..followed }
}

/// A check on one of several identical rows loses its place when their number changes unseen, so
/// that the user is asked. Among rows that are all marked alike it makes no difference.
fn orphan_twins(facts: &mut Facts, alignment: &Alignment, book: &Workbook) {
    let placed = || facts.checks().filter(|(_, check)| !check.rule && check.orphan.is_none());
    let expected: FxHashMap<_, _> = placed().map(|(_, it)| (it.cell, &it.expectation)).collect();
    let is_in_doubt = |check: &Check| {
        alignment.twins_of(check.cell).is_some_and(|twins| {
            let mut twins = twins.peekable();
            twins.peek().is_none()
                || twins.any(|twin| expected.get(&twin) != Some(&&check.expectation))
        })
    };
    let orphaned = placed().filter(|(_, check)| is_in_doubt(check)).map(|(id, check)| {
        let why = "it could be any of several identical rows";
        let orphan = Some(Orphan::new(book.describe(check.cell), why));
        (id, Fact::Check(Check { orphan, ..check.clone() }))
    });
    orphaned.collect::<Vec<_>>().into_iter().for_each(|(id, fact)| facts.replace(id, fact));
}

fn relocate(
    facts: &mut Facts,
    verdicts: &Verdicts,
    (old, new): (&Model, &Model),
    places: &Places,
) -> Followed {
    let (before, after) = (old.workbook(), new.workbook());
    let (mut changes, mut known, mut lost) =
        (InputChanges::default(), CellSet::default(), Vec::new());
    let mut anything_moved =
        before.sheets.iter().map(|s| &s.name).ne(after.sheets.iter().map(|s| &s.name));
    for from in before.cells() {
        let to = places.cell(from);
        anything_moved |= to != Some(from);
        known.extend(to);
        match to {
            _ if !before.is_input(from) => {
                changes.overwritten.extend(to.filter(|&to| after.is_input(to)))
            }
            None => lost.push(from),
            Some(to) if !after.is_input(to) => drop(changes.computed.insert(to)),
            Some(to) if after.value(to) != before.value(from) => {
                changes.changed.push(Input { cell: to, value: before.value(from).clone() });
            }
            Some(_) => {}
        }
    }
    changes.new = after.cells().filter(|&cell| !known.contains(cell)).collect();

    let has_lost_inputs = old.downstream(lost);
    // A rule on a list is about whatever rows it has, so it loses nothing with one of them.
    let line = |check: &Check| (check.name.clone(), before.shape(check.cell));
    let ruled = facts.checks().map(|(_, check)| check).filter(|it| it.rule && it.orphan.is_none());
    let lasting: FxHashSet<_> =
        ruled.filter(|it| places.cell(it.cell).is_some()).map(line).collect();
    let (mut moved, mut incomplete, mut lost) = (0, Vec::new(), Vec::new());
    for (id, entry) in facts.entries().map(|(id, entry)| (id, entry.clone())).collect::<Vec<_>>() {
        let fact = match entry.fact {
            Fact::Check(check)
                if check.rule
                    && check.orphan.is_none()
                    && places.cell(check.cell).is_none()
                    && lasting.contains(&line(&check)) =>
            {
                None
            }
            Fact::Check(check) => {
                let now = relocated(&check, places, old);
                moved +=
                    usize::from(!entry.retired && now.orphan.is_none() && now.cell != check.cell);
                // A written test is about the workbook as it is, but for the inputs that it names.
                let has_lost_some = match check.named.as_ref().zip(now.named.as_ref()) {
                    Some((before, after)) => after.len() < before.len(),
                    None => has_lost_inputs.contains(check.cell),
                };
                if has_lost_some || now.inputs.len() < check.inputs.len() {
                    incomplete.push(id);
                }
                Some(Fact::Check(now))
            }
            Fact::Waiver(waiver) => copies_from(before, waiver.cell)
                .find_map(|copy| places.cell(copy))
                .map(|cell| Fact::Waiver(Waiver { cell, ..waiver })),
            Fact::Range { area, range } => {
                places.area(area).map(|area| Fact::Range { area, range })
            }
            Fact::Invariant(invariant) => {
                let now = places.tracker().with(|relocation| invariant.relocated(relocation, new));
                Some(now.map_or_else(
                    || {
                        let sentence = invariant.sentence(old);
                        lost.extend((!entry.retired).then(|| format!("An invariant can no longer be checked, since its cells were deleted: {sentence}")));
                        Fact::Check(Check::of_lost_invariant(sentence))
                    },
                    Fact::Invariant,
                ))
            }
            Fact::Dismissal(dismissal) => places
                .tracker()
                .with(|relocation| dismissal.relocated(relocation))
                .map(Fact::Dismissal),
            Fact::Headline(NamedCell(cell)) => {
                let now = places
                    .cell(cell)
                    .or_else(|| places.tracker().cell(cell).filter(|&to| !after.is_input(to)));
                if now.is_none() && !entry.retired {
                    lost.push(format!(
                        "{} is no longer a headline, since its cell was deleted.",
                        before.describe(cell)
                    ));
                }
                now.map(|cell| Fact::Headline(NamedCell(cell)))
            }
            Fact::Original(input) => {
                places.cell(input.cell).map(|cell| Fact::Original(Input { cell, ..input }))
            }
            // The formulas that it would put back refer to where things were.
            Fact::Action(action) if anything_moved && !action.rewrites.is_empty() => None,
            Fact::Awaited(_) => None,
            fact @ (Fact::Action(_)
            | Fact::Rejection(_)
            | Fact::Reviewer(_)
            | Fact::Period(_)
            | Fact::SignOff(_)
            | Fact::Record(_)
            | Fact::Known(_)) => Some(fact),
        };
        match fact {
            Some(fact) => facts.replace(id, fact),
            None => facts.remove(id),
        }
    }
    keep_inputs(facts, verdicts, new, &changes);
    hold_new_lines(facts, new, &changes.new);
    orphan_incomplete(facts, verdicts, new, &incomplete);
    growth::follow(facts, after, &changes.new);
    let typed = changes.new.into_iter().filter(|&cell| after.is_input(cell));
    changes.changed.extend(typed.map(|cell| Input { cell, value: Value::Blank }));
    Followed { moved, unsorted: 0, changed: changes.changed, lost }
}

/// The cell, and then the copies of its formula that run on from it.
fn copies_from(book: &Workbook, cell: Cell) -> impl Iterator<Item = Cell> {
    let shape = book.shape(cell);
    let run = move |(rows, cols)| {
        std::iter::successors(cell.moved(rows, cols), move |last| last.moved(rows, cols))
            .take_while(move |&next| shape.is_some() && book.shape(next) == shape)
    };
    std::iter::once(cell).chain([(1, 0), (-1, 0), (0, 1), (0, -1)].into_iter().flat_map(run))
}

/// A waiver is about a formula and its copies, so it outlives the copy that it was made on.
pub fn keep_waivers(facts: &mut Facts, book: &Workbook, edited: &FxHashSet<Cell>) {
    let moved = facts.iter().filter_map(|(id, fact)| {
        let Fact::Waiver(waiver) = fact else { return None };
        let cell = copies_from(book, waiver.cell).find(|copy| !edited.contains(copy))?;
        Some((id, Fact::Waiver(Waiver { cell, ..waiver.clone() })))
    });
    moved.collect::<Vec<_>>().into_iter().for_each(|(id, fact)| facts.replace(id, fact));
}

fn relocated(check: &Check, places: &Places, old: &Model) -> Check {
    let input = |input: &Input| Some(Input { cell: places.cell(input.cell)?, ..input.clone() });
    let mut now =
        Check { inputs: check.inputs.iter().filter_map(input).collect(), ..check.clone() };
    let went = |cell: &NamedCell| places.cell(cell.0).map(NamedCell);
    now.named = check
        .named
        .as_ref()
        .map(|named| named.iter().filter_map(went).collect::<BTreeSet<_>>().into_iter().collect());
    now.overwritten = check.overwritten.iter().filter_map(went).collect();
    let mut loss = None;
    if let Some(partner) = now.partner_mut() {
        let went = places.cell(*partner);
        *partner = went.unwrap_or_default();
        loss = went.is_none().then_some("the cell that it was compared with was deleted");
    }
    match places.cell(check.cell) {
        Some(cell) => now.cell = cell,
        None => loss = Some("its cell was deleted"),
    }
    if now.orphan.is_none() {
        let was = || old.workbook().describe(check.cell);
        now.orphan = loss.map(|why| Orphan::new(was(), why));
    }
    if now.orphan.is_some() {
        now.cell = Cell::default();
    }
    now
}

/// A total that has lost one of its rows is not wrong; its test can no longer be run. An error
/// is different: that is the damage that a deletion does.
fn orphan_incomplete(facts: &mut Facts, verdicts: &Verdicts, model: &Model, ids: &[FactId]) {
    let mut runner = Runner::new(model);
    for &id in ids {
        let Some(check) = facts.check(id).filter(|check| !check.rule) else { continue };
        let now = check.run(&mut runner);
        let is_error = now.actual.as_ref().is_some_and(|actual| actual.as_error().is_some());
        if now.failed() && !is_error && !same_value(&now, verdicts.of(id)) {
            let was = model.workbook().describe(check.cell);
            let orphan = Some(Orphan::new(was, "inputs that it was checked with were deleted"));
            facts
                .replace(id, Fact::Check(Check { orphan, cell: Cell::default(), ..check.clone() }));
        }
    }
}

fn same_value(a: &Verdict, b: &Verdict) -> bool {
    a.actual.as_ref().zip(b.actual.as_ref()).is_some_and(|(a, b)| a.agrees_with(b))
}
