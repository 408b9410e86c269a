//! Checks the kept invariants after every edit, and offers what they say as evidence.

use std::collections::BTreeMap;
use std::sync::OnceLock;

use crossfoot_analysis::audit::Finding;
use crossfoot_analysis::invariants::{Invariant, Outcome, Rule};
use crossfoot_analysis::reason::Limit;
use crossfoot_analysis::suite::Test;
use crossfoot_workbook::{Area, Cell};

use super::Session;
use crate::facts::FactId;
use crate::invariants;
use crate::verdicts::Affected;
use crate::wire::{TestEntry, TestState, Tone};
use crate::words;

/// Of each broken invariant, so many cells that break it and so many that do not are evidence.
const EVIDENCE: usize = 4;
/// Those that do not break it are looked for among so many of its first cells.
const SEARCHED: usize = 1_000;
/// How many dropped invariants get a notice each.
const LOSSES_TOLD: usize = 4;
/// How far to each side of a list an edit can add a record to it.
const MARGIN: u32 = 8;

#[derive(Default)]
pub struct Watch {
    /// What the audit and inference make of the workbook as it stands.
    pub audited: OnceLock<Vec<Finding>>,
    pub inferred: OnceLock<Vec<Invariant>>,
    kept: BTreeMap<FactId, Watched>,
    /// It has been brought up to date before, so what breaks now is news.
    is_running: bool,
}

struct Watched {
    outcome: Outcome,
    sentence: String,
    /// An edit that reaches none of these cannot change the outcome.
    depends_on: Vec<Area>,
}

impl Watch {
    pub fn note_edit(&mut self) {
        (self.audited, self.inferred) = Default::default();
    }
}

impl Session {
    fn look_at(&self, invariant: &Invariant) -> Watched {
        let (reach, model) = (invariants::reach(invariant, &self.model), &*self.model);
        let mut depends_on =
            Invariant { cells: invariant.covered(model), ..invariant.clone() }.reads(model);
        depends_on.push(reach);
        if let Some(axis) = invariant.grows {
            let (first, last) = axis.other().span(reach).into_inner();
            let beside = axis.other().between(reach, first.saturating_sub(MARGIN), last + MARGIN);
            let ends = invariant.covered(model).into_iter().map(|strip| axis.place(strip.last()));
            depends_on.extend(ends.map(|end| axis.between(beside, end, end + 1)));
            if matches!(invariant.rule, Rule::NeverBlank(_)) {
                depends_on.push(beside);
            }
        }
        Watched { outcome: invariant.check(model), sentence: invariant.sentence(model), depends_on }
    }

    /// Checks again those that are new or that an edit reached, and tells the user what broke.
    pub(super) fn check_invariants(&mut self, affected: &Affected) {
        let (mut before, mut now) = (std::mem::take(&mut self.watch.kept), BTreeMap::new());
        let (mut broken, mut mended) = (Vec::new(), 0);
        for (id, invariant) in self.facts.invariants() {
            let old = before.remove(&id);
            let was = old.as_ref().map_or(0, |old| old.outcome.breaches.len());
            let untouched =
                old.filter(|old| !old.depends_on.iter().any(|&area| affected.reaches(area)));
            let watched = untouched.unwrap_or_else(|| self.look_at(invariant));
            match watched.outcome.breaches.len() {
                0 => mended += usize::from(was > 0),
                count if count > was => broken.push(id),
                _ => {}
            }
            now.insert(id, watched);
        }
        self.watch.kept = now;
        if !std::mem::replace(&mut self.watch.is_running, true) {
            return;
        }
        let news =
            self.watched().find(|(id, ..)| broken.contains(id)).map(|(id, invariant, outcome)| {
                (self.invariant_test(id, invariant, outcome).sentence, outcome.breaches[0])
            });
        if let Some((sentence, cell)) = news {
            let more = match broken.len() - 1 {
                0 => String::new(),
                count => format!(
                    " So {} {} more.",
                    if count == 1 { "is" } else { "are" },
                    words::grouped(count as u64)
                ),
            };
            self.notify(
                Tone::Warning,
                format!("An invariant is broken. {sentence}{more}"),
                Some(cell),
            );
        } else if mended > 0 && self.broken_invariants() == 0 {
            self.notify(Tone::Success, "Every invariant holds again.".to_owned(), None);
        }
        let is_lost = |id: &FactId| {
            matches!(affected, Affected::All)
                && !self.facts.entries().any(|(other, _)| other == *id)
        };
        let lost: Vec<_> = before.into_iter().filter(|(id, _)| is_lost(id)).collect();
        for (_, Watched { sentence, .. }) in lost.into_iter().take(LOSSES_TOLD) {
            self.notify(
                Tone::Warning,
                format!("An invariant was dropped, since its cells were deleted: {sentence}"),
                None,
            );
        }
    }

