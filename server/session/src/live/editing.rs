//! Changes cells of the workbook, and keeps the facts true to what the user meant.

use std::sync::Arc;

use crossfoot_calc::{Edited, Model};
use crossfoot_formula::{MAX_COLUMNS, MAX_ROWS};
use crossfoot_workbook::{Cell, Content, Value, check_typing, check_writable};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{CellEdit, Edit, FormatEdit, Session};
use crate::error::{Error, Result};
use crate::facts::follow::{self, InputChanges};
use crate::facts::{Action, Awaited, Fact, Input, Purpose, Rewrite, growth};
use crate::rectangles;
use crate::stored::DefinitionChange;
use crate::wire::Host;

impl Session {
    /// Makes the action's changes, as one step of undo.
    pub(crate) fn perform(&mut self, action: Action) {
        let (rewrites, is_fix) = (action.rewrites.clone(), action.is_fix);
        let definitions = action.definitions.clone();
        self.reformat(action.formats.iter().map(|it| FormatEdit(it.cell, it.after.clone())));
        let purpose = Purpose::Do(self.facts.record(action));
        self.request(Awaited { rewrites, is_fix, purpose }, definitions);
    }

    /// Gives cells of an uploaded workbook other number formats, before their contents change.
    pub(crate) fn reformat(&mut self, formats: impl Iterator<Item = FormatEdit>) {
        let edit = Edit { formats: formats.collect(), ..Edit::default() };
        if !edit.formats.is_empty() {
            edit.apply_to(Arc::make_mut(&mut self.model));
            self.unsaved.edits.push(edit);
        }
    }

    /// Asks for rewrites whose arrival is not to be taken for an edit of the user's own.
    pub(crate) fn request(&mut self, awaited: Awaited, definitions: Vec<DefinitionChange>) {
        let rewrites = awaited.rewrites.clone();
        self.facts.add(Fact::Awaited(awaited));
        self.rewrite(rewrites, definitions);
    }

    /// Changes an uploaded workbook, or has the pane make the changes in Excel.
    pub(crate) fn rewrite(&mut self, rewrites: Vec<Rewrite>, definitions: Vec<DefinitionChange>) {
        match self.header.host {
            Host::Browser => {
                let cells = Edit::of(rewrites.into_iter().map(|r| (r.cell, r.after)));
                self.apply(Edit { definitions, ..cells });
            }
            Host::Excel => {
                self.outbox.writes.extend(rewrites);
                self.outbox.definitions.extend(definitions);
            }
        }
    }

    /// Whether the change can be made and saved.
    pub(crate) fn ensure_definable(&self, change: &DefinitionChange) -> Result<()> {
        change.result(self.book())?;
        // A kind of file that cannot be written is refused for any cell, also the last.
        self.ensure_editable(Cell::new(0, MAX_ROWS - 1, MAX_COLUMNS - 1))
    }

    /// Refuses at once an edit that the download would have to refuse.
    pub(crate) fn ensure_editable(&self, cell: Cell) -> Result<()> {
        self.ensure_all_editable(&[cell])
    }

    pub(crate) fn ensure_all_editable(&self, cells: &[Cell]) -> Result<()> {
        let book = self.book();
        if let Some(&cell) =
            cells.iter().find(|&&it| !book.is_input(it) && book.formula_id(it).is_none())
        {
            return Err(Error::invalid(format!(
                "{} is filled by an array formula or a table, and cannot be changed on its own.",
                book.describe(cell)
            )));
        }
        let Some(&first) = cells.first().filter(|_| !self.file.is_empty()) else { return Ok(()) };
        let writable = check_writable(&self.file, book, first)
            .and_then(|()| cells.iter().try_for_each(|&cell| check_typing(book, cell)));
        writable.map_err(|why| {
            Error::invalid(format!("Nothing was changed, since it could not be saved: {why}."))
        })
    }

    /// Whether the cell has this content, however Excel has respelt it.
    pub(crate) fn holds(&self, cell: Cell, content: &Content) -> bool {
        follow::same_content(&self.book().content(cell), content)
    }

    pub(crate) fn apply(&mut self, edit: Edit) {
        let edited: FxHashSet<Cell> = edit.cells.iter().map(|e| e.cell).collect();
        let awaited = self.facts.take_awaited(&edited);
        let asked: FxHashMap<Cell, &Content> = awaited
            .iter()
            .flat_map(|awaited| &awaited.rewrites)
            .map(|r| (r.cell, &r.after))
            .collect();
        let is_as_asked = |e: &&CellEdit| {
            asked.get(&e.cell).is_some_and(|after| follow::same_content(&e.content, after))
        };
        let ours: FxHashSet<Cell> = edit.cells.iter().filter(is_as_asked).map(|e| e.cell).collect();
        (self.is_edited, self.redo) = (true, Default::default());
        match awaited.filter(|_| !ours.is_empty()) {
            None if self.header.host == Host::Excel && self.looks_like_a_move(&edit) => {
                self.apply_move(&edit)
            }
            None => self.apply_in_place(&edit, &Exempt::default()),
            Some(Awaited { is_fix, purpose: Purpose::Undo(Some(amendments)), .. }) => {
                self.apply_in_place(&edit, &Exempt { cells: ours.clone(), is_fix, is_undo: true });
                self.facts.put_back(amendments, &ours);
            }
            Some(Awaited { is_fix, purpose: Purpose::Undo(None), .. }) => {
                self.apply_in_place(&edit, &Exempt { cells: ours, is_fix, is_undo: false });
            }
            Some(Awaited { is_fix, purpose: Purpose::Do(action), .. }) => {
                self.facts.start_journal();
                self.apply_in_place(&edit, &Exempt { cells: ours.clone(), is_fix, is_undo: false });
                self.facts.end_journal(action, &ours);
            }
        }
        self.unsaved.edits.push(edit);
    }

