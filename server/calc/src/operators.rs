//! Excel's operators on single values.

use std::cmp::Ordering;

use crossfoot_formula::{BinaryOp, UnaryOp};
use crossfoot_workbook::{ErrorKind, Value};

use crate::coerce::{self, DateRules};
use crate::functions;

/// The longest text that a cell can hold, in UTF-16 units.
pub const MAX_TEXT_LENGTH: usize = 32_767;

/// A sign or `%`.
pub fn unary(op: UnaryOp, operand: &Value, dates: impl Into<DateRules>) -> Value {
    let dates = dates.into();
    let number = match op {
        UnaryOp::Minus => coerce::number(operand, dates).map(|number| -number),
        UnaryOp::Percent => coerce::number(operand, dates).map(|number| number / 100.0),
        _ => return operand.clone(),
    };
    number.map_or_else(Value::Error, Value::from)
}

/// Arithmetic, `&` or a comparison.
#[inline]
pub fn binary(op: BinaryOp, left: &Value, right: &Value, dates: impl Into<DateRules>) -> Value {
    let dates = dates.into();
    let result = if let (BinaryOp::Equal | BinaryOp::NotEqual, Value::Text(a), Value::Text(b)) =
        (op, left, right)
    {
        Ok((coerce::equal_text(a, b) == (op == BinaryOp::Equal)).into())
    } else if op.is_comparison() {
        coerce::compare(left, right).map(|order| holds(op, order).into())
    } else if op == BinaryOp::Concat {
        concatenate(left, right)
    } else {
        coerce::number(left, dates)
            .and_then(|left| arithmetic(op, left, coerce::number(right, dates)?))
            .map(Value::from)
    };
    result.unwrap_or_else(Value::Error)
}

/// Whether a comparison is true of two values in this order.
#[inline]
pub fn holds(comparison: BinaryOp, order: Ordering) -> bool {
    match comparison {
        BinaryOp::Equal => order.is_eq(),
        BinaryOp::NotEqual => order.is_ne(),
        BinaryOp::Less => order.is_lt(),
        BinaryOp::LessOrEqual => order.is_le(),
        BinaryOp::Greater => order.is_gt(),
        _ => order.is_ge(),
    }
}

/// The result may be infinite or NaN; [`Value::from`] makes that `#NUM!`.
#[inline]
pub fn arithmetic(op: BinaryOp, left: f64, right: f64) -> Result<f64, ErrorKind> {
    match op {
        BinaryOp::Add => Ok(left + right),
        BinaryOp::Subtract => Ok(left - right),
        BinaryOp::Multiply => Ok(left * right),
        BinaryOp::Divide if right == 0.0 => Err(ErrorKind::Div0),
        BinaryOp::Divide => Ok(left / right),
        BinaryOp::Power => functions::power(left, right),
        _ => Err(ErrorKind::Value),
    }
}

/// A formula's final sum that is this small beside its first term is what binary fractions left
/// of zero.
#[inline]
pub(crate) fn without_dust(sum: f64, term: f64) -> f64 {
    if sum.abs() < 1e-15 * term.abs() { 0.0 } else { sum }
}

fn concatenate(left: &Value, right: &Value) -> Result<Value, ErrorKind> {
    let joined = [coerce::text(left)?, coerce::text(right)?].concat();
    if joined.len() > MAX_TEXT_LENGTH && joined.encode_utf16().count() > MAX_TEXT_LENGTH {
        return Err(ErrorKind::Value);
    }
    Ok(joined.into())
}
