//! How the fill handle carries on a run of typed values.

use crossfoot_workbook::calendar::{Date, MONTH_NAMES, days_in_month};
use crossfoot_workbook::{Cell, DateSystem, Value, Workbook};

const DAY_NAMES: [&str; 7] =
    ["Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"];
const QUARTERS: [&str; 4] = ["Q1", "Q2", "Q3", "Q4"];

/// The value so many places after the first of the run, or before it.
pub type Series = Box<dyn Fn(i32) -> Value>;

/// `None` where Excel copies the cells instead: formulas, a lone number, or a mixture.
pub fn of(book: &Workbook, run: &[Cell]) -> Option<Series> {
    let values = || run.iter().map(|&cell| book.is_input(cell).then(|| book.value(cell)));
    if let Some(numbers) = values().map(|it| it?.as_number()).collect::<Option<Vec<_>>>() {
        let is_date = book.format_of(*run.first()?).is_date();
        return match is_date.then(|| months(&numbers, book.settings.dates)).flatten() {
            None if is_date || numbers.len() > 1 => Some(trend(&numbers)),
            by_month => by_month,
        };
    }
    let texts: Vec<&str> = values().map(|it| it?.as_text()).collect::<Option<_>>()?;
    let lists = [&MONTH_NAMES[..], &DAY_NAMES, &QUARTERS];
    let spellings = lists.into_iter().flat_map(|list| {
        [usize::MAX, 3].map(|length| list.iter().map(move |it| it.chars().take(length).collect()))
    });
    spellings.filter_map(|list| cycle(&texts, list.collect())).next().or_else(|| numbered(&texts))
}

/// The first and the step, if all steps are the same. One alone goes up by 1.
fn steps(places: &[i64]) -> Option<(i64, i64)> {
    let step = places.get(1).map_or(1, |second| second - places[0]);
    places.windows(2).all(|pair| pair[1] - pair[0] == step).then_some((*places.first()?, step))
}

/// The straight line of least squares, to the 15 digits that Excel keeps.
fn trend(numbers: &[f64]) -> Series {
    let count = numbers.len() as f64;
    let (middle, mean) = ((count - 1.0) / 2.0, numbers.iter().sum::<f64>() / count);
    let offsets = || (0..numbers.len()).map(|n| n as f64 - middle);
    let spread: f64 = offsets().map(|x| x * x).sum();
    let rise: f64 = offsets().zip(numbers).map(|(x, y)| x * (y - mean)).sum();
    let slope = if spread > 0.0 { rise / spread } else { 1.0 };
    Box::new(move |place| {
        let step = slope * (f64::from(place) - middle);
        // What cancels to nothing, as 0.2, 0.1 does, is 0.
        let value = Some(mean + step).filter(|it| it.abs() > step.abs() * 1e-14).unwrap_or(0.0);
        format!("{value:.14e}").parse().unwrap_or(value).into()
    })
}

/// The same day of several months, or their last days.
fn months(serials: &[f64], system: DateSystem) -> Option<Series> {
    let dates: Vec<Date> =
        serials.iter().map(|&it| Date::of(it, system).ok()).collect::<Option<_>>()?;
    let [first, _, ..] = dates[..] else { return None };
    let are_ends = dates.iter().all(|date| date.ends_month());
    let places: Vec<_> = dates.iter().map(|date| i64::from(date.year * 12 + date.month)).collect();
    let is_monthly = are_ends || dates.iter().all(|date| date.day == first.day);
    let (_, step) = steps(&places).filter(|&(_, step)| is_monthly && step != 0)?;
    Some(Box::new(move |place| {
        let later = first.months_later((step * i64::from(place)).clamp(-120_000, 120_000) as i32);
        let day = if are_ends { days_in_month(later.year, later.month) } else { later.day };
        Date { day, ..later }.serial(system).map_or_else(Value::from, Value::from)
    }))
}

fn cycle(texts: &[&str], list: Vec<String>) -> Option<Series> {
    let place = |text: &&str| list.iter().position(|name| name.eq_ignore_ascii_case(text));
    let places: Vec<_> = texts.iter().map(|it| Some(place(it)? as i64)).collect::<Option<_>>()?;
    let (length, first) = (list.len() as i64, *places.first()?);
    let step = places.get(1).map_or(1, |second| second - first);
    let at = move |place: i64| (first + step * place).rem_euclid(length);
    let is_regular = (0..).zip(&places).all(|(n, &place)| at(n) == place);
    let is_capitals = texts.iter().all(|text| *text == text.to_uppercase());
    is_regular.then(|| -> Series {
        Box::new(move |place| {
            let name = &list[at(place.into()) as usize];
            if is_capitals { name.to_uppercase().as_str().into() } else { name.as_str().into() }
        })
    })
}

/// `Week 1` or `E-007`.
fn numbered(texts: &[&str]) -> Option<Series> {
    let first = texts.first()?;
    let stem = first.trim_end_matches(|c: char| c.is_ascii_digit()).to_owned();
    let number = |text: &&str| text.strip_prefix(&stem)?.parse::<u32>().ok().map(i64::from);
    let (start, step) = steps(&texts.iter().map(number).collect::<Option<Vec<_>>>()?)?;
    let width = if first[stem.len()..].starts_with('0') { first.len() - stem.len() } else { 1 };
    Some(Box::new(move |place| {
        format!("{stem}{:0width$}", (start + step * i64::from(place)).abs()).as_str().into()
    }))
}

#[cfg(test)]
mod tests {
    use crossfoot_workbook::fixture;

    use super::*;

    /// The examples of Microsoft's "Project values in a series", and a few more.
    #[test]
    fn runs_go_on_as_in_excel() {
        for (run, format, next) in [
            ("1 | 2", "", "3 | 4"),
            ("100 | 95", "", "90 | 85"),
            ("0.3 | 0.2", "", "0.1 | 0"),
            ("1 | 3 | 4", "", "5.66666666666667 | 7.16666666666667"),
            ("Mon", "", "Tue | Wed"),
            ("Jan | Apr", "", "Jul | Oct"),
            ("NOVEMBER", "", "DECEMBER | JANUARY"),
            ("Q3", "", "Q4 | Q1"),
            ("Product 1", "", "Product 2 | Product 3"),
            ("E-008", "", "E-009 | E-010"),
            // 15 January 2026; then with 15 April; then the ends of January and February.
            ("46037", "d-mmm", "46038 | 46039"),
            ("46037 | 46127", "d-mmm", "46218 | 46310"),
            ("46053 | 46081", "d-mmm", "46112 | 46142"),
        ] {
            let count = run.split('|').count() as u32;
            let mut book = fixture::workbook(&format!("A1:A{count}: {run}")).unwrap();
            book.set_number_format(Cell::default(), format);
            let cells: Vec<_> = (0..count).map(|row| Cell::new(0, row, 0)).collect();
            let series = of(&book, &cells).unwrap();
            let expected: Vec<_> = next.split('|').map(fixture::value).collect();
            assert_eq!([count, count + 1].map(|n| series(n as i32))[..], expected, "{run}");
        }
        for alone in ["A1: 5", "A1: =B1", "A1: Total"] {
            assert!(of(&fixture::workbook(alone).unwrap(), &[Cell::default()]).is_none());
        }
    }
}
