//! A test of a formula is as good on any copy of it, so it need not go with its row.

use std::collections::BTreeSet;

use crossfoot_analysis::suite::Runner;
use crossfoot_calc::{CellSet, Model};
use crossfoot_workbook::{Area, Cell, Value, Workbook};
use rustc_hash::FxHashMap;

use super::places::Places;
use super::{copies_from, same_value};
use crate::facts::{Check, Fact, Facts, Input, NamedCell};

/// So many of the copies that stay are tried.
const MOST_TRIED: usize = 4;

impl Check {
    /// Whether it holds what one formula reads at given values, and so is about that formula and not about the data.
    pub fn is_of_a_step(&self, book: &Workbook) -> bool {
        let holds = |named: &[NamedCell]| {
            named.iter().any(|cell| self.by.is_some() || !book.is_input(cell.0))
        };
        self.named.as_deref().is_some_and(holds)
    }
}

/// Moves each step check whose cell is about to go, and `with_marks` each such mark, to a copy of
/// its formula that stays and gives the same result from the same inputs.
pub(super) fn rehome(facts: &mut Facts, old: &Model, places: &Places, with_marks: bool) {
    let (book, mut runner) = (old.workbook(), Runner::new(old));
    let mut homes = FxHashMap::<_, Vec<Cell>>::default();
    let mut rehomed = |check: &Check| {
        let is_movable = !check.rule && check.orphan.is_none() && check.partner().is_none();
        let is_wanted = (with_marks && check.named.is_none()) || check.is_of_a_step(book);
        let shape = book
            .shape(check.cell)
            .filter(|_| is_movable && is_wanted && places.cell(check.cell).is_none())?;
        let staying = || {
            copies_from(book, check.cell)
                .filter(|&copy| places.cell(copy).is_some())
                .take(MOST_TRIED)
                .collect()
        };
        let (before, homes) = (
            check.run(&mut runner),
            homes.entry((check.cell.sheet, check.cell.col, shape)).or_insert_with(staying),
        );
        homes
            .iter()
            .map(|&home| moved(check, home, old))
            .find(|moved| same_value(&moved.run(&mut runner), &before))
    };
    let all: Vec<_> =
        facts.checks().filter_map(|(id, check)| Some((id, rehomed(check)?))).collect();
    all.into_iter().for_each(|(id, check)| facts.replace(id, Fact::Check(check)));
}

fn moved(check: &Check, home: Cell, model: &Model) -> Check {
    let (from, by) = (check.cell, check.cell.offset_to(home));
    let read = model
        .precedents(from)
        .zip(model.precedents(home))
        .filter(|(a, b)| a.is_cell() && b.is_cell());
    let read: FxHashMap<Cell, Cell> = read.map(|(a, b)| (a.first(), b.first())).collect();
    let is_in_line = |cell: Cell| {
        cell.sheet == from.sheet
            && if by.rows != 0 { cell.row == from.row } else { cell.col == from.col }
    };
    let place = |cell: Cell| {
        read.get(&cell)
            .copied()
            .or_else(|| cell.moved(by.rows, by.cols).filter(|_| is_in_line(cell)))
            .unwrap_or(cell)
    };
    let behind = if check.named.is_none() { model.inputs_of([from]) } else { Vec::new() };
    let held = check.held_inputs(model.workbook(), behind).into_iter();
    let mut inputs: Vec<Input> =
        held.map(|input| Input { cell: place(input.cell), ..input }).collect();
    inputs.sort_by_key(|input| input.cell);
    inputs.dedup_by_key(|input| input.cell);
    let named =
        check.named.as_ref().map(|_| inputs.iter().map(|input| NamedCell(input.cell)).collect());
    inputs.retain(|input| input.differs_from(model));
    Check { cell: home, inputs: inputs.into(), named, ..check.clone() }
}

/// A step check of a total holds every line of it, so it holds the `new` lines at nothing.
pub fn hold_new_lines(facts: &mut Facts, model: &Model, new: &[Cell]) {
    let new: CellSet = new.iter().copied().collect();
    let widened = |check: &Check| {
        let mut named: BTreeSet<NamedCell> = check.named.as_deref()?.iter().copied().collect();
        let is_held =
            |range: &Area| !range.is_cell() && named.iter().any(|cell| range.contains(cell.0));
        let ranges: Vec<Area> = model.precedents(check.cell).filter(is_held).collect();
        let lines = ranges
            .into_iter()
            .flat_map(|range| new.within(range))
            .filter(|&cell| named.insert(NamedCell(cell)));
        let mut inputs: Vec<Input> =
            lines.map(|cell| Input { cell, value: Value::Blank }).collect();
        inputs.first()?;
        inputs.extend(check.inputs.iter().cloned());
        inputs.sort_by_key(|input| input.cell);
        Some(Check {
            inputs: inputs.into(),
            named: Some(named.into_iter().collect()),
            ..check.clone()
        })
    };
    let steps = facts.checks().filter(|(_, check)| {
        !new.is_empty() && check.orphan.is_none() && check.is_of_a_step(model.workbook())
    });
    let all: Vec<_> = steps.filter_map(|(id, check)| Some((id, widened(check)?))).collect();
    all.into_iter().for_each(|(id, check)| facts.replace(id, Fact::Check(check)));
}
