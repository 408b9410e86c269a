//! The long tail of functions, whose arithmetic the `excelerate` crate does.
//!
//! Nothing else in this crate names that one. Arguments are converted and checked here, by our
//! rules, so that the library sees only what it handles well.

mod rows;

use std::panic::{AssertUnwindSafe, catch_unwind};

use crossfoot_workbook::{DateSystem, ErrorKind, Value};
use excelerate::error::CellError;
use excelerate::formula::Value as Theirs;
use excelerate::formula::functions::Arg;
use excelerate::shared::date::Epoch;

use super::support::{Args, Fallible, dates, require};
use crate::{Array, Context, Operand, Outcome, coerce};

pub use rows::{ENGINEERING, FINANCE, MATHEMATICS, STATISTICS, TEXT};

/// The most values of one argument that are copied for the library.
const MAX_LENT_VALUES: u64 = 1 << 20;

/// How a function takes the arguments that are single values.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Taking {
    Numbers,
    /// Numbers, by the rules of the former Analysis ToolPak.
    StrictNumbers,
    /// Numbers or text, by the same rules.
    StrictValues,
    Values,
}

const ERRORS: [(CellError, ErrorKind); 8] = [
    (CellError::Null, ErrorKind::Null),
    (CellError::Div0, ErrorKind::Div0),
    (CellError::Value, ErrorKind::Value),
    (CellError::Ref, ErrorKind::Ref),
    (CellError::Name, ErrorKind::Name),
    (CellError::Num, ErrorKind::Num),
    (CellError::Na, ErrorKind::NA),
    (CellError::Calc, ErrorKind::Calc),
];

fn call(
    cx: &mut dyn Context,
    args: &[Operand],
    (required, taking): (usize, Taking),
    body: impl Fn(Epoch, &[Arg]) -> Theirs,
) -> Outcome {
    let is_strict = matches!(taking, Taking::StrictNumbers | Taking::StrictValues);
    let mut count = args.len();
    while is_strict && count > required && args.given(count - 1).is_none() {
        count -= 1;
    }
    let lent = (0..count).map(|index| lend(cx, args, index, taking));
    let lent = lent.collect::<Fallible<Vec<_>>>()?;
    let epoch = match dates(cx) {
        DateSystem::From1900 => Epoch::Windows1900,
        DateSystem::From1904 => Epoch::Mac1904,
    };
    match catch_unwind(AssertUnwindSafe(|| body(epoch, &lent))) {
        Ok(Theirs::Array(rows)) => {
            let cols = rows.first().map_or(0, Vec::len) as u32;
            Ok(Array::new(cols, rows.iter().flatten().map(ours).collect())?.into())
        }
        Ok(value) => Ok(ours(&value).into()),
        Err(_) => {
            cx.give_up("one of its functions cannot work with such arguments here");
            Err(ErrorKind::Num)
        }
    }
}

fn lend(cx: &mut dyn Context, args: &[Operand], index: usize, taking: Taking) -> Fallible<Arg> {
    let operand = args.at(index);
    if !matches!(operand, Operand::Value(_) | Operand::Missing) {
        let array = cx.array(operand)?;
        let cols = array.cols() as usize;
        require(array.stored().len() as u64 <= MAX_LENT_VALUES, ErrorKind::Num)?;
        let few = u64::from(array.rows()) * cols as u64 <= MAX_LENT_VALUES / 2;
        let rows = 0..if few { array.rows() } else { array.stored_rows() };
        let row = |row| (0..array.cols()).map(|col| theirs(array.get(row, col))).collect();
        return Ok(Arg { value: Theirs::array(rows.map(row).collect()), reference: true });
    }
    let value = match (taking, args.valid(index)?) {
        (Taking::Numbers, Value::Text(text)) if coerce::parse_truth(text).is_some() => {
            Theirs::Bool(args.truth(index)?)
        }
        (Taking::Numbers, _) => Theirs::Number(args.number(cx, index)?),
        (Taking::StrictNumbers, _) => Theirs::Number(args.strict_number(cx, index)?),
        (Taking::StrictValues, Value::Bool(_)) => return Err(ErrorKind::Value),
        (_, value) => theirs(value),
    };
    Ok(Arg { value, reference: !operand.is_missing() && operand.value().is_blank() })
}

fn theirs(value: &Value) -> Theirs {
    match value {
        Value::Blank => Theirs::Blank,
        Value::Number(number) => Theirs::Number(*number),
        Value::Text(text) => Theirs::Text(text.to_string()),
        Value::Bool(truth) => Theirs::Bool(*truth),
        Value::Error(error) => Theirs::Error(
            ERRORS.iter().find(|pair| pair.1 == *error).map_or(CellError::Value, |pair| pair.0),
        ),
    }
}

fn ours(value: &Theirs) -> Value {
    match value {
        Theirs::Blank => Value::Blank,
        Theirs::Number(number) => (*number).into(),
        Theirs::Text(text) => text.as_str().into(),
        Theirs::Bool(truth) => (*truth).into(),
        Theirs::Error(error) => ERRORS
            .iter()
            .find(|pair| pair.0 == *error)
            .map_or(ErrorKind::Value, |pair| pair.1)
            .into(),
        Theirs::Array(_) | Theirs::Lambda(_) => ErrorKind::Calc.into(),
    }
}
