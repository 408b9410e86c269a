//! Inputs under which fixes that agree on the sheet as it stands may come apart.

use crossfoot_calc::{Model, Op, Operand};
use crossfoot_workbook::{Area, Cell, Value};

use super::Task;
use super::candidate::{Candidate, New};
use crate::reason::Inputs;

const MAX_INPUTS: usize = 16;
const MAX_LANDMARKS: usize = 8;

/// Changes to one input first, then to several together.
pub(super) fn around(task: &Task<'_>, steps: &[&Candidate]) -> Vec<Vec<(Cell, Value)>> {
    let model = task.model;
    let (areas, landmarks) = operands(model, steps);
    let inputs = nearest_inputs(model, areas);
    let mut single: Vec<(usize, Cell, Value)> = Vec::new();
    let mut domains = Inputs::new(model, &task.options.limits);
    for &cell in &inputs {
        let domain = domains.get(cell);
        let values = alternatives(model.workbook().value(cell), &landmarks)
            .into_iter()
            .chain(domain.fresh(0))
            .filter(|value| {
                domain.admits(value)
                    && domain.is_plausible(value, |at| model.value(at)?.as_number())
            });
        single.extend(values.enumerate().map(|(n, value)| (n, cell, value)));
    }
    single.sort_by_key(|&(n, ..)| n);
    let mut rng = fastrand::Rng::with_seed(0);
    let several = |_| {
        let choose = |&cell: &Cell| {
            rng.choice(single.iter().filter(|(_, other, _)| *other == cell).collect::<Vec<_>>())
        };
        let mut chosen: Vec<_> = inputs
            .iter()
            .take(4)
            .filter_map(choose)
            .map(|(_, cell, value)| (*cell, value.clone()))
            .collect();
        chosen.sort_by_key(|&(cell, _)| cell);
        chosen
    };
    let several: Vec<_> = (0..40).map(several).filter(|chosen| chosen.len() > 1).collect();
    single.iter().map(|(_, cell, value)| vec![(*cell, value.clone())]).chain(several).collect()
}

/// What the old and the new formulas read, the ends of ranges apart, and the values that they
/// might compare an input with.
fn operands(model: &Model, steps: &[&Candidate]) -> (Vec<Cell>, Vec<Value>) {
    let (mut disputed, mut shared, mut landmarks) = (Vec::new(), Vec::new(), Vec::new());
    for step in steps {
        let old: Vec<Area> = model.precedents(step.origin).collect();
        let New::Formula { code, .. } = &step.new else { continue };
        let new: Vec<Area> =
            code.targets.iter().filter_map(|target| target.area(step.origin)).collect();
        for cell in new
            .iter()
            .chain(&old)
            .filter_map(|&area| model.workbook().layout().trim(area).or(Some(area.first().into())))
            .flat_map(|area| [area.first(), area.last()])
        {
            let is_in = |areas: &[Area]| areas.iter().any(|area| area.contains(cell));
            (if is_in(&old) == is_in(&new) { &mut shared } else { &mut disputed }).push(cell);
        }
        let nodes = code
            .root
            .walk()
            .chain(model.code(step.origin).into_iter().flat_map(|old| old.root.walk()));
        landmarks.extend(nodes.filter_map(|node| {
            if let Op::Constant(Operand::Value(value)) = &node.op {
                Some(value.clone())
            } else {
                None
            }
        }));
        landmarks.extend(
            new.iter()
                .filter(|area| area.is_cell())
                .filter_map(|area| model.value(area.first()).cloned()),
        );
    }
    let mut seen = rustc_hash::FxHashSet::default();
    landmarks.retain(|value| {
        matches!(value, Value::Number(_) | Value::Text(_)) && seen.insert(value.clone())
    });
    landmarks.truncate(MAX_LANDMARKS);
    disputed.extend(shared);
    (disputed, landmarks)
}

/// The inputs among these cells, then those that feed the others, breadth first.
fn nearest_inputs(model: &Model, mut cells: Vec<Cell>) -> Vec<Cell> {
    let (mut inputs, mut seen, mut next) = (Vec::new(), rustc_hash::FxHashSet::default(), 0);
    while let Some(&cell) = cells.get(next).filter(|_| inputs.len() < MAX_INPUTS && next < 500) {
        next += 1;
        if !seen.insert(cell) {
            continue;
        }
        if model.workbook().is_input(cell) {
            inputs.push(cell);
        } else {
            cells.extend(model.precedents(cell).take(8).map(Area::first));
        }
    }
    inputs
}

/// Values of the input's own kind: another size, and on and beside each landmark.
fn alternatives(now: &Value, landmarks: &[Value]) -> Vec<Value> {
    let mut values: Vec<Value> = match *now {
        Value::Number(_) | Value::Blank => {
            let number = now.as_number().unwrap_or(0.0);
            let edges = landmarks
                .iter()
                .filter_map(Value::as_number)
                .flat_map(|edge| [edge, edge + 1.0, edge - 1.0]);
            let first =
                if number.abs() < 1.0 && number != 0.0 { number * 2.0 } else { number + 7.0 };
            [first]
                .into_iter()
                .chain(edges)
                .chain([number * 10.0, 0.0, -number])
                .map(|n| crossfoot_calc::coerce::to_15_digits(n).into())
                .collect()
        }
        Value::Text(_) => landmarks
            .iter()
            .filter(|value| value.as_text().is_some_and(|text| !text.is_empty()))
            .cloned()
            .chain([Value::Blank])
            .collect(),
        Value::Bool(truth) => vec![(!truth).into()],
        Value::Error(_) => Vec::new(),
    };
    let mut seen = rustc_hash::FxHashSet::from_iter([now.clone()]);
    values.retain(|value| seen.insert(value.clone()));
    values
}
