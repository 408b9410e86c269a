//! The actions that were undone and can be made again. As in Excel, they are not stored, and
//! anything new ends them.

use super::Session;
use crate::facts::{Action, Entry, FactId};
use crate::wire::Host;

#[derive(Default)]
pub(super) struct Redo {
    undone: Vec<Undone>,
    /// The newest fact when the last was undone.
    last_fact: FactId,
}

pub struct Undone {
    pub action: Action,
    /// The facts that it had added.
    pub added: Vec<(FactId, Entry)>,
}

impl Session {
    /// The latest action, as redo would need it. Another version of the file is gone once undone,
    /// and Excel has a Redo of its own.
    pub(crate) fn to_be_undone(&self) -> Option<Undone> {
        let (_, action) = self.facts.actions().next()?;
        let added = action.added.iter().filter_map(|&id| Some((id, self.facts.entry(id)?.clone())));
        (self.header.host == Host::Browser && action.version.is_some() == action.lines.is_some())
            .then(|| Undone { action: action.clone(), added: added.collect() })
    }

    pub(crate) fn redoable(&self) -> Option<&Action> {
        let undone =
            self.redo.undone.last().filter(|_| self.redo.last_fact == self.facts.last_id());
        undone.map(|undone| &undone.action)
    }

    /// Runs an undo or a redo, which alone leave the list of undone actions standing.
    pub(crate) fn keeping_redo<T>(
        &mut self,
        step: impl FnOnce(&mut Self, &mut Vec<Undone>) -> T,
    ) -> T {
        let is_standing = self.redoable().is_some();
        let mut undone = std::mem::take(&mut self.redo.undone);
        undone.retain(|_| is_standing);
        let outcome = step(self, &mut undone);
        self.facts.note_withdrawals(&self.model);
        self.redo = Redo { undone, last_fact: self.facts.last_id() };
        outcome
    }
}
