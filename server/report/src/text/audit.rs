//! The reports of `audit`, `baseline` and `check`.

use crossfoot_session::commands::audit::{Audit, AuditEntry};
use crossfoot_session::commands::baseline::NewBaseline;
use crossfoot_session::commands::check::{BaselineCheck, FormulaChange};
use crossfoot_session::counted;
use crossfoot_session::wire::{FindingLevel, Invariant};

use super::entries::DETAILS_SHOWN;
use super::page::{BAD, BOLD, DIM, GOOD, PLAIN, Page, SHOWN, WARN};

/// With `all`, no list is cut short.
pub fn audit(audit: &Audit, all: bool) -> String {
    let mut page = Page::default();
    page.headlines(&audit.concern.headlines);
    for (heading, level, shown) in
        [("Probably wrong", FindingLevel::Warning, SHOWN), ("Notes", FindingLevel::Note, SHOWN / 2)]
    {
        let entries: Vec<_> =
            audit.findings.iter().filter(|entry| entry.finding.level == level).collect();
        let shown = if all { usize::MAX } else { shown };
        page.section(heading, (&entries, entries.len(), shown), |page, entry| page.finding(entry));
    }
    page.list("Not vouched for", &audit.unexamined, |page, what| page.line(2, DIM, what));
    page.paragraph(BOLD, &audit.sentence);
    if audit.warnings == 0 {
        page.line(
            0,
            DIM,
            "`crossfoot generate --goal steps` asks about the formulas that matter most.",
        );
    }
    if audit.dismissed > 0 {
        page.line(0, DIM, &format!("Not listed: {} dismissed in the tests file.", audit.dismissed));
    }
    if !all && (audit.warnings > SHOWN || audit.findings.len() - audit.warnings > SHOWN / 2) {
        page.line(0, DIM, "--all lists every finding.");
    }
    page.finish()
}

pub fn baseline(baseline: &NewBaseline, all: bool) -> String {
    let (mut page, count) = (Page::default(), baseline.invariants.len());
    let shown = if all { usize::MAX } else { 2 * SHOWN };
    page.section("What holds", (&baseline.invariants, count, shown), |page, invariant| {
        page.invariant(PLAIN, invariant)
    });
    let from = if baseline.versions > 1 {
        format!(" from {} versions", baseline.versions)
    } else {
        String::new()
    };
    page.paragraph(
        BOLD,
        &format!("Learnt {}{from}, and recorded the formulas.", counted(count, "invariant")),
    );
    page.finish()
}

pub fn baseline_check(check: &BaselineCheck, all: bool) -> String {
    let (mut page, shown) = (Page::default(), if all { usize::MAX } else { SHOWN });
    page.headline_moves(&check.headlines);
    page.section(
        "No longer true",
        (&check.violations, check.violations.len(), shown),
        |page, violation| {
            let invariant = &violation.invariant;
            page.invariant(BAD, invariant);
            let listed = invariant.breaches.len().min(if all { usize::MAX } else { DETAILS_SHOWN });
            for breach in &invariant.breaches[..listed] {
                page.line(5, PLAIN, &breach.sentence);
            }
            page.more(5, invariant.broken - listed);
        },
    );
    page.section(
        "Formulas that changed",
        (&check.changes, check.changes.len(), shown),
        Page::change,
    );
    let lost = (&check.lost, check.lost.len(), shown);
    page.section("Not checked, since their cells are gone", lost, |page, sentence| {
        page.line(2, WARN, sentence)
    });
    let (style, verdict) = match check.violations.len() {
        0 if check.checked == 0 => (WARN, "No invariant was checked".to_owned()),
        0 => (
            if check.tally().is_pass() { GOOD } else { WARN },
            format!("None of {} is broken", counted(check.checked, "invariant")),
        ),
        count => (BAD, format!("{count} of {} broken", counted(check.checked, "invariant"))),
    };
    let changes = match check.changes.len() {
        0 => "no formula changed".to_owned(),
        count => format!("{} to formulas", counted(count, "change")),
    };
    page.paragraph(style, &format!("{verdict}; {changes}."));
    if check.unknown > 0 {
        page.line(
            0,
            WARN,
            &format!(
                "{} left out, since the values cannot be computed.",
                counted(check.unknown, "check")
            ),
        );
    }
    page.finish()
}

impl Page {
    fn invariant(&mut self, style: anstyle::Style, invariant: &Invariant) {
        self.styled(
            2,
            [(style, invariant.sentence.as_str()), (DIM, &format!("  {}", invariant.address))],
        );
    }

    fn finding(&mut self, AuditEntry { finding, .. }: &AuditEntry) {
        let style = if finding.level == FindingLevel::Warning { WARN } else { PLAIN };
        let title = format!("{}: ", finding.title);
        self.styled(
            2,
            [
                (BOLD, title.as_str()),
                (style, &finding.heading),
                (DIM, &format!("  [{}]", finding.rule)),
            ],
        );
        self.line(5, PLAIN, &finding.why);
        if let Some(fix) = &finding.fix {
            self.pieces("from ", &fix.before, BAD);
            self.pieces("to   ", &fix.after, GOOD);
        }
        finding.effect.iter().for_each(|effect| self.line(5, DIM, effect));
        self.moves(&finding.moves, finding.more_moves);
    }

    fn change(&mut self, change: &FormulaChange) {
        self.line(2, PLAIN, &change.sentence);
        if change.kind != "added" {
            self.pieces("was  ", &change.before, BAD);
        }
        if change.kind != "deleted" {
            self.pieces("is   ", &change.after, GOOD);
        }
        match change.more_moves {
            Some(_) if change.moves.is_empty() => {
                self.line(5, DIM, "It moved no output on the present inputs.")
            }
            Some(more) => {
                self.line(
                    5,
                    DIM,
                    &format!("It moved {}.", counted(change.moves.len() + more, "output")),
                );
                self.moves(&change.moves, more);
            }
            None => {}
        }
    }
}
