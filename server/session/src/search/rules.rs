//! Trying to break the rules.

use crossfoot_analysis::Progress;
use crossfoot_analysis::rules::{self, Claim, Outcome};
use crossfoot_calc::Overlay;

use super::Snapshot;
use crate::jobs::Handle;
use crate::rules::gap;
use crate::wire::{Challenge, ChallengeOutcome, Counterexample};
use crate::words::{self, counted, grouped};

pub fn challenge_job(snapshot: &Snapshot, rule: Option<&str>, job: &Handle) {
    let mut all = Vec::new();
    for challenge in snapshot.challenges(rule, &job.progress) {
        job.publish(|job| job.challenges.push(challenge.clone()));
        all.extend((!job.progress.should_stop()).then_some(challenge));
    }
    let broken = all.iter().filter(|found| found.outcome == ChallengeOutcome::Broken).count();
    job.publish(|job| {
        job.sentence = match (broken, all.len()) {
            (_, 0) => "There is no rule to try.".to_owned(),
            (0, _) => "No counterexample was found.".to_owned(),
            (_, tried) => format!("{broken} of {} can be broken.", counted(tried, "rule")),
        }
    });
}

impl Snapshot {
    /// Tries to break the rule of this name, or each rule in turn.
    pub fn challenges(
        &self,
        only: Option<&str>,
        progress: &Progress,
    ) -> impl Iterator<Item = Challenge> {
        let wanted =
            self.rules.iter().filter(move |(name, _)| only.is_none_or(|only| only == name));
        wanted.map(|(name, claims)| self.challenge(name, claims, progress))
    }

    fn challenge(&self, name: &str, claims: &[Claim], progress: &Progress) -> Challenge {
        let seed = self.model.pins().seed;
        let found = rules::challenge(&self.model, claims, &self.limits, seed, progress);
        let mut counterexamples = Vec::new();
        let (outcome, sentence) = match found {
            Outcome::Broken(found) => {
                counterexamples
                    .extend(found.iter().map(|found| self.counterexample(claims, found)));
                let sentence = match &found[..] {
                    [only] if only.inputs.is_empty() => "The sheet as it stands breaks it.",
                    [_] => "These inputs break it.",
                    _ => "Each of these inputs breaks it.",
                };
                (ChallengeOutcome::Broken, sentence.to_owned())
            }
            Outcome::Proved(premises) => (ChallengeOutcome::Proved, proof(&premises)),
            Outcome::NoneFound { tries } => {
                let tries =
                    format!("{} {}", grouped(tries), if tries == 1 { "try" } else { "tries" });
                let end =
                    if progress.should_stop() { ", when the search was cut short" } else { "" };
                (
                    ChallengeOutcome::NoneFound,
                    format!("None found in {tries}{end}. That is no proof."),
                )
            }
            Outcome::Unknown => (
                ChallengeOutcome::Unknown,
                "It rests on something that Crossfoot cannot compute.".to_owned(),
            ),
        };
        Challenge { rule: name.to_owned(), outcome, sentence, counterexamples }
    }

    fn counterexample(&self, claims: &[Claim], found: &rules::Counterexample) -> Counterexample {
        let (model, book, claim) = (&*self.model, self.model.workbook(), &claims[found.claim]);
        let overlay = Overlay { values: found.inputs.clone(), ..Overlay::default() };
        let mut scenario = model.scenario();
        let trial = match claim {
            Claim::Moves(trend) => {
                trend.run(&mut scenario, &overlay).map(|t| gap::trial(book, trend, &t))
            }
            Claim::Holds(..) => None,
        };
        scenario.apply(&overlay);
        let verb = if found.inputs.is_empty() { "is" } else { "would be" };
        let showing = |cell| {
            let value = words::display(book, cell, scenario.value(cell)?);
            Some(format!("{} {verb} {}", book.describe(cell), value.trim()))
        };
        let values = || claim.cells().filter_map(showing).collect::<Vec<_>>().join(", but ");
        Counterexample {
            inputs: found
                .inputs
                .iter()
                .map(|(cell, value)| words::input(model, *cell, value))
                .collect(),
            cell: words::place(book, claim.cell()),
            sentence: trial.unwrap_or_else(values) + ".",
            gap: gap::of(model, scenario.view(), claims),
        }
    }
}

fn proof(premises: &[String]) -> String {
    const SPELT_OUT: usize = 3;
    let given = match premises.split_at(premises.len().min(SPELT_OUT)) {
        ([], _) => String::new(),
        (all, []) => format!(", given {}", all.join(" and ")),
        (first, rest) => format!(", given {} and {} more limits", first.join(", "), rest.len()),
    };
    format!("Proved for any inputs of the kinds that they hold now{given}.")
}
