//! Several workbooks or whole folders, for the commands that take them.

use std::fs;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};
use std::time::Instant;

use clap::Args;
use crossfoot_session::commands::books::{self, Book, Concern};
use crossfoot_session::commands::{Monitor, Subject};
use crossfoot_session::wire::Headlines;
use crossfoot_session::{Error, Progress};
use indicatif::ProgressBar;
use rayon::prelude::*;

use super::outputs::Inputs;
use super::suite::Suite;
use super::time_limit::TimeLimit;
use crate::{Context, Outcome};

const ENDINGS: [&str; 7] = ["xlsx", "xlsm", "xlsb", "xls", "ods", "xltx", "xltm"];

#[derive(Args)]
#[command(mut_arg("book", |arg| arg.index(1).help("The workbook (.xlsx, .xlsm, .xlsb, .xls or .ods), or a folder of them")))]
pub struct Books {
    #[command(flatten)]
    pub(super) suite: Suite,
    /// More workbooks or folders, for one report with the most worrying first
    #[arg(index = 2, value_name = "MORE")]
    more: Vec<PathBuf>,
}

/// What was named or found: a file, or a folder that cannot be listed and why.
pub type Found = (PathBuf, Option<String>);

impl Books {
    /// `None` if a single file is named.
    pub(super) fn several(&self) -> Outcome<Option<Vec<Found>>> {
        let first = &self.suite.book.book;
        if self.more.is_empty() && !first.is_dir() {
            return Ok(None);
        }
        let mut found = Vec::new();
        for path in std::iter::once(first).chain(&self.more) {
            if path.is_dir() { search(path, &mut found) } else { found.push((path.clone(), None)) }
        }
        found.sort();
        found.dedup();
        if found.is_empty() {
            return Err(format!("there is no workbook in {}", first.display()).into());
        }
        Ok(Some(found))
    }

    pub(super) fn inputs(&self, several: Option<&[Found]>) -> Inputs {
        let mut inputs = self.suite.inputs();
        for (path, _) in several.unwrap_or_default() {
            inputs.others.extend(self.suite.tests_path_of(path).into_iter().chain([path.clone()]));
        }
        inputs
    }

    /// Runs a command on each, side by side. What goes wrong with one is its outcome, and stops no other.
    pub(super) fn each<T: Send>(
        &self,
        found: Vec<Found>,
        command: impl Fn(Subject, &OneOfMany) -> Outcome<(T, Concern)> + Sync,
    ) -> Vec<Book<T>> {
        let bar = ProgressBar::new(found.len() as u64);
        let run = |(path, problem): Found| {
            let monitor = OneOfMany {
                path: &path,
                time_limit: &self.suite.time_limit,
                began: Instant::now(),
            };
            let work = AssertUnwindSafe(|| command(self.suite.read_at(&path)?, &monitor));
            let outcome = match problem {
                Some(why) => Err(why),
                None => catch_unwind(work)
                    .unwrap_or_else(|_| Err(Error::internal().into()))
                    .map_err(|why| why.to_string()),
            };
            bar.inc(1);
            Book { path: path.to_string_lossy().into_owned(), outcome }
        };
        let mut all: Vec<_> = found.into_par_iter().with_max_len(1).map(run).collect();
        bar.finish_and_clear();
        books::sort(&mut all);
        all
    }
}

/// Leaves out what is hidden, the lock files of Excel, and links to folders, which may lead in a circle.
fn search(folder: &Path, found: &mut Vec<Found>) {
    let entries = match fs::read_dir(folder)
        .and_then(Iterator::collect::<Result<Vec<_>, _>>)
        .context("read", folder)
    {
        Ok(entries) => entries,
        Err(why) => return found.push((folder.to_owned(), Some(why.to_string()))),
    };
    for entry in entries {
        let (path, name) = (entry.path(), entry.file_name().to_string_lossy().to_lowercase());
        if name.starts_with('.') || name.starts_with("~$") {
            continue;
        }
        if entry.file_type().is_ok_and(|kind| kind.is_dir()) {
            search(&path, found);
        } else if name.rsplit_once('.').is_some_and(|(_, ending)| ENDINGS.contains(&ending)) {
            found.push((path, None));
        }
    }
}

/// Gives one of the workbooks its time limit. The progress bar is that of all.
pub struct OneOfMany<'a> {
    path: &'a Path,
    time_limit: &'a TimeLimit,
    began: Instant,
}

impl Monitor for OneOfMany<'_> {
    fn watch<T>(&self, _: &'static str, work: impl FnOnce(&Progress) -> T) -> T {
        work(&self.time_limit.left_since(self.began))
    }

    fn tell(&self, note: &str) {
        crate::tell(&format!("{}: {note}", self.path.display()));
    }

    // Each workbook's concern has them.
    fn lead_with(&self, _: Headlines) {}
}

/// Whether every workbook could be read, and `passes`.
pub fn all_pass<T>(books: &[Book<T>], passes: impl Fn(&T) -> bool) -> bool {
    books.iter().all(|book| book.outcome.as_ref().is_ok_and(|(found, _)| passes(found)))
}
