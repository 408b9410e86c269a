//! Prices, yields and durations of bonds that pay coupons.

use crossfoot_workbook::ErrorKind;

use super::Function;
use super::bills::term;
use super::coupons::Schedule;
use super::dates::strict_date;
use super::day_count::Basis;
use super::support::solve::solve_for_rate;
use super::support::{Args, Fallible, require};
use crate::{Context, Operand, Outcome};

pub const ROWS: &[Function] = &[
    Function::new("DURATION", 5, "ssssss", |cx, args| duration(cx, args, false)),
    Function::new("MDURATION", 5, "ssssss", |cx, args| duration(cx, args, true)),
    Function::new("ODDFPRICE", 8, "sssssssss", |cx, args| odd_first(cx, args)?.price()),
    Function::new("ODDFYIELD", 8, "sssssssss", |cx, args| odd_first(cx, args)?.yield_rate()),
    Function::new("ODDLPRICE", 7, "ssssssss", |cx, args| odd_last(cx, args)?.price()),
    Function::new("ODDLYIELD", 7, "ssssssss", |cx, args| odd_last(cx, args)?.yield_rate()),
    Function::new("PRICE", 6, "sssssss", |cx, args| regular(cx, args)?.price()),
    Function::new("YIELD", 6, "sssssss", |cx, args| regular(cx, args)?.yield_rate()),
];

/// What the buyer gets, per 100 of face value. Times and sizes are in regular periods.
#[derive(Clone, Copy)]
struct Bond {
    frequency: f64,
    coupon: f64,
    redemption: f64,
    /// The price or the yield.
    given: f64,
    wait_for_first: f64,
    size_of_first: f64,
    later_coupons: i32,
    accrued: f64,
}

impl Bond {
    /// The rate, the price or yield, and the redemption are the arguments from `index`.
    fn read(
        cx: &dyn Context,
        args: &[Operand],
        index: usize,
        schedule: Schedule,
    ) -> Fallible<Self> {
        let [rate, given, redemption] = args[index..].strict_numbers(cx)?;
        require(rate >= 0.0 && redemption > 0.0, ErrorKind::Num)?;
        Ok(Self::new(schedule, rate, given, redemption))
    }

    fn new(Schedule { frequency, .. }: Schedule, rate: f64, given: f64, redemption: f64) -> Self {
        let coupon = 100.0 * rate / frequency;
        Self {
            frequency,
            coupon,
            redemption,
            given,
            wait_for_first: 0.0,
            size_of_first: 1.0,
            later_coupons: 0,
            accrued: 0.0,
        }
    }

    /// The times and present values of the payments.
    fn payments(self, yield_rate: f64) -> impl Iterator<Item = (f64, f64)> {
        (0..=self.later_coupons).map(move |n| {
            let coupon = self.coupon * if n == 0 { self.size_of_first } else { 1.0 };
            let amount = coupon + if n == self.later_coupons { self.redemption } else { 0.0 };
            let time = self.wait_for_first + f64::from(n);
            (time, amount / (1.0 + yield_rate / self.frequency).powf(time))
        })
    }

    /// With one payment left, interest is simple.
    fn price_at(self, yield_rate: f64) -> f64 {
        let worth = match self.later_coupons {
            0 => self.last_payment() / (1.0 + yield_rate / self.frequency * self.wait_for_first),
            _ => self.payments(yield_rate).map(|(_, worth)| worth).sum(),
        };
        worth - self.coupon * self.accrued
    }

    fn last_payment(self) -> f64 {
        self.redemption + self.coupon * self.size_of_first
    }

    fn price(self) -> Outcome {
        require(self.given >= 0.0, ErrorKind::Num)?;
        Ok(self.price_at(self.given).into())
    }

    fn yield_rate(self) -> Outcome {
        require(self.given > 0.0, ErrorKind::Num)?;
        if self.later_coupons > 0 {
            return Ok(solve_for_rate(|rate| self.price_at(rate) - self.given, 0.05)?.into());
        }
        let paid = self.given + self.coupon * self.accrued;
        Ok(((self.last_payment() / paid - 1.0) * self.frequency / self.wait_for_first).into())
    }

