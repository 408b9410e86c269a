//! The commands that work on a file. None of them changes it, or touches the service's database.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use clap::{Args, ValueEnum};
use crossfoot_report::{json, text};
use crossfoot_session::commands::against::FigureList;
use crossfoot_session::commands::hints::Hints;
use crossfoot_session::commands::{calc, debug, explain, generate, mutate};
use crossfoot_session::wire;

use super::outputs::{self, Force, Kind};
use super::suite::{Book, Suite};
use super::time_limit::TimeLimit;
use super::{Output, Status};
use crate::{Outcome, files};

pub(super) fn percentage(text: &str) -> Result<f64, String> {
    let number = text.trim_end_matches('%').parse().ok();
    number.filter(|n| (0.0..=100.0).contains(n)).ok_or("give a percentage from 0 to 100".into())
}

pub(super) fn figure_list(path: Option<PathBuf>) -> Outcome<Option<FigureList>> {
    path.map(|path| Ok(FigureList { name: files::name(&path), bytes: files::read(&path)? }))
        .transpose()
}

#[derive(Args)]
pub struct Calc {
    #[command(flatten)]
    book: Book,
    /// Calculate as if the cell held this value
    #[arg(long, value_name = "CELL=VALUE")]
    set: Vec<String>,
    #[command(flatten)]
    time_limit: TimeLimit,
}

impl Calc {
    pub fn run(self, output: Output) -> Outcome<Status> {
        let monitor = self.time_limit;
        monitor.enforce();
        let result = calc::run(
            calc::Request {
                subject: self.book.with_tests_beside()?,
                sets: self.set,
                list_cells: output.json,
            },
            &monitor,
        )?;
        output.lead(&monitor, &json::calculation(&result), || text::calculation(&result))?;
        Ok(Status::of_verdict(result.mismatches.is_empty() && result.unsupported.is_empty()))
    }
}

#[derive(Args)]
pub struct Generate {
    #[command(flatten)]
    suite: Suite,
    /// What the tests are for
    #[arg(long, value_enum, default_value_t = Goal::Du)]
    goal: Goal,
    /// Only tests for this cell, range or sheet
    #[arg(long, value_name = "AREA")]
    only: Vec<String>,
    /// Count every copy of a formula on its own
    #[arg(long)]
    per_cell: bool,
}

#[derive(Clone, Copy, ValueEnum)]
enum Goal {
    /// Reach the untested paths
    Du,
    /// Also catch the seeded faults that would go unnoticed
    Mutation,
    /// Ask about one formula at a time, with round values, those that matter most first
    Steps,
}

impl Generate {
    pub fn run(self, output: Output) -> Outcome<Status> {
        let goal = match self.goal {
            Goal::Du => wire::Goal::Du,
            Goal::Mutation => wire::Goal::Mutation,
            Goal::Steps => wire::Goal::Steps,
        };
        let request = generate::Request {
            subject: self.suite.read()?,
            goal,
            only: self.only,
            per_cell: self.per_cell,
        };
        let found = generate::run(request, &self.suite.time_limit)?;
        output
            .lead(&self.suite.time_limit, &json::generation(&found), || text::generation(&found))?;
        Ok(Status::Done)
    }
}

#[derive(Args)]
pub struct Explain {
    #[command(flatten)]
    suite: Suite,
    /// An address, such as Pay!F2, or a defined name
    cell: String,
}

impl Explain {
    pub fn run(self, output: Output) -> Outcome<Status> {
        let request = explain::Request { subject: self.suite.read()?, cell: self.cell };
        let explained = explain::run(request, &self.suite.time_limit)?;
        output.lead(&self.suite.time_limit, &json::explanation(&explained), || {
            text::explanation(&explained)
        })?;
        Ok(Status::Done)
    }
}

