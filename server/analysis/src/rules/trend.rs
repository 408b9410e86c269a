//! "This rises when that input rises": a claim about two calculations.

use std::cmp::Ordering;

use crossfoot_calc::{Model, Overlay, Scenario, coerce};
use crossfoot_workbook::{Cell, FormatKind, Value};

/// A date is raised by a month.
const DAYS: f64 = 31.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    Rises,
    Falls,
    Stays,
    NeverFalls,
    NeverRises,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Trend {
    pub cell: Cell,
    pub input: Cell,
    pub direction: Direction,
}

/// What happened when the input was raised.
#[derive(Clone, Debug, PartialEq)]
pub struct Trial {
    /// The input, and the cell's value, before and after.
    pub input: [f64; 2],
    pub values: [Value; 2],
    pub holds: bool,
}

impl Direction {
    /// `order` is that of the later value to the earlier.
    fn admits(self, order: Ordering) -> bool {
        match self {
            Self::Rises => order.is_gt(),
            Self::Falls => order.is_lt(),
            Self::Stays => order.is_eq(),
            Self::NeverFalls => order.is_ge(),
            Self::NeverRises => order.is_le(),
        }
    }
}

impl Trend {
    /// About a tenth more than `now`, so that rounding seldom hides the effect.
    fn raised(&self, model: &Model, now: f64) -> f64 {
        let format = model.workbook().format_of(self.input);
        let by = match format.kind {
            FormatKind::Time => 1.0 / 24.0,
            _ if format.is_date() => DAYS,
            FormatKind::Percentage if now == 0.0 => 0.01,
            _ if now == 0.0 => 10.0,
            kind => {
                let tenth = 10f64.powi(now.abs().log10().floor() as i32 - 1);
                let by = (now.abs() / tenth / 10.0).round() * tenth;
                if now.fract() == 0.0 && kind != FormatKind::Percentage { by.max(1.0) } else { by }
            }
        };
        coerce::to_15_digits(now + by)
    }

    /// Calculates under the overlay, and again with the input raised. `None` if the input is no
    /// number there, or a value is unknown.
    pub fn run(&self, scenario: &mut Scenario, overlay: &Overlay) -> Option<Trial> {
        scenario.apply(overlay);
        let low = match scenario.value(self.input)? {
            Value::Blank => 0.0,
            value => value.as_number()?,
        };
        let (before, high) =
            (scenario.value(self.cell)?.clone(), self.raised(scenario.model(), low));
        let mut raised = overlay.clone();
        raised.values.retain(|(cell, _)| *cell != self.input);
        raised.values.push((self.input, high.into()));
        scenario.apply(&raised);
        let after = scenario.value(self.cell)?.clone();
        let order = match after.agrees_with(&before) {
            true => Some(Ordering::Equal),
            false => after.as_number().zip(before.as_number()).map(|(a, b)| a.total_cmp(&b)),
        };
        let holds = order.is_some_and(|order| self.direction.admits(order));
        Some(Trial { input: [low, high], values: [before, after], holds })
    }
}
