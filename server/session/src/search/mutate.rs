//! Which seeded faults the tests would notice.

use crossfoot_analysis::Progress;
use crossfoot_analysis::mutate::{self, Options};

use super::Snapshot;
use crate::jobs::Handle;
use crate::results::{MutationRun, SeededChange, Survivor};
use crate::wire::{Level, Mutation, Remark};
use crate::words::{self, counted};
use crate::{Error, Result};

const SURVIVORS_LISTED: usize = 200;

/// Returns the share caught, unless the job was stopped.
pub fn mutate_job(snapshot: &Snapshot, job: &Handle) -> Result<Option<Level>> {
    let run = snapshot.mutate(false, None, &job.progress)?;
    let remark = |survivor: &Survivor| {
        Some(Remark {
            cell: survivor.changes.first()?.cell.clone(),
            sentence: survivor.sentence.clone(),
        })
    };
    job.publish(|job| {
        job.sentence = match (run.caught.total, run.survivors.len()) {
            (0, _) => "There is nothing here to seed a fault in.".to_owned(),
            (_, 0) => "Your checks would notice every fault that was tried.".to_owned(),
            (_, count) => format!("{} would go unnoticed.", counted(count, "fault")),
        };
        job.mutation = Some(Mutation {
            caught: run.caught.clone(),
            equivalent: run.equivalent,
            sampling: run.sampling.clone(),
            survivors: run.survivors.iter().take(SURVIVORS_LISTED).filter_map(remark).collect(),
            more_survivors: run.survivors.len().saturating_sub(SURVIVORS_LISTED),
        });
    });
    Ok((!run.cut_short).then_some(run.caught))
}

impl Snapshot {
    /// Tries single faults or, with `second_order`, pairs; at most `sample` of them.
    pub fn mutate(
        &self,
        second_order: bool,
        sample: Option<usize>,
        progress: &Progress,
    ) -> Result<MutationRun> {
        let failure = |count| {
            let first = self.failing.first().map_or("", |test| &test.sentence);
            let count = counted(count, "test");
            Error::invalid(format!("Faults cannot be counted with {count} failing. {first}"))
        };
        if !self.failing.is_empty() {
            return Err(failure(self.failing.len()));
        }
        let options = Options {
            sharing: self.coverage.graph().sharing(),
            second_order,
            sample: sample.unwrap_or(Options::default().sample),
            seed: self.model.pins().seed,
            limits: self.limits.clone(),
            trends: self.guard.trends.clone(),
        };
        let score = mutate::mutate(&self.model, &self.tests, &options, progress)
            .map_err(|failing| failure(failing.0.len()))?;
        let change = |change: mutate::Change| SeededChange {
            cell: words::place(self.model.workbook(), change.cell),
            operator: change.operator.to_string(),
            to: change.to,
        };
        let survivor = |survivor: mutate::Survivor| Survivor {
            changes: survivor.changes.into_iter().map(change).collect(),
            sentence: survivor.sentence,
        };
        let owed = (score.total - score.equivalent) as u64;
        Ok(MutationRun {
            caught: words::level(score.caught as u64, owed, "seeded fault", "caught"),
            equivalent: score.equivalent,
            survivors: score.survivors.into_iter().map(survivor).collect(),
            sampling: score.sampling,
            cut_short: score.cut_short,
        })
    }
}
