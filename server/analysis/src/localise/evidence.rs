//! The tests as evidence: which checks fail, and which cells made each result.

use crossfoot_calc::{Evaluator, Model, Overlay, View};
use crossfoot_workbook::{Area, Cell};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::suite::{Expectation, Runner, Test};

/// One expectation whose cell we can compute.
#[derive(Clone)]
pub(crate) struct Check {
    pub cell: Cell,
    pub expectation: Expectation,
    pub passed: bool,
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
}

impl Case {
    pub fn failures(&self) -> impl Iterator<Item = &Check> {
        self.checks.iter().filter(|check| !check.passed)
    }
}

/// The tests grouped by their inputs, those with a failure first.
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
        });
        cases[case].checks.extend(checks);
    }
    let mut runner = Runner::new(model);
    for case in &mut cases {
        let view = runner.view(&tests[case.test]);
        case.checks.retain_mut(|check| {
            let met = check.expectation.judge(check.cell, |cell| view.value(cell));
            check.passed = met == Some(true);
            met.is_some()
        });
    }
    cases.sort_by_key(|case| case.failures().next().is_none());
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
    reads: FxHashMap<Cell, [Box<[Area]>; 2]>,
    /// Cells visited so far, over all slices.
    pub steps: u64,
}

impl<'a> Slicer<'a> {
    pub fn new(view: View<'a>) -> Self {
        Self { evaluator: view.evaluator(), reads: FxHashMap::default(), steps: 0 }
    }

    /// With `widely`, the cells that lookups passed over follow at the end: a fault there can
    /// make a lookup miss.
    pub fn slice(&mut self, check: &Check, widely: bool) -> Slice {
        let mut walk = Walk {
            cells: check.cells().collect(),
            seen: check.cells().collect(),
            covered: FxHashMap::default(),
        };
        self.follow(&mut walk, 1);
        let decisive = walk.cells.len();
        if widely {
            self.follow(&mut walk, 2);
        }
        self.steps += walk.cells.len() as u64;
        Slice { passed_over: walk.cells.len() - decisive, cells: walk.cells }
    }

    fn follow(&mut self, walk: &mut Walk, kinds: usize) {
        let (view, mut next) = (self.evaluator.view(), 0);
        while let Some(&cell) = walk.cells.get(next) {
            next += 1;
            if view.code(cell).is_none() {
                continue;
            }
            let reads = self.reads.entry(cell).or_insert_with(|| {
                let trace = self.evaluator.trace(cell);
                trace
                    .map(|trace| [trace.reads[..].into(), trace.searched[..].into()])
                    .unwrap_or_default()
            });
            reads[..kinds].iter().flatten().for_each(|&area| walk.add(view, area));
        }
    }
}

struct Walk {
    cells: Vec<Cell>,
    seen: FxHashSet<Cell>,
    /// How far down the ranges with one top edge have been taken, which running totals share.
    covered: FxHashMap<Area, u32>,
}

impl Walk {
    fn add(&mut self, view: View<'_>, area: Area) {
        if area.is_cell() {
            self.cells.extend(Some(area.first()).filter(|&cell| self.seen.insert(cell)));
            return;
        }
        let next_row = self.covered.entry(area.row(0)).or_insert(area.top);
        if *next_row <= area.bottom {
            let rest = Area { top: std::mem::replace(next_row, area.bottom + 1), ..area };
            self.cells.extend(
                view.values_in(rest).map(|(cell, _)| cell).filter(|&cell| self.seen.insert(cell)),
            );
        }
    }
}
