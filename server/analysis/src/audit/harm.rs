//! Tries a finding's fix before it is offered.

use crossfoot_calc::{Code, Evaluator, Model};
use crossfoot_formula::parse;
use crossfoot_workbook::{Area, Cell, Content, Value};
use rustc_hash::FxHashMap;

use super::survey::Survey;
use crate::evidence::{Rewriting, Weights};
use crate::layout::{Axis, ChangeSet};

/// Of a fix to many cells, so many are evaluated.
const MAX_EVALUATED: usize = 16;
/// The logarithm of the odds against a new formula, at which the workbook looks better as it is.
const LEAST_SUPPORT: f64 = -5.0;

/// Whether the fix would make a circular reference, put an error value where there was none, or
/// take a year that heads a range in among its amounts.
pub(super) fn does_harm(survey: &Survey, evaluator: &mut Evaluator, fix: &ChangeSet) -> bool {
    let is_formula = |(_, content): &(Area, Content)| matches!(content, Content::Formula(_));
    if fix.definitions.is_empty() && !fix.contents.iter().any(is_formula) {
        return false;
    }
    let (model, formulas) = (survey.model, fix.what_if(survey.model).formulas);
    let mut sample = formulas.iter().step_by(formulas.len().div_ceil(MAX_EVALUATED).max(1));
    // New cells of a table read each other, which no look at one of them shows.
    let is_self_contained = fix.definitions.is_empty();
    let spoils = |(cell, code): &(Cell, std::sync::Arc<Code>)| {
        let is_error = |value: &Value| value.as_error().is_some();
        let new = is_self_contained.then(|| evaluator.evaluate(code, *cell)).flatten();
        (new.as_ref().is_some_and(is_error) && !is_error(survey.value(*cell)))
            || takes_in_heading(survey, code, *cell)
    };
    sample.any(spoils)
        || makes_cycle(model, &formulas.iter().map(|(cell, code)| (*cell, &**code)).collect())
}

/// Whether the evidence that repair weighs speaks strongly against the new formula.
pub(super) fn looks_worse(survey: &Survey, fix: &ChangeSet) -> bool {
    support(survey, fix) < LEAST_SUPPORT
}

fn support(survey: &Survey, fix: &ChangeSet) -> f64 {
    let Some(&(hull, Content::Formula(ref text))) = fix.contents.first() else { return 0.0 };
    let (model, origin, Ok(tree)) = (survey.model, hull.first(), parse(text)) else { return 0.0 };
    let code = &Code::of_syntax(survey.book, &tree, origin, survey.book.mode_for(origin));
    let (changes, is_result) = (&|cell| hull.contains(cell), &|_| false);
    let rewriting = Rewriting { model, tree: &tree, code, origin, hull, changes, is_result };
    Weights::fitted()
        .log_odds(&rewriting.features(vec![hull.cell(hull.rows() / 2, hull.cols() / 2)]))
}

fn takes_in_heading(survey: &Survey, code: &Code, cell: Cell) -> bool {
    let is_read_now = |other: Cell| survey.model.precedents(cell).any(|area| area.contains(other));
    code.targets.iter().filter_map(|target| target.area(cell)).any(|range| {
        let (first, read_before) = (range.first(), is_read_now(range.last()));
        Axis::of(range).is_some_and(|axis| survey.is_year_heading(first, axis))
            && read_before
            && !is_read_now(first)
    })
}

/// Follows the references from each changed cell, depth first, for a way back.
fn makes_cycle(model: &Model, changed: &FxHashMap<Cell, &Code>) -> bool {
    let read = |cell: Cell| -> Vec<Area> {
        match changed.get(&cell) {
            Some(code) => code.targets.iter().filter_map(|target| target.area(cell)).collect(),
            None => model.precedents(cell).collect(),
        }
    };
    let keeps_order = |&cell: &Cell| {
        let is_earlier = |other: Cell| model.rank(other) < model.rank(cell);
        model.code(cell).is_some()
            && read(cell).into_iter().all(|area| model.computed().within(area).all(is_earlier))
    };
    if changed.keys().all(keeps_order) {
        return false;
    }
    let (mut unseen, mut on_path) = (model.computed().clone(), crossfoot_calc::CellSet::default());
    unseen.extend(changed.keys().copied());

    for &root in changed.keys() {
        let mut path = Vec::from_iter(unseen.remove(root).then(|| (root, read(root))));
        while let Some((cell, areas)) = path.last_mut() {
            let cell = *cell;
            on_path.insert(cell);
            let Some(&area) = areas.last() else {
                on_path.remove(cell);
                path.pop();
                continue;
            };
            if let Some(next) = unseen.first_in(area) {
                unseen.remove(next);
                path.push((next, read(next)));
                continue;
            }
            areas.pop();
            // A circle that the workbook already has is no doing of the fix.
            if on_path.within(area).any(|back| !model.is_tangled(back) || !model.is_tangled(cell)) {
                return true;
            }
        }
    }
    false
}
