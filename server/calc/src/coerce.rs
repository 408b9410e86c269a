//! Excel's conversions and comparisons.

use std::borrow::Cow;
use std::cmp::Ordering;

use crossfoot_workbook::{DateSystem, ErrorKind, Value};

#[inline]
pub fn number(value: &Value, dates: DateSystem) -> Result<f64, ErrorKind> {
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

#[inline]
pub fn truth(value: &Value) -> Result<bool, ErrorKind> {
    match value {
        Value::Bool(truth) => Ok(*truth),
        Value::Number(number) => Ok(*number != 0.0),
        Value::Blank => Ok(false),
        Value::Text(text) if text.eq_ignore_ascii_case("TRUE") => Ok(true),
        Value::Text(text) if text.eq_ignore_ascii_case("FALSE") => Ok(false),
        Value::Text(_) => Err(ErrorKind::Value),
        Value::Error(error) => Err(*error),
    }
}

/// The number that text stands for in arithmetic.
pub fn parse_number(text: &str, _dates: DateSystem) -> Option<f64> {
    text.trim_matches(' ').parse().ok().filter(|number: &f64| number.is_finite())
}

/// A number as `&` writes it: to 15 significant digits.
pub fn number_text(number: f64) -> String {
    to_15_digits(number).to_string()
}

/// The nearest number with 15 significant digits, which is all that Excel shows or compares.
pub fn to_15_digits(number: f64) -> f64 {
    format!("{number:.14e}").parse().unwrap_or(number)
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

/// Orders text without regard to letter case.
pub fn compare_text(a: &str, b: &str) -> Ordering {
    a.chars().flat_map(char::to_lowercase).cmp(b.chars().flat_map(char::to_lowercase))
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
