//! Functions that make arrays or change their shape.

use std::sync::Arc;

use crossfoot_formula::{MAX_COLUMNS, MAX_ROWS};
use crossfoot_workbook::{Area, Cell, ErrorKind, Value};

use super::Function;
use super::support::{Args, Axis, Fallible, Grid, dates, require};
use crate::array::within_limit;
use crate::{Array, Context, Operand, Outcome, coerce};

use Axis::{Across, Down};

pub const ROWS: &[Function] = &[
    Function::new("CHOOSECOLS", 2, "|a", |cx, args| choose(cx, args, Across)),
    Function::new("CHOOSEROWS", 2, "|a", |cx, args| choose(cx, args, Down)),
    Function::new("DROP", 2, "avv", |cx, args| cut(cx, args, dropped)).giving_reference(),
    Function::new("EXPAND", 2, "avvv", expand),
    Function::new("HSTACK", 1, "|a", |cx, args| stack(cx, args, Across)),
    Function::new("SEQUENCE", 1, "vvvv", sequence),
    Function::new("TAKE", 2, "avv", |cx, args| cut(cx, args, taken)).giving_reference(),
    Function::new("TOCOL", 1, "avv", |cx, args| flatten(cx, args, Down)),
    Function::new("TOROW", 1, "avv", |cx, args| flatten(cx, args, Across)),
    Function::new("TRANSPOSE", 1, "r", transpose),
    Function::new("TRIMRANGE", 1, "avv", trim).giving_reference(),
    Function::new("VSTACK", 1, "|a", |cx, args| stack(cx, args, Down)),
    Function::new("WRAPCOLS", 2, "avv", |cx, args| wrap(cx, args, Across)),
    Function::new("WRAPROWS", 2, "avv", |cx, args| wrap(cx, args, Down)),
];

/// The rows and columns that the first two arguments ask for.
pub fn new_size(cx: &dyn Context, args: &[Operand]) -> Fallible<(u32, u32)> {
    let (rows, cols) = (args.integer_or(cx, 0, 1)?, args.integer_or(cx, 1, 1)?);
    let fits = (0..=MAX_ROWS.into()).contains(&rows) && (0..=MAX_ROWS.into()).contains(&cols);
    require(fits, ErrorKind::Value)?;
    require(rows > 0 && cols > 0, ErrorKind::Calc)?;
    Ok((rows as u32, cols as u32))
}

fn padding(args: &[Operand], index: usize) -> &Value {
    args.given(index).map_or(&Value::Error(ErrorKind::NA), Operand::value)
}

fn sequence(cx: &mut dyn Context, args: &[Operand]) -> Outcome {
    let (rows, cols) = new_size(cx, args)?;
    let (start, step) = (args.optional_number(cx, 2, 1.0)?, args.optional_number(cx, 3, 1.0)?);
    Ok(Array::from_fn(rows, cols, |row, col| (start + step * f64::from(row * cols + col)).into())?
        .into())
}

fn transpose(cx: &mut dyn Context, args: &[Operand]) -> Outcome {
    let array = cx.array(args.at(0))?;
    Ok(Array::from_fn(array.cols(), array.rows(), |row, col| array.get(col, row).clone())?.into())
}

fn choose(cx: &mut dyn Context, args: &[Operand], axis: Axis) -> Outcome {
    Grid::of(args.at(0))?;
    let array = cx.array(args.at(0))?;
    let count = i64::from(axis.lines(&array));
    let mut chosen = Vec::new();
    for arg in &args[1..] {
        require(Grid::of(arg)?.is_line(), ErrorKind::Value)?;
        for number in cx.array(arg)?.iter() {
            let number = coerce::number(number, dates(cx))? as i64;
            require(number != 0 && (-count..=count).contains(&number), ErrorKind::Value)?;
            chosen.push(if number > 0 { number - 1 } else { count + number } as u32);
        }
    }
    Ok(axis.pick(&array, &chosen)?.into())
}

/// The first and the end of the lines that remain of `count`.
type Cut = fn(i64, i64) -> (i64, i64);

fn taken(count: i64, asked: i64) -> (i64, i64) {
    if asked >= 0 { (0, asked.min(count)) } else { ((count + asked).max(0), count) }
}

fn dropped(count: i64, asked: i64) -> (i64, i64) {
    if asked >= 0 { (asked, count) } else { (0, count + asked) }
}

fn cut(cx: &dyn Context, args: &[Operand], remaining: Cut) -> Outcome {
    let grid = Grid::of(args.at(0))?;
    let kept = |index, count: u32| {
        let (first, end) = match args.given(index) {
            Some(_) => remaining(count.into(), args.integer(cx, index)?),
            None => (0, count.into()),
        };
        require(first < end, ErrorKind::Calc)?;
        Ok(first as u32..=end as u32 - 1)
    };
    grid.part(kept(1, grid.rows())?, kept(2, grid.cols())?).operand()
}

