//! The workbook's own checks: those that fail, and those that cannot.
//!
//! It catches a balance check that shows "Error", and one that compares assets with liabilities plus
//! an equity which is assets less liabilities. It spares a check whose two sides are each added up
//! from their own lines.

use crossfoot_calc::{Overlay, Scenario};
use crossfoot_workbook::{Area, Cell, Value};

use crate::audit::Finding;
use crate::audit::survey::Survey;
use crate::layout::Axis;
use crate::rules::{Comparison, Offer};

const MAX_TRIED: usize = 40;

pub fn failing(survey: &Survey) -> Vec<Finding> {
    let finding = |check: &Offer| {
        let fails = |cell: &Cell| {
            check.expectation.judge(*cell, |at| survey.model.value(at)) == Some(false)
        };
        let cells: Vec<Cell> = check.cells.iter().copied().filter(fails).collect();
        let first = *cells.first()?;
        let amounts = Comparison::of(survey.model, first)
            .map(|it| (it.cells(), it.amounts(survey.model.view())));
        let gap = match amounts {
            Some((cells, [Some(Value::Number(a)), Some(Value::Number(b))])) => {
                format!(
                    " They differ by {}.",
                    survey.shown(cells[0].unwrap_or(first), &(a - b).abs().into())
                )
            }
            _ => String::new(),
        };
        let why = format!(
            "{} It shows {}.{gap}",
            check.sentence,
            survey.shown(first, survey.value(first))
        );
        let axis = Axis::of(Area::spanning(first, *cells.last()?)).unwrap_or(Axis::Down);
        Some(Finding { areas: axis.strips(cells), ..Finding::warning(first, 0.95, why).urgent() })
    };
    survey.checks.iter().filter_map(finding).collect()
}

pub fn idle(survey: &Survey) -> Vec<Finding> {
    let mut scenario = None;
    let finding = |check: &Offer| {
        let cell = *check.cells.last()?;
        let [Some(left), Some(right)] = Comparison::of(survey.model, cell)?.cells() else {
            return None;
        };
        let scenario = scenario.get_or_insert_with(|| survey.model.scenario());
        let why = match [(left, right), (right, left)]
            .into_iter()
            .find(|&(side, _)| is_followed(survey, scenario, check, side))?
        {
            _ if left == right => {
                format!("It compares {} with itself.", survey.book.describe(left))
            }
            (side, other) => format!(
                "{} is worked out from {}, so the two agree whatever is wrong.",
                survey.book.describe(other),
                survey.book.describe(side)
            ),
        };
        Some(Finding {
            areas: Axis::Across.strips(check.cells.iter().copied()),
            ..Finding::warning(cell, 0.6, why)
        })
    };
    survey.checks.iter().take(MAX_TRIED).filter_map(finding).collect()
}

/// Whether the check passes with any value in one of its sides. A typed total that is shared out and
/// added up again is followed by design, and the check is then one of the shares.
fn is_followed(survey: &Survey, scenario: &mut Scenario<'_>, check: &Offer, side: Cell) -> bool {
    let adds_up = survey.region_at(side).is_some_and(|region| region.terms().1);
    let Some((now, &cell)) = survey.number(side).zip(check.cells.last()).filter(|_| adds_up) else {
        return false;
    };
    let passes = |scenario: &Scenario<'_>| {
        check.expectation.judge(cell, |at| scenario.value(at)) == Some(true)
    };
    [now, 1.37 * now + 1_013.0].into_iter().all(|value| {
        scenario.apply(&Overlay { values: vec![(side, value.into())], ..Overlay::default() });
        passes(scenario)
    })
}
