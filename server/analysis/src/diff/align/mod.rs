//! Works out where each cell of a workbook went in a later version.
//!
//! Sheets are matched first, then the lines of each, then blocks that moved alone. Lines go where
//! Excel's events say. Content decides where nobody was listening, and where it explains more than
//! the events do: Excel drops some, and has none for pasting a list in another order.

mod events;
mod fingerprint;
mod lines;
mod moves;
mod sheets;

use std::hash::{BuildHasher, Hash};

use crossfoot_calc::Model;
use crossfoot_formula::{Expr, ExprKind, MAX_COLUMNS, MAX_ROWS};
use crossfoot_workbook::{Area, Cell, FormulaId, SheetId, Source, Value, Workbook};
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use events::EventMap;
pub use events::{Event, EventKind, History};
pub use fingerprint::Fingerprint;
use lines::{LineMap, Lines, likeness};

/// The least share of content in common for which sheets of different names are the same one.
const SAME_SHEET: f64 = 0.5;

/// What a cell holds, in a form that survives its moving.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Token {
    Text(u64),
    Number(u64),
    /// A formula without its references, which change when things move.
    Formula(u64),
}

impl Token {
    fn is_text(self) -> bool {
        matches!(self, Self::Text(_))
    }

    fn is_constant(self) -> bool {
        !matches!(self, Self::Formula(_))
    }

    fn in_column(self, column: u32) -> Self {
        match self {
            Self::Text(h) => Self::Text(hash((h, column))),
            Self::Number(h) => Self::Number(hash((h, column))),
            Self::Formula(h) => Self::Formula(hash((h, column))),
        }
    }
}

fn hash(of: impl Hash) -> u64 {
    FxBuildHasher.hash_one(of)
}

/// A workbook with the values of its formulas.
struct Version<'a> {
    book: &'a Workbook,
    value: &'a dyn Fn(Cell) -> Value,
    skeletons: Vec<u64>,
}

impl<'a> Version<'a> {
    fn new(book: &'a Workbook, value: &'a dyn Fn(Cell) -> Value) -> Self {
        let formulas =
            (0..book.formula_id_count()).map(|id| book.formula_by_id(FormulaId(id as u32)));
        let skeletons = formulas.map(|f| f.syntax.as_ref().map_or(0, skeleton)).collect();
        Self { book, value, skeletons }
    }

    fn token(&self, cell: Cell) -> Token {
        match (self.book.source(cell), self.book.value(cell)) {
            (Source::Input, Value::Text(text)) => Token::Text(hash(text)),
            (Source::Input, value) => Token::Number(hash(value)),
            (Source::Formula(id), _) => Token::Formula(self.skeletons[id.0 as usize]),
            _ => Token::Formula(0),
        }
    }

    /// Tells copies of a formula apart by their values.
    fn fingerprint(&self, cell: Cell) -> u64 {
        match self.token(cell) {
            token @ Token::Formula(_) => match (self.value)(cell) {
                // The order of a sum decides its last digits.
                Value::Number(number) => hash((token, (number as f32).to_bits())),
                value => hash((token, value)),
            },
            token => hash((token, self.is_empty(cell))),
        }
    }

    fn is_empty(&self, cell: Cell) -> bool {
        self.book.is_input(cell) && self.book.value(cell).is_blank()
    }

    /// Sorts the cells of a sheet into lines; `place` gives each its line and token.
    fn lines(&self, sheet: SheetId, place: impl Fn(Cell, Token) -> Option<(u32, Token)>) -> Lines {
        let mut lines = Lines::new();
        for cell in self.book.cells_in(Area::whole_sheet(sheet)) {
            if let Some((line, token)) = place(cell, self.token(cell)) {
                lines.entry(line).or_default().push(token);
            }
        }
        lines.values_mut().for_each(|tokens| tokens.sort_unstable());
        lines
    }

    /// The distinct tokens of each sheet.
    fn sheets(&self) -> Vec<Vec<Token>> {
        let distinct = |sheet| {
            let mut tokens = self.lines(sheet, |_, token| Some((0, token))).remove(&0)?;
            tokens.dedup();
            Some(tokens)
        };
        self.book.sheet_ids().map(|sheet| distinct(sheet).unwrap_or_default()).collect()
    }
}

fn skeleton(formula: &Expr) -> u64 {
    formula.walk().fold(0, |sum, part| match &part.kind {
        ExprKind::Number(number) => hash((sum, number.to_bits())),
        ExprKind::Text(text) | ExprKind::Call { name: text, .. } => hash((sum, text)),
        ExprKind::Unary { op, .. } => hash((sum, op)),
        ExprKind::Binary { op, .. } => hash((sum, op, 2)),
        _ => hash((sum, 1)),
    })
}

#[derive(Clone)]
struct SheetMap {
    sheet: SheetId,
    lines: SheetLines,
}

#[derive(Clone)]
enum SheetLines {
    ByContent { rows: LineMap, columns: LineMap },
    ByEvents(EventMap),
}

impl SheetMap {
    fn cell(&self, cell: Cell) -> Option<Cell> {
        let (row, col) = match &self.lines {
            SheetLines::ByContent { rows, columns } => {
                (rows.get(cell.row)?, columns.get(cell.col)?)
            }
            SheetLines::ByEvents(map) => map.cell(cell).map(|to| (to.row, to.col))?,
        };
        (row < MAX_ROWS && col < MAX_COLUMNS).then_some(Cell::new(self.sheet, row, col))
    }

