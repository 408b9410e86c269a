//! The one check that best tells the leading explanations apart.

use crossfoot_calc::{Model, Overlay, Scenario};
use crossfoot_workbook::{Cell, Value};
use rustc_hash::FxHashMap;

use super::candidate::Candidate;
use super::combine::overlaps;
use super::judge::Judge;
use super::ranking::Ranking;
use super::{Found, Task, probes};
use crate::evidence::POSSIBLE;
use crate::generate::operands_of;
use crate::localise::{Case, Suspect};

const MAX_RIVALS: usize = 10;
/// In bits: a split worth asking about at once, and the least that is worth asking about at all.
const CLOSE_CALL: f64 = 0.7;
const WORTH_ASKING: f64 = 0.1;
/// New inputs must be this much more telling than the sheet as it stands.
const TROUBLE_OF_NEW_INPUTS: f64 = 0.6;
const MAX_CELLS_COMPARED: usize = 2_000;
const PROBE_BUDGET: u64 = 1_000_000;

/// Asks what `cell` should be under `inputs`.
#[derive(Clone, Debug, PartialEq)]
pub struct Question {
    /// Empty when the sheet as it stands will do. Only cells without a formula.
    pub inputs: Vec<(Cell, Value)>,
    pub cell: Cell,
    /// What the cell computes there now.
    pub value: Value,
    /// The single cells that its formula then reads, with their values.
    pub operands: Vec<(Cell, Value)>,
    pub why: String,
}

/// What the workbook would be if an explanation were true, and its odds.
struct Rival<'a> {
    steps: Vec<&'a Candidate>,
    weight: f64,
}

pub(super) struct Asker<'a> {
    task: &'a Task<'a>,
    cases: &'a [Case],
    now: Scenario<'a>,
    fixed: Scenario<'a>,
}

impl<'a> Asker<'a> {
    pub fn new(task: &'a Task<'a>, cases: &'a [Case]) -> Self {
        Self { task, cases, now: task.model.scenario(), fixed: task.model.scenario() }
    }

    pub fn ask(
        &mut self,
        ranking: &Ranking,
        likely: &[Found],
        suspects: &[Suspect],
    ) -> Option<Question> {
        let leader = ranking.fixes.first().filter(|leader| leader.probability >= POSSIBLE);
        let why = "Its right value tells the leading fixes apart.";
        let split = leader.and_then(|_| self.best_split(&rivals(ranking), why));
        let leader = leader.map(|leader| &leader.found);
        let is_sound = leader.is_some_and(|it| it.outcome.is_complete()) && ranking.doubt() < 0.5;
        let question = match split {
            Some((bits, question)) if bits >= CLOSE_CALL && is_sound => Some(question),
            _ => (self.about_likely_fault(leader, likely))
                .or(split.filter(|&(bits, _)| bits >= WORTH_ASKING).map(|(_, question)| question))
                .or_else(|| (!is_sound).then(|| self.halving(suspects)).flatten()),
        }?;
        self.now.apply(&Overlay { values: question.inputs.clone(), ..Overlay::default() });
        Some(Question { operands: operands_of(self.now.view(), question.cell), ..question })
    }

    /// About a change that looks needed, and that the tests neither ask for nor speak against.
    fn about_likely_fault(&mut self, leader: Option<&Found>, likely: &[Found]) -> Option<Question> {
        let steps = leader
            .filter(|leader| leader.outcome.is_complete())
            .map_or(&[][..], |leader| &leader.steps);
        let mut judge = Judge::new(self.task.model, self.cases);
        likely.iter().filter(|it| !overlaps(steps, &it.steps)).take(6).find_map(|likely| {
            let fault = &likely.steps[0];
            if judge.outcome(&[steps, &likely.steps].concat()).broken > 0 {
                return None;
            }
            let pair = [
                Rival { steps: vec![fault], weight: 1.0 },
                Rival { steps: Vec::new(), weight: 1.0 },
            ];
            let is_shown = judge.outcome(&likely.steps).mended > 0;
            let why = format!(
                "{} may hold a fault of its own, and no check shows it yet.",
                self.task.model.workbook().describe(fault.origin)
            );
            (!is_shown)
                .then(|| self.best_split(&pair, &why))
                .flatten()
                .map(|(_, question)| question)
        })
    }

