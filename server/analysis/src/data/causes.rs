//! Why a figure is not what the user expects, apart from its formulas: the rows that nearly counted
//! or counted twice, and causes that are no fault at all.

use crossfoot_calc::{CellSet, Model, Overlay, Scenario};
use crossfoot_workbook::{Area, Cell, Value};

use super::{Likelihood, display, dust, faults, shown};
use crate::suite::{Expectation, Test};

/// So many wrong figures are looked into, and so many faults in the data weighed for each.
const MAX_FIGURES: usize = 4;
const MAX_WEIGHED: usize = 40;
const MAX_LISTED: usize = 10;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CauseKind {
    /// A fault in typed data.
    Data,
    /// The value is right, and its number format shows something else.
    Format,
    /// The value is right, and takes in cells that are hidden or leaves them out.
    Hidden,
    /// Two numbers differ only by the error of binary arithmetic.
    FloatingPoint,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Cause {
    pub kind: CauseKind,
    /// Where it lies.
    pub area: Area,
    /// The figure that it bears on.
    pub figure: Cell,
    /// How far the figure would move without it.
    pub amount: Option<f64>,
    /// Without it, the figure would be as expected.
    pub explains_all: bool,
    /// It is an entry that the test itself leaves out.
    pub lies_in_test: bool,
    pub why: String,
}

impl Cause {
    /// The figure is right and only looks wrong, or is wrong only for want of an entry.
    pub fn needs_no_fix(&self) -> bool {
        self.explains_all
            && (self.lies_in_test || matches!(self.kind, CauseKind::Format | CauseKind::Hidden))
    }
}

/// One expectation that fails, under the inputs of its test.
pub(super) struct Figure<'a, 'm> {
    pub model: &'m Model,
    pub cell: Cell,
    pub expectation: &'a Expectation,
    pub actual: Value,
    /// The formulas that it rests on, and itself.
    pub behind: CellSet,
    inputs: &'a Overlay,
    scenario: &'a mut Scenario<'m>,
}

/// Those that explain a whole gap first, and then by how much they explain.
pub fn causes(model: &Model, tests: &[Test]) -> Vec<Cause> {
    let (mut scenario, mut found, mut figures) = (model.scenario(), Vec::new(), 0);
    for test in tests {
        let inputs = test.overlay(model);
        scenario.apply(&inputs);
        let mut failing = Vec::new();
        for (cell, expectation) in &test.expect {
            let Some(actual) = scenario.value(*cell) else { continue };
            let holds = expectation.judge(*cell, |at| scenario.value(at));
            found.extend(display::of_own_format(model, *cell, actual, expectation));
            failing.extend((holds == Some(false)).then(|| (*cell, expectation, actual.clone())));
        }
        for (cell, expectation, actual) in failing.into_iter().take(MAX_FIGURES - figures) {
            figures += 1;
            let behind = model.upstream([cell].into_iter().chain(expectation.other_cell()));
            let (inputs, scenario) = (&inputs, &mut scenario);
            let mut figure = Figure { model, cell, expectation, actual, behind, inputs, scenario };
            found.extend(display::of_hidden_cells(&mut figure));
            found.extend(display::of_hidden_decimals(&mut figure));
            found.extend(dust::behind(&mut figure));
            found.extend(in_data(&mut figure));
            found.extend(of_blanked_text(&mut figure));
        }
    }
    found.sort_by_key(|cause| !cause.explains_all);
    let mut seen = rustc_hash::FxHashSet::default();
    found.retain(|cause| seen.insert((cause.kind as u8, cause.area)));
    found.truncate(MAX_LISTED);
    found
}

/// A check that holds on the sheet, and fails once the test empties a cell such as a row's region.
fn of_blanked_text(figure: &mut Figure<'_, '_>) -> Option<Cause> {
    let (model, book) = (figure.model, figure.model.workbook());
    let [(cell, Value::Blank)] = figure.inputs.values[..] else { return None };
    let entry = book.value(cell).as_text()?;
    let holds_now = figure.expectation.judge(figure.cell, |at| model.value(at))?;
    let why = format!(
        "It fails only because {} is left blank here, and holds with \"{entry}\" there. The formulas may be right: such a cell may just have to be filled in.",
        book.describe(cell)
    );
    let then = (model.value(figure.cell)?.clone(), true);
    holds_now.then(|| Cause {
        lies_in_test: true,
        ..figure.cause(CauseKind::Data, cell.into(), &then, why)
    })
}

impl<'m> Figure<'_, 'm> {
    /// Calculates with these changes beneath the test's inputs.
    pub fn under(&mut self, mut changes: Overlay) -> &Scenario<'m> {
        changes.values.extend_from_slice(&self.inputs.values);
        changes.pins = self.inputs.pins;
        self.scenario.apply(&changes);
        self.scenario
    }

    /// The figure with these changes, and whether it is then as expected.
    pub fn with(&mut self, changes: Overlay) -> Option<(Value, bool)> {
        let (cell, expectation) = (self.cell, self.expectation);
        let scenario = self.under(changes);
        let holds = expectation.judge(cell, |at| scenario.value(at))?;
        Some((scenario.value(cell)?.clone(), holds && expectation.vouches()))
    }

    pub fn cause(&self, kind: CauseKind, area: Area, then: &(Value, bool), why: String) -> Cause {
        let amount = then.0.as_number().zip(self.actual.as_number()).map(|(then, now)| then - now);
        Cause {
            kind,
            area,
            figure: self.cell,
            amount,
            explains_all: then.1,
            lies_in_test: false,
            why,
        }
    }

    pub fn shown(&self, value: &Value) -> String {
        shown(self.model.workbook(), self.cell, value)
    }

    /// How far it is from the figure that the user gave.
    fn gap(&self) -> Option<f64> {
        let wanted = match *self.expectation {
            Expectation::Equals { ref value, .. } => value.as_number()?,
            Expectation::Between { min, max } => (min? + max?) / 2.0,
            _ => return None,
        };
        Some(wanted - self.actual.as_number()?)
    }
}

