//! A new period: what still holds when new data is pasted over the old.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::Session;
use crate::facts::{Fact, Input, Period};
use crate::period::Differences;
use crate::recorded::Recorded;
use crate::wire::{PeriodComparison, PeriodReview, TestState, Tone};
use crate::words::{self, level};
use crate::{BookFile, Error, Result, follow};

/// So many inputs that change at once are taken for new data.
const PASTE: usize = 4;
const LISTED: usize = 20;

impl Session {
    /// Records the workbook before it takes in `changed`, if those are new data. Data comes in
    /// several pastes, so only the first of a day ends a period.
    pub(super) fn notice_new_data(&mut self, changed: &[Input]) {
        if changed.len() < PASTE {
            return;
        }
        let in_trial: FxHashSet<_> = self.facts.originals().map(|input| input.cell).collect();
        let is_data =
            changed.iter().filter(|input| !in_trial.contains(&input.cell)).count() >= PASTE;
        let is_reviewed =
            self.facts.checks().next().is_some() || self.facts.invariants().next().is_some();
        let is_begun =
            self.facts.period().is_some_and(|last| last.ended.is_same_day(&self.signature()));
        if is_data && is_reviewed && !is_begun {
            self.record_period();
            let sentence = "The data has changed. Your tests still vouch for the logic, but not for the new figures. See More, then New period.";
            self.notify(Tone::Info, sentence.to_owned(), None);
        }
    }

    fn record_period(&mut self) {
        self.facts.remove_where(|fact| matches!(fact, Fact::Period(_)));
        let period = Period { ended: self.signature(), workbook: Recorded::of(&self.model) };
        self.facts.add(Fact::Period(Arc::new(period)));
    }

    /// Makes the workbook as it stands what the next period is compared with.
    pub fn close_period(&mut self) -> Result<()> {
        self.ensure_no_trial()?;
        self.record_period();
        self.notify(
            Tone::Success,
            "The next period will be compared with the workbook as it is now.".to_owned(),
            None,
        );
        Ok(())
    }

    /// Compares with the last period that was recorded, or else with the last sign-off.
    pub fn period_review(&self) -> Result<PeriodReview> {
        let period = self.facts.period().map(|period| (&period.ended, &period.workbook));
        let earlier = period.or(self.facts.sign_off().map(|signed| (&signed.by, &signed.workbook)));
        let comparison = match earlier {
            Some((ended, workbook)) => {
                let sentence =
                    format!("Compared with the workbook as it was on {}.", ended.moment());
                Some(
                    Differences::between(workbook.workbook()?, &self.model)
                        .as_comparison(&self.model, sentence),
                )
            }
            None => None,
        };
        Ok(self.reviewed(comparison))
    }

    /// Compares with the file of an earlier period.
    pub fn period_review_since(&self, earlier: &BookFile) -> Result<PeriodReview> {
        let old = earlier.model()?;
        if !follow::related(&old, &self.model) {
            let name = &self.header.name;
            return Err(Error::invalid(format!(
                "{} does not look like a version of {name}",
                earlier.name
            )));
        }
        let differences = Differences::between(crate::opening::with_results(&old), &self.model);
        let sentence = format!("Compared with {}.", earlier.name);
        Ok(self.reviewed(Some(differences.as_comparison(&self.model, sentence))))
    }

    fn reviewed(&self, comparison: Option<PeriodComparison>) -> PeriodReview {
        let (summary, passed) = (self.summary(), |id| self.verdicts.of(id).passed());
        let tests = self.facts.checks().filter(|(_, check)| !check.rule).map(|(id, _)| passed(id));
        let rules =
            self.facts.rules().into_iter().map(|rule| rule.iter().all(|&(id, _)| passed(id)));
        let invariants: Vec<_> = self.invariant_tests().collect();
        let outcomes: [(Vec<bool>, _, _); 3] = [
            (tests.collect(), "test", "passed"),
            (rules.collect(), "rule", "held"),
            (
                invariants.iter().map(|test| test.state == TestState::Passed).collect(),
                "invariant",
                "held",
            ),
        ];
        let reruns =
            outcomes.iter().filter(|(all, ..)| !all.is_empty()).map(|(all, noun, verb)| {
                level(
                    all.iter().filter(|&&holds| holds).count() as u64,
                    all.len() as u64,
                    noun,
                    verb,
                )
            });
        let failing = self.tests(0..LISTED).tests.into_iter().chain(invariants);
        let untested = self.coverage.on_untested_branches(&self.model);
        let remark = |&(cell, item)| {
            let when = self.coverage.branch_words(&self.model, item, cell);
            words::remark(self.book(), cell, format!("No test has taken its path, where {when}."))
        };
        PeriodReview {
            logic: summary.tested,
            figures: summary.figures,
            reruns: reruns.collect(),
            failing: failing.filter(|test| test.state != TestState::Passed).take(LISTED).collect(),
            untested: untested.iter().take(LISTED).map(remark).collect(),
            more_untested: untested.len().saturating_sub(LISTED),
            comparison,
        }
    }
}
