//! Refutation by clause learning, for problems with too many cases for the search by costs.
//!
//! A SAT solver picks truth values. Each set of inequalities among them that cannot hold together
//! is then forbidden, until no choice is left. Integers are taken for any numbers, which loses
//! some proofs and makes none wrong.

use batsat::{Callbacks, ClauseKind, Lit, Solver, SolverInterface, SolverOpts, lbool};

use super::inequalities::{self, Row};
use super::logic::Node;
use super::{Logic, Prop, WORK_PER_ROW};

/// In the budget's unit.
const WORK_PER_NODE: u64 = 2;
const WORK_PER_CONFLICT: u64 = 30;

/// Those of the demands that cannot be met together, if it finds such; and the work done.
pub fn refute(logic: &Logic, demands: &[Prop], budget: u64) -> (Option<Vec<Prop>>, u64) {
    let roots = [&logic.facts[..], demands].concat();
    let mut clauses = Clauses::of(logic, &roots, budget);
    let assumed: Vec<Lit> = demands.iter().map(|&demand| clauses.literal(demand)).collect();
    let core = loop {
        let answer = clauses.solver.solve_limited(&assumed);
        if answer == lbool::FALSE {
            let is_used = |&demand: &Prop| {
                clauses.solver.unsat_core_contains_var(clauses.literal(demand).var())
            };
            break Some(demands.iter().copied().filter(is_used).collect());
        }
        if answer != lbool::TRUE || !clauses.forbid_conflicts(&roots) || clauses.solver.cb().stop()
        {
            break None;
        }
    };
    (core, clauses.solver.cb().work)
}

struct Meter {
    work: u64,
    budget: u64,
}

impl Callbacks for Meter {
    fn on_new_clause(&mut self, _: &[Lit], kind: ClauseKind) {
        if matches!(kind, ClauseKind::Learnt) {
            self.work += WORK_PER_CONFLICT;
        }
    }

    fn stop(&self) -> bool {
        self.work > self.budget
    }
}

struct Clauses<'a> {
    logic: &'a Logic,
    solver: Solver<Meter>,
    /// By node; only those under the roots have one.
    literals: Vec<Lit>,
}

impl<'a> Clauses<'a> {
    fn of(logic: &'a Logic, roots: &[Prop], budget: u64) -> Self {
        let nodes = logic.nodes_under(roots);
        let meter = Meter { work: 2 * WORK_PER_NODE * nodes.len() as u64, budget };
        let solver = Solver::new(SolverOpts::default(), meter);
        let mut clauses = Self { logic, solver, literals: vec![Lit::UNDEF; logic.size()] };
        for index in nodes {
            let whole = Lit::new(clauses.solver.new_var_default(), true);
            clauses.literals[index] = whole;
            if let Node::All(parts) = &logic.nodes[index] {
                let parts: Vec<Lit> = parts.iter().map(|&part| clauses.literal(part)).collect();
                parts.iter().for_each(|&part| clauses.add([!whole, part]));
                clauses.add(parts.into_iter().map(|part| !part).chain([whole]));
            }
        }
        logic.facts.iter().for_each(|&fact| clauses.add([clauses.literal(fact)]));
        clauses
    }

    fn literal(&self, prop: Prop) -> Lit {
        let literal = self.literals[prop.node()];
        if prop.is_negated() { !literal } else { literal }
    }

    fn add(&mut self, clause: impl IntoIterator<Item = Lit>) {
        self.solver.add_clause_reuse(&mut clause.into_iter().collect());
    }

    /// Whether the inequalities that the solver has just chosen had any.
    fn forbid_conflicts(&mut self, roots: &[Prop]) -> bool {
        let (props, rows): (Vec<Prop>, Vec<Row>) =
            self.needed_inequalities(roots).into_iter().unzip();
        let (conflicts, rows_solved) = inequalities::conflicts(&rows, &self.logic.variables);
        let work = u64::from(self.solver.num_vars()) * WORK_PER_NODE / 4;
        self.solver.cb_mut().work += work + (WORK_PER_ROW * rows_solved as f64) as u64;
        for conflict in &conflicts {
            let clause: Vec<Lit> = conflict.iter().map(|&row| !self.literal(props[row])).collect();
            self.add(clause);
        }
        !conflicts.is_empty()
    }

