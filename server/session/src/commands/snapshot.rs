//! All that a search needs of a session, so that it can run while the session goes on.

use std::sync::Arc;

use crossfoot_analysis::coverage::Coverage;
use crossfoot_analysis::reason::Limit;
use crossfoot_analysis::rules::{Claim, Guard};
use crossfoot_analysis::suite::Test;
use crossfoot_calc::Model;
use crossfoot_workbook::Cell;

use crate::facts::TestState;
use crate::input::Locale;
use crate::live::{Session, evidence};
use crate::present;
use crate::wire::{Remark, TestEntry};

/// A session as it was at one moment.
pub struct Snapshot {
    pub(crate) model: Arc<Model>,
    pub(crate) headlines: Vec<Cell>,
    pub(crate) coverage: Coverage,
    pub(crate) limits: Vec<Limit>,
    pub(crate) tests: Vec<Test>,
    /// The tests as repair takes them, with what broken rules and invariants ask.
    pub(crate) evidence: Vec<Test>,
    pub(crate) rules: Vec<(String, Vec<Claim>)>,
    pub(crate) guard: Guard,
    /// The expectations that fail or cannot be computed.
    pub(crate) failing: Vec<TestEntry>,
    pub(crate) contradictions: Vec<Remark>,
    pub(crate) rejected: Vec<String>,
    pub(crate) locale: Locale,
}

impl Snapshot {
    pub(crate) fn of(session: &Session) -> Self {
        let (now, verdicts) = (session.now(), session.verdicts());
        let failing =
            session.facts.checks().filter(|&(id, _)| verdicts.of(id).state < TestState::Orphaned);
        let broken =
            present::invariant_entries(session).filter(|test| test.state == TestState::Failed);
        Self {
            model: session.model.clone(),
            headlines: session.headlines(),
            coverage: session.coverage().clone(),
            limits: evidence::limits(now),
            evidence: evidence::all(now, verdicts, &session.derived.invariants),
            rules: evidence::claims(now),
            guard: evidence::guard(now),
            tests: session.facts.suite(),
            failing: failing
                .map(|(id, check)| present::test_entry(session, id, check))
                .chain(broken)
                .collect(),
            contradictions: present::contradictions(session.book(), &session.facts, verdicts),
            locale: session.locale(),
            rejected: session.facts.rejections().cloned().collect(),
        }
    }
}
