//! Dates and times of day as people type them.

use crossfoot_workbook::DateSystem;
use crossfoot_workbook::calendar::{Date, MONTH_NAMES, days_in_month, this_year};

use super::Locale;

/// No date with its time takes more bytes.
const LONGEST: usize = 40;

/// The serial numbers that `text` can mean, each with its unmistakable spelling.
pub fn read(text: &str, locale: Locale, system: DateSystem) -> Vec<(f64, String)> {
    match split(text) {
        (_, None) => days(text, locale, system),
        ("", Some((fraction, time))) => vec![(fraction, time.to_owned())],
        (day, Some((fraction, time))) => {
            let days = days(day, locale, system).into_iter();
            days.map(|(serial, day)| (serial + fraction, format!("{day} {time}"))).collect()
        }
    }
}

/// A date without its day or its year, with the number format that shows it so. `1/2` is in this
/// year, and `Jan-26` is January 2026, which is how Excel shows that month.
pub fn partial(text: &str, locale: Locale, system: DateSystem) -> Option<(f64, &'static str)> {
    let lower = Some(text).filter(|text| text.len() <= LONGEST)?.to_lowercase();
    let (a, b) = lower.split_once(['/', '-', ' '])?;
    let is_named = |part: &str| part.starts_with(char::is_alphabetic);
    if lower.contains(' ') && !is_named(a) && !is_named(b) {
        return None;
    }
    let year = this_year().to_string();
    let is_month = b.len() == 4 && !is_named(b) || (is_named(a) && lower.contains('-'));
    let [month_first, day_first] = [date(&year, a, b), date(&year, b, a)];
    let day = if locale.month_first == Some(true) {
        month_first.or(day_first)
    } else {
        day_first.or(month_first)
    };
    let month = date(b, a, "1").filter(|_| is_month).map(|it| (it, "mmm-yy"));
    let (date, code) = month.or(day.map(|it| (it, "d-mmm")))?;
    Some((date.serial(system).ok()?, code))
}

/// The number format of a short date for this user.
pub fn usual_format(locale: Locale) -> &'static str {
    match locale.month_first {
        Some(true) => "m/d/yyyy",
        Some(false) => "dd/mm/yyyy",
        None => "d-mmm-yy",
    }
}

/// The number format that shows a date or a time the way that `text` has it.
pub fn format_for(text: &str, locale: Locale) -> String {
    let (day, time) = split(text);
    let day = match day {
        "" => None,
        _ if day.contains(char::is_alphabetic) => Some("d-mmm-yy"),
        _ if day.find(|c: char| !c.is_ascii_digit()) == Some(4) => Some("yyyy-mm-dd"),
        _ if day.contains('.') && locale.month_first == Some(false) => Some("dd\\.mm\\.yyyy"),
        _ => Some(usual_format(locale)),
    };
    let time = time.map(|(fraction, time)| {
        match (time.matches(':').count(), time.ends_with(['m', 'M'])) {
            _ if fraction >= 1.0 => "[h]:mm:ss",
            (2, true) => "h:mm:ss AM/PM",
            (2, false) => "h:mm:ss",
            (_, true) => "h:mm AM/PM",
            (_, false) => "h:mm",
        }
    });
    day.into_iter().chain(time).collect::<Vec<_>>().join(" ")
}

/// The part before any time of day, and that time with its text.
fn split(text: &str) -> (&str, Option<(f64, &str)>) {
    let starts = std::iter::once(0).chain(text.match_indices(' ').map(|(at, _)| at + 1));
    let mut times = starts.take_while(|_| text.len() <= LONGEST).filter_map(|at| {
        Some((text[..at].trim_end(), Some((time_of_day(&text[at..])?, &text[at..]))))
    });
    times.next().unwrap_or((text, None))
}

fn days(text: &str, locale: Locale, system: DateSystem) -> Vec<(f64, String)> {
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
        let month = MONTH_NAMES[date.month as usize - 1];
        Some((date.serial(system).ok()?, format!("{} {month} {}", date.day, date.year)))
    };
    dates.into_iter().filter_map(reading).collect()
}

fn date(year: &str, month: &str, day: &str) -> Option<Date> {
    let named = MONTH_NAMES
        .iter()
        .position(|name| month.len() >= 3 && name.to_lowercase().starts_with(month));
    let month = named.map(|index| index as i32 + 1).or_else(|| month.parse().ok())?;
    // Two digits are read as Excel reads them.
    let year = match (year.len(), year.parse().ok()?) {
        (2, year @ ..30) => 2000 + year,
        (2, year) => 1900 + year,
        (4, year) => year,
        _ => return None,
    };
    let day = day.parse().ok()?;
    let exists = (1..=12).contains(&month) && (1..=days_in_month(year, month)).contains(&day);
    exists.then_some(Date { year, month, day })
}

/// `9:30`, `9 pm` or `37:15:20`, in days.
fn time_of_day(text: &str) -> Option<f64> {
    let lower = text.to_ascii_lowercase();
    let half = [("am", 0), ("pm", 12)]
        .into_iter()
        .find_map(|(word, hours)| Some((lower.strip_suffix(word)?, hours)));
    let digits = half.map_or(text, |(digits, _)| digits.trim_end());
    let parts: Vec<u16> = digits.split(':').map(|part| part.parse().ok()).collect::<Option<_>>()?;
    let (hours, minutes, seconds) = match parts[..] {
        [hours] if half.is_some() => (hours, 0, 0),
        [hours, minutes @ ..60] => (hours, minutes, 0),
        [hours, minutes @ ..60, seconds @ ..60] => (hours, minutes, seconds),
        _ => return None,
    };
    let hours = half.map_or(Some(hours), |(_, more)| (hours <= 12).then_some(hours % 12 + more))?;
    Some((f64::from(hours) * 3600.0 + f64::from(minutes * 60 + seconds)) / 86_400.0)
}
