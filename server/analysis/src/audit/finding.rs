//! One thing that the audit has to say.

use std::hash::{BuildHasher, Hash};

use crossfoot_calc::{Model, Overlay};
use crossfoot_workbook::{Area, Cell};
use rustc_hash::FxBuildHasher;

use crate::layout::{ChangeSet, Effect};

const MAX_MEMBERS: usize = 16;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Level {
    /// Probably wrong.
    Warning,
    Note,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Finding {
    pub detector: &'static str,
    pub level: Level,
    /// Never empty. `why` speaks of the first.
    pub areas: Vec<Area>,
    pub why: String,
    /// What the fix would do. For a finding without one, what a small change to its cells does.
    pub effect: Option<Effect>,
    /// Empty if there is none.
    pub fix: ChangeSet,
    /// For a finding without a fix, a small change that shows which outputs it reaches.
    pub(super) nudge: ChangeSet,
    /// From 0 to 1, by our own estimate.
    pub(super) confidence: f64,
    /// Findings of one detector with the same cause are listed as one.
    pub(super) cause: Option<u64>,
    /// It is a warning only if its fix moves an output.
    pub(super) needs_effect: bool,
    /// Other cells that need no finding of their own if this one is listed.
    pub(super) explains: Vec<Cell>,
    /// An error that reaches an output, or a failing check.
    pub is_urgent: bool,
    /// The first few of those that were listed as one.
    pub(super) members: Vec<Finding>,
}

impl Finding {
    pub(super) fn new(level: Level, area: impl Into<Area>, confidence: f64, why: String) -> Self {
        let (fix, nudge, explains, members) = Default::default();
        Self {
            detector: "",
            level,
            areas: vec![area.into()],
            why,
            effect: None,
            fix,
            nudge,
            confidence,
            cause: None,
            needs_effect: false,
            explains,
            is_urgent: false,
            members,
        }
    }

    pub(super) fn warning(area: impl Into<Area>, confidence: f64, why: String) -> Self {
        Self::new(Level::Warning, area, confidence, why)
    }

    pub(super) fn note(area: impl Into<Area>, why: String) -> Self {
        Self::new(Level::Note, area, 0.0, why)
    }

    /// With a formula for its first cell, to be copied to the others.
    pub(super) fn fixed_by(self, formula: impl Into<Option<String>>) -> Self {
        let fix = formula.into().map(|text| ChangeSet::of_formula(self.areas[0], text));
        self.with_fix(fix)
    }

    pub(super) fn with_fix(self, fix: impl Into<Option<ChangeSet>>) -> Self {
        Self { fix: fix.into().unwrap_or_default(), ..self }
    }

    pub(super) fn urgent(self) -> Self {
        Self { is_urgent: true, ..self }
    }

    pub(super) fn caused_by(self, cause: impl Hash) -> Self {
        Self { cause: Some(FxBuildHasher.hash_one(cause)), ..self }
    }

    pub(super) fn absorb(&mut self, other: Self) {
        if self.areas.iter().rev().take(64).any(|area| other.areas.contains(area)) {
            return;
        }
        if self.members.is_empty() {
            self.members.push(self.clone());
        }
        if self.members.len() < MAX_MEMBERS {
            self.members.push(other.clone());
        }
        self.confidence = self.confidence.max(other.confidence);
        self.areas.extend(other.areas);
        self.fix.extend(other.fix);
        self.nudge.extend(other.nudge);
        self.explains.extend(other.explains);
    }

    pub fn first(&self) -> Cell {
        self.areas[0].first()
    }

    pub fn cells(&self) -> impl Iterator<Item = Cell> {
        self.areas.iter().flat_map(|area| area.cells())
    }

    pub(super) fn what_if(&self, model: &Model) -> Option<Overlay> {
        let changes = if self.fix.is_empty() { &self.nudge } else { &self.fix };
        (!changes.is_empty()).then(|| changes.what_if(model))
    }
}
