//! The commands for those who do not know the right number: `rules`, `period` and `sign-off`.

use std::path::PathBuf;

use clap::Args;
use crossfoot_report::text;
use crossfoot_session::commands::{period, rules, sign_off};

use super::outputs::{self, Force, Kind};
use super::suite::Suite;
use super::{Output, Status, wrote};
use crate::Outcome;

const HOLDS_DATA: &str = "It holds the workbook's data, so share it as you would the workbook.";

#[derive(Args)]
pub struct Rules {
    #[command(flatten)]
    suite: Suite,
    /// Write the tests file, with the workbook's own checks added as rules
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
    /// The workbook of the period before [default: the sign-off in the tests file]
    #[arg(long, value_name = "EARLIER")]
    since: Option<PathBuf>,
}

impl Period {
    pub fn run(self, output: Output) -> Outcome<Status> {
        let subject = self.suite.read()?;
        let since = self.since.map(|earlier| self.suite.book.read_version(&earlier)).transpose()?;
        let review = period::run(period::Request { subject, since }, &self.suite.time_limit)?;
        output.say(&review, || text::period(&review))?;
        Ok(Status::of_verdict(review.tally.is_pass()))
    }
}

#[derive(Args)]
pub struct SignOff {
    #[command(flatten)]
    suite: Suite,
    /// Who accepts the workbook
    #[arg(long, value_name = "NAME")]
    by: String,
    /// What to note with the sign-off
    #[arg(long, value_name = "TEXT")]
    note: Option<String>,
    /// Where to write the tests file with the sign-off in it. It may be the one that was read
    #[arg(long, value_name = "FILE")]
    output: PathBuf,
    /// Write the sign-off record
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    #[command(flatten)]
    force: Force,
}

impl SignOff {
    pub fn run(self, output: Output) -> Outcome<Status> {
        let wanted = [
            ("--output", Some(&*self.output), Kind::Tests),
            ("--html", self.html.as_deref(), Kind::Html),
        ];
        self.suite.inputs().check(&wanted, self.force)?;
        let request = sign_off::Request {
            subject: self.suite.read()?,
            by: self.by,
            note: self.note,
            with_record: self.html.is_some(),
        };
        let sign_off::Signed { review, tests_file, record } =
            sign_off::run(request, &self.suite.time_limit)?;
        outputs::write(&self.output, tests_file)?;
        let mut written = format!("Wrote {}. {HOLDS_DATA}\n", self.output.display());
        if let Some((path, record)) = self.html.zip(record) {
            outputs::write(&path, crossfoot_report::html(&record))?;
            written += &wrote(&path);
        }
        output.say(&review, || text::review(&review) + &written)?;
        Ok(Status::Done)
    }
}
