//! Rules, a new period and the sign-off.

use crossfoot_session::commands::import::Imported;
use crossfoot_session::wire::{
    Challenge, ChallengeOutcome, Gap, Headlines, Movement, PeriodReview, Review, RuleList,
};

use super::entries::{FAILS, HOLDS, UNDECIDED, sign};
use super::page::{BAD, BOLD, DIM, GOOD, PLAIN, Page, SHOWN, WARN};

impl Page {
    pub(super) fn challenges(&mut self, challenges: &[Challenge]) {
        if challenges.is_empty() {
            self.paragraph(
                WARN,
                "There is no rule to try. `crossfoot rules` offers the workbook's own checks.",
            );
        }
        self.section(
            "Trying to break the rules",
            (challenges, challenges.len(), usize::MAX),
            |page, found| {
                let mark = match found.outcome {
                    ChallengeOutcome::Broken => FAILS,
                    ChallengeOutcome::Proved => HOLDS,
                    ChallengeOutcome::NoneFound | ChallengeOutcome::Unknown => UNDECIDED,
                };
                page.styled(2, [mark, (PLAIN, &format!("{}: {}", found.rule, found.sentence))]);
                for (n, example) in found.counterexamples.iter().enumerate() {
                    example.inputs.iter().for_each(|input| page.input(4, input));
                    page.line(6, PLAIN, &example.sentence);
                    example.gap.iter().filter(|_| n == 0).for_each(|gap| page.gap(gap));
                }
            },
        );
    }

    pub(super) fn void_sign_off(&mut self, review: &Review) {
        self.paragraph(BOLD, "The sign-off is void");
        self.styled(2, [FAILS, (PLAIN, &review.sentence)]);
        review.changes.iter().take(SHOWN).for_each(|change| self.line(4, PLAIN, change));
        self.more(4, review.changes.len().saturating_sub(SHOWN));
        review.later_statements.iter().take(SHOWN).for_each(|change| self.line(4, DIM, change));
        self.line(4, DIM, "Once the changes are reviewed, `crossfoot sign-off` signs it again.");
    }

    fn gap(&mut self, gap: &Gap) {
        self.line(6, PLAIN, &gap.sentence);
        if gap.periods.len() > 1 {
            let each: Vec<_> =
                gap.periods.iter().map(|p| format!("{}: {}", p.title, p.gap)).collect();
            self.line(6, DIM, &each.join("; "));
        }
        for line in gap.lines.iter().take(SHOWN / 2) {
            self.line(6, DIM, &format!("{}: {}", line.cell.title, line.sentence));
        }
    }

    fn lines(&mut self, heading: &str, lines: &[String], more: usize) {
        self.section(heading, (lines, lines.len() + more, usize::MAX), |page, line| {
            page.line(2, PLAIN, line)
        });
    }
}

pub fn rules(list: &RuleList) -> String {
    let mut page = Page::default();
    page.section("Rules", (&list.rules, list.rules.len(), usize::MAX), |page, rule| {
        page.styled(
            2,
            [sign(rule.state), (PLAIN, &rule.sentence), (DIM, &format!("  [{}]", rule.name))],
        );
        page.line(4, DIM, &rule.outcome);
        rule.gap.iter().for_each(|gap| page.gap(gap));
    });
    let offers = (&list.offers, list.offers.len(), usize::MAX);
    page.section("The workbook's own checks, which could be rules", offers, |page, offer| {
        page.styled(2, [if offer.holds { HOLDS } else { FAILS }, (PLAIN, &offer.sentence)]);
    });
    page.section(
        "Standard ties, which could be rules",
        (&list.ties, list.ties.len(), usize::MAX),
        |page, offer| {
            page.styled(2, [if offer.holds { HOLDS } else { FAILS }, (PLAIN, &offer.sentence)]);
        },
    );
    let advice = match (list.rules.is_empty(), list.offers.is_empty() && list.ties.is_empty()) {
        (true, true) => "There is no rule, and no check cell or tie was found to make one of.",
        (_, false) => "`--adopt FILE` writes a tests file with these checks as rules.",
        (false, true) => "`crossfoot test --search` tries to break them.",
    };
    page.paragraph(DIM, advice);
    page.finish()
}

