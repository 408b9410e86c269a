//! Counts, for each cell under a cross, the failing and passing checks that it took part in.

use crossfoot_calc::Model;
use crossfoot_workbook::Cell;
use rustc_hash::FxHashMap;

use super::{Case, Clue, Goals, Slicer, clues};
use crate::suite::{Runner, Test};

/// Cells visited in all slices together. Ticks beyond it lower no suspicion, which is the safe side.
const MAX_STEPS: u64 = 2_000_000;
/// Failing checks that are pushed backwards.
const MAX_PUSHED: usize = 8;

#[derive(Clone, Default)]
pub(crate) struct Tally {
    pub failed: u32,
    pub passed: u32,
    /// Failing checks in which a lookup only passed over it.
    pub passed_over: u32,
    /// Failing checks that some other value of the cell would mend, by their goals.
    pub could_mend: u32,
    pub is_crossed: bool,
    pub gap: Option<Clue>,
}

#[derive(Default)]
pub(crate) struct Spectrum {
    pub tallies: FxHashMap<Cell, Tally>,
    pub failures: u32,
    /// How many of the failures gave goals.
    pub pushed: u32,
}

impl Spectrum {
    /// `cases` must have those with a failure first.
    pub fn of(model: &Model, tests: &[Test], cases: &[Case]) -> Self {
        let (mut spectrum, mut runner, mut steps) = (Self::default(), Runner::new(model), 0);
        for case in cases.iter().filter(|case| case.failures().next().is_some()) {
            let view = runner.view(&tests[case.test]);
            let mut slicer = Slicer::new(view);
            for check in case.failures() {
                spectrum.failures += 1;
                check
                    .cells()
                    .for_each(|cell| spectrum.tallies.entry(cell).or_default().is_crossed = true);
                let slice = if steps + slicer.steps < MAX_STEPS {
                    slicer.slice(check, true)
                } else {
                    super::Slice { cells: check.cells().collect(), passed_over: 0 }
                };
                let goals = if (spectrum.pushed as usize) < MAX_PUSHED {
                    Goals::of(model, view, check)
                } else {
                    Goals::default()
                };
                spectrum.pushed += u32::from(!goals.at(check.cell).is_empty());
                for (n, &cell) in slice.cells.iter().enumerate() {
                    let tally = spectrum.tallies.entry(cell).or_default();
                    let is_decisive = n + slice.passed_over < slice.cells.len();
                    *(if is_decisive { &mut tally.failed } else { &mut tally.passed_over }) += 1;
                    tally.could_mend += u32::from(!goals.at(cell).is_empty());
                }
            }
            steps += slicer.steps;
            for clue in clues(model, view, case) {
                // A blank is in no slice, and a line that a total leaves out is in none either.
                let failed = case.failures().count() as u32;
                let tally = spectrum.tallies.entry(clue.cell());
                tally.or_insert(Tally { failed, ..Tally::default() }).gap.get_or_insert(clue);
            }
        }
        for case in cases.iter().take_while(|_| spectrum.failures > 0) {
            let mut slicer = Slicer::new(runner.view(&tests[case.test]));
            for check in
                case.checks.iter().filter(|check| check.passed && check.expectation.vouches())
            {
                if steps + slicer.steps >= 2 * MAX_STEPS {
                    return spectrum;
                }
                for cell in slicer.slice(check, false).cells {
                    spectrum.tallies.entry(cell).and_modify(|tally| tally.passed += 1);
                }
            }
            steps += slicer.steps;
        }
        spectrum
    }

    /// The Ochiai coefficient. It stays above zero however many ticks there are.
    pub fn ochiai(&self, tally: &Tally) -> f64 {
        let failed = (f64::from(tally.failed) + 0.01 * f64::from(tally.passed_over)).max(0.01);
        failed / (f64::from(self.failures) * (failed + f64::from(tally.passed))).sqrt()
    }
}
