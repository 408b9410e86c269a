//! The tests as evidence: which checks fail, and which cells made each result.

use std::ops::Range;

use crossfoot_calc::{CellSet, Evaluator, Model, Overlay, View};
use crossfoot_workbook::{Area, Cell};
use rustc_hash::FxHashMap;

use crate::evidence::Figure;
use crate::suite::{Expectation, Runner, Test};

/// So many formulas a person can work through from what is given to what is asked.
pub(crate) const FEW_FORMULAS: usize = 3;

/// One expectation whose cell we can compute.
#[derive(Clone, PartialEq)]
pub(crate) struct Check {
    pub cell: Cell,
    pub expectation: Expectation,
    pub passed: bool,
    /// For one that fails: how telling it is to meet it, and its coarsest reading if it is round.
    pub figure: Option<Figure>,
    pub loosened: Option<Expectation>,
}

/// The checks that share one set of inputs.
#[derive(Clone)]
pub(crate) struct Case {
    /// A test with those inputs.
    pub test: usize,
    pub overlay: Overlay,
    pub checks: Vec<Check>,
}

impl Check {
    pub fn cells(&self) -> impl Iterator<Item = Cell> + use<> {
        std::iter::once(self.cell).chain(self.expectation.other_cell())
    }

    /// The same check in its coarsest reading, if it has more than one.
    pub fn coarsest(&self) -> Option<Self> {
        Some(Self { expectation: self.loosened.clone()?, ..self.clone() })
    }

    /// The checked number, less the one that it should equal.
    pub fn amount(&self, number: impl Fn(Cell) -> Option<f64>) -> Option<f64> {
        Some(number(self.cell)? - self.expectation.other_cell().map_or(Some(0.0), &number)?)
    }
}

impl Case {
    pub fn failures(&self) -> impl Iterator<Item = &Check> {
        self.checks.iter().filter(|check| !check.passed)
    }

    /// Whether it holds formulas at values of its own, as a step check does.
    pub fn is_step(&self, model: &Model) -> bool {
        self.overlay.values.iter().any(|&(cell, _)| model.code(cell).is_some())
    }

    pub fn has_failure(&self) -> bool {
        self.failures().next().is_some()
    }

    pub(super) fn only_failures(&self) -> Option<Self> {
        let checks: Vec<Check> = self.failures().cloned().collect();
        (!checks.is_empty()).then(|| Self {
            test: self.test,
            overlay: self.overlay.clone(),
            checks,
        })
    }
}

/// Whichever test they come from.
impl PartialEq for Case {
    fn eq(&self, other: &Self) -> bool {
        (&self.overlay.values, self.overlay.pins, &self.checks)
            == (&other.overlay.values, other.overlay.pins, &other.checks)
    }
}

/// The tests grouped by their inputs, those with a failure first. Of those a step comes first,
/// since it names the faulty formula.
pub(crate) fn cases(model: &Model, tests: &[Test]) -> Vec<Case> {
    let (mut cases, mut by_inputs) = (Vec::<Case>::new(), FxHashMap::default());
    for (index, test) in tests.iter().enumerate() {
        let mut overlay = test.overlay(model);
        overlay.values.sort_by_key(|&(cell, _)| cell);
        let key =
            (overlay.values.clone(), overlay.pins.map(|pins| (pins.now.to_bits(), pins.seed)));
        let case = *by_inputs.entry(key).or_insert_with(|| {
            cases.push(Case { test: index, overlay, checks: Vec::new() });
            cases.len() - 1
        });
        let checks = test.expect.iter().cloned().map(|(cell, expectation)| Check {
            cell,
            expectation,
            passed: false,
            figure: None,
            loosened: None,
        });
        cases[case].checks.extend(checks);
    }
    let mut runner = Runner::new(model);
    for case in &mut cases {
        let view = runner.view(&tests[case.test]);
        case.checks.retain_mut(|check| {
            let met = check.expectation.judge(check.cell, |cell| view.value(cell));
            check.passed = met == Some(true);
            if let (Some(false), Some(now)) = (met, view.value(check.cell)) {
                let other = check.expectation.other_cell().and_then(|other| view.value(other));
                let figure = Figure::of(&check.expectation, now, other);
                (check.loosened, check.figure) =
                    (figure.loosened(&check.expectation), Some(figure));
            }
            met.is_some()
        });
    }
    cases.sort_by_cached_key(|case| (!case.has_failure(), !case.is_step(model)));
    cases
}

