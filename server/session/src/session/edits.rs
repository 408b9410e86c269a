//! Changes to the workbook itself: typed in the browser, posted from Excel, or a new version.

use std::sync::Arc;

use crossfoot_calc::Model;
use crossfoot_workbook::{Cell, Content, MAX_SLOTS, PAGE_ROWS, Value, Workbook};
use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

use super::Session;
use crate::facts::{Action, Fact, Input, Rewrite};
use crate::follow::{self, InputChanges};
use crate::verdicts::Affected;
use crate::wire::{EditsRequest, Host, PostedWorkbook, Tone, Typed, Write};
use crate::{Error, Result, convert, posted, rectangles, store, stored_as, words};

/// A batch of changes as the database keeps it, to be made again on loading.
#[derive(Default, Serialize, Deserialize)]
pub struct Edit {
    cells: Vec<CellEdit>,
    formats: Vec<FormatEdit>,
}

#[derive(Serialize, Deserialize)]
struct CellEdit {
    #[serde(with = "stored_as::CellForm")]
    cell: Cell,
    #[serde(with = "stored_as::ContentForm")]
    content: Content,
    /// What Excel computed; blank where that is not known or not to be compared.
    #[serde(with = "stored_as::value")]
    saved: Value,
}

#[derive(Serialize, Deserialize)]
struct FormatEdit(#[serde(with = "stored_as::CellForm")] Cell, String);

impl Edit {
    pub(super) fn of(cells: impl IntoIterator<Item = (Cell, Content)>) -> Self {
        let edit = |(cell, content)| CellEdit { cell, content, saved: Value::Blank };
        Self { cells: cells.into_iter().map(edit).collect(), formats: Vec::new() }
    }

    fn fits(&self, book: &Workbook) -> bool {
        let cells = self.cells.iter().map(|e| e.cell).chain(self.formats.iter().map(|f| f.0));
        let new = cells.filter(|&cell| book.layout().slot(cell).is_none());
        let pages: FxHashSet<_> = new.map(|c| (c.sheet, c.col, c.row / PAGE_ROWS)).collect();
        (book.layout().slot_count() + pages.len() * PAGE_ROWS as usize) as u64 <= MAX_SLOTS
    }

    /// Clears the cells that Excel now spills over, so that our spill has room too. Where we
    /// compute no spill, they take the values that Excel shows, as on opening.
    fn make_way(&mut self, model: &Model, spilled_over: Vec<(Cell, Value)>) {
        if spilled_over.is_empty() {
            return;
        }
        let set = |cell: Cell, value: Value| CellEdit {
            cell,
            content: Content::Value(value),
            saved: Value::Blank,
        };
        let others = self.cells.len();
        self.cells.extend(spilled_over.iter().map(|(cell, _)| set(*cell, Value::Blank)));
        let mut trial = model.clone();
        self.apply_to(&mut trial);
        self.cells.truncate(others);
        for (cell, shown) in spilled_over {
            let is_reached = trial.workbook().array_around(cell).is_some();
            let edit = set(cell, if is_reached { Value::Blank } else { shown });
            if edit.content != model.workbook().content(cell) {
                self.cells.push(edit);
            }
        }
    }

    pub(super) fn apply_to(&self, model: &mut Model) -> crossfoot_calc::Edited {
        self.formats.iter().for_each(|FormatEdit(cell, code)| model.set_number_format(*cell, code));
        let edit = |e: &CellEdit| crossfoot_calc::Edit {
            cell: e.cell,
            content: e.content.clone(),
            saved: e.saved.clone(),
        };
        model.edit(&self.cells.iter().map(edit).collect::<Vec<_>>())
    }
}

impl Session {
    /// Types into a cell of an uploaded workbook.
    pub fn enter(&mut self, typed: &Typed) -> Result<()> {
        self.require(Host::Browser)?;
        let cell = convert::cell(self.book(), &typed.cell)?;
        let (before, after) = (self.book().content(cell), self.reader(cell).content(&typed.text)?);
        if before != after {
            self.ensure_editable(cell)?;
            let label = format!("Edit {}", self.book().describe(cell));
            let rewrites = vec![Rewrite { cell, before, after }];
            self.rewrite(&rewrites);
            self.facts.record(Action { label, rewrites, ..Action::default() });
        }
        Ok(())
    }

    /// Takes in ranges that Excel has read again.
    pub fn edit(&mut self, request: EditsRequest) -> Result<()> {
        self.require(Host::Excel)?;
        let (model, book, mut edit) = (&self.model, self.book(), Edit::default());
        let mut spilled_over = Vec::new();
        for range in &request.edits {
            posted::each_cell(convert::sheet(book, &range.sheet)?, &range.block, |posted| {
                let (cell, content) = (posted.cell, posted.content());
                if let Some(code) = posted.format.filter(|&code| code != book.number_format(cell)) {
                    edit.formats.push(FormatEdit(cell, code.to_owned()));
                }
                let in_array = book.array_around(cell).is_some_and(|array| array.first() != cell);
                let holds_its_own = book.formula_id(cell).is_some()
                    || (book.is_input(cell) && !book.value(cell).is_blank());
                if posted.spilled && holds_its_own {
                    spilled_over.push((cell, posted.value.clone()));
                }
                let is_filled = posted.spilled
                    || posted.in_data_table()
                    || (in_array && posted.formula.is_some());
                // Excel's value is news only where we have none of our own.
                let is_news =
                    model.opaque(cell).is_some() && model.value(cell) != Some(&posted.value);
                if !is_filled && (content != book.content(cell) || is_news) {
                    let comparable = is_news
                        || (book.settings.stale_because.is_none() && !self.is_volatile(cell));
                    let saved = if comparable { posted.value } else { Value::Blank };
                    edit.cells.push(CellEdit { cell, content, saved });
                }
            })?;
        }
        if !edit.fits(book) {
            return Err(posted::too_many_cells());
        }
        edit.make_way(model, spilled_over);
        if !edit.cells.is_empty() || !edit.formats.is_empty() {
            self.apply(edit);
        }
        Ok(())
    }

    /// Takes in the whole workbook again, after its structure changed in Excel.
    pub fn replace(&mut self, workbook: PostedWorkbook) -> Result<()> {
        self.require(Host::Excel)?;
        let book = posted::workbook(&workbook)?;
        if self.has_already(&book) {
            return Ok(());
        }
        let model = Model::new(book, self.model.pins());
        self.pending.source = Some(store::to_json(&workbook)?.into_bytes());
        self.move_to(Arc::new(model));
        Ok(())
    }

    fn has_already(&self, posted: &Workbook) -> bool {
        let book = self.book();
        let is_same = |cell| {
            let form = |book: &Workbook| (book.content(cell), book.array_around(cell));
            form(book) == form(posted)
                && book.number_format(cell) == posted.number_format(cell)
                && (self.model.opaque(cell).is_none() || book.value(cell) == posted.value(cell))
        };
        (&book.sheets, &book.names, &book.tables) == (&posted.sheets, &posted.names, &posted.tables)
            && (&book.validations, &book.settings) == (&posted.validations, &posted.settings)
            && book.cells().eq(posted.cells())
            && book.cells().all(is_same)
    }

    /// Goes on with the workbook of a session that was just opened.
    pub(crate) fn take_over(&mut self, fresh: Self) {
        self.header.name = fresh.header.name;
        self.header.location = fresh.header.location.or(self.header.location.take());
        self.header.locale = fresh.header.locale;
        (self.file, self.is_edited) = (fresh.file, false);
        self.pending = fresh.pending;
        self.move_to(fresh.model);
    }

    /// This new session with the facts of the one that its workbook is a copy of.
    pub(crate) fn inheriting(mut self, original: &Self) -> Self {
        self.facts = original.facts.copy();
        self.verdicts.replay(&original.model, &self.facts, &Affected::All);
        let model = std::mem::replace(&mut self.model, original.model.clone());
        self.move_to(model);
        let sentence =
            format!("This is a copy of {}. It starts with the same tests.", original.header.name);
        self.notify(Tone::Info, sentence, None);
        self
    }

    /// Whether the other session's workbook can be a later version of this one's.
    pub(crate) fn precedes(&self, fresh: &Self) -> bool {
        follow::related(&self.model, &fresh.model)
    }

    /// Changes cells of an uploaded workbook, or has the pane change them in Excel.
    pub(super) fn rewrite(&mut self, rewrites: &[Rewrite]) {
        if self.header.host == Host::Browser {
            return self.apply(Edit::of(rewrites.iter().map(|r| (r.cell, r.after.clone()))));
        }
        let write = |r: &Rewrite| Write {
            cell: words::place(self.model.workbook(), r.cell),
            before: (&r.before).into(),
            after: (&r.after).into(),
        };
        self.pending.writes.extend(rewrites.iter().map(write));
    }

    pub(super) fn ensure_editable(&self, cell: Cell) -> Result<()> {
        let book = self.book();
        match book.is_input(cell) || book.formula_id(cell).is_some() {
            true => Ok(()),
            false => Err(Error::invalid(format!(
                "{} is filled by an array formula or a table, and cannot be changed on its own.",
                book.describe(cell)
            ))),
        }
    }

    fn apply(&mut self, edit: Edit) {
        let corrected = std::mem::take(&mut self.corrections);
        self.is_edited = true;
        if self.header.host == Host::Excel && self.looks_like_a_move(&edit) {
            // Excel has redirected the formulas that read the moved cells, without telling.
            let readers = edit.cells.iter().flat_map(|e| self.model.dependents(e.cell));
            let areas = rectangles::cover(readers.collect());
            self.pending.reread.extend(areas);
            let mut model = Model::clone(&self.model);
            edit.apply_to(&mut model);
            self.move_to(Arc::new(model));
        } else {
            let (book, mut changes) = (self.book(), InputChanges::default());
            for CellEdit { cell, content, .. } in
                edit.cells.iter().filter(|e| book.is_input(e.cell))
            {
                let (cell, value) = (*cell, book.value(*cell).clone());
                match content {
                    // A fix says that the old input was wrong, so no test should keep it.
                    Content::Value(_) if corrected.contains(&(cell, content.clone())) => {}
                    Content::Value(_) => changes.changed.push(Input { cell, value }),
                    Content::Formula(_) => {
                        changes.computed.insert(cell);
                        changes.new.extend(value.is_blank().then_some(cell));
                    }
                }
            }
            self.notice_new_data(&changes.changed);
            let posted: FxHashSet<Cell> = edit.cells.iter().map(|e| e.cell).collect();
            follow::keep_waivers(&mut self.facts, self.model.workbook(), &posted);
            let edited = edit.apply_to(Arc::make_mut(&mut self.model));
            follow::keep_inputs(&mut self.facts, &self.verdicts, &self.model, &changes);
            crate::rules::growth::follow(&mut self.facts, self.model.workbook(), &changes.new);
            let cells = edit.cells.iter().map(|e| e.cell).chain(edited.formulas.iter().copied());
            self.note_edit(cells.collect(), &edited, !corrected.is_empty());
            if self.header.host == Host::Excel {
                let is_unknown = |&cell: &Cell| {
                    self.model.value(cell).is_none() && self.book().formula_id(cell).is_some()
                };
                let unknown = edited
                    .values
                    .iter()
                    .copied()
                    .filter(is_unknown)
                    .filter(|c| !posted.contains(c));
                let areas = rectangles::cover(unknown.collect());
                self.pending.reread.extend(areas);
            }
        }
        self.pending.edits.push(edit);
        self.forget_restored_originals();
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

    fn move_to(&mut self, model: Arc<Model>) {
        if self.facts.entries().next().is_some() {
            let (moved, changed) =
                follow::to_new_version(&mut self.facts, &self.verdicts, &self.model, &model);
            self.notice_new_data(&changed);
            if moved > 0 {
                let whose = if moved == 1 { "its cell" } else { "their cells" };
                self.notify(
                    Tone::Info,
                    format!("{} moved with {whose}.", words::counted(moved, "test")),
                    None,
                );
            }
        }
        self.model = model;
        self.note_new_model();
        self.forget_restored_originals();
    }

    /// A trial is over for each input that has its recorded value again.
    pub(super) fn forget_restored_originals(&mut self) {
        let restored =
            |fact: &Fact| matches!(fact, Fact::Original(input) if !input.differs_from(&self.model));
        self.facts.remove_where(restored);
    }
}

#[cfg(test)]
mod tests {
    use crossfoot_workbook::fixture;
    use serde_json::json;

    use super::*;
    use crate::session::Header;

    /// The total, after Excel reports that a 2 spills into A2, which held a 7.
    fn total_after_spill(anchor: &str) -> Option<Value> {
        let text = format!("A1: {anchor}\nA2: 7\nB1: =SUM(A2:A3)\nC1:C3: 1|2|3");
        let header = Header::new(String::new(), Host::Excel, None);
        let mut session = Session::open(header, Vec::new(), fixture::workbook(&text).unwrap());
        let block = json!({"top": 1, "left": 0, "formulas": [[""]], "values": [[2]]});
        let request = json!({"edits": [{"sheet": "Sheet1", "block": block}]});
        session.edit(serde_json::from_value(request).unwrap()).unwrap();
        session.model.value(Cell::new(0, 0, 1)).cloned()
    }

    #[test]
    fn clearing_what_blocked_a_spill_lets_it_spill() {
        assert_eq!(total_after_spill("=C1:C3"), Some(Value::from(5.0)));
    }

    #[test]
    fn a_spill_that_we_do_not_compute_replaces_the_constant_with_its_value() {
        assert_eq!(total_after_spill("=MACRO(C1:C3)"), Some(Value::from(2.0)));
    }
}
