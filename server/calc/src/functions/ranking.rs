//! Statistics that put numbers in order.

use crossfoot_workbook::{ErrorKind, Value};
use rustc_hash::FxHashMap;

use super::Function;
use super::rounding::{Toward, round, whole};
use super::support::{Args, Counting, Fallible, each_value, numbers, require, sorted_numbers};
use crate::{Array, Context, Operand, Outcome};

use Ends::{Excluded, Included};

pub const ROWS: &[Function] = &[
    Function::new("FREQUENCY", 2, "aa", frequency),
    Function::new("LARGE", 2, "rv", |cx, args| nth(cx, args, true)),
    Function::new("MEDIAN", 1, "|r", median),
    Function::new("MODE", 1, "|a", |cx, args| Ok(modes(cx, args)?[0].clone().into())),
    Function::new("MODE.MULT", 1, "|a", |cx, args| Ok(Array::new(1, modes(cx, args)?)?.into())),
    Function::new("MODE.SNGL", 1, "|a", |cx, args| Ok(modes(cx, args)?[0].clone().into())),
    Function::new("PERCENTILE", 2, "rv", |cx, args| percentile(cx, args, Included)),
    Function::new("PERCENTILE.EXC", 2, "rv", |cx, args| percentile(cx, args, Excluded)),
    Function::new("PERCENTILE.INC", 2, "rv", |cx, args| percentile(cx, args, Included)),
    Function::new("PERCENTRANK", 2, "rvv", |cx, args| percent_rank(cx, args, Included)),
    Function::new("PERCENTRANK.EXC", 2, "rvv", |cx, args| percent_rank(cx, args, Excluded)),
    Function::new("PERCENTRANK.INC", 2, "rvv", |cx, args| percent_rank(cx, args, Included)),
    Function::new("QUARTILE", 2, "rv", |cx, args| quartile(cx, args, Included)),
    Function::new("QUARTILE.EXC", 2, "rv", |cx, args| quartile(cx, args, Excluded)),
    Function::new("QUARTILE.INC", 2, "rv", |cx, args| quartile(cx, args, Included)),
    Function::new("RANK", 2, "vrv", |cx, args| rank(cx, args, 0.0)),
    Function::new("RANK.AVG", 2, "vrv", |cx, args| rank(cx, args, 0.5)),
    Function::new("RANK.EQ", 2, "vrv", |cx, args| rank(cx, args, 0.0)),
    Function::new("SMALL", 2, "rv", |cx, args| nth(cx, args, false)),
    Function::new("TRIMMEAN", 2, "rv", trimmed_mean),
];

/// Whether the least and the greatest number stand at 0% and 100%.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Ends {
    Included,
    Excluded,
}

fn nth(cx: &mut dyn Context, args: &[Operand], from_top: bool) -> Outcome {
    let sorted = sorted_numbers(cx, &args[..1])?;
    let (rank, count) = (args.number(cx, 1)?, sorted.len() as f64);
    require((1.0..=count).contains(&rank), ErrorKind::Num)?;
    let place = whole(if from_top { count + 1.0 - rank } else { rank }, Toward::Floor);
    Ok(sorted[place as usize - 1].into())
}

fn median(cx: &mut dyn Context, args: &[Operand]) -> Outcome {
    let sorted = sorted_numbers(cx, args)?;
    let upper = sorted.get(sorted.len() / 2).ok_or(ErrorKind::Num)?;
    Ok(upper.midpoint(sorted[(sorted.len() - 1) / 2]).into())
}

/// The commonest numbers in the order of their first appearance; at least one.
fn modes(cx: &mut dyn Context, args: &[Operand]) -> Fallible<Vec<Value>> {
    let all = numbers(cx, args, Counting::Numbers)?;
    let mut counts = FxHashMap::<u64, u32>::default();
    for number in &all {
        *counts.entry(number.to_bits()).or_default() += 1;
    }
    let most = counts.values().copied().max().filter(|&most| most > 1).ok_or(ErrorKind::NA)?;
    let commonest = all.into_iter().filter(|number| counts.remove(&number.to_bits()) == Some(most));
    Ok(commonest.map(Value::from).collect())
}

