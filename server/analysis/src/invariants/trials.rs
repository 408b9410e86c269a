//! The workbook under other inputs, to tell what holds by design from what holds by chance.
//!
//! Like a later version, it is only looked at: its values count, and not its formulas.

use crossfoot_calc::{Edit, Model};
use crossfoot_workbook::{Area, Cell, Content, Value};
use fastrand::Rng;

use super::Invariant;
use crate::layout::Axis;

/// So many inputs from the top of each run are changed.
const HEAD: usize = 40;
const MAX_INPUTS: usize = 4_000;
/// Each number moves by up to this share of itself, or by one if it is a small whole number.
const SPREAD: f64 = 0.2;
const DAYS: f64 = 45.0;

/// In the first two, whole numbers stay whole, since they may be codes. In the third they do not.
pub(super) struct Trials([Model; 3]);

impl Trials {
    pub fn of(model: &Model) -> Self {
        let (book, mut random) = (model.workbook(), Rng::with_seed(0));
        let runs = |is_wanted: fn(&Value) -> bool| {
            let typed =
                book.cells().filter(|&cell| book.is_input(cell) && is_wanted(book.value(cell)));
            let head = |run: Area| {
                run.cells().take(HEAD).filter(|&cell| model.has_dependents(cell)).collect()
            };
            Axis::Down
                .strips(typed)
                .into_iter()
                .take(MAX_INPUTS)
                .map(head)
                .collect::<Vec<Vec<Cell>>>()
        };
        let (numbers, texts) =
            (runs(|value| value.as_number().is_some()), runs(|value| value.as_text().is_some()));
        // What rises in one trial falls in the other, so that a limit on either side is met.
        let mut trials: [Vec<(Cell, Value)>; 3] = Default::default();
        for &cell in numbers.iter().flatten() {
            let number = book.value(cell).as_number().unwrap_or_default();
            let way = if random.bool() { 1.0 } else { -1.0 };
            for (trial, way) in trials.iter_mut().zip([way, -way]) {
                let step = way
                    * random.f64()
                    * if book.format_of(cell).is_date() { DAYS } else { SPREAD * number };
                let step =
                    if number.fract() == 0.0 { step.abs().ceil().copysign(step) } else { step };
                trial.push((cell, (number + step).into()));
            }
            if !book.format_of(cell).is_date() {
                trials[2].push((cell, (number * (1.0 + way * SPREAD * random.f64())).into()));
            }
        }
        // In the second, names and codes change places too. The first of a run may be its heading.
        for run in texts.iter().filter_map(|run| run.get(1..)) {
            let others = run.iter().cycle().skip(1).map(|&other| book.value(other).clone());
            trials[1].extend(run.iter().copied().zip(others));
        }
        Self(trials.map(|inputs| {
            let edits =
                inputs.into_iter().map(|(cell, value)| Edit::new(cell, Content::Value(value)));
            let mut trial = model.clone();
            trial.edit(&edits.collect::<Vec<_>>());
            trial
        }))
    }

    pub fn with_more_digits(&self) -> &Model {
        &self.0[2]
    }

    /// Whether a trial takes the cell to another number than it has in `model`, and than zero.
    pub fn move_off(&self, model: &Model, cell: Cell) -> bool {
        let values = self.0[..2].iter().filter_map(|trial| trial.value(cell));
        values
            .filter(|value| value.as_number().is_some_and(|number| number != 0.0))
            .any(|value| Some(value) != model.value(cell))
    }

    /// Whether results break it in one. A changed key may find nothing, so errors do not count.
    pub fn refute(&self, invariant: &Invariant) -> bool {
        let head = |&area: &Area| {
            let bottom = area.bottom.min(area.top + HEAD as u32);
            Area { bottom, ..area }
        };
        let cells = invariant.cells.iter().take(HEAD).map(head).collect();
        let head = Invariant { cells, grows: None, rule: invariant.rule.clone() };
        self.0[..2].iter().any(|trial| {
            let is_result = |&cell: &Cell| {
                trial.code(cell).is_some()
                    && trial.value(cell).is_some_and(|value| value.as_error().is_none())
            };
            head.check(trial).breaches.iter().any(is_result)
        })
    }
}