/// The cells that a result rests on under one set of inputs.
#[derive(Default)]
pub(crate) struct Slice {
    /// Nearest first, starting with the checked cells.
    pub cells: Vec<Cell>,
    /// Those of `cells` that a lookup only passed over, or that feed such a cell.
    pub passed_over: usize,
}

/// Makes dynamic slices, tracing each cell once for all of them.
pub(crate) struct Slicer<'a> {
    evaluator: Evaluator<'a>,
    /// For each formula, where in `areas` its decisive reads lie, and where all its reads do.
    reads: FxHashMap<Cell, [Range<u32>; 2]>,
    areas: Vec<Area>,
    /// Empty between slices; it is kept for its memory.
    seen: CellSet,
    /// Cells visited so far, over all slices.
    pub steps: u64,
}

impl<'a> Slicer<'a> {
    pub fn new(view: View<'a>) -> Self {
        let (reads, areas, seen) = Default::default();
        Self { evaluator: view.evaluator(), reads, areas, seen, steps: 0 }
    }

    /// With `widely`, the cells that lookups passed over follow at the end: a fault there can
    /// make a lookup miss.
    pub fn slice(&mut self, check: &Check, widely: bool) -> Slice {
        let mut walk = Walk { seen: std::mem::take(&mut self.seen), ..Walk::default() };
        check.cells().for_each(|cell| walk.add(self.evaluator.view(), cell.into()));
        self.follow(&mut walk, false);
        let decisive = walk.cells.len();
        if widely {
            self.follow(&mut walk, true);
        }
        walk.cells.iter().for_each(|&cell| _ = walk.seen.remove(cell));
        self.seen = walk.seen;
        self.steps += walk.cells.len() as u64;
        Slice { passed_over: walk.cells.len() - decisive, cells: walk.cells }
    }

    fn follow(&mut self, walk: &mut Walk, widely: bool) {
        let (view, mut next) = (self.evaluator.view(), 0);
        while let Some(&cell) = walk.cells.get(next) {
            next += 1;
            if view.code(cell).is_none() {
                continue;
            }
            let reads = self.reads.entry(cell).or_insert_with(|| {
                let Some(trace) = self.evaluator.trace(cell) else { return [0..0, 0..0] };
                let start = self.areas.len() as u32;
                self.areas.extend(trace.reads.iter().chain(&trace.searched));
                [start..start + trace.reads.len() as u32, start..self.areas.len() as u32]
            });
            for read in reads[usize::from(widely)].clone() {
                walk.add(view, self.areas[read as usize]);
            }
        }
    }
}

impl Slice {
    /// Its formulas, if they are so few that a person worked the value out.
    pub fn few_formulas(&self, model: &Model) -> Option<Vec<Cell>> {
        let formulas = self.cells.iter().copied().filter(|&cell| model.code(cell).is_some());
        Some(formulas.take(FEW_FORMULAS + 1).collect::<Vec<_>>())
            .filter(|all| all.len() <= FEW_FORMULAS)
    }
}

#[derive(Default)]
struct Walk {
    cells: Vec<Cell>,
    seen: CellSet,
    /// How far down the ranges with one top edge have been taken, which running totals share.
    covered: FxHashMap<Area, u32>,
}

impl Walk {
    fn add(&mut self, view: View<'_>, area: Area) {
        // What a test sets for itself has no part in a fault of the workbook.
        let book = view.workbook();
        let is_own = |cell: Cell| match book.is_input(cell) {
            true => view.value(cell) == Some(book.value(cell)),
            false => view.code(cell).is_some(),
        };
        if area.is_cell() {
            self.cells
                .extend(Some(area.first()).filter(|&cell| is_own(cell) && self.seen.insert(cell)));
            return;
        }
        let next_row = self.covered.entry(area.row(0)).or_insert(area.top);
        if *next_row <= area.bottom {
            let rest = Area { top: std::mem::replace(next_row, area.bottom + 1), ..area };
            self.cells.extend(
                view.values_in(rest)
                    .map(|(cell, _)| cell)
                    .filter(|&cell| is_own(cell) && self.seen.insert(cell)),
            );
        }
    }
}
