//! Step checks to work through, and how much of each headline rests on those that are done.

use crossfoot_analysis::Progress;
use crossfoot_analysis::steps::{self, Options};
use crossfoot_workbook::Area;

use super::Snapshot;
use super::generate::Generation;
use crate::live::Session;
use crate::present::{proposals, words};
use crate::wire::Assurance;

const PARTIAL: &str = "Only the formulas that matter most have steps so far. Look again once they are checked, or ask about one sheet.";

/// At most `limit` steps are put into words.
pub(crate) fn search(
    snapshot: &Snapshot,
    areas: Vec<Area>,
    limit: usize,
    progress: &Progress,
) -> Generation {
    let Snapshot { model, coverage, tests, limits, headlines, .. } = snapshot;
    let options = Options { areas, limits: limits.clone(), headlines: headlines.clone() };
    let (plan, book) = (steps::plan(model, coverage, tests, &options, progress), model.workbook());
    let listed = &plan.steps[..plan.steps.len().min(limit)];
    Generation {
        tests: listed.iter().map(|step| proposals::step(model, step)).collect(),
        names: listed.iter().map(|step| format!("Step: {}", book.describe(step.cell))).collect(),
        coverage: plan.coverage.counts(),
        tested: words::tested(plan.coverage.counts()),
        assurance: proposals::assurance(book, &plan.reliance, coverage),
        open: plan.coverage.counts().open() as usize,
        unreached: Vec::new(),
        notes: Vec::from_iter(
            (plan.is_partial || plan.steps.len() > limit).then(|| PARTIAL.to_owned()),
        ),
        cut_short: progress.should_stop(),
    }
}

pub fn assurance(session: &Session) -> Vec<Assurance> {
    let reliance = session.derived.survey.reliance(
        &session.model,
        session.coverage().graph(),
        &session.headlines(),
    );
    proposals::assurance(session.book(), &reliance, session.coverage())
}
