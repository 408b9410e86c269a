//! One formula at a time: its references and how to respell them, its algebra, and its wording.

mod algebra;
mod mentions;
mod names;
mod respell;
mod speller;
#[cfg(test)]
mod tests;
mod variables;
mod wording;

use crossfoot_calc::NodeId;

pub(crate) use algebra::{at_random_point, calculate_alike};
pub(crate) use mentions::{Mention, Spelling, addresses, mentions};
pub(crate) use names::{NameIndex, NamedArea, shared_words, words};
pub(crate) use respell::{anchored, covering, pointed_at};
pub(crate) use speller::{Edit, Speller};
pub(crate) use variables::{Variable, variables};
pub(crate) use wording::{Wording, address_from, distinct_names, first_few, literal};

/// A choice in a formula, such as an IF, and the outcome that it took.
pub type Decision = (NodeId, usize);
