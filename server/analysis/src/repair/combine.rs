//! Fixes for two or three faults at once: take a likely first step, and search again from there.

use crossfoot_calc::Model;

use super::candidate::Candidate;
use super::judge::{Judge, Outcome};
use super::search::Search;
use super::{Found, Task, applied, best_first};
use crate::localise::{self, Case, Suspect};

const MAX_FAULTS: usize = 3;
/// The cost of there being one more fault.
pub(super) const ANOTHER_FAULT: f64 = 3.5;
/// First steps tried, and second steps after each.
const WIDTHS: [usize; 2] = [8, 4];
/// Last steps kept from each search, unless many fixes are asked for.
const KEPT: usize = 6;
/// How many searches share the budget at most.
const SHARES: u64 = 8;

pub(super) struct Combiner<'a> {
    pub task: &'a Task<'a>,
    /// On the workbook as it stands.
    pub judge: Judge<'a>,
    pub likely: &'a [Candidate],
    pub budget: u64,
    pub spent: u64,
    pub what_ifs: u64,
    /// The cost of the best complete fix so far.
    pub best: f64,
    pub found: Vec<Found>,
}

impl Combiner<'_> {
    /// `model` has the steps of `prefix` applied, and `singles` are what a search of it found.
    pub fn extend(
        &mut self,
        model: &Model,
        prefix: &[Candidate],
        singles: &[Found],
        suspects: &[Suspect],
    ) {
        for first in self.first_steps(prefix, singles, suspects) {
            let steps = [prefix, std::slice::from_ref(&first)].concat();
            let others = self.likely.iter().filter(|other| !overlaps(&steps, other));
            let cheapest_next = others.map(|other| other.cost).fold(1.5, f64::min);
            let is_worthwhile = cost_of(&steps) + ANOTHER_FAULT + cheapest_next < self.best + 1.0;
            if !is_worthwhile || self.spent >= self.budget || self.task.progress.should_stop() {
                continue;
            }
            let next = applied(model, std::slice::from_ref(&first));
            let cases = localise::cases(&next, self.task.tests);
            if !cases.iter().any(Case::has_failure) {
                continue;
            }
            let suspects = localise::rank(&next, self.task.tests, &cases);
            let mut searched =
                Search::new(self.task, &next, &cases, self.budget / SHARES).run(&suspects);
            self.spent += searched.effort + 10 * suspects.len() as u64;
            self.what_ifs += searched.what_ifs;
            searched.found.retain(|last| !last.is_plug() && !overlaps(&steps, &last.steps[0]));
            best_first(&next, &mut searched.found);
            for last in searched.found.iter().take(KEPT.max(self.task.options.limit / 4)) {
                self.consider([steps.as_slice(), &last.steps].concat());
            }
            if steps.len() + 1 < MAX_FAULTS {
                self.extend(&next, &steps, &searched.found, &suspects);
            }
        }
    }

    /// Changes that mend some checks, and those that look needed under a cross. A change may break
    /// checks only if its own cells are then right, since a second fault can have made up for it.
    fn first_steps(
        &self,
        prefix: &[Candidate],
        singles: &[Found],
        suspects: &[Suspect],
    ) -> Vec<Candidate> {
        let is_partial = |found: &&Found| {
            let Outcome { left, broken, is_right_itself, .. } = found.outcome;
            left + broken > 0 && (broken == 0 || is_right_itself) && !found.is_plug()
        };
        let partial = singles.iter().filter(is_partial).map(|found| {
            // What is left after a change that is right itself is some other fault's doing.
            let Outcome { mended, left, is_right_itself, .. } = found.outcome;
            let explained = if is_right_itself { mended + left } else { mended };
            (found.cost - 2.0 * f64::from(explained), &found.steps[0])
        });
        let is_suspect =
            |likely: &&Candidate| suspects.iter().any(|suspect| suspect.cell == likely.origin);
        let mut steps: Vec<_> = partial
            .chain(self.likely.iter().filter(is_suspect).map(|likely| (likely.cost, likely)))
            .collect();
        steps.sort_by(|a, b| a.0.total_cmp(&b.0));
        let mut chosen: Vec<Candidate> = Vec::new();
        for (_, step) in steps.into_iter().filter(|(_, step)| !overlaps(prefix, step)) {
            let is_new = !chosen.iter().any(|other| {
                other.scope == step.scope && other.content(step.origin) == step.content(step.origin)
            });
            if is_new && chosen.len() < WIDTHS[prefix.len()] {
                chosen.push(step.clone());
            }
        }
        chosen
    }

    /// Keeps the combination if each of its steps is needed.
    fn consider(&mut self, mut steps: Vec<Candidate>) {
        steps.sort_by_key(|step| step.scope.hull);
        let outcome = self.judge.outcome(&steps.iter().collect::<Vec<_>>());
        let is_needed = |n: usize| {
            let without =
                self.judge.outcome(&steps[..n].iter().chain(&steps[n + 1..]).collect::<Vec<_>>());
            without.left + without.broken > outcome.left + outcome.broken
        };
        if outcome.mended > 0 && (0..steps.len()).all(is_needed) {
            let cost = cost_of(&steps);
            if outcome.is_complete() {
                self.best = self.best.min(cost);
            }
            self.found.push(Found { steps, cost, outcome });
        }
    }
}

fn cost_of(steps: &[Candidate]) -> f64 {
    steps.iter().map(|step| step.cost + ANOTHER_FAULT).sum::<f64>() - ANOTHER_FAULT
}

pub(super) fn overlaps(steps: &[Candidate], other: &Candidate) -> bool {
    steps.iter().any(|step| step.scope.overlaps(&other.scope))
}
