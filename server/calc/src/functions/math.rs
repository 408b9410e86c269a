//! Powers, logarithms, trigonometry and random numbers.

use std::f64::consts::{FRAC_PI_2, PI};

use crossfoot_workbook::{ErrorKind, Value};

use super::Function;
use super::support::{Args, Fallible, require};
use crate::{Array, Context, Operand, Outcome};

pub const ROWS: &[Function] = &[
    Function::new("ABS", 1, "v", |cx, args| apply(cx, args, f64::abs)),
    Function::new("ACOS", 1, "v", |cx, args| apply(cx, args, f64::acos)),
    Function::new("ACOSH", 1, "v", |cx, args| apply(cx, args, f64::acosh)),
    Function::new("ACOT", 1, "v", |cx, args| apply(cx, args, |x| FRAC_PI_2 - x.atan())),
    Function::new("ACOTH", 1, "v", |cx, args| apply(cx, args, |x| x.recip().atanh())),
    Function::new("ASIN", 1, "v", |cx, args| apply(cx, args, f64::asin)),
    Function::new("ASINH", 1, "v", |cx, args| apply(cx, args, f64::asinh)),
    Function::new("ATAN", 1, "v", |cx, args| apply(cx, args, f64::atan)),
    Function::new("ATAN2", 2, "vv", direction),
    Function::new("ATANH", 1, "v", |cx, args| apply(cx, args, f64::atanh)),
    Function::new("COS", 1, "v", |cx, args| Ok(circular(cx, args)?.1.into())),
    Function::new("COSH", 1, "v", |cx, args| apply(cx, args, f64::cosh)),
    Function::new("COT", 1, "v", |cx, args| reciprocal(tangent(cx, args)?)),
    Function::new("COTH", 1, "v", |cx, args| reciprocal(args.number(cx, 0)?.tanh())),
    Function::new("CSC", 1, "v", |cx, args| reciprocal(circular(cx, args)?.0)),
    Function::new("CSCH", 1, "v", |cx, args| reciprocal(args.number(cx, 0)?.sinh())),
    Function::new("DEGREES", 1, "v", |cx, args| apply(cx, args, f64::to_degrees)),
    Function::new("EXP", 1, "v", |cx, args| apply(cx, args, f64::exp)),
    Function::new("LN", 1, "v", |cx, args| apply(cx, args, f64::ln)),
    Function::new("LOG", 1, "vv", logarithm),
    Function::new("LOG10", 1, "v", |cx, args| apply(cx, args, f64::log10)),
    Function::new("PI", 0, "", |_, _| Ok(PI.into())),
    Function::new("POWER", 2, "vv", |cx, args| {
        Ok(power(args.number(cx, 0)?, args.number(cx, 1)?)?.into())
    }),
    Function::new("RADIANS", 1, "v", |cx, args| apply(cx, args, f64::to_radians)),
    Function::new("RAND", 0, "", |cx, _| Ok(cx.random().into())),
    Function::new("RANDARRAY", 0, "vvvvv", random_array),
    Function::new("RANDBETWEEN", 2, "ss", random_between),
    Function::new("SEC", 1, "v", |cx, args| reciprocal(circular(cx, args)?.1)),
    Function::new("SECH", 1, "v", |cx, args| reciprocal(args.number(cx, 0)?.cosh())),
    Function::new("SIGN", 1, "v", |cx, args| {
        apply(cx, args, |x| f64::from(x > 0.0) - f64::from(x < 0.0))
    }),
    Function::new("SIN", 1, "v", |cx, args| Ok(circular(cx, args)?.0.into())),
    Function::new("SINH", 1, "v", |cx, args| apply(cx, args, f64::sinh)),
    Function::new("SQRT", 1, "v", |cx, args| apply(cx, args, f64::sqrt)),
    Function::new("SQRTPI", 1, "s", |cx, args| Ok((args.strict_number(cx, 0)? * PI).sqrt().into())),
    Function::new("TAN", 1, "v", |cx, args| Ok(tangent(cx, args)?.into())),
    Function::new("TANH", 1, "v", |cx, args| apply(cx, args, f64::tanh)),
];

