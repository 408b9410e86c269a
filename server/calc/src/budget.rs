//! Refuses a formula whose work on arrays would hold up the whole workbook. Work is counted in the
//! values of the arrays that are read, so the same workbook is refused on any computer.

use rustc_hash::FxHashMap;

/// For one cell.
pub(crate) const MAX_VALUES: u64 = 250_000_000;
/// For all the copies of a formula, in one calculation.
const MAX_VALUES_OF_COPIES: u64 = 1_000_000_000;
/// After this much, the copies so far are taken to show what the rest will cost.
const SAMPLE: u64 = 50_000_000;
/// Later copies may reuse the results of earlier ones, so a forecast must pass the limit this many times.
const MARGIN: u64 = 10;
/// After this much the forecast is believed as it is.
const LARGE_SAMPLE: u64 = 200_000_000;

pub(crate) const CELL_OVER_BUDGET: &str =
    "it works through more than the limit of 250 million values in arrays";
pub(crate) const COPIES_OVER_BUDGET: &str = "it and its copies would work through more than the \
    limit of 1,000 million values in arrays; refer to the rows in use, not to whole columns";

/// What the copies of each code have cost so far.
#[derive(Default)]
pub(crate) struct Spending(FxHashMap<u32, Spent>);

#[derive(Clone, Copy, Default)]
struct Spent {
    values: u64,
    copies: u64,
}

impl Spending {
    pub fn add(&mut self, code: u32, values: u64) {
        let spent = self.0.entry(code).or_default();
        *spent = Spent { values: spent.values + values, copies: spent.copies + 1 };
    }

    #[inline]
    pub fn is_over_budget(&self, code: u32, all_copies: u32) -> bool {
        !self.0.is_empty()
            && self.0.get(&code).is_some_and(|&Spent { values, copies }| {
                let forecast = values / copies * u64::from(all_copies);
                values >= LARGE_SAMPLE && forecast > MAX_VALUES_OF_COPIES
                    || values >= SAMPLE && forecast > MARGIN * MAX_VALUES_OF_COPIES
            })
    }

    #[inline]
    pub fn clear(&mut self) {
        self.0.clear();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn copies_are_refused_once_a_sample_shows_that_all_would_cost_too_much() {
        let mut spending = Spending::default();
        (0..24).for_each(|_| spending.add(1, 2_000_000));
        assert!(!spending.is_over_budget(1, 5_001));
        spending.add(1, 2_000_000);
        assert!(spending.is_over_budget(1, 5_001));
        assert!(!spending.is_over_budget(1, 5_000) && !spending.is_over_budget(2, 5_001));
    }

    #[test]
    fn copies_with_a_lower_forecast_are_refused_after_a_larger_sample() {
        let mut spending = Spending::default();
        (0..99).for_each(|_| spending.add(1, 2_000_000));
        assert!(!spending.is_over_budget(1, 600));
        spending.add(1, 2_000_000);
        assert!(spending.is_over_budget(1, 501) && !spending.is_over_budget(1, 500));
    }
}
