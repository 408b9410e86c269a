//! Satisfiability: proofs that conditions cannot hold, and candidates where they may.

use crossfoot_workbook::{Cell, Workbook};

use super::encode::{Encoder, Premise};
use super::inputs::{Authority, Demand};
use super::solver::{self, Answer};
use super::{Changes, Condition, Miss, Reasoner};

/// How many formulas beyond the conditions' own are modelled, and the solver's budget. Most
/// contradictions are near at hand, and are found soonest in a small problem.
const ATTEMPTS: [(usize, u64); 4] = [(0, 20_000), (1, 100_000), (8, 100_000), (100, WHOLE_BUDGET)];
const WHOLE_BUDGET: u64 = 400_000;
/// How many formulas are modelled for solving, and whether the rest keep their present values.
/// Where the whole is too hard, that leaves a part which may be easy.
const SOLVING: [(usize, bool); 3] = [(100, false), (7, true), (20, true)];
const SOLVING_BUDGET: u64 = 150_000;
const WORK_PER_NODE: u64 = 12;
const MAX_VERDICTS: usize = 2_000;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Effort {
    /// Within the conditions' own formulas.
    Glance,
    #[default]
    Thorough,
}

/// The rules on inputs that a proof rests on.
#[derive(Clone, Debug, Default)]
pub(crate) struct Grounds(Vec<(Cell, &'static str)>);

impl Grounds {
    /// "the data validation of Hours (B2)", and so on.
    pub fn phrases(&self, book: &Workbook) -> Vec<String> {
        self.0.iter().map(|&(cell, rule)| format!("{rule} {}", book.describe(cell))).collect()
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

impl Reasoner<'_> {
    /// A proof that no allowed inputs meet all the conditions.
    pub fn refute(&mut self, conditions: &[Condition], effort: Effort) -> Option<Grounds> {
        self.refute_under(Premise::Allowed, conditions, effort)
    }

    /// Whether the conditions are impossible even if the inputs change their types.
    pub fn refutes_for_any_type(&mut self, conditions: &[Condition]) -> bool {
        self.refute_under(Premise::AnyType, conditions, Effort::Thorough).is_some()
    }

    fn refute_under(
        &mut self,
        premise: Premise,
        conditions: &[Condition],
        effort: Effort,
    ) -> Option<Grounds> {
        for (reach, budget) in ATTEMPTS {
            let mut encoder =
                Encoder::new(self.model, &mut self.inputs, &mut self.evaluator, premise);
            let (wanted, is_whole) = encoder.encode(conditions, reach);
            let budget = if is_whole { WHOLE_BUDGET } else { budget };
            let rules = encoder.assumptions.iter().map(|assumption| assumption.holds);
            let demands: Vec<_> = rules.chain(wanted).collect();
            self.work += WORK_PER_NODE * (encoder.logic.size() as u64 + 10);
            if self.verdicts.len() > MAX_VERDICTS {
                self.verdicts.clear();
            }
            let verdict =
                self.verdicts.entry(encoder.logic.outline(&demands)).or_insert_with(|| {
                    let (answer, work) = solver::satisfy(&mut encoder.logic, &demands, budget / 4);
                    self.work += work;
                    let core = match answer {
                        Answer::Refuted(core) => core,
                        Answer::Satisfied(_) => return None,
                        Answer::Unknown => {
                            let (core, work) = solver::refute(&encoder.logic, &demands, budget);
                            self.work += work;
                            core?
                        }
                    };
                    Some((0..demands.len()).filter(|&n| core.contains(&demands[n])).collect())
                });
            if let Some(core) = verdict {
                let used = core.iter().filter_map(|&n| encoder.assumptions.get(n));
                let grounds = used.map(|used| match (used.rule.authority, &used.rule.demand) {
                    (Authority::User, Demand::Unchanged) => (used.cell, "your lock on"),
                    (Authority::User, _) => (used.cell, "the range that you set for"),
                    _ => (used.cell, "the data validation of"),
                });
                return Some(Grounds(grounds.collect()));
            }
            if is_whole || effort == Effort::Glance {
                break;
            }
        }
        None
    }

    /// Changes that meet the conditions as far as they are modelled, if the solver finds any.
    pub(super) fn candidate(&mut self, conditions: &[Condition]) -> Result<Option<Changes>, Miss> {
        for (reach, holds_rest) in SOLVING {
            let mut encoder =
                Encoder::new(self.model, &mut self.inputs, &mut self.evaluator, Premise::Plausible);
            encoder.holds_rest = holds_rest;
            let (mut demands, is_whole) = encoder.encode(conditions, reach);
            if holds_rest && is_whole {
                continue;
            }
            demands.splice(..0, encoder.assumptions.iter().map(|assumption| assumption.holds));
            let (answer, work) = solver::satisfy(&mut encoder.logic, &demands, SOLVING_BUDGET);
            self.work += work + WORK_PER_NODE * encoder.logic.size() as u64;
            match answer {
                Answer::Satisfied(point) => return Ok(Some(encoder.changes(&point))),
                Answer::Refuted(_) if !holds_rest => return Err(Miss::Conditions),
                Answer::Refuted(_) | Answer::Unknown => {}
            }
        }
        Ok(None)
    }
}
