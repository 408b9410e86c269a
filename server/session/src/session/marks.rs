//! Marks, waivers and ranges, and undo.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use crossfoot_analysis::suite::Expectation;
use crossfoot_workbook::{Area, Cell, Value};

use super::Session;
use crate::facts::{Check, Clock, Fact, FactId, Input, Rewrite, Waiver};
use crate::rules::growth;
use crate::verdicts::Runner;
use crate::wire::{
    self, InputRange, MarkRequest, RangeRequest, Readings, Tone, Typed, Verdict, WaiverRequest,
};
use crate::{Error, Result, convert, words};

impl Session {
    pub fn readings(&self, typed: &Typed) -> Result<Readings> {
        let cell = convert::cell(self.book(), &typed.cell)?;
        let now = self.model.value(cell).unwrap_or(&Value::Blank);
        Ok(Readings { readings: self.reader(cell).expectations(&typed.text, now)? })
    }

    pub fn mark(&mut self, request: &MarkRequest) -> Result<()> {
        let book = self.book();
        let areas: Vec<Area> =
            request.areas.iter().map(|area| convert::area(book, area)).collect::<Result<_>>()?;
        let expected = request.expected.as_ref().map(convert::expectation).transpose()?;
        let inputs = self.inputs(&request.inputs)?;
        let cells: BTreeSet<Cell> = match areas[..] {
            [area] if area.is_cell() => [area.first()].into(),
            _ => areas.iter().flat_map(|&area| self.model.computed().within(area)).collect(),
        };
        let title = match (&areas[..], cells.len()) {
            ([area], _) => book.describe(*area),
            (_, count) => words::counted(count, "cell"),
        };
        if expected.is_some() && (cells.len() != 1 || request.verdict != Verdict::Wrong) {
            return Err(Error::invalid(
                "An expected value goes with one cell that is marked wrong.",
            ));
        }
        if request.verdict == Verdict::Clear {
            let cleared = self.marks_under(&inputs, |cell| areas.iter().any(|a| a.contains(cell)));
            self.facts.act(format!("Clear the marks of {title}"), Vec::new(), cleared);
            return Ok(());
        }
        if cells.is_empty() {
            return Err(Error::invalid("There is no formula in the selection."));
        }
        let word = if request.verdict == Verdict::Right { "right" } else { "wrong" };

        let checks = self.judge(&cells, inputs.clone(), &title, |actual| match &expected {
            Some(expected) => Ok(expected.clone()),
            None => expectation(request.verdict, actual),
        })?;
        // A cell that could not be judged keeps the mark that it had.
        let judged: BTreeSet<Cell> = checks.iter().map(|check| check.cell).collect();
        let superseded = self.marks_under(&inputs, |cell| judged.contains(&cell));
        let checks = checks.into_iter().map(Fact::Check).collect();
        self.facts.act(format!("Mark {title} as {word}"), checks, superseded);
        Ok(())
    }

    /// The marks of the selected cells that were made under these inputs.
    fn marks_under(&self, inputs: &[Input], is_selected: impl Fn(Cell) -> bool) -> Vec<FactId> {
        let is_wanted = |check: &Check| {
            !check.rule
                && check.orphan.is_none()
                && is_selected(check.cell)
                && check.inputs[..] == *inputs
        };
        self.facts.checks().filter(|(_, check)| is_wanted(check)).map(|(id, _)| id).collect()
    }

    /// A check for each cell that can be computed under the inputs.
    fn judge(
        &mut self,
        cells: &BTreeSet<Cell>,
        inputs: Arc<[Input]>,
        name: &str,
        expect: impl Fn(Value) -> Result<Expectation>,
    ) -> Result<Vec<Check>> {
        let (mut runner, mut checks) = (Runner::new(&self.model), Vec::new());
        let by = Some(self.signature());
        for &cell in cells {
            let mut check = Check::new(name.to_owned(), cell, Expectation::NoError, inputs.clone());
            if let Some(actual) = runner.run(&check).actual {
                check.expectation = expect(actual)?;
                check.clock = self.is_volatile(cell).then(|| Clock(self.model.pins()));
                checks.push(Check { by: by.clone(), ..check });
            }
        }
        drop(runner);
        match cells.len() - checks.len() {
            0 => {}
            _ if checks.is_empty() => {
                return Err(Error::invalid(
                    "Crossfoot does not know this value, so it cannot be marked.",
                ));
            }
            skipped => {
                let cells = words::counted(skipped, "cell");
                self.notify(
                    Tone::Warning,
                    format!("Left unmarked: {cells} that Crossfoot cannot compute."),
                    None,
                );
            }
        }
        Ok(checks)
    }

