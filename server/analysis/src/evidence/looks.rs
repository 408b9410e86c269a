//! How much better or worse a formula looks once it is rewritten. This evidence needs no marks, so
//! repair and the first look weigh it alike.

use crossfoot_calc::{Code, Model};
use crossfoot_formula::Expr;
use crossfoot_workbook::{Area, Cell, Value};

use super::{Feature, Features};
use crate::formulas::shared_words;
use crate::layout::neighbours::{Surroundings, agreement};
use crate::layout::{Axis, oddness};

/// Cells of a range that are looked at for being used or not.
const MAX_CELLS: usize = 12;

/// A new formula for some cells.
#[derive(Clone, Copy)]
pub(crate) struct Rewriting<'a> {
    pub model: &'a Model,
    pub tree: &'a Expr,
    pub code: &'a Code,
    /// The cell that it is written for.
    pub origin: Cell,
    pub hull: Area,
    pub changes: &'a dyn Fn(Cell) -> bool,
    /// Of a result, it says nothing that no formula uses it.
    pub is_result: &'a dyn Fn(Cell) -> bool,
}

impl Rewriting<'_> {
    /// `samples` are some of the cells that it changes.
    pub fn features(&self, samples: Vec<Cell>) -> Features {
        Features::mean(samples.into_iter().map(|cell| self.at(cell)))
            .with(Feature::LabelsAgree, self.labels())
    }

    fn at(&self, cell: Cell) -> Features {
        let (Self { model, tree, code, origin, hull, .. }, book) = (*self, self.model.workbook());
        let spread = u8::from(hull.rows() > 1) + u8::from(hull.cols() > 1);
        // A formula that occurs anywhere else in the workbook is likelier than one that does not.
        let shape = book.find_shape(tree, origin);
        let agrees = shape.map_or(0.0, |shape| agreement(book, shape, cell, hull).max(1.0));
        let pattern = agrees - Surroundings::of(book, cell, hull).own_agreement();
        let odder = oddness::of_formula(model, tree, origin, cell) - oddness::of_cell(model, cell);
        let (old, new) = (model.value(cell), model.view().evaluator().evaluate(code, cell));
        let is_error =
            |value: Option<&Value>| f64::from(value.is_some_and(|it| it.as_error().is_some()));
        let (takes_up, abandons) = self.change_in_unused(cell);
        Features::default()
            .with(Feature::PatternRestored, pattern.max(0.0))
            // A whole line that differs from the next is less strange than one cell that does.
            .with(Feature::PatternBroken, (-pattern).max(0.0) / (1.0 + f64::from(spread)))
            .with(Feature::MoreOdd, odder.max(0.0))
            .with(Feature::LessOdd, (-odder).max(0.0))
            .with(Feature::MendsError, is_error(old) - is_error(new.as_ref()))
            .with(Feature::TakesUpUnused, takes_up)
            .with(Feature::LeavesUnused, abandons)
    }

    fn old_and_new(&self, cell: Cell) -> [Vec<Area>; 2] {
        let new = self.code.targets.iter().filter_map(|target| target.area(cell));
        [self.model.precedents(cell).collect(), new.collect()]
    }

    /// Whether it reads a figure that nothing used, and whether it leaves one unused.
    fn change_in_unused(&self, cell: Cell) -> (bool, bool) {
        let (model, [old, new]) = (self.model, self.old_and_new(cell));
        let only_in = |these: &[Area], those: &[Area]| {
            let changed = these.iter().filter(|area| !those.contains(area));
            let values = changed.flat_map(|&area| model.view().values_in(area));
            let figures = values.filter(|&(cell, value)| {
                value.as_number().is_some() && !those.iter().any(|area| area.contains(cell))
            });
            let cells = figures.map(|(cell, _)| cell).filter(|&cell| !(self.is_result)(cell));
            cells.take(MAX_CELLS).collect::<Vec<_>>()
        };
        let still_read = |figure: Cell| {
            let mut swept = self.code.targets.iter().filter_map(|target| target.swept(self.hull));
            swept.any(|area| area.contains(figure))
        };
        let is_abandoned = |figure: Cell| {
            !still_read(figure)
                && model.dependents(figure).iter().all(|&reader| (self.changes)(reader))
        };
        (
            only_in(&new, &old).into_iter().any(|figure| is_left_out(model, figure)),
            only_in(&old, &new).into_iter().any(is_abandoned),
        )
    }

    /// Positive where "Interest on the junior loan" begins to read "Junior rate" in place of
    /// "Senior rate"; zero where the labels share no word.
    fn labels(&self) -> f64 {
        let (book, [old, new]) = (self.model.workbook(), self.old_and_new(self.origin));
        let Some(own) = book.short_label(self.origin) else { return 0.0 };
        let kinship = |these: &[Area], those: &[Area]| {
            let cells = these.iter().filter(|area| area.is_cell() && !those.contains(area));
            let labels = cells.take(3).filter_map(|area| book.short_label(area.first()));
            labels.map(|label| shared_words(&own, &label).min(2)).max().unwrap_or(0) as f64 / 2.0
        };
        kinship(&new, &old) - kinship(&old, &new)
    }
}

/// True of the one line of a statement that nothing uses, and false of a cell in a whole table that
/// nothing uses.
fn is_left_out(model: &Model, figure: Cell) -> bool {
    let beside = Axis::WAYS.into_iter().flat_map(|(axis, sign)| axis.from(figure, sign).take(2));
    let mut numbers =
        beside.filter(|&at| model.value(at).is_some_and(|it| it.as_number().is_some())).peekable();
    !model.has_dependents(figure)
        && (numbers.peek().is_none() || numbers.any(|at| model.has_dependents(at)))
}
