//! One self-contained page for whoever signs a workbook off. It has no scripts and loads nothing.

use crossfoot_session::commands::record::Record;
use crossfoot_session::commands::test::TestRun;
use crossfoot_session::wire::{
    Case, CaseState, ChangedInput, Finding, FindingLevel, Level, Review, ReviewState, Rule,
    TallyState, TestEntry, TestState,
};

use crate::heat_map::heat_map;
use crate::markup::Escaped;
use crate::overview_page;
use crate::text::PROOF_CUT_SHORT;

/// The most rows that a list of the report shows.
const LONGEST_LIST: usize = 500;

const TEST_COLUMNS: [&str; 6] = ["Test", "Result", "Inputs", "Tolerance", "By", "Note"];
const FINDING_COLUMNS: [&str; 4] = ["Cells", "Level", "Finding", "Why"];
const LEGEND: &str = r#"<p class="legend"><span class="untested">Not tested</span><span class="partly-1">A little</span><span class="partly-2">Under half</span><span class="partly-3">Over half</span><span class="partly-4">Mostly</span><span class="tested">Fully tested</span> ✓ checked and right, ✗ checked and wrong</p>
"#;

pub fn html(report: &Record) -> String {
    let Record {
        run,
        review,
        overview,
        rules,
        open_findings,
        accepted_findings,
        waived,
        opaque,
        maps,
    } = report;
    let results = |passed| {
        let wanted = run
            .results
            .iter()
            .filter(move |r| (r.state == TestState::Passed) == passed && !(passed && r.rule));
        wanted.map(result_row).collect()
    };
    let cases = |state| run.cases.cases.iter().filter(|c| c.state == state).map(case_row).collect();
    let opaque = opaque.cells.iter().map(|r| vec![r.cell.title.clone(), r.sentence.clone()]);
    let body = [
        overview_page::headlines(&run.headlines),
        record(review),
        verdict(run),
        levels(run),
        changes(review),
        table("Tests that need attention", &TEST_COLUMNS, results(false)),
        table("Open findings", &FINDING_COLUMNS, open_findings.iter().map(finding_row).collect()),
        table(
            "Accepted findings",
            &FINDING_COLUMNS,
            accepted_findings.iter().map(finding_row).collect(),
        ),
        table(
            "Rules",
            &["Rule", "What it asks", "Result", "Stated by"],
            rules.iter().map(|rule| rule_row(rule, run)).collect(),
        ),
        table("Formulas that Crossfoot cannot compute", &["Cell", "Why"], opaque.collect()),
        table(
            "Waived",
            &["Cell", "Path", "Reason given", "By"],
            waived.iter().map(case_row).collect(),
        ),
        overview_page::sections(overview),
        format!("<h2>Heat maps</h2>\n{LEGEND}{}", maps.iter().map(heat_map).collect::<String>()),
        table("Not tested", &["Cell", "Path"], cases(CaseState::Untested)),
        table("Paths that can never run", &["Cell", "Path", "Why"], cases(CaseState::Infeasible)),
        table("Tests that pass", &TEST_COLUMNS, results(true)),
    ];
    let note = "\"Tested\" means that a checked value rests on a path through the formulas. It does not mean correct.";
    page(&run.name, "sign-off record", note, &body.concat())
}

/// `what` and `note` are our own words, and `body` is HTML.
pub fn page(name: &str, what: &str, note: &str, body: &str) -> String {
    format!(
        r#"<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{name}: {what}</title>
<style>
{style}</style>
</head>
<body>
<h1>{name}</h1>
<p class="note">A {what} by Crossfoot {version}. {note}</p>
{body}</body>
</html>
"#,
        name = Escaped(name),
        style = include_str!("report.css"),
        version = env!("CARGO_PKG_VERSION"),
    )
}

fn record(review: &Review) -> String {
    let class = match review.state {
        ReviewState::Signed => "passed",
        ReviewState::Unsigned => "none",
        ReviewState::Changed => "failed",
    };
    let no_file = "None: the workbook was open in Excel, or was edited after it was read";
    let outstanding = if review.outstanding.is_empty() {
        "Nothing".to_owned()
    } else {
        review.outstanding.join("; ")
    };
    let facts = [
        ("Note", review.note.as_deref()),
        ("Still open", Some(outstanding.as_str())),
        ("SHA-256 of the file", Some(review.file_sha256.as_deref().unwrap_or(no_file))),
        ("SHA-256 of the cells' contents", Some(review.contents_sha256.as_str())),
    ];
    let row = |(name, text): (&str, Option<&str>)| {
        Some(format!("<tr><th>{name}</th><td>{}</td></tr>\n", Escaped(text?)))
    };
    let rows: String = facts.into_iter().filter_map(row).collect();
    format!(
        "<p class=\"verdict {class}\">{}</p>\n<table class=\"record\">\n{rows}</table>\n",
        Escaped(&review.sentence)
    )
}

