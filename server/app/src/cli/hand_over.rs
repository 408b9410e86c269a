//! Passing a review on: `sign-off`, `record` and `import`.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use clap::{Args, ValueEnum};
use crossfoot_report::text;
use crossfoot_session::commands::{import, sign_off};
use crossfoot_session::wire::{self, SignOffRequest};
use serde_json::json;

use super::outputs::{self, Force, Inputs, Kind};
use super::suite::{Suite, read_tests};
use super::{Output, Status, wrote};
use crate::Outcome;

const HOLDS_DATA: &str = "It holds the workbook's data, so share it as you would the workbook.";

#[derive(Args)]
pub struct SignOff {
    #[command(flatten)]
    suite: Suite,
    /// Who accepts the workbook
    #[arg(long, value_name = "NAME")]
    by: String,
    /// In which role. A reviewer signs after a preparer
    #[arg(long = "as", value_enum, value_name = "ROLE", default_value_t = Role::Preparer)]
    role: Role,
    /// Why it is signed though a check fails
    #[arg(long, value_name = "TEXT")]
    reason: Option<String>,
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

#[derive(Clone, Copy, ValueEnum)]
enum Role {
    Preparer,
    Reviewer,
}

impl SignOff {
    pub fn run(self, output: Output) -> Outcome<Status> {
        let wanted = [
            ("--output", Some(&*self.output), Kind::Tests),
            ("--html", self.html.as_deref(), Kind::Html),
        ];
        self.suite.inputs().check(&wanted, self.force)?;
        let role = Some(match self.role {
            Role::Preparer => wire::Role::Preparer,
            Role::Reviewer => wire::Role::Reviewer,
        });
        let request = sign_off::Request {
            subject: self.suite.read()?,
            by: self.by,
            signing: SignOffRequest {
                role,
                reason: self.reason,
                note: self.note,
                contents_sha256: None,
            },
            measures: self.html.is_some(),
        };
        let sign_off::Signed { review, tests_file, record } =
            sign_off::run(request, &self.suite.time_limit)?;
        outputs::write(&self.output, tests_file)?;
        let mut written = format!("Wrote {}. {HOLDS_DATA}\n", self.output.display());
        if let Some(path) = &self.html {
            outputs::write(path, crossfoot_report::record_html(&record))?;
            written += &wrote(path);
        }
        output.lead(&self.suite.time_limit, &review, || text::review(&review) + &written)?;
        Ok(Status::Done)
    }
}

#[derive(Args)]
pub struct Record {
    /// The tests file that holds the sign-off
    tests: PathBuf,
    /// Which of its records, counted from the oldest [default: the latest]
    #[arg(long, value_name = "N")]
    number: Option<NonZeroUsize>,
    /// Where to write the record
    #[arg(long, value_name = "FILE")]
    html: PathBuf,
}

impl Record {
    pub fn run(self, output: Output) -> Outcome<Status> {
        let inputs = Inputs { tests: None, others: vec![self.tests.clone()] };
        inputs.check(&[("--html", Some(&*self.html), Kind::Html)], Force::default())?;
        let record =
            sign_off::record_in(&read_tests(&self.tests)?, self.number.map(NonZeroUsize::get))?;
        outputs::write(&self.html, crossfoot_report::record_html(&record))?;
        let about = text::printable(&format!("{}: {}", record.workbook, record.sentence()));
        output.say(&record, || format!("{about}\n{}", wrote(&self.html)))?;
        Ok(Status::Done)
    }
}

#[derive(Args)]
pub struct Import {
    #[command(flatten)]
    suite: Suite,
    /// The colleague's tests file
    theirs: PathBuf,
    /// Whose word stands where both have changed the same thing
    #[arg(long, value_enum, value_name = "WHOSE")]
    prefer: Option<Side>,
    /// Where to write the merged tests file. It may be your own, which was read
    #[arg(long, value_name = "FILE")]
    output: PathBuf,
    #[command(flatten)]
    force: Force,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Side {
    Mine,
    Theirs,
}

impl Import {
    pub fn run(self, output: Output) -> Outcome<Status> {
        let mut inputs = self.suite.inputs();
        inputs.others.push(self.theirs.clone());
        inputs.check(&[("--output", Some(&*self.output), Kind::Tests)], self.force)?;
        let request = import::Request {
            subject: self.suite.read()?,
            theirs: read_tests(&self.theirs)?,
            prefers_theirs: self.prefer.map(|side| side == Side::Theirs),
        };
        let imported = import::run(request, &self.suite.time_limit)?;
        let mut written = String::new();
        if let Some(tests_file) = &imported.tests_file {
            outputs::write(&self.output, tests_file)?;
            written = wrote(&self.output);
        }
        let report = json!({"imported": imported.tests_file.is_some(), "notes": imported.sentences, "conflicts": imported.conflicts});
        output.say(&report, || text::import(&imported) + &written)?;
        Ok(Status::of_verdict(imported.tests_file.is_some()))
    }
}
