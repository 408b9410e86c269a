//! What to test next.

use std::collections::BTreeSet;

use crossfoot_analysis::Progress;
use crossfoot_analysis::coverage::State;
use crossfoot_analysis::generate::{self, Generated, Options, Proposal};
use crossfoot_analysis::graph::Item;

use super::Snapshot;
use crate::jobs::Handle;
use crate::results::Generation;
use crate::wire::{self, Goal};
use crate::words::{self, counted};
use crate::{Result, convert};

/// How many formulas have their unreached cases put into words.
const REGIONS_LISTED: usize = 200;

/// Returns what it proved infeasible.
pub fn generate_job(snapshot: &Snapshot, options: &Options, job: &Handle) -> Vec<(Item, String)> {
    let early =
        &mut |found: &Proposal| job.publish(|job| job.proposals.push(snapshot.proposed(found)));
    let found = snapshot.search_tests(options, &job.progress, early);
    let Generation { tests, unreached, tested, notes, .. } = snapshot.generation(&found);
    let outcome = match (tests.len(), found.unreached.len()) {
        (0, 0) => "Nothing here is left to test.".to_owned(),
        (0, count) => format!("No inputs were found for the {} left.", counted(count, "path")),
        (count, _) => format!("{} to check, for {}.", counted(count, "value"), tested.sentence),
    };
    job.publish(|job| {
        job.sentence = [vec![outcome], notes].concat().join(" ");
        (job.proposals, job.unreached) = (tests, unreached);
    });
    found.infeasible
}

impl Snapshot {
    /// Tests for the formulas in `areas`, or for the whole workbook if there are none.
    pub fn generate(
        &self,
        goal: Goal,
        areas: &[wire::Area],
        progress: &Progress,
    ) -> Result<Generation> {
        let options = self.generate_options(goal, areas)?;
        Ok(self.generation(&self.search_tests(&options, progress, &mut |_| ())))
    }

    pub(crate) fn generate_options(&self, goal: Goal, areas: &[wire::Area]) -> Result<Options> {
        let areas = areas.iter().map(|area| convert::area(self.model.workbook(), area));
        let goal = match goal {
            Goal::Du => generate::Goal::Du,
            Goal::Mutation => generate::Goal::Mutation,
        };
        let (limits, seed) = (self.limits.clone(), self.model.pins().seed);
        let areas = areas.collect::<Result<_>>()?;
        Ok(Options { goal, areas, limits, seed, ..Options::default() })
    }

    fn search_tests(
        &self,
        options: &Options,
        progress: &Progress,
        early: &mut dyn FnMut(&Proposal),
    ) -> Generated {
        generate::generate(&self.model, &self.coverage, &self.tests, options, progress, early)
    }

    fn proposed(&self, found: &Proposal) -> wire::Proposal {
        self.proposal(&found.inputs, found.cell, &found.value, &found.why)
    }

    fn generation(&self, found: &Generated) -> Generation {
        let (coverage, book) = (&found.coverage, self.model.workbook());
        let firsts = |items: &mut dyn Iterator<Item = &Item>| -> BTreeSet<_> {
            items.filter_map(|item| Some(coverage.graph().region(item.region)?.first())).collect()
        };
        let open = firsts(&mut found.unreached.iter());
        let proved = firsts(&mut found.infeasible.iter().map(|(item, _)| item));
        let regions = open.iter().chain(proved.difference(&open)).take(REGIONS_LISTED);
        let cases = regions.flat_map(|&cell| coverage.cases(&self.model, cell));
        Generation {
            tests: found.proposals.iter().map(|proposal| self.proposed(proposal)).collect(),
            names: found.proposals.iter().map(|proposal| proposal.name.clone()).collect(),
            coverage: coverage.counts(),
            tested: words::tested(coverage.counts()),
            unreached: cases
                .filter(|case| case.state != State::Waived)
                .map(|case| words::case(book, case))
                .collect(),
            notes: found.notes.clone(),
            cut_short: found.cut_short,
        }
    }
}
