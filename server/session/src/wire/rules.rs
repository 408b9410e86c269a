//! Rules, which should hold for any inputs, and attempts to break them.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::{Area, ChangedInput, Direction, Input, Place, Remark, TestState};

#[derive(Clone, Debug, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct RuleRequest {
    /// The rule covers each formula in it, such as every period of a row.
    pub area: Area,
    pub demand: Demand,
    /// Made from the labels if it is left out.
    pub name: Option<String>,
    pub note: Option<String>,
}

/// A second area is one cell, or has the size of the first and is paired with it cell by cell.
#[derive(Clone, Debug, Deserialize, ToSchema)]
#[serde(tag = "kind", rename_all = "snake_case", deny_unknown_fields)]
pub enum Demand {
    Equal {
        other: Area,
        tolerance: Option<f64>,
    },
    True,
    NeverNegative,
    NoError,
    /// The bounds are included.
    Within {
        min: Option<f64>,
        max: Option<f64>,
    },
    /// What it does when the input rises.
    Moves {
        input: Area,
        direction: Direction,
    },
    /// The workbook's own check there, or the tie, as it was offered.
    Offered,
}

/// Keeps a counterexample as a failing test, which shading and repair then take as evidence.
#[derive(Clone, Debug, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct CounterexampleRequest {
    /// The rule's name.
    pub rule: String,
    pub inputs: Vec<Input>,
}

#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct RuleList {
    pub rules: Vec<Rule>,
    /// The workbook's own checks that are not rules yet.
    pub offers: Vec<RuleOffer>,
    /// The standard ties that the labels show, and that nothing checks yet.
    pub ties: Vec<RuleOffer>,
}

#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct Rule {
    /// No other rule has it.
    pub name: String,
    /// The first cell that breaks it, or else its first cell. Absent when all its cells are gone.
    pub cell: Option<Place>,
    /// `Cash (C9:N9) should be at least 0.`
    pub sentence: String,
    /// On the sheet as it stands, and under the counterexamples that were kept.
    pub state: TestState,
    /// `Holds in all 12 cells.`
    pub outcome: String,
    /// The inputs that break it, where the sheet's own do not.
    pub inputs: Vec<ChangedInput>,
    pub gap: Option<Gap>,
    pub note: Option<String>,
    /// Who stated it, and when.
    pub by: Option<String>,
}

#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct RuleOffer {
    pub name: String,
    pub area: Area,
    pub cell: Place,
    pub sentence: String,
    /// Whether it holds on the sheet as it stands.
    pub holds: bool,
}

/// Two amounts that should be equal and are not.
#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct Gap {
    /// `The gap opens in 2027, at 7,200.`
    pub sentence: String,
    /// What the two amounts are called.
    pub sides: Vec<String>,
    /// Of many periods, those from just before the first that fails.
    pub periods: Vec<GapPeriod>,
    pub more_periods: usize,
    /// The lines whose amount or movement is the gap, its negative or half of it.
    pub lines: Vec<Remark>,
}

#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct GapPeriod {
    pub cell: Place,
    /// The period's heading, or else the cell's address.
    pub title: String,
    pub amounts: Vec<String>,
    pub gap: String,
    pub holds: bool,
}

/// What came of trying to break one rule.
#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct Challenge {
    pub rule: String,
    pub outcome: ChallengeOutcome,
    /// The search was stopped before it found anything, so `none_found` says nothing.
    pub cut_short: bool,
    /// `No counterexample found in 2,340 tries.`
    pub sentence: String,
    /// One for each line of inputs that breaks it, the most telling first.
    pub counterexamples: Vec<Counterexample>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum ChallengeOutcome {
    Broken,
    Proved,
    NoneFound,
    /// It rests on something that Crossfoot cannot compute.
    Unknown,
}

#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct Counterexample {
    /// None of them can be left out. Empty if the sheet as it stands breaks the rule.
    pub inputs: Vec<ChangedInput>,
    /// The first cell that breaks it.
    pub cell: Place,
    pub sentence: String,
    pub gap: Option<Gap>,
}
