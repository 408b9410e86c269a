//! Takes back the latest action.

use std::collections::BTreeSet;

use crossfoot_workbook::Cell;

use crate::error::{Error, Result};
use crate::facts::{Action, Awaited, Purpose, Rewrite, growth};
use crate::live::{FormatEdit, Session, Undone};
use crate::wire::{DefinitionChange, Host, Tone};

/// An action that opened another version is the hub's to take back, since that has the stored one.
pub fn undo(session: &mut Session) -> Result<()> {
    let latest = session.facts.actions().next().map(|(_, action)| action);
    let checks =
        latest.iter().flat_map(|action| &action.added).filter_map(|&id| session.facts.check(id));
    let rules: BTreeSet<String> =
        checks.filter(|check| check.rule).map(|check| check.name.clone()).collect();
    let action = session.facts.undo().ok_or_else(|| Error::invalid("There is nothing to undo."))?;
    let Action { rewrites, definitions, is_fix, amendments, .. } = action.clone();
    growth::drop_stranded(&mut session.facts, &rules);
    // A cell may hold its old content still, if Excel refused the change.
    let made = rewrites.into_iter().filter(|r| session.book().content(r.cell) != r.before);
    let rewrites: Vec<_> = made.map(Rewrite::reversed).collect();
    let made = definitions.into_iter().filter(|it| !it.stands_for(session.book(), &it.before));
    let definitions: Vec<_> = made.map(DefinitionChange::reversed).collect();
    if let Some(stale) = definitions.iter().find(|it| !it.stands_for(session.book(), &it.before)) {
        let sentence =
            format!("That change was not undone, since {} has changed again.", stale.title());
        session.notify(Tone::Warning, sentence, None);
    } else if let Some(stale) = rewrites.iter().find(|r| !session.holds(r.cell, &r.before)) {
        let title = session.book().describe(stale.cell);
        let sentence = format!("{title} has been edited since, so that change was not undone.");
        session.notify(Tone::Warning, sentence, Some(stale.cell));
    } else if !rewrites.is_empty() || !definitions.is_empty() || !action.formats.is_empty() {
        session.reformat(action.formats.iter().map(|it| FormatEdit(it.cell, it.before.clone())));
        // The pane looks for the formula as Excel has respelt it.
        let as_spelt = |r: Rewrite| Rewrite { before: session.book().content(r.cell), ..r };
        let rewrites = rewrites.into_iter().map(as_spelt).collect();
        session.undoing = (session.header.host == Host::Excel).then_some(action);
        session
            .request(Awaited { rewrites, is_fix, purpose: Purpose::Undo(amendments) }, definitions);
    }
    Ok(())
}

/// Makes an action again, on the state that undoing it left.
pub(crate) fn redo(session: &mut Session, Undone { action, added }: Undone) {
    session.facts.reinstate(&action, added);
    let action = Action { amendments: None, ..action };
    if action.rewrites.is_empty() && action.definitions.is_empty() && action.formats.is_empty() {
        session.facts.record(action);
    } else {
        session.perform(action);
    }
}

/// The pane posts the cells that it was asked to write. If Excel refused, as it does on a protected
/// sheet, the action still stands and can be undone later.
pub(super) fn keep_if_refused(session: &mut Session, is_posted: impl Fn(Cell) -> bool) {
    let Some(action) = session.undoing.take() else { return };
    let stands = |r: &Rewrite| is_posted(r.cell) && session.holds(r.cell, &r.after);
    if !action.rewrites.is_empty() && action.rewrites.iter().all(stands) {
        session.facts.record(Action { added: Vec::new(), retired: Vec::new(), ..action });
    }
}
