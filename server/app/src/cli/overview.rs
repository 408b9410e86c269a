//! `overview`: what a workbook is about, before anything is checked.

use std::path::PathBuf;

use clap::Args;
use crossfoot_report::{json, text};
use crossfoot_session::commands::overview;

use super::books::{Books, all_pass};
use super::outputs::{self, Force, Kind};
use super::{Output, Status};
use crate::Outcome;

#[derive(Args)]
pub struct Overview {
    #[command(flatten)]
    books: Books,
    /// Write the overview as one page, with its charts
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    /// Give every list in full, and a chart for every headline
    #[arg(long)]
    all: bool,
}

impl Overview {
    pub fn run(self, output: Output) -> Outcome<Status> {
        let (several, suite) = (self.books.several()?, &self.books.suite);
        self.books
            .inputs(several.as_deref())
            .check(&[("--html", self.html.as_deref(), Kind::Html)], Force::default())?;
        let Some(several) = several else {
            let found = overview::run(suite.read()?, &suite.time_limit)?;
            if let Some(path) = &self.html {
                outputs::write(
                    path,
                    crossfoot_report::overview_html(&found.name, &found.overview),
                )?;
            }
            output.say(&json::overview(&found.overview), || {
                text::overview(&found.overview, self.all)
            })?;
            return Ok(Status::Done);
        };
        let all = self.books.each(several, |subject, monitor| {
            let found = overview::run(subject, monitor)?;
            Ok((found.overview, found.concern))
        });
        if let Some(path) = &self.html {
            outputs::write(path, crossfoot_report::overviews_html(&all))?;
        }
        output.say(&json::books(&all, json::overview), || text::overviews(&all))?;
        Ok(Status::of_verdict(all_pass(&all, |_| true)))
    }
}
