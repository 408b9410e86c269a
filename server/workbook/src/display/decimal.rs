//! Numbers as the 15 decimal digits that Excel shows and rounds.

/// A number without its sign: 0.`digits` times ten to the power `point`. Zero has no digits.
#[derive(Clone)]
pub struct Decimal {
    digits: Vec<u8>,
    point: i32,
}

impl Decimal {
    pub fn of(number: f64) -> Self {
        let scientific = format!("{:.14e}", number.abs());
        let (mantissa, exponent) = scientific.split_once('e').unwrap_or(("", "0"));
        let digits = mantissa.bytes().filter(u8::is_ascii_digit).collect();
        Self { digits, point: exponent.parse().unwrap_or(0) + 1 }.trimmed()
    }

    fn trimmed(mut self) -> Self {
        while self.digits.pop_if(|digit| *digit == b'0').is_some() {}
        self
    }

    pub fn is_zero(&self) -> bool {
        self.digits.is_empty()
    }

    /// The power of ten of the first digit.
    pub fn exponent(&self) -> i32 {
        if self.is_zero() { 0 } else { self.point - 1 }
    }

    pub fn shifted(self, power: i32) -> Self {
        Self { point: self.point + power, ..self }
    }

    /// Halves go up.
    pub fn rounded(mut self, places: i32) -> Self {
        let kept = usize::try_from(self.point + places).ok();
        let goes_up = kept.and_then(|kept| self.digits.get(kept)).is_some_and(|&next| next >= b'5');
        self.digits.truncate(kept.unwrap_or(0));
        if goes_up {
            while self.digits.pop_if(|digit| *digit == b'9').is_some() {}
            match self.digits.last_mut() {
                Some(last) => *last += 1,
                None => (self.digits, self.point) = (vec![b'1'], self.point + 1),
            }
        }
        self.trimmed()
    }

    fn spell(&self, places: std::ops::Range<i32>) -> String {
        let digit = |at: i32| usize::try_from(at).ok().and_then(|at| self.digits.get(at));
        if self.is_zero() {
            return String::new();
        }
        places.map(|at| digit(at).map_or('0', |&digit| digit.into())).collect()
    }

    /// The digits before the point; none below one.
    pub fn whole(&self) -> String {
        self.spell(0..self.point)
    }

    /// The digits after the point, without trailing zeros.
    pub fn fraction(&self) -> String {
        self.spell(self.point..self.digits.len() as i32)
    }

    fn plain(&self) -> String {
        let (whole, fraction) = (self.whole(), self.fraction());
        format!("{whole:0>1}{}{fraction}", if fraction.is_empty() { "" } else { "." })
    }
}

/// A number without its sign in the General format, which has room for 11 characters.
pub fn general(number: f64) -> String {
    const WIDTH: usize = 11;
    let decimal = Decimal::of(number);
    let plain = match decimal.exponent() {
        ..-4 => decimal.plain(),
        exponent => decimal.clone().rounded((9 - exponent).clamp(0, 9)).plain(),
    };
    if plain.len() <= WIDTH {
        return plain;
    }
    let places = 5 - decimal.exponent();
    let rounded = decimal.rounded(places);
    let exponent = rounded.exponent();
    format!("{}E{exponent:+03}", rounded.shifted(-exponent).plain())
}