    /// Enough of the chosen inequalities to make the roots true; the others do not matter.
    fn needed_inequalities(&self, roots: &[Prop]) -> Vec<(Prop, Row)> {
        let (mut open, mut needed) = (roots.to_vec(), Vec::new());
        let mut is_seen = vec![false; self.logic.size()];
        while let Some(prop) = open.pop() {
            if std::mem::replace(&mut is_seen[prop.node()], true) {
                continue;
            }
            match &self.logic.nodes[prop.node()] {
                Node::Flag(_) => {}
                Node::AtMostZero(linear) => needed.push((prop, Row::of(linear, prop.is_negated()))),
                Node::All(parts) if !prop.is_negated() => open.extend(parts),
                Node::All(parts) => {
                    let holds =
                        |&part: &Prop| self.solver.value_lit(self.literal(part)) == lbool::TRUE;
                    let ways = parts.iter().map(|&part| !part).filter(holds);
                    open.extend(ways.min_by_key(|way| !is_seen[way.node()]));
                }
            }
        }
        needed
    }
}

#[cfg(test)]
mod tests {
    use crossfoot_formula::BinaryOp::{self, GreaterOrEqual, Less, LessOrEqual};

    use super::super::{Answer, Linear, Variable, satisfy};
    use super::*;

    /// That `count` numbers from 0 to 3 lie at least 1 apart.
    fn spaced(count: usize) -> (Logic, Vec<Prop>) {
        let (mut logic, mut demands) = (Logic::new(), Vec::new());
        let within = Variable { range: (0.0, 3.0), ..Variable::at(0.0, 1.0) };
        let numbers: Vec<Linear> = (0..count).map(|_| logic.variable(within)).collect();
        for (n, a) in numbers.iter().enumerate() {
            for b in &numbers[..n] {
                let gap = a.clone() - b.clone();
                let sides = [(GreaterOrEqual, 1.0), (LessOrEqual, -1.0)];
                let sides = sides.map(|(op, by)| logic.compare(op, &gap, &by.into()));
                demands.push(logic.any(sides));
            }
        }
        (logic, demands)
    }

    #[test]
    fn four_numbers_fit_between_0_and_3_and_five_do_not() {
        let (logic, demands) = spaced(4);
        assert_eq!(refute(&logic, &demands, 10_000_000).0, None);
        let (logic, demands) = spaced(5);
        assert_eq!(refute(&logic, &demands, 10_000_000).0, Some(demands.clone()));
        assert_eq!(refute(&logic, &demands, 1_000).0, None);
    }

    #[test]
    fn it_refutes_just_what_the_search_by_costs_does() {
        let (mut random, mut refuted) = (fastrand::Rng::with_seed(1), 0);
        for _ in 0..300 {
            let mut logic = Logic::new();
            let numbers = [(); 3].map(|()| logic.variable(Variable::at(0.0, 1.0)));
            let mut comparison = |logic: &mut Logic| {
                let [a, b] = [(); 2].map(|()| numbers[random.usize(..3)].clone());
                let edge = b * f64::from(random.i8(-1..2)) + f64::from(random.i8(-2..3)).into();
                logic.compare(BinaryOp::COMPARISONS[random.usize(..6)], &a, &edge)
            };
            let either = |_| {
                let ways = [(); 2].map(|()| comparison(&mut logic));
                logic.any(ways)
            };
            let demands: Vec<Prop> = (0..12).map(either).collect();
            let is_refuted = refute(&logic, &demands, 10_000_000).0.is_some();
            match satisfy(&mut logic, &demands, 10_000_000).0 {
                Answer::Satisfied(_) => assert!(!is_refuted),
                Answer::Refuted(_) => assert!(is_refuted),
                Answer::Unknown => {}
            }
            refuted += u32::from(is_refuted);
        }
        assert!((30..270).contains(&refuted), "{refuted} of 300 were refuted");
    }

    #[test]
    fn a_demand_that_plays_no_part_is_not_blamed() {
        let mut logic = Logic::new();
        let [x, y] = [(); 2].map(|()| logic.variable(Variable::at(0.0, 1.0)));
        let demands = [(&y, Less, 7.0), (&x, Less, 1.0), (&x, GreaterOrEqual, 2.0)]
            .map(|(number, op, edge)| logic.compare(op, number, &edge.into()));
        assert_eq!(refute(&logic, &demands, 100_000).0, Some(demands[1..].to_vec()));
    }
}