    /// With nothing that fits, the value that leaves half the suspicion on either side.
    fn halving(&mut self, suspects: &[Suspect]) -> Option<Question> {
        let (model, case) = (self.task.model, self.cases.first()?);
        let formulas: Vec<&Suspect> = suspects
            .iter()
            .filter(|suspect| model.workbook().formula(suspect.cell).is_some())
            .take(400)
            .collect();
        let total: f64 = formulas.iter().map(|suspect| suspect.score).sum();
        let imbalance = |cell: Cell| {
            let cone = model.upstream([cell]);
            (formulas
                .iter()
                .filter(|suspect| cone.contains(suspect.cell))
                .map(|suspect| suspect.score)
                .sum::<f64>()
                - total / 2.0)
                .abs()
        };
        let inputs = settable(model, &case.overlay.values)?;
        let open = formulas
            .iter()
            .map(|suspect| suspect.cell)
            .filter(|&cell| !self.is_answered(&inputs, cell))
            .take(60);
        let cell = open.map(|cell| (imbalance(cell), cell)).min_by(|a, b| a.0.total_cmp(&b.0))?.1;
        self.now.apply(&Overlay { values: inputs.clone(), ..Overlay::default() });
        let why = "Whether it is right shows on which side of it the fault lies.".to_owned();
        Some(Question {
            inputs,
            cell,
            value: self.now.value(cell)?.clone(),
            operands: Vec::new(),
            why,
        })
    }

