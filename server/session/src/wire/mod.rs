//! The plain data that crosses the facade: the bodies of the HTTP API and the CLI's `--json`.
//!
//! These shapes are released. Fields may be added; none is renamed or removed.

mod basics;
mod cell;
mod changes;
mod comparison;
pub(crate) mod convert;
mod figures;
mod grid;
mod invariants;
mod jobs;
mod overview;
mod posted;
mod proposal;
mod review;
mod rules;
mod state;
mod tally;

pub use basics::*;
pub use cell::*;
pub use changes::*;
pub use comparison::*;
pub use figures::*;
pub use grid::*;
pub use invariants::*;
pub use jobs::*;
pub use overview::*;
pub use posted::*;
pub use proposal::*;
pub use review::*;
pub use rules::*;
pub use state::*;
pub use tally::*;

// These are stored, and are sent as they are stored.
pub use crate::error::ProblemCode;
pub use crate::facts::{Direction, InputRange, Role, TestState};
pub use crate::stored::invariant::{InvariantRule, ValueKind};
pub use crate::stored::posted::*;
pub use crate::stored::{CellValue, DefinitionChange, DefinitionKind, LinesEdit, LinesEditKind};
