//! Present values and rates of return of uneven payments.

use crossfoot_workbook::calendar::Date;
use crossfoot_workbook::{ErrorKind, Value};

use super::Function;
use super::counting::strict_list;
use super::support::solve::{bisect, secant, solve_for_rate};
use super::support::{Args, Counting, Fallible, dates, each_number, numbers, require};
use crate::array::within_limit;
use crate::{Context, Operand, Outcome, coerce};

pub const ROWS: &[Function] = &[
    Function::new("FVSCHEDULE", 2, "sa", compound),
    Function::new("IRR", 1, "av", internal_rate),
    Function::new("MIRR", 3, "avv", modified_rate),
    Function::new("NPV", 2, "v|r", net_present_value),
    Function::new("XIRR", 2, "aas", dated_rate),
    Function::new("XNPV", 3, "saa", dated_value),
];

/// The worth of yearly flows at the time of the first.
fn worth(flows: impl DoubleEndedIterator<Item = f64>, rate: f64) -> f64 {
    flows.rfold(0.0, |later, flow| if later == 0.0 { flow } else { flow + later / (1.0 + rate) })
}

fn goes_both_ways(flows: &[f64]) -> bool {
    flows.iter().any(|&flow| flow > 0.0) && flows.iter().any(|&flow| flow < 0.0)
}

fn net_present_value(cx: &mut dyn Context, args: &[Operand]) -> Outcome {
    let rate = args.number(cx, 0)?;
    let (mut sum, mut growth) = (0.0, 1.0);
    each_number(cx, &args[1..], Counting::Numbers, |flow| {
        growth *= 1.0 + rate;
        sum += flow / growth;
    })?;
    require(rate != -1.0, ErrorKind::Div0)?;
    Ok(sum.into())
}

fn internal_rate(cx: &mut dyn Context, args: &[Operand]) -> Outcome {
    let flows = numbers(cx, &args[..1], Counting::Numbers).map_err(|_| ErrorKind::Value)?;
    let guess = args.optional_number(cx, 1, 0.1)?;
    require(guess > -1.0, ErrorKind::Value)?;
    require(goes_both_ways(&flows), ErrorKind::Num)?;
    let excess = |rate| worth(flows.iter().copied(), rate);
    Ok(secant(excess, guess).map_or_else(|| solve_for_rate(excess, guess), Ok)?.into())
}

fn modified_rate(cx: &mut dyn Context, args: &[Operand]) -> Outcome {
    let flows = numbers(cx, &args[..1], Counting::Numbers)?;
    let (borrowing, lending) = (args.number(cx, 1)?, args.number(cx, 2)?);
    require(flows.len() > 1 && flows.iter().any(|&flow| flow < 0.0), ErrorKind::Div0)?;
    let cost = -worth(flows.iter().map(|flow| flow.min(0.0)), borrowing);
    let gain = flows.iter().fold(0.0, |earlier, flow| earlier * (1.0 + lending) + flow.max(0.0));
    Ok(((gain / cost).powf(1.0 / (flows.len() - 1) as f64) - 1.0).into())
}

fn compound(cx: &mut dyn Context, args: &[Operand]) -> Outcome {
    let (amount, rates) = (args.strict_number(cx, 0)?, strict_list(cx, &args[1..])?);
    Ok(rates.iter().fold(amount, |amount, rate| amount * (1.0 + rate)).into())
}

/// Flows, and for each the years since the first.
struct Dated {
    flows: Vec<f64>,
    years: Vec<f64>,
}

impl Dated {
    /// `convert` says what becomes of a value that is no number.
    fn new(
        cx: &mut dyn Context,
        lists: &[Operand],
        convert: impl Fn(&Value) -> Fallible<f64>,
    ) -> Fallible<Self> {
        let dates = dates(cx);
        let mut read = |operand: &Operand| -> Fallible<Vec<f64>> {
            let array = cx.array(operand)?;
            within_limit(array.rows(), array.cols())?;
            let number = |value: &Value| match value {
                Value::Number(number) => Ok(*number),
                Value::Error(error) => Err(*error),
                other => convert(other),
            };
            array.iter().map(number).collect()
        };
        let (flows, days) = (read(lists.at(0))?, read(lists.at(1))?);
        require(flows.len() == days.len(), ErrorKind::Num)?;
        let years = |&day: &f64| {
            Date::of(day, dates.system)?;
            require(day.trunc() >= days[0].trunc(), ErrorKind::Num)?;
            Ok((day.trunc() - days[0].trunc()) / 365.0)
        };
        Ok(Self { flows, years: days.iter().map(years).collect::<Fallible<_>>()? })
    }

    fn present_values(&self, rate: f64) -> impl Iterator<Item = f64> {
        let paid = self.flows.iter().zip(&self.years).filter(|(flow, _)| **flow != 0.0);
        paid.map(move |(flow, &years)| flow / (1.0 + rate).powf(years))
    }
}

fn dated_value(cx: &mut dyn Context, args: &[Operand]) -> Outcome {
    let rate = args.strict_number(cx, 0)?;
    let dated = Dated::new(cx, &args[1..], |_| Err(ErrorKind::Num))?;
    require(rate > 0.0, ErrorKind::Num)?;
    Ok(dated.present_values(rate).sum::<f64>().into())
}

/// Excel bisects: up from the guess by doubling, or else down to -100%.
fn dated_rate(cx: &mut dyn Context, args: &[Operand]) -> Outcome {
    const TOLERANCE: f64 = 1e-8;
    let dates = dates(cx);
    let dated = Dated::new(cx, args, |value| match value {
        Value::Bool(_) => Err(ErrorKind::Value),
        _ => coerce::number(value, dates),
    })?;
    let guess = args.optional_strict_number(cx, 2, 0.0)?;
    require(dated.flows.len() > 1, ErrorKind::NA)?;
    require(guess > -1.0 && goes_both_ways(&dated.flows), ErrorKind::Num)?;
    let excess = |rate: f64| dated.present_values(rate.max(TOLERANCE - 1.0)).sum::<f64>();
    let is_close = |low: f64, high: f64| {
        let gross: f64 = dated.present_values(low.midpoint(high)).map(f64::abs).sum();
        high - low < TOLERANCE * (1.0 + low.abs() + high.abs())
            && excess(low.midpoint(high)).abs() < TOLERANCE * gross
    };
    let step = if guess == 0.0 { 0.1 } else { guess.abs() };
    let above = (0..100).map(|n| (step * 2f64.powi(n), step * 2f64.powi(n + 1)));
    let below = [(-step.min(1.0), 0.0), (-1.0, -step.min(1.0))];
    let mut ranges = [(0.0, step)].into_iter().chain(above).chain(below);
    let rate = match ranges.find(|&(low, high)| excess(low) * excess(high) <= 0.0) {
        Some(range) => bisect(excess, range, is_close),
        None => solve_for_rate(excess, step)?,
    };
    require(rate > 2.0 * TOLERANCE - 1.0, ErrorKind::Num)?;
    Ok(rate.into())
}
