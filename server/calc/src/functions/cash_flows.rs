//! Present values and rates of return of uneven payments.

use crossfoot_workbook::{ErrorKind, Value};

use super::Function;
use super::support::{Args, Counting, Fallible, dates, each_number, each_value, numbers, require};
use crate::calendar::Date;
use crate::{Context, MAX_ARRAY_CELLS, Operand, Outcome, coerce};

pub const ROWS: &[Function] = &[
    Function::new("FVSCHEDULE", 2, "va", compound),
    Function::new("IRR", 1, "av", internal_rate),
    Function::new("MIRR", 3, "avv", modified_rate),
    Function::new("NPV", 2, "v|r", net_present_value),
    Function::new("XIRR", 2, "aav", dated_rate),
    Function::new("XNPV", 3, "vaa", dated_value),
];

/// A rate above -100% at which `excess` is zero: the one that Newton's method reaches from
/// `guess`, or else the nearest change of sign.
pub fn solve_for_rate(excess: impl Fn(f64) -> f64, guess: f64) -> Fallible<f64> {
    let mut rate = guess;
    for _ in 0..100 {
        let nudge = 1e-6 * (1.0 + rate);
        let step = excess(rate) * 2.0 * nudge / (excess(rate + nudge) - excess(rate - nudge));
        if !step.is_finite() || rate - step <= -1.0 {
            break;
        }
        rate -= step;
        if step.abs() < 1e-12 * rate.abs().max(1.0) {
            return Ok(rate);
        }
    }
    let away = |steps: i32| (1.0 + guess) * 1.1f64.powi(steps) - 1.0;
    let brackets = (0..200).flat_map(|n| [(away(n), away(n + 1)), (away(-n - 1), away(-n))]);
    let changes_sign = |&(low, high): &(f64, f64)| excess(low) * excess(high) < 0.0;
    let (mut low, mut high) = brackets.into_iter().find(changes_sign).ok_or(ErrorKind::Num)?;
    for _ in 0..64 {
        let middle = low.midpoint(high);
        *(if (excess(middle) < 0.0) == (excess(low) < 0.0) { &mut low } else { &mut high }) =
            middle;
    }
    Ok(low)
}

/// The worth of yearly flows at the time of the first.
fn worth(flows: impl DoubleEndedIterator<Item = f64>, rate: f64) -> f64 {
    flows.rfold(0.0, |later, flow| flow + later / (1.0 + rate))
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
    let guess = args.given(1).map_or(Ok(0.1), |_| args.number(cx, 1))?;
    require(guess > -1.0, ErrorKind::Value)?;
    require(goes_both_ways(&flows), ErrorKind::Num)?;
    Ok(solve_for_rate(|rate| worth(flows.iter().copied(), rate), guess)?.into())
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
    let (mut amount, dates) = (args.strict_number(cx, 0)?, dates(cx));
    each_value(cx, args.at(1), |rate| {
        require(!matches!(rate, Value::Bool(_)), ErrorKind::Value)?;
        amount *= 1.0 + coerce::number(rate, dates)?;
        Ok(())
    })?;
    Ok(amount.into())
}

/// Flows, and for each the years since the first.
struct Dated {
    flows: Vec<f64>,
    years: Vec<f64>,
}

impl Dated {
    fn new(cx: &mut dyn Context, flows: &Operand, days: &Operand) -> Fallible<Self> {
        let dates = dates(cx);
        let mut read = |operand: &Operand| -> Fallible<Vec<f64>> {
            let array = cx.array(operand)?;
            require(
                u64::from(array.rows()) * u64::from(array.cols()) <= MAX_ARRAY_CELLS,
                ErrorKind::Num,
            )?;
            let number = |value: &Value| match value {
                Value::Bool(_) => Err(ErrorKind::Value),
                _ => coerce::number(value, dates),
            };
            array.iter().map(number).collect()
        };
        let (flows, days) = (read(flows)?, read(days)?);
        require(flows.len() == days.len(), ErrorKind::Num)?;
        let years = |&day: &f64| {
            Date::of(day, dates)?;
            require(day.trunc() >= days[0].trunc(), ErrorKind::Num)?;
            Ok((day.trunc() - days[0].trunc()) / 365.0)
        };
        Ok(Self { flows, years: days.iter().map(years).collect::<Fallible<_>>()? })
    }

    fn worth(&self, rate: f64) -> f64 {
        self.flows
            .iter()
            .zip(&self.years)
            .map(|(flow, &years)| flow / (1.0 + rate).powf(years))
            .sum()
    }
}

fn dated_value(cx: &mut dyn Context, args: &[Operand]) -> Outcome {
    let (rate, dated) = (args.strict_number(cx, 0)?, Dated::new(cx, args.at(1), args.at(2))?);
    require(rate > 0.0, ErrorKind::Num)?;
    Ok(dated.worth(rate).into())
}

fn dated_rate(cx: &mut dyn Context, args: &[Operand]) -> Outcome {
    let dated = Dated::new(cx, args.at(0), args.at(1))?;
    let guess = args.given(2).map_or(Ok(0.1), |_| args.strict_number(cx, 2))?;
    require(guess > -1.0 && goes_both_ways(&dated.flows), ErrorKind::Num)?;
    Ok(solve_for_rate(|rate| dated.worth(rate), guess)?.into())
}