    /// Posted inputs in reading order, without those that the sheet has anyway.
    pub(super) fn inputs(&self, posted: &[wire::Input]) -> Result<Arc<[Input]>> {
        let input = |posted: &wire::Input| {
            Ok((convert::cell(self.book(), &posted.cell)?, convert::value(&posted.value)?))
        };
        let inputs: BTreeMap<Cell, Value> = posted.iter().map(input).collect::<Result<_>>()?;
        let inputs = inputs.into_iter().map(|(cell, value)| Input { cell, value });
        Ok(inputs.filter(|input| input.differs_from(&self.model)).collect())
    }

    /// Waives a case of a formula and its copies, or without a reason withdraws the waiver.
    pub fn waive(&mut self, WaiverRequest { cell, key, reason }: WaiverRequest) -> Result<()> {
        let (cell, graph) = (convert::cell(self.book(), &cell)?, self.coverage.graph());
        let title = self.book().describe(cell);
        let is_same = |fact: &Fact| match fact {
            Fact::Waiver(w) => w.case == key && graph.region_at(w.cell) == graph.region_at(cell),
            _ => false,
        };
        let old = self.facts.ids(is_same);
        let Some(reason) = reason else {
            self.facts.act(format!("Withdraw a waiver of {title}"), Vec::new(), old);
            return Ok(());
        };
        if reason.trim().is_empty() {
            return Err(Error::invalid("A waiver needs a reason."));
        }
        if !self.coverage.cases(&self.model, cell).iter().any(|case| case.key == key) {
            return Err(Error::not_found("untested case"));
        }
        let (reason, by) = (reason.trim().to_owned(), Some(self.signature()));
        let waiver = Fact::Waiver(Waiver { cell, case: key, reason, by });
        self.facts.act(format!("Waive a case of {title}"), vec![waiver], old);
        Ok(())
    }

    pub fn set_range(&mut self, request: &RangeRequest) -> Result<()> {
        let (area, range) = (convert::area(self.book(), &request.area)?, request.range.clone());
        convert::bounds(range.min, range.max)?;
        if self.model.computed().within(area).count() as u64 == area.cell_count() {
            return Err(Error::invalid(
                "Only inputs can be limited, and these cells have formulas.",
            ));
        }
        let is_covered = |fact: &Fact| match *fact {
            Fact::Range { area: old, .. } => area.intersection(old) == Some(old),
            _ => false,
        };
        let overlaps = |(old, _): (Area, _)| area.intersection(old).is_some_and(|part| part != old);
        // Lifting the limits needs a record only where a larger range would still apply.
        let needed = range != InputRange::default() || self.facts.ranges().any(overlaps);
        let new = needed.then_some(Fact::Range { area, range }).into_iter().collect();
        let label = format!("Limit {}", self.book().describe(area));
        self.facts.act(label, new, self.facts.ids(is_covered));
        Ok(())
    }

    /// Takes back the latest action.
    pub fn undo(&mut self) -> Result<()> {
        let latest = self.facts.actions().next().map(|(_, action)| action.clone());
        let action = latest.ok_or_else(|| Error::invalid("There is nothing to undo."))?;
        let checks = action.added.iter().filter_map(|&id| self.facts.check(id));
        let rules: BTreeSet<String> =
            checks.filter(|check| check.rule).map(|check| check.name.clone()).collect();
        self.facts.undo();
        growth::drop_stranded(&mut self.facts, &rules);
        // A cell may hold its old content still, if Excel refused the change.
        let made = action.rewrites.into_iter().filter(|r| self.book().content(r.cell) != r.before);
        let reverse: Vec<_> =
            made.map(|r| Rewrite { cell: r.cell, before: r.after, after: r.before }).collect();
        if let Some(stale) = reverse.iter().find(|r| !self.holds(r.cell, &r.before)) {
            let title = self.book().describe(stale.cell);
            let sentence = format!("{title} has been edited since, so that change was not undone.");
            self.notify(Tone::Warning, sentence, Some(stale.cell));
        } else if !reverse.is_empty() {
            if action.is_fix {
                self.expect_corrections(&reverse);
            }
            self.rewrite(&reverse);
        }
        Ok(())
    }
}

fn expectation(verdict: Verdict, actual: Value) -> Result<Expectation> {
    match (verdict, actual) {
        (Verdict::Right, actual) => Ok(Expectation::exactly(actual)),
        (Verdict::TooLow, Value::Number(now)) => Ok(Expectation::Above(now)),
        (Verdict::TooHigh, Value::Number(now)) => Ok(Expectation::Below(now)),
        (Verdict::TooLow | Verdict::TooHigh, _) => {
            Err(Error::invalid("Only a number can be too low or too high."))
        }
        (_, Value::Error(_)) => Ok(Expectation::NoError),
        (_, actual) => Ok(Expectation::Not(actual)),
    }
}
