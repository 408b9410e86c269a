//! Reads what people type: an expectation, or the new content of a cell.

pub mod date;
mod entry;
pub mod figure;
mod locale;
pub mod number;

use crossfoot_workbook::{
    Cell, Content, ErrorKind, FormatKind, NumberFormat, Value, Workbook, format_value,
};
use number::Number;

use crate::error::{Error, Result};
use crate::wire::{Expected, Reading};

pub use entry::Entered;
pub use locale::Locale;

/// Text is read for one cell, since its format says what `15` or `44.18` means there.
#[derive(Clone, Copy)]
pub struct Reader<'a> {
    pub book: &'a Workbook,
    pub cell: Cell,
    pub locale: Locale,
}

/// One meaning of a typed number, date or time.
struct Amount {
    value: f64,
    tolerance: f64,
    /// Written so that it cannot be misread.
    text: String,
}

type Bound = fn(f64) -> Expected;

const AT_LEAST: Bound = |min| Expected::Between { min: Some(min), max: None };
const AT_MOST: Bound = |max| Expected::Between { min: None, max: Some(max) };
const MORE: Bound = |value| Expected::MoreThan { value };
const LESS: Bound = |value| Expected::LessThan { value };

/// How a bound can be introduced; the first of each is how we say it back.
const BOUNDS: [(&[&str], Bound); 4] = [
    (&["at least", ">=", "≥"], AT_LEAST),
    (&["at most", "<=", "≤", "up to"], AT_MOST),
    (&["more than", ">", "over", "above"], MORE),
    (&["less than", "<", "under", "below"], LESS),
];

impl Reader<'_> {
    /// Every way to read an expectation, the likeliest first. `now` is what the cell shows.
    pub fn expectations(self, text: &str, now: &Value) -> Result<Vec<Reading>> {
        let text = text.trim();
        if text.is_empty() {
            return Err(Error::invalid("Type the value that the cell should have."));
        }
        let exactly = |value: Value, sentence| Reading {
            expected: Expected::Value { value: (&value).into(), tolerance: None },
            sentence,
        };
        let as_text = |text: &str| exactly(text.into(), format!("the text \"{text}\""));
        if let Some(literal) = literal_text(text) {
            return Ok(vec![as_text(literal)]);
        }
        if let Some(value) = truth_or_error(text) {
            return Ok(vec![exactly(value.clone(), self.book.display(self.cell, &value))]);
        }
        let mut readings: Vec<_> = self.amounts(text).into_iter().map(Amount::reading).collect();
        if readings.is_empty() {
            readings = self.phrases(&text.to_lowercase(), now);
        }
        if readings.is_empty() || now.as_text().is_some_and(|now| !now.is_empty()) {
            readings.push(as_text(text));
        }
        Ok(readings)
    }

    /// What typing `text` into the cell puts there.
    pub fn content(self, text: &str) -> Result<Content> {
        if text.starts_with('=') {
            return acceptable(Content::Formula(text.to_owned()));
        }
        let is_text_cell = self.format().kind == FormatKind::Text;
        acceptable(Content::Value(match text.strip_prefix('\'') {
            Some(literal) => literal.into(),
            None if text.trim().is_empty() => Value::Blank,
            None if is_text_cell => text.into(),
            None => truth_or_error(text.trim())
                .or_else(|| Some(self.amounts(text.trim()).first()?.value.into()))
                .unwrap_or_else(|| text.into()),
        }))
    }

    /// The text that [`Reader::typed`] reads back as `content`.
    pub fn entry(self, content: &Content) -> String {
        let value = match content {
            Content::Formula(text) => return text.clone(),
            Content::Value(value) => value,
        };
        let show = |code| format_value(value, code, self.book.settings.dates);
        let candidates = match (value, self.format().kind) {
            (Value::Text(text), _) => vec![text.to_string(), format!("'{text}")],
            (Value::Number(_), FormatKind::Date | FormatKind::DateTime) => {
                ["yyyy-mm-dd", "yyyy-mm-dd h:mm", "yyyy-mm-dd h:mm:ss"].map(show).into()
            }
            (Value::Number(_), FormatKind::Time) => vec![show("[h]:mm"), show("[h]:mm:ss")],
            _ => Vec::new(),
        };
        let reads_back =
            |text: &String| self.typed(text).is_ok_and(|read| read.content == *content);
        candidates.into_iter().find(reads_back).unwrap_or_else(|| match value {
            Value::Number(value) => {
                let text = match self.format().kind {
                    FormatKind::Percentage => number::percentage_text(*value),
                    _ => value.to_string(),
                };
                if self.locale.decimal_comma == Some(true) { text.replace('.', ",") } else { text }
            }
            _ => show("General"),
        })
    }

    fn format(self) -> NumberFormat {
        self.book.format_of(self.cell)
    }

    /// The numbers that `text` can mean in this cell.
    fn numbers(self, text: &str) -> Vec<Number> {
        let format = self.format();
        let meanings = |number: Number| match format.decimals {
            _ if number.percent || number.value == 0.0 => vec![number],
            // Excel takes 15 in a cell of percentages for 15%, but 0.15 is often meant that way too.
            _ if format.kind == FormatKind::Percentage => {
                let as_fraction = (number.value.abs() < 1.0).then_some(number);
                std::iter::once(number.as_percentage()).chain(as_fraction).collect()
            }
            // The cell shows thousands or millions.
            Some(places @ ..0) => vec![number, number.scaled((2 - places) / 3 * 3)],
            _ => vec![number],
        };
        number::read(text, self.locale).into_iter().flat_map(meanings).collect()
    }

    fn amounts(self, text: &str) -> Vec<Amount> {
        let (format, numbers) = (self.format(), self.numbers(text).into_iter());
        let dates = date::read(text, self.locale, self.book.settings.dates).into_iter();
        let amounts: Vec<_> = numbers.map(|number| Amount::of(number, format)).collect();
        if amounts.is_empty() {
            return dates.map(|(value, text)| Amount { value, tolerance: 0.0, text }).collect();
        }
        amounts
    }

    /// Bounds, ranges and words. `text` is in lower case.
    fn phrases(self, text: &str, now: &Value) -> Vec<Reading> {
        let one =
            |expected, sentence: &str| vec![Reading { expected, sentence: sentence.to_owned() }];
        let than_now = |bound: Bound, word, number| {
            one(bound(number), &format!("{word} than {}", self.book.display(self.cell, now)))
        };
        match (text.trim_end_matches(" than now"), now.as_number()) {
            ("not an error" | "no error", _) => return one(Expected::NoError, "not an error"),
            ("more" | "higher", Some(number)) => return than_now(MORE, "more", number),
            ("less" | "lower", Some(number)) => return than_now(LESS, "less", number),
            _ => {}
        }
        for (words, bound) in BOUNDS {
            if let Some(rest) = words.iter().find_map(|word| text.strip_prefix(word)) {
                let reading = |limit: Amount| Reading {
                    expected: bound(limit.value),
                    sentence: format!("{} {}", words[0], limit.text),
                };
                return self.amounts(rest.trim()).into_iter().map(reading).collect();
            }
        }
        let text = text.trim_start_matches("between ").trim_start_matches("from ");
        let ends =
            [" to ", " and ", "..", "–", " - "].iter().find_map(|word| text.split_once(word));
        let Some((low, high)) = ends else { return Vec::new() };
        let (lows, highs) = (self.amounts(low.trim()), self.amounts(high.trim()));
        let pairs = lows.iter().flat_map(|low| highs.iter().map(move |high| (low, high)));
        let range = |(low, high): (&Amount, &Amount)| Reading {
            expected: Expected::Between { min: Some(low.value), max: Some(high.value) },
            sentence: format!("between {} and {}", low.text, high.text),
        };
        pairs.filter(|(low, high)| low.value <= high.value).map(range).collect()
    }
}

