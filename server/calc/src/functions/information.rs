//! Functions that tell what kind of thing a value or a cell is.

use crossfoot_workbook::{ErrorKind, Value};

use super::Function;
use super::support::{Args, Fallible, single};
use crate::{Context, Operand, Outcome};

pub const ROWS: &[Function] =
    &[
        Function::new("ERROR.TYPE", 1, "v", error_type),
        Function::new("ISBLANK", 1, "v", |_, args| Ok(args.value(0).is_blank().into())),
        Function::new("ISERR", 1, "v", |_, args| {
            Ok(error(args).is_some_and(|e| e != ErrorKind::NA).into())
        }),
        Function::new("ISERROR", 1, "v", |_, args| Ok(error(args).is_some().into())),
        Function::new("ISEVEN", 1, "s", |cx, args| Ok((!is_odd(cx, args)?).into())),
        Function::new("ISLOGICAL", 1, "v", |_, args| {
            Ok(matches!(args.value(0), Value::Bool(_)).into())
        }),
        Function::new("ISNA", 1, "v", |_, args| Ok((error(args) == Some(ErrorKind::NA)).into())),
        Function::new("ISNONTEXT", 1, "v", |_, args| Ok(args.value(0).as_text().is_none().into())),
        Function::new("ISNUMBER", 1, "v", |_, args| Ok(args.value(0).as_number().is_some().into())),
        Function::new("ISODD", 1, "s", |cx, args| Ok(is_odd(cx, args)?.into())),
        Function::new("ISOMITTED", 1, "r", |_, args| Ok(args.given(0).is_none().into())),
        Function::new("ISREF", 1, "p", |_, args| Ok((!args.at(0).areas().is_empty()).into())),
        Function::new("ISTEXT", 1, "v", |_, args| Ok(args.value(0).as_text().is_some().into())),
        Function::new("N", 1, "r", |cx, args| each_or_first(cx, args.at(0), number_or_zero)),
        Function::new("NA", 0, "", |_, _| Err(ErrorKind::NA)),
        Function::new("T", 1, "r", |cx, args| each_or_first(cx, args.at(0), text_or_empty)),
        Function::new("TYPE", 1, "r", type_code),
    ];

fn error(args: &[Operand]) -> Option<ErrorKind> {
    args.value(0).as_error()
}

fn error_type(_: &mut dyn Context, args: &[Operand]) -> Outcome {
    Ok(f64::from(error(args).ok_or(ErrorKind::NA)?.code()).into())
}

fn is_odd(cx: &dyn Context, args: &[Operand]) -> Fallible<bool> {
    Ok(args.strict_number(cx, 0)?.trunc() % 2.0 != 0.0)
}

/// N and T work on each value of an array, but only on the first cell of a range.
fn each_or_first(cx: &mut dyn Context, operand: &Operand, change: fn(&Value) -> Value) -> Outcome {
    Ok(match operand {
        Operand::Array(array) => array.map(change).into(),
        other => change(&single(cx, other)).into(),
    })
}

fn number_or_zero(value: &Value) -> Value {
    match value {
        Value::Number(_) | Value::Error(_) => value.clone(),
        _ => f64::from(*value == Value::Bool(true)).into(),
    }
}

fn text_or_empty(value: &Value) -> Value {
    if matches!(value, Value::Text(_) | Value::Error(_)) { value.clone() } else { "".into() }
}

fn type_code(cx: &mut dyn Context, args: &[Operand]) -> Outcome {
    let code = match args.at(0) {
        Operand::Lambda(_) => 128,
        Operand::Array(_) => 64,
        Operand::Area(area) if !area.is_cell() => 64,
        other => match single(cx, other) {
            Value::Blank | Value::Number(_) => 1,
            Value::Text(_) => 2,
            Value::Bool(_) => 4,
            Value::Error(_) => 16,
        },
    };
    Ok(f64::from(code).into())
}
