//! Conjunctions of linear inequalities: the nearest solution, or a checked proof that none exists.

use crossfoot_calc::coerce::to_15_digits;
use microlp::{ComparisonOp, OptimizationDirection, Problem};
use rustc_hash::{FxHashMap, FxHashSet};

use super::linear::{Linear, Var, sum_without_dust};
use super::logic::Variable;

/// The shares of a step by which strict bounds are cleared; each is tried if the last fails.
const MARGINS: [f64; 4] = [1.0, 0.1, 0.01, 1e-4];

/// `linear <= 0`, or `linear < 0`.
#[derive(Clone)]
pub struct Row {
    pub linear: Linear,
    pub is_strict: bool,
}

impl Row {
    /// `linear <= 0`, or its opposite.
    pub fn of(linear: &Linear, is_negated: bool) -> Self {
        Self { linear: linear.clone() * if is_negated { -1.0 } else { 1.0 }, is_strict: is_negated }
    }
}

pub enum Verdict {
    Solved(Vec<(Var, f64)>),
    /// The indexes of rows that cannot hold together.
    Contradictory(Vec<usize>),
    Unknown,
}

pub fn solve(rows: &[Row], variables: &[Variable]) -> Verdict {
    let used = variables_of(rows);
    if let [var] = used[..] {
        return solve_bounds(rows, var, &variables[var]);
    }
    for (attempt, margin) in MARGINS.into_iter().enumerate() {
        if let Some(values) = nearest(rows, &used, variables, margin) {
            return Verdict::Solved(values);
        }
        if let Some(core) = (attempt == 0).then(|| contradiction(rows, &used)).flatten() {
            return Verdict::Contradictory(core);
        }
    }
    Verdict::Unknown
}

fn variables_of(rows: &[Row]) -> Vec<Var> {
    let mut used: Vec<Var> = rows.iter().flat_map(|row| &row.linear.terms).map(|t| t.0).collect();
    used.sort_unstable();
    used.dedup();
    used
}

/// Takes out of `rest` all that share a variable with `first`, directly or through others.
pub fn tied_to<T>(first: T, rest: &mut Vec<T>, linear: impl Fn(&T) -> &Linear) -> Vec<T> {
    let (mut group, mut next, mut vars) = (vec![first], 0, FxHashSet::default());
    while next < group.len() {
        vars.extend(group[next..].iter().flat_map(|row| &linear(row).terms).map(|term| term.0));
        next = group.len();
        group.extend(
            rest.extract_if(.., |row| linear(row).terms.iter().any(|t| vars.contains(&t.0))),
        );
    }
    group
}

/// Sets of rows that cannot hold together, by their indexes; and how many rows went through
/// linear programming.
pub fn conflicts(rows: &[Row], variables: &[Variable]) -> (Vec<Vec<usize>>, usize) {
    let (mut rest, mut found, mut rows_solved) = (hemmed_in(rows), Vec::new(), 0);
    while let Some(first) = rest.pop() {
        let (places, group): (Vec<usize>, Vec<Row>) =
            tied_to(first, &mut rest, |row| &row.1.linear)
                .into_iter()
                .map(|(n, row)| (n, row.clone()))
                .unzip();
        let core = match variables_of(&group)[..] {
            [var] => match solve_bounds(&group, var, &variables[var]) {
                Verdict::Contradictory(core) => Some(core),
                _ => None,
            },
            ref used => {
                rows_solved += group.len();
                contradiction(&group, used)
            }
        };
        found.extend(core.map(|core| core.into_iter().map(|n| places[n]).collect()));
    }
    (found, rows_solved)
}

/// Without the rows that hold once a variable goes far enough in a direction that no row bounds.
fn hemmed_in(rows: &[Row]) -> Vec<(usize, &Row)> {
    let mut kept: Vec<_> = rows.iter().enumerate().collect();
    loop {
        let terms = kept.iter().flat_map(|(_, row)| &row.linear.terms);
        let bounded: FxHashSet<_> = terms.map(|&(var, factor)| (var, factor > 0.0)).collect();
        let is_opposed = |&(var, factor): &(Var, f64)| bounded.contains(&(var, factor < 0.0));
        let before = kept.len();
        kept.retain(|(_, row)| row.linear.terms.iter().all(is_opposed));
        if kept.len() == before {
            return kept;
        }
    }
}

