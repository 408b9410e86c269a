//! Asks every kind about every field, and keeps what the rest does not imply.

use crossfoot_calc::{CellSet, Model};
use crossfoot_workbook::{Area, Cell, Value};

use super::Invariant;
use super::field::Field;
use super::kinds::{self, Bounds, CrossFoot, Fixed, Relation, Rule, ValueType};
use super::laws;
use super::trials::Trials;

use crate::diff::Relocation;
use crate::layout::Axis;
use crate::layout::blocks::{self, Block};
use crate::layout::headlines::names_a_check;

/// A sheet needs so many results before their being free of errors is worth a sentence.
const MIN_RESULTS: usize = 5;
/// A result that stays the same through so many versions is taken for a check.
const STEADY_VERSIONS: usize = 3;

/// An earlier version of the workbook.
#[derive(Clone, Copy)]
pub struct Earlier<'a> {
    pub model: &'a Model,
    /// From the latest version to this one.
    pub relocation: Relocation<'a>,
}

/// The invariants of `model` that hold in every earlier version too: totals and equations first,
/// then block by block.
pub fn infer(model: &Model, earlier: &[Earlier]) -> Vec<Invariant> {
    let blocks = blocks::find(model);
    let trials = Trials::of(model);
    let mut found = CrossFoot::joining(model, laws::lasting(model, &blocks, &trials));
    let is_lasting = |invariant: &Invariant| {
        earlier.iter().all(|Earlier { model, relocation }| {
            let then = invariant.relocated(*relocation, model);
            then.is_none_or(|then| then.check(model).breaches.is_empty())
        })
    };
    found.retain(is_lasting);
    let mut settled: CellSet =
        found.iter().flat_map(|i| &i.cells).flat_map(|area| area.cells()).collect();
    for block in &blocks {
        let fields = block.fields().filter_map(|field| sample(model, earlier, block, field));
        let mut fields: Vec<Field> = fields.collect();
        let key = block.key(model).map(|key| block.cell(block.records[0], key));
        fields.iter_mut().for_each(|field| field.is_key = key == Some(field.cells[0].first()));
        // An equation fixes its cells, so other invariants of them follow from the operands'.
        fields.retain(|field| {
            !field.cells.iter().flat_map(|a| a.cells()).all(|c| settled.contains(c))
        });
        let own = fields
            .iter()
            .flat_map(|field| kinds::of_field(field).into_iter().map(move |rule| (field, rule)));
        let rules = own.chain(Relation::among(&fields));
        let invariant = |(field, rule): (&Field, Rule)| Invariant {
            cells: field.cells.clone(),
            grows: Some(block.axis),
            rule,
        };
        found.extend(
            rules.map(invariant).filter(|found| is_lasting(found) && !trials.refute(found)),
        );
    }
    let checks = passing_checks(model, &trials, &settled);
    settled.extend(checks.iter().flat_map(|check| &check.cells).flat_map(|area| area.cells()));
    found.extend(checks.into_iter().filter(is_lasting));
    found.extend(steady_results(model, earlier, &settled));
    found.extend(sound_results(model).filter(is_lasting));
    for invariant in &mut found {
        // Other content follows the list, and a new record there could not be told from it.
        if invariant.covered(model) != invariant.cells {
            invariant.grows = None;
        }
    }
    found
}

fn sample<'a>(
    model: &'a Model,
    earlier: &[Earlier<'a>],
    block: &Block,
    field: u32,
) -> Option<Field<'a>> {
    let book = model.workbook();
    let values: Vec<&Value> =
        block.cells(field).map(|cell| model.value(cell)).collect::<Option<_>>()?;
    // An error breaks every rule, so none would hold to begin with.
    if values.iter().any(|value| value.as_error().is_some()) {
        return None;
    }
    let filled = block.cells(field).zip(&values).find(|(_, value)| !value.is_blank())?.0;
    let cells = block.axis.strips(block.cells(field));
    let mut versions = vec![values];
    let list = Invariant { cells, grows: Some(block.axis), rule: Rule::Type(ValueType::NoError) };
    for &Earlier { model, relocation } in earlier {
        let cells =
            list.relocated(relocation, model).map_or(Vec::new(), |then| then.scope(model).cells);
        let values: Vec<_> = cells.into_iter().filter_map(|cell| model.value(cell)).collect();
        // The same values again are no more evidence.
        if !values.is_empty() && !versions.contains(&values) {
            versions.push(values);
        }
    }
    let mut field = Field::new(list.cells, book.format_of(filled), versions);
    field.is_calculated = !book.is_input(filled);
    Some(field)
}

