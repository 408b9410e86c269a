//! Checks that catch the seeded faults which the tests would miss.
//!
//! First each fault gets a *probe*: a few changes under which it shows in its own cell. Probes
//! that feed one result are then packed into one check, likeliest faults first.

mod pack;
mod probes;
mod weights;

use crossfoot_workbook::Cell;

use super::Run;
use crate::graph::RegionId;
use crate::mutate::{Fault, Trial, seed};
use crate::reason::Changes;
use crate::suite::{self, Test};

/// Of more faults than this, a random sample is pursued.
const MAX_FAULTS: usize = 20_000;
/// For setting aside what the user's tests catch, and for dropping needless checks.
const TRIAL_BUDGET: u64 = 8_000_000;

/// A fault that no test catches yet.
struct Quarry {
    fault: Fault,
    region: RegionId,
    /// How much it matters, beside the others, to rule it out.
    weight: f64,
    /// The index of its probe.
    probe: Option<usize>,
    /// The index of the check that catches it.
    check: Option<usize>,
    /// How often it showed in its own cell and yet did not reach the cell checked.
    misses: u8,
}

struct Probe {
    changes: Changes,
    /// The copy in which the faults show.
    cell: Cell,
    /// The weightiest first.
    quarries: Vec<usize>,
}

struct Hunt<'r, 'a> {
    run: &'r mut Run<'a>,
    /// Those of one region stand together.
    quarries: Vec<Quarry>,
    probes: Vec<Probe>,
}

impl Run<'_> {
    /// Of the checks proposed before it, only those stay that catch a fault.
    pub(super) fn catch_faults(&mut self, regions: &[RegionId], tests: &[Test]) {
        let (model, graph) = (self.model, self.coverage.graph());
        let mut faults = seed(model, graph, regions.iter().copied(), |copy| self.may_ask(copy));
        if faults.len() > MAX_FAULTS {
            let (all, seed) = (faults.len(), self.options.seed);
            let mut random = fastrand::Rng::with_seed(seed);
            faults.retain(|_| random.usize(..all) < MAX_FAULTS);
            let sample =
                format!("a random sample of {} of {all} faults (seed {seed})", faults.len());
            self.notes.push(format!("The checks aim at {sample}."));
        }
        let mut quarries = weights::weigh(model, graph, faults);
        if !tests.is_empty() {
            let trial = Trial::new(model, tests, &suite::run(model, tests));
            let (mut scenario, mut work) = (model.scenario(), 0);
            quarries.retain(|quarry| {
                let is_spent = work > TRIAL_BUDGET || self.progress.should_stop();
                is_spent
                    || trial.catcher(&mut scenario, &[&quarry.fault], |_| true, &mut work).is_none()
            });
        }
        self.progress.expect(2 * quarries.len() as u64);
        let mut hunt = Hunt { run: self, quarries, probes: Vec::new() };
        let is_whole = hunt.find_probes() & hunt.pack();
        hunt.minimise();
        if !is_whole && !self.progress.should_stop() {
            self.note_budget("faults");
        }
    }
}

impl Hunt<'_, '_> {
    /// Drops the checks whose faults the others catch too, and puts the weightiest first.
    fn minimise(&mut self) {
        let (model, checks) = (self.run.model, std::mem::take(&mut self.run.checks));
        let mut catches: Vec<Vec<&Quarry>> = vec![Vec::new(); checks.len()];
        for quarry in &self.quarries {
            quarry.check.into_iter().for_each(|check| catches[check].push(quarry));
        }
        let worth = |caught: &[&Quarry]| caught.iter().map(|quarry| quarry.weight).sum::<f64>();
        let mut order = Vec::from_iter(0..checks.len());
        order.sort_by(|&a, &b| worth(&catches[a]).total_cmp(&worth(&catches[b])));
        let tests: Vec<Test> = checks.iter().map(|check| check.proposal.ticked()).collect();
        let trial = Trial::new(model, &tests, &suite::run(model, &tests));
        let (mut scenario, mut work) = (model.scenario(), 0);
        for &check in &order {
            if work > TRIAL_BUDGET || self.run.progress.should_stop() {
                break;
            }
            let is_kept = |other: usize| other != check && !catches[other].is_empty();
            let heir = |quarry: &&Quarry| {
                trial.catcher(&mut scenario, &[&quarry.fault], is_kept, &mut work)
            };
            let heirs: Option<Vec<usize>> = catches[check].iter().map(heir).collect();
            if let Some(heirs) = heirs {
                let caught = std::mem::take(&mut catches[check]);
                heirs.into_iter().zip(caught).for_each(|(heir, quarry)| catches[heir].push(quarry));
            }
        }
        let mut checks: Vec<_> = checks.into_iter().zip(catches).collect();
        checks.sort_by(|a, b| worth(&b.1).total_cmp(&worth(&a.1)));
        for (mut check, mut caught) in checks {
            if caught.is_empty() {
                self.run.coverage.withdraw(check.id);
            } else {
                caught.sort_by(|a, b| b.weight.total_cmp(&a.weight));
                check.proposal.why = in_words(self.run, caught[0], caught.len());
                self.run.checks.push(check);
            }
        }
    }
}

fn in_words(run: &Run, likeliest: &Quarry, count: usize) -> String {
    let fault = likeliest.fault.in_words(run.model);
    match count {
        1 => format!("Would notice if {fault}."),
        2 => format!("Would notice if {fault}, and one other slip."),
        _ => format!("Would notice if {fault}, and {} other slips.", count - 1),
    }
}
