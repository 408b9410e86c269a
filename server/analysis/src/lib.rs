//! Coverage, fault localisation, test generation, mutation and repair for workbooks.
//!
//! Every analysis is a plain function of a calculated workbook and the user's tests. None does I/O.

mod progress;
pub mod reason;
pub mod suite;

pub use progress::Progress;
