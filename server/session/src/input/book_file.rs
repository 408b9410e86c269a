//! From a file's bytes to a workbook, and the clock that it is calculated under.

use crossfoot_calc::{Model, Pins};
use crossfoot_workbook::calendar::Date;
use crossfoot_workbook::{DateSystem, ReadError, Workbook};
use time::OffsetDateTime;

use crate::error::{Error, ProblemCode, Result};
use crate::input::{Locale, typed};

/// A workbook file, and how to read it.
#[derive(Clone, Debug, Default)]
pub struct BookFile {
    /// What to call it in messages.
    pub name: String,
    pub bytes: Vec<u8>,
    /// A language tag such as `de-DE`, for typed numbers and dates.
    pub locale: Option<String>,
    /// The date that TODAY and NOW give, as typed; today by default.
    pub today: Option<String>,
    /// For RAND, and for every search and sample.
    pub seed: u64,
    /// Addresses or names of the figures that matter. They take the place of those in a tests file.
    pub headlines: Vec<String>,
}

impl BookFile {
    pub(crate) fn model(&self) -> Result<Model> {
        Ok(Model::new(self.workbook()?, self.pins()?))
    }

    pub(crate) fn workbook(&self) -> Result<Workbook> {
        read_workbook(&self.name, &self.bytes)
    }

    pub(crate) fn locale(&self) -> Locale {
        Locale::from_tag(self.locale.as_deref())
    }

    pub(crate) fn pins(&self) -> Result<Pins> {
        let Some(text) = &self.today else { return Ok(Pins { seed: self.seed, ..today() }) };
        match typed::date::read(text, self.locale(), DateSystem::From1900)[..] {
            [(now, _)] => Ok(Pins { now, seed: self.seed }),
            _ => Err(Error::invalid(format!("\"{text}\" is not a date such as 2026-03-31"))),
        }
    }
}

pub fn read_workbook(name: &str, bytes: &[u8]) -> Result<Workbook> {
    crossfoot_workbook::read(bytes).map_err(|why| {
        let code = match why {
            ReadError::TooLarge | ReadError::TooManyCells => ProblemCode::TooLarge,
            _ => ProblemCode::Unreadable,
        };
        Error::new(code, format!("cannot open {name}: {why}"))
    })
}

/// A new name as typed, with the ending of the `old` one, which says what kind of file it is.
pub fn file_name(typed: &str, old: &str) -> Result<String> {
    let typed = typed.trim();
    if !(1..=200).contains(&typed.chars().count())
        || typed.contains(|c: char| c.is_control() || "/\\".contains(c))
    {
        return Err(Error::invalid("A name has 1 to 200 characters on one line, and no slash."));
    }
    let ending = old.rfind('.').map_or("", |dot| &old[dot..]);
    let has_ending = typed.to_lowercase().ends_with(&ending.to_lowercase());
    Ok(format!("{typed}{}", if has_ending { "" } else { ending }))
}

/// The start of today, so that results repeat all day.
pub fn today() -> Pins {
    let date = OffsetDateTime::now_local().unwrap_or_else(|_| OffsetDateTime::now_utc()).date();
    let date =
        Date { year: date.year(), month: u8::from(date.month()).into(), day: date.day().into() };
    Pins { now: date.day_number() as f64, seed: 0 }
}
