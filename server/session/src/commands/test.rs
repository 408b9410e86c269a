//! Runs the tests, rules and invariants of a workbook, and measures what they cover.

pub use crossfoot_analysis::coverage::Counts;

use super::against::{self, FigureList};
use super::books::Concern;
use super::report::{self, Report};
use super::{Monitor, Snapshot, Subject, challenge, mutate};
use crate::error::Result;
use crate::facts::TestState;
use crate::live::{Now, Session};
use crate::present;
use crate::stored::recorded;
use crate::wire::{
    CaseList, Challenge, ChallengeOutcome, Headlines, Review, Summary, Tally, TestEntry, Unmatched,
};

/// How many untested cases a report words.
const CASES_LISTED: usize = 2_000;

pub struct Request {
    pub subject: Subject,
    pub against: Option<FigureList>,
    /// Count every copy of a formula on its own.
    pub per_cell: bool,
    /// Look for inputs that break the rules.
    pub search: bool,
    /// The percentage of paths that must be tested.
    pub min_coverage: Option<f64>,
    /// Make the HTML report too.
    pub with_report: bool,
}

#[derive(Clone, Debug)]
pub struct TestRun {
    /// The workbook's name.
    pub name: String,
    pub headlines: Headlines,
    /// In file order, orphans last.
    pub results: Vec<TestEntry>,
    pub coverage: Counts,
    pub summary: Summary,
    pub cases: CaseList,
    /// What came of trying to break each rule, if that was tried.
    pub challenges: Option<Vec<Challenge>>,
    pub min_coverage: Option<f64>,
    /// Of a list of figures, if there was one.
    pub unmatched: Option<Vec<Unmatched>>,
    /// The sign-off that the workbook no longer matches, if there is one.
    pub void_sign_off: Option<Review>,
    /// The search for impossible paths was stopped, so more may be tested than `coverage` says.
    pub cut_short: bool,
}

/// One of the things that a run is judged by.
pub struct CheckResult {
    pub name: String,
    pub state: TestState,
    pub sentence: String,
}

pub fn run(request: Request, monitor: &impl Monitor) -> Result<(TestRun, Concern, Option<Report>)> {
    let Request { subject, against, per_cell, search, min_coverage, with_report } = request;
    let mut session = subject.open_counting(per_cell, monitor)?;
    let unmatched = session.with(|session| against::add_tests(session, against.as_ref()))?;
    let cut_short = !prove_infeasible(&mut session, monitor);
    let challenges = search.then(|| {
        let search =
            |progress: &_| challenge::all(&Snapshot::of(&session), None, progress).collect();
        monitor.watch("Trying to break the rules", search)
    });
    if with_report {
        mutate::measure(&mut session, monitor);
    }
    let run = TestRun { unmatched, challenges, min_coverage, cut_short, ..of(&session)? };
    let report = with_report.then(|| report::with_run(&session, run.clone())).transpose()?;
    let checks = present::overview::check_cells(&session.model, session.coverage().graph());
    let concern = Concern {
        tally: Some(run.tally()),
        ..Concern::of(&session.model, run.headlines.clone(), &checks)
    };
    Ok((run, concern, report))
}

/// Returns whether the search came to its end.
pub(crate) fn prove_infeasible(session: &mut Session, monitor: &impl Monitor) -> bool {
    let now = Now { model: &session.model, facts: &session.facts };
    monitor.watch("Looking for impossible paths", |progress| {
        session.derived.paths.prove_infeasible(now, progress)
    })
}

/// How the checks of a session come out as it stands.
pub fn of(session: &Session) -> Result<TestRun> {
    let tests = session.facts.checks().map(|(id, check)| present::test_entry(session, id, check));
    let is_void = match session.facts.sign_off() {
        Some(signed) => {
            !present::is_as_signed(session, signed, &recorded::contents_hash(session.book()))?
        }
        None => false,
    };
    Ok(TestRun {
        name: session.header.name.clone(),
        headlines: super::overview::list_headlines(session),
        results: tests.chain(present::invariant_entries(session)).collect(),
        coverage: session.coverage().counts(),
        summary: present::summary(session),
        cases: present::cases(session, 0..CASES_LISTED),
        unmatched: None,
        challenges: None,
        min_coverage: None,
        void_sign_off: is_void.then(|| present::review(session)).transpose()?,
        cut_short: false,
    })
}

impl TestRun {
    pub fn count(&self, state: TestState) -> usize {
        self.results.iter().filter(|result| result.state == state).count()
    }

    /// Every expectation, every search for a counterexample, and what was required of the run as a whole.
    pub fn checks(&self) -> Vec<CheckResult> {
        let searches = self.challenges.iter().flatten().map(of_search);
        let unchecked =
            self.unmatched.iter().flatten().filter(|entry| entry.has_figures).map(|entry| {
                CheckResult {
                    name: format!("the figures of \"{}\" find their cells", entry.label),
                    state: TestState::Unknown,
                    sentence: entry.sentence.clone(),
                }
            });
        let coverage = self.min_coverage.map(|least| CheckResult {
            name: format!("at least {least}% of paths are tested"),
            state: if self.summary.tested.reaches(least) {
                TestState::Passed
            } else {
                TestState::Failed
            },
            sentence: self.summary.tested.sentence.clone(),
        });
        let sign_off = self.void_sign_off.as_ref().map(|review| CheckResult {
            name: "the workbook is as it was signed off".to_owned(),
            state: TestState::Failed,
            sentence: format!("{} {}", review.sentence, review.changes.join(" ")),
        });
        // Coverage that is met by no test at all is no pass.
        let coverage =
            coverage.filter(|check| !self.results.is_empty() || check.state == TestState::Failed);
        self.results
            .iter()
            .map(of_expectation)
            .chain(unchecked)
            .chain(coverage)
            .chain(searches)
            .chain(sign_off)
            .collect()
    }

    pub fn tally(&self) -> Tally {
        Tally::of(self.checks().into_iter().map(|check| check.state))
    }
}

fn of_expectation(result: &TestEntry) -> CheckResult {
    let name = match &result.cell {
        Some(cell) => format!("{}: {}", result.name, cell.address),
        None => result.name.clone(),
    };
    CheckResult { name, state: result.state, sentence: result.sentence.clone() }
}

fn of_search(found: &Challenge) -> CheckResult {
    let sentence = match found.counterexamples.first() {
        Some(example) => {
            let inputs = example
                .inputs
                .iter()
                .map(|input| format!("With {} = {}. ", input.cell.title, input.text));
            inputs.collect::<String>() + &example.sentence
        }
        None => found.sentence.clone(),
    };
    let state = match found.outcome {
        ChallengeOutcome::Broken => TestState::Failed,
        ChallengeOutcome::Unknown => TestState::Unknown,
        ChallengeOutcome::NoneFound if found.cut_short => TestState::Unknown,
        ChallengeOutcome::Proved | ChallengeOutcome::NoneFound => TestState::Passed,
    };
    CheckResult {
        name: format!("{}: no inputs that were tried break it", found.rule),
        state,
        sentence,
    }
}
