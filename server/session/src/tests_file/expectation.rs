//! The forms that an expectation takes in the file.

use crossfoot_analysis::suite::Expectation;
use crossfoot_workbook::{Value, Workbook};
use serde::Deserialize;
use serde_json::{Value as Json, json};

use crate::wire::{CellValue, Expected};
use crate::{Error, Result, convert};

const FORMS: &str = "use a plain value, or one of {value, tolerance}, {min, max}, {above}, \
                     {below}, {not}, {equals, tolerance}, {no_error: true} and {error}";

pub fn read(json: &Json, book: &Workbook) -> Result<Expectation> {
    let Some(object) = json.as_object() else { return value(json).map(Expectation::exactly) };
    let number = |key: &str| match object.get(key).map(Json::as_f64) {
        Some(None) => Err(Error::invalid(format!("\"{key}\" must be a number"))),
        found => Ok(found.flatten()),
    };
    let mut keys: Vec<_> = object.keys().map(String::as_str).collect();
    keys.sort_unstable();
    let tolerance = convert::tolerance(number("tolerance")?)?;
    match keys[..] {
        ["error"] => value(json).map(Expectation::exactly),
        ["value"] | ["tolerance", "value"] => {
            Ok(Expectation::Equals { value: value(&json["value"])?, tolerance })
        }
        ["min"] | ["max"] | ["max", "min"] => {
            convert::expectation(&Expected::Between { min: number("min")?, max: number("max")? })
        }
        ["above"] => Ok(Expectation::Above(number("above")?.unwrap_or_default())),
        ["below"] => Ok(Expectation::Below(number("below")?.unwrap_or_default())),
        ["not"] => value(&json["not"]).map(Expectation::Not),
        ["equals"] | ["equals", "tolerance"] => {
            let address = json["equals"].as_str();
            let address = address.ok_or_else(|| Error::invalid("\"equals\" must be an address"))?;
            Ok(Expectation::SameAs { cell: book.parse_cell(address)?, tolerance })
        }
        ["no_error"] if json["no_error"] == true => Ok(Expectation::NoError),
        _ => Err(Error::invalid(format!("{{{}}} is not an expectation; {FORMS}", keys.join(", ")))),
    }
}

fn value(json: &Json) -> Result<Value> {
    let value = CellValue::deserialize(json);
    convert::value(&value.map_err(|_| Error::invalid(format!("{json} is not a cell's value")))?)
}

pub fn write(expectation: &Expectation, book: &Workbook) -> Json {
    match expectation {
        Expectation::Equals { value, tolerance: 0.0 } => json!(CellValue::from(value)),
        Expectation::Equals { value, tolerance } => {
            json!({"value": CellValue::from(value), "tolerance": tolerance})
        }
        Expectation::Between { min, max } => [("min", min), ("max", max)]
            .into_iter()
            .filter_map(|(key, bound)| Some((key, (*bound)?)))
            .collect(),
        Expectation::Above(limit) => json!({"above": limit}),
        Expectation::Below(limit) => json!({"below": limit}),
        Expectation::SameAs { cell, tolerance } => {
            json!({"equals": book.address(*cell), "tolerance": tolerance})
        }
        Expectation::NoError => json!({"no_error": true}),
        Expectation::Not(value) => json!({"not": CellValue::from(value)}),
    }
}
