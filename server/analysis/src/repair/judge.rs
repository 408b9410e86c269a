//! Tries changes against the tests.

use crossfoot_calc::{Model, Overlay, Scenario};
use crossfoot_workbook::{Cell, Value};

use super::candidate::Candidate;
use super::checks::is_drowned;
use crate::localise::{Case, Check};

/// The fixed cost of a what-if, in units of effort.
const WHAT_IF_EFFORT: u64 = 8;

/// How the checks fare under a change.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Outcome {
    pub mended: u32,
    pub left: u32,
    pub broken: u32,
    /// Some changed cell is itself checked, and all such checks now pass.
    pub is_right_itself: bool,
}

impl Outcome {
    pub fn is_complete(self) -> bool {
        self.left + self.broken == 0
    }
}

pub(super) struct Judge<'a> {
    cases: &'a [Case],
    /// Most candidates mend nothing, which the cells under the crosses are enough to show.
    on_failures: Scenario<'a>,
    on_all: Scenario<'a>,
    overlay: Overlay,
    pub what_ifs: u64,
}

impl<'a> Judge<'a> {
    pub fn new(model: &'a Model, cases: &'a [Case]) -> Self {
        let focused = |wanted: fn(&&Check) -> bool| {
            let checks = cases.iter().flat_map(|case| &case.checks).filter(wanted);
            let mut scenario = model.scenario();
            scenario.focus_on(Some(model.upstream(checks.flat_map(Check::cells)).into()));
            scenario
        };
        Self {
            cases,
            on_failures: focused(|check| !check.passed),
            on_all: focused(|_| true),
            overlay: Overlay::default(),
            what_ifs: 0,
        }
    }

    pub fn effort(&self) -> u64 {
        self.on_failures.effort() + self.on_all.effort() + WHAT_IF_EFFORT * self.what_ifs
    }

    /// `None` if it mends no failing check.
    pub fn try_mending(&mut self, candidate: &Candidate) -> Option<Outcome> {
        let failing = self.cases.iter().take_while(|case| case.has_failure());
        let mends_some = failing.into_iter().any(|case| {
            self.prepare(case, &[candidate]);
            self.on_failures.apply(&self.overlay);
            case.failures().any(|check| holds(check, &self.on_failures))
        });
        mends_some.then(|| self.outcome(&[candidate]))
    }

    pub fn outcome(&mut self, changes: &[&Candidate]) -> Outcome {
        let (mut outcome, mut own_checks_pass) = (Outcome::default(), None);
        for case in self.cases {
            self.prepare(case, changes);
            self.on_all.apply(&self.overlay);
            for check in &case.checks {
                let holds = holds(check, &self.on_all);
                if changes.iter().any(|change| change.scope.contains(check.cell)) {
                    *own_checks_pass.get_or_insert(true) &= holds;
                }
                match (check.passed, holds) {
                    (false, true) => outcome.mended += 1,
                    (false, false) => outcome.left += 1,
                    (true, false) => outcome.broken += 1,
                    (true, true) => {}
                }
            }
        }
        Outcome { is_right_itself: own_checks_pass == Some(true), ..outcome }
    }

    /// The value of a crossed cell under the case's inputs and the change.
    pub fn value(&mut self, case: &Case, candidate: &Candidate, cell: Cell) -> Option<&Value> {
        self.prepare(case, &[candidate]);
        self.on_failures.apply(&self.overlay);
        self.on_failures.value(cell)
    }

    fn prepare(&mut self, case: &Case, changes: &[&Candidate]) {
        self.what_ifs += 1;
        self.overlay.formulas.clear();
        self.overlay.values.clone_from(&case.overlay.values);
        self.overlay.pins = case.overlay.pins;
        changes.iter().for_each(|change| change.lay_over(&mut self.overlay));
    }
}

/// A check that failed is not mended by amounts so vast that its gap is lost in rounding.
fn holds(check: &Check, scenario: &Scenario<'_>) -> bool {
    check.expectation.judge(check.cell, |cell| scenario.value(cell)) == Some(true)
        && (check.passed || !is_drowned(check, scenario))
}
