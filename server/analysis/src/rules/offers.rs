//! Finds the workbook's own check cells.

use crossfoot_calc::{ChoiceKind, Model, Op, Operand};
use crossfoot_workbook::{Area, Cell, Value};

use super::Comparison;
use crate::formulas::{Wording, literal};
use crate::graph::{Graph, Region};
use crate::layout::headlines::names_a_check;
use crate::suite::Expectation;

/// What a check says when all is well.
const ALL_CLEAR: [&str; 12] = [
    "ok",
    "okay",
    "balanced",
    "balances",
    "in balance",
    "agrees",
    "agreed",
    "reconciled",
    "ties",
    "correct",
    "✓",
    "✔",
];
/// How the alarm of a check begins.
const ALARMS: [&str; 7] =
    ["error", "err!", "check", "out of bal", "unbalanced", "not bal", "mismatch"];
/// Copies looked at to see whether a check mostly passes.
const SAMPLE: usize = 200;
/// A difference of amounts may carry the dust of binary fractions.
const HALF_A_CENT: f64 = 0.005;

/// A block of checks that could be made a rule.
#[derive(Clone, Debug, PartialEq)]
pub struct Offer {
    pub name: String,
    /// In reading order.
    pub cells: Vec<Cell>,
    pub expectation: Expectation,
    /// "Balance check (E4:L4) compares Net assets with Total equity."
    pub sentence: String,
}

/// In reading order.
pub fn offers(model: &Model, graph: &Graph) -> Vec<Offer> {
    let mut found: Vec<_> =
        graph.regions().filter_map(|(_, region)| offer(model, region)).collect();
    found.sort_by_key(|offer| offer.cells.first().copied());
    found
}

fn offer(model: &Model, region: &Region) -> Option<Offer> {
    let (book, first) = (model.workbook(), region.first());
    let comparison = Comparison::of(model, first);
    let spoken = spoken_verdict(model, first);
    let is_truth = matches!(model.value(first)?, Value::Bool(_));
    if comparison.is_none() && spoken.is_none() && !is_truth {
        return None;
    }
    let hull = region.areas().iter().copied().reduce(Area::hull)?;
    let label = book.area_label(hull).or_else(|| book.short_label(first));
    let is_labelled = label.as_deref().is_some_and(names_a_check);
    let compares_figures = comparison.as_ref().is_some_and(|found| {
        found
            .amounts(model.view())
            .iter()
            .all(|side| side.as_ref().and_then(Value::as_number).is_some())
    });
    let wanted = match (spoken, &comparison) {
        (Some(word), _) if compares_figures || is_labelled => word,
        (_, Some(found)) if is_labelled => found.agreement.clone(),
        // Two amounts that are set side by side, where nothing uses the answer.
        (_, Some(found)) if is_truth && compares_figures && !model.has_dependents(first) => {
            found.agreement.clone()
        }
        _ if is_labelled && is_truth => true.into(),
        _ => return None,
    };
    let is_gap = comparison.is_some() && wanted.as_number() == Some(0.0);
    let tolerance = if is_gap { HALF_A_CENT } else { 0.0 };
    let expectation = Expectation::Equals { value: wanted.clone(), tolerance };
    let mut cells: Vec<Cell> =
        region.copies(book).filter(|&at| model.value(at).is_some()).collect();
    cells.sort_unstable();
    // A column of flags that is often false describes the data, and checks nothing.
    let sample = &cells[..cells.len().min(SAMPLE)];
    let holds = |cell: &&Cell| expectation.judge(**cell, |at| model.value(at)) == Some(true);
    let passing = sample.iter().filter(holds).count();
    if passing * 2 < sample.len() && !(is_labelled && compares_figures) {
        return None;
    }
    let place = book.describe(hull);
    let sentence = match comparison {
        Some(found) => {
            let wording = Wording::new(model, first);
            let [left, right] = found.sides().map(|side| wording.part(side));
            format!("{place} compares {left} with {right}.")
        }
        None => format!("{place} shows {} when all is well.", literal(&wanted)),
    };
    let name = label.unwrap_or_else(|| format!("Check in {}", book.short_address(hull)));
    Some(Offer { name, cells, expectation, sentence })
}

/// Of `IF(test,"OK","Error")` and its like, the word for all being well.
fn spoken_verdict(model: &Model, cell: Cell) -> Option<Value> {
    let Op::Choice(choice) = &model.code(cell)?.root.op else { return None };
    let (ChoiceKind::If, [yes, no]) = (choice.kind, &*choice.arms) else { return None };
    let [Op::Constant(Operand::Value(yes)), Op::Constant(Operand::Value(no))] = [&yes.op, &no.op]
    else {
        return None;
    };
    let said = |value: &Value| value.as_text().unwrap_or_default().trim().to_lowercase();
    let is_clear = |(good, bad): &(&Value, &Value)| {
        ALL_CLEAR.contains(&said(good).trim_end_matches(['.', '!']))
            || ALARMS.iter().any(|alarm| said(bad).starts_with(alarm))
    };
    [(yes, no), (no, yes)].into_iter().find(is_clear).map(|(good, _)| good.clone())
}
