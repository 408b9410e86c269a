//! What has always been true of a workbook's values, and whether it still is.
//!
//! Inference reads values, formats and which cells a result rests on. It never reads a formula,
//! since the formulas are what the invariants are to check.

mod export;
mod field;
mod follow;
mod infer;
mod kinds;
mod laws;
#[cfg(test)]
mod tests;
mod trials;
mod words;

use crossfoot_calc::Model;
use crossfoot_workbook::{Area, Cell, Value};

use crate::layout::Axis;
use crate::reason::{Limit, Usual};
use crate::suite::Expectation;
pub use export::{EXPORT_HEADER_ROWS, export};
pub use infer::{Earlier, infer};
use kinds::Scope;
pub use kinds::{
    Bounds, Condition, CrossFoot, Equation, Fixed, NeverBlank, OneOf, Ordered, Relation, Rule,
    Total, Unique, ValueType,
};

/// A rule for some cells. Formulas in the rule are written for the first of them.
#[derive(Clone, Debug, PartialEq)]
pub struct Invariant {
    /// Never empty.
    pub cells: Vec<Area>,
    /// The way in which new records are added to the cells, if they are part of a list.
    pub grows: Option<Axis>,
    pub rule: Rule,
}

/// How an invariant fares.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Outcome {
    pub checked: usize,
    pub breaches: Vec<Cell>,
    /// Cells whose values cannot be computed, and so were not checked.
    pub unknown: usize,
}

impl Invariant {
    /// The smallest rectangle around its cells.
    pub fn hull(&self) -> Area {
        self.cells.iter().copied().reduce(Area::hull).unwrap_or(Cell::default().into())
    }

    fn origin(&self) -> Cell {
        self.cells.first().map_or(Cell::default(), |area| area.first())
    }

    fn scope<'a>(&self, model: &'a Model) -> Scope<'a> {
        let areas = self.covered(model);
        let cells = areas.iter().flat_map(|area| area.cells()).collect();
        let axis = self.grows.or(Axis::of(self.hull()));
        Scope { model, origin: self.origin(), axis, areas, cells }
    }

    /// "Settled price is at least 1.5."
    pub fn sentence(&self, model: &Model) -> String {
        let words = words::Words::new(model, self);
        format!("{} {}.", words.subject(), self.rule.kind().predicate(&words))
    }

    /// An error value breaks every rule, and a blank only the rule against blanks.
    pub fn check(&self, model: &Model) -> Outcome {
        let (scope, kind) = (self.scope(model), self.rule.kind());
        let (mut holds, mut outcome) = (kind.judge(&scope), Outcome::default());
        for (n, &cell) in scope.cells.iter().enumerate() {
            let verdict = match model.value(cell) {
                None => None,
                Some(Value::Error(_)) => Some(false),
                Some(value) if kinds::is_empty(value) && !kind.judges_blanks() => Some(true),
                Some(value) => holds(n, value),
            };
            match verdict {
                None => outcome.unknown += 1,
                Some(true) => outcome.checked += 1,
                Some(false) => {
                    outcome.checked += 1;
                    outcome.breaches.push(cell);
                }
            }
        }
        outcome
    }

    /// The next weaker rule of its kind that the present values meet, if there is one.
    pub fn loosened(&self, model: &Model) -> Option<Self> {
        let rule = self.rule.kind().loosened(&self.scope(model))?;
        let looser = Self { rule, ..self.clone() };
        (looser != *self && looser.check(model).breaches.is_empty()).then_some(looser)
    }

    /// What the rule asks of each of these cells, as far as a test can say it.
    pub fn expectations(&self, model: &Model, cells: &[Cell]) -> Vec<(Cell, Expectation)> {
        let scope = self.scope(model);
        let expectation = |&cell: &Cell| {
            let asked = self.rule.kind().expectation(&scope, cell);
            let is_error = model.value(cell)?.as_error().is_some();
            Some((cell, asked.or(is_error.then_some(Expectation::NoError))?))
        };
        cells.iter().filter_map(expectation).collect()
    }

    /// What it makes a plausible value for the inputs among its cells.
    pub fn limits(&self, model: &Model) -> Vec<Limit> {
        let (min, max, usual) = match &self.rule {
            Rule::Bounds(bounds) => (bounds.min, bounds.max, Usual::Within),
            Rule::Type(ValueType::Whole) => (None, None, Usual::Whole),
            Rule::Fixed(_) | Rule::OneOf(_) => (None, None, Usual::Listed),
            _ => return Vec::new(),
        };
        let limit = |area| Limit { area, min, max, locked: false, usual: Some(usual) };
        self.covered(model).into_iter().map(limit).collect()
    }

    /// The other cells that its formulas read.
    pub fn reads(&self, model: &Model) -> Vec<Area> {
        let (mut rule, hull) = (self.rule.clone(), self.hull());
        let codes: Vec<_> =
            rule.formulas().into_iter().map(|text| model.compile(text, self.origin())).collect();
        codes
            .iter()
            .flat_map(|code| &code.targets)
            .filter_map(|target| target.swept(hull))
            .collect()
    }
}
