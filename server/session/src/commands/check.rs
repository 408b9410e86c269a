//! Compares a workbook with its baseline.

use crossfoot_analysis::diff::{self, Tracker};
use crossfoot_analysis::invariants::Invariant;

use super::{Monitor, Subject};
use crate::error::{Error, Result};
use crate::facts::TestState;
use crate::formats::{baseline_file, copy};

use crate::live::derived::invariants::state_of;
use crate::present;
use crate::wire::{self, Tally};

pub use crate::present::FormulaChange;

pub struct Request {
    /// Of the tests, only the headlines are read.
    pub subject: Subject,
    /// The baseline file, and what to call it in messages.
    pub baseline: Vec<u8>,
    pub baseline_name: String,
    /// Also make a copy with a sheet of checks.
    pub with_sheet: bool,
}

#[derive(Clone, Debug, Default)]
pub struct BaselineCheck {
    /// Those that the user has named, from the baseline to now.
    pub headlines: Vec<wire::Movement>,
    pub checked: usize,
    pub violations: Vec<Violation>,
    /// The sentences of the invariants whose cells are gone.
    pub lost: Vec<String>,
    /// How each invariant came out.
    states: Vec<TestState>,
    /// How many checks of a cell were left out, since its value cannot be computed.
    pub unknown: usize,
    pub changes: Vec<FormulaChange>,
    /// If asked for, the workbook with a sheet of checks.
    pub sheet: Option<Vec<u8>>,
}

#[derive(Clone, Debug)]
pub struct Violation {
    pub invariant: wire::Invariant,
    /// The address of every cell that breaks it.
    pub cells: Vec<String>,
}

impl BaselineCheck {
    pub fn tally(&self) -> Tally {
        Tally::of(self.states.iter().copied())
    }
}

pub fn run(
    Request { subject, baseline, baseline_name: name, with_sheet }: Request,
    monitor: &impl Monitor,
) -> Result<BaselineCheck> {
    let baseline =
        baseline_file::read(&baseline).map_err(|error| error.at(format!("cannot use {name}")))?;
    let (model, old) = (subject.book.model()?, &baseline.book);
    let book = model.workbook();
    let alignment = diff::align_saved(old, &model);
    let tracker = Tracker::new(&alignment, old, book);
    if !old.sheets.is_empty() && old.sheet_ids().all(|sheet| alignment.sheet(sheet).is_none()) {
        return Err(Error::invalid(format!(
            "{name} is the baseline of another workbook: no sheet matches"
        )));
    }

    let (mut result, mut placed) = (BaselineCheck::default(), Vec::<Invariant>::new());
    for (invariant, sentence) in &baseline.invariants {
        let Some(now) = tracker.with(|relocation| invariant.relocated(relocation, &model)) else {
            result.lost.push(sentence.clone());
            result.states.push(TestState::Orphaned);
            continue;
        };
        let outcome = now.check(&model);
        result.unknown += outcome.unknown;
        result.states.push(state_of(&outcome));
        if !outcome.breaches.is_empty() {
            let cells = outcome.breaches.iter().map(|&cell| book.address(cell)).collect();
            result.violations.push(Violation {
                invariant: present::invariant_entry(&model, String::new(), &now, &outcome),
                cells,
            });
        }
        placed.push(now);
    }
    result.checked = placed.len();
    let movement = |cell| {
        let was = old.cells().find(|&was| tracker.cell(was) == Some(cell));
        present::words::movement(book, cell, was.map(|was| old.value(was)), model.value(cell))
    };
    result.headlines =
        subject.named_headlines(&model, monitor)?.into_iter().map(movement).collect();
    result.changes = present::formula_changes(&tracker.changes(&model), old, &model);
    result.sheet =
        with_sheet.then(|| copy::with_checks(&subject.book.bytes, &model, &placed)).transpose()?;
    Ok(result)
}
