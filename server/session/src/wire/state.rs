//! A session as a whole, and what changes in it.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::{Area, ChangedInput, Content, Place, Shown, Tally, TestState};

/// Where the workbook lives.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Host {
    /// In Excel. The service never changes its copy on its own; it answers with `writes`.
    Excel,
    /// In the service, as an uploaded file.
    Browser,
}

/// One line of the list of stored sessions.
#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct SessionEntry {
    pub id: String,
    pub name: String,
    pub host: Host,
    /// When it last changed, in seconds since 1970.
    pub updated: i64,
    /// How many expectations it has.
    pub tests: u32,
    /// Cells of an uploaded workbook have been changed here.
    pub edited: bool,
}

/// All that a pane needs to draw a session from nothing.
#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct Session {
    pub id: String,
    pub name: String,
    pub host: Host,
    /// Rises with every change. Send it with the next one.
    pub revision: u64,
    pub summary: Summary,
    /// The whole shading.
    pub shading: Vec<Patch>,
    /// What happened on opening, such as tests that followed their cells.
    pub notices: Vec<Notice>,
}

/// The answer to every change.
#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct Update {
    pub revision: u64,
    /// The workbook's name, which another version may change.
    pub name: String,
    pub summary: Summary,
    /// Patches of the previous revision that are gone, each exactly as it was sent.
    pub removed: Vec<Patch>,
    pub added: Vec<Patch>,
    /// Values or formulas changed, so a grid must fetch its window again.
    pub cells_changed: bool,
    /// Excel only: change these names and tables before `writes`, and none unless all are still as
    /// `before`. After the edits, post the whole workbook again.
    pub definitions: Vec<super::DefinitionChange>,
    /// Excel only: write these cells, then post them as edits.
    pub writes: Vec<Write>,
    /// Excel only: values that only Excel can compute and that may have changed. Post them as
    /// edits.
    pub reread: Vec<Area>,
    /// What to tell the user now, such as a test that has just started to fail.
    pub notices: Vec<Notice>,
}

/// One cell to write in Excel. If any cell no longer holds `before`, write none of them.
#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct Write {
    pub cell: Place,
    pub before: Content,
    pub after: Content,
}

#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct Notice {
    pub tone: Tone,
    pub sentence: String,
    /// Where to go to see it.
    pub cell: Option<Place>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Tone {
    Info,
    Success,
    Warning,
}

/// A rectangle of one shade. Patches of one layer never overlap.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, ToSchema)]
pub struct Patch {
    pub layer: Layer,
    pub shade: Shade,
    pub area: Area,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Layer {
    /// Every formula: `untested`, `partly_1` to `partly_4`, `tested`.
    Tested,
    /// While a test fails: `suspect_1` to `suspect_5`, the most suspect.
    Suspects,
    /// Cells judged under the inputs now on the sheet: `right`, `wrong`.
    Marks,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Shade {
    Untested,
    #[serde(rename = "partly_1")]
    Partly1,
    #[serde(rename = "partly_2")]
    Partly2,
    #[serde(rename = "partly_3")]
    Partly3,
    #[serde(rename = "partly_4")]
    Partly4,
    Tested,
    #[serde(rename = "suspect_1")]
    Suspect1,
    #[serde(rename = "suspect_2")]
    Suspect2,
    #[serde(rename = "suspect_3")]
    Suspect3,
    #[serde(rename = "suspect_4")]
    Suspect4,
    #[serde(rename = "suspect_5")]
    Suspect5,
    Right,
    Wrong,
}

/// How far testing has come.
#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct Summary {
    /// Formula cells that a test checks directly.
    pub checked: Level,
    /// Those of them that were checked with the inputs now on the sheet. New data expires these.
    pub figures: Level,
    /// Paths through the formulas that a test has taken.
    pub tested: Level,
    /// Seeded faults that the tests notice. Present after a `mutate` job, until the tests or the
    /// formulas change.
    pub caught: Option<Level>,
    pub sheets: Vec<SheetSummary>,
    /// How the tests, rules and invariants come out.
    pub tally: Tally,
    /// Expectations in all, those that fail or cannot be computed, and those whose cell is gone.
    pub tests: usize,
    pub failing: usize,
    pub orphaned: usize,
    /// Kept invariants that the sheet breaks now.
    pub broken: usize,
    /// Formulas that Crossfoot cannot compute.
    pub opaque: usize,
    pub next: NextStep,
    /// What undo would take back, such as `Mark Net pay (F12) as right`.
    pub undo: Option<String>,
    /// What redo would make again, in an uploaded workbook.
    pub redo: Option<String>,
    /// Present while trial inputs are on the sheet, also after a crash.
    pub trial: Option<Trial>,
}

#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct Level {
    pub done: u64,
    pub total: u64,
    /// 0 only when nothing is done, and 100 only when everything is.
    pub percent: u8,
    /// `12 of 40 paths tested`.
    pub sentence: String,
}

