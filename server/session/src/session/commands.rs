//! A session as the command line uses it: one file, its tests, and nothing stored.

use crossfoot_analysis::graph::Sharing;
use crossfoot_analysis::suite::Expectation;
use crossfoot_analysis::{Progress, generate};
use crossfoot_calc::{Model, Pins};
use crossfoot_workbook::{Area, Cell, Value, Workbook};

use super::{Header, Session};
use crate::facts::{Check, Fact};
use crate::results::TestRun;
use crate::wire::{self, Host, ProblemCode};
use crate::{BookFile, Error, Result, arguments, convert, words};

/// How many untested cases a report words.
const CASES_LISTED: usize = 2_000;

/// What `debug` is told about the workbook as it stands.
#[derive(Clone, Debug, Default)]
pub struct Hints {
    /// Each is `CELL=VALUE`.
    pub expect: Vec<String>,
    /// Each is a cell or a range.
    pub ok: Vec<String>,
    pub wrong: Vec<String>,
}

impl Session {
    /// With `per_cell`, every copy of a formula is tested on its own.
    pub fn from_file(file: BookFile, per_cell: bool) -> Result<Self> {
        let model = file.model()?;
        let sharing = if per_cell { Sharing::PerCell } else { Sharing::Regions };
        if per_cell && !sharing.suits(&model) {
            let message =
                "this workbook has too many references to count per cell; leave out --per-cell";
            return Err(Error::new(ProblemCode::TooLarge, message));
        }
        Ok(Self::new(
            Header::new(file.name, Host::Browser, file.locale),
            file.bytes,
            model,
            sharing,
        ))
    }

    /// For a workbook that is already in memory, under a fixed clock. It has no file to write.
    pub fn from_workbook(book: Workbook, locale: Option<String>) -> Self {
        let (header, model) =
            (Header::new(String::new(), Host::Browser, locale), Model::new(book, Pins::default()));
        Self::new(header, Vec::new(), model, Sharing::Regions)
    }

    /// Adds all the contents of a tests file, in its order. Returns a note if tests had to move.
    pub fn load_tests(&mut self, name: &str, bytes: &[u8]) -> Result<Option<String>> {
        let (facts, note) =
            self.read_tests(bytes).map_err(|error| error.at(format!("cannot use {name}")))?;
        facts.into_iter().for_each(|fact| _ = self.facts.add(fact));
        Ok(note)
    }

    pub fn load_hints(&mut self, hints: &Hints) -> Result<()> {
        type Read = fn(&Session, &str) -> Result<Vec<(Cell, Expectation)>>;
        let flags: [(&str, &[String], Read); 3] = [
            ("--expect", &hints.expect, Self::expected),
            ("--ok", &hints.ok, |session, text| session.judged(text, Expectation::exactly)),
            ("--wrong", &hints.wrong, |session, text| session.judged(text, Expectation::Not)),
        ];
        for (flag, arguments, read) in flags {
            for argument in arguments {
                let name = format!("{flag} {argument}");
                for (cell, expectation) in read(self, argument).map_err(|error| error.at(&name))? {
                    self.facts.add(Fact::Check(Check::new(
                        name.clone(),
                        cell,
                        expectation,
                        [].into(),
                    )));
                }
            }
        }
        Ok(())
    }

    fn expected(&self, argument: &str) -> Result<Vec<(Cell, Expectation)>> {
        let (cell, text) = arguments::split(self.book(), argument)?;
        // A number is read as typed, so that it matches what the cell would display.
        if let Some(value) = arguments::json(text).transpose()?.filter(|v| v.as_number().is_none())
        {
            return Ok(vec![(cell, Expectation::exactly(value))]);
        }
        let now = self.model.value(cell).unwrap_or(&Value::Blank);
        let readings = self.reader(cell).expectations(text, now)?;
        let chosen = match (&readings[..], text.parse::<f64>()) {
            ([only], Err(_)) => Some(only),
            (all, Ok(number)) => all.iter().find(|r| expects_number(r, number)).or(all.first()),
            _ => None,
        };
        let chosen = chosen.ok_or_else(|| {
            let meanings: Vec<_> =
                readings.iter().map(|reading| reading.sentence.as_str()).collect();
            Error::invalid(format!(
                "that can mean {}; write it another way, or set --locale",
                meanings.join(" or ")
            ))
        })?;
        Ok(vec![(cell, convert::expectation(&chosen.expected)?)])
    }

    fn judged(
        &self,
        address: &str,
        expect: fn(Value) -> Expectation,
    ) -> Result<Vec<(Cell, Expectation)>> {
        let area = self.book().parse_area(address)?;
        let cells: Vec<Cell> = match area.is_cell() {
            true => vec![area.first()],
            false => self.model.computed().within(area).collect(),
        };
        let judge = |cell| match self.model.value(cell) {
            Some(value) => Ok((cell, expect(value.clone()))),
            None => Err(Error::invalid(format!(
                "the value of {} is not known",
                self.book().describe(cell)
            ))),
        };
        if cells.is_empty() {
            return Err(Error::invalid("there is no formula in that range"));
        }
        cells.into_iter().map(judge).collect()
    }

    /// Runs what was loaded. Call it before asking anything.
    pub fn run_tests(&mut self) {
        self.replay();
    }

    /// Takes the untested paths that can never run out of what is owed.
    pub fn prove_infeasible(&mut self, progress: &Progress) {
        let proofs =
            generate::prove_infeasible(&self.model, &self.coverage, &self.facts.limits(), progress);
        self.coverage.add_infeasible(proofs);
    }

    /// Finds the share of seeded faults that the tests catch, if they all pass.
    pub fn measure_caught(&mut self, progress: &Progress) {
        let run = self.snapshot().mutate(false, None, progress).ok();
        self.findings.caught = run.filter(|run| !run.cut_short).map(|run| run.caught);
    }

    /// An address, a range, a name or a whole sheet.
    pub fn area(&self, text: &str) -> Result<wire::Area> {
        let sheet = self.book().sheet_id(text).map(Area::whole_sheet);
        let area = sheet.map_or_else(|| self.book().parse_area(text), Ok)?;
        Ok(convert::wire_area(self.book(), area))
    }

    pub fn at(&self, address: &str) -> Result<wire::At> {
        let wire::Place { sheet, row, column, .. } =
            words::place(self.book(), self.book().parse_cell(address)?);
        Ok(wire::At { sheet, row, column })
    }

    pub fn test_run(&self) -> TestRun {
        TestRun {
            name: self.header.name.clone(),
            results: self
                .facts
                .checks()
                .map(|(id, check)| self.entry(id, check))
                .chain(self.invariant_tests())
                .collect(),
            coverage: self.coverage.counts(),
            summary: self.summary(),
            cases: self.cases(0..CASES_LISTED),
            challenges: None,
        }
    }
}

fn expects_number(reading: &wire::Reading, number: f64) -> bool {
    match &reading.expected {
        wire::Expected::Value { value, .. } => *value == wire::CellValue::Number(number),
        _ => false,
    }
}
