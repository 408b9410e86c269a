//! Excel's conversions and comparisons.

mod collate;
mod digits;
mod typed_date;
mod typed_number;

use std::borrow::Cow;
use std::cmp::Ordering;

use crossfoot_formula::text_literal;
use crossfoot_workbook::{ErrorKind, Value};

pub(crate) use collate::fold_case;
pub use collate::{compare_text, equal_text};
pub(crate) use digits::power_of_ten;
pub use digits::{number_text, to_15_digits};
pub use typed_date::DateRules;
pub(crate) use typed_date::parse_moment;
pub use typed_number::parse_number;

#[inline]
pub fn number(value: &Value, dates: impl Into<DateRules>) -> Result<f64, ErrorKind> {
    match value {
        Value::Number(number) => Ok(*number),
        Value::Blank => Ok(0.0),
        Value::Bool(truth) => Ok(f64::from(*truth)),
        Value::Text(text) => parse_number(text, dates).ok_or(ErrorKind::Value),
        Value::Error(error) => Err(*error),
    }
}

pub fn text(value: &Value) -> Result<Cow<'_, str>, ErrorKind> {
    Ok(match value {
        Value::Text(text) => Cow::Borrowed(text),
        Value::Blank => "".into(),
        Value::Bool(truth) => if *truth { "TRUE" } else { "FALSE" }.into(),
        Value::Number(number) => number_text(*number).into(),
        Value::Error(error) => return Err(*error),
    })
}

/// Like [`text`], with an error written out.
pub(crate) fn spelling(value: &Value) -> String {
    text(value).map_or_else(|error| error.to_string(), String::from)
}

/// A value as a formula spells it, with text in quotes.
pub(crate) fn literal(value: &Value) -> String {
    value.as_text().map_or_else(|| spelling(value), text_literal)
}

#[inline]
pub fn truth(value: &Value) -> Result<bool, ErrorKind> {
    match value {
        Value::Bool(truth) => Ok(*truth),
        Value::Number(number) => Ok(*number != 0.0),
        Value::Blank => Ok(false),
        Value::Text(text) => parse_truth(text).ok_or(ErrorKind::Value),
        Value::Error(error) => Err(*error),
    }
}

pub(crate) fn parse_truth(text: &str) -> Option<bool> {
    let truth = text.eq_ignore_ascii_case("TRUE");
    (truth || text.eq_ignore_ascii_case("FALSE")).then_some(truth)
}

/// Orders numbers as the comparison operators do: equal if they are to 15 digits.
#[inline]
pub fn compare_numbers(a: f64, b: f64) -> Ordering {
    let close = a != b && (a - b).abs() <= 1e-14 * a.abs();
    if a == b || (close && to_15_digits(a) == to_15_digits(b)) {
        Ordering::Equal
    } else if a < b {
        Ordering::Less
    } else {
        Ordering::Greater
    }
}

/// Orders values as the comparison operators do: numbers, then text, then booleans. A blank
/// stands for 0, "" or FALSE, whichever it meets.
#[inline]
pub fn compare(a: &Value, b: &Value) -> Result<Ordering, ErrorKind> {
    use Value::{Blank, Bool, Error, Number, Text};
    Ok(match (a, b) {
        (Number(a), Number(b)) => compare_numbers(*a, *b),
        (Error(error), _) | (_, Error(error)) => return Err(*error),
        (Text(a), Text(b)) => compare_text(a, b),
        (Bool(a), Bool(b)) => a.cmp(b),
        (Blank, Blank) => Ordering::Equal,
        (Number(a), Blank) => compare_numbers(*a, 0.0),
        (Blank, Number(b)) => compare_numbers(0.0, *b),
        (Text(a), Blank) => a.len().cmp(&0),
        (Blank, Text(b)) => 0.cmp(&b.len()),
        (Bool(a), Blank) => a.cmp(&false),
        (Blank, Bool(b)) => false.cmp(b),
        (Number(_), _) | (_, Bool(_)) => Ordering::Less,
        _ => Ordering::Greater,
    })
}
