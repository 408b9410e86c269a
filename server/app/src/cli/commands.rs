//! The commands that work on a file. None of them changes it, or touches the service's database.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use clap::{Args, ValueEnum};
use crossfoot_report::{json, text};
use crossfoot_session::{Hints, wire};

use super::patience::Patience;
use super::suite::{Book, Suite};
use super::{Output, Status};
use crate::{Outcome, files};

fn percentage(text: &str) -> Result<f64, String> {
    let number = text.trim_end_matches('%').parse().ok();
    number.filter(|n| (0.0..=100.0).contains(n)).ok_or("give a percentage from 0 to 100".into())
}

#[derive(Args)]
pub struct Calc {
    #[command(flatten)]
    book: Book,
    /// Calculate as if the cell held this value
    #[arg(long, value_name = "CELL=VALUE")]
    set: Vec<String>,
}

impl Calc {
    pub fn run(self, output: Output) -> Outcome<Status> {
        let result = crossfoot_session::calculate(self.book.read()?, &self.set, output.json)?;
        output.say(&json::calculation(&result), || text::calculation(&result))?;
        Ok(Status::of_verdict(result.mismatches.is_empty() && result.unsupported.is_empty()))
    }
}

#[derive(Args)]
pub struct Test {
    #[command(flatten)]
    suite: Suite,
    /// Count every copy of a formula on its own
    #[arg(long)]
    per_cell: bool,
    /// Look for inputs that break the rules
    #[arg(long)]
    search: bool,
    /// Fail if less than this percentage of the paths is tested
    #[arg(long, value_name = "N", value_parser = percentage)]
    min_coverage: Option<f64>,
    /// Write the results as JUnit XML
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,
    /// Write the sign-off record: one page, with a heat map of each sheet
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    #[command(flatten)]
    patience: Patience,
}

impl Test {
    pub fn run(self, output: Output) -> Outcome<Status> {
        files::ensure_apart(("--junit", self.junit.as_deref()), ("--html", self.html.as_deref()))?;
        let mut session = self.suite.open(self.per_cell, &Hints::default())?;
        self.patience
            .watch("Looking for impossible paths", |progress| session.prove_infeasible(progress));
        let (mut run, least) = (session.test_run(), self.min_coverage);
        if self.search {
            let search = |progress: &_| session.snapshot().challenges(None, progress).collect();
            run.challenges = Some(self.patience.watch("Trying to break the rules", search));
        }
        if let Some(path) = &self.junit {
            self.suite.write(path, crossfoot_report::junit(&run, least).as_bytes())?;
        }
        if let Some(path) = &self.html {
            self.patience.watch("Seeding faults", |progress| session.measure_caught(progress));
            let mut record = session.sign_off()?;
            record.run.challenges.clone_from(&run.challenges);
            self.suite.write(path, crossfoot_report::html(&record).as_bytes())?;
        }
        output.say(&json::test_run(&run), || text::test_run(&run, least))?;
        Ok(Status::of_verdict(run.passed() && least.is_none_or(|n| run.summary.tested.reaches(n))))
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
    #[command(flatten)]
    patience: Patience,
}

#[derive(Clone, Copy, ValueEnum)]
enum Goal {
    /// Reach the untested paths
    Du,
    /// Also catch the seeded faults that would go unnoticed
    Mutation,
}

impl Generate {
    pub fn run(self, output: Output) -> Outcome<Status> {
        let session = self.suite.open(self.per_cell, &Hints::default())?;
        let areas =
            self.only.iter().map(|text| session.area(text)).collect::<Result<Vec<_>, _>>()?;
        let goal = match self.goal {
            Goal::Du => wire::Goal::Du,
            Goal::Mutation => wire::Goal::Mutation,
        };
        let search = |progress: &_| session.snapshot().generate(goal, &areas, progress);
        let found = self.patience.watch("Looking for tests", search)?;
        output.say(&json::generation(&found), || text::generation(&found))?;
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
        let session = self.suite.open(false, &Hints::default())?;
        let explained = session.explain(&session.at(&self.cell)?)?;
        output.say(&json::explanation(&explained), || text::explanation(&explained))?;
        Ok(Status::Done)
    }
}

#[derive(Args)]
pub struct Debug {
    #[command(flatten)]
    suite: Suite,
    /// What a cell should be: 712.50, $1,200, 15%, a date, "100 to 200", ">0", more or less
    #[arg(long, value_name = "CELL=VALUE")]
    expect: Vec<String>,
    /// A cell or a range that is right as it stands
    #[arg(long, value_name = "CELL")]
    ok: Vec<String>,
    /// A cell or a range that is wrong as it stands
    #[arg(long, value_name = "CELL")]
    wrong: Vec<String>,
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
    patience: Patience,
}

impl Debug {
    pub fn run(self, output: Output) -> Outcome<Status> {
        let hints = Hints { expect: self.expect, ok: self.ok, wrong: self.wrong };
        let session = self.suite.open(false, &hints)?;
        let cell = self.cell.map(|address| session.at(&address)).transpose()?;
        let (snapshot, limit) =
            (session.snapshot(), self.apply.map_or(self.limit, |number| number.max(self.limit)));
        let search = |progress: &_| snapshot.diagnose(cell.as_ref(), limit.get(), progress);
        let found = self.patience.watch("Looking for fixes", search)?;
        let mut written = String::new();
        if let Some((number, path)) = self.apply.zip(self.output) {
            let missing = || format!("there is no fix {number}; {} were found", found.fixes.len());
            let fix = found.fixes.get(number.get() - 1).ok_or_else(missing)?;
            self.suite.write(&path, &session.file_with(fix)?)?;
            written = format!("Wrote {} with fix {number}.\n", path.display());
        }
        output.say(&json::diagnosis(&found), || text::diagnosis(&found) + &written)?;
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
    #[command(flatten)]
    patience: Patience,
}

impl Mutate {
    pub fn run(self, output: Output) -> Outcome<Status> {
        let snapshot = self.suite.open(self.per_cell, &Hints::default())?.snapshot();
        let sample = self.sample.map(NonZeroUsize::get);
        let search = |progress: &_| snapshot.mutate(self.second_order, sample, progress);
        let (run, least) = (self.patience.watch("Seeding faults", search)?, self.min_score);
        output.say(&json::mutation(&run), || text::mutation(&run, least))?;
        Ok(Status::of_verdict(least.is_none_or(|n| run.caught.reaches(n))))
    }
}
