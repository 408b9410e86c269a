//! Tries changes against the tests.

use std::sync::Arc;

use crossfoot_calc::{CellSet, Model, Overlay, Scenario};
use crossfoot_workbook::Value;
use rustc_hash::FxHashMap;

use super::candidate::Candidate;
use super::checks::is_drowned;
use crate::evidence::{Feature, Features};
use crate::localise::{Case, Check};

/// The fixed cost of a what-if, in units of effort.
const WHAT_IF_EFFORT: u64 = 8;
/// Marks often rest on the same cells, so beyond this more of them tell nothing new.
const MOST_FURTHER_SUPPORT: f64 = 20.0;
const MAX_STEP_CONES: usize = 40;

/// How the checks fare under a change. A round figure is mended by a value that rounds to it.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Outcome {
    pub mended: u32,
    pub left: u32,
    pub broken: u32,
    /// Some changed cell is itself checked, and all such checks now pass.
    pub is_right_itself: bool,
    pub is_rounded: bool,
    /// The support of the most telling mended check, and of them all.
    strongest: f64,
    support: f64,
}

impl Outcome {
    pub fn is_complete(self) -> bool {
        self.left + self.broken == 0
    }

    pub fn support(self) -> f64 {
        self.support
    }

    pub fn features(self) -> Features {
        // Checks often fail together for one reason, so further ones count for less.
        Features::default()
            .with(Feature::Match, self.strongest)
            .with(
                Feature::FurtherMatches,
                (self.support - self.strongest).min(MOST_FURTHER_SUPPORT),
            )
            .with(Feature::Rounded, self.is_rounded)
            .with(Feature::Leaves, f64::from(self.left).sqrt())
            .with(Feature::Breaks, f64::from(self.broken).sqrt())
    }
}

pub(super) struct Judge<'a> {
    cases: &'a [Case],
    /// Most candidates mend nothing, which the cells under the crosses are enough to show.
    on_failures: Scenario<'a>,
    on_all: Scenario<'a>,
    /// For the failing checks, for all, and for each step check alone, whose held values would
    /// otherwise be carried through the whole workbook.
    cones: [Arc<CellSet>; 2],
    step_cones: FxHashMap<usize, Arc<CellSet>>,
    overlay: Overlay,
    pub what_ifs: u64,
}

impl<'a> Judge<'a> {
    pub fn new(model: &'a Model, cases: &'a [Case]) -> Self {
        let cone = |wanted: fn(&&Check) -> bool| {
            let checks = cases.iter().flat_map(|case| &case.checks).filter(wanted);
            Arc::new(model.upstream(checks.flat_map(Check::cells)))
        };
        let cones = [cone(|check| !check.passed), cone(|_| true)];
        let [on_failures, on_all] = cones.clone().map(|cone| {
            let mut scenario = model.scenario();
            scenario.focus_on(Some(cone));
            scenario
        });
        let steps = cases.iter().filter(|case| case.is_step(model));
        let step_cone = |case: &Case| {
            (case.test, model.upstream(case.checks.iter().flat_map(Check::cells)).into())
        };
        let step_cones = steps.take(MAX_STEP_CONES).map(step_cone).collect();
        Self {
            cases,
            on_failures,
            on_all,
            cones,
            step_cones,
            overlay: Overlay::default(),
            what_ifs: 0,
        }
    }

    pub fn effort(&self) -> u64 {
        self.on_failures.effort() + self.on_all.effort() + WHAT_IF_EFFORT * self.what_ifs
    }

    /// `None` if the changes mend no failing check.
    pub fn try_mending(&mut self, steps: &[Candidate]) -> Option<Outcome> {
        let failing = self.cases.iter().take_while(|case| case.has_failure());
        let mends_some = failing.into_iter().any(|case| {
            self.prepare(case, steps);
            self.on_failures.apply(&self.overlay);
            case.failures().any(|check| holds(check, &self.on_failures))
        });
        mends_some.then(|| self.outcome(steps))
    }

    pub fn outcome(&mut self, steps: &[Candidate]) -> Outcome {
        let (mut outcome, mut own_checks_pass) = (Outcome::default(), None);
        for case in self.cases {
            self.prepare(case, steps);
            self.on_all.apply(&self.overlay);
            for check in &case.checks {
                let holds = holds(check, &self.on_all);
                if steps.iter().any(|step| step.scope.contains(check.cell)) {
                    *own_checks_pass.get_or_insert(true) &= holds;
                }
                match (&check.figure, self.on_all.value(check.cell).filter(|_| holds)) {
                    (Some(figure), Some(actual)) => {
                        let support = figure.support(&check.expectation, actual);
                        outcome.mended += 1;
                        outcome.strongest = outcome.strongest.max(support);
                        outcome.support += support;
                        outcome.is_rounded |=
                            check.loosened.is_some() && !check.expectation.is_met(actual, None);
                    }
                    (Some(_), None) => outcome.left += 1,
                    (None, _) => outcome.broken += u32::from(!holds),
                }
            }
        }
        Outcome { is_right_itself: own_checks_pass == Some(true), ..outcome }
    }

    /// The checked number under the case's inputs and the change, less any that it should equal.
    pub fn amount(&mut self, case: &Case, candidate: &Candidate, check: &Check) -> Option<f64> {
        self.prepare(case, std::slice::from_ref(candidate));
        self.on_failures.apply(&self.overlay);
        check.amount(|cell| self.on_failures.value(cell).and_then(Value::as_number))
    }

    fn prepare(&mut self, case: &Case, steps: &[Candidate]) {
        self.what_ifs += 1;
        if !self.step_cones.is_empty() {
            for (scenario, whole) in
                [&mut self.on_failures, &mut self.on_all].into_iter().zip(&self.cones)
            {
                scenario.focus_on(Some(self.step_cones.get(&case.test).unwrap_or(whole).clone()));
            }
        }
        self.overlay.formulas.clear();
        self.overlay.values.clone_from(&case.overlay.values);
        self.overlay.pins = case.overlay.pins;
        steps.iter().for_each(|step| step.lay_over(&mut self.overlay));
    }
}

/// A check that failed is not mended by amounts so vast that its gap is lost in rounding.
fn holds(check: &Check, scenario: &Scenario<'_>) -> bool {
    let expectation = check.loosened.as_ref().unwrap_or(&check.expectation);
    expectation.judge(check.cell, |cell| scenario.value(cell)) == Some(true)
        && (check.passed || !is_drowned(check, scenario))
}
