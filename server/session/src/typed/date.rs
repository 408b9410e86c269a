//! Dates and times of day as people type them.

use crossfoot_workbook::DateSystem;
use time::{Date, Month};

use super::Locale;

const MONTHS: [&str; 12] = [
    "january",
    "february",
    "march",
    "april",
    "may",
    "june",
    "july",
    "august",
    "september",
    "october",
    "november",
    "december",
];

/// The Julian day numbers of the days that serial number 0 stands for, from March 1900 on.
const EPOCH_1900: i32 = 2_415_019;
const EPOCH_1904: i32 = 2_416_481;

/// The serial numbers that `text` can mean, each with its unmistakable spelling.
pub fn read(text: &str, locale: Locale, system: DateSystem) -> Vec<(f64, String)> {
    if let Some(fraction) = time_of_day(text) {
        return vec![(fraction, text.to_owned())];
    }
    let lower = text.to_lowercase();
    let parts: Vec<&str> =
        lower.split([' ', '/', '-', '.', ',']).filter(|p| !p.is_empty()).collect();
    let [a, b, c] = parts[..] else { return Vec::new() };
    let mut dates: Vec<Date> = match (date(c, b, a), date(c, a, b), locale.month_first) {
        _ if a.len() == 4 && a.parse::<u16>().is_ok() => date(a, b, c).into_iter().collect(),
        (Some(day_first), _, Some(false)) => vec![day_first],
        (_, Some(month_first), Some(true)) => vec![month_first],
        (day_first, month_first, _) => day_first.into_iter().chain(month_first).collect(),
    };
    dates.dedup();
    let reading = |date: Date| {
        Some((serial(date, system)?, format!("{} {} {}", date.day(), date.month(), date.year())))
    };
    dates.into_iter().filter_map(reading).collect()
}

fn date(year: &str, month: &str, day: &str) -> Option<Date> {
    let named = MONTHS.iter().position(|name| month.len() >= 3 && name.starts_with(month));
    let month = named.map(|index| index as u8 + 1).or_else(|| month.parse().ok())?;
    // Two digits are read as Excel reads them.
    let year = match (year.len(), year.parse().ok()?) {
        (2, year @ ..30) => 2000 + year,
        (2, year) => 1900 + year,
        (4, year) => year,
        _ => return None,
    };
    Date::from_calendar_date(year, Month::try_from(month).ok()?, day.parse().ok()?).ok()
}

pub fn serial(date: Date, system: DateSystem) -> Option<f64> {
    let days = match (system, date.to_julian_day()) {
        (DateSystem::From1904, day) => day - EPOCH_1904,
        // Excel counts a 29 February 1900.
        (DateSystem::From1900, day) if day - EPOCH_1900 <= 60 => day - EPOCH_1900 - 1,
        (DateSystem::From1900, day) => day - EPOCH_1900,
    };
    (days >= 0).then_some(days.into())
}

/// `9:30` or `37:15:20`, in days.
fn time_of_day(text: &str) -> Option<f64> {
    let parts: Vec<u16> = text.split(':').map(|part| part.parse().ok()).collect::<Option<_>>()?;
    let (hours, minutes, seconds) = match parts[..] {
        [hours, minutes @ ..60] => (hours, minutes, 0),
        [hours, minutes @ ..60, seconds @ ..60] => (hours, minutes, seconds),
        _ => return None,
    };
    Some((f64::from(hours) * 3600.0 + f64::from(minutes * 60 + seconds)) / 86_400.0)
}
