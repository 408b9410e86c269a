//! Suggesting invariants, the user's verdicts on them, and the sheet of checks.

use std::ops::Range;

use crossfoot_analysis::invariants::{Invariant, Outcome, export};
use crossfoot_workbook::Content;

use crate::error::{Error, ProblemCode, Result};
use crate::facts::Dismissal;
use crate::facts::{Fact, FactId};
use crate::formats::copy;
use crate::input;
use crate::live::Session;
use crate::present::{self, key_of};
use crate::wire::{self, ChecksSheet, InvariantList, InvariantVerdict, NewInvariant, convert};

/// What the values bear out and the user has not yet kept or dismissed.
fn suggested(session: &Session) -> Vec<&Invariant> {
    session
        .derived
        .survey
        .inferred(&session.model)
        .iter()
        .filter(|found| !session.facts.has_settled(found))
        .collect()
}

fn is_dismissed_invariant(fact: &Fact) -> bool {
    matches!(fact, Fact::Dismissal(dismissal) if dismissal.is_of_invariant())
}

/// `page` is of the suggestions.
pub fn list(session: &Session, page: Range<usize>) -> InvariantList {
    let entry = |invariant: &Invariant, outcome: &Outcome| wire::Invariant {
        looser: invariant.loosened(&session.model).map(|looser| looser.sentence(&session.model)),
        ..present::invariant_entry(&session.model, key_of(invariant), invariant, outcome)
    };
    let mut kept: Vec<_> = session
        .derived
        .invariants
        .iter(&session.facts)
        .map(|(_, invariant, outcome)| entry(invariant, outcome))
        .collect();
    kept.sort_by_key(|entry| entry.broken == 0);
    let suggested = suggested(session);
    let listed = suggested.iter().take(page.end).skip(page.start);
    InvariantList {
        kept,
        suggested: listed.map(|invariant| entry(invariant, &Outcome::default())).collect(),
        total_suggested: suggested.len(),
        dismissed: session.facts.ids(is_dismissed_invariant).len(),
    }
}

/// The invariant with this key, and its fact if it is kept.
fn invariant(session: &Session, key: &str) -> Result<(Invariant, Vec<FactId>)> {
    let kept = session.facts.invariants().find(|(_, kept)| key_of(kept) == key);
    let kept = kept.map(|(id, kept)| (kept.clone(), vec![id]));
    let offered = || {
        Some((
            suggested(session).into_iter().find(|found| key_of(found) == key)?.clone(),
            Vec::new(),
        ))
    };
    let message = "The workbook has changed since this was suggested. Nothing was changed.";
    kept.or_else(offered).ok_or_else(|| Error::new(ProblemCode::CellChanged, message))
}

pub fn judge(session: &mut Session, verdict: &InvariantVerdict) -> Result<()> {
    let dismissal = |invariant| {
        Fact::Dismissal(Dismissal {
            by: Some(session.signature()),
            ..Dismissal::of_invariant(invariant)
        })
    };
    let named = |verb, invariant: &Invariant| {
        format!("{verb} \"{}\"", invariant.sentence(&session.model).trim_end_matches('.'))
    };
    let (label, add, retire) = match verdict {
        InvariantVerdict::Keep { key } => {
            let (invariant, ids) = invariant(session, key)?;
            (named("Keep", &invariant), vec![Fact::Invariant(invariant)], ids)
        }
        InvariantVerdict::KeepAll => {
            let all = suggested(session).into_iter().cloned().map(Fact::Invariant).collect();
            ("Keep all invariants".to_owned(), all, Vec::new())
        }
        InvariantVerdict::Loosen { key } => {
            let (invariant, ids) = invariant(session, key)?;
            let looser = invariant
                .loosened(&session.model)
                .ok_or_else(|| Error::invalid("This invariant cannot be any looser."))?;
            // A looser one of another kind must not let the strict one be suggested again.
            let changes_kind =
                Dismissal::of_invariant(&looser).rule != Dismissal::of_invariant(&invariant).rule;
            let add = changes_kind
                .then(|| dismissal(&invariant))
                .into_iter()
                .chain([Fact::Invariant(looser)]);
            (named("Loosen", &invariant), add.collect(), ids)
        }
        InvariantVerdict::Dismiss { key } => {
            let (invariant, ids) = invariant(session, key)?;
            (named("Dismiss", &invariant), vec![dismissal(&invariant)], ids)
        }
        InvariantVerdict::Restore => (
            "Bring back dismissed invariants".to_owned(),
            Vec::new(),
            session.facts.ids(is_dismissed_invariant),
        ),
    };
    session.facts.act(label, add, retire);
    Ok(())
}

pub fn add(session: &mut Session, NewInvariant { area, text }: &NewInvariant) -> Result<()> {
    let area = convert::area(session.book(), area)?;
    let invariant = input::invariant::invariant(&session.model, area, text, session.locale())?;
    if !session.facts.invariants().any(|(_, kept)| *kept == invariant) {
        let label = format!("Add \"{}\"", invariant.sentence(&session.model).trim_end_matches('.'));
        session.facts.act(label, vec![Fact::Invariant(invariant)], Vec::new());
    }
    Ok(())
}

pub(crate) fn kept(session: &Session) -> Vec<Invariant> {
    session.facts.invariants().map(|(_, kept)| kept.clone()).collect()
}

/// The kept invariants as the cells of a sheet.
pub fn sheet(session: &Session) -> Result<ChecksSheet> {
    let (model, invariants) = (&*session.model, &kept(session));
    copy::ensure_some(invariants)?;
    let column =
        |cells: Vec<(Content, _)>| cells.iter().map(|(content, _)| content.into()).collect();
    let columns = export(model, invariants).into_iter().map(column).collect();
    Ok(ChecksSheet { name: copy::free_name(model.workbook()), columns })
}