/// Lone cells that are labelled as checks, and give the same all-clear under other inputs.
fn passing_checks(model: &Model, trials: &Trials, settled: &CellSet) -> Vec<Invariant> {
    let check = |run: Area| {
        let (cell, value) = (run.first(), model.value(run.first())?);
        let is_clear = match value {
            Value::Number(number) => number.abs() < 1e-9,
            Value::Text(text) => text.trim().eq_ignore_ascii_case("ok"),
            other => *other == Value::Bool(true),
        };
        let is_check =
            is_clear && !settled.contains(cell) && names_a_check(&model.workbook().label(cell)?);
        let clear = if value.as_number().is_some() {
            Rule::Bounds(Bounds { min: Some(-0.005), max: Some(0.005) })
        } else {
            Rule::Fixed(Fixed(value.clone()))
        };
        is_check.then(|| Invariant { cells: vec![run], grows: None, rule: clear })
    };
    let lone =
        Axis::Down.strips(model.computed().iter().filter(|&cell| !model.has_dependents(cell)));
    lone.into_iter()
        .filter(|run| run.is_cell())
        .filter_map(check)
        .filter(|it| !trials.refute(it))
        .collect()
}

/// Lone results, such as a balance check, that stayed the same while what they rest on changed.
fn steady_results(model: &Model, earlier: &[Earlier], settled: &CellSet) -> Vec<Invariant> {
    let value_in = |Earlier { model, relocation }: &Earlier, cell| {
        model.value((relocation.cell)(cell)?).cloned()
    };
    let differs = |version: &Earlier, cell| value_in(version, cell).as_ref() != model.value(cell);
    if earlier.len() + 1 < STEADY_VERSIONS {
        return Vec::new();
    }
    let inputs = || model.workbook().cells().filter(|&cell| model.workbook().is_input(cell));
    let stirred: Vec<CellSet> = earlier
        .iter()
        .map(|version| model.downstream(inputs().filter(|&cell| differs(version, cell))))
        .collect();
    let steady = |run: Area| {
        let (cell, value) = (run.first(), model.value(run.first())?);
        let is_verdict = !matches!(value, Value::Error(_))
            && value.as_number().is_none_or(|n| n == 0.0 || n == 1.0);
        let was_tried =
            stirred.iter().filter(|cells| cells.contains(cell)).count() + 1 >= STEADY_VERSIONS;
        let is_steady = earlier
            .iter()
            .all(|version| value_in(version, cell).is_some_and(|v| v.agrees_with(value)));
        (is_verdict && was_tried && is_steady && !kinds::is_empty(value)).then(|| Invariant {
            cells: vec![run],
            grows: None,
            rule: Rule::Fixed(Fixed(value.clone())),
        })
    };
    let outputs = model
        .computed()
        .iter()
        .filter(|&cell| !settled.contains(cell) && !model.has_dependents(cell));
    Axis::Down.strips(outputs).into_iter().filter(|run| run.is_cell()).filter_map(steady).collect()
}

/// For each sheet, the runs of results that have no error among them.
fn sound_results(model: &Model) -> impl Iterator<Item = Invariant> {
    let is_sound = |cell: Cell| model.value(cell).is_some_and(|value| value.as_error().is_none());
    model.workbook().sheet_ids().filter_map(move |sheet| {
        let mut cells = Axis::Down.strips(model.computed().within(Area::whole_sheet(sheet)));
        cells.retain(|run| run.cells().all(is_sound));
        cells.sort_unstable_by_key(|run| (run.top, run.bottom, run.left));
        cells.dedup_by(|next, kept| {
            let joins =
                (next.top, next.bottom, next.left) == (kept.top, kept.bottom, kept.right + 1);
            kept.right += u32::from(joins);
            joins
        });
        let count: u64 = cells.iter().map(|area| area.cell_count()).sum();
        let rule = Rule::Type(ValueType::NoError);
        (count >= MIN_RESULTS as u64).then_some(Invariant { cells, grows: None, rule })
    })
}