impl Amount {
    /// It matches whatever the cell would display as this number. Where the format fixes no
    /// decimals, two or more typed ones are taken for a rounding, and fewer for an exact figure.
    fn of(number: Number, format: NumberFormat) -> Self {
        let typed = (number.places > 0).then_some(number.places);
        let places = match format.decimals {
            Some(shown) if number.value.abs() % 10f64.powi(-shown) == 0.0 => {
                Some(shown.max(typed.unwrap_or(shown)))
            }
            Some(shown) => Some(shown.max(number.places)),
            None => typed.filter(|&places| places >= 2 + 2 * i32::from(number.percent)),
        };

        let decimals =
            (places.unwrap_or(number.places) - 2 * i32::from(number.percent)).clamp(0, 15);
        let code = format!("{:0<1$}", "#,##0.", 6 + decimals as usize);
        let code = code.trim_end_matches('.').to_owned() + if number.percent { "%" } else { "" };
        let text = format_value(&number.value.into(), &code, Default::default());
        Self { value: number.value, tolerance: places.map_or(0.0, figure::half_unit), text }
    }

    fn reading(self) -> Reading {
        let tolerance = (self.tolerance > 0.0).then_some(self.tolerance);
        let value = (&Value::from(self.value)).into();
        Reading { expected: Expected::Value { value, tolerance }, sentence: self.text }
    }
}

/// Refuses what Excel would not accept in a cell, since it would have to repair a file that held it.
pub fn acceptable(content: Content) -> Result<Content> {
    match crossfoot_calc::check_entry(&content) {
        Ok(()) => Ok(content),
        Err(why) => Err(Error::invalid(format!("Excel would not accept that: {why}."))),
    }
}

fn literal_text(text: &str) -> Option<&str> {
    text.strip_prefix('\'').or_else(|| text.strip_prefix('"')?.strip_suffix('"'))
}

fn truth_or_error(text: &str) -> Option<Value> {
    let truth = text.to_ascii_lowercase().parse::<bool>().ok();
    truth.map(Value::from).or_else(|| ErrorKind::parse(text).map(Value::from))
}

#[cfg(test)]
mod tests;
