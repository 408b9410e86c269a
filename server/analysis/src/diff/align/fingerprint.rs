//! A workbook's formulas in a form that is the same in every period, whatever its data and its rows.

use crossfoot_workbook::Workbook;
use rustc_hash::FxHashSet;

use super::{hash, skeleton};

const MOST_FORMULAS: usize = 1_000;
/// The share of their formulas that two periods of one workbook have in common.
const ALIKE: f64 = 0.7;

/// A hash of each distinct formula with its label, in order.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Fingerprint(pub Vec<u64>);

impl Fingerprint {
    /// The label tells a payroll from an invoice, though both only multiply and add up.
    pub fn of(book: &Workbook) -> Self {
        let mut seen = FxHashSet::default();
        let firsts =
            book.formula_cells().filter(|&cell| seen.insert(book.shape(cell))).take(MOST_FORMULAS);
        let hashed = |cell| {
            Some(hash((
                skeleton(book.formula(cell)?.syntax.as_ref().ok()?),
                book.short_label(cell),
            )))
        };
        let mut hashes: Vec<u64> = firsts.filter_map(hashed).collect();
        hashes.sort_unstable();
        hashes.dedup();
        Self(hashes)
    }

    pub fn is_like(&self, other: &Self) -> bool {
        let shared = self.0.iter().filter(|own| other.0.binary_search(own).is_ok()).count();
        shared > 0 && 2.0 * shared as f64 >= ALIKE * (self.0.len() + other.0.len()) as f64
    }
}