    /// The check with the most even outcomes among the rivals, and its worth in bits.
    fn best_split(&mut self, rivals: &[Rival<'_>], why: &str) -> Option<(f64, Question)> {
        let ideal = entropy(rivals.iter().map(|rival| rival.weight));
        let steps: Vec<&Candidate> =
            rivals.iter().flat_map(|rival| rival.steps.iter().copied()).collect();
        let (start, mut best) = (self.fixed.effort(), None::<(f64, f64, Question)>);
        for inputs in std::iter::once(Vec::new()).chain(probes::around(self.task, &steps)) {
            let worth = if inputs.is_empty() {
                1.0
            } else {
                TROUBLE_OF_NEW_INPUTS - 0.01 * inputs.len() as f64
            };
            let to_beat = best.as_ref().map_or(0.0, |best| best.0);
            if ideal * worth <= to_beat + 1e-9
                || self.fixed.effort() - start > PROBE_BUDGET
                || self.task.progress.should_stop()
            {
                break;
            }
            if let Some((bits, cell, value)) =
                self.split_under(&inputs, rivals).filter(|(bits, ..)| bits * worth > to_beat + 1e-9)
            {
                best = Some((
                    bits * worth,
                    bits,
                    Question { inputs, cell, value, operands: Vec::new(), why: why.to_owned() },
                ));
            }
        }
        best.map(|(_, bits, question)| (bits, self.with_fewest_inputs(question, bits, rivals)))
    }

    fn with_fewest_inputs(
        &mut self,
        mut question: Question,
        bits: f64,
        rivals: &[Rival<'_>],
    ) -> Question {
        for place in (0..question.inputs.len()).rev() {
            let mut inputs = question.inputs.clone();
            inputs.remove(place);
            if let Some((_, cell, value)) =
                self.split_under(&inputs, rivals).filter(|it| it.0 >= bits - 1e-9)
            {
                question = Question { inputs, cell, value, ..question };
            }
        }
        question
    }

    fn split_under(
        &mut self,
        inputs: &[(Cell, Value)],
        rivals: &[Rival<'_>],
    ) -> Option<(f64, Cell, Value)> {
        let given = Overlay { values: inputs.to_vec(), ..Overlay::default() };
        self.now.apply(&given);
        // For each cell, the rivals under which it differs from now, and how.
        let mut differing: FxHashMap<Cell, Vec<(f64, Option<Value>)>> = FxHashMap::default();
        for rival in rivals {
            let mut overlay = given.clone();
            rival.steps.iter().for_each(|step| step.lay_over(&mut overlay));
            self.fixed.apply(&overlay);
            let mut cells: Vec<Cell> =
                self.fixed.changed().chain(self.now.changed()).take(MAX_CELLS_COMPARED).collect();
            cells.sort_unstable();
            cells.dedup();
            for cell in cells
                .into_iter()
                .filter(|&cell| !alike(self.fixed.value(cell), self.now.value(cell)))
            {
                differing
                    .entry(cell)
                    .or_default()
                    .push((rival.weight, self.fixed.value(cell).cloned()));
            }
        }
        let total: f64 = rivals.iter().map(|rival| rival.weight).sum();
        let model = self.task.model;
        let worth = |(cell, outcomes): (Cell, Vec<(f64, Option<Value>)>)| {
            let value = self.now.value(cell).filter(|_| !self.is_answered(inputs, cell))?;
            let mut groups: Vec<(f64, Option<Value>)> = Vec::new();
            for (weight, outcome) in outcomes {
                match groups.iter_mut().find(|(_, other)| alike(other.as_ref(), outcome.as_ref())) {
                    Some(group) => group.0 += weight,
                    None => groups.push((weight, outcome)),
                }
            }
            let unchanged = total - groups.iter().map(|group| group.0).sum::<f64>();
            Some((
                entropy(groups.iter().map(|group| group.0).chain([unchanged])),
                cell,
                value.clone(),
            ))
        };
        // Of equal ones, the earliest in the calculation is the easiest to work out by hand.
        let order = |&(bits, cell, _): &(f64, Cell, Value)| {
            (std::cmp::Reverse((bits * 1e6) as u64), model.rank(cell), cell)
        };
        differing.into_iter().filter_map(worth).min_by_key(order)
    }

    fn is_answered(&self, inputs: &[(Cell, Value)], cell: Cell) -> bool {
        let has_inputs = |case: &&Case| {
            case.overlay.values.len() == inputs.len()
                && inputs.iter().all(|input| case.overlay.values.contains(input))
        };
        self.cases
            .iter()
            .filter(has_inputs)
            .flat_map(|case| &case.checks)
            .any(|check| check.cell == cell && check.expectation.vouches())
    }
}

/// The leading fixes, and the hypothesis that the true one is none of them. An answer costs little
/// beside a wrong fix, so the outsiders count for more than their probabilities.
fn rivals(ranking: &Ranking) -> Vec<Rival<'_>> {
    let leaders = ranking.fixes.iter().take(MAX_RIVALS);
    let fixes = leaders.map(|fix| (fix.found.steps.iter().collect(), fix.probability));
    let all = fixes.chain([(Vec::new(), ranking.doubt())]);
    all.map(|(steps, probability)| Rival { steps, weight: probability.sqrt() }).collect()
}

fn settable(model: &Model, inputs: &[(Cell, Value)]) -> Option<Vec<(Cell, Value)>> {
    inputs.iter().all(|(cell, _)| model.workbook().is_input(*cell)).then(|| inputs.to_vec())
}

pub(super) fn alike(a: Option<&Value>, b: Option<&Value>) -> bool {
    a.zip(b).map_or(a == b, |(a, b)| a.agrees_with(b))
}

pub(super) fn entropy(weights: impl Iterator<Item = f64> + Clone) -> f64 {
    let total: f64 = weights.clone().sum();
    weights
        .map(|weight| weight / total)
        .filter(|&share| share > 1e-12)
        .map(|share| -share * share.log2())
        .sum()
}