/// The faults that move the figure, the largest first. A doubtful one must close the gap alone.
fn in_data(figure: &mut Figure<'_, '_>) -> Vec<Cause> {
    let (model, mut found) = (figure.model, Vec::new());
    let all = faults(model, &figure.behind).into_iter();
    for fault in all.filter(|fault| fault.likelihood != Likelihood::Remote).take(MAX_WEIGHED) {
        let Some(then) = figure.with(fault.fix.what_if(model)) else { continue };
        if then.0.agrees_with(&figure.actual)
            || (fault.likelihood != Likelihood::Probable && !then.1)
        {
            continue;
        }
        let mut cause = figure.cause(CauseKind::Data, fault.area, &then, fault.why);
        let (name, size) =
            (model.workbook().describe(figure.cell), |n: f64| figure.shown(&n.abs().into()));
        let effect = match cause.amount {
            Some(by) => format!("{} by {}", if by > 0.0 { "rise" } else { "fall" }, size(by)),
            None => format!("be {}", figure.shown(&then.0)),
        };
        let share = match cause.amount.zip(figure.gap()) {
            _ if then.1 => ", which is the whole gap".to_owned(),
            Some((by, gap)) if by * gap < 0.0 => ", which widens the gap".to_owned(),
            Some((by, gap)) if by / gap > 1.0 => {
                format!(", which is more than the gap of {}", size(gap))
            }
            Some((by, gap)) => {
                format!(", which is {:.0}% of the gap of {}", 100.0 * by / gap, size(gap))
            }
            None => String::new(),
        };
        cause.why += &format!(" Put right, {name} would {effect}{share}.");
        found.push(cause);
    }
    let size = |cause: &Cause| cause.amount.map_or(f64::MAX, f64::abs);
    found.sort_by(|a, b| size(b).total_cmp(&size(a)));
    found
}