/// With `all`, no list of rows is cut short.
pub fn period(headlines: &Headlines, review: &PeriodReview, all: bool) -> String {
    let (mut page, shown) = (Page::default(), if all { usize::MAX } else { SHOWN });
    match &review.comparison {
        None => page.headlines(headlines),
        Some(found) => {
            found.bridges.iter().for_each(|bridge| page.bridge(bridge));
            page.cut_short(found.cut_short);
            let changes = (
                &found.logic_changes,
                found.logic_changes.len() + found.more_formula_changes,
                usize::MAX,
            );
            page.section("Formulas that changed", changes, |page, change| {
                page.line(2, PLAIN, &change.sentence);
                if !change.before.is_empty() || !change.after.is_empty() {
                    page.pieces("was  ", &change.before, BAD);
                    page.pieces("is   ", &change.after, GOOD);
                }
            });
        }
    }
    let bad = (&review.bad_values, review.bad_values.len() + review.more_bad_values, usize::MAX);
    page.section("Bad values", bad, |page, value| {
        page.styled(2, [FAILS, (PLAIN, &value.sentence)])
    });
    page.list("Failing, or could not run", &review.other_failing, Page::failure);
    if let Some(found) = &review.comparison {
        page.section(
            "New rows",
            (&found.new_rows, found.new_rows.len() + found.more_new_rows, shown),
            |page, row| {
                page.line(2, PLAIN, &format!("{} ({})", row.sentence, row.cell.address));
            },
        );
        let missing =
            (&found.missing_rows, found.missing_rows.len() + found.more_missing_rows, shown);
        page.section("Missing rows", missing, |page, row| page.line(2, PLAIN, row));
        let is_bridged = |it: &&Movement| found.bridges.iter().any(|bridge| bridge.cell == it.cell);
        let others: Vec<_> = found.movements.iter().filter(|it| !is_bridged(it)).collect();
        page.list("Largest other movements", &others, |page, movement| page.movement(2, movement));
    }
    let untested = (&review.untested, review.untested.len() + review.more_untested, shown);
    page.section("On a path that was never tested", untested, Page::remark);
    let alone = "There is no earlier period to compare with. Name its file with --since.";
    page.paragraph(DIM, review.comparison.as_ref().map_or(alone, |found| &found.sentence));
    for rerun in &review.reruns {
        page.line(
            0,
            if rerun.done == rerun.total { GOOD } else { BAD },
            &format!("{}.", rerun.sentence),
        );
    }
    if review.reruns.is_empty() {
        page.line(0, WARN, &review.tally.sentence);
    }
    page.styled(0, [(BOLD, "Logic: "), (PLAIN, &review.logic.sentence)]);
    page.styled(0, [(BOLD, "Figures: "), (PLAIN, &review.figures.sentence)]);
    page.finish()
}

pub fn import(imported: &Imported) -> String {
    let mut page = Page::default();
    page.section(
        "Conflicts",
        (&imported.conflicts, imported.conflicts.len(), usize::MAX),
        |page, conflict| {
            page.styled(2, [(DIM, "mine    "), (PLAIN, &conflict.mine)]);
            page.styled(2, [(DIM, "theirs  "), (PLAIN, &conflict.theirs)]);
        },
    );
    imported.sentences.iter().for_each(|sentence| page.paragraph(BOLD, sentence));
    if imported.tests_file.is_none() {
        page.paragraph(WARN, "Nothing was imported. Choose with --prefer mine or --prefer theirs, or import in the pane to choose one by one.");
    }
    page.finish()
}

pub fn review(review: &Review) -> String {
    let mut page = Page::default();
    page.lines("Still open", &review.outstanding, 0);
    if let Some(since) = &review.since {
        page.lines(&format!("Changed since the sign-off by {since}"), &review.changes, 0);
    }
    page.paragraph(BOLD, &review.sentence);
    review
        .file_sha256
        .iter()
        .for_each(|hash| page.line(0, DIM, &format!("SHA-256 of the file: {hash}")));
    page.finish()
}