    pub(super) fn watched(&self) -> impl Iterator<Item = (FactId, &Invariant, &Outcome)> {
        self.facts
            .invariants()
            .filter_map(|(id, kept)| Some((id, kept, &self.watch.kept.get(&id)?.outcome)))
    }

    pub(crate) fn broken_invariants(&self) -> usize {
        self.watched().filter(|(.., outcome)| !outcome.breaches.is_empty()).count()
    }

    /// Each kept invariant in the form of a test's result.
    pub(crate) fn invariant_tests(&self) -> impl Iterator<Item = TestEntry> {
        self.watched().map(|(id, invariant, outcome)| self.invariant_test(id, invariant, outcome))
    }

    fn invariant_test(&self, id: FactId, invariant: &Invariant, outcome: &Outcome) -> TestEntry {
        let entry = invariants::entry(&self.model, String::new(), invariant, outcome);
        let cell = outcome.breaches.first().copied().unwrap_or(invariant.hull().first());
        let (state, rest) = match entry.breaches.first() {
            Some(breach) => (TestState::Failed, format!(" But {}", breach.sentence)),
            None if outcome.unknown > 0 => {
                (TestState::Unknown, " Some of its cells cannot be computed.".to_owned())
            }
            None => (TestState::Passed, String::new()),
        };
        let value = self.model.value(cell).filter(|_| state != TestState::Unknown);
        TestEntry {
            id,
            name: "invariant".to_owned(),
            state,
            cell: Some(words::place(self.book(), cell)),
            actual: value.map(|value| words::shown(self.book(), cell, value)),
            sentence: format!("{}{rest}", entry.sentence),
            expected: entry.sentence,
            inputs: Vec::new(),
            more_inputs: 0,
            note: None,
            by: None,
            tolerance: None,
            rule: false,
        }
    }

    /// What the broken invariants ask of the sheet as it stands. Cells that meet them are
    /// included, so that a fix which mends one row by breaking the others does not pass.
    pub(super) fn invariant_evidence(&self) -> Vec<Test> {
        let broken = self.watched().filter(|(.., outcome)| !outcome.breaches.is_empty());
        broken
            .map(|(_, invariant, Outcome { breaches, .. })| {
                let covered = invariant.covered(&self.model);
                let cells = covered.iter().flat_map(|area| area.cells()).take(SEARCHED);
                let is_sound =
                    |cell: &Cell| self.model.code(*cell).is_some() && !breaches.contains(cell);
                let cells: Vec<Cell> = breaches
                    .iter()
                    .copied()
                    .take(EVIDENCE)
                    .chain(cells.filter(is_sound).take(EVIDENCE))
                    .collect();
                let mut expect = invariant.expectations(&self.model, &cells);
                expect.retain(|(cell, asked)| {
                    breaches.contains(cell)
                        || asked.judge(*cell, |c| self.model.value(c)) == Some(true)
                });
                Test { name: invariant.sentence(&self.model), expect, ..Test::default() }
            })
            .collect()
    }

    /// What the kept invariants make a plausible input. No proof rests on these.
    pub(super) fn usual_limits(&self) -> impl Iterator<Item = Limit> {
        self.facts.invariants().flat_map(|(_, invariant)| invariant.limits(&self.model))
    }
}