#[derive(Args)]
pub struct Debug {
    #[command(flatten)]
    suite: Suite,
    /// What a cell should be: 712.50, 15%, a date, "about 700", 5.5k, 100-200, "50 more", "too low"
    #[arg(long, value_name = "CELL=VALUE")]
    expect: Vec<String>,
    /// A CSV file or a workbook of right figures, matched to cells by their labels
    #[arg(long, value_name = "FILE")]
    against: Option<PathBuf>,
    /// A cell or a range that is right as it stands
    #[arg(long, value_name = "CELL")]
    ok: Vec<String>,
    /// A cell or a range that is wrong as it stands
    #[arg(long, value_name = "CELL")]
    wrong: Vec<String>,
    /// Judge a change of your own, such as F10=C10*D10; for a range, the formula of its first cell
    #[arg(long = "try", value_name = "CELL=FORMULA")]
    tried: Vec<String>,
    /// A cell whose step you cannot answer, so that another is asked
    #[arg(long, value_name = "CELL")]
    unsure: Vec<String>,
    /// Also show the changes that most likely fit by chance, and those that you rejected
    #[arg(long)]
    all: bool,
    /// Only fixes that change this cell
    #[arg(long, value_name = "CELL")]
    cell: Option<String>,
    /// How many fixes to give
    #[arg(long, value_name = "N", default_value = "5")]
    limit: NonZeroUsize,
    /// Write a copy of the workbook with this fix, counted from 1
    #[arg(long, value_name = "N", requires = "output")]
    apply: Option<NonZeroUsize>,
    /// Where to write the copy
    #[arg(long, value_name = "NEW.xlsx", requires = "apply")]
    output: Option<PathBuf>,
    #[command(flatten)]
    force: Force,
}

impl Debug {
    pub fn run(self, output: Output) -> Outcome<Status> {
        self.suite
            .inputs()
            .check(&[("--output", self.output.as_deref(), Kind::Workbook)], self.force)?;
        let hints = Hints { expect: self.expect, ok: self.ok, wrong: self.wrong };
        let request = debug::Request {
            subject: self.suite.read()?,
            hints,
            against: figure_list(self.against)?,
            cell: self.cell,
            tried: self.tried,
            unsure: self.unsure,
            limit: self.limit.get(),
            apply: self.apply,
        };
        let (found, copy) = debug::run(request, &self.suite.time_limit)?;
        let (mut written, mut doubt) = (String::new(), None);
        if let (Some(number), Some(path), Some(copy)) = (self.apply, self.output, copy) {
            outputs::write_workbook(&path, &copy)?;
            written = format!("Wrote {} with fix {number}.\n", path.display());
            doubt = found.fixes.get(number.get() - 1).and_then(text::doubt);
            written.extend(doubt.iter().map(|doubt| format!("{doubt}\n")));
        }
        let mut report = json::diagnosis(&found);
        report["doubt"] = doubt.into();
        output.lead(&self.suite.time_limit, &report, || {
            text::diagnosis(&found, self.all) + &written
        })?;
        Ok(Status::Done)
    }
}

#[derive(Args)]
pub struct Mutate {
    #[command(flatten)]
    suite: Suite,
    /// Fail if less than this percentage of the faults is caught
    #[arg(long, value_name = "N", value_parser = percentage)]
    min_score: Option<f64>,
    /// Seed each fault in one copy of a formula, instead of in all at once
    #[arg(long)]
    per_cell: bool,
    /// Seed two faults at a time
    #[arg(long)]
    second_order: bool,
    /// The most faults to try; of more, a random sample is taken
    #[arg(long, value_name = "N")]
    sample: Option<NonZeroUsize>,
}

impl Mutate {
    pub fn run(self, output: Output) -> Outcome<Status> {
        let Self { suite, min_score: least, per_cell, second_order, sample } = self;
        let request = mutate::Request {
            subject: suite.read()?,
            per_cell,
            second_order,
            sample: sample.map(NonZeroUsize::get),
        };
        let run = mutate::run(request, &suite.time_limit)?;
        output.lead(&suite.time_limit, &json::mutation(&run), || text::mutation(&run, least))?;
        // A score of only some of the faults meets no requirement.
        Ok(Status::of_verdict(least.is_none_or(|n| !run.cut_short && run.caught.reaches(n))))
    }
}
