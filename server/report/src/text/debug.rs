//! The reports of `debug` and `explain`.

use crossfoot_session::commands::debug::Diagnosis;
use crossfoot_session::counted;
use crossfoot_session::wire::{Conclusion, Explanation, Fix, Standing};

use super::entries::DETAILS_SHOWN;
use super::page::{BAD, BOLD, DIM, GOOD, PLAIN, Page, SHOWN, WARN};

const SUSPECTS_SHOWN: usize = 5;

/// Parts of a formula wider than this do not push the column of values further right.
const PART_WIDTH: usize = 48;

/// Plugs and coincidences are only counted, unless `shows_all`.
pub fn diagnosis(found: &Diagnosis, shows_all: bool) -> String {
    let mut page = Page::default();
    page.list("Your figures, as they were read", &found.readings, Page::remark);
    page.unmatched(found.unmatched.as_deref());
    page.list("Failing", &found.failing, Page::failure);
    page.list("In the data, or in how it is shown", &found.causes, |page, cause| {
        page.line(2, BOLD, &cause.title);
        page.line(5, PLAIN, &cause.sentence);
    });
    let Some(verdict) = found.verdict else {
        let sentence = match (found.tests, found.failing.len()) {
            (0, _) => {
                "Nothing to go on. Say what is wrong with --expect CELL=VALUE or --wrong CELL."
                    .into()
            }
            (tests, 0) => {
                format!("Nothing to fix: {} run, and none fails.", counted(tests, "test"))
            }
            _ => "No fix can be confirmed for values that cannot be computed.".into(),
        };
        page.paragraph(PLAIN, &sentence);
        page.tried(found);
        return page.finish();
    };
    page.list("Marks that contradict each other", &found.suspects.contradictions, Page::remark);
    page.tried(found);
    page.paragraph(if verdict == Conclusion::Likely { GOOD } else { WARN }, &found.sentence);
    page.list("What drives the figure", &found.drivers, |page, driver| {
        page.line(2, PLAIN, &driver.sentence)
    });
    page.fixes("The likely fix", &found.fixes, Standing::Likely);
    let others =
        if verdict == Conclusion::Likely { "Other possibilities" } else { "Things to check" };
    page.fixes(others, &found.fixes, Standing::Possible);
    let suspects = (&found.suspects.suspects, found.suspects.total, SUSPECTS_SHOWN);
    page.section("Suspects", suspects, |page, suspect| {
        let title = format!("{:.2}  {}: ", suspect.score, suspect.cell.title);
        page.styled(2, [(PLAIN, title.as_str()), (DIM, &suspect.why)]);
    });
    if let Some(asked) = found.steps.first().or(found.question.as_ref()) {
        page.paragraph(BOLD, "To narrow it down: is this right?");
        page.proposal("     ", asked);
        page.how_to_answer(asked);
    }
    page.folded(found, shows_all);
    if shows_all || found.fixes.iter().any(|fix| fix.standing != Standing::Coincidence) {
        let more = if found.more_fixes && shows_all { " --limit shows more fixes." } else { "" };
        page.paragraph(
            DIM,
            &format!("--apply N --output NEW.xlsx writes a copy with fix N.{more}"),
        );
    }
    page.cut_short(found.cut_short);
    page.finish()
}

/// What to say beside a copy that was written with this fix; `None` if it is the likely one.
pub fn doubt(fix: &Fix) -> Option<String> {
    let odds = match fix.standing {
        Standing::Likely => None,
        Standing::Possible => Some("it is only one possibility"),
        _ if fix.plug => Some("it only bends a number to fit"),
        Standing::Coincidence => Some("it most likely fits by chance"),
    };
    let odds = odds
        .map(|why| format!("Check this fix before you use the copy: {why}. {}.", fix.confidence));
    let sentences: Vec<String> = odds.into_iter().chain(fix.doubts.iter().cloned()).collect();
    (!sentences.is_empty()).then(|| super::page::printable(&sentences.join(" ")))
}

impl Page {
    fn tried(&mut self, found: &Diagnosis) {
        self.list("Your change", found.tried.as_slice(), |page, fix| page.fix("     ", fix));
    }

