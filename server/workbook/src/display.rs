//! Values as number formats show them.

use crate::{Cell, DateSystem, Value, Workbook, library};

/// What a format code says of the numbers that it shows. Its first section decides.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct NumberFormat {
    pub kind: FormatKind,
    /// The decimal places of the stored number that show: 3 for `0.0%`, and -3 for `#,##0,`,
    /// which shows thousands. `None` where that is not fixed.
    pub decimals: Option<i32>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FormatKind {
    General,
    /// Money too.
    Number,
    Percentage,
    Scientific,
    Fraction,
    Date,
    Time,
    DateTime,
    Text,
}

impl NumberFormat {
    pub fn of(code: &str) -> Self {
        let symbols = symbols(code);
        let has = |wanted: &[char]| symbols.contains(wanted);
        let (time, digits) = (has(&['h', 's']), has(&['0', '#', '?']));
        let kind = if symbols.contains("general") {
            FormatKind::General
        } else if has(&['y', 'd']) || (has(&['m']) && !time) {
            if time { FormatKind::DateTime } else { FormatKind::Date }
        } else if time {
            FormatKind::Time
        } else if !digits {
            if has(&['@']) { FormatKind::Text } else { FormatKind::General }
        } else if symbols.contains("e+") || symbols.contains("e-") {
            FormatKind::Scientific
        } else if has(&['/']) {
            FormatKind::Fraction
        } else if has(&['%']) {
            FormatKind::Percentage
        } else {
            FormatKind::Number
        };
        let fixed = matches!(kind, FormatKind::Number | FormatKind::Percentage);
        Self { kind, decimals: fixed.then(|| decimals(&symbols)) }
    }

    pub const fn is_date(self) -> bool {
        matches!(self.kind, FormatKind::Date | FormatKind::DateTime)
    }
}

/// The first section in lower case, without quoted text, colours, conditions and padding.
fn symbols(code: &str) -> String {
    let (mut symbols, mut rest) = (String::new(), code.chars());
    while let Some(symbol) = rest.next() {
        match symbol {
            ';' => break,
            '"' => drop(rest.find(|&next| next == '"')),
            '\\' | '_' | '*' => drop(rest.next()),
            '[' => {
                let inside: String = rest.by_ref().take_while(|&next| next != ']').collect();
                if !inside.is_empty() && inside.chars().all(|unit| "hmsHMS".contains(unit)) {
                    symbols.push('h');
                }
            }
            symbol => symbols.push(symbol.to_ascii_lowercase()),
        }
    }
    symbols
}

fn decimals(symbols: &str) -> i32 {
    const DIGITS: [char; 3] = ['0', '#', '?'];
    let places = symbols.split_once('.').map_or(0, |(_, after)| after.matches(DIGITS).count());
    let after_digits = symbols.rsplit(DIGITS).next().unwrap_or_default();
    let thousands = after_digits.chars().take_while(|&symbol| symbol == ',').count();
    (places + 2 * symbols.matches('%').count()) as i32 - 3 * thousands as i32
}

/// `value` under a format code, padding included, as `TEXT` gives it.
pub fn format_value(value: &Value, code: &str, dates: DateSystem) -> String {
    match value {
        Value::Blank => String::new(),
        Value::Number(number) => library::format_number(*number, code, dates),
        Value::Text(text) => library::format_text(text, code),
        Value::Bool(truth) => if *truth { "TRUE" } else { "FALSE" }.to_owned(),
        Value::Error(error) => error.to_string(),
    }
}

impl Workbook {
    /// `value` as `cell` would show it, without the spaces that align numbers.
    pub fn display(&self, cell: Cell, value: &Value) -> String {
        let shown = format_value(value, self.number_format(cell), self.settings.dates);
        match value {
            Value::Number(_) => shown.split_whitespace().collect::<Vec<_>>().join(" "),
            _ => shown,
        }
    }

    pub fn format_of(&self, cell: Cell) -> NumberFormat {
        NumberFormat::of(self.number_format(cell))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_code_tells_its_kind_and_decimals() {
        for (code, kind, decimals) in [
            ("General", FormatKind::General, None),
            ("#,##0.00_);[Red](#,##0.00)", FormatKind::Number, Some(2)),
            ("0.0 \"days\"", FormatKind::Number, Some(1)),
            ("[$€-407] #,##0,", FormatKind::Number, Some(-3)),
            ("0.0%", FormatKind::Percentage, Some(3)),
            ("0.00E+00", FormatKind::Scientific, None),
            ("# ?/?", FormatKind::Fraction, None),
            ("[$-409]mmm\\-yy;@", FormatKind::Date, None),
            ("[mm]:ss.0", FormatKind::Time, None),
            ("m/d/yyyy h:mm", FormatKind::DateTime, None),
            ("@", FormatKind::Text, None),
        ] {
            assert_eq!(NumberFormat::of(code), NumberFormat { kind, decimals }, "{code}");
        }
    }

    #[test]
    fn numbers_show_as_in_excel() {
        let cases = [
            (44.175, "0.00", "44.18"),
            (1.005, "0.00", "1.01"),
            (2.5, "0", "3"),
            (0.285, "0%", "29%"),
            (-0.001, "0.00", "0.00"),
            (-1234.5, "#,##0.00;(#,##0.00)", "(1,234.50)"),
            (1_234_567.0, "#,##0,", "1,235"),
            (0.1 + 0.2, "General", "0.3"),
            (12345.678, "0.00E+00", "1.23E+04"),
            (45351.75, "yyyy-mm-dd h:mm AM/PM", "2024-02-29 6:00 PM"),
            (12.0, "@", "12"),
        ];
        let shown = cases.map(|(n, code, _)| format_value(&n.into(), code, DateSystem::From1900));
        assert_eq!(shown, cases.map(|case| case.2));
    }
}
