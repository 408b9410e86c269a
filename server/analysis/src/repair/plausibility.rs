//! How much better or worse the workbook looks after a change, whatever the tests say.

use crossfoot_calc::{CellSet, Model};
use crossfoot_formula::parse;
use crossfoot_workbook::{Cell, Workbook};
use rustc_hash::FxHashSet;

use super::candidate::{Candidate, New};
use super::{Task, first_look};
use crate::evidence::{Feature, Features, Rewriting};
use crate::localise::{Case, Suspect};

/// Gives the features of changes that need no marks.
pub(super) struct Looks<'a> {
    task: &'a Task<'a>,
    model: &'a Model,
    /// These are results, so it says nothing that no formula uses them.
    checked: FxHashSet<Cell>,
    pub suspected: CellSet,
    /// The logarithms of how many different formulas the crosses rest on, how many entries of
    /// long lists, and how many other inputs.
    pub formulas: f64,
    entries: f64,
    inputs: f64,
}

impl<'a> Looks<'a> {
    pub fn new(task: &'a Task<'a>, model: &'a Model, cases: &[Case], suspects: &[Suspect]) -> Self {
        let (book, cells) = (model.workbook(), suspects.iter().map(|suspect| suspect.cell));
        let formulas: FxHashSet<_> =
            cells.clone().filter_map(|cell| book.formula_id(cell)).collect();
        let typed = cells.clone().filter(|&cell| book.is_input(cell));
        let (entries, inputs): (Vec<Cell>, Vec<Cell>) =
            typed.partition(|&cell| is_entry(book, cell));
        Self {
            task,
            model,
            checked: cases.iter().flat_map(|case| &case.checks).map(|check| check.cell).collect(),

            formulas: (formulas.len().max(1) as f64).ln(),
            entries: (entries.len().max(1) as f64).ln(),
            inputs: (inputs.len().max(1) as f64).ln(),
            suspected: cells.collect(),
        }
    }

    /// `steps` are one slip, in one place or several.
    pub fn of(&self, steps: &[Candidate]) -> Features {
        let is_unconfirmed =
            |step: &&Candidate| !step.scope.cells.iter().any(|&at| self.suspected.contains(at));
        Features::mean(steps.iter().map(|step| self.of_step(step)))
            .with(Feature::Repeated, steps.len() > 1)
            .with(
                Feature::Unconfirmed,
                (steps.iter().skip(1).filter(is_unconfirmed).count() as f64).ln_1p(),
            )
    }

    fn of_step(&self, step: &Candidate) -> Features {
        let is_warned = first_look::warns_of(&self.task.findings, step);
        let places = match self.model.workbook() {
            // A fault in the data that shows without marks is one of few, however long its list is.
            book if is_warned
                && matches!(step.new, New::Batch(_))
                && book.is_input(step.origin) =>
            {
                first_look::warnings(&self.task.findings).ln_1p()
            }
            book if !book.is_input(step.origin) => self.formulas,
            book if is_entry(book, step.origin) => self.entries,
            _ => self.inputs,
        };
        let features = Features::from(step.prior)
            .with(Feature::Places, places)
            .with(Feature::Warned, is_warned)
            .with(Feature::Suggested, first_look::suggests(&self.task.findings, step))
            .with(Feature::RejectedNearby, self.task.rejections.nearby(self.model, step) as f64);
        let New::Formula { text, code } = &step.new else { return features };
        let Ok(tree) = parse(text) else { return features };
        let rewriting = Rewriting {
            model: self.model,
            tree: &tree,
            code,
            origin: step.origin,
            hull: step.scope.hull,
            changes: &|cell| step.scope.contains(cell),
            is_result: &|cell| self.checked.contains(&cell),
        };
        features.and(&rewriting.features(step.scope.samples()))
    }
}

/// True of an amount in a ledger, and false of a rate among a few assumptions.
fn is_entry(book: &Workbook, cell: Cell) -> bool {
    let goes_on = |sign: i32| {
        let line = [1, 2, 3, 5, 8, 13, 21].map(|rows| cell.moved(sign * rows, 0));
        line.into_iter()
            .all(|at| at.is_some_and(|at| book.is_input(at) && !book.value(at).is_blank()))
    };
    goes_on(1) || goes_on(-1)
}