fn changes(review: &Review) -> String {
    let Some(since) = &review.since else { return String::new() };
    let heading = format!("Changed since the sign-off by {}", Escaped(since));
    match &review.changes[..] {
        [] => format!("<h2>{heading}</h2>\n<p>Nothing.</p>\n"),
        all => {
            table(&heading, &["Change"], all.iter().map(|change| vec![change.clone()]).collect())
        }
    }
}

fn finding_row(finding: &Finding) -> Vec<String> {
    let level = if finding.level == FindingLevel::Warning { "Probably wrong" } else { "Note" };
    vec![finding.title.clone(), level.to_owned(), finding.heading.clone(), finding.why.clone()]
}

fn rule_row(rule: &Rule, run: &TestRun) -> Vec<String> {
    let mut result = rule.outcome.clone();
    if let Some(tried) = run.challenges.iter().flatten().find(|tried| tried.rule == rule.name) {
        let inputs = tried.counterexamples.iter().filter_map(|found| listed(&found.inputs));
        let inputs = inputs.collect::<Vec<_>>().join(", or ");
        result += &format!(" Looking for a counterexample: {} {inputs}", tried.sentence);
    }
    vec![rule.name.clone(), rule.sentence.clone(), result, rule.by.clone().unwrap_or_default()]
}

fn listed(inputs: &[ChangedInput]) -> Option<String> {
    let each = inputs.iter().map(|input| format!("{} = {}", input.cell.title, input.text));
    each.reduce(|all, input| format!("{all}; {input}"))
}

fn verdict(run: &TestRun) -> String {
    let tally = run.tally();
    let (class, sign) = match tally.state {
        TallyState::Passed => ("passed", "✓ "),
        TallyState::Failed => ("failed", "✗ "),
        TallyState::Incomplete | TallyState::Empty => ("none", ""),
    };
    let cut_short = if run.cut_short {
        format!("<p class=\"note\">{PROOF_CUT_SHORT}</p>\n")
    } else {
        String::new()
    };
    format!("<p class=\"verdict {class}\">{sign}{}</p>\n{cut_short}", tally.sentence)
}

fn levels(run: &TestRun) -> String {
    let card =
        |level: &Level| format!("<p><b>{}%</b>{}</p>", level.percent, Escaped(&level.sentence));
    let unmeasured = || "<p><b>–</b>Faults caught: not measured</p>".to_owned();
    let caught = run.summary.caught.as_ref().map_or_else(unmeasured, card);
    let (checked, tested) = (card(&run.summary.checked), card(&run.summary.tested));
    let figures = Escaped(&run.summary.figures.sentence);
    format!(
        "<div class=\"levels\">{checked}{tested}{caught}</div>\n<p class=\"note\">{figures}. The other tests ran on the inputs that they were made with.</p>\n"
    )
}

fn result_row(result: &TestEntry) -> Vec<String> {
    let mut inputs = listed(&result.inputs).unwrap_or_else(|| "As on the sheet".to_owned());
    if result.more_inputs > 0 {
        inputs += &format!("; and {} more", result.more_inputs);
    }
    let tolerance = result.tolerance.filter(|&room| room > 0.0).map(|room| format!("± {room}"));
    let rest = [tolerance, result.by.clone(), result.note.clone()].map(Option::unwrap_or_default);
    [result.name.clone(), result.sentence.clone(), inputs].into_iter().chain(rest).collect()
}

fn case_row(case: &Case) -> Vec<String> {
    [&case.cell.title, &case.sentence]
        .into_iter()
        .chain(&case.reason)
        .chain(&case.by)
        .cloned()
        .collect()
}

pub fn table(heading: &str, columns: &[&str], rows: Vec<Vec<String>>) -> String {
    if rows.is_empty() {
        return String::new();
    }
    let header: String = columns.iter().map(|column| format!("<th>{column}</th>")).collect();
    let row = |cells: &Vec<String>| {
        let cells: String =
            cells.iter().map(|text| format!("<td>{}</td>", Escaped(text))).collect();
        format!("<tr>{cells}</tr>\n")
    };
    let body: String = rows.iter().take(LONGEST_LIST).map(row).collect();
    let rest = match rows.len().saturating_sub(LONGEST_LIST) {
        0 => String::new(),
        rest => format!("<p class=\"note\">And {rest} more.</p>\n"),
    };
    format!(
        "<h2>{heading} ({})</h2>\n<table>\n<tr>{header}</tr>\n{body}</table>\n{rest}",
        rows.len()
    )
}
