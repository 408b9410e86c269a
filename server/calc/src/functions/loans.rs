//! Loans and savings with level payments, and rates of interest.

use crossfoot_workbook::ErrorKind;

use super::Function;
use super::support::solve::newton;
use super::support::{Args, Fallible, require};
use crate::{Context, Operand, Outcome};

pub const ROWS: &[Function] = &[
    Function::new("CUMIPMT", 6, "ssssss", |cx, args| Ok(cumulative(cx, args)?.interest.into())),
    Function::new("CUMPRINC", 6, "ssssss", |cx, args| Ok(cumulative(cx, args)?.principal.into())),
    Function::new("EFFECT", 2, "ss", |cx, args| compounded(cx, args, |r, n| growth(r / n, n))),
    Function::new("FV", 3, "vvvvv", future_value),
    Function::new("IPMT", 4, "vvvvvv", |cx, args| Ok(one_payment(cx, args)?.interest.into())),
    Function::new("ISPMT", 4, "vvvv", straight_interest),
    Function::new("NOMINAL", 2, "ss", |cx, args| {
        compounded(cx, args, |r, n| n * growth(r, 1.0 / n))
    }),
    Function::new("NPER", 3, "vvvvv", periods),
    Function::new("PDURATION", 3, "vvv", periods_to_grow),
    Function::new("PMT", 3, "vvvvv", payment),
    Function::new("PPMT", 4, "vvvvvv", |cx, args| Ok(one_payment(cx, args)?.principal.into())),
    Function::new("PV", 3, "vvvvv", present_value),
    Function::new("RATE", 3, "vvvvvv", rate),
    Function::new("RRI", 3, "vvv", rate_to_grow),
];

/// By what share an amount grows, without the loss of digits that small rates invite.
fn growth(rate: f64, periods: f64) -> f64 {
    if rate > -1.0 { (periods * rate.ln_1p()).exp_m1() } else { (1.0 + rate).powf(periods) - 1.0 }
}

#[derive(Clone, Copy)]
struct Terms {
    rate: f64,
    periods: f64,
    in_advance: bool,
}

impl Terms {
    fn new(rate: f64, periods: f64, timing: f64) -> Self {
        Self { rate, periods, in_advance: timing != 0.0 }
    }

    /// What one unit at the start is worth at the end.
    fn lump(self) -> f64 {
        (1.0 + self.rate).powf(self.periods)
    }

    /// What one unit a period is worth at the end.
    fn annuity(self) -> f64 {
        if self.rate == 0.0 {
            return self.periods;
        }
        growth(self.rate, self.periods) / self.rate * (1.0 + self.rate * f64::from(self.in_advance))
    }

    fn balance(self, payment: f64, present: f64) -> f64 {
        present * self.lump() + payment * self.annuity()
    }

    fn payment(self, present: f64, future: f64) -> Fallible<f64> {
        require(self.rate > -1.0, ErrorKind::Num)?;
        Ok(-(present * self.lump() + future) / self.annuity())
    }

    /// How payments `first` to `last` divide.
    fn split(self, first: f64, last: f64, present: f64, future: f64) -> Fallible<Split> {
        let payment = self.payment(present, future)?;
        if self.rate == 0.0 {
            return Ok(Split { interest: 0.0, principal: payment * (last - first + 1.0) });
        }
        // Repayments of principal grow by the rate, but a first payment in advance is all principal.
        let (opening, from) =
            if self.in_advance && first == 1.0 { (payment, 2.0) } else { (0.0, first) };
        let growing = growth(self.rate, last - from + 1.0) / growth(self.rate, self.periods);
        let lead = from - 1.0 - f64::from(self.in_advance);
        let principal = opening - (present + future) * (1.0 + self.rate).powf(lead) * growing;
        Ok(Split { interest: payment * (last - first + 1.0) - principal, principal })
    }
}

struct Split {
    interest: f64,
    principal: f64,
}

fn future_value(cx: &mut dyn Context, args: &[Operand]) -> Outcome {
    let [rate, periods, payment, present, timing] = args.numbers(cx)?;
    require(rate != -1.0 || periods >= 0.0, ErrorKind::Div0)?;
    require(rate != -1.0 || periods != 0.0, ErrorKind::Num)?;
    Ok((-Terms::new(rate, periods, timing).balance(payment, present)).into())
}

