//! `test`, of one workbook or of several.

use std::path::PathBuf;

use clap::Args;
use crossfoot_report::{json, text};
use crossfoot_session::commands::{Subject, test};

use super::books::{Books, Found, all_pass};
use super::commands::{figure_list, percentage};
use super::outputs::{self, Force, Kind};
use super::{Output, Status};
use crate::Outcome;

#[derive(Args)]
pub struct Test {
    #[command(flatten)]
    books: Books,
    /// Count every copy of a formula on its own
    #[arg(long)]
    per_cell: bool,
    /// A CSV file or a workbook of right figures, matched to cells by their labels
    #[arg(long, value_name = "FILE")]
    against: Option<PathBuf>,
    /// Look for inputs that break the rules
    #[arg(long)]
    search: bool,
    /// Fail if less than this percentage of the paths is tested
    #[arg(long, value_name = "N", value_parser = percentage)]
    min_coverage: Option<f64>,
    /// Write the results as JUnit XML
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,
    /// Write the report as one page; for one workbook, with its overview and a heat map of each sheet
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
}

impl Test {
    pub fn run(self, output: Output) -> Outcome<Status> {
        let (several, suite) = (self.books.several()?, &self.books.suite);
        let wanted = [
            ("--junit", self.junit.as_deref(), Kind::Junit),
            ("--html", self.html.as_deref(), Kind::Html),
        ];
        self.books.inputs(several.as_deref()).check(&wanted, Force::default())?;
        if let Some(several) = several {
            return self.run_several(several, output);
        }
        let (run, _, report) =
            test::run(self.request(suite.read()?, self.html.is_some())?, &suite.time_limit)?;
        if let Some(path) = &self.junit {
            outputs::write(path, crossfoot_report::junit([(run.name.as_str(), Ok(&run))]))?;
        }
        if let Some((path, report)) = self.html.as_ref().zip(report) {
            outputs::write(path, crossfoot_report::html(&report))?;
        }
        if let Some(path) = suite.overlooked_tests() {
            crate::tell(&format!(
                "{0} was not read. Pass --tests {0}, or name it after the workbook's whole name, ending included.",
                path.display()
            ));
        }
        output.say(&json::test_run(&run), || text::test_run(&run))?;
        Ok(Status::of_verdict(run.tally().is_pass()))
    }

    fn run_several(&self, several: Vec<Found>, output: Output) -> Outcome<Status> {
        let all = self.books.each(several, |subject, monitor| {
            let (run, concern, _) = test::run(self.request(subject, false)?, monitor)?;
            Ok((run, concern))
        });
        if let Some(path) = &self.junit {
            let runs = all.iter().map(|book| {
                (
                    book.path.as_str(),
                    book.outcome.as_ref().map(|(run, _)| run).map_err(String::as_str),
                )
            });
            outputs::write(path, crossfoot_report::junit(runs))?;
        }
        if let Some(path) = &self.html {
            outputs::write(path, crossfoot_report::test_runs_html(&all))?;
        }
        output.say(&json::books(&all, json::test_run), || text::test_runs(&all))?;
        Ok(Status::of_verdict(all_pass(&all, |run| run.tally().is_pass())))
    }

    fn request(&self, subject: Subject, with_report: bool) -> Outcome<test::Request> {
        let Self { per_cell, search, min_coverage, .. } = *self;
        Ok(test::Request {
            subject,
            against: figure_list(self.against.clone())?,
            per_cell,
            search,
            min_coverage,
            with_report,
        })
    }
}
