//! Reasoning about formulas: simplification, satisfiability and solving.

mod derive;
mod simplify;

pub use derive::{Derivation, derive};
pub use simplify::simplify;
