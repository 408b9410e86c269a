//! Values to judge: generated tests, step checks and the questions of `debug`.

use crossfoot_session::commands::generate::Generation;
use crossfoot_session::counted;
use crossfoot_session::wire::{CaseState, Proposal};
use serde_json::json;

use super::page::{BOLD, DIM, PLAIN, Page, SHOWN, WARN};

/// A step that holds more cells is too long to copy from a terminal.
const MOST_IN_A_LINE: usize = 12;

pub fn generation(found: &Generation) -> String {
    let mut page = Page::default();
    let tests = ((1..).zip(&found.tests), found.tests.len(), 2 * SHOWN);
    page.section("Are these right?", tests, |page, (number, test)| {
        page.proposal(&format!("{number:>3}. "), test)
    });
    for (heading, state) in
        [("Not reached", CaseState::Untested), ("Can never run", CaseState::Infeasible)]
    {
        let cases: Vec<_> = found.unreached.iter().filter(|case| case.state == state).collect();
        page.section(heading, (&cases, cases.len(), SHOWN / 2), |page, case| page.case(case));
    }
    page.list("Checked so far", &found.assurance, |page, it| {
        page.line(2, PLAIN, &it.checked.sentence)
    });
    match found.tests.len() {
        0 => page.paragraph(PLAIN, "No further test was found. As it stands:"),
        count => {
            page.paragraph(PLAIN, &format!("{}. With all of them ticked:", counted(count, "test")))
        }
    }
    page.level(&found.tested);
    found.notes.iter().for_each(|note| page.line(0, DIM, note));
    page.cut_short(found.cut_short);
    page.finish()
}

impl Page {
    pub(super) fn proposal(&mut self, lead: &str, test: &Proposal) {
        let claim = format!("{lead}{} is ", test.cell.title);
        self.styled(0, [(PLAIN, claim.as_str()), (BOLD, &test.value.text)]);
        let changed = test.inputs.iter().filter(|_| test.step.is_none());
        changed.for_each(|input| self.input(7, input));
        for operand in &test.operands {
            self.line(7, PLAIN, &format!("where {} is {}", operand.cell.title, operand.text));
        }
        if let Some(step) = &test.step {
            step.rest.iter().for_each(|rest| self.line(7, PLAIN, rest));
            for working in &step.workings {
                self.line(7, DIM, &format!("{} = {}", working.cell.title, working.words));
            }
            step.unused.iter().for_each(|unused| self.line(7, DIM, unused));
        }
        test.caution.iter().for_each(|caution| self.line(7, WARN, caution));
        self.line(7, DIM, &test.why);
    }

    /// How to answer a question or a step.
    pub(super) fn how_to_answer(&mut self, asked: &Proposal) {
        let cell = &asked.cell.address;
        if asked.inputs.is_empty() {
            return self.line(5, DIM, &format!("Answer with --ok or --expect on {cell}."));
        }
        let inputs: serde_json::Value =
            asked.inputs.iter().map(|it| (&it.cell.address, json!(it.value))).collect();
        let test = json!({"inputs": inputs, "expect": {cell: asked.value.value}});
        match asked.inputs.len() {
            ..=MOST_IN_A_LINE => {
                self.line(
                    5,
                    DIM,
                    "To answer, add this to the tests file, with the right value under \"expect\":",
                );
                self.line(7, DIM, &test.to_string());
            }
            _ => self.line(
                5,
                DIM,
                "To answer, add a test to the tests file. --json gives its inputs.",
            ),
        }
        if asked.step.is_some() {
            self.line(
                5,
                DIM,
                &format!("If you do not know, --unsure {cell} asks about another step."),
            );
        }
    }
}
