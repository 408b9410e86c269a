//! Two versions of a workbook: where the cells of one are in the other, and what changed.

mod align;
pub mod changes;
pub mod compare;
mod relocation;
mod rows;
mod tracker;

pub use align::{
    Alignment, Event, EventKind, Fingerprint, History, align, align_saved, align_with, related,
};
pub use relocation::{Relocation, areas_read};
pub use rows::{Differences, MissingRow, Move};
pub use tracker::Tracker;
