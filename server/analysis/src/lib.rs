//! Coverage, fault localisation, test generation, mutation and repair for workbooks.
//!
//! Every analysis is a plain function of a calculated workbook and the user's tests. None does I/O.

pub mod coverage;
pub mod explain;
pub mod generate;
pub mod graph;
pub mod localise;
pub mod mutate;
mod neighbours;
mod oddness;
mod progress;
pub mod reason;
pub mod repair;
pub mod suite;
mod wording;

pub use progress::Progress;
