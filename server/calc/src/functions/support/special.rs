//! The incomplete gamma and beta functions, to full precision in both tails.

use std::f64::consts::TAU;

const MAX_TERMS: u32 = 200_000;

/// The chances of lying below a point and above it. The smaller is computed directly.
#[derive(Clone, Copy)]
pub struct Tails {
    pub lower: f64,
    pub upper: f64,
}

impl Tails {
    pub fn below(lower: f64) -> Self {
        Self { lower, upper: 1.0 - lower }
    }

    pub fn swapped(self) -> Self {
        Self { lower: self.upper, upper: self.lower }
    }
}

/// How far the logarithm of `n!` lies above Stirling's formula.
fn stirling_error(n: f64) -> f64 {
    if n < 16.0 {
        return libm::lgamma(n + 1.0) - (n * n.ln() - n + 0.5 * (TAU * n).ln());
    }
    let terms = [1.0 / 12.0, -1.0 / 360.0, 1.0 / 1260.0, -1.0 / 1680.0, 1.0 / 1188.0];
    terms.iter().rfold(0.0, |sum, term| sum / (n * n) + term) / n
}

/// `x ln(x / mean) + mean - x`, without cancellation when the two are close.
fn deviance(x: f64, mean: f64) -> f64 {
    let ratio = (x - mean) / (x + mean);
    if ratio.abs() >= 0.1 {
        return x * (x / mean).ln() + mean - x;
    }
    let odd_powers: f64 = (1..10).map(|k| ratio.powi(2 * k + 1) / f64::from(2 * k + 1)).sum();
    (x - mean) * ratio + 2.0 * x * odd_powers
}

/// The Poisson chance of `x`, which need not be whole.
pub fn poisson_mass(x: f64, mean: f64) -> f64 {
    match (x, mean) {
        (0.0, _) => (-mean).exp(),
        (_, 0.0) => 0.0,
        _ => (-stirling_error(x) - deviance(x, mean)).exp() / (TAU * x).sqrt(),
    }
}

/// The binomial chance of so many hits and misses, which need not be whole; `q` is `1 - p`.
pub fn binomial_mass(hits: f64, misses: f64, p: f64, q: f64) -> f64 {
    let power = |base: f64, other: f64, times: f64| {
        if other < 0.1 { (times * (-other).ln_1p()).exp() } else { base.powf(times) }
    };
    let trials = hits + misses;
    match (hits, misses) {
        (0.0, _) => power(q, p, misses),
        (_, 0.0) => power(p, q, hits),
        _ if p == 0.0 || q == 0.0 => 0.0,
        _ => {
            let errors = stirling_error(trials) - stirling_error(hits) - stirling_error(misses);
            let distance = deviance(hits, trials * p) + deviance(misses, trials * q);
            (errors - distance).exp() / (TAU * hits * (misses / trials)).sqrt()
        }
    }
}

/// `first + a₁/(b₁ + a₂/(b₂ + …))`; NaN if it does not settle.
fn continued_fraction(first: f64, term: impl Fn(u32) -> (f64, f64)) -> f64 {
    let nonzero = |x: f64| if x == 0.0 { 1e-300 } else { x };
    let (mut value, mut forward, mut backward) = (nonzero(first), nonzero(first), 0.0);
    for (a, b) in (1..MAX_TERMS).map(term) {
        forward = nonzero(b + a / forward);
        backward = nonzero(b + a * backward).recip();
        value *= forward * backward;
        if (forward * backward - 1.0).abs() <= f64::EPSILON || value.is_nan() {
            return value;
        }
    }
    f64::NAN
}

pub fn gamma_tails(shape: f64, x: f64) -> Tails {
    let front = if x.is_finite() { poisson_mass(shape, x) } else { 0.0 };
    if front == 0.0 {
        return Tails::below(f64::from(x > shape));
    }
    if x > shape + 1.0 {
        let term = |n| (f64::from(n) * (shape - f64::from(n)), x - shape + f64::from(2 * n + 1));
        return Tails::below(front * shape / continued_fraction(x - shape + 1.0, term)).swapped();
    }
    let (mut sum, mut term) = (1.0, 1.0);
    for n in 1..MAX_TERMS {
        term *= x / (shape + f64::from(n));
        sum += term;
        if term < sum * 1e-17 {
            return Tails::below(front * sum);
        }
    }
    Tails::below(f64::NAN)
}

/// `y` is `1 - x`, which callers can often give more exactly.
pub fn beta_tails(a: f64, b: f64, x: f64, y: f64) -> Tails {
    let near_tail = |a: f64, b: f64, x: f64, y: f64| {
        let front = binomial_mass(a, b, x, y) * b / (a + b);
        let term = |n: u32| {
            let (m, at) = (f64::from(n / 2), a + f64::from(n));
            let above = if n.is_multiple_of(2) { m * (b - m) } else { -(a + m) * (a + b + m) };
            (above * x / ((at - 1.0) * at), 1.0)
        };
        Tails::below(if front == 0.0 { 0.0 } else { front / continued_fraction(1.0, term) })
    };
    if x * (b + 1.0) < y * (a + 1.0) {
        near_tail(a, b, x, y)
    } else {
        near_tail(b, a, y, x).swapped()
    }
}

/// The least number in `0..=most` at which `is_reached` holds, to the last bit.
pub fn first_where(most: f64, is_reached: impl Fn(f64) -> bool) -> f64 {
    // Positive doubles are in the order of their bits.
    let (mut low, mut high) = (0, most.to_bits());
    while low < high {
        let middle = low.midpoint(high);
        if is_reached(f64::from_bits(middle)) {
            high = middle;
        } else {
            low = middle + 1;
        }
    }
    f64::from_bits(low)
}
