//! Foresees from goals whether a change is worth a what-if.

use crossfoot_calc::{Evaluator, Model, View};
use crossfoot_workbook::{Cell, Value};
use rustc_hash::FxHashSet;

use super::candidate::{Candidate, New};
use crate::localise::{Case, Check, Goal, Goals, Slicer};

/// Failing checks of one case that are pushed backwards, and that are sliced.
const MAX_PUSHED: usize = 4;
const MAX_SLICED: usize = 64;
/// How far a first-order forecast may be off, as a share of the gap, and still be followed up.
const FORECAST_ERROR: f64 = 0.3;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Promise {
    /// It changes nothing that a cross rests on.
    None,
    Poor,
    Unknown,
    Good,
}

/// What the failing checks of one case say of where to look.
pub(super) struct Leads<'a> {
    pub goals: Vec<(&'a Check, Goals)>,
    slice: FxHashSet<Cell>,
}

impl<'a> Leads<'a> {
    pub fn new(model: &Model, view: View<'_>, case: &'a Case) -> Self {
        let mut slicer = Slicer::new(view);
        let slice = case
            .failures()
            .take(MAX_SLICED)
            .flat_map(|check| slicer.slice(check, true).cells)
            .collect();
        let goals = case
            .failures()
            .take(MAX_PUSHED)
            .map(|check| (check, Goals::of(model, view, check)))
            .collect();
        Self { goals, slice }
    }

    pub fn rests_on(&self, cell: Cell) -> bool {
        self.slice.contains(&cell)
    }

    pub fn goals_at(&self, cell: Cell) -> Vec<Goal> {
        let mut all = Vec::new();
        for goal in self.goals.iter().flat_map(|(_, goals)| goals.at(cell)) {
            if !all.contains(goal) {
                all.push(goal.clone());
            }
        }
        all
    }

    /// `active` holds the cells of the candidate's scope that a cross rests on.
    pub fn promise(
        &self,
        evaluator: &mut Evaluator<'_>,
        candidate: &Candidate,
        active: &[Cell],
    ) -> Promise {
        let New::Formula { code, .. } = &candidate.new else { return Promise::Good };
        let view = evaluator.view();
        let change = |&cell: &Cell| {
            Some((cell, view.value(cell), evaluator.evaluate(code, cell)?))
                .filter(|(_, now, new)| *now != Some(new))
        };
        let changes: Vec<_> = active.iter().filter_map(change).collect();
        // Copies that read each other can bring others into play, which no look at one cell shows.
        let hull = candidate.scope.hull;
        let feeds_itself = !hull.is_cell()
            && code.targets.iter().any(|target| {
                target.swept(hull).and_then(|read| read.intersection(hull)).is_some()
            });
        let least = if feeds_itself { Promise::Unknown } else { Promise::None };
        if changes.is_empty() {
            return least;
        }
        let forecast = |goals: &Goals| {
            if changes
                .iter()
                .any(|(cell, _, new)| goals.at(*cell).iter().any(|goal| goal.is_met_by(new)))
            {
                return Promise::Good;
            }
            let share = |(cell, now, new): &(Cell, Option<&Value>, Value)| {
                let centre = goals.at(*cell).iter().find(|goal| goal.is_smooth())?.centre()?;
                let now = (*now)?.as_number().unwrap_or(0.0);
                Some((new.as_number().unwrap_or(0.0) - now) / (centre - now))
            };
            let shares: Vec<f64> = changes.iter().filter_map(share).collect();
            match shares.iter().sum::<f64>() {
                total if (total - 1.0).abs() < FORECAST_ERROR => Promise::Good,
                _ if shares.is_empty() => Promise::Unknown,
                _ => Promise::Poor,
            }
        };
        self.goals
            .iter()
            .map(|(_, goals)| forecast(goals))
            .max()
            .unwrap_or(Promise::Unknown)
            .max(least)
    }
}
