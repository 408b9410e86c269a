//! Finds the arithmetic that ties values together, without reading a formula.
//!
//! For one cell at a time, the search lists expressions over other cells that give its value, and
//! then sees how far down or across each goes on holding. Chance is kept out by counting bits: the
//! digits that a law predicts must outweigh what it takes to write the law down.

mod digits;
mod operands;
mod products;
mod stretch;
mod sums;
mod term;

use crossfoot_calc::{CellSet, Model};
use crossfoot_workbook::{Area, Cell, Workbook};

use crate::layout::Axis;
use crate::layout::blocks::Block;
pub(crate) use digits::{last_place, round_outwards, significant_digits};
use operands::{Distant, Operands};
pub(crate) use products::IDIOMS;
use stretch::Surroundings;
use term::{Lead, Term};

/// The work for a workbook, in units of about one look at a value.
const BUDGET: u64 = 4_000_000;
/// A run is first tried at its most telling cells among so many.
const HEAD: usize = 24;
/// A run is given up after so many cells in a row that nothing explains.
const MAX_FAILURES: usize = 24;
/// A longer run of typed numbers is taken for data.
const MAX_TYPED_RESULTS: u32 = 60;

/// Whose values are to be explained.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Subjects {
    Calculated,
    Typed,
}

/// An expression that gives the value of each of some cells in a line.
#[derive(Clone, Debug)]
pub(crate) struct Law {
    /// In order along `axis`; never empty.
    pub cells: Vec<Cell>,
    pub axis: Axis,
    /// Half a unit of the last digit where the values are rounded, and else zero.
    pub rounding: f64,
    /// By how many bits the evidence exceeds chance.
    pub margin: f64,
    term: Term,
    /// The cell that `term` is written for.
    origin: Cell,
    /// One bit for each reference of `term` that does not move with the cell.
    fixed: u32,
}

impl Law {
    /// As a formula for `cell`, with its `=`.
    pub fn formula(&self, book: &Workbook, cell: Cell) -> String {
        format!("={}", self.term.text(book, cell.sheet, self.origin.offset_to(cell), self.fixed))
    }

    /// Whether it adds up a range.
    pub fn is_total(&self) -> bool {
        self.term.is_total()
    }

    /// Whether it picks the greatest or the least of a range.
    pub fn is_extreme(&self) -> bool {
        self.term.is_extreme()
    }

    /// Whether it only repeats another cell, or counts on from one.
    pub fn has_one_operand(&self) -> bool {
        matches!(&self.operands(self.origin)[..], [only] if only.is_cell())
    }

    /// What it reads for `cell`.
    pub fn operands(&self, cell: Cell) -> Vec<Area> {
        self.term.areas(self.origin.offset_to(cell), self.fixed)
    }
}

struct Search<'a> {
    model: &'a Model,
    subjects: Subjects,
    /// The cells of the lines that sum up others.
    totals: CellSet,
    distant: Distant<'a>,
    explained: CellSet,
    laws: Vec<Law>,
    work: u64,
}

