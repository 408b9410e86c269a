//! Pushes an expectation backwards through the formulas, as GoalDebug does: what would this cell,
//! or this part of a formula, have to be for the crossed cell to come out right?
//!
//! A goal is a lead, not a proof. Whatever is built on one is confirmed by recalculation.

mod calls;
mod goal;
mod lookups;
mod push;

use std::collections::BinaryHeap;

use crossfoot_calc::{Model, View};
use crossfoot_workbook::Cell;
use rustc_hash::FxHashMap;

pub(crate) use goal::Goal;
pub(crate) use push::{Aim, push_into};

use super::Check;

/// Goals kept for one cell besides the smooth one.
const MAX_JUMPS: usize = 3;
/// Goals handed out in all; running totals would otherwise make them quadratic.
const MAX_GOALS: usize = 1_000_000;

/// For one failing check, the goals of the cells that it rests on.
#[derive(Default)]
pub(crate) struct Goals(FxHashMap<Cell, Vec<Goal>>);

impl Goals {
    /// `view` must have the check's inputs.
    pub fn of(model: &Model, view: View<'_>, check: &Check) -> Self {
        let (mut goals, mut evaluator) = (Self::default(), view.evaluator());
        let mut open = BinaryHeap::new();
        for (cell, goal) in Goal::of_check(check, view) {
            goals.add(view, cell, goal);
            open.push((model.rank(cell), cell));
        }
        let mut handed_out = 0;
        // By falling rank, a cell has heard from all its readers before it passes its goals on.
        while let Some((_, cell)) = open.pop().filter(|_| handed_out < MAX_GOALS) {
            let Some(code) = view.code(cell) else { continue };
            let own = goals.at(cell).to_vec();
            push_into(view, code, evaluator.steps(code, cell), &own, &mut |aim, goal| {
                let Aim::Cell(precedent) = aim else { return };
                handed_out += 1;
                if !goals.0.contains_key(&precedent) {
                    open.push((model.rank(precedent), precedent));
                }
                goals.add(view, precedent, goal.clone());
            });
        }
        goals
    }

    pub fn at(&self, cell: Cell) -> &[Goal] {
        self.0.get(&cell).map_or(&[], Vec::as_slice)
    }

    fn add(&mut self, view: View<'_>, cell: Cell, goal: Goal) {
        let known = self.0.entry(cell).or_default();
        let now = view.value(cell).map_or(0.0, goal::amount);
        match known.iter().position(Goal::is_smooth) {
            Some(smooth) if goal.is_smooth() => {
                known[smooth] = known[smooth].together_with(&goal, now)
            }
            _ if goal.is_smooth() || (known.len() < MAX_JUMPS && !known.contains(&goal)) => {
                known.push(goal)
            }
            _ => {}
        }
    }
}
