//! Solving: the solver's candidate first, then a search by branch distance. Evaluation confirms
//! each answer, which is then made as small and as round as it can be.

use crossfoot_calc::View;
use crossfoot_workbook::{Area, Cell, Value};

use super::distance::Distance;
use super::{Changes, Condition, Reasoner, evaluation_cost};

const MAX_INPUTS: usize = 24;
const RANDOM_TRIALS: usize = 400;
const SECANT_STEPS: usize = 5;

pub(crate) struct Goal<'a> {
    pub conditions: &'a [Condition],
    /// The formula that it is about.
    pub cell: Cell,
    /// Cells that probably have a part to play.
    pub hints: &'a [Cell],
    /// The last word, on values that meet the conditions.
    pub accepts: &'a dyn Fn(View) -> bool,
    /// For the search; the solver has its own.
    pub budget: u64,
}

/// What could not be met.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Miss {
    Conditions,
    Acceptance,
}

impl Reasoner<'_> {
    /// Changes that reach the goal. It leaves the focus on the cells that the goal is about.
    pub fn solve(&mut self, goal: &Goal) -> Result<Changes, Miss> {
        let candidate = self.candidate(goal.conditions)?;
        let mut codes: Vec<_> =
            self.model.code(goal.cell).map(|code| (code, goal.cell)).into_iter().collect();
        for condition in goal.conditions {
            match condition {
                Condition::Differs(cell, code) | Condition::Fails(cell, code) => {
                    codes.push((code, *cell))
                }
                Condition::Takes(cell, _) if codes.iter().any(|(_, seen)| seen == cell) => {}
                Condition::Takes(cell, _) => {
                    codes.extend(self.model.code(*cell).map(|code| (code, *cell)))
                }
            }
        }
        let read = codes
            .iter()
            .flat_map(|&(code, cell)| code.targets.iter().filter_map(move |t| t.area(cell)));
        let areas: Vec<Area> = goal.hints.iter().map(|&hint| hint.into()).chain(read).collect();
        let model = self.model;
        let computed = areas.iter().flat_map(|&area| model.computed().within(area));
        self.focus_on(codes.iter().map(|&(_, cell)| cell).chain(computed));

        let cost_of_try =
            15 + codes.iter().map(|&(_, cell)| 3 * evaluation_cost(model, cell)).sum::<u64>();
        let (limit, best) = (self.work + goal.budget, Changes::new());
        let mut search =
            Search { reasoner: self, goal, cost_of_try, limit, best, distance: Distance::UNKNOWN };
        let mut starts = [Changes::new()].into_iter().chain(candidate);
        if !starts.any(|start| search.offer(start)) {
            let (mut clues, mut leaps) = (Vec::new(), Vec::new());
            for &(code, cell) in &codes {
                search.reasoner.add_clues(code, cell, &mut clues);
                leaps.extend(search.reasoner.matches(code, cell, goal.hints));
            }
            let near = search.reasoner.inputs_near(areas, MAX_INPUTS);
            leaps.push(search.reasoner.enliven(&near));
            let moves =
                near.into_iter().map(|cell| (cell, search.reasoner.values_for(cell, &clues)));
            let moves: Vec<_> = moves.filter(|(_, values)| !values.is_empty()).collect();
            if !(search.leap(&leaps) || search.climb(&moves) || search.wander(&moves, &leaps)) {
                return Err(if search.distance.unmet == 0 {
                    Miss::Acceptance
                } else {
                    Miss::Conditions
                });
            }
        }
        let found = search.best;
        Ok(self.tidy(found, |reasoner, changes| {
            reasoner.work += cost_of_try;
            reasoner.attempt(changes).is_some_and(|view| measure(view, goal) == Distance::default())
        }))
    }

    /// Drops each change that `holds` can do without, and rounds the rest.
    pub fn tidy(
        &mut self,
        mut changes: Changes,
        mut holds: impl FnMut(&mut Self, &Changes) -> bool,
    ) -> Changes {
        changes.retain(|&cell, value| self.model.value(cell) != Some(value));
        for (cell, value) in changes.clone() {
            changes.remove(&cell);
            if holds(self, &changes) {
                continue;
            }
            let input = self.inputs.get(cell);
            let now = input.value.as_number().unwrap_or(0.0);
            let (habit, number) = (input.habit(), value.as_number());
            let nearer =
                number.filter(|&n| !habit.is_usual(n)).into_iter().flat_map(|n| habit.towards(n));
            let rounder = number.map_or(Vec::new(), |n| habit.rounder(n, now));
            let mut rounder = nearer.chain(rounder).map(Value::from);
            let kept = rounder.find(|rounder| {
                changes.insert(cell, rounder.clone());
                holds(self, &changes)
            });
            changes.insert(cell, kept.unwrap_or(value));
        }
        changes
    }
}

