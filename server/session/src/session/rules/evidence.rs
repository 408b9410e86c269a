//! What the rules give the analyses: claims to break, evidence of faults, and what a fix must keep.

use crossfoot_analysis::rules::{Claim, Comparison, Guard, Trend};
use crossfoot_analysis::suite::{Expectation, Test};
use crossfoot_calc::Overlay;
use crossfoot_workbook::Cell;
use rustc_hash::FxHashMap;

use crate::Session;
use crate::facts::{Check, FactId};

impl Session {
    /// The claims of each rule that still has cells, by name.
    pub(crate) fn claims(&self) -> Vec<(String, Vec<Claim>)> {
        let claims = |rule: Vec<(FactId, &Check)>| {
            let live = rule.iter().filter(|(_, check)| check.orphan.is_none());
            (rule[0].1.name.clone(), live.map(|(_, check)| check.claim()).collect::<Vec<_>>())
        };
        self.facts
            .rules()
            .into_iter()
            .map(claims)
            .filter(|(_, claims)| !claims.is_empty())
            .collect()
    }

    fn trends(&self) -> impl Iterator<Item = (FactId, Trend, Overlay)> {
        let checks = self.facts.checks().filter(|(_, check)| check.orphan.is_none());
        checks.filter_map(|(id, check)| Some((id, check.as_trend()?, check.overlay(&self.model))))
    }

    fn comparisons(&self) -> impl Iterator<Item = (&Check, Comparison<'_>)> {
        let rules = self.facts.checks().filter(|(_, check)| check.rule && check.orphan.is_none());
        rules.filter_map(|(_, c)| {
            Some((c, Comparison::behind(&self.model, c.cell, &c.expectation)?))
        })
    }

    /// The tests as shading and repair take them. A check cell that is a rule stands for the
    /// amounts that it compares, and a broken trend for a cross under the raised input.
    pub(crate) fn evidence(&self, mut tests: Vec<Test>) -> Vec<Test> {
        let readings = self
            .comparisons()
            .filter_map(|(c, found)| Some((c.cell, (c, found.as_expectation()?))));
        let readings: FxHashMap<Cell, _> = readings.collect();
        for test in &mut tests {
            let mut under_test = None;
            for (n, (cell, expectation)) in test.expect.clone().into_iter().enumerate() {
                let reading =
                    readings.get(&cell).filter(|(rule, _)| rule.expectation == expectation);
                let Some((_, amounts)) = reading else { continue };
                // At the edge of a rounding the two can disagree, and then the check has the say.
                let view = under_test.get_or_insert_with(|| {
                    let mut scenario = self.model.scenario();
                    scenario.apply(&test.overlay(&self.model));
                    scenario
                });
                let holds = |cell, wanted: &Expectation| wanted.judge(cell, |at| view.value(at));
                if holds(cell, &expectation) == holds(amounts.0, &amounts.1) {
                    test.expect[n] = amounts.clone();
                }
            }
        }
        for (id, trend, overlay) in self.trends() {
            let Some(trial) = self.verdicts.of(id).trial.as_ref().filter(|trial| !trial.holds)
            else {
                continue;
            };
            let mut inputs = overlay.values;
            inputs.retain(|(cell, _)| *cell != trend.input);
            inputs.push((trend.input, trial.input[1].into()));
            let expect = vec![(trend.cell, Expectation::Not(trial.values[1].clone()))];
            tests.push(Test { inputs, expect, pins: overlay.pins, ..Test::default() });
        }
        tests
    }

    pub(crate) fn guard(&self) -> Guard {
        Guard {
            checks: self.comparisons().map(|(check, _)| check.cell).collect(),
            trends: self.trends().map(|(_, trend, overlay)| (trend, overlay)).collect(),
        }
    }
}
