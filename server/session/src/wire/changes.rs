//! What the user tells a session.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::{Area, At, CellValue, Content, Input, InputRange, RangeText};

/// Judges cells. However many it covers, it is one action and one undo.
#[derive(Clone, Debug, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct MarkRequest {
    /// The selection. Where it covers more than one cell, only its formulas are marked.
    pub areas: Vec<Area>,
    pub verdict: Verdict,
    /// With `wrong` on one cell: what it should be, taken from a `Reading`.
    pub expected: Option<Expected>,
    /// To answer a proposed test or a question: its inputs, which lie over the sheet's.
    #[serde(default)]
    pub inputs: Vec<Input>,
    /// It answers a step check, so the test keeps `inputs` and no others.
    #[serde(default)]
    pub step: bool,
    /// The values that the user had before them. If a cell has another now, under `inputs`, the answer is
    /// `cell_changed` and nothing is marked.
    #[serde(default)]
    pub seen: Vec<Input>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Verdict {
    Right,
    Wrong,
    /// Wrong: it should be more than it is.
    TooLow,
    /// Wrong: it should be less than it is.
    TooHigh,
    /// Removes the marks made under these inputs.
    Clear,
}

/// What a cell should be.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(tag = "kind", rename_all = "snake_case", deny_unknown_fields)]
pub enum Expected {
    /// This value, give or take the tolerance.
    Value {
        value: CellValue,
        tolerance: Option<f64>,
    },
    /// Within these bounds, which are included.
    Between {
        min: Option<f64>,
        max: Option<f64>,
    },
    MoreThan {
        value: f64,
    },
    LessThan {
        value: f64,
    },
    /// Anything but an error.
    NoError,
}

/// Text typed for a cell.
#[derive(Clone, Debug, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Typed {
    pub cell: At,
    pub text: String,
}

/// The ways to read a typed expectation. With more than one, ask the user which was meant.
#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct Readings {
    pub readings: Vec<Reading>,
}

#[derive(Clone, Debug, PartialEq, Serialize, ToSchema)]
pub struct Reading {
    pub expected: Expected,
    /// `1,234.50`, `between 100 and 200`, `3 April 2026`.
    pub sentence: String,
}

/// Applies some or all of the changes of a fix.
#[derive(Clone, Debug, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct AcceptRequest {
    pub changes: Vec<AcceptedChange>,
    /// Those of the accepted steps, as they came.
    #[serde(default)]
    pub definitions: Vec<super::DefinitionChange>,
}

/// A `Change` is accepted as it is.
#[derive(Clone, Debug, Deserialize, ToSchema)]
pub struct AcceptedChange {
    pub cell: At,
    /// What the cell must still hold.
    pub before: Content,
    pub after: Content,
    /// What the user made of `after` in the confirmation, as typed. It replaces `after`.
    pub edited: Option<String>,
    /// The cell that `edited` was typed for, if another: it is copied here as a fill would.
    pub edited_at: Option<At>,
}

#[derive(Clone, Debug, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct RejectRequest {
    /// A fix's `key`.
    pub key: String,
}

#[derive(Clone, Debug, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct WaiverRequest {
    /// A case's `cell` and `key`.
    pub cell: At,
    pub key: String,
    /// Why it needs no test. `null` withdraws the waiver.
    pub reason: Option<String>,
}

#[derive(Clone, Debug, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct RangeRequest {
    /// The inputs to limit.
    pub area: Area,
    pub range: InputRange,
    /// Limits as typed, which are read as the first cell would read them. They replace those of `range`.
    pub typed: Option<RangeText>,
}

#[derive(Clone, Debug, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct TrialRequest {
    pub inputs: Vec<Input>,
    /// Replays this stored test: all its inputs are used, in place of `inputs`.
    pub test: Option<u64>,
}

#[derive(Clone, Debug, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct TestChange {
    pub name: Option<String>,
    /// An empty one removes the note.
    pub note: Option<String>,
    pub tolerance: Option<f64>,
    /// Attaches an orphaned test to this cell.
    pub cell: Option<At>,
}
