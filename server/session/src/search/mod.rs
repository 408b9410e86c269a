//! The long analyses, run on a snapshot of a session and put into words.

mod generate;
mod mutate;
mod repair;
mod rules;

use std::sync::Arc;

use crossfoot_analysis::coverage::Coverage;
use crossfoot_analysis::reason::Limit;
use crossfoot_analysis::rules::{Claim, Guard};
use crossfoot_analysis::suite::Test;
use crossfoot_calc::Model;
use crossfoot_workbook::{Cell, Value};

pub(crate) use generate::generate_job;
pub(crate) use mutate::mutate_job;
pub(crate) use repair::{pieces_of, repair_job};
pub(crate) use rules::challenge_job;

use crate::typed::Locale;
use crate::wire::{Proposal, Remark, TestEntry};
use crate::words;

/// A session as it was at one moment.
pub struct Snapshot {
    pub(crate) model: Arc<Model>,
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
    fn proposal(&self, inputs: &[(Cell, Value)], cell: Cell, value: &Value, why: &str) -> Proposal {
        let book = self.model.workbook();
        Proposal {
            inputs: inputs
                .iter()
                .map(|(cell, value)| words::input(&self.model, *cell, value))
                .collect(),
            cell: words::place(book, cell),
            value: words::shown(book, cell, value),
            why: why.to_owned(),
        }
    }
}
