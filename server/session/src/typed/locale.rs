//! The conventions by which a user writes numbers and dates.

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Locale {
    /// `None` where the language does not say.
    pub decimal_comma: Option<bool>,
    pub month_first: Option<bool>,
}

/// Languages, and regions of other languages, that write a decimal point.
const POINT: [&str; 19] = [
    "en", "ja", "zh", "ko", "he", "hi", "th", "ms", "ga", "mt", "ta", "ar", "fil", "ch", "li",
    "mx", "us", "pr", "in",
];

impl Locale {
    /// Reads a language tag such as `de-CH`.
    pub fn from_tag(tag: Option<&str>) -> Self {
        let Some(tag) = tag.map(str::to_ascii_lowercase).filter(|tag| !tag.is_empty()) else {
            return Self::default();
        };
        let parts: Vec<&str> = tag.split(['-', '_', '.', '@']).collect();
        let month_first = match parts[..] {
            ["en"] => None,
            _ => Some(parts.contains(&"us") || parts.contains(&"ph")),
        };
        Self { decimal_comma: Some(!parts.iter().any(|part| POINT.contains(part))), month_first }
    }
}
