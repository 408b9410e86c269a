//! Long work: generating tests, seeding faults and searching for fixes.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::{Area, At, Case, Challenge, Content, Level, Place, Proposal, Remark};

/// Starts a job on the session as it is now. It cancels the session's running job of that kind.
#[derive(Clone, Debug, Deserialize, ToSchema)]
#[serde(tag = "kind", rename_all = "snake_case", deny_unknown_fields)]
pub enum JobRequest {
    /// Finds what to test next.
    Generate {
        #[serde(default)]
        goal: Goal,
        /// The formulas to test; the whole workbook when empty.
        #[serde(default)]
        areas: Vec<Area>,
    },
    /// Seeds faults and counts those that the tests notice.
    Mutate,
    /// Looks for inputs that break the rules.
    Challenge {
        /// Only the rule of this name.
        rule: Option<String>,
    },
    /// Searches for changes that make the failing tests pass.
    Repair {
        /// Only fixes that change this cell.
        cell: Option<At>,
        /// How many fixes to give; five by default. "More" asks again with a higher one.
        limit: Option<usize>,
        /// The user's own idea, which is judged like a fix.
        #[serde(default, rename = "try")]
        tried: Vec<Attempt>,
        /// The cells whose steps the user could not answer.
        #[serde(default)]
        unsure: Vec<At>,
    },
}

/// What the user would put in a cell, as typed.
#[derive(Clone, Debug, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Attempt {
    pub cell: At,
    pub entry: String,
}

/// How far a search for fixes has got.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Conclusion {
    /// The first fix has a probability of 0.8 or more.
    Likely,
    Possible,
    NothingConvincing,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Standing {
    /// To be offered.
    Likely,
    /// To be shown as something to check.
    Possible,
    /// A plug, or a change that most likely fits by chance. To be folded away.
    Coincidence,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Goal {
    /// Reach untested paths.
    #[default]
    Du,
    /// Also catch the seeded faults that would go unnoticed.
    Mutation,
    /// Ask about one formula at a time, with round values, the likeliest to expose a fault that matters first.
    Steps,
}

/// A job and all that it has found so far.
#[derive(Clone, Debug, Default, Serialize, ToSchema)]
pub struct Job {
    pub id: String,
    pub state: JobState,
    /// Rises whenever the job has something new. Pass it as `after` to wait for that.
    pub version: u64,
    /// The session's revision that the job started from.
    pub revision: u64,
    /// Work done and work in all; `total` is 0 while that is unknown.
    pub done: u64,
    pub total: u64,
    /// What it is doing, what it found, or why it failed.
    pub sentence: String,
    /// `generate`: what to check, most useful first.
    pub proposals: Vec<Proposal>,
    /// `generate`: paths that it proved impossible or could not reach.
    pub unreached: Vec<Case>,
    /// `repair`: null while it runs, and when no test fails.
    pub verdict: Option<Conclusion>,
    /// `repair`: what drives the wrong figure, when nothing is convincing.
    pub drivers: Vec<Remark>,
    /// `repair`: the user's own idea.
    pub tried: Option<Fix>,
    /// `repair`: rejected fixes that would fit. They have no probability.
    pub rejected: Vec<Fix>,
    /// `repair`: best first.
    pub fixes: Vec<Fix>,
    /// `repair`: what explains the gap apart from the formulas. Show these before the fixes.
    pub causes: Vec<Cause>,
    /// `repair`: a higher `limit` would give more.
    pub more_fixes: bool,
    /// `repair`: the check that best tells the leading fixes apart.
    pub question: Option<Proposal>,
    /// `repair`: the step checks that would tell most. Ask the first, and the next if the user does not know.
    pub steps: Vec<Proposal>,
    /// `mutate`.
    pub mutation: Option<Mutation>,
    /// `challenge`: one for each rule.
    pub challenges: Vec<Challenge>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum JobState {
    #[default]
    Running,
    Done,
    /// What it had found by then stays.
    Cancelled,
    Failed,
}

#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct Fix {
    /// Names the fix in a rejection.
    pub key: String,
    /// `Change Gross pay (F9)`.
    pub title: String,
    pub why: String,
    /// One step for each place that it changes. Steps can be accepted one at a time.
    pub steps: Vec<FixStep>,
    /// From 0 to 1: that it is right.
    pub probability: f64,
    pub standing: Standing,
    /// `Likely (93%)`.
    pub confidence: String,
    /// The key of a likelier fix that has the same effect at another place.
    pub alternative_to: Option<String>,
    /// The harm that it would do.
    pub doubts: Vec<String>,
    /// A value that would show whether this is the fault.
    pub to_check: Option<Remark>,
    /// It meets every test.
    pub complete: bool,
    /// It meets every test, and one that it mends says what is right and not only what is wrong.
    pub verified: bool,
    /// It bends a constant to fit the expected number, and explains nothing.
    pub plug: bool,
    /// `Meets all 3 tests`.
    pub verdict: String,
    /// Failing tests that it mends, failing tests that still fail, and passing ones that it breaks.
    pub satisfies: Vec<Remark>,
    pub leaves: Vec<Remark>,
    pub breaks: Vec<Remark>,
    /// The first other outputs that change, and how many more do.
    pub moves: Vec<Movement>,
    pub more_moves: usize,
}

/// What mends one fault: a change to one cell, the same change to a run of copies, or changes to
/// definitions or data.
#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct FixStep {
    /// `Gross pay (F5:F16), 12 copies`.
    pub title: String,
    /// The first cell's text before and after, cut up to show what changes.
    pub before: Vec<Piece>,
    pub after: Vec<Piece>,
    /// Empty if the step changes only definitions.
    pub changes: Vec<Change>,
    pub definitions: Vec<super::DefinitionChange>,
}

#[derive(Clone, Debug, PartialEq, Serialize, ToSchema)]
pub struct Piece {
    pub text: String,
    pub changed: bool,
}

#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct Change {
    pub cell: Place,
    pub before: Content,
    pub after: Content,
    /// `after` as text to edit.
    pub entry: String,
}

#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct Movement {
    pub cell: Place,
    pub from: String,
    pub to: String,
    /// `+12.50`, for numbers.
    pub by: Option<String>,
}

#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct Mutation {
    pub caught: Level,
    /// Faults proved to change nothing, which are not counted.
    pub equivalent: usize,
    /// Says so when the faults are a sample.
    pub sampling: Option<String>,
    /// The first faults that would go unnoticed, and how many more would.
    pub survivors: Vec<Remark>,
    pub more_survivors: usize,
}

/// Why a figure is not as expected, apart from its formulas.
#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct Cause {
    pub kind: CauseKind,
    /// The first of its cells, their address, and what a person would call them.
    pub cell: Place,
    pub address: String,
    pub title: String,
    pub sentence: String,
    /// The checked cell that it bears on.
    pub figure: Place,
    /// How far the figure would move without it.
    pub amount: Option<f64>,
    /// Without it, the figure would be as expected.
    pub explains_all: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum CauseKind {
    /// A fault in typed data, such as a row that nearly counted.
    Data,
    /// The value is right, and a number format shows something else.
    Format,
    /// The value is right, and takes in hidden cells or leaves them out.
    Hidden,
    /// Two numbers differ only by the error of binary arithmetic.
    FloatingPoint,
}
