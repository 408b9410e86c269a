//! Satisfiability of propositions over linear real and integer constraints.
//!
//! The search keeps a point, which starts at the origin, and attends only to what is false there:
//! it assumes what would mend that, moves the point by linear programming, and jumps back over
//! the assumptions that played no part in a contradiction.

mod derived;
mod inequalities;
mod learning;
mod linear;
mod logic;

use rustc_hash::FxHashSet;

use inequalities::{Row, Verdict};
pub use learning::refute;
pub use linear::Linear;
use logic::Node;
pub use logic::{Logic, Outline, Prop, Variable};

const IMPOSSIBLE: f32 = f32::INFINITY;
const MAX_DEPTH: u32 = 500;
/// In the budget's unit, which is about the time that one plain formula takes to evaluate.
const WORK_PER_NODE: f64 = 0.15;
const WORK_PER_ROW: f64 = 50.0;

pub enum Answer {
    Satisfied(Point),
    /// Those of the demands that cannot be met together.
    Refuted(Vec<Prop>),
    /// The budget ran out, or the numbers were too ill-conditioned.
    Unknown,
}

pub struct Point {
    numbers: Vec<f64>,
    truths: Vec<bool>,
}

impl Point {
    pub fn number(&self, linear: &Linear) -> f64 {
        linear.value(|var| self.numbers[var])
    }

    pub fn holds(&self, prop: Prop) -> bool {
        self.truths[prop.node()] != prop.is_negated()
    }
}

/// Looks for a point where the facts and `demands` hold. Returns the work done as well.
pub fn satisfy(logic: &mut Logic, demands: &[Prop], budget: u64) -> (Answer, u64) {
    let numbers = logic.variables.iter().map(|variable| variable.origin).collect();
    let roots = [&[Prop::TRUE], &logic.facts[..], demands].concat();
    let (assumed, trail, costs) = Default::default();
    let budget = budget as f64;
    let live = logic.nodes_under(&roots);
    let mut search =
        Search { logic, numbers, live, assumed, trail, costs, depth: 0, work: 0.0, budget };
    let clash = roots.iter().find(|&&root| !search.assume(root));
    let answer =
        match clash.map_or_else(|| search.run(), |&root| Err(Stop::Clash(vec![root, !root]))) {
            Ok(()) => Answer::Satisfied(search.point()),
            Err(Stop::Clash(core)) => Answer::Refuted(
                demands.iter().copied().filter(|prop| core.contains(prop)).collect(),
            ),
            Err(Stop::GaveUp) => Answer::Unknown,
        };
    (answer, search.work as u64)
}

enum Stop {
    /// Assumptions that cannot all hold.
    Clash(Vec<Prop>),
    GaveUp,
}

/// What the assumptions that are false at the point call for.
#[derive(Default)]
struct Agenda {
    /// Each with the assumptions that force it.
    forced: Vec<(Prop, Vec<Prop>)>,
    guess: Option<Prop>,
    seen: FxHashSet<Prop>,
}

struct Search<'a> {
    logic: &'a mut Logic,
    numbers: Vec<f64>,
    /// By node, the polarity in which it is assumed.
    assumed: Vec<Option<Prop>>,
    trail: Vec<Prop>,
    /// The nodes that the facts and demands are made of, parts first.
    live: Vec<usize>,
    /// By node, how much must change for it to be true, and to be false.
    costs: Vec<[f32; 2]>,
    depth: u32,
    work: f64,
    budget: f64,
}

