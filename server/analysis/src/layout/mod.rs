//! What the arrangement of cells says: blocks of records, a cell's neighbours, and the outputs.

mod axis;
pub mod blocks;
mod change_set;
mod effects;
pub mod headlines;
pub(crate) mod neighbours;
pub(crate) mod oddness;

pub use axis::Axis;
pub(crate) use axis::grows;
pub use change_set::ChangeSet;
pub(crate) use effects::Effects;
pub use effects::{Effect, Movement};
