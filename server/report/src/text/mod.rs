//! Short reports for a terminal, with what needs action first. They carry ANSI colours, which the
//! caller strips where they are not wanted.

mod audit;
mod debug;
mod diff;
mod entries;
mod overview;
mod page;
mod proposals;
mod review;

use crossfoot_session::commands::audit::Audit;
use crossfoot_session::commands::books::Book;
use crossfoot_session::commands::calc::Calculation;
use crossfoot_session::commands::mutate::MutationRun;
use crossfoot_session::commands::test::TestRun;
use crossfoot_session::counted;
use crossfoot_session::wire::{CaseState, FindingLevel, Overview, TallyState, TestState};

pub use audit::{audit, baseline, baseline_check};
pub use debug::{diagnosis, doubt, explanation};
pub use diff::diff;
pub(crate) use overview::{heading_of, value_of};
pub use overview::{led_by, overview};
pub use page::printable;
use page::{BAD, BOLD, DIM, GOOD, PLAIN, Page, SHOWN, WARN};
pub use proposals::generation;
pub use review::{import, period, review, rules};

pub(crate) const PROOF_CUT_SHORT: &str = "The search for impossible paths was cut short, so some that count as untested may be impossible.";

pub(crate) const FIRST_LOOK_ONLY: &str = "A first look does not show that a workbook is right. The report on one workbook says what was not examined.";
pub(crate) const TESTS_BESIDE: &str = "The tests of a workbook are those of the tests file beside it, unless --tests names one for all.";

pub fn calculation(result: &Calculation) -> String {
    let mut page = Page::default();
    page.list("Different from the saved value", &result.mismatches, |page, m| {
        let (saved, computed) = (&m.saved.text, &m.computed.text);
        page.line(2, PLAIN, &format!("{}: saved {saved}, computed {computed}", m.cell.title));
    });
    page.list("Cannot be computed", &result.unsupported, Page::remark);
    page.headline_moves(&result.headlines);
    let moves = (&result.moves, result.moves.len() + result.more_moves, usize::MAX);
    page.section("What else changes", moves, |page, movement| page.movement(2, movement));

    let mut summary = format!("{} computed", counted(result.computed, "formula"));
    match (result.mismatches.len(), &result.note) {
        (0, None) if result.computed > 0 => summary += "; all agree with the saved values",
        (0, _) => {}
        (count, _) => summary += &format!("; {count} different from the saved values"),
    }
    if !result.unsupported.is_empty() {
        summary += &format!("; {} not computed", result.unsupported.len());
    }
    let clean = result.mismatches.is_empty() && result.unsupported.is_empty();
    page.paragraph(if clean { GOOD } else { BAD }, &(summary + "."));
    result.note.iter().for_each(|note| page.line(0, DIM, note));
    page.finish()
}

pub fn test_run(run: &TestRun) -> String {
    let mut page = Page::default();
    page.headlines(&run.headlines);
    let sections = [
        ("Failing", TestState::Failed),
        ("Could not run", TestState::Unknown),
        ("Orphaned, and not run", TestState::Orphaned),
    ];
    for (heading, state) in sections {
        let results = run.results.iter().filter(|result| result.state == state);
        page.section(heading, (results, run.count(state), 2 * SHOWN), Page::failure);
    }
    page.unmatched(run.unmatched.as_deref());
    run.challenges.iter().for_each(|challenges| page.challenges(challenges));
    run.void_sign_off.iter().for_each(|review| page.void_sign_off(review));
    let open: Vec<_> = run.cases.cases.iter().filter(|c| c.state == CaseState::Untested).collect();
    page.section("Not tested yet", (&open, open.len(), SHOWN / 2), |page, case| page.case(case));
    let sheets = run.summary.sheets.iter().filter_map(|s| Some((s.tested.as_ref()?, &s.name)));
    let mut sheets: Vec<_> = sheets.collect();
    if sheets.len() > 1 {
        sheets.sort_by_key(|(tested, _)| tested.percent);
        page.list("Sheets, the least tested first", &sheets, |page, (tested, name)| {
            page.line(0, PLAIN, &format!("{:>4}%  {name}: {}", tested.percent, tested.sentence));
        });
    }

    let tally = run.tally();
    page.tally(&tally);
    if tally.state == TallyState::Empty {
        page.line(0, DIM, "`crossfoot generate` proposes some tests.");
    }
    page.level(&run.summary.checked);
    page.level(&run.summary.tested);
    if run.cut_short {
        page.paragraph(WARN, PROOF_CUT_SHORT);
    }
    if let Some(least) = run.min_coverage.filter(|&least| !run.summary.tested.reaches(least)) {
        page.paragraph(BAD, &format!("Fewer than the required {least}% of paths are tested."));
    }
    if run.count(TestState::Failed) > 0 {
        page.paragraph(
            DIM,
            "`crossfoot debug` shows where the fault probably is, and ranks fixes.",
        );
    }
    page.finish()
}

pub fn audits(all: &[Book<Audit>]) -> String {
    let warnings = |audit: &Audit| {
        let findings = audit.findings.iter().map(|entry| &entry.finding);
        findings
            .filter(|it| it.level == FindingLevel::Warning)
            .map(|it| format!("{}: {}", it.title, it.why))
            .collect()
    };
    overview::books(all, warnings, FIRST_LOOK_ONLY)
}

pub fn test_runs(all: &[Book<TestRun>]) -> String {
    let open = |run: &TestRun| {
        run.checks()
            .into_iter()
            .filter(|it| it.state != TestState::Passed)
            .map(|it| it.sentence)
            .collect()
    };
    overview::books(all, open, TESTS_BESIDE)
}

pub fn overviews(all: &[Book<Overview>]) -> String {
    overview::books(
        all,
        |_| Vec::new(),
        "An overview checks nothing: `crossfoot audit` takes a first look.",
    )
}

pub fn mutation(run: &MutationRun, min_score: Option<f64>) -> String {
    let mut page = Page::default();
    page.list("Faults that would go unnoticed", &run.survivors, |page, survivor| {
        page.line(2, PLAIN, &survivor.sentence);
    });
    page.paragraph(BOLD, &format!("{}%: {}.", run.caught.percent, run.caught.sentence));
    if run.equivalent > 0 {
        page.line(0, DIM, &format!("Not counted: {} proved to change nothing.", run.equivalent));
    }
    run.sampling.iter().for_each(|sampling| page.line(0, DIM, sampling));
    if !run.survivors.is_empty() {
        page.line(0, DIM, "`crossfoot generate --goal mutation` proposes tests that catch more.");
    }
    if let Some(least) = min_score.filter(|&least| !run.caught.reaches(least)) {
        page.paragraph(BAD, &format!("Fewer than the required {least}% of faults are caught."));
    }
    page.cut_short(run.cut_short);
    page.finish()
}
