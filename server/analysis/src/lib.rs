//! Coverage, fault localisation, test generation, mutation and repair for workbooks.
//!
//! Every analysis is a plain function of a calculated workbook and the user's tests. None does I/O.

mod algebra;
mod arithmetic;
pub mod audit;
pub mod blocks;
pub mod changes;
pub mod coverage;
mod effects;
pub mod explain;
pub mod generate;
pub mod graph;
pub mod invariants;
pub mod localise;
mod mentions;
pub mod mutate;
mod neighbours;
mod oddness;
mod progress;
pub mod reason;
mod references;
mod relocation;
pub mod repair;
pub mod rules;
pub mod suite;
mod wording;

pub use effects::Effect;
pub use progress::Progress;
pub use relocation::Relocation;
