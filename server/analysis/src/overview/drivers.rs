//! How far each input moves each headline, one input at a time.

use std::sync::Arc;

use crossfoot_calc::{CellSet, Model, Overlay};
use crossfoot_workbook::{Area, Cell, Value};

use crate::layout::blocks::is_period;

/// The share by which each input is lowered and raised.
pub const NUDGE: f64 = 0.1;
/// The work for all the what-ifs, though a few inputs are tried however large the workbook.
const BUDGET: u64 = 3_000_000;
const FEWEST_TRIED: usize = 6;
/// A whole number below this may choose a case.
const LARGEST_SWITCH: f64 = 10.0;

/// What a headline becomes when one input is lower, and when it is higher.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Driver {
    pub input: Area,
    pub lowered: f64,
    pub raised: f64,
}

#[derive(Clone, Debug, Default)]
pub struct Sensitivity {
    /// For each headline, those that move it most first.
    pub drivers: Vec<Vec<Driver>>,
    /// Inputs behind the headlines that the budget did not reach.
    pub untried: usize,
}

impl Driver {
    /// The furthest that it takes a headline from its present value.
    pub fn swing(&self, now: f64) -> f64 {
        (self.lowered - now).abs().max((self.raised - now).abs())
    }
}

/// Dates and years are left out, since a tenth of one means nothing.
pub fn sensitivity(model: &Model, inputs: &[Area], headlines: &[Cell]) -> Sensitivity {
    let book = model.workbook();
    let behind: CellSet = model.inputs_of(headlines.iter().copied()).into_iter().collect();
    let number = |cell: Cell| book.value(cell).as_number().filter(|&number| number != 0.0);
    let is_amount = |input: &Area| {
        behind.any_in(*input)
            && input.cells().any(|cell| number(cell).is_some())
            && !input.cells().all(|cell| is_time(model, cell))
    };
    let mut inputs: Vec<Area> = inputs.iter().copied().filter(is_amount).collect();
    // If not all can be tried, those that many formulas read are the likeliest to matter.
    inputs.sort_by_cached_key(|input| {
        std::cmp::Reverse(model.dependents(input.first()).len() as u64 * input.cell_count())
    });
    let mut scenario = model.scenario();
    scenario.focus_on(Some(Arc::new(model.upstream(headlines.iter().copied()))));
    let mut found =
        Sensitivity { drivers: vec![Vec::new(); headlines.len()], untried: inputs.len() };
    for (tried, &input) in inputs.iter().enumerate() {
        if tried >= FEWEST_TRIED && scenario.effort() + 50 * tried as u64 > BUDGET {
            break;
        }
        found.untried -= 1;
        let [lowered, raised] = [1.0 - NUDGE, 1.0 + NUDGE].map(|factor| -> Vec<Option<f64>> {
            let values =
                input.cells().filter_map(|cell| Some((cell, (number(cell)? * factor).into())));
            scenario.apply(&Overlay { values: values.collect(), ..Overlay::default() });
            headlines.iter().map(|&cell| scenario.value(cell)?.as_number()).collect()
        });
        let may_switch = input
            .cells()
            .filter_map(number)
            .all(|it| it.fract() == 0.0 && it.abs() < LARGEST_SWITCH);
        for (n, drivers) in found.drivers.iter_mut().enumerate() {
            let now = model.value(headlines[n]).and_then(Value::as_number);
            let (Some(now), Some(lowered), Some(raised)) = (now, lowered[n], raised[n]) else {
                continue;
            };
            // A code that is looked up, or a case that is chosen, gives a jump and no slope.
            let is_same = |a: f64, b: f64| Value::from(a).agrees_with(&b.into());
            let jumps = is_same(lowered, raised)
                || (may_switch && (is_same(lowered, now) || is_same(raised, now)));
            drivers.extend((!jumps).then_some(Driver { input, lowered, raised }));
        }
    }
    for (drivers, &headline) in found.drivers.iter_mut().zip(headlines) {
        let now = model.value(headline).and_then(Value::as_number).unwrap_or_default();
        // Factors of one product tie but for their last digits, and keep the order of the sheet.
        let swing = |driver: &Driver| driver.swing(now) as f32;
        drivers.sort_by(|a, b| {
            swing(b).total_cmp(&swing(a)).then(a.input.first().cmp(&b.input.first()))
        });
    }
    found
}

/// A date, or 2026 where its label or its neighbour shows it to be a year, but not a rent of 2,000.
fn is_time(model: &Model, cell: Cell) -> bool {
    let book = model.workbook();
    let number = |cell: Cell| book.value(cell).as_number();
    let counts_on = [(0, -1), (0, 1), (-1, 0), (1, 0)]
        .into_iter()
        .filter_map(|(rows, cols)| number(cell.moved(rows, cols)?).zip(number(cell)))
        .any(|(other, own)| (other - own).abs() == 1.0);
    let says_year = || book.label(cell).is_none_or(|label| label.to_lowercase().contains("year"));
    book.format_of(cell).is_date() || (is_period(model, cell) && (counts_on || says_year()))
}
