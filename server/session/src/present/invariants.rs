//! Invariants, and how they fare.

use std::hash::BuildHasher;

use crossfoot_analysis::invariants::{Invariant, Outcome};
use crossfoot_analysis::suite::Expectation;
use crossfoot_calc::Model;
use crossfoot_workbook::{Cell, Value};
use rustc_hash::FxBuildHasher;

use super::words;
use crate::facts::{FactId, TestState};
use crate::live::Session;
use crate::live::derived::invariants::{reach, state_of};
use crate::stored;
use crate::wire::{self, Remark, TestEntry, convert};

const BREACHES_LISTED: usize = 100;
/// A sentence names so many.
const BREACHES_NAMED: usize = 5;

pub fn key_of(what: impl std::fmt::Debug) -> String {
    format!("{:016x}", FxBuildHasher.hash_one(format!("{what:?}")))
}

pub fn invariant_entry(
    model: &Model,
    key: String,
    invariant: &Invariant,
    outcome: &Outcome,
) -> wire::Invariant {
    let (book, area) = (model.workbook(), reach(invariant, model));
    let listed = &outcome.breaches[..outcome.breaches.len().min(BREACHES_LISTED)];
    wire::Invariant {
        key,
        sentence: invariant.sentence(model),
        rule: stored::invariant::rule_form(&invariant.rule),
        area: convert::wire_area(book, area),
        address: book.short_address(area),
        looser: None,
        breaches: listed.iter().map(|&cell| breach(model, invariant, cell)).collect(),
        broken: outcome.breaches.len(),
        unknown: outcome.unknown,
    }
}

/// "Net pay (F12) is 640, not 712.50."
pub fn breach(model: &Model, invariant: &Invariant, cell: Cell) -> Remark {
    let (book, value) = (model.workbook(), model.value(cell).unwrap_or(&Value::Blank));
    let state = match invariant.expectations(model, &[cell]).pop() {
        Some((_, Expectation::Equals { value: wanted, .. })) => {
            let (is, wanted) = words::contrast(book, cell, value, &wanted);
            format!("{is}, not {wanted}")
        }
        _ if value.is_blank() => "blank".to_owned(),
        _ => value
            .as_text()
            .map_or_else(|| words::display(book, cell, value), |text| format!("\"{text}\"")),
    };
    words::remark(book, cell, format!("{} is {state}.", book.describe(cell)))
}

/// Each kept invariant in the form of a test's result.
pub fn invariant_entries(session: &Session) -> impl Iterator<Item = TestEntry> {
    session
        .derived
        .invariants
        .iter(&session.facts)
        .map(|(id, invariant, outcome)| invariant_result(session, id, invariant, outcome))
}

pub fn invariant_result(
    session: &Session,
    id: FactId,
    invariant: &Invariant,
    outcome: &Outcome,
) -> TestEntry {
    let entry = invariant_entry(&session.model, String::new(), invariant, outcome);
    let cell = outcome.breaches.first().copied().unwrap_or(invariant.hull().first());
    let state = state_of(outcome);
    let rest = match entry.breaches.first() {
Some(_) => {
let named: Vec<_> = entry.breaches.iter().take(BREACHES_NAMED).map(|it| it.sentence.as_str()).collect();
let more = Some(entry.broken - named.len()).filter(|&more| more > 0).map(|more| format!(" And {more} more."));
format!(" But {}{}", named.join(" "), more.unwrap_or_default())
}
None if state == TestState::Unknown => " Some of its cells cannot be checked, since a value is unknown or a reference leads nowhere.".to_owned(),
None => String::new(),
};
    let value = session.model.value(cell).filter(|_| state != TestState::Unknown);
    TestEntry {
        id,
        name: "invariant".to_owned(),
        state,
        cell: Some(words::place(session.book(), cell)),
        actual: value.map(|value| words::shown(session.book(), cell, value)),
        sentence: format!("{}{rest}", entry.sentence),
        expected: entry.sentence,
        inputs: Vec::new(),
        more_inputs: 0,
        note: None,
        by: None,
        tolerance: None,
        rule: false,
    }
}
