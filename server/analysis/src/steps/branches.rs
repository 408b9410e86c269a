//! Held values that take a formula down the branches which no copy of it takes now.

use crossfoot_calc::{Code, Op, Operand, coerce};
use crossfoot_workbook::{Cell, Value};

use super::bench::{Bench, Course};
use super::draft::Draft;

const MAX_COURSES: usize = 40;
const MAX_TRIES: usize = 600;
const MAX_VARIED: usize = 10;
const MAX_CLUES: usize = 12;
/// A number further than this factor from the present one is unusual.
const PLAUSIBLE: f64 = 10.0;

/// One draft for each further way through the formula that changing one value after another finds.
pub(super) fn beyond(bench: &mut Bench<'_>, known: &[Draft]) -> Vec<Draft> {
    let mut all = known.to_vec();
    let mut tries = 0;
    for allows_unusual in [false, true] {
        let mut next = 0;
        while let Some(from) =
            all.get(next).cloned().filter(|_| tries < MAX_TRIES && all.len() < MAX_COURSES)
        {
            next += 1;
            for (given, is_usual) in one_value_away(bench, &from) {
                if is_usual == allows_unusual {
                    continue;
                }
                tries += 1;
                let is_new =
                    |course: &Course| all.iter().all(|it| it.course.decisions != course.decisions);
                if let Some(course) = bench.run(&from.worked, &given).filter(is_new) {
                    let is_unusual = from.is_unusual || !is_usual;
                    all.push(Draft { given, course, is_unusual, ..from.clone() });
                }
            }
        }
    }
    all.split_off(known.len())
}

/// Drafts that show those of the slips which none of `known` shows: one on a boundary for `>` in
/// place of `>=`, and one that meets a single condition for AND in place of OR.
pub(super) fn on_edges(bench: &mut Bench<'_>, known: &[Draft], mut slips: Vec<Code>) -> Vec<Draft> {
    slips.retain(|slip| !known.iter().any(|draft| draft.shows(bench, slip)));
    let mut all: Vec<Draft> = known.iter().filter(|draft| !draft.is_unusual).cloned().collect();
    let (first_new, mut next, mut tries) = (all.len(), 0, 0);
    // One condition that is met leads on to the case in which both are.
    while let Some(from) = all.get(next).cloned().filter(|_| !slips.is_empty()) {
        next += 1;
        for (given, is_usual) in one_value_away(bench, &from) {
            if !is_usual || slips.is_empty() || tries >= MAX_TRIES {
                continue;
            }
            tries += 1 + slips.len();
            let Some(course) = bench.run(&from.worked, &given) else { continue };
            let (draft, open) = (Draft { given, course, ..from.clone() }, slips.len());
            if draft.course.value.as_error().is_none() {
                slips.retain(|slip| !draft.shows(bench, slip));
            }
            all.extend((slips.len() < open).then_some(draft));
        }
    }
    all.split_off(first_new)
}

/// The draft's values with one of them changed, and whether somebody could really have that one.
fn one_value_away(bench: &mut Bench<'_>, from: &Draft) -> Vec<(Vec<(Cell, Value)>, bool)> {
    let (clues, mut all) = (clues(bench, from), Vec::new());
    for (place, (cell, now)) in from.given[..from.shown.min(MAX_VARIED)].iter().enumerate() {
        let input = bench.model.workbook().is_input(*cell).then(|| bench.inputs.get(*cell));
        let listed = input.iter().flat_map(|input| input.landmarks().take(MAX_CLUES));
        for value in listed.chain(values_for(now, &clues)) {
            if input.as_ref().is_none_or(|it| it.admits(&value)) {
                let is_usual = input
                    .as_ref()
                    .map_or_else(|| is_near(now, &value), |it| it.is_plausible(&value, |_| None));
                let mut given = from.given.clone();
                given[place].1 = value;
                all.push((given, is_usual));
            }
        }
    }
    all
}

/// What the formula's tests may look for: its constants, and its other operands.
fn clues(bench: &Bench<'_>, draft: &Draft) -> Vec<Value> {
    let codes = draft.worked.iter().filter_map(|&cell| bench.model.code(cell));
    let constants = codes.flat_map(|code| code.root.walk()).filter_map(|node| match &node.op {
        Op::Constant(Operand::Value(value)) => Some(value),
        _ => None,
    });
    let mut clues = Vec::new();
    for value in
        constants.chain(draft.given[..draft.shown].iter().map(|(_, value): &(Cell, Value)| value))
    {
        if clues.len() < MAX_CLUES && !clues.contains(value) {
            clues.push(value.clone());
        }
    }
    clues
}

/// A value on a boundary comes before those to either side, since it also tells `>` from `>=`.
fn values_for(now: &Value, clues: &[Value]) -> Vec<Value> {
    let texts = clues.iter().filter(|clue| clue.as_text().is_some()).cloned();
    let numbers = clues.iter().filter_map(Value::as_number).flat_map(|edge| {
        let step = if edge == 0.0 { 1.0 } else { 10_f64.powf((edge.abs() * 0.3).log10().floor()) };
        let step = if edge.fract() == 0.0 { step.max(1.0) } else { step };
        [edge, edge + step, edge - step]
    });
    let scaled = now
        .as_number()
        .into_iter()
        .flat_map(|now| [2.0, 0.5, 5.0, 0.2, 0.0, -1.0, 100.0].map(|by| now * by));
    let numbers = numbers.chain(scaled).map(|number| Value::from(coerce::to_15_digits(number)));
    let mut values: Vec<Value> = match now {
        Value::Bool(truth) => vec![(!truth).into()],
        Value::Text(_) => texts.chain(["Other".into()]).chain(numbers.take(3)).collect(),
        _ => numbers.chain(texts).chain(["Other".into()]).collect(),
    };
    values.push(Value::Blank);
    values.retain(|value| value != now);
    values
}

/// For a calculated cell, of which nothing is known but its value.
fn is_near(now: &Value, value: &Value) -> bool {
    match (now, value) {
        (Value::Number(now), Value::Number(other)) => {
            *now == 0.0 || *other == 0.0 || (PLAUSIBLE.recip()..=PLAUSIBLE).contains(&(other / now))
        }
        _ => std::mem::discriminant(now) == std::mem::discriminant(value),
    }
}
