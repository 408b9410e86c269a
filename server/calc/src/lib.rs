//! The evaluator of Crossfoot: recalculation, what-ifs and traces.

mod array;
mod calendar;
pub mod coerce;
mod context;
pub mod functions;
mod operand;

pub use array::{Array, MAX_ARRAY_CELLS};
pub use context::{Context, Memo, Pins};
pub use operand::{Lambda, Operand, Outcome};
