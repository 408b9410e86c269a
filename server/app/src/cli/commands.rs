//! The commands that work on a file. None of them changes it, or touches the service's database.

use std::path::PathBuf;

use clap::Args;
use crossfoot_report::{json, text};
use crossfoot_session::BookFile;

use super::{Output, Status};
use crate::{Outcome, files};

#[derive(Args)]
pub struct Book {
    /// The workbook: .xlsx, .xlsm, .xlsb, .xls or .ods
    book: PathBuf,
    /// How typed numbers and dates are read, such as de-DE
    #[arg(long, value_name = "TAG", default_value = "en")]
    locale: String,
    /// The date that TODAY and NOW give [default: today]
    #[arg(long, value_name = "DATE")]
    today: Option<String>,
    /// The seed of RAND, and of every search and sample
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
}

impl Book {
    fn read(&self) -> Outcome<BookFile> {
        Ok(BookFile {
            name: files::name(&self.book),
            bytes: files::read(&self.book)?,
            locale: Some(self.locale.clone()),
            today: self.today.clone(),
            seed: self.seed,
        })
    }
}

#[derive(Args)]
pub struct Calc {
    #[command(flatten)]
    book: Book,
    /// Calculate as if the cell held this value
    #[arg(long, value_name = "CELL=VALUE")]
    set: Vec<String>,
}

impl Calc {
    pub fn run(self, output: Output) -> Outcome<Status> {
        let result = crossfoot_session::calculate(self.book.read()?, &self.set, output.json)?;
        output.say(&json::calculation(&result), || text::calculation(&result))?;
        Ok(Status::unless(result.mismatches.is_empty() && result.unsupported.is_empty()))
    }
}
