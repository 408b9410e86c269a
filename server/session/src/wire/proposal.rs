//! What the user is asked to judge.

use serde::Serialize;
use utoipa::ToSchema;

use super::{ChangedInput, Level, Place, Shown};

/// One value for the user to judge. Answer it with a mark on `cell` that carries `inputs`, and says
/// `step` if this has one.
#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct Proposal {
    /// Empty when the sheet as it stands will do. Those of a step hold formulas too.
    pub inputs: Vec<ChangedInput>,
    pub cell: Place,
    /// What the cell computes under those inputs.
    pub value: Shown,
    /// The figures to work the answer out from.
    pub operands: Vec<Operand>,
    pub step: Option<StepDetails>,
    /// Says so if it takes inputs that nobody would really have.
    pub caution: Option<String>,
    /// What judging it adds.
    pub why: String,
}

#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct Operand {
    pub cell: Place,
    /// As the cell would display it, with more digits where that would hide some.
    pub text: String,
}

/// A step check holds the cells that a formula reads, and asks about that formula alone.
#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct StepDetails {
    /// What is worked out on the way, and `cell` last. Empty for a typed value.
    pub workings: Vec<Working>,
    /// `The other 47 figures of its range are 0.`
    pub rest: Option<String>,
    /// Says which of the operands the formulas do not read. Show it with the formulas.
    pub unused: Option<String>,
}

#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct Working {
    pub cell: Place,
    /// `Revenue * Cost share`.
    pub words: String,
    pub formula: String,
}

/// How much of a headline rests on formulas that are tested, each weighted by its effect on it.
#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct Assurance {
    pub cell: Place,
    pub checked: Level,
}