    /// Those of one standing, each followed by the others that have its effect.
    fn fixes(&mut self, heading: &str, all: &[Fix], standing: Standing) {
        let numbered = || (1..).zip(all).map(|(number, fix)| (format!("{number:>3}. "), fix));
        let leaders: Vec<_> = numbered()
            .filter(|(_, fix)| fix.standing == standing && fix.alternative_to.is_none())
            .collect();
        self.section(heading, (&leaders, leaders.len(), usize::MAX), |page, (number, fix)| {
            page.fix(number, fix);
            for (number, other) in
                numbered().filter(|(_, it)| it.alternative_to.as_ref() == Some(&fix.key))
            {
                page.line(5, DIM, "Or, with the same effect:");
                page.steps(&number, other);
            }
        });
    }

    fn folded(&mut self, found: &Diagnosis, shows_all: bool) {
        if shows_all {
            self.fixes(
                "Changes that most likely fit by chance",
                &found.fixes,
                Standing::Coincidence,
            );
            return self.list("Rejected", &found.rejected, |page, fix| page.steps("     ", fix));
        }
        let is_shown = |fix: &Fix| fix.standing != Standing::Coincidence;
        let is_under_shown = |fix: &Fix| {
            found
                .fixes
                .iter()
                .any(|it| is_shown(it) && fix.alternative_to.as_ref() == Some(&it.key))
        };
        let folded =
            found.fixes.iter().filter(|fix| !is_shown(fix) && !is_under_shown(fix)).count();
        let counts = [(folded, "unlikely change"), (found.rejected.len(), "rejected change")];
        let parts: Vec<_> =
            counts.iter().filter(|it| it.0 > 0).map(|&(n, what)| counted(n, what)).collect();
        if !parts.is_empty() {
            self.paragraph(
                DIM,
                &format!("--all shows {} that would also fit.", parts.join(" and ")),
            );
        }
    }

    fn steps(&mut self, lead: &str, fix: &Fix) {
        let confidence = format!("  {}", fix.confidence);
        let style = if fix.standing == Standing::Likely { GOOD } else { WARN };
        for (n, step) in fix.steps.iter().enumerate() {
            let (lead, confidence) =
                if n == 0 { (lead, confidence.as_str()) } else { (" and ", "") };
            self.styled(0, [(PLAIN, lead), (BOLD, &step.title), (style, confidence)]);
            self.pieces("from ", &step.before, BAD);
            self.pieces("to   ", &step.after, GOOD);
        }
    }

    fn fix(&mut self, lead: &str, fix: &Fix) {
        self.steps(lead, fix);
        self.line(5, PLAIN, &fix.why);
        let is_likely = fix.standing == Standing::Likely;
        self.line(5, if fix.complete && is_likely { GOOD } else { PLAIN }, &fix.verdict);
        let mended = fix.satisfies.iter().filter(|_| !fix.complete);
        for test in fix.breaks.iter().chain(&fix.leaves).chain(mended).take(DETAILS_SHOWN) {
            self.line(7, WARN, &test.sentence);
        }
        fix.doubts.iter().for_each(|doubt| self.line(5, WARN, doubt));
        match fix.to_check.as_ref().filter(|_| !is_likely) {
            Some(check) => self.line(5, PLAIN, &check.sentence),
            None => self.moves(&fix.moves, fix.more_moves),
        }
    }
}

pub fn explanation(explained: &Explanation) -> String {
    let mut page = Page::default();
    match &explained.value {
        Some(value) => page.paragraph(BOLD, &format!("{} is {}", explained.cell.title, value.text)),
        None => page.paragraph(BOLD, &format!("{} cannot be computed", explained.cell.title)),
    }
    page.line(2, PLAIN, explained.formula.as_deref().unwrap_or("It has no formula of its own."));

    let widths = explained.steps.iter().map(|step| step.text.chars().count());
    let width = widths.filter(|&width| width <= PART_WIDTH).max().unwrap_or(0);
    page.section("Steps", (&explained.steps, explained.steps.len(), 10 * SHOWN), |page, step| {
        let label = step.cell.as_ref().and_then(|cell| cell.label.as_ref());
        let label = label.map(|label| format!("  {label}")).unwrap_or_default();
        let part = format!("{:width$}  → ", step.text);
        page.styled(2, [(PLAIN, part.as_str()), (BOLD, &step.value), (DIM, &label)]);
    });
    if explained.formula.is_some() && !explained.expression.is_empty() {
        page.paragraph(BOLD, "In terms of the inputs");
        page.line(2, PLAIN, &explained.expression);
    }
    page.list("Because", &explained.conditions, |page, condition| page.line(2, PLAIN, condition));
    let trail = (&explained.trail, explained.trail.len(), usize::MAX);
    page.section("Where it arises", trail, Page::remark);
    page.finish()
}
