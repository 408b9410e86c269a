//! The headlines, and what a change does to them.

use crossfoot_analysis::layout::{self, ChangeSet};
use crossfoot_calc::Model;
use crossfoot_workbook::Cell;

use super::words;
use crate::facts::Facts;
use crate::wire::{Figure, Headlines, Movement, Shown};

pub fn figure(model: &Model, cell: Cell) -> Figure {
    let book = model.workbook();
    let value = model
        .value(cell)
        .map(|value| Shown { value: value.into(), text: words::amount(book, cell, value) });
    Figure { cell: words::place(book, cell), value }
}

pub fn worded(model: &Model, facts: &Facts, headlines: &[Cell]) -> Headlines {
    Headlines {
        named: facts.headlines().next().is_some(),
        figures: headlines.iter().map(|&cell| figure(model, cell)).collect(),
    }
}

/// Those that the changes would move.
pub fn moves(model: &Model, headlines: &[Cell], changes: &ChangeSet) -> Vec<layout::Movement> {
    let mut scenario = model.scenario();
    scenario.calculate_tables_for(headlines.iter().copied());
    scenario.apply(&changes.what_if(model));
    let moved = |&cell: &Cell| {
        let (from, to) = (model.value(cell), scenario.value(cell));
        let is_same = from.zip(to).map_or(from == to, |(from, to)| from.agrees_with(to));
        (!is_same).then(|| layout::Movement { cell, from: from.cloned(), to: to.cloned() })
    };
    headlines.iter().filter_map(moved).collect()
}

/// Puts the headlines that the changes would move before the `others`.
pub fn lead(model: &Model, headlines: &[Cell], changes: &ChangeSet, others: &mut Vec<Movement>) {
    let worded = |it: layout::Movement| {
        words::movement(model.workbook(), it.cell, it.from.as_ref(), it.to.as_ref())
    };
    let first: Vec<Movement> = moves(model, headlines, changes).into_iter().map(worded).collect();
    others.retain(|other| first.iter().all(|own| own.cell != other.cell));
    others.splice(..0, first);
}
