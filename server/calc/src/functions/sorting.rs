//! Functions that pick or reorder the rows or columns of an array.

use std::cmp::Ordering;
use std::sync::Arc;

use crossfoot_workbook::{ErrorKind, Value};

use super::Function;
use super::support::search::sort_order;
use super::support::{Args, Axis, Fallible, Grid, dates, require};
use crate::{Array, Context, Operand, Outcome, coerce};

pub const ROWS: &[Function] = &[
    Function::new("FILTER", 2, "aaa", filter),
    Function::new("SORT", 1, "aaav", sort),
    Function::new("SORTBY", 2, "a|av", sort_by),
    Function::new("UNIQUE", 1, "avv", unique),
];

/// An argument as an array; an error value fails the function.
fn table(cx: &mut dyn Context, operand: &Operand) -> Fallible<Arc<Array>> {
    Grid::of(operand)?;
    cx.array(operand)
}

/// The axis along which `line` has a value for each line of `array`.
fn axis_of(line: &Array, array: &Array) -> Fallible<Axis> {
    let fits = |axis: &Axis| axis.length(line) == 1 && axis.lines(line) == axis.lines(array);
    [Axis::Down, Axis::Across].into_iter().find(fits).ok_or(ErrorKind::Value)
}

fn axis_at(args: &[Operand], index: usize) -> Fallible<Axis> {
    Ok(if args.truth(index)? { Axis::Across } else { Axis::Down })
}

fn filter(cx: &mut dyn Context, args: &[Operand]) -> Outcome {
    let (array, wanted) = (table(cx, args.at(0))?, table(cx, args.at(1))?);
    let axis = axis_of(&wanted, &array)?;
    let mut kept = Vec::new();
    for (line, value) in (0..).zip(wanted.stored()) {
        kept.extend(coerce::truth(value)?.then_some(line));
    }
    let stored = wanted.stored().len() as u32;
    if kept.last() == Some(&(stored - 1)) {
        kept.extend(stored..axis.lines(&array));
    }
    match args.given(2) {
        Some(fallback) if kept.is_empty() => Ok(Operand::Array(cx.array(fallback)?)),
        _ => Ok(axis.pick(&array, &kept)?.into()),
    }
}

struct SortKey {
    array: Arc<Array>,
    place: u32,
    falling: bool,
}

fn is_falling(cx: &dyn Context, order: &Value) -> Fallible<bool> {
    let order = coerce::number(order, dates(cx))?.trunc();
    require(order.abs() == 1.0, ErrorKind::Value)?;
    Ok(order < 0.0)
}

/// Keeps the order of equal lines, and puts blanks last either way.
fn sorted(array: &Array, axis: Axis, keys: &[SortKey]) -> Outcome {
    let by_key = |key: &SortKey, a, b| {
        let (a, b) = (axis.get(&key.array, a, key.place), axis.get(&key.array, b, key.place));
        if key.falling && !a.is_blank() && !b.is_blank() {
            sort_order(b, a)
        } else {
            sort_order(a, b)
        }
    };
    let mut lines: Vec<u32> = (0..axis.lines(array)).collect();
    lines.sort_by(|&a, &b| first_difference(keys.iter().map(|key| by_key(key, a, b))));
    Ok(axis.pick(array, &lines)?.into())
}

fn first_difference(mut orders: impl Iterator<Item = Ordering>) -> Ordering {
    orders.find(|order| order.is_ne()).unwrap_or(Ordering::Equal)
}

fn sort(cx: &mut dyn Context, args: &[Operand]) -> Outcome {
    let (array, axis) = (table(cx, args.at(0))?, axis_at(args, 3)?);
    let mut or_one = |index| cx.array(args.given(index).unwrap_or(&1.0.into()));
    let (places, orders) = (or_one(1)?, or_one(2)?);
    let paired = orders.stored().len() == 1 || orders.stored().len() == places.stored().len();
    require(paired, ErrorKind::Value)?;
    let mut keys = Vec::new();
    for (place, order) in places.stored().iter().zip(orders.stored().iter().cycle()) {
        let place = coerce::number(place, dates(cx))? as u32;
        require((1..=axis.length(&array)).contains(&place), ErrorKind::Value)?;
        keys.push(SortKey {
            array: array.clone(),
            place: place - 1,
            falling: is_falling(cx, order)?,
        });
    }
    sorted(&array, axis, &keys)
}

fn sort_by(cx: &mut dyn Context, args: &[Operand]) -> Outcome {
    let array = table(cx, args.at(0))?;
    let (mut keys, mut axis) = (Vec::new(), None);
    for pair in args[1..].chunks(2) {
        let key = table(cx, pair.at(0))?;
        let along = axis_of(&key, &array)?;
        require(*axis.get_or_insert(along) == along, ErrorKind::Value)?;
        let falling = pair.given(1).map_or(Ok(false), |order| is_falling(cx, order.value()))?;
        keys.push(SortKey { array: key, place: 0, falling });
    }
    sorted(&array, axis.unwrap_or(Axis::Down), &keys)
}

fn unique(cx: &mut dyn Context, args: &[Operand]) -> Outcome {
    let (array, axis, only_once) = (table(cx, args.at(0))?, axis_at(args, 1)?, args.truth(2)?);
    // One repeat of the last stored row stands for all of them.
    let (count, length) = axis.turn(array.rows().min(array.stored_rows() + 1), array.cols());
    let order = |&a: &u32, &b: &u32| {
        let at = |place| sort_order(axis.get(&array, a, place), axis.get(&array, b, place));
        first_difference((0..length).map(at))
    };
    let mut lines: Vec<u32> = (0..count).collect();
    lines.sort_by(order);
    let groups = lines.chunk_by(|a, b| order(a, b).is_eq());
    let mut firsts: Vec<_> = groups.filter(|g| !only_once || g.len() == 1).map(|g| g[0]).collect();
    firsts.sort_unstable();
    Ok(axis.pick(&array, &firsts)?.into())
}
