//! `diff`: what changed between two versions, and why the numbers moved.

use std::path::PathBuf;

use clap::{Args, ValueEnum};
use crossfoot_report::{json, text};
use crossfoot_session::commands::diff;

use super::outputs::{self, Force, Inputs, Kind};
use super::suite::Book;
use super::time_limit::TimeLimit;
use super::{Output, Status};
use crate::Outcome;

#[derive(Args)]
#[command(mut_arg("book", |arg| arg.index(2).value_name("NEW").help("The later version of the workbook")))]
pub struct Diff {
    /// The earlier version of the workbook
    #[arg(index = 1)]
    old: PathBuf,
    #[command(flatten)]
    book: Book,
    /// A result to trace [default: the headlines, or else the final results that moved]
    #[arg(long, value_name = "CELL")]
    cell: Vec<String>,
    /// Fail if there is a change of this kind
    #[arg(long, value_enum)]
    fail_on: Option<FailOn>,
    /// A cell, range, name or sheet that may change all the same
    #[arg(long, value_name = "AREA", requires = "fail_on")]
    allow: Vec<String>,
    /// Write the comparison as one page, with a waterfall for each result
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    /// List every change, not only the first ones
    #[arg(long)]
    all: bool,
    #[command(flatten)]
    time_limit: TimeLimit,
}

#[derive(Clone, Copy, ValueEnum)]
enum FailOn {
    /// A formula, a name or a table
    Formulas,
    /// A typed value, or a row or column with one
    Inputs,
    /// Anything
    Any,
}

impl Diff {
    pub fn run(mut self, output: Output) -> Outcome<Status> {
        self.time_limit.enforce();
        let inputs = Inputs { tests: None, others: vec![self.old.clone(), self.book.book.clone()] };
        inputs.check(&[("--html", self.html.as_deref(), Kind::Html)], Force::default())?;
        let fail_on = self.fail_on.map(|fail_on| match fail_on {
            FailOn::Formulas => diff::FailOn::Formulas,
            FailOn::Inputs => diff::FailOn::Inputs,
            FailOn::Any => diff::FailOn::Any,
        });
        self.book.headline.splice(..0, self.cell);
        let request = diff::Request {
            old: self.book.read_version(&self.old)?,
            new: self.book.with_tests_beside()?,
            gate: fail_on.map(|fail_on| diff::Gate { fail_on, allow: self.allow }),
        };
        let found = diff::run(request, &self.time_limit)?;
        if let Some(path) = &self.html {
            outputs::write(path, crossfoot_report::diff_html(&found))?;
        }
        let json = if output.json { json::diff(&found) } else { serde_json::Value::Null };
        output.say(&json, || text::diff(&found, self.all))?;
        Ok(Status::of_verdict(found.barred() == 0))
    }
}
