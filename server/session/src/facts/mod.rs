//! All that a user has told us about a workbook, and how it follows its cells. Each fact is stored,
//! undone and moved on its own.

mod check;
pub mod dismissal;
pub mod follow;
pub mod growth;
mod history;
mod ledger;
pub mod merge;
pub mod record;
pub mod rules;
pub mod signature;
pub mod statements;
pub mod verdict;

use std::sync::Arc;

use crossfoot_analysis::invariants::Invariant;
use crossfoot_workbook::{Area, Cell};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::stored::{self, Recorded, forms};

pub use check::{Check, Clock, Direction, Input, NamedCell, Orphan, Response};
pub use dismissal::Dismissal;
pub use history::{Action, Awaited, Purpose, Reformat, Rewrite};
pub use ledger::{Entry, FactChanges, Facts};
pub use record::{Record, Role};
pub use signature::{SignOff, Signature};
pub use verdict::{TestState, Verdict};

pub type FactId = u64;

/// The serialised form is that of the database, so a change to it needs a migration.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Fact {
    Check(Check),
    Waiver(Waiver),
    Range {
        #[serde(with = "forms::AreaForm")]
        area: Area,
        range: InputRange,
    },
    /// The key of a fix.
    Rejection(String),
    /// One that the user keeps.
    Invariant(#[serde(with = "stored::invariant::in_database")] Invariant),
    Dismissal(Dismissal),
    /// A figure that matters. They are in the order in which they were named.
    Headline(NamedCell),
    /// What an input held before a trial.
    Original(Input),
    Action(Action),
    Awaited(Awaited),
    /// The name that marks are signed with from now on.
    Reviewer(String),
    Period(Arc<Period>),
    SignOff(Arc<SignOff>),
    /// What a signer saw and accepted. It outlasts the sign-off, and never changes.
    Record(Arc<Record>),
    /// The digests of statements that this review has held or has seen, whether it still holds them or not.
    Known(Vec<String>),
}

/// The workbook before new data came in.
#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub struct Period {
    pub ended: Signature,
    pub workbook: Recorded,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub tables: Vec<stored::recorded::Table>,
    #[serde(default)]
    pub cause: PeriodCause,
}

/// Why a period ended.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum PeriodCause {
    /// Several inputs changed at once.
    #[default]
    Pasted,
    /// One was typed, which may or may not be the start of new data.
    Typed,
    /// The user said so.
    Asked,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Waiver {
    #[serde(with = "forms::CellForm")]
    pub cell: Cell,
    pub case: String,
    pub reason: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub by: Option<Signature>,
}

/// What generated tests may put in an input. With no field set, it has no limits.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct InputRange {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub min: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub max: Option<f64>,
    /// Never change it.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub locked: bool,
}