    fn is_reordered(&self) -> bool {
        match &self.lines {
            SheetLines::ByContent { rows, columns } => {
                !(rows.keeps_order() && columns.keeps_order())
            }
            SheetLines::ByEvents(map) => map.is_sorted(),
        }
    }

    fn unsorted(&self) -> Self {
        let map = match &self.lines {
            SheetLines::ByEvents(map) => map.unsorted(),
            _ if self.is_reordered() => EventMap::default(),
            _ => return self.clone(),
        };
        Self { sheet: self.sheet, lines: SheetLines::ByEvents(map) }
    }
}

#[derive(Default)]
pub struct Alignment {
    sheets: Vec<Option<SheetMap>>,
    moved: FxHashMap<Cell, Cell>,
    /// Where moved cells landed, on top of whatever was there.
    covered: FxHashSet<Cell>,
    /// Old rows that may have been taken for an identical one, with their old twins next to them.
    twins: FxHashMap<(SheetId, u32), Vec<u32>>,
}

impl Alignment {
    fn between(old: &Version, new: &Version, history: &History) -> Self {
        let align = |(from, to): (SheetId, Option<SheetId>)| {
            Some(sheets::lines((old, from), (new, to?), history))
        };
        let sheets = old.book.sheet_ids().zip(sheets::matched(old, new, history));
        let sheets: Vec<_> = sheets.map(align).collect();
        let mut alignment =
            Self { twins: sheets::twins(old, new, &sheets), sheets, ..Self::default() };
        let moved = moves::find(old, new, |cell| alignment.cell(cell));
        alignment.covered = moved.values().copied().collect();
        alignment.moved = moved;
        alignment
    }

    /// Where a cell is now; `None` if it is gone.
    pub fn cell(&self, cell: Cell) -> Option<Cell> {
        let in_lines = || self.with_its_lines(cell).filter(|to| !self.covered.contains(to));
        self.moved.get(&cell).copied().or_else(in_lines)
    }

    /// Where the cell's row and column meet now.
    pub fn with_its_lines(&self, cell: Cell) -> Option<Cell> {
        self.sheets.get(cell.sheet as usize)?.as_ref()?.cell(cell)
    }

    /// `Some` where the cell's row is only a guess, since identical rows came or went beside it.
    /// These are the cells next to it that it cannot be told from; none if its twin is a new one.
    pub fn twins_of(&self, cell: Cell) -> Option<impl Iterator<Item = Cell>> {
        Some(self.twins.get(&(cell.sheet, cell.row))?.iter().map(move |&row| Cell { row, ..cell }))
    }

    /// If cells have changed places, the alignment in which each has stayed and got new content.
    pub fn unsorted(&self) -> Option<Self> {
        let is_reordered =
            !self.moved.is_empty() || self.sheets.iter().flatten().any(SheetMap::is_reordered);
        let sheets = self.sheets.iter().map(|map| map.as_ref().map(SheetMap::unsorted));
        is_reordered.then(|| Self { sheets: sheets.collect(), ..Self::default() })
    }

    pub fn sheet(&self, sheet: SheetId) -> Option<SheetId> {
        Some(self.sheets.get(sheet as usize)?.as_ref()?.sheet)
    }

    /// The rectangle around what is left of an area's cells.
    pub fn area(&self, area: Area, old: &Workbook) -> Option<Area> {
        let cells = [area.first(), area.last()].into_iter().chain(old.cells_in(area));
        let parts = cells.filter_map(|cell| self.cell(cell)).map(Area::from);
        parts.reduce(|all, part| if part.sheet == all.sheet { all.hull(part) } else { all })
    }
}

fn compare<T>(old: &Model, new: &Model, with: impl FnOnce(&Version, &Version) -> T) -> T {
    let old_value = |cell| old.value(cell).cloned().unwrap_or_default();
    let new_value = |cell| new.value(cell).cloned().unwrap_or_default();
    with(&Version::new(old.workbook(), &old_value), &Version::new(new.workbook(), &new_value))
}

pub fn align(old: &Model, new: &Model) -> Alignment {
    align_with(old, new, &History::default())
}

pub fn align_with(old: &Model, new: &Model, history: &History) -> Alignment {
    compare(old, new, |old, new| Alignment::between(old, new, history))
}

/// The same for an earlier version whose saved values are its results.
pub fn align_saved(old: &Workbook, new: &Model) -> Alignment {
    let saved = |cell| old.value(cell).clone();
    let computed = |cell| new.value(cell).cloned().unwrap_or_default();
    let (old, new) = (Version::new(old, &saved), Version::new(new.workbook(), &computed));
    Alignment::between(&old, &new, &History::default())
}

/// Whether one workbook can be a later version of the other.
pub fn related(old: &Model, new: &Model) -> bool {
    Fingerprint::of(old.workbook()).is_like(&Fingerprint::of(new.workbook()))
        || compare(old, new, are_related)
}

fn are_related(old: &Version, new: &Version) -> bool {
    let labels = |version: &Version| {
        let mut tokens = version.sheets().concat();
        tokens.retain(|token| !matches!(token, Token::Number(_)));
        tokens.sort_unstable();
        tokens
    };
    likeness(&labels(old), &labels(new)) >= SAME_SHEET
}

#[cfg(test)]
mod tests;
