//! The plain data that crosses the facade: the bodies of the HTTP API and the CLI's `--json`.
//!
//! These shapes are released. Fields may be added; none is renamed or removed.

mod basics;
mod cell;
mod changes;
mod invariants;
mod jobs;
mod posted;
mod review;
mod rules;
mod state;

pub use basics::*;
pub use cell::*;
pub use changes::*;
pub use invariants::*;
pub use jobs::*;
pub use posted::*;
pub use review::*;
pub use rules::*;
pub use state::*;
