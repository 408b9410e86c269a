//! Whether 3/4/2025 is in March or in April. That is a setting of the author's computer, which
//! files do not record, so it is told from the workbook's texts and from its saved values.

use crossfoot_workbook::{Cell, Value, Workbook};

use crate::{Model, Opaque};

/// How many of the cells that disagree with Excel are tried the other way round.
const MAX_TRIALS: usize = 1000;

/// Whether the texts hold dates that can only be day first, and none that cannot be.
pub(crate) fn texts_have_day_first(book: &Workbook) -> bool {
    let texts = book.values_by_slot().iter().filter_map(Value::as_text);
    let mut orders = texts.flat_map(|text| text.split(' ')).filter_map(has_day_first).peekable();
    orders.peek().is_some() && orders.all(|day_first| day_first)
}

/// `None` unless the word starts with a date that can be read one way only.
fn has_day_first(word: &str) -> Option<bool> {
    let mut parts = word.splitn(3, ['/', '-', '.']);
    let (first, second) = (parts.next()?.parse::<u8>().ok()?, parts.next()?.parse::<u8>().ok()?);
    let year_digits = parts.next()?.bytes().take_while(u8::is_ascii_digit).count();
    match (first, second, year_digits) {
        (13..=31, 1..=12, 2 | 4) => Some(true),
        (1..=12, 13..=31, 2 | 4) => Some(false),
        _ => None,
    }
}

impl Model {
    /// This calculation, or the one with the other order if that agrees with Excel more often.
    pub(crate) fn or_with_other_day_order(mut self) -> Self {
        let mut mismatches = self.mismatches();
        let count = mismatches.len();
        mismatches.truncate(MAX_TRIALS);
        self.program.book.settings.day_first ^= true;
        let mut evaluator = self.view().evaluator();
        let helps = mismatches.iter().any(|(cell, saved)| {
            let value = self.code(*cell).and_then(|code| evaluator.evaluate(code, *cell));
            value.is_some_and(|value| value.agrees_with(saved))
        });
        let other = helps.then(|| Self::calculated(self.program.book.clone(), self.pins));
        self.program.book.settings.day_first ^= true;
        other.filter(|other| other.mismatches().len() < count).unwrap_or(self)
    }

    fn mismatches(&self) -> Vec<(Cell, Value)> {
        let mismatch = |(cell, why): (_, &Opaque)| match why {
            Opaque::Mismatch { saved, .. } => Some((cell, saved.clone())),
            _ => None,
        };
        self.opaque_cells().into_iter().filter_map(mismatch).collect()
    }
}
