//! Solving for a rate of interest. Excel stops short of the exact root, so agreeing with it to
//! nine digits takes the same steps that its saved results show it to take.

use crossfoot_workbook::ErrorKind;

use super::Fallible;

/// Newton's method, for a rate above -100%.
pub fn newton(excess: impl Fn(f64) -> f64, guess: f64) -> Option<f64> {
    let mut rate = guess;
    for _ in 0..100 {
        let nudge = 1e-6 * (1.0 + rate);
        let step = excess(rate) * 2.0 * nudge / (excess(rate + nudge) - excess(rate - nudge));
        rate = Some(rate - step).filter(|&next| next.is_finite() && next > -1.0)?;
        if step.abs() < 1e-12 * rate.abs().max(1.0) {
            return Some(rate);
        }
    }
    None
}

/// The secant method on the discount factor, as IRR has it.
pub fn secant(excess: impl Fn(f64) -> f64, guess: f64) -> Option<f64> {
    let rate = |factor: f64| factor.recip() - 1.0;
    let mut older = (1.0 + guess).recip();
    let mut newer = older + 0.001;
    for _ in 0..200 {
        let (before, now) = (excess(rate(older)), excess(rate(newer)));
        let step = if now == 0.0 { 0.0 } else { now * (newer - older) / (now - before) };
        (older, newer) =
            (newer, Some(newer - step).filter(|&next| next.is_finite() && next > 0.0)?);
        if step.abs() < 1e-7 && excess(rate(newer)).abs() < 1e-7 {
            return Some(rate(newer));
        }
    }
    None
}

/// Halves a range over which `excess` changes sign, until `is_close` takes its ends. The root may
/// be one of the ends.
pub fn bisect(
    excess: impl Fn(f64) -> f64,
    (mut low, mut high): (f64, f64),
    is_close: impl Fn(f64, f64) -> bool,
) -> f64 {
    let rises = excess(high) > excess(low);
    for _ in 0..64 {
        if is_close(low, high) {
            break;
        }
        let middle = low.midpoint(high);
        *(if (excess(middle) > 0.0) == rises { &mut high } else { &mut low }) = middle;
    }
    low.midpoint(high)
}

/// The root that Newton's method reaches from `guess`, or else the nearest change of sign.
pub fn solve_for_rate(excess: impl Fn(f64) -> f64, guess: f64) -> Fallible<f64> {
    if let Some(rate) = newton(&excess, guess) {
        return Ok(rate);
    }
    let away = |steps: i32| (1.0 + guess) * 1.1f64.powi(steps) - 1.0;
    let mut ranges = (0..200).flat_map(|n| [(away(n), away(n + 1)), (away(-n - 1), away(-n))]);
    let range = ranges.find(|&(low, high)| excess(low) * excess(high) < 0.0);
    Ok(bisect(&excess, range.ok_or(ErrorKind::Num)?, |_, _| false))
}
