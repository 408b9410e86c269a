//! SUBTOTAL and AGGREGATE, which apply another function to part of a range.

use crossfoot_workbook::{Cell, ErrorKind, Value};

use super::support::{Args, Fallible, each_value, require, single};
use super::{Function, find};
use crate::{Array, Context, Operand, Outcome};

pub const ROWS: &[Function] = &[
    Function::new("AGGREGATE", 3, "vv|a", aggregate),
    Function::new("SUBTOTAL", 2, "v|r", subtotal),
];

/// By their numbers, from 1.
const APPLIED: [&str; 19] = [
    "AVERAGE",
    "COUNT",
    "COUNTA",
    "MAX",
    "MIN",
    "PRODUCT",
    "STDEV.S",
    "STDEV.P",
    "SUM",
    "VAR.S",
    "VAR.P",
    "MEDIAN",
    "MODE.SNGL",
    "LARGE",
    "SMALL",
    "PERCENTILE.INC",
    "QUARTILE.INC",
    "PERCENTILE.EXC",
    "QUARTILE.EXC",
];

/// What is left out, besides the rows that a filter hides.
#[derive(Clone, Copy)]
struct Skipped {
    hidden_rows: bool,
    filtered_rows: bool,
    subtotals: bool,
    errors: bool,
}

fn applied(number: i64) -> Fallible<&'static Function> {
    let name = usize::try_from(number - 1).ok().and_then(|index| APPLIED.get(index));
    name.and_then(|name| find(name)).ok_or(ErrorKind::Value)
}

fn subtotal(cx: &mut dyn Context, args: &[Operand]) -> Outcome {
    let number = args.integer(cx, 0)?;
    require(matches!(number, 1..=11 | 101..=111), ErrorKind::Value)?;
    let skipped =
        Skipped { hidden_rows: number > 100, filtered_rows: true, subtotals: true, errors: false };
    let kept = kept(cx, references(&args[1..])?, skipped)?;
    (applied(number % 100)?.body)(cx, &[kept])
}

fn aggregate(cx: &mut dyn Context, args: &[Operand]) -> Outcome {
    let (number, options) = (args.integer(cx, 0)?, args.integer(cx, 1)?);
    let function = applied(number)?;
    require((0..=7).contains(&options), ErrorKind::Value)?;
    let hidden_rows = options & 1 != 0;
    let (errors, subtotals) = (options & 2 != 0, options < 4);
    let skipped = Skipped { hidden_rows, filtered_rows: hidden_rows, subtotals, errors };
    if function.min_args == 1 {
        let kept = kept(cx, references(&args[2..])?, skipped)?;
        return (function.body)(cx, &[kept]);
    }
    require(args.len() == 4, ErrorKind::Value)?;
    let kept = kept(cx, &args[2..3], skipped)?;
    if args[3].size() == (1, 1) {
        let rank = single(cx, &args[3]);
        return (function.body)(cx, &[kept, rank.into()]);
    }
    let ranks = cx.array(&args[3])?;
    let at_rank = |rank: &Value| match (function.body)(cx, &[kept.clone(), rank.clone().into()]) {
        Ok(result) => result.value().clone(),
        Err(error) => error.into(),
    };
    Ok(ranks.map(at_rank).into())
}

fn references(args: &[Operand]) -> Fallible<&[Operand]> {
    match args.iter().find(|arg| arg.areas().is_empty()) {
        Some(other) => Err(other.value().as_error().unwrap_or(ErrorKind::Value)),
        None => Ok(args),
    }
}

/// The values that count, as an array.
fn kept(cx: &mut dyn Context, args: &[Operand], skipped: Skipped) -> Fallible<Operand> {
    let counts =
        |value: &Value| !(value.is_blank() || skipped.errors && value.as_error().is_some());
    let mut kept = Vec::new();
    for arg in args {
        if arg.areas().is_empty() {
            each_value(cx, arg, |value| {
                kept.extend(counts(value).then(|| value.clone()));
                Ok(())
            })?;
        }
        for &area in arg.areas() {
            let mut cells = Vec::new();
            cx.scan(area, &mut |first, values| {
                let held = (first.row..).zip(values).filter(|(_, value)| counts(value));
                cells.extend(held.map(|(row, value)| (Cell { row, ..first }, value.clone())));
            });
            cells.sort_by_key(|(cell, _)| cell.row);
            let sheet = cx.workbook().sheets.get(area.sheet as usize).ok_or(ErrorKind::Ref)?;
            cells.retain(|(cell, _)| {
                !(skipped.hidden_rows && sheet.hidden_rows.contains(&cell.row)
                    || skipped.filtered_rows && sheet.filtered_rows.contains(&cell.row)
                    || skipped.subtotals && cx.is_subtotal(*cell))
            });
            kept.extend(cells.into_iter().map(|(_, value)| value));
        }
    }
    Ok(Array::new(1, kept).unwrap_or_else(|_| Array::single(Value::Blank)).into())
}
