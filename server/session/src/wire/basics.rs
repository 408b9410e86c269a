//! Cells, areas and values.

use serde::{Deserialize, Serialize, Serializer};
use utoipa::{IntoParams, ToSchema};

/// What a cell holds or computes. Dates are serial numbers and `null` is a blank.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(untagged, expecting = "a number, text, true, false, null or {\"error\": \"#N/A\"}")]
pub enum CellValue {
    #[serde(serialize_with = "without_point_zero")]
    Number(f64),
    Bool(bool),
    Text(String),
    Error {
        /// The English name, such as `#N/A`.
        error: String,
    },
    #[default]
    Blank,
}

fn without_point_zero<S: Serializer>(number: &f64, to: S) -> Result<S::Ok, S::Error> {
    let whole = number.fract() == 0.0 && number.abs() < 1e15;
    if whole { to.serialize_i64(*number as i64) } else { to.serialize_f64(*number) }
}

/// A value, and how its cell displays it.
#[derive(Clone, Debug, PartialEq, Serialize, ToSchema)]
pub struct Shown {
    pub value: CellValue,
    /// Under the cell's number format; `(blank)` for a blank.
    pub text: String,
}

/// One cell. Rows and columns count from zero. A `Place` is accepted wherever this is.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct At {
    pub sheet: String,
    pub row: u32,
    pub column: u32,
}

/// A rectangle on one sheet. It counts from zero and includes its last row and column.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, ToSchema, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct Area {
    pub sheet: String,
    pub top: u32,
    pub left: u32,
    pub bottom: u32,
    pub right: u32,
}

/// A cell with the names that a person knows it by.
#[derive(Clone, Debug, PartialEq, Serialize, ToSchema)]
pub struct Place {
    pub sheet: String,
    pub row: u32,
    pub column: u32,
    /// `Pay!F12`.
    pub address: String,
    /// `Net pay, E-104`, where the sheet has headers to infer it from.
    pub label: Option<String>,
    /// What to print: `Net pay, E-104 (F12)`, or the address alone.
    pub title: String,
}

/// A value to give an input cell.
#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct Input {
    pub cell: At,
    pub value: CellValue,
}

/// An input that a test sets differently from the sheet. It is accepted wherever an `Input` is.
#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct ChangedInput {
    pub cell: Place,
    pub value: CellValue,
    /// `value` as the cell would display it.
    pub text: String,
    /// What the cell displays now.
    pub now: String,
}

/// What is typed in a cell: a formula, or else a constant.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Content {
    /// English A1 text with a leading `=`. When it is present, `value` means nothing.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub formula: Option<String>,
    #[serde(default)]
    pub value: CellValue,
}

/// The body of every answer that is not a success.
#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct Problem {
    pub code: ProblemCode,
    /// One sentence for the user that names the cause.
    pub message: String,
}

/// The kinds of failure. A client treats one that it does not know like `internal`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum ProblemCode {
    /// 400: the request is malformed, or names a sheet or cell that does not exist.
    Invalid,
    /// 401: the token is missing or wrong.
    Unauthorized,
    /// 403: the request came from another site.
    Forbidden,
    /// 404: no such session, job, test or route.
    NotFound,
    /// 409: `revision` is not the current one. Fetch the session again.
    Stale,
    /// 409: a cell no longer holds what the request expected. Nothing was changed.
    CellChanged,
    /// 413: a stated limit was exceeded.
    TooLarge,
    /// 422: the file is not a workbook that can be read.
    Unreadable,
    /// 429: too many jobs are running.
    Busy,
    /// 500: the database could not be read or written. Nothing was changed.
    Storage,
    /// 500: a fault in Crossfoot.
    Internal,
}
