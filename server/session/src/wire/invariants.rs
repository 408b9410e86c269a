//! Invariants, and the findings of the first look.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::{Area, Content, InvariantRule, Movement, Piece, Place, Remark};

#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct Invariant {
    /// Names it in an `InvariantVerdict`, until the workbook changes.
    pub key: String,
    /// `Gross pay equals Hours × Rate.`
    pub sentence: String,
    pub rule: InvariantRule,
    /// Around all the cells that it covers now, and the same as an address.
    pub area: Area,
    pub address: String,
    /// The sentence that loosening would leave; absent if nothing is weaker.
    pub looser: Option<String>,
    /// The first cells that break it, and how many do in all.
    pub breaches: Vec<Remark>,
    pub broken: usize,
    /// Cells that were not checked, since their values cannot be computed.
    pub unknown: usize,
}

#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct InvariantList {
    /// The broken ones first.
    pub kept: Vec<Invariant>,
    /// The first of those that the values bear out, and how many there are.
    pub suggested: Vec<Invariant>,
    pub total_suggested: usize,
    pub dismissed: usize,
}

#[derive(Clone, Debug, Deserialize, ToSchema)]
#[serde(tag = "verdict", rename_all = "snake_case")]
pub enum InvariantVerdict {
    Keep {
        key: String,
    },
    /// Keeps every suggestion.
    KeepAll,
    /// Keeps the weaker form in its place.
    Loosen {
        key: String,
    },
    Dismiss {
        key: String,
    },
    /// Brings back all that were dismissed.
    Restore,
}

/// An invariant of the user's own.
#[derive(Clone, Debug, Deserialize, ToSchema)]
pub struct NewInvariant {
    /// One column or row of cells. A single cell of a list stands for its whole field.
    pub area: Area,
    /// `0 to 60`, `> 0`, `one of A, B`, `unique`, `never blank`, `whole number`, `<= D2`, `=B2*C2`.
    pub text: String,
}

/// A sheet of formulas that check the kept invariants without Crossfoot.
#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct ChecksSheet {
    /// A name that no sheet has yet.
    pub name: String,
    /// Each from the first row. Text in them is text, whatever it begins with.
    pub columns: Vec<Vec<Content>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum FindingLevel {
    /// Probably wrong.
    Warning,
    Note,
}

#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct Finding {
    /// Names it in a `FindingVerdict`, for as long as it stands.
    pub key: String,
    /// `short-range`, and `Range misses some of its data`.
    pub rule: String,
    pub heading: String,
    pub level: FindingLevel,
    /// The first of its cells, of which `why` speaks.
    pub cell: Place,
    /// `Total (B10:E10), 4 cells`.
    pub title: String,
    pub why: String,
    pub fix: Option<FindingFix>,
    /// What it means for the outputs; absent where that was not worked out.
    pub effect: Option<String>,
    /// The outputs that the fix would move most, and how many more it would.
    pub moves: Vec<Movement>,
    pub more_moves: usize,
}

/// The first cell's text before and after, cut up to show what changes.
#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct FindingFix {
    pub before: Vec<Piece>,
    pub after: Vec<Piece>,
    pub cells: usize,
    /// If there are any, `before` and `after` show the first.
    pub definitions: Vec<super::DefinitionChange>,
}

#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct FindingList {
    /// `2 things are probably wrong, and there are 5 notes.`
    pub sentence: String,
    pub warnings: usize,
    pub notes: usize,
    pub dismissed: usize,
    /// What the first look could not examine, a sentence each.
    pub unexamined: Vec<String>,
    /// Warnings first.
    pub findings: Vec<Finding>,
}

#[derive(Clone, Debug, Deserialize, ToSchema)]
#[serde(tag = "verdict", rename_all = "snake_case")]
pub enum FindingVerdict {
    Fix {
        key: String,
    },
    Dismiss {
        key: String,
    },
    /// Brings back all that were dismissed.
    Restore,
}
