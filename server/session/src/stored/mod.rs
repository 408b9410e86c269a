//! The shapes in which values, invariants and whole workbooks are written to the database and to
//! files. A change to one needs a migration. The HTTP API sends some of them as they are.

mod definition;
pub mod forms;
pub mod invariant;
mod lines;
pub mod posted;
pub mod recorded;
mod value;

pub use definition::{DefinitionChange, DefinitionKind};
pub use lines::{LinesEdit, LinesEditKind};
pub use recorded::Recorded;
pub use value::{CellValue, bounds, tolerance, value};
