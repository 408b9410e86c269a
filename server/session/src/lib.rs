//! Marks, tests and edits over time, and their storage.
pub mod wire;
