//! Which of the paths that a test exercised it also observed.
//!
//! A path is observed when another value of the formula that it runs through would have failed the
//! test. Assets equal liabilities whatever the revenue is, so a tick on a balance check exercises the
//! whole model and observes little of it.

use crossfoot_calc::{CellSet, Model, Overlay, Scenario, View};
use crossfoot_workbook::{Cell, Value};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::graph::{Graph, Item, Need, RegionId, owner};
use crate::suite::{Expectation, Test};

/// The effort of the what-ifs for one test of a figure, and for one of a tie. What they do not come
/// to is taken as observed by a figure, which moves with nearly all that it rests on, and not by a tie.
const FIGURE_BUDGET: u64 = 150_000;
const TIE_BUDGET: u64 = 1_500_000;
/// The share by which a value is moved. It is no round number, so that nothing cancels by chance.
const NUDGE: f64 = 0.37;
/// A difference that is less than this is the dust of binary fractions.
const DUST: f64 = 1e-6;

pub(super) struct Trial<'a> {
    pub model: &'a Model,
    pub graph: &'a Graph,
    pub test: &'a Test,
    /// The values under the test's inputs.
    pub view: View<'a>,
    /// The expectations that hold.
    pub earning: Vec<(Cell, Expectation)>,
}

struct Prober<'a> {
    trial: Trial<'a>,
    scenario: Option<(Scenario<'a>, Overlay)>,
    known: FxHashMap<Cell, bool>,
    is_tie: bool,
}

impl<'a> Trial<'a> {
    /// In order. `witnesses` has a few copies for each exercised item, and is in the items' order.
    /// With `reaches_out`, some formula read cells that it does not name.
    pub fn observed(mut self, witnesses: &[(Item, Cell)], reaches_out: bool) -> Vec<Item> {
        let (graph, book) = (self.graph, self.model.workbook());
        let judged: CellSet = self.earning.iter().map(|&(cell, _)| owner(book, cell)).collect();
        let regions: Vec<RegionId> = match reaches_out {
            true => witnesses.iter().map(|(item, _)| item.region).collect(),
            false => judged.iter().filter_map(|cell| graph.region_at(cell)).collect(),
        };
        self.keep_sharp_expectations();
        let is_tie = self.earning.iter().all(|(_, expectation)| is_tie(expectation));
        let mut prober =
            Prober { trial: self, scenario: None, known: FxHashMap::default(), is_tie };
        let (mut reached, mut observed) = (FxHashSet::default(), Vec::new());
        let mut open = std::collections::VecDeque::from(regions);
        while let Some(region) = open.pop_front() {
            if !reached.insert(region) {
                continue;
            }
            let own = &witnesses[witnesses.partition_point(|(item, _)| item.region < region)..];
            let own = &own[..own.partition_point(|(item, _)| item.region == region)];
            for copies in own.chunk_by(|a, b| a.0 == b.0) {
                let (item, mut cells) = (copies[0].0, copies.iter().map(|&(_, cell)| cell));
                if cells.clone().any(|cell| judged.contains(cell))
                    || cells.any(|cell| prober.shows(cell))
                {
                    observed.push(item);
                    if let Some((_, Need::Association(association))) = graph.need(item) {
                        open.extend(association.origin.region());
                    }
                }
            }
        }
        observed.sort_unstable();
        observed
    }

    /// One that a figure could miss by a third either way, such as "between 0 and a million", says
    /// nothing of the formulas behind its own.
    fn keep_sharp_expectations(&mut self) {
        let view = self.view;
        self.earning.retain_mut(|(cell, expectation)| {
            if let Expectation::Equals { value: Value::Number(number), tolerance } = expectation
                && number.abs() < DUST
            {
                *tolerance = tolerance.max(DUST);
            }
            let other = expectation.other_cell().and_then(|other| view.value(other));
            let passes = |number: f64| expectation.is_met(&number.into(), other);
            let now = view.value(*cell).and_then(Value::as_number).filter(|now| now.abs() >= DUST);
            now.is_none_or(|now| !(passes(now * (1.0 + NUDGE)) && passes(now * (1.0 - NUDGE))))
        });
    }
}

/// Whether it says that two amounts agree, or what a formula made of that.
fn is_tie(expectation: &Expectation) -> bool {
    match expectation {
        Expectation::Equals { value, .. } => {
            value.as_number().is_none_or(|number| number.abs() < DUST)
        }
        expectation => expectation.other_cell().is_some(),
    }
}

impl Prober<'_> {
    /// Whether another value in the cell fails the test.
    fn shows(&mut self, cell: Cell) -> bool {
        let Trial { model, test, view, ref earning, .. } = self.trial;
        let Some(now) = view.value(cell).filter(|_| !earning.is_empty()) else { return false };
        if let Some(&known) = self.known.get(&cell) {
            return known;
        }
        let (scenario, overlay) = self.scenario.get_or_insert_with(|| {
            let mut scenario = model.scenario();
            scenario.focus_on(Some(model.upstream(test.cells()).into()));
            (scenario, test.overlay(model))
        });
        if scenario.effort() > if self.is_tie { TIE_BUDGET } else { FIGURE_BUDGET } {
            return !self.is_tie;
        }
        let fails = |other: Value| {
            overlay.values.push((cell, other));
            scenario.apply(overlay);
            overlay.values.pop();
            earning
                .iter()
                .any(|(at, wanted)| wanted.judge(*at, |at| scenario.value(at)) == Some(false))
        };
        let shows = other_values(now).into_iter().any(fails);
        self.known.insert(cell, shows);
        shows
    }
}

fn other_values(now: &Value) -> Vec<Value> {
    match *now {
        Value::Number(number) if number.abs() >= DUST => {
            vec![(number * (1.0 + NUDGE)).into(), (-number * NUDGE).into()]
        }
        Value::Bool(truth) => vec![(!truth).into()],
        _ => vec![(1.0 + NUDGE).into(), (-1e3 * NUDGE).into()],
    }
}
