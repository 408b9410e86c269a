//! The state of a session and the results of analyses, in the words that users read.

pub mod account;
pub mod belief;
mod causes;
mod cells;
mod change_set;
mod changes;
pub mod comparison;
mod coverage;
mod findings;
mod fix;
pub mod gap;
pub mod headlines;
mod invariants;
pub mod overview;
pub mod period;
pub mod proposals;
mod review;
mod rules;
pub mod statements;
mod summary;
mod suspects;
mod tests;
pub mod ties;
mod update;
pub mod words;

pub use causes::cause;
pub use cells::{cell_details, grid_cells, opaque};
pub use changes::{FormulaChange, formula_changes, pieces_of};
pub use coverage::{case, cases};
pub use findings::{finding_key, findings, open_findings};
pub use fix::fix;
pub use invariants::{breach, invariant_entries, invariant_entry, invariant_result, key_of};

pub use review::{is_as_signed, review};
pub use rules::{hull, rule_offers, rules};
pub use summary::summary;
pub use suspects::{contradictions, suspect, suspects};
pub use tests::{test_entry, tests};
pub use update::{update, view};
