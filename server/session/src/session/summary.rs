//! How far testing has come, what to do next, and what has just changed.

use crossfoot_calc::CellSet;
use crossfoot_workbook::Cell;

use super::Session;
use crate::facts::{Check, FactId};
use crate::wire::{NextAction, NextStep, SheetSummary, Summary, TestState, Tone};
use crate::words::{self, counted, grouped, level, tested};

impl Session {
    pub(super) fn summary(&self) -> Summary {
        let computed = self.model.computed();
        let checked = |wanted: fn(&Check) -> bool| {
            let passing = self
                .facts
                .vouchers()
                .filter(|&(id, check)| self.verdicts.of(id).passed() && wanted(check));
            let cells = passing.flat_map(|(_, check)| check.cells());
            cells.filter(|&cell| computed.contains(cell)).collect::<CellSet>().len() as u64
        };
        let figures = checked(|check| check.inputs.is_empty());
        Summary {
            checked: level(checked(|_| true), computed.len() as u64, "formula", "checked directly"),
            figures: level(figures, computed.len() as u64, "figure", "checked with this data"),
            tested: tested(self.coverage.counts()),
            caught: self.findings.caught.clone(),
            sheets: self.sheets(),
            tests: self.facts.checks().count(),
            failing: self.verdicts.count(TestState::Failed)
                + self.verdicts.count(TestState::Unknown),
            orphaned: self.verdicts.count(TestState::Orphaned),
            broken: self.broken_invariants(),
            opaque: self.model.opaque_count(),
            next: self.next_step(),
            undo: self.facts.actions().next().map(|(_, action)| action.label.clone()),
            trial: self.trial(),
        }
    }

    fn sheets(&self) -> Vec<SheetSummary> {
        let mut formulas = vec![0; self.extents.len()];
        for area in self.coverage.graph().regions().flat_map(|(_, region)| region.areas()) {
            formulas[area.sheet as usize] += area.cell_count() as usize;
        }
        let sheets = self.book().sheet_ids().zip(&self.book().sheets).zip(&self.extents);
        sheets
            .map(|((id, sheet), extent)| SheetSummary {
                name: sheet.name.clone(),
                hidden: sheet.hidden,
                rows: extent.map_or(0, |area| area.rows()),
                columns: extent.map_or(0, |area| area.cols()),
                formulas: formulas[id as usize],
                tested: (formulas[id as usize] > 0).then(|| tested(self.coverage.of_sheet(id))),
            })
            .collect()
    }

    fn next_step(&self) -> NextStep {
        let book = self.book();
        let step = |action, sentence: &str, cell: Option<Cell>| NextStep {
            action,
            sentence: sentence.to_owned(),
            cell: cell.map(|cell| words::place(book, cell)),
        };
        if let Some((_, check)) = self.facts.checks().find(|&(id, _)| self.verdicts.of(id).failed())
        {
            let sentence = format!("{} is wrong. Find out why.", book.describe(check.cell));
            return step(NextAction::Repair, &sentence, Some(check.cell));
        }
        if let Some((_, invariant, outcome)) = self.watched().find(|w| !w.2.breaches.is_empty()) {
            let sentence =
                format!("This no longer holds: {} Find out why.", invariant.sentence(&self.model));
            return step(NextAction::Repair, &sentence, Some(outcome.breaches[0]));
        }
        let counts = self.coverage.counts();
        if counts.total == 0 {
            return step(NextAction::Done, "This workbook has no formulas to test.", None);
        }
        let candidate = self.coverage.next_to_check(&self.model);
        if let Some((cell, value)) =
            candidate.and_then(|(cell, _)| Some((cell, self.model.value(cell)?)))
        {
            let sentence = format!(
                "Is {} right for {}?",
                words::display(book, cell, value),
                book.describe(cell)
            );
            return step(NextAction::Check, &sentence, Some(cell));
        }
        let (action, sentence) = match &self.findings.caught {
            _ if counts.open() > 0 => {
                (NextAction::Generate, "The paths that are left need other inputs.")
            }
            None => (NextAction::Mutate, "Every path is tested. Would your checks notice a fault?"),
            Some(caught) if caught.done < caught.total => {
                (NextAction::Done, "Every path is tested, though some faults would go unnoticed.")
            }
            Some(_) => {
                (NextAction::Done, "Every path is tested, and every seeded fault is caught.")
            }
        };
        step(action, sentence, None)
    }

    /// Tells the user of checks that have just begun to fail, to pass or to be orphans.
    pub(super) fn announce(&mut self, changed: &[(FactId, TestState)]) {
        let verdicts = &self.verdicts;
        let now = |state| changed.iter().filter(move |&&(id, _)| verdicts.of(id).state == state);
        let mut notices = Vec::new();
        for (state, what) in [
            (TestState::Failed, "A test now fails"),
            (TestState::Unknown, "A test can no longer be run"),
            (TestState::Orphaned, "A test has lost its place"),
        ] {
            let Some((id, check)) =
                now(state).find_map(|&(id, _)| Some((id, self.facts.check(id)?)))
            else {
                continue;
            };
            let others = match now(state).count() - 1 {
                0 => String::new(),
                count => format!(" The same goes for {} more.", grouped(count as u64)),
            };
            let sentence = format!("{what}: {}{others}", self.entry(id, check).sentence);
            notices.push((Tone::Warning, sentence, check.orphan.is_none().then_some(check.cell)));
        }
        let mended = now(TestState::Passed).filter(|(_, before)| *before == TestState::Failed);
        if let Some((id, check)) =
            mended.filter_map(|&(id, _)| Some((id, self.facts.check(id)?))).next()
        {
            let rest = match self.verdicts.count(TestState::Failed) {
                0 => "No test fails now.".to_owned(),
                count => format!("Still failing: {}.", counted(count, "test")),
            };
            let tone = if check.expectation.vouches() { Tone::Success } else { Tone::Info };
            notices.push((
                tone,
                format!("{} {rest}", self.entry(id, check).sentence),
                Some(check.cell),
            ));
        }
        notices.into_iter().for_each(|(tone, sentence, cell)| self.notify(tone, sentence, cell));
    }
}
