//! Solves for a constant by what-ifs, where pushing goals backwards is only approximate.

use std::sync::Arc;

use crossfoot_formula::Expr;

use super::candidate::{Candidate, Scope};
use super::judge::Judge;
use super::site::{Rewrite, Site};
use super::slips;
use crate::localise::{Case, Check, Goal};

const MAX_STEPS: usize = 8;
const MAX_CONSTANTS: usize = 8;

/// For each number in the formula, the rewrites with the value that meets `check` when all of
/// `scope` changes alike.
pub(super) fn constants(
    site: &Site<'_>,
    scope: &Arc<Scope>,
    judge: &mut Judge<'_>,
    case: &Case,
    check: &Check,
) -> Vec<Rewrite> {
    let mut rewrites = Vec::new();
    for (literal, typed) in slips::literals(&site.tree).into_iter().take(MAX_CONSTANTS) {
        let goal = typed
            .as_number()
            .and_then(|typed| secant(site, scope, judge, case, check, (literal, typed)));
        rewrites.extend(
            goal.and_then(|goal| goal.roundest())
                .into_iter()
                .flat_map(|meant| slips::solved(site, literal, &meant)),
        );
    }
    rewrites
}

/// The values of the literal that meet the check, if the goals' own answer does not.
fn secant(
    site: &Site<'_>,
    scope: &Arc<Scope>,
    judge: &mut Judge<'_>,
    case: &Case,
    check: &Check,
    (literal, typed): (&Expr, f64),
) -> Option<Goal> {
    let (cell, wanted) = Goal::of_check(check, site.view).into_iter().next()?;
    let target = wanted.centre()?;
    let mut last = (typed, site.view.value(cell)?.as_number()?);
    let mut x = site.goals_of(literal).find(|goal| goal.is_smooth())?.centre()?;
    for step in 0..MAX_STEPS {
        let rewrite = site.rewrite(&[(literal.span, format!("({x:e})"))], 0.0, "");
        let value = judge.value(
            case,
            &Candidate::of_rewrite(site.book(), scope, site.cell, &rewrite)?,
            cell,
        )?;
        let (y, is_met) = (value.as_number()?, wanted.is_met_by(value));
        let slope = Some((y - last.1) / (x - last.0)).filter(|slope| slope.is_normal())?;
        if is_met {
            return wanted.through(|bound| x + (bound - y) / slope).filter(|_| step > 0);
        }
        (last, x) = ((x, y), x + (target - y) / slope);
    }
    None
}
