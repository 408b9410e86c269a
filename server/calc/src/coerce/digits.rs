//! Excel's 15 significant digits.

/// The powers of ten that a double holds exactly.
const EXACT_POWERS: [f64; 23] = [
    1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15, 1e16,
    1e17, 1e18, 1e19, 1e20, 1e21, 1e22,
];

/// The longest number that Excel writes without an exponent, not counting its sign.
const MAX_PLAIN_LENGTH: i32 = 20;

#[inline]
pub(crate) fn power_of_ten(exponent: u32) -> f64 {
    let far = || format!("1e{exponent}").parse().unwrap_or(f64::INFINITY);
    EXACT_POWERS.get(exponent as usize).copied().unwrap_or_else(far)
}

/// The nearest number with 15 significant digits, which is all that Excel shows or compares.
pub fn to_15_digits(number: f64) -> f64 {
    let size = number.abs();
    if (1e-8..1e15).contains(&size) {
        let scale = EXACT_POWERS[EXACT_POWERS.partition_point(|p| size * p < 1e14).min(22)];
        let scaled = size * scale;
        let whole = scaled as i64 as f64;
        // The product was rounded, which can hide on which side of a half it lay.
        if scaled - whole != 0.5 {
            return ((whole + f64::from(scaled - whole > 0.5)) / scale).copysign(number);
        }
    } else if size == 0.0 {
        return number;
    }
    format!("{number:.14e}").parse().ok().filter(|n: &f64| n.is_finite()).unwrap_or(number)
}

/// A number as `&` writes it: to 15 significant digits, with an exponent if it would be long.
pub fn number_text(number: f64) -> String {
    if number.abs() < 1e15 && number as i64 as f64 == number {
        return (number as i64).to_string();
    }
    let scientific = format!("{number:.14e}");
    let (mantissa, exponent) = scientific.split_once('e').unwrap_or((&scientific, "0"));
    let mantissa = mantissa.trim_end_matches('0').trim_end_matches('.');
    let exponent: i32 = exponent.parse().unwrap_or(0);
    let digits = mantissa.bytes().filter(u8::is_ascii_digit).count() as i32;
    let plain_length = if exponent < 0 { 1 - exponent + digits } else { exponent + 1 };
    if plain_length <= MAX_PLAIN_LENGTH {
        to_15_digits(number).to_string()
    } else {
        format!("{mantissa}E{exponent:+03}")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rounding_by_arithmetic_equals_rounding_by_printing() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..100_000 {
            let number = (random.f64() - 0.5) * 10f64.powi(random.i32(-10..18));
            assert_eq!(Ok(to_15_digits(number)), format!("{number:.14e}").parse());
        }
    }

    #[test]
    fn long_numbers_get_an_exponent() {
        assert_eq!(number_text(0.1 + 0.2), "0.3");
        assert_eq!(number_text(-1.0 / 3.0), "-0.333333333333333");
        assert_eq!(number_text(1e19), "10000000000000000000");
        assert_eq!(number_text(1.5e20), "1.5E+20");
        assert_eq!(number_text(1e-9), "0.000000001");
        assert_eq!(number_text(1e-5 / 3.0), "3.33333333333333E-06");
    }
}
