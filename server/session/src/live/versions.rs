//! Puts another version of the whole workbook in place of the present one. The facts follow.

use std::sync::Arc;

use crossfoot_analysis::diff::{self, Event, EventKind, History};
use crossfoot_analysis::layout::Axis;
use crossfoot_calc::Model;
use crossfoot_workbook::{LineChange, Lines, Workbook};

use super::tracking::Tracking;
use super::{Archived, Edit, Saved, Session};
use crate::english::counted;
use crate::error::Result;
use crate::facts::follow::{self, Followed};
use crate::facts::{Action, Fact};
use crate::stored::posted::Move;
use crate::stored::recorded::file_hash;
use crate::wire::{Host, Tone};

/// How many lost invariants and headlines get a notice each.
const LOSSES_TOLD: usize = 4;

impl Session {
    /// Takes in all that Excel has posted. `source` is that as JSON.
    pub(crate) fn replace(&mut self, source: Vec<u8>, book: Workbook, moves: Option<&[Move]>) {
        let sheets = Tracking::of(&source);
        self.unsaved.source = Some(source);
        self.move_to(Arc::new(Model::new(book, self.model.pins())), sheets, moves);
    }

    /// Goes on with the workbook of a session that was just opened.
    pub(crate) fn take_over(&mut self, fresh: Self) {
        self.header.name = fresh.header.name;
        self.header.location = fresh.header.location.or(self.header.location.take());
        self.header.locale = fresh.header.locale;
        (self.file, self.upload, self.is_edited) = (fresh.file, fresh.upload, fresh.is_edited);
        self.unsaved.source = fresh.unsaved.source;
        self.unsaved.edits = fresh.unsaved.edits;
        self.move_to(fresh.model, fresh.tracking, None);
    }

    /// The same for an uploaded workbook, which lives nowhere else: the present one is kept as
    /// version `number`, with its edits and facts, and undo goes back to it.
    pub(crate) fn add_version(&mut self, fresh: Self, number: u32, label: String) {
        self.unsaved.archived = Some(Archived::Kept { number, ended: self.signature().when });
        // The stored version has its own trial, if there is one.
        self.facts.remove_where(|fact| matches!(fact, Fact::Original(_)));
        let former_name = Some(self.header.name.clone()).filter(|name| *name != fresh.header.name);
        self.take_over(fresh);
        self.facts.record(Action {
            label,
            version: Some(number),
            former_name,
            ..Action::default()
        });
    }

    /// Goes on with `file`, which is the present workbook after `change`. The present one is kept
    /// under the number `kept_as`, with its edits and facts.
    pub(crate) fn change_lines(
        &mut self,
        change: LineChange,
        file: Vec<u8>,
        model: Model,
        kept_as: u32,
    ) {
        let upload = Some(self.upload.take().unwrap_or_else(|| file_hash(&self.file)));
        self.unsaved.archived =
            Some(Archived::Kept { number: kept_as, ended: self.signature().when });
        self.unsaved.source = Some(file.clone());
        self.unsaved.edits = vec![Edit { upload: upload.clone(), ..Edit::default() }];
        (self.file, self.upload, self.is_edited) = (file, upload, true);
        let event = Event {
            kind: if change.inserts { EventKind::Inserted } else { EventKind::Deleted },
            area: change.block(),
            along: if change.lines == Lines::Rows { Axis::Down } else { Axis::Across },
        };
        let same_ids = self.book().sheet_ids().map(|sheet| (sheet, sheet)).collect();
        self.follow(Arc::new(model), History { same_ids, events: Some(vec![event]) }, None);
    }

    /// Whether this session started from the file that the other has just been opened from.
    pub(crate) fn is_of_same_upload(&self, fresh: &Self) -> bool {
        self.upload.as_ref().map_or(self.file == fresh.file, |hash| *hash == file_hash(&fresh.file))
    }

    /// Goes back to the session as it was when version `number` was put aside.
    pub(crate) fn revert_to(&mut self, number: u32, earlier: Saved) -> Result<()> {
        let mut earlier = Self::restore(earlier)?;
        earlier.header.revision = self.header.revision;
        if let Some(name) = self.facts.actions().next().and_then(|(_, it)| it.former_name.clone()) {
            earlier.header.name = name;
        }
        earlier.derived.shading = std::mem::take(&mut self.derived.shading);
        earlier.derived.shading.invalidate();

        earlier.unsaved.archived = Some(Archived::Reinstated { number });
        *self = earlier;
        Ok(())
    }

    /// This new session with the facts of the one that its workbook is a copy of.
    pub(crate) fn inheriting(mut self, original: &Self) -> Self {
        self.facts = original.facts.copy();
        self.derived.verdicts = original.derived.verdicts.clone();
        let model = std::mem::replace(&mut self.model, original.model.clone());
        let sheets = std::mem::replace(&mut self.tracking, original.tracking.sheets());
        self.move_to(model, sheets, None);
        let sentence =
            format!("This is a copy of {}. It starts with the same tests.", original.header.name);
        self.notify(Tone::Info, sentence, None);
        self
    }

    /// Whether the other session's workbook can be a later version of this one's.
    pub(crate) fn precedes(&self, fresh: &Self) -> bool {
        diff::related(&self.model, &fresh.model)
    }

    /// `sheets` are those of `model`. `moves` are absent if nobody listened to Excel meanwhile.
    pub(super) fn move_to(&mut self, model: Arc<Model>, sheets: Tracking, moves: Option<&[Move]>) {
        let history = self.tracking.advance(sheets, moves);
        self.follow(model, history, moves);
    }

    fn follow(&mut self, model: Arc<Model>, history: History, moves: Option<&[Move]>) {
        (self.undoing, self.redo) = Default::default();
        if self.facts.entries().next().is_some() {
            let before = (self.header.host == Host::Excel).then(|| self.facts.copy());
            let Followed { moved, unsorted, changed, lost } = follow::to_new_version(
                &mut self.facts,
                &self.derived.verdicts,
                (&self.model, &model),
                &history,
            );
            if let Some(before) = &before {
                let (old, new) = (self.model.workbook(), model.workbook());
                self.tracking.note(
                    (old, before),
                    (new, &mut self.facts),
                    moves.unwrap_or_default(),
                );
            }
            if unsorted > 0 {
                let sentence = format!(
                    "The order of the rows matters to {}, which will go on running in the order that you judged.",
                    counted(unsorted, "test")
                );
                self.notify(Tone::Info, sentence, None);
            }
            self.notice_new_data(&changed);
            if moved > 0 {
                let whose = if moved == 1 { "its cell" } else { "their cells" };
                self.notify(
                    Tone::Info,
                    format!("{} moved with {whose}.", counted(moved, "test")),
                    None,
                );
            }
            for sentence in lost.into_iter().take(LOSSES_TOLD) {
                self.notify(Tone::Warning, sentence, None);
            }
        }
        self.model = model;
        self.delta.note_new_model();
        self.forget_restored_originals();
    }
}
