//! The headlines of a workbook, what goes into it, and what moves them.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::{Area, At, Place, Shown, TestState};

#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct Figure {
    pub cell: Place,
    /// Absent where it cannot be computed.
    pub value: Option<Shown>,
}

/// The figures that matter.
#[derive(Clone, Debug, Default, Serialize, ToSchema)]
pub struct Headlines {
    /// The user named them. Until then they are proposed.
    pub named: bool,
    pub figures: Vec<Figure>,
}

#[derive(Clone, Debug, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct HeadlinesRequest {
    /// All of them, in order. With none, they are proposed again.
    pub cells: Vec<At>,
}

/// Each list has the most important first.
#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct Overview {
    pub headlines: Headlines,
    /// The final results besides the headlines, and how many more there are.
    pub outputs: Vec<Figure>,
    pub more_outputs: usize,
    pub inputs: Vec<InputLine>,
    pub more_inputs: usize,
    /// The workbook's own.
    pub checks: Vec<CheckCell>,
    /// Each after those that it reads, as far as they do not read one another.
    pub sheets: Vec<SheetNode>,
    /// One for each headline.
    pub tornadoes: Vec<Tornado>,
}

/// An assumption, or a whole field of a list.
#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct InputLine {
    /// The first of its cells, with its value.
    pub first: Figure,
    pub area: Area,
    /// `Pay!C5:C24`.
    pub address: String,
    pub label: Option<String>,
    /// `Hours (C5:C24)`.
    pub title: String,
    /// `20%`, or `20 values, 120 to 180`.
    pub text: String,
}

/// A check cell, or a run of copies of one.
#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct CheckCell {
    /// The first that does not pass, or else the first.
    pub figure: Figure,
    pub state: TestState,
    /// `Balance check (E4:L4) compares Net assets with Total equity. It fails in 2 of 8 cells.`
    pub sentence: String,
}

#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct SheetNode {
    pub name: String,
    pub hidden: bool,
    pub formulas: usize,
    /// Its first formula, or else its first cell.
    pub cell: Place,
    pub reads: Vec<SheetLink>,
}

#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct SheetLink {
    /// The sheet that is read.
    pub name: String,
    /// The first formula that reads it, and how many do.
    pub cell: Place,
    pub formulas: usize,
}

/// How far a headline moves when each input in turn is a tenth lower and a tenth higher.
#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct Tornado {
    pub headline: Figure,
    /// The widest bars.
    pub drivers: Vec<Driver>,
    /// How to read it, and what it leaves out.
    pub sentence: String,
}

#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct Driver {
    pub input: InputLine,
    pub lowered: Swing,
    pub raised: Swing,
}

#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct Swing {
    /// By how much the headline moves, and the same as `+1,200.00`.
    pub amount: f64,
    pub text: String,
    /// As a share of the chart's widest swing, from -1 to 1.
    pub share: f64,
}
