//! Formulas, each parsed once for all its copies.

use std::sync::Arc;

use crossfoot_formula::{Expr, ParseError, as_typed, canonical, parse, shift, write_copy_key};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::Cell;

/// Shared by the copies of a formula on one sheet that are spelt alike and have one [`Mode`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct FormulaId(pub u32);

/// Shared by all copies of a formula, whatever their sheet, spaces and spare parentheses.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ShapeId(pub u32);

/// What a formula does with a range where it wants one value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Mode {
    /// Takes the cell in its own row or column, as plain formulas in files do.
    Scalar,
    /// Works on every cell, and fills a fixed block (Ctrl+Shift+Enter).
    Array,
    /// Works on every cell, and spills. Formulas typed in current Excel, or read by Office.js.
    Dynamic,
}

#[derive(Clone, Debug)]
pub struct Formula {
    /// As the formula bar shows it in the cell `origin`, with its `=`.
    pub text: String,
    /// The cell that `text` and `syntax` are written for. It may hold something else by now.
    pub origin: Cell,
    pub mode: Mode,
    pub syntax: Result<Expr, ParseError>,
}

impl Formula {
    /// Parses text in the spelling of a file or of the formula bar.
    pub fn new(text: &str, origin: Cell, mode: Mode) -> Self {
        let text = as_typed(text);
        Self { syntax: parse(&text), text, origin, mode }
    }

    /// The text of the copy in `cell`.
    pub fn text_at(&self, cell: Cell) -> String {
        shift(&self.text, self.origin.offset_to(cell))
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Formulas {
    all: Vec<(Arc<Formula>, ShapeId)>,
    by_copy_key: FxHashMap<Arc<str>, FormulaId>,
    shapes: FxHashMap<Arc<str>, ShapeId>,
    /// The shapes that some formula has had in [`Mode::Scalar`].
    plain_shapes: FxHashSet<ShapeId>,
    key: String,
}

impl Formulas {
    pub fn intern(&mut self, text: &str, cell: Cell, mode: Mode) -> FormulaId {
        self.key.clear();
        // The key starts with the mode and the sheet, in pieces of seven bits to stay ASCII.
        let context = [mode as u32, cell.sheet & 0x7f, (cell.sheet >> 7) & 0x7f, cell.sheet >> 14];
        self.key.extend(context.map(|part| char::from(part as u8)));
        write_copy_key(text, cell.position(), &mut self.key);
        if let Some(&id) = self.by_copy_key.get(self.key.as_str()) {
            return id;
        }
        let formula = Formula::new(text, cell, mode);
        let shape = match &formula.syntax {
            Ok(tree) => canonical(tree, Some(cell.position())),
            Err(_) => self.key.clone(),
        };
        let unused = ShapeId(self.shapes.len() as u32);
        let shape = *self.shapes.entry(shape.into()).or_insert(unused);
        self.plain_shapes.extend((mode == Mode::Scalar).then_some(shape));
        let id = FormulaId(self.all.len() as u32);
        self.all.push((Arc::new(formula), shape));
        self.by_copy_key.insert(self.key.as_str().into(), id);
        id
    }

    pub fn get(&self, id: FormulaId) -> &(Arc<Formula>, ShapeId) {
        &self.all[id.0 as usize]
    }

    pub fn is_like_a_plain_one(&self, id: FormulaId) -> bool {
        self.plain_shapes.contains(&self.get(id).1)
    }

    pub fn find_shape(&self, tree: &Expr, cell: Cell) -> Option<ShapeId> {
        self.shapes.get(canonical(tree, Some(cell.position())).as_str()).copied()
    }

    pub fn count(&self) -> usize {
        self.all.len()
    }
}
