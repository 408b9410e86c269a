//! Runs checks, and remembers how each came out.

use crossfoot_analysis::rules::TrendTrial;
use crossfoot_calc::{CellSet, Model, Scenario, View};
use crossfoot_workbook::Value;
use rustc_hash::FxHashMap;

use crate::facts::{Check, FactId, Facts};
use crate::wire::TestState;

#[derive(Clone, Debug, PartialEq)]
pub struct Verdict {
    pub state: TestState,
    /// `None` if it cannot be computed.
    pub actual: Option<Value>,
    /// For a check of how a cell responds to an input.
    pub trial: Option<Box<TrendTrial>>,
}

impl Verdict {
    const ORPHANED: Self = Self { state: TestState::Orphaned, actual: None, trial: None };

    pub fn passed(&self) -> bool {
        self.state == TestState::Passed
    }

    pub fn failed(&self) -> bool {
        self.state == TestState::Failed
    }
}

/// Runs checks on one scratch copy of the values, and recalculates only when the inputs change.
pub struct Runner<'m> {
    model: &'m Model,
    scenario: Option<Scenario<'m>>,
    applied: Option<Check>,
}

impl<'m> Runner<'m> {
    pub fn new(model: &'m Model) -> Self {
        Self { model, scenario: None, applied: None }
    }

    /// The values under the check's inputs.
    pub fn view(&mut self, check: &Check) -> View<'_> {
        if check.inputs.is_empty() && check.clock.is_none() {
            return self.model.view();
        }
        let scenario = self.scenario.get_or_insert_with(|| self.model.scenario());
        if !self.applied.as_ref().is_some_and(|applied| applied.runs_with(check)) {
            scenario.apply(&check.setting().overlay(self.model));
            self.applied = Some(check.clone());
        }
        scenario.view()
    }

    pub fn run(&mut self, check: &Check) -> Verdict {
        if check.orphan.is_some() {
            return Verdict::ORPHANED;
        }
        if let Some(trend) = check.as_trend() {
            self.applied = None;
            let scenario = self.scenario.get_or_insert_with(|| self.model.scenario());
            let trial = trend.run(scenario, &check.overlay(self.model)).map(Box::new);
            let actual = trial.as_ref().map(|trial| trial.values[0].clone());
            return Verdict {
                state: state_of(trial.as_ref().map(|trial| trial.holds)),
                actual,
                trial,
            };
        }
        let view = self.view(check);
        let holds = check.expectation.judge(check.cell, |cell| view.value(cell));
        let actual = view.value(check.cell).filter(|_| holds.is_some()).cloned();
        Verdict { state: state_of(holds), actual, trial: None }
    }
}

const fn state_of(holds: Option<bool>) -> TestState {
    match holds {
        None => TestState::Unknown,
        Some(true) => TestState::Passed,
        Some(false) => TestState::Failed,
    }
}

#[derive(Default)]
pub struct Verdicts(FxHashMap<FactId, Verdict>);

/// The cells that may compute something else since the last replay, under any inputs.
pub enum Affected {
    Cells(CellSet),
    All,
}

impl Default for Affected {
    fn default() -> Self {
        Self::Cells(CellSet::default())
    }
}

impl Affected {
    pub fn includes(&self, check: &Check) -> bool {
        match self {
            Self::Cells(cells) => check.cells().any(|cell| cells.contains(cell)),
            Self::All => true,
        }
    }

    pub fn reaches(&self, area: crossfoot_workbook::Area) -> bool {
        match self {
            Self::Cells(cells) => cells.any_in(area),
            Self::All => true,
        }
    }

    pub fn add(&mut self, more: CellSet) {
        match self {
            Self::Cells(cells) if cells.is_empty() => *cells = more,
            Self::Cells(cells) => cells.extend(more.iter()),
            Self::All => {}
        }
    }
}

impl Verdicts {
    pub fn of(&self, id: FactId) -> &Verdict {
        self.0.get(&id).unwrap_or(const { &Verdict::ORPHANED })
    }

    pub fn count(&self, state: TestState) -> usize {
        self.0.values().filter(|verdict| verdict.state == state).count()
    }

    /// Runs the checks that are new, changed or affected. Returns those whose state changed,
    /// with the state before.
    pub fn replay(
        &mut self,
        model: &Model,
        facts: &Facts,
        affected: &Affected,
    ) -> Vec<(FactId, TestState)> {
        for &id in facts.unsaved().iter().filter(|&&id| facts.check(id).is_none()) {
            self.0.remove(&id);
        }
        let (mut runner, mut changed) = (Runner::new(model), Vec::new());
        for (id, check) in facts.checks() {
            if affected.includes(check) || facts.unsaved().contains(&id) {
                let verdict = runner.run(check);
                let state = verdict.state;
                let before = self.0.insert(id, verdict).map(|before| before.state);
                changed.extend(before.filter(|&before| before != state).map(|before| (id, before)));
            }
        }
        changed
    }
}
