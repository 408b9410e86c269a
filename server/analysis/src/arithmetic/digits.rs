//! How much a number tells, and round numbers near it.

/// No number is trusted to more digits than this.
const MOST_DIGITS: i32 = 9;

fn magnitude(number: f64) -> i32 {
    number.abs().log10().floor() as i32
}

/// `count` times ten to the power, without the error that a negative power has.
fn scaled(count: f64, power: i32) -> f64 {
    if power < 0 { count / 10f64.powi(-power) } else { count * 10f64.powi(power) }
}

/// From 1 to 9, and 0 for zero.
pub(crate) fn significant_digits(number: f64) -> i32 {
    let mut whole =
        scaled(number.abs(), MOST_DIGITS - 1 - magnitude(number).max(-290)).round() as u64;
    let mut digits = if whole == 0 { 0 } else { MOST_DIGITS };
    while digits > 1 && whole.is_multiple_of(10) {
        (whole, digits) = (whole / 10, digits - 1);
    }
    digits
}

/// The power of ten of the last digit that is not zero.
pub(crate) fn last_place(number: f64) -> i32 {
    magnitude(number) + 1 - significant_digits(number)
}

/// The bits that it takes to name the number.
pub(super) fn bits(number: f64) -> f64 {
    bits_after(number, 0.0)
}

/// The same for one who knows `previous`, to which it may be close.
pub(super) fn bits_after(number: f64, previous: f64) -> f64 {
    if number == 0.0 || number == previous {
        return 0.0;
    }
    let size = number.abs().min((number - previous).abs());
    1.0 + scaled(size, -last_place(number)).max(1.0).log2()
}

/// The number of fewest digits from `low` to `high`, if one has at most five.
pub(super) fn roundest(low: f64, high: f64) -> Option<f64> {
    if low <= 0.0 {
        return None;
    }
    let power = magnitude(high);
    let with = |digits: i32| {
        let place = power + 1 - digits;
        Some(scaled(scaled(low, -place).ceil(), place)).filter(|&round| round <= high)
    };
    with(5).and_then(|_| (1..=5).find_map(with))
}

/// The next number of one digit above `number`, or with a `sign` of -1 below it.
pub(crate) fn round_outwards(number: f64, sign: f64) -> f64 {
    if number == 0.0 {
        return 0.0;
    }
    let place = magnitude(number);
    sign * scaled(scaled(sign * number, -place).ceil(), place) + 0.0
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn digits_are_counted_without_trailing_zeros_or_dust() {
        let counts = [0.0, 1200.0, 0.1 + 0.2, -44.175, 1.0 / 3.0].map(significant_digits);
        assert_eq!(counts, [0, 2, 1, 5, 9]);
    }

    #[test]
    fn round_numbers_are_exact() {
        assert_eq!(roundest(0.2996, 0.3002), Some(0.3));
        assert_eq!(roundest(0.33333331, 0.33333334), None);
        assert_eq!([round_outwards(0.23, 1.0), round_outwards(-230.0, -1.0)], [0.3, -300.0]);
    }
}