impl Search<'_> {
    /// `false` if the opposite is assumed.
    fn assume(&mut self, prop: Prop) -> bool {
        self.assumed.resize(self.logic.size(), None);
        let known = self.assumed[prop.node()];
        if known.is_none() {
            self.assumed[prop.node()] = Some(prop);
            self.trail.push(prop);
        }
        known != Some(!prop)
    }

    fn run(&mut self) -> Result<(), Stop> {
        self.work += WORK_PER_NODE * self.live.len() as f64 + 5.0;
        if self.work > self.budget || self.depth > MAX_DEPTH {
            return Err(Stop::GaveUp);
        }
        self.weigh();
        if let Some(&root) = self.trail.iter().find(|&&root| self.own_cost(root) == IMPOSSIBLE) {
            let mut clash = vec![root];
            self.explain_parts(root, &mut clash, &mut FxHashSet::default());
            return Err(Stop::Clash(clash));
        }
        if self.move_point()? {
            self.weigh();
        }
        let mut agenda = Agenda::default();
        for &root in self.trail.iter().rev() {
            if matches!(self.logic.nodes[root.node()], Node::All(_)) && self.own_cost(root) > 0.0 {
                self.plan(root, &[root], &mut agenda);
            }
        }
        if agenda.forced.is_empty() && agenda.guess.is_none() {
            agenda.forced.extend(self.integer_split().map(|split| (split, Vec::new())));
        }
        match agenda.guess {
            _ if !agenda.forced.is_empty() => self.run_with(&agenda.forced),
            Some(guess) => match self.run_with(&[(guess, vec![guess])]) {
                Err(Stop::Clash(mut clash)) if clash.contains(&guess) => {
                    clash.retain(|&prop| prop != guess);
                    self.run_with(&[(!guess, clash)])
                }
                result => result,
            },
            None => Ok(()),
        }
    }

    /// Goes on under more assumptions. A clash names their reasons in their place.
    fn run_with(&mut self, more: &[(Prop, Vec<Prop>)]) -> Result<(), Stop> {
        let (depth, numbers) = (self.trail.len(), self.numbers.clone());
        let refused = more.iter().find(|(prop, _)| !self.assume(*prop));
        self.depth += 1;
        let result = match refused {
            Some((prop, why)) => Err(Stop::Clash([why, &[!*prop][..]].concat())),
            None => self.run(),
        };
        self.depth -= 1;
        let clash = match result {
            Err(Stop::Clash(clash)) => clash,
            result => return result,
        };
        let added = self.trail.split_off(depth);
        added.iter().for_each(|prop| self.assumed[prop.node()] = None);
        self.numbers = numbers;
        let mut reasons = Vec::new();
        for prop in clash {
            match more.iter().find(|(own, _)| *own == prop && added.contains(own)) {
                Some((_, why)) => reasons.extend(why),
                None => reasons.push(prop),
            }
        }
        reasons.sort_unstable();
        reasons.dedup();
        Err(Stop::Clash(reasons))
    }

    fn weigh(&mut self) {
        self.costs.resize(self.logic.size(), [0.0; 2]);
        for &index in &self.live {
            let leaf = |holds: bool, cost: f32| if holds { [0.0, cost] } else { [cost, 0.0] };
            let costs = match &self.logic.nodes[index] {
                Node::Flag(flag) => leaf(self.logic.at_origin[index], self.logic.flag_costs[*flag]),
                Node::AtMostZero(linear) => {
                    let cheapest = linear.terms.iter().map(|t| self.logic.variables[t.0].cost);
                    let holds = linear.rounded_value(|var| self.numbers[var]) <= 0.0;
                    leaf(holds, cheapest.fold(f64::MAX, f64::min) as f32)
                }
                Node::All(parts) => parts.iter().fold([0.0, IMPOSSIBLE], |[all, any], &part| {
                    let sum = all + self.cost(part);
                    // A sum over shared parts can overflow, which must not read as a refutation.
                    [if sum == IMPOSSIBLE { sum } else { sum.min(1e9) }, any.min(self.cost(!part))]
                }),
            };
            self.costs[index] = costs;
        }
    }

    /// By its parts or the point, whatever is assumed of the proposition itself.
    fn own_cost(&self, prop: Prop) -> f32 {
        self.costs[prop.node()][usize::from(prop.is_negated())]
    }

    fn cost(&self, prop: Prop) -> f32 {
        match self.assumed[prop.node()] {
            Some(assumed) if assumed == prop => 0.0,
            Some(_) => IMPOSSIBLE,
            None => self.own_cost(prop),
        }
    }

    /// All must hold, or for a negated proposition one.
    fn parts(&self, prop: Prop) -> impl Iterator<Item = Prop> {
        let parts = match &self.logic.nodes[prop.node()] {
            Node::All(parts) => &parts[..],
            _ => &[],
        };
        parts.iter().map(move |part| part.negated_if(prop.is_negated()))
    }

    /// Adds the assumptions that make the parts of `prop` refute it.
    fn explain_parts(&self, prop: Prop, reasons: &mut Vec<Prop>, seen: &mut FxHashSet<Prop>) {
        let refuted = self.parts(prop).filter(|&part| self.cost(part) == IMPOSSIBLE);
        for part in refuted.take(if prop.is_negated() { usize::MAX } else { 1 }) {
            match self.assumed[part.node()] {
                _ if !seen.insert(part) => {}
                Some(opposite) => reasons.push(opposite),
                None => self.explain_parts(part, reasons, seen),
            }
        }
    }

    /// Notes what it takes to mend `prop`, which `reasons` demand and the point does not meet.
    fn plan(&self, prop: Prop, reasons: &[Prop], agenda: &mut Agenda) {
        if !agenda.seen.insert(prop) {
            return;
        }
        if !matches!(self.logic.nodes[prop.node()], Node::All(_)) {
            return agenda.forced.push((prop, reasons.to_vec()));
        }
        let open = || self.parts(prop).filter(|&part| self.cost(part) < IMPOSSIBLE);
        if !prop.is_negated() {
            let unmet = open().filter(|&part| self.cost(part) > 0.0);
            return unmet.for_each(|part| self.plan(part, reasons, agenda));
        }
        let cheapest = open().min_by(|&a, &b| self.cost(a).total_cmp(&self.cost(b)));
        match cheapest {
            Some(only) if open().count() == 1 => {
                let mut reasons = reasons.to_vec();
                self.explain_parts(prop, &mut reasons, &mut FxHashSet::default());
                self.plan(only, &reasons, agenda);
            }
            _ => agenda.guess = agenda.guess.or(cheapest),
        }
    }

    /// Mends each assumed inequality that fails, with those tied to it. Whether any did fail.
    fn move_point(&mut self) -> Result<bool, Stop> {
        let inequality = |&prop: &Prop| match &self.logic.nodes[prop.node()] {
            Node::AtMostZero(linear) => Some((prop, linear)),
            _ => None,
        };
        let mut rest: Vec<(Prop, &Linear)> = self.trail.iter().filter_map(inequality).collect();
        let mut has_moved = false;
        while let Some(failing) = rest.iter().position(|&(prop, _)| self.own_cost(prop) > 0.0) {
            let group = inequalities::tied_to(rest.swap_remove(failing), &mut rest, |row| row.1);
            let rows: Vec<Row> =
                group.iter().map(|(prop, linear)| Row::of(linear, prop.is_negated())).collect();
            let mut vars = group.iter().flat_map(|row| &row.1.terms).map(|term| term.0);
            let first = vars.next();
            if vars.any(|var| Some(var) != first) {
                self.work += WORK_PER_ROW * (rows.len() + 2) as f64;
            }
            match inequalities::solve(&rows, &self.logic.variables) {
                Verdict::Solved(values) => {
                    values.into_iter().for_each(|(var, value)| self.numbers[var] = value);
                }
                Verdict::Contradictory(core) => {
                    return Err(Stop::Clash(core.into_iter().map(|n| group[n].0).collect()));
                }
                Verdict::Unknown => return Err(Stop::GaveUp),
            }
            has_moved = true;
        }
        Ok(has_moved)
    }

    /// That an integer which has a fraction at the point lies to one side of it.
    fn integer_split(&mut self) -> Option<Prop> {
        let has_fraction = |&var: &usize| {
            let value = self.numbers[var];
            self.logic.variables[var].is_integer && (value - value.round()).abs() > 1e-7
        };
        let var = (0..self.numbers.len()).find(has_fraction)?;
        let above = Linear::of(var) - self.numbers[var].floor().into();
        let sides = [Linear::from(1.0) - above.clone(), above];
        let sides = sides.map(|side| self.logic.at_most_zero(side));
        let split = self.logic.any(sides);
        for node in self.logic.nodes_under(&[split]) {
            if let Err(place) = self.live.binary_search(&node) {
                self.live.insert(place, node);
            }
        }
        Some(split)
    }

    fn point(&mut self) -> Point {
        self.live = (0..self.logic.size()).collect();
        self.weigh();
        let truth = |(assumed, costs): (&Option<Prop>, &[f32; 2])| {
            assumed.map_or(costs[0] == 0.0, |prop| !prop.is_negated())
        };
        let truths = self.assumed.iter().zip(&self.costs).map(truth).collect();
        Point { numbers: self.numbers.clone(), truths }
    }
}