fn measure(view: View, goal: &Goal) -> Distance {
    match Distance::of(view, goal.conditions) {
        _ if view.value(goal.cell).is_none() => Distance::UNKNOWN,
        Distance { unmet: 0, .. } if !(goal.accepts)(view) => Distance { unmet: 0, gap: 1.0 },
        distance => distance,
    }
}

/// Each of its methods says whether it has reached the goal, which is then in `best`.
struct Search<'s, 'm> {
    reasoner: &'s mut Reasoner<'m>,
    goal: &'s Goal<'s>,
    /// What measuring costs.
    cost_of_try: u64,
    limit: u64,
    best: Changes,
    distance: Distance,
}

impl Search<'_, '_> {
    fn is_spent(&self) -> bool {
        self.reasoner.work > self.limit
    }

    fn is_done(&self) -> bool {
        self.distance == Distance::default()
    }

    fn measure(&mut self, changes: Changes) -> Distance {
        self.reasoner.work += self.cost_of_try;
        let distance = self
            .reasoner
            .attempt(&changes)
            .map_or(Distance::UNKNOWN, |view| measure(view, self.goal));
        if distance < self.distance {
            (self.best, self.distance) = (changes, distance);
        }
        distance
    }

    fn offer(&mut self, changes: Changes) -> bool {
        self.measure(changes);
        self.is_done()
    }

    fn with(&self, more: impl IntoIterator<Item = (Cell, Value)>) -> Changes {
        self.best.clone().into_iter().chain(more).collect()
    }

    /// Whole sets of changes, each under and over the best so far.
    fn leap(&mut self, leaps: &[Changes]) -> bool {
        leaps.iter().any(|leap| {
            let (over, under) = (
                self.with(leap.clone()),
                leap.clone().into_iter().chain(self.best.clone()).collect(),
            );
            let is_same = over == under;
            self.offer(over) || (!is_same && self.offer(under))
        })
    }

    /// One input at a time, for as long as that gains anything.
    fn climb(&mut self, moves: &[(Cell, Vec<Value>)]) -> bool {
        let longest = moves.iter().map(|(_, values)| values.len()).max().unwrap_or(0);
        loop {
            let before = self.distance;
            for rank in 0..longest {
                for (cell, value) in
                    moves.iter().filter_map(|(cell, values)| Some((*cell, values.get(rank)?)))
                {
                    if self.is_spent() || self.vary(cell, value, rank < 3) {
                        return self.is_done();
                    }
                }
            }
            if self.distance.unmet == before.unmet && self.distance.gap >= before.gap * 0.5 {
                return false;
            }
        }
    }

    /// Tries a value, then follows the slope that it shows to where the gap would close.
    fn vary(&mut self, cell: Cell, value: &Value, follows_any_slope: bool) -> bool {
        let input = self.reasoner.inputs.get(cell);
        let start = self.best.get(&cell).unwrap_or(&input.value).as_number().unwrap_or(0.0);
        let (mut a, reached) =
            ((start, self.distance), self.measure(self.with([(cell, value.clone())])));
        let Some(mut b) = value.as_number().map(|number| (number, reached)) else {
            return self.is_done();
        };
        for _ in 0..if follows_any_slope || b.1 < a.1 { SECANT_STEPS } else { 0 } {
            let root = b.0 - b.1.gap * (b.0 - a.0) / (b.1.gap - a.1.gap);
            if self.is_done() || a.1.unmet != b.1.unmet || !root.is_finite() || root.abs() > 1e12 {
                break;
            }
            let root = crossfoot_calc::coerce::to_15_digits(root);
            let past = input.habit().on_grid(root + input.habit().step.copysign(root - b.0));
            (a, b) = (b, (root, self.measure(self.with([(cell, root.into())]))));
            if !self.is_done() {
                self.measure(self.with([(cell, past.into())]));
            }
        }
        self.is_done()
    }

    /// Several random changes at once, to cross ground where the distance tells nothing.
    fn wander(&mut self, moves: &[(Cell, Vec<Value>)], leaps: &[Changes]) -> bool {
        let mut random = fastrand::Rng::with_seed(moves.len() as u64);
        for _ in 0..if moves.len() > 1 { RANDOM_TRIALS } else { 0 } {
            let mut changes = if random.u8(..4) > 0 { self.best.clone() } else { Changes::new() };
            changes.extend(
                random.choice(leaps).filter(|_| random.bool()).cloned().unwrap_or_default(),
            );
            for _ in 0..random.usize(2..=4) {
                // The nearer an input, the likelier it is to matter.
                let (cell, values) =
                    &moves[random.usize(..moves.len()).min(random.usize(..moves.len()))];
                changes.extend(random.choice(values).map(|value| (*cell, value.clone())));
            }
            if self.is_spent() || self.offer(changes) {
                break;
            }
        }
        self.is_done()
    }
}
