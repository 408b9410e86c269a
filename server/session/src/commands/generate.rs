//! What to test next.

use std::collections::BTreeSet;

use crossfoot_analysis::Progress;
use crossfoot_analysis::coverage::{Counts, State};
use crossfoot_analysis::generate::{self, Generated, Options, Proposal};
use crossfoot_analysis::graph::Item;
use crossfoot_calc::Model;
use crossfoot_workbook::Area;

use super::{Monitor, Snapshot, Subject, steps};
use crate::error::Result;
use crate::present::{proposals, words};
use crate::wire::{self, Case, Goal, Level};

/// How many formulas have their unreached cases put into words.
const REGIONS_LISTED: usize = 200;

pub struct Request {
    pub subject: Subject,
    pub goal: Goal,
    /// Each is a cell, a range, a name or a sheet. Without any, the whole workbook is tested.
    pub only: Vec<String>,
    pub per_cell: bool,
}

#[derive(Clone, Debug)]
pub struct Generation {
    pub tests: Vec<wire::Proposal>,
    /// One for each test.
    pub names: Vec<String>,
    /// As it would be with every test ticked.
    pub coverage: Counts,
    pub tested: Level,
    /// For steps: how much of each headline rests on checked formulas now.
    pub assurance: Vec<wire::Assurance>,
    /// How many paths no inputs were found for.
    pub open: usize,
    /// Paths that are impossible or were not reached.
    pub unreached: Vec<Case>,
    /// Whether faults were sampled, or a budget ended the search.
    pub notes: Vec<String>,
    pub cut_short: bool,
}

pub fn run(
    Request { subject, goal, only, per_cell }: Request,
    monitor: &impl Monitor,
) -> Result<Generation> {
    let session = subject.open_counting(per_cell, monitor)?;
    let (book, snapshot) = (session.book(), Snapshot::of(&session));
    let area = |text: &String| {
        Ok(book.sheet_id(text).map(Area::whole_sheet).map_or_else(|| book.parse_area(text), Ok)?)
    };
    let areas = only.iter().map(area).collect::<Result<_>>()?;
    Ok(monitor.watch("Looking for tests", |progress| {
        search(&snapshot, goal, areas, usize::MAX, progress, &mut drop).0
    }))
}

/// Also returns what it proved impossible. Each test goes to `early` as it is found. Of steps,
/// only the first `most_steps` are given.
pub(crate) fn search(
    snapshot: &Snapshot,
    goal: Goal,
    areas: Vec<Area>,
    most_steps: usize,
    progress: &Progress,
    early: &mut dyn FnMut(wire::Proposal),
) -> (Generation, Vec<(Item, String)>) {
    let goal = match goal {
        Goal::Du => generate::Goal::Du,
        Goal::Mutation => generate::Goal::Mutation,
        Goal::Steps => return (steps::search(snapshot, areas, most_steps, progress), Vec::new()),
    };
    let Snapshot { model, coverage, tests, limits, .. } = snapshot;
    let options = Options {
        goal,
        areas,
        limits: limits.clone(),
        seed: model.pins().seed,
        ..Options::default()
    };
    let found = generate::generate(model, coverage, tests, &options, progress, &mut |test| {
        early(proposed(model, test))
    });
    (generation(model, &found), found.infeasible)
}

fn proposed(model: &Model, found: &Proposal) -> wire::Proposal {
    let proposal = proposals::proposal(
        model,
        &found.inputs,
        (found.cell, &found.value),
        &found.operands,
        &found.why,
    );
    wire::Proposal { caution: proposals::caution(model.workbook(), &found.implausible), ..proposal }
}

fn generation(model: &Model, found: &Generated) -> Generation {
    let (coverage, book) = (&found.coverage, model.workbook());
    let firsts = |items: &mut dyn Iterator<Item = &Item>| -> BTreeSet<_> {
        items.filter_map(|item| Some(coverage.graph().region(item.region)?.first())).collect()
    };
    let open = firsts(&mut found.unreached.iter());
    let proved = firsts(&mut found.infeasible.iter().map(|(item, _)| item));
    let regions = open.iter().chain(proved.difference(&open)).take(REGIONS_LISTED);
    let cases = regions.flat_map(|&cell| coverage.cases(model, cell));
    Generation {
        tests: found.proposals.iter().map(|proposal| proposed(model, proposal)).collect(),
        names: found.proposals.iter().map(|proposal| proposal.name.clone()).collect(),
        coverage: coverage.counts(),
        open: found.unreached.len(),
        tested: words::tested(coverage.counts()),
        assurance: Vec::new(),
        unreached: cases
            .filter(|case| case.state != State::Waived)
            .map(|case| words::case(book, case))
            .collect(),
        notes: found.notes.clone(),
        cut_short: found.cut_short,
    }
}
