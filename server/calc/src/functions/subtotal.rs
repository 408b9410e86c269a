//! SUBTOTAL and AGGREGATE, which apply another function to part of a range.

use crossfoot_workbook::{Area, Cell, ErrorKind, Value};

use super::support::{Args, Fallible, Tally, each_value, require, single};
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

/// What is left out.
#[derive(Clone, Copy)]
struct Skipped {
    hidden_rows: bool,
    filtered_rows: bool,
    subtotals: bool,
    errors: bool,
}

impl Skipped {
    fn keeps(self, value: &Value) -> bool {
        !(value.is_blank() || self.errors && value.as_error().is_some())
    }

    /// The values of an area that count, in reading order.
    fn read(self, cx: &mut dyn Context, area: Area) -> impl Iterator<Item = Value> + use<> {
        let mut cells = Vec::new();
        cx.scan(area, &mut |first, values| {
            let held = (first.row..).zip(values).filter(|(_, value)| self.keeps(value));
            cells.extend(held.map(|(row, value)| (Cell { row, ..first }, value.clone())));
        });
        cells.sort_by_key(|(cell, _)| cell.row);
        if let Some(sheet) = cx.workbook().sheets.get(area.sheet as usize) {
            cells.retain(|(cell, _)| {
                !(self.hidden_rows && sheet.hidden_rows.contains(&cell.row)
                    || self.filtered_rows && sheet.filtered_rows.contains(&cell.row)
                    || self.subtotals && cx.is_subtotal(*cell))
            });
        }
        cells.into_iter().map(|(_, value)| value)
    }

    /// The values that count, as an array.
    fn apply(self, cx: &mut dyn Context, args: &[Operand]) -> Fallible<Operand> {
        let mut kept = Vec::new();
        for arg in args {
            if arg.areas().is_empty() {
                each_value(cx, arg, |value| {
                    kept.extend(self.keeps(value).then(|| value.clone()));
                    Ok(())
                })?;
            }
            kept.extend(arg.areas().iter().flat_map(|&area| self.read(cx, area)));
        }
        Ok(Array::column_or_blank(kept).into())
    }

    /// Applies the function with this number to references. `tag` stands for what is skipped.
    fn summarise(
        self,
        cx: &mut dyn Context,
        number: i64,
        args: &[Operand],
        tag: &'static str,
    ) -> Outcome {
        if let Some(other) = args.iter().find(|arg| arg.areas().is_empty()) {
            return Err(other.value().as_error().unwrap_or(ErrorKind::Value));
        }
        let function = applied(number)?;
        let result: fn(&Tally) -> Fallible<f64> = match function.name {
            "AVERAGE" => Tally::average,
            "COUNT" => |tally| Ok(tally.numbers as f64),
            "COUNTA" => |tally| Ok((tally.numbers + tally.others) as f64),
            "MAX" => Tally::max,
            "MIN" => Tally::min,
            "SUM" => Tally::sum,
            _ => return self.apply(cx, args).and_then(|kept| (function.body)(cx, &[kept])),
        };
        let mut tally = Tally::EMPTY;
        for &area in args.iter().flat_map(Operand::areas) {
            tally.add_read_by(cx, area, tag, |tally, cx, part| {
                self.read(cx, part).for_each(|value| tally.add(&value));
            });
        }
        Ok(result(&tally)?.into())
    }
}

fn applied(number: i64) -> Fallible<&'static Function> {
    let name = usize::try_from(number - 1).ok().and_then(|index| APPLIED.get(index));
    name.and_then(|name| find(name)).ok_or(ErrorKind::Value)
}

fn subtotal(cx: &mut dyn Context, args: &[Operand]) -> Outcome {
    let number = args.integer(cx, 0)?;
    require(matches!(number, 1..=11 | 101..=111), ErrorKind::Value)?;
    let hidden_rows = number > 100;
    let skipped = Skipped { hidden_rows, filtered_rows: true, subtotals: true, errors: false };
    skipped.summarise(
        cx,
        number % 100,
        &args[1..],
        if hidden_rows { "shown" } else { "unfiltered" },
    )
}

fn aggregate(cx: &mut dyn Context, args: &[Operand]) -> Outcome {
    const TAGS: [&str; 8] =
        ["skip 0", "skip 1", "skip 2", "skip 3", "skip 4", "skip 5", "skip 6", "skip 7"];
    let (number, options) = (args.integer(cx, 0)?, args.integer(cx, 1)?);
    let function = applied(number)?;
    require((0..=7).contains(&options), ErrorKind::Value)?;
    let hidden_rows = options & 1 != 0;
    let (errors, subtotals) = (options & 2 != 0, options < 4);
    let skipped = Skipped { hidden_rows, filtered_rows: hidden_rows, subtotals, errors };
    if function.min_args == 1 {
        return skipped.summarise(cx, number, &args[2..], TAGS[options as usize]);
    }
    require(args.len() == 4, ErrorKind::Value)?;
    let kept = skipped.apply(cx, &args[2..3])?;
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
