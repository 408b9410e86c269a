//! Ranks cells so that each comes after what it reads: Tarjan's algorithm, without recursion.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use crossfoot_workbook::{Area, Cell};
use rustc_hash::FxHashMap;

use crate::CellSet;
use crate::dependents::Visited;
use crate::program::Program;

/// A computed slot's place in the order of calculation.
#[derive(Clone, Copy)]
pub(crate) struct Ranked {
    pub slot: u32,
    pub rank: u32,
    pub tangled: bool,
}

struct Visit {
    cell: Cell,
    slot: usize,
    /// Its number in the order of discovery.
    number: u32,
    /// How many of its precedents are done.
    done: usize,
    meets_open_cell: bool,
}

struct Search<'a> {
    program: &'a Program,
    unvisited: CellSet,
    /// Visited cells whose component is not complete, as a set and in order of discovery.
    open: CellSet,
    open_slots: Vec<usize>,
    /// By slot, the earliest discovery that the cell is known to lead back to.
    low: Vec<u32>,
    /// For a range that many cells read, its earliest open cell, found once.
    earliest_in: FxHashMap<Area, Cell>,
    path: Vec<Visit>,
    discovered: u32,
    ranked: Vec<Ranked>,
}

/// Every computed slot, lowest rank first.
pub(crate) fn rank(program: &Program) -> Vec<Ranked> {
    let mut search = Search {
        program,
        unvisited: program.computed.clone(),
        open: CellSet::default(),
        open_slots: Vec::new(),
        low: vec![0; program.slots.len()],
        earliest_in: FxHashMap::default(),
        path: Vec::new(),
        discovered: 0,
        ranked: Vec::with_capacity(program.computed.len()),
    };
    for cell in program.computed.iter() {
        search.enter(cell);
        while search.step().is_some() {}
    }
    search.ranked
}

impl Search<'_> {
    fn enter(&mut self, cell: Cell) {
        if self.unvisited.remove(cell)
            && let Some(slot) = self.program.book.layout().slot(cell)
        {
            self.discovered += 1;
            self.low[slot] = self.discovered;
            self.open.insert(cell);
            self.open_slots.push(slot);
            self.path.push(Visit {
                cell,
                slot,
                number: self.discovered,
                done: 0,
                meets_open_cell: false,
            });
        }
    }

    /// Goes on with the deepest cell; `None` when there is none.
    fn step(&mut self) -> Option<()> {
        let mut visit = self.path.pop()?;
        let program = self.program;
        let targets = program.code_in(visit.slot).map_or(&[][..], |code| &code.targets);
        let reached = program.reached_by(visit.cell);
        while visit.done < targets.len() + reached.len() {
            let area = match targets.get(visit.done) {
                Some(target) => target.area(visit.cell),
                None => Some(reached[visit.done - targets.len()]),
            };
            if let Some(next) = area.and_then(|area| self.unvisited.first_in(area)) {
                self.path.push(visit);
                self.enter(next);
                return Some(());
            }
            if let Some(low) = area.and_then(|area| self.lowest_open_in(area)) {
                self.low[visit.slot] = self.low[visit.slot].min(low);
                visit.meets_open_cell = true;
            }
            visit.done += 1;
        }
        self.leave(&visit);
        Some(())
    }

    fn lowest_open_in(&mut self, area: Area) -> Option<u32> {
        self.open.first_in(area)?;
        let low = |cell| self.program.book.layout().slot(cell).map(|slot| self.low[slot]);
        let known = self.earliest_in.get(&area).copied().filter(|&cell| self.open.contains(cell));
        let earliest = known.or_else(|| self.open.within(area).min_by_key(|&cell| low(cell)))?;
        self.earliest_in.insert(area, earliest);
        low(earliest)
    }

    fn leave(&mut self, visit: &Visit) {
        let low = self.low[visit.slot];
        if low < visit.number {
            if let Some(parent) = self.path.last() {
                self.low[parent.slot] = self.low[parent.slot].min(low);
            }
            return;
        }
        let start = self.open_slots.iter().rposition(|&slot| slot == visit.slot).unwrap_or(0);
        let rank = self.ranked.len() as u32 + 1;
        for slot in self.open_slots.drain(start..).rev() {
            self.open.remove(self.program.book.layout().cell(slot));
            self.ranked.push(Ranked { slot: slot as u32, rank, tangled: visit.meets_open_cell });
        }
    }
}

/// Mends the ranks after `cell` got new code, at the cost of the cells that must move. `false`
/// if a circle is involved, and all must be ranked afresh.
pub(crate) fn lift_above_precedents(program: &mut Program, cell: Cell) -> bool {
    let Some(slot) = program.book.layout().slot(cell) else { return true };
    if program.precedents(cell).any(|area| area.contains(cell)) {
        return false;
    }
    let precedents = program.precedents(cell).flat_map(|area| program.computed.within(area));
    let floor = precedents.map(|precedent| program.plan_of(precedent).rank).max().unwrap_or(0) + 1;
    // Taken in their old order, cells have heard from all their precedents by their turn.
    let mut moving = BinaryHeap::from([Reverse((0, slot, Reverse(floor)))]);
    while let Some(Reverse((_, next, Reverse(floor)))) = moving.pop() {
        if program.slots[next].tangled {
            return false;
        }
        if program.slots[next].rank >= floor {
            continue;
        }
        program.slots[next].rank = floor;
        let mut circles = false;
        let next = program.book.layout().cell(next);
        program.each_dependent(next, &mut Visited::default(), |_, reader| {
            circles |= reader == slot;
            if program.slots[reader].rank <= floor {
                moving.push(Reverse((program.slots[reader].rank, reader, Reverse(floor + 1))));
            }
        });
        if circles || moving.len() > program.computed.len() {
            return false;
        }
    }
    true
}
