//! What the function bodies share: reading arguments and ranges, matching, and memos.

mod args;
mod axis;
mod criterion;
mod grid;
mod key_index;
mod numbers;
pub mod search;
pub mod solve;
pub mod special;
mod tally;
mod wildcard;

pub use args::{Args, Fallible, dates, require, single, truncate};
pub use axis::Axis;
pub use criterion::Criterion;
pub use grid::Grid;
pub use numbers::{Counting, each_number, each_value, numbers, sorted_numbers};
pub use tally::Tally;
pub use wildcard::Pattern;

pub use key_index::{Key, each_match};

/// Areas with fewer rows are quicker to read again than to remember.
pub const MEMO_ROWS: u32 = 128;

/// [`crate::Context::recall`] for a memo of a known type.
pub fn recall<T: Send + Sync + 'static>(
    cx: &mut dyn crate::Context,
    area: crossfoot_workbook::Area,
    tag: &'static str,
) -> Option<std::sync::Arc<T>> {
    cx.recall(area, tag)?.downcast().ok()
}
