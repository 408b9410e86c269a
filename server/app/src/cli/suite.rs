//! The workbook and the tests file that a command is given.

use std::path::{Path, PathBuf};

use clap::Args;
use crossfoot_session::commands::Subject;
use crossfoot_session::{BookFile, TestsFile};

use super::outputs::Inputs;
use super::time_limit::TimeLimit;
use crate::{Outcome, files};

#[derive(Args)]
pub struct Book {
    /// The workbook: .xlsx, .xlsm, .xlsb, .xls or .ods
    pub(super) book: PathBuf,
    /// How typed numbers and dates are read, such as de-DE
    #[arg(long, value_name = "TAG", default_value = "en")]
    locale: String,
    /// The date that TODAY and NOW give [default: today]
    #[arg(long, value_name = "DATE")]
    today: Option<String>,
    /// The seed of RAND, and of every search and sample
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// A figure that matters, to lead the report [default: those of the tests file, or else proposed]
    #[arg(long, value_name = "CELL")]
    pub(super) headline: Vec<String>,
}

impl Book {
    pub(super) fn read(&self) -> Outcome<BookFile> {
        self.read_version(&self.book)
    }

    /// With the tests file that lies beside it, if there is one.
    pub(super) fn with_tests_beside(&self) -> Outcome<Subject> {
        self.version_with_tests_beside(&self.book)
    }

    pub(super) fn version_with_tests_beside(&self, path: &Path) -> Outcome<Subject> {
        Ok(Subject {
            book: self.read_version(path)?,
            tests: tests_beside(path).as_deref().map(read_tests).transpose()?,
        })
    }

    /// Another version of the workbook, under the same settings.
    pub(super) fn read_version(&self, path: &Path) -> Outcome<BookFile> {
        Ok(BookFile {
            name: files::name(path),
            bytes: files::read(path)?,
            locale: Some(self.locale.clone()),
            today: self.today.clone(),
            seed: self.seed,
            headlines: self.headline.clone(),
        })
    }
}

pub(super) fn tests_beside(book: &Path) -> Option<PathBuf> {
    Some(book.with_added_extension("tests.json")).filter(|beside| beside.exists())
}

pub(super) fn read_tests(path: &Path) -> Outcome<TestsFile> {
    Ok(TestsFile { name: path.to_string_lossy().into(), bytes: files::read(path)? })
}

/// A workbook and its tests.
#[derive(Args)]
pub struct Suite {
    #[command(flatten)]
    pub(super) book: Book,
    /// The tests file [default: BOOK.tests.json, if there is one]
    #[arg(long, value_name = "FILE")]
    tests: Option<PathBuf>,
    #[command(flatten)]
    pub(super) time_limit: TimeLimit,
}

impl Suite {
    fn tests_path(&self) -> Option<PathBuf> {
        self.tests_path_of(&self.book.book)
    }

    pub(super) fn tests_path_of(&self, book: &Path) -> Option<PathBuf> {
        self.tests.clone().or_else(|| tests_beside(book))
    }

    /// Another workbook, under the same settings.
    pub(super) fn read_at(&self, book: &Path) -> Outcome<Subject> {
        Ok(Subject {
            book: self.book.read_version(book)?,
            tests: self.tests_path_of(book).as_deref().map(read_tests).transpose()?,
        })
    }

    pub(super) fn read(&self) -> Outcome<Subject> {
        self.time_limit.enforce();
        self.read_at(&self.book.book)
    }

    /// A file beside the workbook that is named almost as its tests file would be.
    pub(super) fn overlooked_tests(&self) -> Option<PathBuf> {
        let near_miss = self.book.book.with_extension("tests.json");
        (self.tests_path().is_none() && near_miss.exists()).then_some(near_miss)
    }

    pub(super) fn tests_file(&self) -> Outcome<Option<TestsFile>> {
        self.tests_path().as_deref().map(read_tests).transpose()
    }

    pub(super) fn inputs(&self) -> Inputs {
        Inputs { tests: self.tests_path(), others: vec![self.book.book.clone()] }
    }
}
