//! Mutation: seeds small faults and counts those that the tests notice.

mod fault;
mod listing;
mod operators;
#[cfg(test)]
mod tests;
mod trial;

use crossfoot_calc::{Model, Overlay};
use crossfoot_workbook::Cell;
use rayon::prelude::*;

use crate::Progress;
use crate::graph::{Graph, Sharing};
use crate::reason::{Condition, Effort, Limit, Reasoner};
use crate::rules::Trend;
use crate::suite::{self, Test, Verdict};
pub(crate) use fault::{Effect, Fault, seed};
pub use listing::{Mutant, mutants};
pub use operators::Operator;
pub(crate) use trial::Trial;

/// Mutants are tried in rounds, until all are done or this much work is.
const BUDGET: u64 = 150_000_000;
const ROUND: usize = 256;
const CHUNK: usize = 32;
/// For proving one mutant equivalent in all its copies.
const PROOF_BUDGET: u64 = 2_000_000;

#[derive(Clone, Debug)]
pub struct Options {
    /// Whether a fault is made in all copies of a formula at once, or in each on its own.
    pub sharing: Sharing,
    /// Two faults at a time, in random pairs.
    pub second_order: bool,
    /// The most mutants to try; of more, a random sample is taken.
    pub sample: usize,
    pub seed: u64,
    /// For proofs of equivalence.
    pub limits: Vec<Limit>,
    /// Rules that catch faults as the tests do, each under its inputs.
    pub trends: Vec<(Trend, Overlay)>,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            sharing: Sharing::Regions,
            second_order: false,
            sample: 10_000,
            seed: 0,
            limits: Vec::new(),
            trends: Vec::new(),
        }
    }
}