#[cfg(test)]
mod tests {
    use crossfoot_formula::BinaryOp::{self, Equal, Greater, Less};

    use super::*;

    /// Whether `x·a + y·b op c` can hold for all the rows, with integers if `whole`.
    fn is_satisfiable(whole: bool, rows: &[(f64, f64, BinaryOp, f64)]) -> Option<bool> {
        let mut logic = Logic::new();
        let variable = Variable { is_integer: whole, ..Variable::at(0.0, 1.0) };
        let (x, y) = (logic.variable(variable), logic.variable(variable));
        let row = |&(a, b, op, c): &(f64, f64, _, f64)| {
            logic.compare(op, &(x.clone() * a + y.clone() * b), &c.into())
        };
        let demands: Vec<_> = rows.iter().map(row).collect();
        match satisfy(&mut logic, &demands, 100_000).0 {
            Answer::Satisfied(_) => Some(true),
            Answer::Refuted(_) => Some(false),
            Answer::Unknown => None,
        }
    }

    #[test]
    fn strict_bounds_exclude_their_edge() {
        let rows = [(1.0, -1.0, Less, 0.0), (0.0, 1.0, Less, 3.0), (1.0, 0.0, Equal, 3.0)];
        assert_eq!(is_satisfiable(false, &rows), Some(false));
    }

    #[test]
    fn a_narrow_gap_is_never_refuted() {
        let rows = [(1.0, -1.0, Greater, 0.0), (1.0, -1.0, Less, 1e-12)];
        assert_ne!(is_satisfiable(false, &rows), Some(false));
    }

    #[test]
    fn no_integer_lies_between_neighbours() {
        let rows = [(1.0, 0.0, Greater, 3.0), (1.0, 0.0, Less, 4.0)];
        assert_eq!(is_satisfiable(false, &rows), Some(true));
        assert_eq!(is_satisfiable(true, &rows), Some(false));
    }

    #[test]
    fn an_endless_search_ends_with_its_budget() {
        assert_eq!(is_satisfiable(true, &[(2.0, -2.0, Equal, 1.0)]), None);
    }
}