    fn apply_move(&mut self, edit: &Edit) {
        // Excel has redirected the formulas that read the moved cells, without telling.
        let readers = edit.cells.iter().flat_map(|e| self.model.dependents(e.cell));
        self.outbox.reread.extend(rectangles::cover(readers.collect()));
        let mut model = Model::clone(&self.model);
        edit.apply_to(&mut model);
        self.move_to(Arc::new(model), self.tracking.sheets(), Some(&[]));
    }

    fn apply_in_place(&mut self, edit: &Edit, exempt: &Exempt) {
        let new_edits =
            || edit.cells.iter().filter(|e| !(exempt.is_undo && exempt.cells.contains(&e.cell)));
        let is_corrected = |cell: Cell| exempt.is_fix && exempt.cells.contains(&cell);
        let (book, mut changes) = (self.book(), InputChanges::default());
        for CellEdit { cell, content, .. } in new_edits().filter(|e| book.is_input(e.cell)) {
            let (cell, value) = (*cell, book.value(*cell).clone());
            match content {
                // A fix says that the old input was wrong, so no test should keep it.
                Content::Value(_) if is_corrected(cell) => {}
                Content::Value(_) => changes.changed.push(Input { cell, value }),
                Content::Formula(_) => {
                    changes.computed.insert(cell);
                    changes.new.extend(value.is_blank().then_some(cell));
                }
            }
        }
        let is_overwritten =
            |e: &&CellEdit| !book.is_input(e.cell) && matches!(e.content, Content::Value(_));
        changes.overwritten = new_edits().filter(is_overwritten).map(|e| e.cell).collect();
        let retyped = new_edits().filter(|e| e.content != book.content(e.cell)).map(|e| e.cell);
        let retyped: FxHashSet<Cell> = retyped.collect();
        self.notice_new_data(&changes.changed);
        follow::keep_waivers(&mut self.facts, self.model.workbook(), &retyped);
        self.facts.end_dismissals_of(&retyped);
        let edited = edit.apply_to(Arc::make_mut(&mut self.model));
        follow::keep_inputs(&mut self.facts, &self.derived.verdicts, &self.model, &changes);
        if !exempt.is_undo {
            let filled = changes
                .changed
                .iter()
                .filter(|input| input.value.is_blank())
                .map(|input| input.cell);
            let new: Vec<Cell> = changes.new.iter().copied().chain(filled).collect();
            follow::hold_new_lines(&mut self.facts, &self.model, &new);
            growth::follow(&mut self.facts, self.model.workbook(), &new);
        }
        // What a fix has put in a cell is the user's own, and no trial value.
        self.facts
            .remove_where(|fact| matches!(fact, Fact::Original(input) if is_corrected(input.cell)));
        self.forget_restored_originals();
        if self.header.host == Host::Excel {
            self.ask_for_unknown_values(edit, &edited);
        }
        let cells = edit.cells.iter().map(|e| e.cell).collect();
        self.delta.note_edit(&self.model, cells, edited, exempt.is_fix || exempt.is_undo);
        if !edit.definitions.is_empty() {
            // Formulas with the same text now read other cells.
            self.delta.note_new_model();
        }
    }

    fn ask_for_unknown_values(&mut self, edit: &Edit, edited: &Edited) {
        let posted: FxHashSet<Cell> = edit.cells.iter().map(|e| e.cell).collect();
        let is_unknown = |&cell: &Cell| {
            self.model.value(cell).is_none()
                && self.book().formula_id(cell).is_some()
                && !posted.contains(&cell)
        };
        let unknown = edited.values.iter().copied().filter(is_unknown).collect();
        self.outbox.reread.extend(rectangles::cover(unknown));
    }

    /// A sort or a cut and paste puts in some cells what others have just lost.
    fn looks_like_a_move(&self, edit: &Edit) -> bool {
        let former = |e: &CellEdit| self.book().content(e.cell);
        let lost: FxHashSet<Content> = edit.cells.iter().map(former).collect();
        let is_trial = |e: &CellEdit| self.facts.originals().any(|input| input.cell == e.cell);
        let arrives = |e: &CellEdit| {
            e.content != Content::Value(Value::Blank)
                && e.content != former(e)
                && lost.contains(&e.content)
                && !is_trial(e)
        };
        edit.cells.iter().any(arrives)
    }

    /// A trial is over for each input that has its recorded value again.
    pub(crate) fn forget_restored_originals(&mut self) {
        let restored =
            |fact: &Fact| matches!(fact, Fact::Original(input) if !input.differs_from(&self.model));
        self.facts.remove_where(restored);
    }
}

/// The cells of an edit that hold what we asked for, and why we asked.
#[derive(Default)]
struct Exempt {
    cells: FxHashSet<Cell>,
    is_fix: bool,
    /// Their facts are put back as stored, and do not follow.
    is_undo: bool,
}