fn at_share(sorted: &[f64], share: f64, ends: Ends) -> Outcome {
    let count = sorted.len() as f64;
    let place = if ends == Included { share * (count - 1.0) } else { share * (count + 1.0) - 1.0 };
    require((0.0..=1.0).contains(&share) && (0.0..=count - 1.0).contains(&place), ErrorKind::Num)?;
    let (below, above) = (sorted[place as usize], sorted[place.ceil() as usize]);
    Ok((below + place.fract() * (above - below)).into())
}

fn percentile(cx: &mut dyn Context, args: &[Operand], ends: Ends) -> Outcome {
    at_share(&sorted_numbers(cx, &args[..1])?, args.number(cx, 1)?, ends)
}

fn quartile(cx: &mut dyn Context, args: &[Operand], ends: Ends) -> Outcome {
    at_share(&sorted_numbers(cx, &args[..1])?, args.number(cx, 1)?.floor() / 4.0, ends)
}

fn percent_rank(cx: &mut dyn Context, args: &[Operand], ends: Ends) -> Outcome {
    let sorted = sorted_numbers(cx, &args[..1])?;
    let (number, digits) = (args.number(cx, 1)?, args.integer_or(cx, 2, 3)?);
    require(digits >= 1, ErrorKind::Num)?;
    let below = sorted.partition_point(|&other| other < number);
    let next = *sorted.get(below).ok_or(ErrorKind::NA)?;
    let mut place = below as f64;
    if next != number {
        let previous = sorted[below.checked_sub(1).ok_or(ErrorKind::NA)?];
        place -= (next - number) / (next - previous);
    }
    let share = match (ends, sorted.len() as f64) {
        (_, 1.0) => 1.0,
        (Included, count) => place / (count - 1.0),
        (Excluded, count) => (place + 1.0) / (count + 1.0),
    };
    Ok(round(share, digits, Toward::Zero).into())
}

/// Each other number that ties adds `per_tie` to the rank.
fn rank(cx: &mut dyn Context, args: &[Operand], per_tie: f64) -> Outcome {
    let (number, rising) = (args.number(cx, 0)?, args.truth(2)?);
    let sorted = sorted_numbers(cx, &args[1..2])?;
    let below = sorted.partition_point(|&other| other < number);
    let through = sorted.partition_point(|&other| other <= number);
    require(through > below, ErrorKind::NA)?;
    let ahead = if rising { below } else { sorted.len() - through };
    Ok(((ahead + 1) as f64 + per_tie * (through - below - 1) as f64).into())
}

fn trimmed_mean(cx: &mut dyn Context, args: &[Operand]) -> Outcome {
    let (sorted, share) = (sorted_numbers(cx, &args[..1])?, args.number(cx, 1)?);
    require((0.0..1.0).contains(&share) && !sorted.is_empty(), ErrorKind::Num)?;
    let cut = whole(sorted.len() as f64 * share / 2.0, Toward::Floor) as usize;
    let kept = &sorted[cut..sorted.len() - cut];
    Ok((kept.iter().sum::<f64>() / kept.len() as f64).into())
}

fn frequency(cx: &mut dyn Context, args: &[Operand]) -> Outcome {
    let mut lists = [Vec::new(), Vec::new()];
    for (list, arg) in lists.iter_mut().zip(args) {
        each_value(cx, arg, |value| {
            list.extend(value.as_number());
            value.as_error().map_or(Ok(()), Err)
        })?;
    }
    let [data, mut limits] = lists;
    if limits.is_empty() {
        limits.push(0.0);
    }
    // The sort is stable, so the first of two equal limits gets the count.
    let mut order: Vec<usize> = (0..limits.len()).collect();
    order.sort_by(|&a, &b| limits[a].total_cmp(&limits[b]));
    let mut counts = vec![0.0; limits.len() + 1];
    for number in data {
        let bin = order.get(order.partition_point(|&bin| limits[bin] < number));
        counts[bin.copied().unwrap_or(limits.len())] += 1.0;
    }
    Ok(Array::new(1, counts.into_iter().map(Value::from).collect())?.into())
}
