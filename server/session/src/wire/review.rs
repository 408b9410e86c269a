//! A new period, and the hand-over to whoever accepts the workbook.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::{Bridge, Level, Movement, Place, Remark, Role, Tally, TestEntry, VersionChange};

/// How the workbook fares with the data that is on it now.
#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct PeriodReview {
    /// Paths tested, with any data, and figures checked with this data.
    pub logic: Level,
    pub figures: Level,
    /// For tests, rules and invariants, as far as there are any: how many hold.
    pub reruns: Vec<Level>,
    pub tally: Tally,
    /// The first of those that do not hold.
    pub failing: Vec<TestEntry>,
    /// The values on the sheet that break a rule or an invariant, and how many more than a list can hold.
    pub bad_values: Vec<Remark>,
    pub more_bad_values: usize,
    /// Those of `failing` that `bad_values` does not speak of.
    pub other_failing: Vec<TestEntry>,
    /// The first rows that take a branch which no test has taken, and how many more do.
    pub untested: Vec<Remark>,
    pub more_untested: usize,
    /// Absent until there is an earlier period.
    pub comparison: Option<PeriodComparison>,
}

/// Each list holds the first of its kind.
#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct PeriodComparison {
    /// What the workbook is compared with.
    pub sentence: String,
    /// One for each headline. Their steps point into `changes`.
    pub bridges: Vec<Bridge>,
    pub changes: Vec<VersionChange>,
    /// The time limit ended the bridges early.
    pub cut_short: bool,
    pub new_rows: Vec<Remark>,
    pub more_new_rows: usize,
    pub missing_rows: Vec<String>,
    pub more_missing_rows: usize,
    /// The largest movements of totals and lone results, and then of rows.
    pub movements: Vec<Movement>,
    pub formula_changes: Vec<String>,
    pub more_formula_changes: usize,
    /// The same as `formula_changes`, with their cells and formulas.
    pub logic_changes: Vec<VersionChange>,
}

/// A stored review whose workbook has the same formulas, so that it can be carried over.
#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct Predecessor {
    /// Its session.
    pub id: String,
    pub name: String,
    /// When it last changed, in seconds since 1970.
    pub updated: i64,
}

#[derive(Clone, Debug, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct CarryOverRequest {
    /// The session of the period before, which stays as it is.
    pub from: String,
}

/// Two statements about the same thing, of which neither took the place of the other.
#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct Conflict {
    pub mine: String,
    pub theirs: String,
}

#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct Review {
    /// The name that marks are signed with.
    pub reviewer: String,
    pub state: ReviewState,
    /// `Signed off by Finance, 2026-03-31 17:05.`
    pub sentence: String,
    /// What the signer wrote.
    pub note: Option<String>,
    /// Absent for a workbook that is open in Excel, or was edited since it was uploaded.
    pub file_sha256: Option<String>,
    /// Of what is typed in the cells.
    pub contents_sha256: String,
    /// What a signer should know of: failing tests, open warnings, untested paths.
    pub outstanding: Vec<String>,
    /// The sign-off that `changes` are counted from, if there is one.
    pub since: Option<String>,
    pub changes: Vec<String>,
    /// Once the sign-off is void, the same with their cells.
    pub later_changes: Vec<LaterChange>,
    /// The tests, rules, dismissals and the like that have come or gone since the sign-off. They do not void it.
    pub later_statements: Vec<String>,
    /// A check fails, so signing needs a `reason`.
    pub needs_reason: bool,
    /// Of every sign-off so far, the latest first.
    pub records: Vec<RecordEntry>,
}

#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct LaterChange {
    pub sentence: String,
    pub cell: Option<Place>,
    /// `It moves Net pay (G26) by +120.00.`
    pub effect: Option<String>,
}

#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct RecordEntry {
    pub number: usize,
    /// `March.xlsx, by Finance, 2026-03-31 17:05, as reviewer`.
    pub title: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum ReviewState {
    Unsigned,
    Signed,
    /// It was signed off, and has been edited since.
    Changed,
}

#[derive(Clone, Debug, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct ReviewerRequest {
    pub name: String,
}

#[derive(Clone, Debug, Default, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct SignOffRequest {
    /// `preparer` if it is left out.
    pub role: Option<Role>,
    /// Why the workbook is signed though a check fails. Needed then, and only then.
    pub reason: Option<String>,
    pub note: Option<String>,
    /// The `contents_sha256` that the signer saw. If it is another now, nothing is signed.
    pub contents_sha256: Option<String>,
}

/// The earlier versions of an uploaded workbook, the latest first.
#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct VersionList {
    pub versions: Vec<Version>,
}

#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct Version {
    pub number: u32,
    /// `Version 1, with 3 edits, until 2026-03-31 17:05`.
    pub sentence: String,
}
