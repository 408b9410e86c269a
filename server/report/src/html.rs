//! One self-contained page on a review as it stands, and the parts that all pages share. No page
//! has scripts or loads anything.

use crossfoot_session::commands::report::Report;
use crossfoot_session::wire::{Review, ReviewState};

use crate::heat_map::heat_map;
use crate::markup::Escaped;
use crate::text::PROOF_CUT_SHORT;
use crate::{overview_page, record_page};

/// The most rows that a list of a report shows.
const LONGEST_LIST: usize = 500;
const LEGEND: &str = r#"<p class="legend"><span class="untested">Not tested</span><span class="partly-1">A little</span><span class="partly-2">Under half</span><span class="partly-3">Over half</span><span class="partly-4">Mostly</span><span class="tested">Fully tested</span> ✓ checked and right, ✗ checked and wrong</p>
"#;

pub fn html(Report { run, review, account, overview, maps }: &Report) -> String {
    let cut_short = if run.cut_short {
        format!("<p class=\"note\">{PROOF_CUT_SHORT}</p>\n")
    } else {
        String::new()
    };
    let body = [
        record_page::opening(account),
        cut_short,
        sign_off(review),
        record_page::parts(account),
        overview_page::sections(overview),
        format!("<h2>Heat maps</h2>\n{LEGEND}{}", maps.iter().map(heat_map).collect::<String>()),
    ];
    let note = format!(
        "It shows the workbook as it is now, and is not the record of a sign-off. {}",
        record_page::TESTED
    );
    page(&run.name, "report", &note, &body.concat())
}

fn sign_off(review: &Review) -> String {
    let class = if review.state == ReviewState::Changed { "failed" } else { "none" };
    let changes = review
        .later_changes
        .iter()
        .map(|it| vec![it.sentence.clone(), it.effect.clone().unwrap_or_default()]);
    let facts = [("Note", review.note.clone())]
        .into_iter()
        .chain(record_page::hashes(&review.file_sha256, &review.contents_sha256));
    [
        format!("<p class=\"verdict {class}\">{}</p>\n", Escaped(&review.sentence)),
        record_page::particulars(facts),
        table(
            "Changes to the workbook since the sign-off",
            &["Change", "Effect"],
            changes.collect(),
        ),
        table(
            "Changes to the checks since the sign-off",
            &["Change"],
            review.later_statements.iter().map(|it| vec![it.clone()]).collect(),
        ),
    ]
    .concat()
}

/// `what` and `note` are our own words, and `body` is HTML.
pub fn page(name: &str, what: &str, note: &str, body: &str) -> String {
    page_of_version(env!("CARGO_PKG_VERSION"), name, what, note, body)
}

pub fn page_of_version(version: &str, name: &str, what: &str, note: &str, body: &str) -> String {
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
        version = Escaped(version),
    )
}

/// Nothing if there are no rows.
pub fn table(heading: &str, columns: &[&str], rows: Vec<Vec<String>>) -> String {
    match rows.len() {
        0 => String::new(),
        total => format!(
            "<h2>{heading} ({total})</h2>\n{}",
            grid(columns, &rows[..total.min(LONGEST_LIST)], total)
        ),
    }
}

/// The first `rows` of `total`.
pub fn grid(columns: &[impl AsRef<str>], rows: &[Vec<String>], total: usize) -> String {
    let header: String =
        columns.iter().map(|column| format!("<th>{}</th>", Escaped(column.as_ref()))).collect();
    let row = |cells: &Vec<String>| {
        let cells: String =
            cells.iter().map(|text| format!("<td>{}</td>", Escaped(text))).collect();
        format!("<tr>{cells}</tr>\n")
    };
    let rest = match total.saturating_sub(rows.len()) {
        0 => String::new(),
        rest => format!("<p class=\"note\">And {rest} more.</p>\n"),
    };
    format!(
        "<table>\n<thead><tr>{header}</tr></thead>\n{}</table>\n{rest}",
        rows.iter().map(row).collect::<String>()
    )
}
