//! The results of the commands, which `crossfoot-report` renders.

pub use crossfoot_analysis::coverage::Counts;

use crate::wire::{
    Case, CaseList, CellValue, Challenge, ChallengeOutcome, Content, Finding, Fix, GridCell,
    Invariant, Level, Movement, OpaqueList, Patch, Piece, Place, Proposal, Remark, Review, Rule,
    SheetSummary, Shown, Summary, SuspectList, TestEntry, TestState,
};

#[derive(Clone, Debug, Default)]
pub struct Calculation {
    /// How many formula cells were computed.
    pub computed: usize,
    /// Their addresses and values, if asked for.
    pub cells: Vec<(String, CellValue)>,
    pub mismatches: Vec<Mismatch>,
    pub unsupported: Vec<Remark>,
    /// Under changed inputs: the first results that move, final outputs first, and how many more.
    pub moves: Vec<Movement>,
    pub more_moves: usize,
    /// Why saved values were not compared, if they were not.
    pub note: Option<String>,
}

#[derive(Clone, Debug)]
pub struct Mismatch {
    pub cell: Place,
    pub saved: Shown,
    pub computed: Shown,
}

#[derive(Clone, Debug)]
pub struct TestRun {
    /// The workbook's name.
    pub name: String,
    /// In file order, orphans last.
    pub results: Vec<TestEntry>,
    pub coverage: Counts,
    pub summary: Summary,
    pub cases: CaseList,
    /// What came of trying to break each rule, if that was tried.
    pub challenges: Option<Vec<Challenge>>,
}

/// What someone who signs a workbook off needs to see.
#[derive(Clone, Debug)]
pub struct SignOff {
    pub run: TestRun,
    pub review: Review,
    pub rules: Vec<Rule>,
    /// What the first look finds, and what the user has dismissed of it.
    pub open_findings: Vec<Finding>,
    pub accepted_findings: Vec<Finding>,
    pub waived: Vec<Case>,
    pub opaque: OpaqueList,
    pub maps: Vec<HeatMap>,
}

#[derive(Clone, Debug)]
pub struct HeatMap {
    pub sheet: SheetSummary,
    /// The shading of the whole sheet.
    pub patches: Vec<Patch>,
    /// The size of the top left part that `cells` covers.
    pub rows: u32,
    pub columns: u32,
    pub cells: Vec<GridCell>,
}

#[derive(Clone, Debug)]
pub struct Generation {
    pub tests: Vec<Proposal>,
    /// One for each test.
    pub names: Vec<String>,
    /// As it would be with every test ticked.
    pub coverage: Counts,
    pub tested: Level,
    /// Paths that are impossible or were not reached.
    pub unreached: Vec<Case>,
    /// Whether faults were sampled, or a budget ended the search.
    pub notes: Vec<String>,
    pub cut_short: bool,
}

#[derive(Clone, Debug)]
pub struct Diagnosis {
    /// How many expectations there are, and those that do not pass.
    pub tests: usize,
    pub failing: Vec<TestEntry>,
    pub suspects: SuspectList,
    pub fixes: Vec<Fix>,
    pub more_fixes: bool,
    pub question: Option<Proposal>,
    /// How many recalculations the search took.
    pub what_ifs: u64,
    pub cut_short: bool,
}

#[derive(Clone, Debug)]
pub struct MutationRun {
    /// Caught, out of those that are not equivalent.
    pub caught: Level,
    pub equivalent: usize,
    pub survivors: Vec<Survivor>,
    /// Says so when the faults are a sample.
    pub sampling: Option<String>,
    pub cut_short: bool,
}

#[derive(Clone, Debug)]
pub struct Survivor {
    /// Two for a pair of faults.
    pub changes: Vec<SeededChange>,
    pub sentence: String,
}

#[derive(Clone, Debug)]
pub struct SeededChange {
    pub cell: Place,
    pub operator: String,
    /// The cell's content with the fault in it, as it would be typed.
    pub to: String,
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

impl TestRun {
    pub fn count(&self, state: TestState) -> usize {
        self.results.iter().filter(|result| result.state == state).count()
    }

    /// A value that cannot be computed is never a pass.
    pub fn passed(&self) -> bool {
        let mut challenges = self.challenges.iter().flatten();
        self.count(TestState::Failed) + self.count(TestState::Unknown) == 0
            && challenges.all(|found| found.outcome != ChallengeOutcome::Broken)
    }
}

#[derive(Clone, Debug)]
pub struct NewBaseline {
    pub invariants: Vec<Invariant>,
    /// How many versions it was learnt from.
    pub versions: usize,
    /// The baseline file, and if asked for, the workbook with a sheet of checks.
    pub file: Vec<u8>,
    pub sheet: Option<Vec<u8>>,
}

#[derive(Clone, Debug, Default)]
pub struct BaselineCheck {
    pub checked: usize,
    pub violations: Vec<Violation>,
    /// The sentences of the invariants whose cells are gone.
    pub lost: Vec<String>,
    /// How many checks of a cell were left out, since its value cannot be computed.
    pub unknown: usize,
    pub changes: Vec<FormulaChange>,
    /// If asked for, the workbook with a sheet of checks.
    pub sheet: Option<Vec<u8>>,
}

#[derive(Clone, Debug)]
pub struct Violation {
    pub invariant: Invariant,
    /// The address of every cell that breaks it.
    pub cells: Vec<String>,
}

/// The same change to the copies of one formula.
#[derive(Clone, Debug)]
pub struct FormulaChange {
    /// `rewritten`, `overwritten`, `cleared`, `deleted`, `added` or `name`.
    pub kind: &'static str,
    pub sentence: String,
    pub cells: Vec<String>,
    /// The first cell's content, and the same cut up to show what changed.
    pub from: Content,
    pub to: Content,
    pub before: Vec<Piece>,
    pub after: Vec<Piece>,
    /// The outputs that it moved most, and how many more; `None` if that was not worked out.
    pub moves: Vec<Movement>,
    pub more_moves: Option<usize>,
}

#[derive(Clone, Debug)]
pub struct Audit {
    pub sentence: String,
    pub warnings: usize,
    pub dismissed: usize,
    pub findings: Vec<AuditEntry>,
}

#[derive(Clone, Debug)]
pub struct AuditEntry {
    pub finding: Finding,
    /// Its cells as ranges, and one by one.
    pub areas: Vec<String>,
    pub cells: Vec<String>,
    /// Ranges, each with what its first cell should hold. A formula is copied to the rest.
    pub fix: Vec<(String, Content)>,
}
