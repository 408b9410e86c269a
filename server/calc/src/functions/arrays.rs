//! Functions that make arrays.

use crossfoot_formula::{MAX_COLUMNS, MAX_ROWS};
use crossfoot_workbook::ErrorKind;

use super::support::{Args, Fallible, require};
use crate::{Context, Operand};

/// The rows and columns that the first two arguments ask for.
pub fn new_size(cx: &dyn Context, args: &[Operand]) -> Fallible<(u32, u32)> {
    let (rows, cols) = (args.integer_or(cx, 0, 1)?, args.integer_or(cx, 1, 1)?);
    let fits = (0..=MAX_ROWS.into()).contains(&rows) && (0..=MAX_COLUMNS.into()).contains(&cols);
    require(fits, ErrorKind::Value)?;
    require(rows > 0 && cols > 0, ErrorKind::Calc)?;
    Ok((rows as u32, cols as u32))
}
