//! What is at stake in each finding: tries its fix on the whole workbook, and puts them in order.

use crossfoot_workbook::{Cell, Value};

use super::survey::Survey;
use super::{Finding, Level};
use crate::layout::{ChangeSet, Effect, Effects};

/// The effect that a finding is taken to have where none was worked out, and the least that counts.
const UNKNOWN_EFFECT: f64 = 0.01;
const LEAST_EFFECT: f64 = 1e-6;
/// Of a run of check cells, so many are looked at.
const MAX_CHECKS: usize = 200;

pub(super) fn weigh(survey: &Survey, headlines: &[Cell], findings: &mut [Finding]) {
    let (model, mut effects) = (survey.model, Effects::new(survey.model, headlines));
    for finding in findings.iter_mut() {
        if effects.is_spent() {
            break;
        }
        finding.effect = finding.what_if(model).and_then(|overlay| effects.of(&overlay));
        let Some(effect) = finding.effect.as_ref().filter(|_| !finding.fix.is_empty()) else {
            continue;
        };
        let is_error =
            |value: &Option<Value>| value.as_ref().is_some_and(|it| it.as_error().is_some());
        finding.is_urgent |=
            finding.level == Level::Warning && effect.moves.iter().any(|it| is_error(&it.from));
        if effect.makes_error || breaks_a_check(survey, &effects) {
            finding.why += " The obvious fix would break something else, so none is offered.";
            (finding.fix, finding.effect, finding.level) =
                (ChangeSet::default(), None, Level::Note);
        } else if finding.level == Level::Warning {
            lead_with_the_worst(survey, &mut effects, finding);
        }
    }
    let stake = |finding: &Finding| {
        let size = finding.effect.as_ref().map_or(UNKNOWN_EFFECT, |effect| effect.size);
        (0.2 + finding.confidence) * (size + LEAST_EFFECT).sqrt()
    };
    findings.sort_by(|a, b| {
        (a.level, !a.is_urgent).cmp(&(b.level, !b.is_urgent)).then(stake(b).total_cmp(&stake(a)))
    });
}

/// Whether one of the workbook's own checks passes now, and not under the change last tried.
fn breaks_a_check(survey: &Survey, effects: &Effects<'_>) -> bool {
    survey.checks.iter().any(|check| {
        check.cells.iter().take(MAX_CHECKS).any(|&cell| {
            check.expectation.judge(cell, |at| survey.model.value(at)) == Some(true)
                && check.expectation.judge(cell, |at| effects.value(at)) == Some(false)
        })
    })
}

/// Of like findings that are listed as one, the one that moves most is named first.
fn lead_with_the_worst(survey: &Survey, effects: &mut Effects<'_>, finding: &mut Finding) {
    let mut size =
        |member: &Finding| member.what_if(survey.model).and_then(|overlay| effects.of(&overlay));
    let sized = finding
        .members
        .iter()
        .rev()
        .filter_map(|member| Some((size(member).map(|it: Effect| it.size)?, member)));
    let Some((_, worst)) = sized.max_by(|a, b| a.0.total_cmp(&b.0)) else { return };
    let (area, why) = (worst.areas[0], worst.why.clone());
    finding.areas.sort_by_key(|&other| other != area);
    finding.fix.contents.sort_by_key(|(other, _)| *other != area);
    finding.why = why;
}