/// The expectations that fail without any seeded fault, which would make a score meaningless.
#[derive(Clone, Debug, PartialEq)]
pub struct FailingSuite(pub Vec<Verdict>);

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Score {
    /// The mutants tried: caught, equivalent or surviving.
    pub total: usize,
    pub caught: usize,
    /// Proved to change no value, whatever the inputs are.
    pub equivalent: usize,
    /// In reading order.
    pub survivors: Vec<Survivor>,
    /// Says so when the mutants are a sample.
    pub sampling: Option<String>,
    /// It was cancelled, or met its time limit.
    pub cut_short: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Survivor {
    /// Two for a second-order mutant.
    pub changes: Vec<Change>,
    /// "Your checks would not notice if > became >= in Net pay (F12)."
    pub sentence: String,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Change {
    /// The first of the cells that it is made in.
    pub cell: Cell,
    pub operator: Operator,
    /// What the cell holds with this fault alone, as it would be typed.
    pub to: String,
}

impl Score {
    /// The share caught of those that are not equivalent, from 0 to 1. It is 0 until one is caught.
    pub fn fraction(&self) -> f64 {
        self.caught as f64 / (self.total - self.equivalent).max(1) as f64
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Fate {
    Caught,
    Equivalent,
    Survived,
}

pub fn mutate(
    model: &Model,
    tests: &[Test],
    options: &Options,
    progress: &Progress,
) -> Result<Score, FailingSuite> {
    let verdicts = suite::run(model, tests);
    if verdicts.iter().any(|verdict| !verdict.passed) {
        return Err(FailingSuite(verdicts.into_iter().filter(|verdict| !verdict.passed).collect()));
    }
    let graph = Graph::new(model, options.sharing);
    let faults = seed(model, &graph, graph.regions().map(|(id, _)| id), |_| true);
    let trial = Trial::new(model, tests, &verdicts).with_trends(&options.trends);
    let mut mutants = draw(&faults, options);
    mutants.truncate(options.sample);
    progress.expect(mutants.len() as u64);
    let (mut fates, mut work) = (Vec::new(), 0);
    for round in mutants.chunks(ROUND) {
        if work > BUDGET || progress.should_stop() {
            break;
        }
        let judge = |chunk| judge(model, &trial, &faults, chunk, options, progress);
        for (more, spent) in round.par_chunks(CHUNK).map(judge).collect::<Vec<_>>() {
            fates.extend(more);
            work += spent;
        }
    }
    let count = |wanted| fates.iter().filter(|(_, fate)| *fate == wanted).count();
    let mut survivors: Vec<_> =
        fates.iter().filter(|(_, fate)| *fate == Fate::Survived).map(|f| f.0).collect();
    survivors.sort_by_key(|&mutant| (faults[mutant[0]].1.cell(), mutant));
    let (total, seed) = (fates.len(), options.seed);
    let sampling = match options.second_order {
        true => Some(format!(
            "{total} random pairs of the {} single faults (seed {seed}).",
            faults.len()
        )),
        false => (total < faults.len()).then(|| {
            format!("A random sample of {total} of {} faults (seed {seed}).", faults.len())
        }),
    };
    Ok(Score {
        total,
        caught: count(Fate::Caught),
        equivalent: count(Fate::Equivalent),
        survivors: survivors.into_iter().map(|mutant| survivor(model, &faults, mutant)).collect(),
        sampling,
        cut_short: total < mutants.len() && progress.should_stop(),
    })
}

/// The mutants as indexes of their faults, in a random order, so that any start is a fair sample.
fn draw(faults: &[(Operator, Fault)], options: &Options) -> Vec<Vec<usize>> {
    let (mut random, mut order) =
        (fastrand::Rng::with_seed(options.seed), Vec::from_iter(0..faults.len()));
    random.shuffle(&mut order);
    if !options.second_order {
        return order.into_iter().map(|fault| vec![fault]).collect();
    }
    let mut pairs = rustc_hash::FxHashSet::default();
    let mut pair = |first: usize| {
        let partners = std::iter::repeat_with(|| random.usize(..faults.len())).take(16);
        let mut pairs = partners
            .map(|second| [first.min(second), first.max(second)])
            .filter(|&pair| pairs.insert(pair));
        pairs.find(|&[a, b]| {
            !shares_block(&faults[a].1, &faults[b].1) || faults[a].1.joined(&faults[b].1).is_some()
        })
    };
    order.into_iter().filter_map(|first| pair(first).map(Vec::from)).collect()
}

fn shares_block(a: &Fault, b: &Fault) -> bool {
    a.block.first == b.block.first
}

/// The fate of each mutant that there was time for, and the work that it took.
fn judge<'c>(
    model: &Model,
    trial: &Trial,
    faults: &[(Operator, Fault)],
    mutants: &'c [Vec<usize>],
    options: &Options,
    progress: &Progress,
) -> (Vec<(&'c [usize], Fate)>, u64) {
    let (mut scenario, mut reasoner, mut work) =
        (model.scenario(), Reasoner::new(model, &options.limits), 0);
    let fate = |mutant: &'c Vec<usize>| {
        let parts: Vec<&Fault> = mutant.iter().map(|&fault| &faults[fault].1).collect();
        let joined = if let [a, b] = parts[..]
            && shares_block(a, b)
        {
            a.joined(b)
        } else {
            None
        };
        let parts = joined.as_ref().map_or(parts, |joined| vec![joined]);
        let fate = if trial.catcher(&mut scenario, &parts, |_| true, &mut work).is_some()
            || trial.breaks_a_trend(&mut scenario, &parts, &mut work)
        {
            Fate::Caught
        } else if parts.iter().all(|fault| is_equivalent(&mut reasoner, fault)) {
            Fate::Equivalent
        } else {
            Fate::Survived
        };
        progress.advance(1);
        (&mutant[..], fate)
    };
    let fates = mutants.iter().take_while(|_| !progress.should_stop()).map(fate).collect();
    (fates, work + reasoner.work)
}

/// Whether it is proved that no allowed inputs make any copy give another value.
fn is_equivalent(reasoner: &mut Reasoner, fault: &Fault) -> bool {
    let (model, limit) = (reasoner.model, reasoner.work + PROOF_BUDGET);
    !fault.shows_in(model, &mut model.view().evaluator(), fault.block.first)
        && fault.block.copies.iter().all(|&copy| {
            let code = fault.code(model, copy).filter(|_| reasoner.work < limit);
            code.is_some_and(|code| {
                reasoner.refute(&[Condition::Differs(copy, code)], Effort::Thorough).is_some()
            })
        })
}

fn survivor(model: &Model, faults: &[(Operator, Fault)], mutant: &[usize]) -> Survivor {
    let parts = mutant.iter().map(|&fault| &faults[fault]);
    let change = |(operator, fault): &(Operator, Fault)| Change {
        cell: fault.cell(),
        operator: *operator,
        to: fault.text(model),
    };
    let words: Vec<String> = parts.clone().map(|(_, fault)| fault.in_words(model)).collect();
    Survivor {
        changes: parts.map(change).collect(),
        sentence: format!("Your checks would not notice if {}.", words.join(", and ")),
    }
}
