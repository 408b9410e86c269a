//! "Contract is one of "Avista" or "Engage"."

use crossfoot_workbook::{Cell, Value};

use super::fixed::can_be_listed;
use super::{Bounds, Field, Judge, Kind, Rule, Scope, ValueType, Words, is_same, is_same_formula};
use crate::formulas::literal;
use crate::suite::Expectation;

const MAX_TEXTS: usize = 8;
const MAX_NUMBERS: usize = 5;
/// Loosening gives up the list beyond this.
const MAX_LOOSENED: usize = 20;
const MIN_VALUES: usize = 10;
const MIN_VALUES_EACH: usize = 4;

#[derive(Clone, Debug, PartialEq)]
pub struct OneOf(pub Vec<Value>);

impl OneOf {
    /// A value seen only once says that more are to come (Good and Turing), so there must be none.
    pub(super) fn infer(field: &Field) -> Option<Self> {
        let most = if field.numbers.is_some() { MAX_NUMBERS } else { MAX_TEXTS };
        let is_closed = (2..=most).contains(&field.distinct())
            && field.filled >= MIN_VALUES.max(MIN_VALUES_EACH * field.distinct())
            && field.counts.iter().all(|(value, &count)| count > 1 && can_be_listed(value));
        let is_truth = field.values().all(|value| matches!(value, Value::Bool(_)));
        // Typed days that were all 0 or 1 may well be 2 next month. Words and results are a choice.
        let is_count = field.numbers.is_some() && !field.is_calculated;
        if !is_closed || is_truth || is_count || field.format.is_date() {
            return None;
        }
        let mut values: Vec<Value> = field.counts.keys().map(|&value| value.clone()).collect();
        let number = |value: &Value| value.as_number().unwrap_or(f64::INFINITY);
        values.sort_by(|a, b| {
            number(a).total_cmp(&number(b)).then_with(|| literal(a).cmp(&literal(b)))
        });
        Some(Self(values))
    }

    fn admits(&self, value: &Value) -> bool {
        self.0.iter().any(|listed| is_same(value, listed))
    }
}

impl Kind for OneOf {
    fn predicate(&self, words: &Words) -> String {
        let values: Vec<_> = self.0.iter().map(|value| words.value(value)).collect();
        match values.split_last() {
            Some((last, rest)) if !rest.is_empty() => format!("is {} or {last}", rest.join(", ")),
            _ => format!("is {}", values.concat()),
        }
    }

    fn judge<'a>(&'a self, _: &'a Scope) -> Judge<'a> {
        Box::new(|_, value| Some(self.admits(value)))
    }

    fn condition(&self, scope: &Scope, n: usize) -> String {
        let cell = scope.address(n);
        let each: Vec<_> = self.0.iter().map(|value| is_same_formula(&cell, value)).collect();
        format!("OR({})", each.join(","))
    }

    /// Takes in the values that have turned up; where there are none, only the type is left.
    fn loosened(&self, scope: &Scope) -> Option<Rule> {
        let mut wider = self.clone();
        for value in scope.values() {
            if wider.0.len() <= MAX_LOOSENED && !wider.admits(value) {
                wider.0.push(value.clone());
            }
        }
        if wider != *self && wider.0.len() <= MAX_LOOSENED && wider.0.iter().all(can_be_listed) {
            return Some(Rule::OneOf(wider));
        }
        let numbers = || wider.0.iter().filter_map(Value::as_number);
        match numbers().count() {
            0 => Some(Rule::Type(ValueType::Text)),
            count if count < wider.0.len() => Some(Rule::Type(ValueType::NoError)),
            _ => Bounds { min: numbers().reduce(f64::min), max: numbers().reduce(f64::max) }
                .loosened(scope),
        }
    }

    fn expectation(&self, scope: &Scope, cell: Cell) -> Option<Expectation> {
        scope.model.value(cell).filter(|value| !self.admits(value)).cloned().map(Expectation::Not)
    }
}
