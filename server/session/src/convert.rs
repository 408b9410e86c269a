//! Between wire types and the engine's own, checking whatever comes in.

use crossfoot_analysis::suite::Expectation;
use crossfoot_formula::{MAX_COLUMNS, MAX_ROWS};
use crossfoot_workbook::{Area, Cell, Content, ErrorKind, SheetId, Value, Workbook};

use crate::wire::{self, CellValue, Expected};
use crate::{Error, Result};

impl From<&Value> for CellValue {
    fn from(value: &Value) -> Self {
        match value {
            Value::Blank => Self::Blank,
            Value::Number(number) => Self::Number(*number),
            Value::Text(text) => Self::Text(text.to_string()),
            Value::Bool(truth) => Self::Bool(*truth),
            Value::Error(error) => Self::Error { error: error.to_string() },
        }
    }
}

impl From<&Content> for wire::Content {
    fn from(content: &Content) -> Self {
        match content {
            Content::Value(value) => Self { formula: None, value: value.into() },
            Content::Formula(text) => Self { formula: Some(text.clone()), ..Self::default() },
        }
    }
}

pub fn value(value: &CellValue) -> Result<Value> {
    Ok(match value {
        CellValue::Blank => Value::Blank,
        CellValue::Number(number) => (*number).into(),
        CellValue::Text(text) => text.as_str().into(),
        CellValue::Bool(truth) => (*truth).into(),
        CellValue::Error { error } => ErrorKind::parse(error)
            .ok_or_else(|| Error::invalid(format!("\"{error}\" is not one of Excel's errors")))?
            .into(),
    })
}

pub fn content(content: &wire::Content) -> Result<Content> {
    match &content.formula {
        Some(text) => Ok(Content::Formula(text.clone())),
        None => value(&content.value).map(Content::Value),
    }
}

pub fn expectation(expected: &Expected) -> Result<Expectation> {
    Ok(match *expected {
        Expected::Value { value: ref wanted, tolerance } => {
            Expectation::Equals { value: value(wanted)?, tolerance: self::tolerance(tolerance)? }
        }
        Expected::Between { min, max } => {
            bounds(min, max)?;
            if min.or(max).is_none() {
                return Err(Error::invalid("a range needs a min or a max"));
            }
            Expectation::Between { min, max }
        }
        Expected::MoreThan { value } => Expectation::Above(value),
        Expected::LessThan { value } => Expectation::Below(value),
        Expected::NoError => Expectation::NoError,
    })
}

pub fn tolerance(tolerance: Option<f64>) -> Result<f64> {
    let tolerance = Some(tolerance.unwrap_or(0.0)).filter(|&t| t >= 0.0);
    tolerance.ok_or_else(|| Error::invalid("a tolerance cannot be negative"))
}

pub fn bounds(min: Option<f64>, max: Option<f64>) -> Result<()> {
    match min.zip(max) {
        Some((min, max)) if min > max => {
            Err(Error::invalid(format!("the minimum, {min}, is above the maximum, {max}")))
        }
        _ => Ok(()),
    }
}

pub fn sheet(book: &Workbook, name: &str) -> Result<SheetId> {
    book.sheet_id(name).ok_or_else(|| Error::invalid(format!("There is no sheet \"{name}\".")))
}

pub fn cell_on(sheet: SheetId, row: u32, column: u32) -> Result<Cell> {
    if row >= MAX_ROWS || column >= MAX_COLUMNS {
        return Err(Error::invalid(format!("Row {row}, column {column} lies outside a sheet.")));
    }
    Ok(Cell::new(sheet, row, column))
}

pub fn cell(book: &Workbook, at: &wire::At) -> Result<Cell> {
    cell_on(sheet(book, &at.sheet)?, at.row, at.column)
}

pub fn area(book: &Workbook, area: &wire::Area) -> Result<Area> {
    let sheet = sheet(book, &area.sheet)?;
    let first = cell_on(sheet, area.top, area.left)?;
    Ok(Area::spanning(first, cell_on(sheet, area.bottom, area.right)?))
}

pub fn wire_area(book: &Workbook, area: Area) -> wire::Area {
    let Area { sheet, top, left, bottom, right } = area;
    wire::Area { sheet: book.sheet_name(sheet).to_owned(), top, left, bottom, right }
}
