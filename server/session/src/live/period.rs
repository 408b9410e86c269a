//! Where one period ends and the next begins, and what the next takes over.

use std::sync::Arc;

use crossfoot_analysis::diff;
use crossfoot_calc::Model;
use rustc_hash::FxHashSet;

use super::Session;
use crate::english::counted;
use crate::error::{Error, Result};
use crate::facts::verdict::Verdicts;
use crate::facts::{Fact, Facts, Input, Period, PeriodCause, follow};
use crate::stored::{Recorded, recorded};
use crate::wire::Tone;

/// So many inputs that change at once are taken for new data.
const PASTE: usize = 4;
/// A period that the user has started takes in what is pasted for so many days.
const DAYS_TO_FILL: i64 = 5;
const LOSSES_TOLD: usize = 4;

/// A review at the end of its period.
pub struct Earlier {
    pub name: String,
    pub model: Arc<Model>,
    facts: Facts,
    verdicts: Verdicts,
    period: Fact,
}

/// What a review brings to the next period's workbook.
pub struct Carried {
    pub facts: Vec<Fact>,
    pub notices: Vec<(Tone, String)>,
}

impl Session {
    /// Records the workbook before it takes in `changed`, if those are new data. Data comes in
    /// several pastes, so only the first of a day ends a period. Another file always does.
    pub(super) fn notice_new_data(&mut self, changed: &[Input]) {
        let in_trial: FxHashSet<_> = self.facts.originals().map(|input| input.cell).collect();
        let count = changed.iter().filter(|input| !in_trial.contains(&input.cell)).count();
        if count == 0 || !(self.facts.has_statements() || self.facts.sign_off().is_some()) {
            return;
        }
        let now = self.signature();
        let is_begun = |last: &Period| match last.cause {
            PeriodCause::Pasted => last.ended.is_same_day(&now),
            PeriodCause::Typed => false,
            PeriodCause::Asked => {
                now.days_after(&last.ended).is_some_and(|days| days < DAYS_TO_FILL)
            }
        };
        let is_another_file = self.unsaved.archived.is_some();
        if count >= PASTE && (is_another_file || !self.facts.period().is_some_and(is_begun)) {
            self.end_period(PeriodCause::Pasted);
            let sentence = "The data has changed. Your tests still vouch for the logic, but not for the new figures. See More, then New period.";
            self.notify(Tone::Info, sentence.to_owned(), None);
        } else if self.facts.period().is_none() && self.facts.sign_off().is_none() {
            self.end_period(PeriodCause::Typed);
        }
    }

    fn end_period(&mut self, cause: PeriodCause) {
        self.facts.remove_where(|fact| matches!(fact, Fact::Period(_)));
        self.facts.add(self.as_period(cause));
    }

    pub(crate) fn as_period(&self, cause: PeriodCause) -> Fact {
        let (workbook, tables) = (Recorded::of(&self.model), recorded::tables(self.book()));
        Fact::Period(Arc::new(Period { ended: self.signature(), workbook, tables, cause }))
    }

    pub(crate) fn as_earlier(&self) -> Result<Earlier> {
        self.ensure_no_trial().map_err(|error| error.at(&self.header.name))?;
        Ok(Earlier {
            name: self.header.name.clone(),
            model: self.model.clone(),
            facts: self.facts.copy(),
            verdicts: self.verdicts().clone(),
            period: self.as_period(PeriodCause::Asked),
        })
    }
}

impl Earlier {
    pub fn ensure_precedes(&self, next: &Session) -> Result<()> {
        match diff::related(&self.model, &next.model) {
            true => Ok(()),
            false => Err(Error::invalid(format!(
                "{} does not look like a version of {}",
                self.name, next.header.name
            ))),
        }
    }

    /// Its statements and records, on the cells of `next`. Its sign-off was for other figures, and stays behind.
    pub fn carried_to(mut self, next: &Model) -> Carried {
        let (followed, left) =
            follow::to_new_period(&mut self.facts, &self.verdicts, (&self.model, next));
        let comes = |fact: &&Fact| {
            fact.noun().is_some()
                || matches!(fact, Fact::Record(_) | Fact::Known(_) | Fact::Reviewer(_))
        };
        let facts = self
            .facts
            .iter()
            .map(|(_, fact)| fact)
            .filter(comes)
            .cloned()
            .chain([self.period])
            .collect();
        let mut notices: Vec<_> =
            followed.lost.into_iter().take(LOSSES_TOLD).map(|lost| (Tone::Warning, lost)).collect();
        if left > 0 {
            notices.push((
                Tone::Info,
                format!(
                    "Left with the period before, since rows behind them are gone: {}.",
                    counted(left, "mark")
                ),
            ));
        }
        Carried { facts, notices }
    }
}