#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct SheetSummary {
    pub name: String,
    pub hidden: bool,
    /// The size of the used range, from A1.
    pub rows: u32,
    pub columns: u32,
    pub formulas: usize,
    /// Absent on a sheet without formulas.
    pub tested: Option<Level>,
}

/// The one thing most worth doing now.
#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct NextStep {
    pub action: NextAction,
    pub sentence: String,
    pub cell: Option<Place>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum NextAction {
    /// Judge `cell` as it stands.
    Check,
    /// Start a `generate` job.
    Generate,
    /// A test fails: start a `repair` job.
    Repair,
    /// Every path is tested: start a `mutate` job.
    Mutate,
    /// Nothing is left, or there are no formulas.
    Done,
}

/// Inputs that were put on the sheet to try them.
#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct Trial {
    pub sentence: String,
    /// `value` is the recorded original that a restore brings back.
    pub originals: Vec<ChangedInput>,
}

/// One expectation of a stored test.
#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct TestEntry {
    /// Shared by the expectations of one test.
    pub id: u64,
    pub name: String,
    pub state: TestState,
    /// Absent when the cell is gone.
    pub cell: Option<Place>,
    /// `should be 712.50`.
    pub expected: String,
    pub actual: Option<Shown>,
    /// The verdict in full, with the reason for an `unknown` or `orphaned` one.
    pub sentence: String,
    /// The first inputs that differ from the sheet's, and how many more do.
    pub inputs: Vec<ChangedInput>,
    pub more_inputs: usize,
    pub note: Option<String>,
    /// Who made the mark, and when.
    pub by: Option<String>,
    /// How far the value may be off; absent unless a number is expected.
    pub tolerance: Option<f64>,
    /// It is part of a rule, and should hold for any inputs.
    pub rule: bool,
}

/// Stored tests, those that need attention first.
#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct TestList {
    pub total: usize,
    pub tests: Vec<TestEntry>,
}

/// A cell and a sentence about it.
#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct Remark {
    pub cell: Place,
    pub sentence: String,
}

/// Formulas that Crossfoot cannot compute, or computes differently from Excel, with the reasons.
#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct OpaqueList {
    pub total: usize,
    pub cells: Vec<Remark>,
}

#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct Suspect {
    pub cell: Place,
    /// From 0 to 1.
    pub score: f64,
    pub shade: Shade,
    pub why: String,
}

/// Where the fault probably is, likeliest first. Empty while no test fails.
#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct SuspectList {
    pub total: usize,
    pub suspects: Vec<Suspect>,
    /// Marks that contradict each other.
    pub contradictions: Vec<Remark>,
}

impl Level {
    /// Whether at least `percent` is done, without rounding.
    pub fn reaches(&self, percent: f64) -> bool {
        match self.total {
            0 => f64::from(self.percent) >= percent,
            total => self.done as f64 * 100.0 >= percent * total as f64,
        }
    }
}
