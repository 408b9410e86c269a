//! Marks, tests and edits over time, and their storage: the one facade that the service and the
//! command line both call.

#![allow(dead_code)]

mod arguments;
mod calculate;
mod convert;
mod error;
mod opening;
pub mod results;
mod typed;
pub mod wire;
mod words;

pub use calculate::calculate;
pub use crossfoot_calc::STACK_SIZE;
pub use error::{Error, Result};
pub use opening::BookFile;
pub use words::counted;