fn present_value(cx: &mut dyn Context, args: &[Operand]) -> Outcome {
    let [rate, periods, payment, future, timing] = args.numbers(cx)?;
    require(rate != -1.0 || periods != 0.0, ErrorKind::Num)?;
    require(rate != -1.0, ErrorKind::Div0)?;
    let terms = Terms::new(rate, periods, timing);
    Ok((-(future + payment * terms.annuity()) / terms.lump()).into())
}

fn payment(cx: &mut dyn Context, args: &[Operand]) -> Outcome {
    let [rate, periods, present, future, timing] = args.numbers(cx)?;
    Ok(Terms::new(rate, periods, timing).payment(present, future)?.into())
}

fn one_payment(cx: &dyn Context, args: &[Operand]) -> Fallible<Split> {
    let [rate, period, periods, present, future, timing] = args.numbers(cx)?;
    require(period >= 1.0 && period < periods + 1.0, ErrorKind::Num)?;
    Terms::new(rate, periods, timing).split(period, period, present, future)
}

fn cumulative(cx: &dyn Context, args: &[Operand]) -> Fallible<Split> {
    let [rate, periods, present, first, last, timing] = args.strict_numbers(cx)?;
    let in_order = 1.0 <= first && first <= last && last <= periods;
    require(
        rate > 0.0 && present > 0.0 && in_order && [0.0, 1.0].contains(&timing),
        ErrorKind::Num,
    )?;
    Terms::new(rate, periods, timing).split(first.ceil(), last.floor(), present, 0.0)
}

fn periods(cx: &mut dyn Context, args: &[Operand]) -> Outcome {
    let [rate, payment, present, future, timing] = args.numbers(cx)?;
    if rate == 0.0 {
        require(payment != 0.0, ErrorKind::Div0)?;
        return Ok((-(present + future) / payment).into());
    }
    require(rate > -1.0, ErrorKind::Num)?;
    let perpetuity = payment * (1.0 + rate * f64::from(timing != 0.0)) / rate;
    Ok((((perpetuity - future) / (perpetuity + present)).ln() / rate.ln_1p()).into())
}

fn rate(cx: &mut dyn Context, args: &[Operand]) -> Outcome {
    let [periods, payment, present, future, timing] = args.numbers(cx)?;
    let guess = args.optional_number(cx, 5, 0.1)?;
    require(periods > 0.0, ErrorKind::Num)?;
    require(guess > -1.0, ErrorKind::Value)?;
    let excess = |rate| Terms::new(rate, periods, timing).balance(payment, present) + future;
    Ok(newton(excess, guess).ok_or(ErrorKind::Num)?.into())
}

fn straight_interest(cx: &mut dyn Context, args: &[Operand]) -> Outcome {
    let [rate, period, periods, present] = args.numbers(cx)?;
    require(periods != 0.0, ErrorKind::Div0)?;
    Ok((present * rate * (period / periods - 1.0)).into())
}

fn compounded(cx: &dyn Context, args: &[Operand], convert: fn(f64, f64) -> f64) -> Outcome {
    let [rate, times] = args.strict_numbers(cx)?;
    require(rate > 0.0 && times >= 1.0, ErrorKind::Num)?;
    Ok(convert(rate, times.trunc()).into())
}

fn periods_to_grow(cx: &mut dyn Context, args: &[Operand]) -> Outcome {
    let [rate, present, future] = args.numbers(cx)?;
    require(rate > 0.0 && present > 0.0 && future > 0.0, ErrorKind::Num)?;
    Ok(((future.ln() - present.ln()) / rate.ln_1p()).into())
}

fn rate_to_grow(cx: &mut dyn Context, args: &[Operand]) -> Outcome {
    let [periods, present, future] = args.numbers(cx)?;
    require(periods > 0.0, ErrorKind::Num)?;
    Ok(if present == future { 0.0 } else { (future / present).powf(periods.recip()) - 1.0 }.into())
}
