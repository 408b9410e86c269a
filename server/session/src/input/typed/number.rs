//! Numbers as people type them: `1,234.50`, `1.234,50`, `$1,200`, `(300)`, `15%`.

use super::Locale;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Number {
    pub value: f64,
    /// The decimal places of `value` that were typed.
    pub places: i32,
    pub percent: bool,
}

pub const CURRENCY_SIGNS: [char; 9] = ['$', '€', '£', '¥', '₹', '₩', '₪', '₺', '₽'];
const CURRENCY_WORDS: [&str; 16] = [
    "usd", "eur", "gbp", "chf", "jpy", "cad", "aud", "inr", "sek", "nok", "dkk", "pln", "kr", "zł",
    "r$", "kč",
];
const GROUP_SPACES: [char; 5] = [' ', '\u{a0}', '\u{202f}', '\'', '’'];

/// The numbers that `text` can mean, the likelier first.
pub fn read(text: &str, locale: Locale) -> Vec<Number> {
    // East Asian keyboards type the full-width forms of digits and signs.
    let narrow = |c: char| match c {
        '！'..='～' => {
            char::from_u32(u32::from(c) - u32::from('！') + u32::from('!')).unwrap_or(c)
        }
        '−' => '-',
        c => c,
    };
    let text = text.chars().map(narrow).collect::<String>().to_lowercase();
    let text = without_currency(&text);
    let bracketed = text.strip_prefix('(').and_then(|rest| rest.strip_suffix(')'));
    let negated = bracketed.or_else(|| text.strip_prefix('-')).or_else(|| text.strip_suffix('-'));
    let text = without_currency(negated.unwrap_or(text.strip_prefix('+').unwrap_or(text)));
    let (digits, percent) =
        text.strip_suffix('%').map_or((text, false), |rest| (rest.trim(), true));

    let power = if percent { -2 } else { 0 };
    let [point, comma] =
        [('.', ','), (',', '.')].map(|(mark, group)| unsigned(digits, mark, group, power));
    // Crossfoot itself displays a decimal point, so a user of the comma may be copying either.
    let mut found: Vec<_> = match (point, comma, locale.decimal_comma) {
        (Some(point), _, Some(false)) => vec![point],
        (point, comma, Some(true)) => comma.into_iter().chain(point).collect(),
        (point, comma, _) => point.into_iter().chain(comma).collect(),
    };
    found.dedup();
    let sign = if negated.is_some() { -1.0 } else { 1.0 };
    let number = |(value, places)| Number { value: sign * value, places, percent };
    found.into_iter().map(number).collect()
}

impl Number {
    pub fn as_percentage(self) -> Self {
        Self { percent: true, ..self.scaled(-2) }
    }

    /// Times a power of ten, by way of text, since 1.1 / 100 is not the number that 0.011 is.
    pub fn scaled(self, power: i32) -> Self {
        let value = format!("{}e{power}", self.value).parse().unwrap_or(self.value);
        Self { value, places: self.places - power, ..self }
    }
}

/// With every digit that it takes to read back as the same number.
pub fn percentage_text(value: f64) -> String {
    let plain = value.to_string();
    let (whole, fraction) = plain.split_once('.').unwrap_or((&plain, ""));
    let fraction = format!("{fraction:0<2}");
    let (moved, rest) = fraction.split_at(2);
    let digits = format!("{}{moved}", whole.trim_start_matches('-'));
    let (sign, point) =
        (if value < 0.0 { "-" } else { "" }, if rest.is_empty() { "" } else { "." });
    format!("{sign}{:0>1}{point}{rest}%", digits.trim_start_matches('0'))
}

fn without_currency(text: &str) -> &str {
    let strip = |text| {
        let bare = |word| str::strip_prefix(text, word).or_else(|| str::strip_suffix(text, word));
        CURRENCY_WORDS.into_iter().find_map(bare).unwrap_or(text)
    };
    strip(text.trim()).trim_matches(CURRENCY_SIGNS).trim()
}

/// The value times ten to the `power`, and its decimal places, if the groups of digits are as this
/// convention makes them.
fn unsigned(text: &str, mark: char, group: char, power: i32) -> Option<(f64, i32)> {
    let (text, exponent) = text.split_once('e').unwrap_or((text, "0"));
    let exponent = i32::from(exponent.parse::<i16>().ok()?) + power;
    let (whole, fraction) = text.split_once(mark).unwrap_or((text, ""));
    let groups: Vec<&str> = whole.split(|c| c == group || GROUP_SPACES.contains(&c)).collect();
    let grouped_well = match groups[..] {
        [first, ref middle @ .., last] => {
            // India groups by twos above the thousands.
            let even = |size| middle.iter().all(|group| group.len() == size);
            (1..=3).contains(&first.len())
                && !first.starts_with('0')
                && last.len() == 3
                && (even(3) || even(2))
        }
        _ => true,
    };
    let whole = groups.concat();
    let digits_only = whole.chars().chain(fraction.chars()).all(|c| c.is_ascii_digit());
    let value: f64 = format!("{whole}.{fraction}e{exponent}").parse().ok()?;
    (grouped_well && digits_only && value.is_finite())
        .then_some((value, fraction.len() as i32 - exponent))
}
