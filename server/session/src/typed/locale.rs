//! The conventions by which a user writes numbers and dates.

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Locale {
    /// `None` where the language does not say.
    pub decimal_comma: Option<bool>,
    pub month_first: Option<bool>,
}

/// The languages that write a decimal point, and the regions where other languages do.
const POINT_LANGUAGES: [&str; 13] =
    ["en", "ja", "zh", "ko", "he", "hi", "th", "ms", "ga", "mt", "ta", "ar", "fil"];
const POINT_REGIONS: [&str; 6] = ["ch", "li", "mx", "us", "pr", "in"];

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
        // `ar` is Arabic in first place, and Argentina after it.
        let writes_point = parts.iter().take(1).any(|language| POINT_LANGUAGES.contains(language))
            || parts.iter().skip(1).any(|region| POINT_REGIONS.contains(region));
        Self { decimal_comma: Some(!writes_point), month_first }
    }
}
