//! The headlines, the report of `overview`, and several workbooks at once.

use crossfoot_session::commands::books::{self, Book, Rank};
use crossfoot_session::counted;
use crossfoot_session::wire::{Figure, Headlines, Movement, Overview, Swing, Tornado};

use super::entries::{DETAILS_SHOWN, FAILS, UNDECIDED, sign};
use super::page::{BOLD, DIM, PLAIN, Page, SHOWN};

/// The characters to each side of a tornado's axis.
const ARM: usize = 10;

pub fn value_of(figure: &Figure) -> &str {
    figure.value.as_ref().map_or("cannot be computed", |shown| &shown.text)
}

pub fn heading_of(headlines: &Headlines) -> &'static str {
    if headlines.named { "Headlines" } else { "Headlines, as proposed" }
}

impl Page {
    fn figure(&mut self, indent: usize, figure: &Figure) {
        self.styled(
            indent,
            [(PLAIN, format!("{}: ", figure.cell.title).as_str()), (BOLD, value_of(figure))],
        );
    }

    pub(super) fn headlines(&mut self, headlines: &Headlines) {
        let all = (&headlines.figures, headlines.figures.len(), usize::MAX);
        self.section(heading_of(headlines), all, |page, figure| page.figure(2, figure));
    }

    pub(super) fn headline_moves(&mut self, moves: &[Movement]) {
        self.section("Headlines", (moves, moves.len(), usize::MAX), |page, moved| {
            match moved.from == moved.to {
                true => {
                    page.line(2, PLAIN, &format!("{}: stays at {}", moved.cell.title, moved.to))
                }
                false => page.movement(2, moved),
            }
        });
    }

    fn tornado(&mut self, Tornado { headline, drivers, sentence }: &Tornado, shown: usize) {
        self.paragraph(BOLD, &format!("What moves {}", headline.cell.title));
        let swings =
            drivers.iter().take(shown).flat_map(|driver| [&driver.lowered, &driver.raised]);
        let width = swings.map(|swing| swing.text.chars().count()).max().unwrap_or(0);
        for driver in drivers.iter().take(shown) {
            let (lowered, raised) = (&driver.lowered, &driver.raised);
            let arm = |side: f64| {
                let length =
                    |swing: &Swing| (side * swing.share * ARM as f64).max(0.0).ceil() as usize;
                if length(raised) >= length(lowered) {
                    "█".repeat(length(raised))
                } else {
                    "░".repeat(length(lowered))
                }
            };
            let (left, right, title) = (arm(-1.0), arm(1.0), &driver.input.title);
            self.line(
                2,
                PLAIN,
                &format!(
                    "░ {:>width$}  █ {:>width$}  {left:>ARM$}│{right:<ARM$}  {title}",
                    lowered.text, raised.text
                ),
            );
        }
        self.more(2, drivers.len().saturating_sub(shown));
        self.line(
            2,
            DIM,
            &if drivers.is_empty() {
                sentence.clone()
            } else {
                sentence.replacen(" lower", " lower (░)", 1).replacen(" higher", " higher (█)", 1)
            },
        );
    }
}

/// A report with the headlines before it.
pub fn led_by(headlines: &Headlines, report: &str) -> String {
    let mut page = Page::default();
    page.headlines(headlines);
    format!("{}{}{report}", page.finish(), if headlines.figures.is_empty() { "" } else { "\n" })
}

/// With `all`, no list is cut short.
pub fn overview(found: &Overview, all: bool) -> String {
    let (mut page, shown) = (Page::default(), if all { usize::MAX } else { SHOWN });
    page.headlines(&found.headlines);
    page.section(
        "The workbook's own checks",
        (&found.checks, found.checks.len(), shown),
        |page, check| {
            page.styled(2, [sign(check.state), (PLAIN, &check.sentence)]);
        },
    );
    let charts = if all || found.headlines.named { usize::MAX } else { 1 };
    found.tornadoes.iter().take(charts).for_each(|chart| page.tornado(chart, shown));
    page.section(
        "Inputs",
        (&found.inputs, found.inputs.len() + found.more_inputs, shown),
        |page, input| {
            page.line(2, PLAIN, &format!("{}: {}", input.title, input.text));
        },
    );
    let outputs = (&found.outputs, found.outputs.len() + found.more_outputs, shown / 2);
    page.section("Other results", outputs, |page, figure| page.figure(2, figure));
    if found.sheets.len() > 1 {
        page.section(
            "Sheets",
            (&found.sheets, found.sheets.len(), shown.saturating_mul(2)),
            |page, sheet| {
                let reads: Vec<_> = sheet.reads.iter().map(|link| link.name.as_str()).collect();
                let reads = if reads.is_empty() {
                    String::new()
                } else {
                    format!(" ← {}", reads.join(", "))
                };
                let about = format!(
                    "  {}{}",
                    counted(sheet.formulas, "formula"),
                    if sheet.hidden { ", hidden" } else { "" }
                );
                page.styled(2, [(PLAIN, format!("{}{reads}", sheet.name).as_str()), (DIM, &about)]);
            },
        );
    }
    let advice = match (found.headlines.figures.is_empty(), found.headlines.named) {
        (true, _) => "No formula gives a figure, so there is no headline.",
        (_, false) => {
            "--headline CELL names a figure that matters. An overview checks nothing: `crossfoot audit` takes a first look."
        }
        (_, true) => "An overview checks nothing: `crossfoot audit` takes a first look.",
    };
    page.paragraph(DIM, advice);
    page.finish()
}

/// `details` gives a sentence for each thing that the command found in a workbook.
pub fn books<T>(all: &[Book<T>], details: impl Fn(&T) -> Vec<String>, caveat: &str) -> String {
    let mut page = Page::default();
    for book in all {
        let mark = match book.rank() {
            Rank::Broken => FAILS,
            Rank::Doubtful | Rank::Unreadable => UNDECIDED,
            Rank::Quiet => (PLAIN, "  "),
        };
        page.styled(0, [mark, (BOLD, &book.path), (PLAIN, &format!(": {}", book.sentence()))]);
        let Ok((found, concern)) = &book.outcome else { continue };
        let headlines = concern.headlines.figures.iter().take(if concern.headlines.named {
            usize::MAX
        } else {
            1
        });
        headlines.for_each(|figure| page.figure(4, figure));
        let lines: Vec<String> = concern
            .first_error
            .iter()
            .chain(&concern.broken_checks)
            .cloned()
            .chain(details(found))
            .collect();
        lines.iter().take(DETAILS_SHOWN).for_each(|line| page.line(4, DIM, line));
        page.more(4, lines.len().saturating_sub(DETAILS_SHOWN));
    }
    page.paragraph(BOLD, &books::summary(all));
    page.line(0, DIM, caveat);
    page.finish()
}
