//! A condition that the user wrote as a formula. It is never inferred.

use crossfoot_workbook::{Cell, Value};

use super::{Judge, Kind, Scope, Words};
use crate::suite::Expectation;

#[derive(Clone, Debug, PartialEq)]
pub struct Condition(pub String);

impl Kind for Condition {
    fn predicate(&self, words: &Words) -> String {
        format!("meets the condition {}", words.formula(&self.0))
    }

    fn judge<'a>(&'a self, scope: &'a Scope) -> Judge<'a> {
        let mut result = scope.evaluator(&self.0);
        Box::new(move |n, _| Some(result(scope.cells[n])? == Value::Bool(true)))
    }

    fn condition(&self, scope: &Scope, n: usize) -> String {
        let condition = scope.exported(&self.0, n);
        format!("IF(ISLOGICAL{condition},{condition},FALSE)")
    }

    fn expectation(&self, scope: &Scope, cell: Cell) -> Option<Expectation> {
        let is_broken = scope.evaluator(&self.0)(cell)? != Value::Bool(true);
        scope.model.value(cell).filter(|_| is_broken).cloned().map(Expectation::Not)
    }
}
