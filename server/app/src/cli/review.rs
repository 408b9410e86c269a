//! The commands for those who do not know the right number: `rules` and `period`.

use std::path::PathBuf;

use clap::Args;
use crossfoot_report::{json, text};
use crossfoot_session::commands::{period, rules};

use super::outputs::{self, Force, Kind};
use super::suite::Suite;
use super::{Output, Status, wrote};
use crate::Outcome;

#[derive(Args)]
pub struct Rules {
    #[command(flatten)]
    suite: Suite,
    /// Write the tests file, with the workbook's own checks and the standard ties added
    #[arg(long, value_name = "FILE")]
    adopt: Option<PathBuf>,
    #[command(flatten)]
    force: Force,
}

impl Rules {
    pub fn run(self, output: Output) -> Outcome<Status> {
        self.suite
            .inputs()
            .check(&[("--adopt", self.adopt.as_deref(), Kind::Tests)], self.force)?;
        let request = rules::Request { subject: self.suite.read()?, adopt: self.adopt.is_some() };
        let (rules, tests_file) = rules::run(request, &self.suite.time_limit)?;
        let mut written = String::new();
        if let Some((path, tests_file)) = self.adopt.zip(tests_file) {
            outputs::write(&path, tests_file)?;
            written = wrote(&path);
        }
        output.lead(&self.suite.time_limit, &rules, || text::rules(&rules) + &written)?;
        Ok(Status::Done)
    }
}

#[derive(Args)]
pub struct Period {
    #[command(flatten)]
    suite: Suite,
    /// The workbook of the period before, whose tests are carried over if this one has none [default: the sign-off in the tests file]
    #[arg(long, value_name = "EARLIER")]
    since: Option<PathBuf>,
    /// Write the tests file for this period
    #[arg(long, value_name = "FILE")]
    output: Option<PathBuf>,
    #[command(flatten)]
    force: Force,
    /// List every row that came or went, not only the first ones
    #[arg(long)]
    all: bool,
}

impl Period {
    pub fn run(self, output: Output) -> Outcome<Status> {
        let mut inputs = self.suite.inputs();
        inputs.others.extend(self.since.clone());
        inputs.check(&[("--output", self.output.as_deref(), Kind::Tests)], self.force)?;
        let request = period::Request {
            subject: self.suite.read()?,
            since: self
                .since
                .map(|earlier| self.suite.book.version_with_tests_beside(&earlier))
                .transpose()?,
            exports: self.output.is_some(),
        };
        let period::Reviewed { headlines, review, tests_file } =
            period::run(request, &self.suite.time_limit)?;
        let mut written = String::new();
        if let Some((path, tests_file)) = self.output.zip(tests_file) {
            outputs::write(&path, tests_file)?;
            written = wrote(&path);
        }
        output.say(&json::led_by(&headlines, &review), || {
            text::period(&headlines, &review, self.all) + &written
        })?;
        Ok(Status::of_verdict(review.tally.is_pass()))
    }
}
