//! What there is to say about one cell, and windows of cells for a grid.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::{Area, CellValue, InputRange, Level, Place, Remark, Shade, Shown, Suspect, TestEntry};

#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct CellDetails {
    pub cell: Place,
    pub kind: CellKind,
    pub value: Shown,
    pub formula: Option<String>,
    /// What a formula bar shows.
    pub entry: String,
    pub mark: MarkState,
    /// What `mark` means here, in words.
    pub mark_sentence: String,
    /// For a formula: how tested it is, together with its copies.
    pub tested: Option<Level>,
    pub shade: Option<Shade>,
    /// The block of copies that shares its testedness, when it has copies.
    pub copies: Option<Copies>,
    /// Its paths that are not tested: open, waived or impossible.
    pub cases: Vec<Case>,
    pub precedents: Vec<Arrow>,
    pub dependents: Vec<Arrow>,
    pub suspect: Option<Suspect>,
    /// Why Crossfoot cannot compute it.
    pub opaque: Option<String>,
    /// For an input: the limits that the user set for generated tests.
    pub range: Option<InputRange>,
    /// The same limits as the cell would have them typed: `10%`.
    pub range_text: Option<RangeText>,
    /// The stored tests of this cell.
    pub tests: Vec<TestEntry>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum CellKind {
    Blank,
    Constant,
    /// A formula, or a cell that an array formula fills.
    Formula,
}

/// A cell's check box.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum MarkState {
    /// ✓: judged under the inputs now on the sheet, and it holds.
    Right,
    /// ✗: judged under the inputs now on the sheet, and it does not hold.
    Wrong,
    /// ?: a tick here would test something new.
    Question,
    /// A tick here would add nothing.
    Blank,
}

#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct Copies {
    pub areas: Vec<Area>,
    /// `One of 12 copies in F5:F16, which are tested together.`
    pub sentence: String,
}

/// One path that no test has taken.
#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct Case {
    /// Names the case in a waiver.
    pub key: String,
    pub cell: Place,
    pub state: CaseState,
    /// `Never checked when Hours > 40`.
    pub sentence: String,
    /// The user's reason for a waiver, or why the path can never run.
    pub reason: Option<String>,
    /// Who waived it, and when.
    pub by: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum CaseState {
    Untested,
    Waived,
    /// Proved impossible.
    Infeasible,
}

/// Paths that no test has taken, open ones first.
#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct CaseList {
    pub total: usize,
    pub cases: Vec<Case>,
}

/// One reference, seen from either end.
#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct Arrow {
    /// The other end: what the cell reads, or what reads it.
    pub area: Area,
    /// `Hours (C5)`.
    pub title: String,
    pub tested: Level,
    pub shade: Shade,
    /// The same reference, branch by branch.
    pub branches: Vec<Branch>,
}

#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct Branch {
    pub sentence: String,
    pub tested: bool,
}

/// How a cell comes by its value.
#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct Explanation {
    pub cell: Place,
    pub formula: Option<String>,
    /// Absent when it cannot be computed.
    pub value: Option<Shown>,
    /// The parts of the formula, in the order in which they are computed.
    pub steps: Vec<Step>,
    /// The value as one expression over labelled inputs.
    pub expression: String,
    /// The conditions under which that expression holds.
    pub conditions: Vec<String>,
    /// The way back from this cell to where its error or wrong value arises.
    pub trail: Vec<Remark>,
}

#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct Step {
    /// The part, as it is spelt in the formula.
    pub text: String,
    /// Its place in `formula`, in UTF-16 code units, the end excluded.
    pub start: usize,
    pub end: usize,
    /// Its value, for display.
    pub value: String,
    /// The cell that it refers to, which can be explained in turn.
    pub cell: Option<Place>,
}

/// A window of a sheet. Blank cells are left out.
#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct Grid {
    pub cells: Vec<GridCell>,
    /// The width of each column of the sheet's used range, from A, in characters.
    pub column_widths: Vec<f64>,
    /// How many of the first rows and columns stay in view.
    pub frozen_rows: u32,
    pub frozen_columns: u32,
    /// The merged cells that reach into the window.
    pub merges: Vec<Area>,
}

#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct GridCell {
    pub row: u32,
    pub column: u32,
    pub value: CellValue,
    /// Its number format, unless that is General.
    pub format: Option<String>,
    /// Under its number format.
    pub text: String,
    /// What a formula bar shows, and what editing starts from.
    pub entry: String,
    pub kind: CellKind,
    pub align: Align,
    pub bold: bool,
    /// Its text runs over several lines where the column is too narrow.
    pub wraps: bool,
    /// Formulas only.
    pub mark: Option<MarkState>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Align {
    Left,
    Center,
    Right,
}

/// The limits of an input, as text.
#[derive(Clone, Debug, Default, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct RangeText {
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub min: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub max: Option<String>,
}
