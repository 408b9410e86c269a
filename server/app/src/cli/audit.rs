//! The commands that need no tests: `audit`, `baseline` and `check`.

use std::path::PathBuf;

use clap::Args;
use crossfoot_report::{json, text};

use crossfoot_session::commands::{audit, baseline, books, check};

use super::books::{Books, all_pass};
use super::outputs::{self, Force, Inputs, Kind};
use super::suite::{Book, Suite};
use super::time_limit::TimeLimit;
use super::{Output, Status, wrote};
use crate::{Outcome, files};

#[derive(Args)]
pub struct Audit {
    #[command(flatten)]
    books: Books,
    /// Write the findings as one page
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    /// Write the findings as SARIF
    #[arg(long, value_name = "FILE")]
    sarif: Option<PathBuf>,
    /// List every finding, not only the first ones
    #[arg(long)]
    all: bool,
}

impl Audit {
    pub fn run(self, output: Output) -> Outcome<Status> {
        let (several, suite) = (self.books.several()?, &self.books.suite);
        let wanted = [
            ("--sarif", self.sarif.as_deref(), Kind::Sarif),
            ("--html", self.html.as_deref(), Kind::Html),
        ];
        self.books.inputs(several.as_deref()).check(&wanted, Force::default())?;
        let with_concern = |audit: audit::Audit| {
            let concern = audit.concern.clone();
            (audit, concern)
        };
        let is_single = several.is_none();
        let all = match several {
            Some(several) => self
                .books
                .each(several, |subject, monitor| Ok(with_concern(audit::run(subject, monitor)?))),
            None => vec![books::Book {
                path: suite.book.book.to_string_lossy().into(),
                outcome: Ok(with_concern(audit::run(suite.read()?, &suite.time_limit)?)),
            }],
        };
        let mut read = all
            .iter()
            .filter_map(|book| Some((&book.outcome.as_ref().ok()?.0, book.path.as_str())));
        if let Some(path) = &self.sarif {
            outputs::write(path, crossfoot_report::sarif(read.clone()))?;
        }
        if let Some(path) = &self.html {
            outputs::write(path, crossfoot_report::audits_html(&all))?;
        }
        match read.next().filter(|_| is_single) {
            Some((audit, _)) => output.say(&json::audit(audit), || text::audit(audit, self.all))?,
            None => output
                .say(&json::books(&all, |audit| serde_json::json!(json::audit(audit))), || {
                    text::audits(&all)
                })?,
        }
        Ok(Status::of_verdict(all_pass(&all, |audit| audit.warnings == 0)))
    }
}

#[derive(Args)]
pub struct Baseline {
    #[command(flatten)]
    suite: Suite,
    /// Later versions of the workbook, in order. The baseline is that of the last
    #[arg(value_name = "LATER")]
    later: Vec<PathBuf>,
    /// Where to write the baseline
    #[arg(long, value_name = "FILE")]
    output: PathBuf,
    /// Write a copy of the workbook with the invariants as a sheet of formulas
    #[arg(long, value_name = "NEW.xlsx")]
    sheet: Option<PathBuf>,
    #[command(flatten)]
    force: Force,
    /// List every invariant, not only the first ones
    #[arg(long)]
    all: bool,
}

impl Baseline {
    pub fn run(mut self, output: Output) -> Outcome<Status> {
        self.suite.time_limit.enforce();
        let paths: Vec<PathBuf> =
            std::iter::once(self.suite.book.book.clone()).chain(self.later).collect();
        let wanted = [
            ("--output", Some(&*self.output), Kind::Baseline),
            ("--sheet", self.sheet.as_deref(), Kind::Workbook),
        ];
        let mut versions = Vec::new();
        for path in paths {
            self.suite.book.book = path;
            self.suite.inputs().check(&wanted, self.force)?;
            versions.push(self.suite.book.read()?);
        }
        let baseline = baseline::run(
            baseline::Request {
                versions,
                tests: self.suite.tests_file()?,
                with_sheet: self.sheet.is_some(),
            },
            &self.suite.time_limit,
        )?;
        let mut written = wrote(&self.output);
        if let Some((path, bytes)) = self.sheet.as_ref().zip(baseline.sheet.as_ref()) {
            outputs::write_workbook(path, bytes)?;
            written += &wrote(path);
        }
        outputs::write(&self.output, &baseline.file)?;
        output.lead(&self.suite.time_limit, &json::baseline(&baseline), || {
            text::baseline(&baseline, self.all) + &written
        })?;
        Ok(Status::Done)
    }
}

#[derive(Args)]
pub struct Check {
    #[command(flatten)]
    book: Book,
    /// The file that `crossfoot baseline` wrote
    #[arg(long, value_name = "FILE")]
    baseline: PathBuf,
    /// Write a copy of the workbook with the invariants as a sheet of formulas
    #[arg(long, value_name = "NEW.xlsx")]
    sheet: Option<PathBuf>,
    #[command(flatten)]
    force: Force,
    /// List every violation and change, not only the first ones
    #[arg(long)]
    all: bool,
    #[command(flatten)]
    time_limit: TimeLimit,
}

impl Check {
    pub fn run(self, output: Output) -> Outcome<Status> {
        self.time_limit.enforce();
        let inputs =
            Inputs { tests: None, others: vec![self.book.book.clone(), self.baseline.clone()] };
        inputs.check(&[("--sheet", self.sheet.as_deref(), Kind::Workbook)], self.force)?;
        let check = check::run(
            check::Request {
                baseline: files::read(&self.baseline)?,
                baseline_name: self.baseline.to_string_lossy().into(),
                subject: self.book.with_tests_beside()?,
                with_sheet: self.sheet.is_some(),
            },
            &self.time_limit,
        )?;
        let mut written = String::new();
        if let Some((path, bytes)) = self.sheet.as_ref().zip(check.sheet.as_ref()) {
            outputs::write_workbook(path, bytes)?;
            written = wrote(path);
        }
        output.say(&json::baseline_check(&check), || {
            text::baseline_check(&check, self.all) + &written
        })?;
        Ok(Status::of_verdict(check.tally().is_pass()))
    }
}