/// Outside its domain `function` gives no finite number, which becomes `#NUM!`.
#[inline]
fn apply(cx: &dyn Context, args: &[Operand], function: impl Fn(f64) -> f64) -> Outcome {
    Ok(function(args.number(cx, 0)?).into())
}

/// The sine and the cosine. Excel reduces angles by a π of 64 bits, which shows near the zeros.
fn circular(cx: &dyn Context, args: &[Operand]) -> Fallible<(f64, f64)> {
    const REST_OF_QUARTER_TURN: f64 = 565.0 / (1u64 << 63) as f64;
    let radians = args.number(cx, 0)?;
    require(radians.abs() < f64::from(1 << 27), ErrorKind::Num)?;
    let quarters = (radians / FRAC_PI_2).round();
    let (sin, cos) =
        (quarters.mul_add(-FRAC_PI_2, radians) - quarters * REST_OF_QUARTER_TURN).sin_cos();
    Ok([(sin, cos), (cos, -sin), (-sin, -cos), (-cos, sin)][quarters.rem_euclid(4.0) as usize])
}

fn tangent(cx: &dyn Context, args: &[Operand]) -> Fallible<f64> {
    circular(cx, args).map(|(sin, cos)| sin / cos)
}

fn reciprocal(number: f64) -> Outcome {
    require(number != 0.0, ErrorKind::Div0)?;
    Ok(number.recip().into())
}

fn direction(cx: &mut dyn Context, args: &[Operand]) -> Outcome {
    let (x, y) = (args.number(cx, 0)?, args.number(cx, 1)?);
    require(x != 0.0 || y != 0.0, ErrorKind::Div0)?;
    Ok(y.atan2(x).into())
}

fn logarithm(cx: &mut dyn Context, args: &[Operand]) -> Outcome {
    let (number, base) = (args.number(cx, 0)?, args.number_or(cx, 1, 10.0)?);
    require(number > 0.0 && base > 0.0, ErrorKind::Num)?;
    require(base != 1.0, ErrorKind::Div0)?;
    Ok(if base == 10.0 { number.log10() } else { number.ln() / base.ln() }.into())
}

pub fn power(base: f64, exponent: f64) -> Fallible<f64> {
    require(base != 0.0 || exponent != 0.0, ErrorKind::Num)?;
    require(base != 0.0 || exponent > 0.0, ErrorKind::Div0)?;
    let is_odd_root = base < 0.0 && exponent.abs() < 1.0 && exponent.recip().abs() % 2.0 == 1.0;
    Ok(if is_odd_root { -(-base).powf(exponent) } else { base.powf(exponent) })
}

fn random_whole(cx: &mut dyn Context, low: f64, high: f64) -> f64 {
    low + (cx.random() * (high - low + 1.0)).floor()
}

fn random_between(cx: &mut dyn Context, args: &[Operand]) -> Outcome {
    let (low, high) = (args.strict_number(cx, 0)?, args.strict_number(cx, 1)?);
    require(low <= high, ErrorKind::Num)?;
    Ok(random_whole(cx, low.ceil(), high.floor().max(low.ceil())).into())
}

fn random_array(cx: &mut dyn Context, args: &[Operand]) -> Outcome {
    let (rows, cols) = super::arrays::new_size(cx, args)?;
    let low = args.number(cx, 2)?;
    let high = args.optional_number(cx, 3, 1.0)?;
    let whole = args.truth(4)?;
    require(
        low <= high && !(whole && (low.fract() != 0.0 || high.fract() != 0.0)),
        ErrorKind::Value,
    )?;
    let draw = |_, _| {
        Value::from(if whole {
            random_whole(cx, low, high)
        } else {
            low + cx.random() * (high - low)
        })
    };
    Ok(Array::from_fn(rows, cols, draw)?.into())
}
