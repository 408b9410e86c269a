//! AutoTest's second configuration: of the constraints that reach a du-association, one at random.

use crossfoot_calc::{Model, Node, Op};
use crossfoot_workbook::Cell;
use fastrand::Rng;

use super::Run;
use super::infeasible::Path;
use super::paths::{Pursuit, WAYS_LISTED};
use crate::coverage::State;
use crate::graph::RegionId;
use crate::reason::Condition;

/// Draws for one item, which is then left to the ordinary search.
const DRAWS: usize = 3;
/// How many of the formulas behind a use have their branches drawn, nearest first.
const MAX_FORMULAS: usize = 8;

impl Run<'_> {
    pub(super) fn reach_at_random(&mut self, regions: &[RegionId], pursuit: &Pursuit) {
        let (model, mut random) = (self.model, Rng::with_seed(self.options.seed));
        let items: Vec<_> =
            regions.iter().flat_map(|&region| self.coverage.graph().items(region)).collect();
        for item in items.into_iter().flat_map(|item| [item; DRAWS]) {
            if self.reasoner.work > pursuit.limit || self.progress.should_stop() {
                return;
            }
            let graph = self.coverage.graph();
            let is_open = self.coverage.state(item) == State::Open;
            let Some(path) = Path::of(graph, item).filter(|_| is_open) else { continue };
            let ways = path.ways(model, graph, item).filter(|way| self.may_ask(way.copy));
            let ways: Vec<_> = ways.take(WAYS_LISTED).collect();
            let Some(way) = random.choice(ways) else { continue };
            let mut conditions = path.conditions(model, way);
            draw_branches(model, way.copy, &mut random, &mut conditions);
            _ = self.propose_way(item, &path, way, &conditions);
        }
    }
}

/// Adds a random way through each formula behind `cell` that has no condition yet.
fn draw_branches(model: &Model, cell: Cell, random: &mut Rng, conditions: &mut Vec<Condition>) {
    let mut behind: Vec<Cell> = model.upstream([cell]).iter().collect();
    behind.retain(|&at| conditions.iter().all(|condition| condition.cell() != at));
    behind.sort_by_key(|&at| std::cmp::Reverse(model.rank(at)));
    for at in behind.into_iter().take(MAX_FORMULAS) {
        let mut open: Vec<&Node> = model.code(at).map(|code| &code.root).into_iter().collect();
        while let Some(node) = open.pop() {
            if let Op::Choice(choice) = &node.op {
                let outcome = random.usize(..choice.outcomes().max(1));
                conditions.push(Condition::Takes(at, (node.id, outcome)));
                open.extend(choice.arm(outcome));
            } else {
                open.extend(node.children());
            }
        }
    }
}
