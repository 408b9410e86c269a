//! Starts jobs, and takes in what they find for as long as it still holds.

use std::hash::BuildHasher;
use std::sync::{Arc, Mutex};

use crossfoot_analysis::graph::Item;
use crossfoot_analysis::localise::{Localiser, Suspect};
use crossfoot_analysis::suite::Test;
use crossfoot_workbook::Cell;
use rustc_hash::FxBuildHasher;

use super::Session;
use crate::facts::Fact;
use crate::jobs::{Handle, Task, Work};
use crate::search::{self, Snapshot};
use crate::wire::{self, JobRequest, Level, SuspectList, TestState};
use crate::{Result, convert, lock, suspects};

const FIXES: usize = 5;

/// Something that a job has found out about the session itself.
pub enum Finding {
    Caught(Level),
    Infeasible(Vec<(Item, String)>),
    Suspects(Vec<Suspect>),
}

/// What findings rest on. Each part changes when its subject does.
#[derive(Clone, Copy, Default, PartialEq)]
struct Stamp {
    edits: u64,
    formula_edits: u64,
    checks: u64,
    ranges: u64,
}

#[derive(Default)]
pub struct Findings {
    now: Stamp,
    /// Jobs leave their findings here, since the session may be busy.
    inbox: Arc<Mutex<Vec<(Stamp, Finding)>>>,
    pub caught: Option<Level>,
    pub suspects: Vec<Suspect>,
    /// What `suspects` was worked out for.
    suspected: Option<Stamp>,
    localiser: Localiser,
}

impl Stamp {
    /// Checks keep their inputs, so no other edit changes what they catch.
    fn catches_like(self, other: Self) -> bool {
        (self.formula_edits, self.checks, self.ranges)
            == (other.formula_edits, other.checks, other.ranges)
    }
}

impl Findings {
    pub fn note_edit(&mut self, of_formulas: bool) {
        self.now.edits += 1;
        self.localiser.forget();
        self.now.formula_edits += u64::from(of_formulas);
        self.caught.take_if(|_| of_formulas);
    }
}

impl Session {
    /// Drops the findings that rest on checks or ranges that have changed.
    pub(super) fn review_findings(&mut self) {
        let digest = |wanted: fn(&Fact) -> bool| FxBuildHasher.hash_one(self.facts.ids(wanted));
        let checks = digest(|fact| matches!(fact, Fact::Check(_) | Fact::Invariant(_)));
        let ranges = digest(|fact| matches!(fact, Fact::Range { .. }));
        let before = self.findings.now;
        self.findings.now = Stamp { checks, ranges, ..before };
        if !before.catches_like(self.findings.now) {
            self.findings.caught = None;
        }
        if ranges != before.ranges {
            self.coverage.clear_infeasible();
        }
    }

    pub(super) fn update_suspects(&mut self) {
        if self.findings.suspected.replace(self.findings.now) != Some(self.findings.now) {
            if self.verdicts.count(TestState::Failed) + self.broken_invariants() == 0 {
                self.findings.suspects = Vec::new();
                self.findings.localiser.forget();
            } else {
                let evidence = self.all_evidence();
                self.findings.suspects = self.findings.localiser.suspects(&self.model, &evidence);
            }
        }
    }

    fn all_evidence(&self) -> Vec<Test> {
        [self.evidence(self.facts.suite()), self.invariant_evidence()].concat()
    }

    pub(super) fn suspect_at(&self, cell: Cell) -> Option<wire::Suspect> {
        let found = self.findings.suspects.iter().find(|suspect| suspect.cell == cell);
        found.map(|suspect| suspects::entry(&self.model, suspect))
    }

    pub fn suspects(&self, page: std::ops::Range<usize>) -> SuspectList {
        let contradictions = suspects::contradictions(self.book(), &self.facts, &self.verdicts);
        suspects::list(&self.model, &self.findings.suspects, page, contradictions)
    }

    /// Takes in what finished jobs have found.
    pub fn refresh(&mut self) -> Result<()> {
        let (now, inbox) = (self.findings.now, std::mem::take(&mut *lock(&self.findings.inbox)));
        for (then, finding) in inbox {
            match finding {
                Finding::Caught(level) if then.catches_like(now) => {
                    self.findings.caught = Some(level)
                }
                Finding::Infeasible(proofs)
                    if (then.edits, then.ranges) == (now.edits, now.ranges) =>
                {
                    self.coverage.add_infeasible(proofs)
                }
                Finding::Suspects(suspects) if then == now => self.findings.suspects = suspects,
                _ => {}
            }
        }
        Ok(())
    }

    /// All that a search needs, so that it can run while the session goes on.
    pub fn snapshot(&self) -> Snapshot {
        let failing =
            self.facts.checks().filter(|&(id, _)| self.verdicts.of(id).state < TestState::Orphaned);
        let broken = self.invariant_tests().filter(|test| test.state == TestState::Failed);
        Snapshot {
            model: self.model.clone(),
            coverage: self.coverage.clone(),
            limits: self.facts.limits().into_iter().chain(self.usual_limits()).collect(),
            evidence: self.all_evidence(),
            rules: self.claims(),
            guard: self.guard(),
            tests: self.facts.suite(),
            failing: failing.map(|(id, check)| self.entry(id, check)).chain(broken).collect(),
            contradictions: suspects::contradictions(self.book(), &self.facts, &self.verdicts),
            locale: self.locale(),
            rejected: self.facts.rejections().cloned().collect(),
        }
    }

    pub(crate) fn task(&self, request: &JobRequest) -> Result<Task> {
        let (snapshot, stamp, inbox) =
            (self.snapshot(), self.findings.now, self.findings.inbox.clone());
        let deliver = move |finding| lock(&inbox).push((stamp, finding));
        let (sentence, run): (_, Work) = match request {
            JobRequest::Generate { goal, areas } => {
                let options = snapshot.generate_options(*goal, areas)?;
                let run = move |job: &Handle| {
                    deliver(Finding::Infeasible(search::generate_job(&snapshot, &options, job)));
                    Ok(())
                };
                ("Looking for what to test…", Box::new(run))
            }
            JobRequest::Repair { cell, limit } => {
                let cell = cell.as_ref().map(|at| convert::cell(self.book(), at)).transpose()?;
                let limit = limit.unwrap_or(FIXES);
                let run = move |job: &Handle| {
                    let suspects = search::repair_job(&snapshot, cell, limit, job);
                    suspects.into_iter().for_each(|found| deliver(Finding::Suspects(found)));
                    Ok(())
                };
                ("Looking for fixes…", Box::new(run))
            }
            JobRequest::Challenge { rule } => {
                let rule = rule.clone();
                let run = move |job: &Handle| {
                    search::challenge_job(&snapshot, rule.as_deref(), job);
                    Ok(())
                };
                ("Trying to break the rules…", Box::new(run))
            }
            JobRequest::Mutate => {
                let run = move |job: &Handle| {
                    search::mutate_job(&snapshot, job)?
                        .map(Finding::Caught)
                        .into_iter()
                        .for_each(deliver);
                    Ok(())
                };
                ("Seeding faults…", Box::new(run))
            }
        };
        Ok(Task {
            kind: std::mem::discriminant(request),
            revision: self.header.revision,
            sentence,
            run,
        })
    }
}
