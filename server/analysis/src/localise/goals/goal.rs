//! What a value would have to be.

use crossfoot_calc::View;
use crossfoot_workbook::{Cell, Value};

use crate::localise::Check;
use crate::suite::Expectation;

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Goal {
    /// `smooth` if the crossed cell follows the value continuously, so that the effects of
    /// several changes add up. Otherwise reaching it flips a condition or a lookup.
    Within { low: f64, high: f64, smooth: bool },
    /// Text, a boolean or an error.
    Exactly(Value),
}

/// A value as it counts in a sum.
pub(super) fn amount(value: &Value) -> f64 {
    match value {
        Value::Number(number) => *number,
        Value::Bool(truth) => f64::from(*truth),
        _ => 0.0,
    }
}

impl Goal {
    pub fn of_check(check: &Check, view: View<'_>) -> Vec<(Cell, Self)> {
        let between = |low: f64, high: f64| Self::Within { low, high, smooth: true };
        let past = |limit: f64| 2.0 * Value::slack(limit, limit);
        let goal = match &check.expectation {
            Expectation::Equals { value, tolerance } => Self::near(value, *tolerance, true),
            Expectation::Between { min, max } => {
                between(min.unwrap_or(f64::NEG_INFINITY), max.unwrap_or(f64::INFINITY))
            }
            Expectation::Above(limit) => between(limit + past(*limit), f64::INFINITY),
            Expectation::Below(limit) => between(f64::NEG_INFINITY, limit - past(*limit)),
            Expectation::SameAs { cell: other, tolerance } => {
                let towards =
                    |(cell, other)| Some((cell, Self::near(view.value(other)?, *tolerance, true)));
                return [(check.cell, *other), (*other, check.cell)]
                    .into_iter()
                    .filter_map(towards)
                    .collect();
            }
            Expectation::Not(Value::Bool(truth)) => Self::Exactly((!truth).into()),
            Expectation::Not(_) | Expectation::NoError => return Vec::new(),
        };
        vec![(check.cell, goal)]
    }

    fn near(value: &Value, tolerance: f64, smooth: bool) -> Self {
        match *value {
            Value::Number(number) => {
                let width = tolerance + Value::slack(number, number);
                Self::Within { low: number - width, high: number + width, smooth }
            }
            _ => Self::Exactly(value.clone()),
        }
    }

    /// This very value, reached by a jump.
    pub(super) fn jump_to(value: &Value) -> Self {
        Self::near(value, 0.0, false)
    }

    pub fn is_smooth(&self) -> bool {
        matches!(self, Self::Within { smooth: true, .. })
    }

    pub fn is_met_by(&self, value: &Value) -> bool {
        match (self, value) {
            (Self::Within { low, high, .. }, Value::Number(_) | Value::Bool(_) | Value::Blank) => {
                (*low..=*high).contains(&amount(value))
            }
            (Self::Exactly(wanted), _) => wanted == value,
            _ => false,
        }
    }

    /// The middle of a bounded goal.
    pub fn centre(&self) -> Option<f64> {
        match self {
            Self::Within { low, high, .. } => {
                Some((low + high) / 2.0).filter(|centre| centre.is_finite())
            }
            Self::Exactly(_) => None,
        }
    }

    /// Whether it all but names one value, so that a value which meets it is no accident.
    pub fn is_narrow(&self) -> bool {
        match self {
            Self::Within { low, high, .. } => {
                high - low <= 0.02 * low.abs().max(high.abs()).max(1e-6) && (high - low).is_finite()
            }
            Self::Exactly(_) => true,
        }
    }

    /// The value that a person would most likely have meant: the one with the fewest digits.
    pub fn roundest(&self) -> Option<Value> {
        let (low, high) = match *self {
            Self::Within { low, high, .. } => (low, high),
            Self::Exactly(ref value) => return Some(value.clone()),
        };
        // An open goal is met just past its edge, not at zero or a million.
        let edge = if low.is_finite() { low } else { high };
        let (aim, first_digits) = self.centre().map_or((edge, 2), |centre| (centre, 1));
        if self.centre().is_some() && (low..=high).contains(&0.0) {
            return Some(0.0.into());
        }
        let magnitude =
            aim.abs().max(if self.centre().is_some() { 0.0 } else { 1.0 }).log10().floor();
        (first_digits..=15).find_map(|digits| {
            let exponent = magnitude as i32 + 1 - digits;
            let steps = aim / 10_f64.powi(exponent);
            let spelt = |steps: f64| format!("{steps}e{exponent}").parse::<f64>().ok();
            let near = [steps.round(), steps.ceil(), steps.floor()].into_iter().filter_map(spelt);
            near.into_iter().find(|number| (low..=high).contains(number)).map(Value::from)
        })
    }

    /// The goal for `x`, given that this one is for `f(x)` and `inverse` undoes a monotonic `f`.
    pub fn through(&self, inverse: impl Fn(f64) -> f64) -> Option<Self> {
        let Self::Within { low, high, smooth } = *self else { return None };
        let (a, b) = (inverse(low), inverse(high));
        let is_usable = !a.is_nan() && !b.is_nan() && (a.is_finite() || b.is_finite());
        is_usable.then(|| Self::Within { low: a.min(b), high: a.max(b), smooth })
    }

    pub(super) fn widened(&self, below: f64, above: f64) -> Option<Self> {
        let Self::Within { low, high, smooth } = *self else { return None };
        Some(Self::Within { low: low - below, high: high + above, smooth })
    }

    pub(super) fn as_jump(&self) -> Self {
        match *self {
            Self::Within { low, high, .. } => Self::Within { low, high, smooth: false },
            _ => self.clone(),
        }
    }

    /// A cell that reaches the crossed one by two paths needs to move less than for either alone:
    /// their slopes add.
    pub(super) fn together_with(&self, other: &Self, now: f64) -> Self {
        let Some((own, theirs)) = self.centre().zip(other.centre()) else { return self.clone() };
        let share = (theirs - now) / ((own - now) + (theirs - now));
        self.through(|bound| now + (bound - now) * share).unwrap_or_else(|| self.as_jump())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_roundest_value_has_the_fewest_digits() {
        let roundest = |low, high| Goal::Within { low, high, smooth: true }.roundest().unwrap();
        assert_eq!(roundest(0.06199, 0.06201), 0.062.into());
        assert_eq!(roundest(-1530.0, -1480.0), (-1500.0).into());
        assert_eq!(roundest(-0.1, 0.3), 0.0.into());
        assert_eq!(roundest(45.0001, f64::INFINITY), 46.0.into());
    }
}
