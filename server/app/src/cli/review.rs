//! The commands for those who do not know the right number: `rules`, `period` and `sign-off`.

use std::path::PathBuf;

use clap::Args;
use crossfoot_report::text;
use crossfoot_session::Hints;
use crossfoot_session::wire::{ReviewerRequest, SignOffRequest, TestState};

use super::patience::Patience;
use super::suite::Suite;
use super::{Output, Status, wrote};
use crate::{Outcome, files};

const HOLDS_DATA: &str = "It holds the workbook's data, so share it as you would the workbook.";

#[derive(Args)]
pub struct Rules {
    #[command(flatten)]
    suite: Suite,
    /// Write the tests file, with the workbook's own checks added as rules
    #[arg(long, value_name = "FILE")]
    adopt: Option<PathBuf>,
}

impl Rules {
    pub fn run(self, output: Output) -> Outcome<Status> {
        let (mut session, mut written) =
            (self.suite.open(false, &Hints::default())?, String::new());
        if let Some(path) = &self.adopt {
            session.add_offered_rules();
            session.run_tests();
            self.suite.write_tests(path, &session)?;
            written = wrote(path);
        }
        let rules = session.rules();
        output.say(&rules, || text::rules(&rules) + &written)?;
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
        let session = self.suite.open(false, &Hints::default())?;
        let review = match &self.since {
            Some(earlier) => {
                session.period_review_since(&self.suite.book.read_version(earlier)?)?
            }
            None => session.period_review()?,
        };
        output.say(&review, || text::period(&review))?;
        Ok(Status::of_verdict(review.failing.iter().all(|test| test.state == TestState::Orphaned)))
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
    patience: Patience,
}

impl SignOff {
    pub fn run(self, output: Output) -> Outcome<Status> {
        if self.html.as_ref() == Some(&self.output) {
            return Err("--output and --html name the same file".into());
        }
        files::ensure_apart(("--output", Some(&self.output)), ("--html", self.html.as_deref()))?;
        let mut session = self.suite.open(false, &Hints::default())?;
        session.set_reviewer(&ReviewerRequest { name: self.by })?;
        session.sign(&SignOffRequest { note: self.note, contents_sha256: None })?;
        self.patience
            .watch("Looking for impossible paths", |progress| session.prove_infeasible(progress));
        let mut written = format!("Wrote {}. {HOLDS_DATA}\n", self.output.display());
        if let Some(path) = &self.html {
            self.patience.watch("Seeding faults", |progress| session.measure_caught(progress));
            self.suite.write(path, crossfoot_report::html(&session.sign_off()?).as_bytes())?;
            written += &wrote(path);
        }
        self.suite.write_tests(&self.output, &session)?;
        let review = session.review()?;
        output.say(&review, || text::review(&review) + &written)?;
        Ok(Status::Done)
    }
}