pub(crate) fn laws(model: &Model, blocks: &[Block], subjects: Subjects) -> Vec<Law> {
    let total_cells = |block: &Block| -> Vec<Cell> {
        let line = |&line| block.fields().map(move |field| block.cell(line, field));
        block.totals.iter().flat_map(line).collect()
    };
    let mut search = Search {
        model,
        subjects,
        totals: blocks.iter().flat_map(total_cells).collect(),
        distant: Distant::new(model),
        explained: CellSet::default(),
        laws: Vec::new(),
        work: 0,
    };
    let cells = model.workbook().cells().filter(|&cell| search.subject(cell).is_some());
    let mut runs = Axis::Down.strips(cells);
    runs.sort_by_key(|run| std::cmp::Reverse(run.rows().min(HEAD as u32)));
    // Totals are cheap to find, so they come before the budget can run out.
    let in_total_lines: Vec<Cell> = search.totals.iter().collect();
    for cell in in_total_lines.into_iter().chain(runs.iter().map(|run| run.last())) {
        if search.work < BUDGET / 2 {
            search.explain(cell, Depth::Ranges);
        }
    }
    for depth in [Depth::Simple, Depth::Full] {
        runs.iter().for_each(|&run| search.explain_run(run, depth));
    }
    without_restatements(search.laws)
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Depth {
    /// Sums and the like over a range.
    Ranges,
    /// Those, and two operands.
    Simple,
    /// Longer expressions, and rounded results.
    Full,
}

impl Search<'_> {
    fn subject(&self, cell: Cell) -> Option<f64> {
        let is_typed = self.model.workbook().is_input(cell);
        let number = self.model.value(cell)?.as_number()?;
        (is_typed == (self.subjects == Subjects::Typed)).then_some(number)
    }

    fn explain_run(&mut self, run: Area, depth: Depth) {
        let mut head: Vec<Cell> = run.cells().take(HEAD).collect();
        let bits = |cell| self.subject(cell).map_or(0.0, digits::bits);
        head.sort_by(|&a, &b| bits(b).total_cmp(&bits(a)));
        // Most typed numbers are plain data, so only a sample of each run is searched.
        let is_data = self.subjects == Subjects::Typed
            && (depth == Depth::Full || run.rows() > MAX_TYPED_RESULTS);
        let (patience, mut failures) = (if is_data { 1 } else { MAX_FAILURES }, 0);
        for cell in head.into_iter().chain(run.cells().skip(HEAD)) {
            if failures >= patience || self.work > BUDGET {
                return;
            }
            match self.explain(cell, depth) {
                Some(true) => failures = 0,
                Some(false) => failures += 1,
                None => {}
            }
        }
    }

    /// Whether a law was found; `None` if there is nothing to explain.
    fn explain(&mut self, cell: Cell, depth: Depth) -> Option<bool> {
        let value = self.subject(cell).filter(|&v| v != 0.0 && !self.explained.contains(cell))?;
        let (model, mut work) = (self.model, 50);
        let around = Surroundings::of(self, cell, value);
        let exact = value.abs() * 1e-11;
        let mut best = None;
        if depth < Depth::Full {
            best = around.best(sums::over_ranges(model, cell, value, &mut work), 0.0, &mut work);
        }
        if depth > Depth::Ranges && best.is_none() {
            let operands = Operands::around(model, cell, self.subjects, &mut work);
            let leads = |tolerance, is_long, work: &mut u64| -> Vec<Lead> {
                products::leads(&operands, &self.distant, (value, tolerance), is_long, work)
            };
            best = if depth == Depth::Simple {
                around.best(leads(exact, false, &mut work), 0.0, &mut work)
            } else {
                let mut long = leads(exact, true, &mut work);
                long.extend(sums::of_terms(&operands, value, &mut work));
                around.best(long, 0.0, &mut work).or_else(|| {
                    let rounding = around.rounding()?;
                    let mut rounded = leads(rounding, false, &mut work);
                    rounded.extend(leads(rounding, true, &mut work));
                    around.best(rounded, rounding, &mut work)
                })
            };
        }
        let law = best.map(|law| around.extended(law));
        self.work += work;
        let Some(law) = law else { return Some(false) };
        self.explained.extend(law.cells.iter().copied());
        self.laws.push(law);
        Some(true)
    }
}

/// Drops a law that a longer one covers, and one that only rearranges another.
fn without_restatements(mut laws: Vec<Law>) -> Vec<Law> {
    laws.sort_by(|a, b| b.cells.len().cmp(&a.cells.len()).then(b.margin.total_cmp(&a.margin)));
    let mut covered = [CellSet::default(), CellSet::default(), CellSet::default()];
    let mut stated = rustc_hash::FxHashSet::default();
    // Of two ways to put it, the one that reads forwards is kept.
    laws.sort_by_key(|law| law.operands(law.origin).iter().any(|area| area.first() > law.origin));
    laws.retain(|law| {
        let covered = &mut covered[if law.is_total() { 1 + law.axis as usize } else { 0 }];
        let first = law.cells[0];
        let mut parties: Vec<Cell> =
            law.operands(first).into_iter().flat_map(|area| area.cells().take(HEAD)).collect();
        parties.push(first);
        parties.sort_unstable();
        let is_new =
            law.cells.iter().any(|&cell| !covered.contains(cell)) && stated.insert(parties);
        covered.extend(law.cells.iter().copied().filter(|_| is_new));
        is_new
    });
    laws.sort_by_key(|law| law.cells[0]);
    laws
}