fn trim(cx: &mut dyn Context, args: &[Operand]) -> Outcome {
    let grid = Grid::of(args.at(0))?;
    let (rows, cols) = (args.integer_or(cx, 1, 3)?, args.integer_or(cx, 2, 3)?);
    require((0..=3).contains(&rows) && (0..=3).contains(&cols), ErrorKind::Value)?;
    let array = cx.array(args.at(0))?;
    let last_stored = array.stored_rows() - 1;
    let filled = (0..).zip(array.stored()).filter(|(_, value)| !value.is_blank()).map(|(n, _)| {
        let first = Cell::new(0, n / array.cols(), n % array.cols());
        let row = if first.row == last_stored { array.rows() - 1 } else { first.row };
        Area::spanning(first, Cell { row, ..first })
    });
    let used = filled.reduce(Area::hull).ok_or(ErrorKind::Ref)?;
    // Bit 0 trims the start, and bit 1 the end.
    let kept = |ends: i64, first: u32, last: u32, count: u32| {
        (if ends & 1 != 0 { first } else { 0 })..=(if ends & 2 != 0 { last } else { count - 1 })
    };
    let rows = kept(rows, used.top, used.bottom, grid.rows());
    grid.part(rows, kept(cols, used.left, used.right, grid.cols())).operand()
}

fn expand(cx: &mut dyn Context, args: &[Operand]) -> Outcome {
    let array = cx.array(args.at(0))?;
    let rows = args.integer_or(cx, 1, array.rows().into())?;
    let cols = args.integer_or(cx, 2, array.cols().into())?;
    require(rows >= array.rows().into() && cols >= array.cols().into(), ErrorKind::Value)?;
    require(rows <= MAX_ROWS.into() && cols <= MAX_COLUMNS.into(), ErrorKind::Num)?;
    let value = |row, col| match row < array.rows() && col < array.cols() {
        true => array.get(row, col).clone(),
        false => padding(args, 3).clone(),
    };
    Ok(Array::from_fn(rows as u32, cols as u32, value)?.into())
}

fn stack(cx: &mut dyn Context, args: &[Operand], axis: Axis) -> Outcome {
    let mut parts: Vec<(u32, Arc<Array>)> = Vec::new();
    let mut lines: u32 = 0;
    for arg in args {
        require(!arg.is_missing(), ErrorKind::Value)?;
        let sheets: Vec<_> = arg.areas().iter().map(|&area| Operand::Area(area)).collect();
        for part in if sheets.is_empty() { std::slice::from_ref(arg) } else { &sheets } {
            let array = cx.array(part)?;
            let first = lines;
            lines = lines.saturating_add(axis.lines(&array));
            parts.push((first, array));
        }
    }
    let length = parts.iter().map(|(_, array)| axis.length(array)).max().unwrap_or(1);
    let value = |line, place| {
        let (first, array) = &parts[parts.partition_point(|(first, _)| *first <= line) - 1];
        axis.get(array, line - first, place).clone()
    };
    Ok(axis.build(lines, length, value)?.into())
}

fn flatten(cx: &mut dyn Context, args: &[Operand], axis: Axis) -> Outcome {
    let (array, ignored) = (cx.array(args.at(0))?, args.integer(cx, 1)?);
    require((0..=3).contains(&ignored), ErrorKind::Value)?;
    let is_kept = |value: &&Value| match value {
        Value::Blank => ignored & 1 == 0,
        Value::Error(_) => ignored & 2 == 0,
        _ => true,
    };
    let keeps_repeats = array.last_row().iter().any(|value| is_kept(&value));
    let rows = if keeps_repeats { array.rows() } else { array.stored_rows() };
    within_limit(rows, array.cols())?;
    let order = if args.truth(2)? { Across } else { Down };
    let (lines, length) = order.turn(rows, array.cols());
    let places = (0..lines).flat_map(|line| (0..length).map(move |place| (line, place)));
    let values = places.map(|(line, place)| order.get(&array, line, place));
    let values: Vec<_> = values.filter(is_kept).cloned().collect();
    Ok(Array::new(if axis == Down { 1 } else { values.len() as u32 }, values)?.into())
}

fn wrap(cx: &mut dyn Context, args: &[Operand], axis: Axis) -> Outcome {
    let (line, length) = (Grid::of(args.at(0))?, args.integer(cx, 1)?);
    require(line.is_line(), ErrorKind::Value)?;
    require((1..=MAX_ROWS.into()).contains(&length), ErrorKind::Num)?;
    let (array, length) = (cx.array(args.at(0))?, length as u32);
    let value = |number: u32, place: u32| match number * length + place {
        n if n < line.len() => array.stretched(n, n).clone(),
        _ => padding(args, 2).clone(),
    };
    Ok(axis.build(line.len().div_ceil(length), length, value)?.into())
}
