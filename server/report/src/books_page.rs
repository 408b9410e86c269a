//! Several workbooks as one page: the ranking, and then a part for each.

use crossfoot_session::commands::audit::Audit;
use crossfoot_session::commands::books::{self, Book, Rank};
use crossfoot_session::commands::test::TestRun;
use crossfoot_session::wire::{FindingLevel, Overview, TestState};

use crate::html::{page, table};
use crate::markup::Escaped;
use crate::overview_page;
use crate::text::{FIRST_LOOK_ONLY, TESTS_BESIDE, value_of};

pub fn audits_html(all: &[Book<Audit>]) -> String {
    ranked("first look", FIRST_LOOK_ONLY, all, |audit| {
        let of = |level: FindingLevel, heading: &str| {
            let findings =
                audit.findings.iter().map(|entry| &entry.finding).filter(|it| it.level == level);
            let rows = findings.map(|it| {
                vec![
                    it.title.clone(),
                    it.heading.clone(),
                    it.why.clone(),
                    it.effect.clone().unwrap_or_default(),
                ]
            });
            table(heading, &["Cells", "Finding", "Why", "Effect"], rows.collect())
        };
        format!(
            "<p>{}</p>\n{}{}",
            Escaped(&audit.sentence),
            of(FindingLevel::Warning, "Probably wrong"),
            of(FindingLevel::Note, "Notes")
        )
    })
}

pub fn test_runs_html(all: &[Book<TestRun>]) -> String {
    ranked("test report", TESTS_BESIDE, all, |run| {
        let open = run.checks().into_iter().filter(|check| check.state != TestState::Passed);
        let open = table(
            "Failing, or could not run",
            &["Check", "Result"],
            open.map(|it| vec![it.name, it.sentence]).collect(),
        );
        format!("<p>{}.</p>\n{open}", Escaped(&run.summary.tested.sentence))
    })
}

pub fn overviews_html(all: &[Book<Overview>]) -> String {
    ranked(
        "model overview",
        "It describes the workbooks, and checks nothing.",
        all,
        overview_page::sections,
    )
}

fn ranked<T>(what: &str, note: &str, all: &[Book<T>], part: impl Fn(&T) -> String) -> String {
    let class = |rank: Rank| if rank == Rank::Broken { "failed" } else { "none" };
    let row = |(number, book): (usize, &Book<T>)| {
        let first = book.concern().and_then(|concern| concern.headlines.figures.first());
        let headline = first
            .map(|figure| format!("{}: {}", figure.cell.title, value_of(figure)))
            .unwrap_or_default();
        let (path, sentence) = (Escaped(&book.path), book.sentence());
        format!(
            "<tr><td><a href=\"#book-{number}\">{path}</a></td><td>{}</td><td>{}</td></tr>\n",
            Escaped(&sentence),
            Escaped(&headline)
        )
    };
    let section = |(number, book): (usize, &Book<T>)| {
        let details = book.outcome.as_ref().map(|(found, concern)| {
            let broken = concern
                .first_error
                .iter()
                .chain(&concern.broken_checks)
                .map(|line| format!("<p>✗ {}</p>\n", Escaped(line)));
            broken.collect::<String>()
                + &overview_page::headlines(&concern.headlines)
                + &part(found)
        });
        format!(
            "<section id=\"book-{number}\">\n<h1>{}</h1>\n<p class=\"verdict {}\">{}</p>\n{}</section>\n",
            Escaped(&book.path),
            class(book.rank()),
            Escaped(&book.sentence()),
            details.unwrap_or_default()
        )
    };
    let body = format!(
        "<p class=\"verdict {}\">{}</p>\n<table>\n<tr><th>Workbook</th><th>Standing</th><th>Headline</th></tr>\n{}</table>\n{}",
        all.first().map_or("none", |worst| class(worst.rank())),
        books::summary(all),
        all.iter().enumerate().map(row).collect::<String>(),
        all.iter().enumerate().map(section).collect::<String>(),
    );
    page("Workbooks, the most worrying first", what, note, &body)
}
