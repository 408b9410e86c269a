//! Keeps coverage equal to what the passing checks earn.

use std::hash::BuildHasher;

use crossfoot_analysis::coverage::{self, Coverage, TestId};
use crossfoot_analysis::suite::Test;
use crossfoot_calc::Model;
use rustc_hash::{FxBuildHasher, FxHashSet};

use crate::facts::{Check, FactId, Facts};
use crate::verdicts::{Runner, Verdicts};

/// Checks made together are traced together, since their slices overlap; but in batches, so that
/// a change to one of 5,000 ticks does not have them all traced again.
const BATCH: FactId = 256;

/// What the coverage has been told.
#[derive(Default)]
pub struct Credit {
    /// A batch is known by its members. An input that one of them gains keeps its trace as it was.
    batches: FxHashSet<TestId>,
    waivers: Vec<coverage::Waiver>,
}

impl Credit {
    /// Notes that the coverage has withdrawn these.
    pub fn forget(&mut self, batches: Vec<TestId>) {
        batches.iter().for_each(|batch| _ = self.batches.remove(batch));
    }

    /// `retrace` names the checks that may run under other inputs than before.
    pub fn update(
        &mut self,
        coverage: &mut Coverage,
        (model, facts, verdicts): (&Model, &Facts, &Verdicts),
        retrace: impl Fn(&Check) -> bool,
    ) {
        let earning: Vec<_> =
            facts.vouchers().filter(|&(id, _)| verdicts.of(id).passed()).collect();
        let (mut runner, mut old) = (Runner::new(model), std::mem::take(&mut self.batches));
        for batch in earning.chunk_by(|a, b| {
            a.0 / BATCH == b.0 / BATCH && a.1.name == b.1.name && a.1.runs_with(b.1)
        }) {
            let members = batch.iter().map(|(id, check)| (id, check.cell));
            let id = FxBuildHasher.hash_one(members.collect::<Vec<_>>());
            if !old.remove(&id) || batch.iter().any(|(_, check)| retrace(check)) {
                let expect = batch.iter().map(|(_, check)| (check.cell, check.expectation.clone()));
                let test = Test { expect: expect.collect(), ..batch[0].1.setting() };
                coverage.replay(id, &test, runner.view(batch[0].1));
            }
            self.batches.insert(id);
        }
        old.into_iter().for_each(|batch| coverage.withdraw(batch));

        let waivers = facts.waivers().map(|waiver| coverage::Waiver {
            cell: waiver.cell,
            key: waiver.case.clone(),
            reason: waiver.reason.clone(),
        });
        let waivers: Vec<_> = waivers.collect();
        if waivers != self.waivers {
            coverage.set_waivers(model, waivers.clone());
            self.waivers = waivers;
        }
    }
}
