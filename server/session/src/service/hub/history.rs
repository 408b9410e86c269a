//! Undo and redo, and the changes of rows and columns, which undo takes back from a stored copy.

use super::Hub;
use crate::commands::{lines, undo};
use crate::error::{Error, ProblemCode, Result};
use crate::facts::Rewrite;
use crate::live::Session;
use crate::lock;
use crate::wire::{LinesEdit, Update};

impl Hub {
    /// Inserts or deletes rows or columns of an uploaded workbook.
    pub fn edit_lines(&self, id: &str, revision: Option<u64>, edit: &LinesEdit) -> Result<Update> {
        self.change(id, revision, |session| self.make_lines_edit(session, edit))
    }

    /// Takes back the latest action.
    pub fn undo(&self, id: &str, revision: Option<u64>) -> Result<Update> {
        self.change(id, revision, |session| {
            session.keeping_redo(|session, undone| {
                let latest = session.to_be_undone();
                self.take_back(session)?;
                let is_back = |it: &Rewrite| session.holds(it.cell, &it.before);
                let is_spill = |it: &Rewrite| session.book().array_around(it.cell).is_some();
                match latest {
                    Some(it) if it.action.rewrites.iter().all(|it| is_back(it) || is_spill(it)) => {
                        undone.push(it)
                    }
                    _ => undone.clear(),
                }
                Ok(())
            })
        })
    }

    /// Makes the action that was last undone again.
    pub fn redo(&self, id: &str, revision: Option<u64>) -> Result<Update> {
        self.change(id, revision, |session| {
            session.keeping_redo(|session, undone| {
                let next =
                    undone.pop().ok_or_else(|| Error::invalid("There is nothing to redo."))?;
                match &next.action.lines {
                    Some(edit) => self.make_lines_edit(session, edit),
                    None => {
                        undo::redo(session, next);
                        Ok(())
                    }
                }
            })
        })
    }

    fn make_lines_edit(&self, session: &mut Session, edit: &LinesEdit) -> Result<()> {
        let kept_as = lock(&self.store).next_undo_point(&session.header.id)?;
        lines::edit(session, edit, kept_as)
    }

    fn take_back(&self, session: &mut Session) -> Result<()> {
        let Some(number) = session.facts.actions().next().and_then(|(_, action)| action.version)
        else {
            return undo::undo(session);
        };
        let saved = lock(&self.store).load_version(&session.header.id, number);
        let saved = saved.map_err(|error| match error.code() {
            ProblemCode::NotFound => Error::invalid("That change is too far back to be undone."),
            _ => error,
        })?;
        session.revert_to(number, saved)
    }
}
