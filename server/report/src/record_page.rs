//! The record of a sign-off as one page. It rests on nothing but the record, so it is the same each time.

use crossfoot_session::commands::sign_off::{Account, Listing, Outcome, Record};

use crate::html::{grid, page_of_version};
use crate::markup::Escaped;

pub const TESTED: &str = "\"Tested\" means that a checked value rests on a path through the formulas. It does not mean correct.";

pub fn record_html(record: &Record) -> String {
    let signer = record.by.to_string();
    let (preparer, reviewer) = match &record.prepared_by {
        Some(preparer) => (preparer.to_string(), signer),
        None => (signer, "Nobody had, when this record was made".to_owned()),
    };
    let facts = [
        ("Signed off as preparer by", Some(preparer)),
        ("Signed off as reviewer by", Some(reviewer)),
        ("Reason for signing", record.reason.clone()),
        ("Note", record.note.clone()),
    ];
    let facts =
        particulars(facts.into_iter().chain(hashes(&record.file_sha256, &record.contents_sha256)));
    let note = format!(
        "It shows the workbook and its checks at the moment of signing. Names are not verified. {TESTED}"
    );
    page_of_version(
        &record.version,
        &record.workbook,
        "sign-off record",
        &note,
        &[opening(&record.account), facts, parts(&record.account)].concat(),
    )
}

/// The headlines and the verdict.
pub fn opening(account: &Account) -> String {
    let card = |(title, value): &(String, String)| {
        format!("<p><b>{}</b>{}</p>", Escaped(value), Escaped(title))
    };
    let headlines = match account.headlines.iter().map(card).collect::<String>() {
        cards if cards.is_empty() => cards,
        cards => format!(
            "<h2>Headlines{}</h2>\n<div class=\"levels\">{cards}</div>\n",
            if account.are_headlines_named { "" } else { ", as proposed" }
        ),
    };
    let (class, sign) = match account.outcome {
        Outcome::Clear => ("passed", "✓ "),
        Outcome::Failed => ("failed", "✗ "),
        Outcome::Incomplete => ("none", ""),
    };
    format!("{headlines}<p class=\"verdict {class}\">{sign}{}</p>\n", Escaped(&account.verdict))
}

pub fn hashes(file: &Option<String>, contents: &str) -> [(&'static str, Option<String>); 2] {
    let no_file =
        || "None: the workbook was open in Excel, or was edited after it was read".to_owned();
    [
        ("SHA-256 of the file", Some(file.clone().unwrap_or_else(no_file))),
        ("SHA-256 of the cells' contents", Some(contents.to_owned())),
    ]
}

pub fn particulars(facts: impl Iterator<Item = (&'static str, Option<String>)>) -> String {
    let row = |(name, text): (&str, Option<String>)| {
        Some(format!("<tr><th>{name}</th><td>{}</td></tr>\n", Escaped(&text?)))
    };
    format!("<table class=\"record\">\n{}</table>\n", facts.filter_map(row).collect::<String>())
}

pub fn parts(account: &Account) -> String {
    let listing = |it: &Listing| {
        format!("<h3>{}</h3>\n{}", Escaped(&it.heading), grid(&it.columns, &it.rows, it.total))
    };
    // An auditor wants to read that nothing was accepted, but needs no heading for no changes.
    let parts = [
        ("What is open", &account.open, false),
        ("What was checked", &account.checked, true),
        ("What was not checked", &account.unchecked, true),
        ("What was accepted, and by whom", &account.accepted, true),
        ("What had changed", &account.changed, false),
    ];
    let part = |(heading, listings, is_always_said): (&str, &Vec<Listing>, bool)| match listings
        .iter()
        .map(listing)
        .collect::<String>()
    {
        body if !body.is_empty() => format!("<h2>{heading}</h2>\n{body}"),
        _ if is_always_said => format!("<h2>{heading}</h2>\n<p>Nothing.</p>\n"),
        nothing => nothing,
    };
    parts.map(part).concat()
}
