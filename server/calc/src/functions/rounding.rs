//! Rounding, which in Excel works on the decimal digits that a number shows.

use crossfoot_workbook::ErrorKind;

use super::Function;
use super::support::{Args, require};
use crate::coerce::{power_of_ten, to_15_digits};
use crate::{Context, Operand, Outcome};

use Toward::{Away, Ceiling, Floor, Nearest, Zero};

pub const ROWS: &[Function] = &[
    Function::new("CEILING", 2, "vv", |cx, args| to_signed_step(cx, args, Ceiling)),
    Function::new("CEILING.MATH", 1, "vvv", |cx, args| to_step(cx, args, Ceiling, Away)),
    Function::new("CEILING.PRECISE", 1, "vv", |cx, args| to_step(cx, args, Ceiling, Away)),
    Function::new("ECMA.CEILING", 2, "vv", |cx, args| to_signed_step(cx, args, Ceiling)),
    Function::new("EVEN", 1, "v", |cx, args| {
        Ok((whole(args.number(cx, 0)? / 2.0, Away) * 2.0).into())
    }),
    Function::new("FLOOR", 2, "vv", |cx, args| to_signed_step(cx, args, Floor)),
    Function::new("FLOOR.MATH", 1, "vvv", |cx, args| to_step(cx, args, Floor, Zero)),
    Function::new("FLOOR.PRECISE", 1, "vv", |cx, args| to_step(cx, args, Floor, Zero)),
    Function::new("INT", 1, "v", |cx, args| Ok(whole(args.number(cx, 0)?, Floor).into())),
    Function::new("ISO.CEILING", 1, "vv", |cx, args| to_step(cx, args, Ceiling, Away)),
    Function::new("MOD", 2, "vv", remainder),
    Function::new("MROUND", 2, "ss", to_multiple),
    Function::new("ODD", 1, "v", odd),
    Function::new("QUOTIENT", 2, "ss", quotient),
    Function::new("ROUND", 2, "vv", |cx, args| to_digits(cx, args, Nearest)),
    Function::new("ROUNDDOWN", 2, "vv", |cx, args| to_digits(cx, args, Zero)),
    Function::new("ROUNDUP", 2, "vv", |cx, args| to_digits(cx, args, Away)),
    Function::new("TRUNC", 1, "vv", |cx, args| to_digits(cx, args, Zero)),
];

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Toward {
    /// Halves go away from zero.
    Nearest,
    Zero,
    Away,
    Floor,
    Ceiling,
}

/// Rounds to a whole number as if `number` had only its first 15 digits.
#[inline]
pub fn whole(number: f64, toward: Toward) -> f64 {
    let size = number.abs();
    if size >= 4e15 {
        return number;
    }
    let mut below = size as i64 as f64;
    let mut fraction = size - below;
    let doubt =
        if toward == Nearest { (fraction - 0.5).abs() } else { fraction.min(1.0 - fraction) };
    if doubt != 0.0 && doubt < size * 1e-14 && size < 1e14 {
        let shown = to_15_digits(size);
        below = shown as i64 as f64;
        fraction = shown - below;
    }
    let goes_up = match toward {
        Nearest => fraction >= 0.5,
        Zero => false,
        Away => fraction > 0.0,
        Floor => fraction > 0.0 && number < 0.0,
        Ceiling => fraction > 0.0 && number > 0.0,
    };
    (below + f64::from(goes_up)).copysign(number)
}

/// Rounds to so many places after the point, or before it if `digits` is negative.
#[inline]
pub fn round(number: f64, digits: i64, toward: Toward) -> f64 {
    let scale = power_of_ten(digits.unsigned_abs().min(308) as u32);
    if digits < 0 {
        return whole(number / scale, toward) * scale;
    }
    let scaled = number * scale;
    if scaled.abs() >= 1e15 { number } else { whole(scaled, toward) / scale }
}

#[inline]
fn to_digits(cx: &dyn Context, args: &[Operand], toward: Toward) -> Outcome {
    Ok(round(args.number(cx, 0)?, args.integer(cx, 1)?, toward).into())
}

fn multiple(number: f64, step: f64, toward: Toward) -> Outcome {
    Ok(if step == 0.0 { 0.0 } else { whole(number / step, toward) * step }.into())
}

fn to_signed_step(cx: &dyn Context, args: &[Operand], toward: Toward) -> Outcome {
    let (number, step) = (args.number(cx, 0)?, args.number(cx, 1)?);
    require(number <= 0.0 || step >= 0.0, ErrorKind::Num)?;
    require(toward == Ceiling || step != 0.0 || number == 0.0, ErrorKind::Div0)?;
    multiple(number, step, toward)
}

/// A third argument other than zero asks for the `other` direction.
fn to_step(cx: &dyn Context, args: &[Operand], usual: Toward, other: Toward) -> Outcome {
    let number = args.number(cx, 0)?;
    let step = args.optional_number(cx, 1, 1.0)?;
    multiple(number, step.abs(), if args.number(cx, 2)? == 0.0 { usual } else { other })
}

fn to_multiple(cx: &mut dyn Context, args: &[Operand]) -> Outcome {
    let (number, step) = (args.strict_number(cx, 0)?, args.strict_number(cx, 1)?);
    require(number * step >= 0.0, ErrorKind::Num)?;
    // Unlike the others it rounds the binary quotient: MROUND(6.05, 0.1) is 6.
    Ok(if step == 0.0 { 0.0 } else { (number / step).round() * step }.into())
}

fn odd(cx: &mut dyn Context, args: &[Operand]) -> Outcome {
    let number = args.number(cx, 0)?;
    let size = whole((number.abs() + 1.0) / 2.0, Away) * 2.0 - 1.0;
    Ok(if number < 0.0 { -size } else { size }.into())
}

fn remainder(cx: &mut dyn Context, args: &[Operand]) -> Outcome {
    const MAX_QUOTIENT: f64 = 1_125_900_000_000.0;
    let (number, divisor) = (args.number(cx, 0)?, args.number(cx, 1)?);
    require(divisor != 0.0, ErrorKind::Div0)?;
    require((number / divisor).abs() < MAX_QUOTIENT, ErrorKind::Num)?;
    let rest = number % divisor;
    Ok(if rest != 0.0 && (rest < 0.0) != (divisor < 0.0) { rest + divisor } else { rest }.into())
}

fn quotient(cx: &mut dyn Context, args: &[Operand]) -> Outcome {
    let (number, divisor) = (args.strict_number(cx, 0)?, args.strict_number(cx, 1)?);
    require(divisor != 0.0, ErrorKind::Div0)?;
    Ok((number / divisor).trunc().into())
}