/// Rows of one variable are bounds on it.
fn solve_bounds(rows: &[Row], var: Var, variable: &Variable) -> Verdict {
    let bound = |row: &Row| -row.linear.constant / row.linear.terms[0].1;
    let tightest = |sign: f64| {
        let side = (0..rows.len()).filter(|&n| rows[n].linear.terms[0].1 * sign > 0.0);
        let key = |&n: &usize| (bound(&rows[n]) * sign + 0.0, !rows[n].is_strict);
        side.min_by(|a, b| key(a).0.total_cmp(&key(b).0).then(key(a).1.cmp(&key(b).1)))
    };
    let (lower, upper) = (tightest(-1.0), tightest(1.0));
    let mut margin = variable.step;
    if let (Some(lower), Some(upper)) = (lower, upper) {
        let room = sum_without_dust(bound(&rows[upper]), -bound(&rows[lower]));
        let strict = f64::from(rows[lower].is_strict) + f64::from(rows[upper].is_strict);
        if room < 0.0 || (room == 0.0 && strict > 0.0) {
            return Verdict::Contradictory(vec![lower, upper]);
        }
        if room < margin * strict {
            margin = room / 2.0;
        }
    }
    // A strict bound is cleared by going on to the next multiple of the margin.
    let inside = |n: usize, by: f64| match (bound(&rows[n]), rows[n].is_strict) {
        (bound, true) if margin == variable.step => (to_15_digits(bound / by).floor() + 1.0) * by,
        (bound, true) => bound + by,
        (bound, false) => bound,
    };
    let low = lower.map_or(f64::NEG_INFINITY, |n| inside(n, margin));
    let high = upper.map_or(f64::INFINITY, |n| inside(n, -margin));
    Verdict::Solved(vec![(var, variable.origin.max(low).min(high))])
}

/// The point that costs least to reach from the origin.
fn nearest(
    rows: &[Row],
    used: &[Var],
    variables: &[Variable],
    margin: f64,
) -> Option<Vec<(Var, f64)>> {
    let mut problem = Problem::new(OptimizationDirection::Minimize);
    let mut moves = FxHashMap::default();
    for &var in used {
        // Large values move more cheaply, and of two equal moves the one upwards wins.
        let cost = variables[var].cost / (variables[var].origin.abs() + 10.0).ln();
        moves.insert(
            var,
            [cost, cost * 1.1].map(|cost| problem.add_var(cost, (0.0, f64::INFINITY))),
        );
    }
    for Row { linear, is_strict } in rows {
        let steps = linear.terms.iter().map(|&(var, factor)| factor.abs() * variables[var].step);
        let clearance = if *is_strict { margin * steps.fold(f64::MAX, f64::min) } else { 0.0 };
        let both_ways =
            |&(var, factor): &(Var, f64)| moves[&var].into_iter().zip([factor, -factor]);
        let room = -linear.rounded_value(|var| variables[var].origin) - clearance;
        let terms: Vec<_> = linear.terms.iter().flat_map(both_ways).collect();
        problem.add_constraint(terms, ComparisonOp::Le, room);
    }
    let solution = problem.solve().ok()?.into_solution().ok()?;
    let moved = |var| solution.var_value(moves[&var][0]) - solution.var_value(moves[&var][1]);
    Some(used.iter().map(|&var| (var, variables[var].origin + moved(var))).collect())
}

/// Farkas's lemma: weights under which the rows add up to `0 < 0` or worse. The library works
/// within tolerances, so its weights count only once the sum has been checked here.
fn contradiction(rows: &[Row], used: &[Var]) -> Option<Vec<usize>> {
    let mut problem = Problem::new(OptimizationDirection::Minimize);
    let unknowns: Vec<_> =
        rows.iter().map(|_| problem.add_var(1.0, (0.0, f64::INFINITY))).collect();
    let factors = |var: Var| {
        let factor = move |row: &Row| row.linear.terms.iter().find(|t| t.0 == var).map(|t| t.1);
        rows.iter().map(move |row| factor(row).unwrap_or(0.0))
    };
    let constants = || rows.iter().map(|row| row.linear.constant);
    let mut require = |factors: &mut dyn Iterator<Item = f64>, op, total| {
        let terms = unknowns.iter().copied().zip(factors).filter(|&(_, factor)| factor != 0.0);
        problem.add_constraint(terms.collect::<Vec<_>>(), op, total);
    };
    used.iter().for_each(|&var| require(&mut factors(var), ComparisonOp::Eq, 0.0));
    require(&mut constants(), ComparisonOp::Ge, 0.0);
    let mut excess = rows.iter().map(|row| row.linear.constant + f64::from(row.is_strict));
    require(&mut excess, ComparisonOp::Ge, 1.0);
    let solution = problem.solve().ok()?.into_solution().ok()?;
    let mut weights: Vec<f64> = unknowns.iter().map(|&weight| solution.var_value(weight)).collect();
    let noise = 1e-13 * weights.iter().copied().fold(0.0, f64::max);
    weights.iter_mut().filter(|weight| **weight <= noise).for_each(|weight| *weight = 0.0);
    let total = |factors: &mut dyn Iterator<Item = f64>| {
        let parts = factors.zip(&weights).map(|(factor, weight)| factor * weight);
        let (sum, size) = parts.fold((0.0, 0.0), |(sum, size), p: f64| (sum + p, size + p.abs()));
        if sum.abs() <= 1e-13 * size { 0.0 } else { sum }
    };
    let core: Vec<usize> = (0..rows.len()).filter(|&n| weights[n] > 0.0).collect();
    let left = total(&mut constants());
    let is_absurd = left > 0.0 || (left == 0.0 && core.iter().any(|&n| rows[n].is_strict));
    (is_absurd && used.iter().all(|&var| total(&mut factors(var)) == 0.0)).then_some(core)
}
