//! Repeats the experiments of the papers on a folder of sound workbooks.

#![expect(clippy::print_stdout, reason = "a measurement is read from the terminal")]

mod adequacy;
mod debugging;
mod invariants;
mod subject;
mod wrong_marks;

use std::path::PathBuf;

use clap::{Parser, ValueEnum};
use crossfoot_analysis::graph::Sharing;
use crossfoot_benches::Fallible;

use subject::Subject;

#[derive(Parser)]
struct Arguments {
    /// Workbooks that are taken to be right
    #[arg(default_value = "examples")]
    folder: PathBuf,
    /// Run only this experiment
    #[arg(long, value_enum)]
    only: Option<Experiment>,
    /// Take every Nth mutant, for a quick look or for large workbooks
    #[arg(long, value_name = "N", default_value = "1")]
    every: std::num::NonZeroUsize,
    /// Seed each fault in all copies of a formula, instead of in one cell
    #[arg(long)]
    copies: bool,
    /// List the mutants that mutation-directed tests and repair miss
    #[arg(long)]
    misses: bool,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Experiment {
    FirstOrder,
    SecondOrder,
    Adequacy,
    Invariants,
    WrongMarks,
}

fn main() -> Fallible<()> {
    let Arguments { folder, only, every, copies, misses } = Arguments::parse();
    rayon::ThreadPoolBuilder::new().stack_size(crossfoot_calc::STACK_SIZE).build_global()?;
    let sharing = if copies { Sharing::Regions } else { Sharing::PerCell };
    let subjects = Subject::all_in(&folder, sharing, every.get())?;
    let formulas: usize = subjects.iter().map(|subject| subject.model.computed().len()).sum();
    println!("{} workbooks with {formulas} formulas", subjects.len());
    for &experiment in
        Experiment::value_variants().iter().filter(|&&e| only.is_none_or(|only| only == e))
    {
        let report = match experiment {
            Experiment::FirstOrder => debugging::first_order(&subjects, misses),
            Experiment::SecondOrder => debugging::second_order(&subjects, misses),
            Experiment::Adequacy => adequacy::run(&subjects),
            Experiment::Invariants => invariants::run(&subjects),
            Experiment::WrongMarks => wrong_marks::run(&subjects),
        };
        println!("\n{report}");
    }
    Ok(())
}

/// The share of the outcomes that are true, as `93.0%`.
fn share(outcomes: impl Iterator<Item = bool>) -> String {
    match outcomes.fold((0u32, 0u32), |(hits, all), hit| (hits + u32::from(hit), all + 1)) {
        (_, 0) => "-".to_owned(),
        (hits, all) => format!("{:.1}%", 100.0 * f64::from(hits) / f64::from(all)),
    }
}
