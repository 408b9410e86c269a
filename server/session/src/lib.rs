//! Marks, tests and edits over time, and their storage: the one facade that the service and the
//! command line both call.
//!
//! - [`Session`] is one workbook with what its user has said about it.
//! - [`Hub`] keeps the service's sessions in SQLite and runs their jobs.
//! - [`wire`] and [`results`] are the plain data that go in and come out.

mod align;
mod arguments;
mod calculate;
mod convert;
mod credit;
mod error;
mod facts;
mod first_look;
mod follow;
mod hub;
mod invariants;
mod jobs;
mod json_file;
mod opening;
mod period;
mod posted;
mod recorded;
mod rectangles;
pub mod results;
mod rules;
mod search;
mod session;
mod signature;
mod store;
mod stored_as;
mod suspects;
mod tests_file;
mod typed;
mod verdicts;
pub mod wire;
mod words;

use std::sync::{Mutex, MutexGuard, PoisonError};

pub use calculate::calculate;
pub use crossfoot_analysis::Progress;
pub use crossfoot_calc::STACK_SIZE;
pub use error::{Error, Result};
pub use first_look::{audit, audit_rules};
pub use hub::Hub;
pub use invariants::{baseline, check};
pub use opening::{BookFile, TestsFile};
pub use search::Snapshot;
pub use session::{Hints, Session};
pub use words::counted;

/// A panic fails one request only. Nothing behind these locks is ever left half changed.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
