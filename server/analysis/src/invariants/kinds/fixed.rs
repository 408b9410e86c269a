//! "Fixed price is always 2.22."

use crossfoot_workbook::{Cell, Value};

use super::{Bounds, Field, Judge, Kind, OneOf, Rule, Scope, Words, is_same, is_same_formula};
use crate::suite::Expectation;

/// After so many equal values, the chance that the next differs is under one in ten.
const MIN_VALUES: usize = 10;
/// A formula cannot spell a much longer text.
pub(super) const MAX_CHARACTERS: usize = 120;

#[derive(Clone, Debug, PartialEq)]
pub struct Fixed(pub Value);

pub(super) fn can_be_listed(value: &Value) -> bool {
    value.as_error().is_none() && value.as_text().is_none_or(|text| text.len() <= MAX_CHARACTERS)
}

impl Fixed {
    pub(super) fn infer(field: &Field) -> Option<Self> {
        let first = field.values().next().filter(|&first| can_be_listed(first))?;
        // A column of zeros is more often one that is not in use yet.
        let least = if *first == Value::Number(0.0) { 2 * MIN_VALUES } else { MIN_VALUES };
        (field.filled >= least && field.values().all(|value| is_same(value, first)))
            .then(|| Self(first.clone()))
    }
}

impl Kind for Fixed {
    fn predicate(&self, words: &Words) -> String {
        format!("is always {}", words.value(&self.0))
    }

    fn judge<'a>(&'a self, _: &'a Scope) -> Judge<'a> {
        Box::new(|_, value| Some(is_same(value, &self.0)))
    }

    fn condition(&self, scope: &Scope, n: usize) -> String {
        is_same_formula(&scope.address(n), &self.0)
    }

    fn loosened(&self, scope: &Scope) -> Option<Rule> {
        match self.0 {
            Value::Number(number) => {
                Bounds { min: Some(number), max: Some(number) }.loosened(scope)
            }
            _ => OneOf(vec![self.0.clone()]).loosened(scope),
        }
    }

    fn expectation(&self, _: &Scope, _: Cell) -> Option<Expectation> {
        Some(Expectation::exactly(self.0.clone()))
    }
}
