//! Solves for a constant by what-ifs, where pushing goals backwards is only approximate: the
//! constant stands in many copies, compounds, or passes through rounding.

use std::sync::Arc;

use crossfoot_formula::Expr;

use super::candidate::{Candidate, Scope};
use super::judge::Judge;
use super::site::{Rewrite, Site};
use super::slips;
use super::typos::to_digits;
use crate::localise::{Case, Check, Goal};

/// Steps without the target between two values, and steps in all.
const MAX_BLIND_STEPS: usize = 4;
const MAX_STEPS: usize = 30;
const MAX_CONSTANTS: usize = 8;
const BLIND_STEP: f64 = 0.87;

/// For each number in the formula, the rewrites with the value that meets `check` when all of
/// `scope` changes alike.
pub(super) fn constants(
    site: &Site<'_>,
    scope: &Arc<Scope>,
    judge: &mut Judge<'_>,
    case: &Case,
    check: &Check,
) -> Vec<Rewrite> {
    let mut solve = |literal: &Expr, typed: f64| {
        let (cell, wanted) = Goal::of_check(check, site.view).into_iter().next()?;
        let result_at = |x: f64| {
            let rewrite = site.rewrite(&[(literal.span, format!("({x:e})"))], 0.0, "");
            judge
                .value(
                    case,
                    &Candidate::of_rewrite(site.book(), scope, site.cell, &rewrite)?,
                    cell,
                )?
                .as_number()
        };
        // A constant in a branch that this copy does not take may still act through other copies.
        let is_idle_here = scope.spread() > 0 && site.value_of(literal).is_none();
        let solved = site.goals_of(literal).find(|goal| goal.is_smooth()).and_then(Goal::centre);
        let first_guess = solved.or(is_idle_here.then_some(typed * BLIND_STEP + 1e-3))?;
        root(result_at, &wanted, (typed, site.view.value(cell)?.as_number()?), first_guess)
    };
    let literals = slips::literals(&site.tree).into_iter().take(MAX_CONSTANTS);
    let solved = literals
        .filter_map(|(literal, typed)| Some((literal, solve(literal, typed.as_number()?)?)));
    solved.flat_map(|(literal, meant)| slips::solved(site, literal, &meant.into())).collect()
}

/// The roundest `x` found for which `f` meets `wanted`, unless the first guess does so already.
/// Secant steps, with every other one a halving once the target lies between two values.
fn root(
    mut f: impl FnMut(f64) -> Option<f64>,
    wanted: &Goal,
    start: (f64, f64),
    mut x: f64,
) -> Option<f64> {
    let target = wanted.centre()?;
    let (mut other, mut is_bracketed) = (start, false);
    let mut last = start;
    for step in 0..MAX_STEPS {
        let y = f(x)?;
        let is_met = wanted.is_met_by(&y.into());
        if is_met && step == 0 {
            return None;
        }
        if is_met || (x - last.0).abs() <= 1e-6 * x.abs() {
            let mut roundings: Vec<f64> = (1..=10).map(|digits| to_digits(x, digits)).collect();
            roundings.dedup();
            return roundings
                .into_iter()
                .find(|&round| f(round).is_some_and(|y| wanted.is_met_by(&y.into())));
        }
        let has_crossed = (y < target) != (last.1 < target);
        if has_crossed || !is_bracketed {
            other = last;
        }
        is_bracketed |= has_crossed;
        last = (x, y);
        x = match step {
            _ if is_bracketed && step % 2 == 0 && step > 0 => (x + other.0) / 2.0,
            MAX_BLIND_STEPS.. if !is_bracketed => return None,
            _ => Some(x + (target - y) * (x - other.0) / (y - other.1))
                .filter(|next| next.is_finite())?,
        };
    }
    None
}
