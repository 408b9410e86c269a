//! The order of text, which in Excel is a dictionary's and not that of character codes.

use std::cmp::Ordering;

/// Signs in their order, all of which come before the digits.
const SIGNS: &[u8] = b" \t\n\r!\"#$%&()*,./:;?@[\\]^_`{|}~+<=>";

const ASCII_RANKS: [u8; 128] = {
    let mut ranks = [0; 128];
    let mut at = 0;
    while at < ranks.len() {
        ranks[at] = if (at as u8).is_ascii_alphanumeric() { at as u8 } else { 0 };
        at += 1;
    }
    at = 0;
    while at < SIGNS.len() {
        ranks[SIGNS[at] as usize] = at as u8 + 1;
        at += 1;
    }
    ranks
};

/// Each letter with the accented ones that sort beside it.
const FAMILIES: &[&str] = &[
    " \u{a0}",
    "aàáâãäåāăąæ",
    "cçćĉċč",
    "dďđð",
    "eèéêëēĕėęě",
    "gĝğġģ",
    "hĥħ",
    "iìíîïĩīĭįı",
    "jĵ",
    "kķ",
    "lĺļľŀł",
    "nñńņň",
    "oòóôõöøōŏőœ",
    "rŕŗř",
    "sśŝşšß",
    "tţťŧþ",
    "uùúûüũūŭůűų",
    "wŵ",
    "yýÿŷ",
    "zźżž",
    "её",
];

/// The one character that stands for both cases of a letter.
#[inline]
pub(crate) fn fold_case(letter: char) -> char {
    match letter {
        _ if letter.is_ascii() => letter.to_ascii_lowercase(),
        'ς' => 'σ',
        _ => letter.to_lowercase().next().unwrap_or(letter),
    }
}

/// Whether [`compare_text`] finds them equal: they differ in letter case at most.
#[inline]
pub fn equal_text(a: &str, b: &str) -> bool {
    match a.bytes().zip(b.bytes()).find(|(a, b)| !a.eq_ignore_ascii_case(b)) {
        None => a.len() == b.len(),
        Some((x, y)) if x.is_ascii() && y.is_ascii() => false,
        Some(_) => a.chars().map(fold_case).eq(b.chars().map(fold_case)),
    }
}

/// Orders text without regard to letter case. Signs come before digits and digits before letters;
/// accents, then hyphens and apostrophes, only break ties.
pub fn compare_text(a: &str, b: &str) -> Ordering {
    if a == b {
        return Ordering::Equal;
    }
    let places = |letter: char| (is_minor(letter), fold_case(letter));
    (significant(a).map(rank).cmp(significant(b).map(rank)))
        .then_with(|| significant(a).cmp(significant(b)))
        .then_with(|| a.chars().map(places).cmp(b.chars().map(places)))
}

fn is_minor(letter: char) -> bool {
    matches!(letter, '-' | '\'')
}

fn significant(text: &str) -> impl Iterator<Item = char> {
    text.chars().filter(|&letter| !is_minor(letter)).map(fold_case)
}

/// Letters and digits keep their order of codes, above every sign.
fn rank(letter: char) -> u32 {
    const FIRST_DIGIT: u32 = 0x20_0000;
    if let Some(&rank) = ASCII_RANKS.get(letter as usize) {
        return u32::from(rank) + if letter.is_ascii_alphanumeric() { FIRST_DIGIT } else { 0 };
    }
    match FAMILIES.iter().find(|family| family.contains(letter)).and_then(|f| f.chars().next()) {
        Some(plain) if plain != letter => rank(plain),
        _ => u32::from(letter) + if letter.is_alphanumeric() { FIRST_DIGIT } else { 0 },
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_sorts_as_in_a_dictionary() {
        let sorted =
            ["", " ", "_", "~", "+", "10", "9", "a", "coop", "co-op", "cop", "e", "É", "ez", "Z"];
        for pair in sorted.windows(2) {
            assert_eq!(compare_text(pair[0], pair[1]), Ordering::Less, "{pair:?}");
        }
    }

    #[test]
    fn only_letter_case_is_ignored_in_equality() {
        assert!(equal_text("Été", "éTÉ") && compare_text("Été", "éTÉ").is_eq());
        assert!(!equal_text("été", "ete") && !equal_text("a-b", "ab") && !equal_text("a", "a "));
    }
}
