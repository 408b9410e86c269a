//! Finds the text of the workbook that another text is a misspelling of.

use crossfoot_workbook::{Text, Value, Workbook};
use rustc_hash::FxHashMap;

/// The commonest texts with the same first letter that a text is compared with.
const MAX_COMPARED: usize = 200;
const MAX_SUGGESTED: usize = 2;

pub(super) struct Vocabulary {
    uses: FxHashMap<Text, u32>,
    /// Commonest first.
    by_initial: FxHashMap<char, Vec<Text>>,
}

impl Vocabulary {
    pub fn of(book: &Workbook) -> Self {
        let mut uses = FxHashMap::<Text, u32>::default();
        for value in book.values_by_slot() {
            if let Value::Text(text) = value {
                *uses.entry(text.clone()).or_default() += 1;
            }
        }
        let mut by_initial = FxHashMap::<char, Vec<Text>>::default();
        for text in uses.keys() {
            by_initial.entry(initial(text)).or_default().push(text.clone());
        }
        for texts in by_initial.values_mut() {
            texts.sort_by(|a, b| uses[b].cmp(&uses[a]).then(a.cmp(b)));
            texts.truncate(MAX_COMPARED);
        }
        Self { uses, by_initial }
    }

    /// None for a text that stands elsewhere too, since a slip is seldom made twice.
    pub fn meant_by(&self, typed: &Text) -> impl Iterator<Item = Value> {
        let is_unique = self.uses.get(typed) == Some(&1);
        let others = self.by_initial.get(&initial(typed)).filter(|_| is_unique);
        // "Room 12" and "Room 13" are two things.
        let digits = |text: &str| text.matches(char::is_numeric).collect::<String>();
        let is_meant = move |other: &&Text| {
            *other != typed && is_misspelling(other, typed) && digits(other) == digits(typed)
        };
        others.into_iter().flatten().filter(is_meant).take(MAX_SUGGESTED).cloned().map(Value::Text)
    }
}

fn initial(text: &str) -> char {
    text.chars().flat_map(char::to_lowercase).next().unwrap_or_default()
}

/// The same but for a couple of letters in one place.
pub(super) fn is_misspelling(a: &str, b: &str) -> bool {
    let head = a.chars().zip(b.chars()).take_while(|(a, b)| a == b).count();
    let tail = a.chars().rev().zip(b.chars().rev()).take_while(|(a, b)| a == b).count();
    let longer = a.chars().count().max(b.chars().count());
    longer >= 4 && head + tail + 2 >= longer
}
