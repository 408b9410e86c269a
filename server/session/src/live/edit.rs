//! A batch of changes to cells and definitions.

use crossfoot_calc::Model;
use crossfoot_workbook::{Cell, Content, MAX_SLOTS, PAGE_ROWS, Value, Workbook};
use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

use crate::stored::{DefinitionChange, forms};

/// A batch of changes as the database keeps it, to be made again on loading.
#[derive(Default, Serialize, Deserialize)]
pub struct Edit {
    pub cells: Vec<CellEdit>,
    pub formats: Vec<FormatEdit>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub definitions: Vec<DefinitionChange>,
    /// The stored file has had rows or columns changed, and this is the hash of the uploaded one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub upload: Option<String>,
}

#[derive(Serialize, Deserialize)]
pub struct CellEdit {
    #[serde(with = "forms::CellForm")]
    pub cell: Cell,
    #[serde(with = "forms::ContentForm")]
    pub content: Content,
    /// What Excel computed; blank where that is not known or not to be compared.
    #[serde(with = "forms::value")]
    pub saved: Value,
}

#[derive(Serialize, Deserialize)]
pub struct FormatEdit(#[serde(with = "forms::CellForm")] pub Cell, pub String);

impl Edit {
    pub fn of(cells: impl IntoIterator<Item = (Cell, Content)>) -> Self {
        let edit = |(cell, content)| CellEdit { cell, content, saved: Value::Blank };
        Self { cells: cells.into_iter().map(edit).collect(), ..Self::default() }
    }

    pub fn fits(&self, book: &Workbook) -> bool {
        let cells = self.cells.iter().map(|e| e.cell).chain(self.formats.iter().map(|f| f.0));
        let new = cells.filter(|&cell| book.layout().slot(cell).is_none());
        let pages: FxHashSet<_> = new.map(|c| (c.sheet, c.col, c.row / PAGE_ROWS)).collect();
        (book.layout().slot_count() + pages.len() * PAGE_ROWS as usize) as u64 <= MAX_SLOTS
    }

    /// Clears the cells that Excel now spills over, so that our spill has room too. Where we
    /// compute no spill, they take the values that Excel shows, as on opening.
    pub fn make_way(&mut self, model: &Model, spilled_over: Vec<(Cell, Value)>) {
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

    pub fn apply_to(&self, model: &mut Model) -> crossfoot_calc::Edited {
        self.formats.iter().for_each(|FormatEdit(cell, code)| model.set_number_format(*cell, code));
        let edit = |e: &CellEdit| crossfoot_calc::Edit {
            cell: e.cell,
            content: e.content.clone(),
            saved: e.saved.clone(),
        };
        let results = self.definitions.iter().filter_map(|it| it.result(model.workbook()).ok());
        let defined = model.define(&results.collect::<Vec<_>>());
        let mut edited = model.edit(&self.cells.iter().map(edit).collect::<Vec<_>>());
        edited.formulas.extend(defined.formulas);
        edited.values.extend(defined.values);
        edited
    }
}