    fn settled_in(self, period: super::coupons::Period) -> Self {
        let accrued = period.days_past / period.length;
        Self { accrued, wait_for_first: 1.0 - accrued, later_coupons: period.coupons - 1, ..self }
    }
}

fn regular(cx: &dyn Context, args: &[Operand]) -> Fallible<Bond> {
    args.strict_numbers::<6>(cx)?;
    let (settlement, maturity) = term(cx, args)?;
    let schedule = Schedule::read(cx, args, 5, maturity)?;
    Ok(Bond::read(cx, args, 2, schedule)?.settled_in(schedule.period_of(settlement)))
}

fn duration(cx: &dyn Context, args: &[Operand], is_modified: bool) -> Outcome {
    let ([_, _, rate, yield_rate, _], (settlement, maturity)) =
        (args.strict_numbers(cx)?, term(cx, args)?);
    let schedule = Schedule::read(cx, args, 4, maturity)?;
    require(rate >= 0.0 && yield_rate >= 0.0, ErrorKind::Num)?;
    let bond =
        Bond::new(schedule, rate, yield_rate, 100.0).settled_in(schedule.period_of(settlement));
    let add =
        |(weighted, total), (time, worth): (f64, f64)| (weighted + time * worth, total + worth);
    let (weighted, total) = bond.payments(yield_rate).fold((0.0, 0.0), add);
    Ok((weighted / total / (bond.frequency + yield_rate * f64::from(is_modified))).into())
}

fn odd_first(cx: &dyn Context, args: &[Operand]) -> Fallible<Bond> {
    args.strict_numbers::<8>(cx)?;
    let (settlement, maturity) = term(cx, args)?;
    let (issue, first) = (strict_date(cx, args, 2)?, strict_date(cx, args, 3)?);
    require(issue < settlement && settlement < first && first < maturity, ErrorKind::Num)?;
    let schedule = Schedule::read(cx, args, 7, first)?;
    let rest = Schedule { anchor: maturity, ..schedule }.period_of(first);
    require(rest.start == first, ErrorKind::Num)?;
    let (basis, now) = (schedule.basis, schedule.period_of(settlement));
    let mut bond = Bond { later_coupons: rest.coupons, ..Bond::read(cx, args, 4, schedule)? };
    if basis.days(issue, first) < now.length {
        bond.size_of_first = basis.days(issue, first) / now.length;
        bond.accrued = basis.days(issue, settlement) / now.length;
        bond.wait_for_first = basis.days(settlement, first) / now.length;
        return Ok(bond);
    }
    // A long first period is measured in the regular ones that it would have spanned.
    let spanned = schedule.period_of(issue).coupons;
    bond.size_of_first = f64::from(spanned - 1);
    for before in 1..=spanned {
        let (start, end) = (schedule.date_before(before), schedule.date_before(before - 1));
        let share =
            |until| basis.days(start.max(issue), until).max(0.0) / schedule.length(start, end);
        bond.accrued += share(end.min(settlement));
        bond.size_of_first += if before == spanned { share(end) } else { 0.0 };
    }
    let counts_days = matches!(basis, Basis::Actual360 | Basis::Actual365);
    let days_left = if counts_days { now.days_left } else { now.length - now.days_past };
    bond.wait_for_first = f64::from(now.coupons - 1) + days_left / now.length;
    Ok(bond)
}

fn odd_last(cx: &dyn Context, args: &[Operand]) -> Fallible<Bond> {
    args.strict_numbers::<7>(cx)?;
    let ((settlement, maturity), last) = (term(cx, args)?, strict_date(cx, args, 2)?);
    require(last < settlement, ErrorKind::Num)?;
    let schedule = Schedule::read(cx, args, 6, last)?;
    let mut bond = Bond { size_of_first: 0.0, ..Bond::read(cx, args, 3, schedule)? };
    let days = |start, end| schedule.basis.days(start, end).max(0.0);
    let periods = (0..).map(|n| (schedule.date_before(-n), schedule.date_before(-n - 1)));
    for (start, end) in periods.take_while(|&(start, _)| start < maturity) {
        let (length, until) = (days(start, end), end.min(maturity));
        bond.size_of_first += days(start, until) / length;
        bond.accrued += days(start, until.min(settlement)) / length;
        bond.wait_for_first += days(start.max(settlement), until) / length;
    }
    Ok(bond)
}
