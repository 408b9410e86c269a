//! Keeps a table's part in agreement with its cells: its extent, its columns, the formula that it
//! gives to new rows, and its totals row.

use crossfoot_formula::{Expr, ExprKind, TableRows};
use rustc_hash::FxHashMap;

use super::WriteError;
use super::cells::{CellWriter, escape, with_escapes};
use super::markup::Tag;
use super::stored::as_stored;
use crate::{Area, Cell, ShapeId, Table, Value, Workbook, same_name};

/// What a totals row calls `SUBTOTAL(101, …)` and the ten after it. Three have no name there.
const TOTALS: [&str; 11] =
    ["average", "countNums", "count", "max", "min", "", "stdDev", "", "sum", "var", ""];

/// One table, in the file and in the edited workbook.
pub struct TableWriter<'a> {
    pub cells: &'a CellWriter<'a>,
    pub old: &'a Table,
    pub new: &'a Table,
}

impl TableWriter<'_> {
    /// Refuses a new extent that Excel would have to repair.
    pub fn check(&self) -> Result<(), WriteError> {
        let (book, table) = (self.cells.book, self.new);
        if self.old == table {
            return Ok(());
        }
        let meets = |other: Area| other.intersection(table.area).is_some();
        let heads = |(cell, name): (Cell, &String)| book.value(cell).as_text() == Some(name);
        let why = if table.area.sheet != self.old.area.sheet {
            "lie on another sheet"
        } else if table.data().is_none() {
            "have no row of data"
        } else if book.tables.iter().any(|other| other.name != table.name && meets(other.area)) {
            "overlap another table"
        } else if book.sheets[table.area.sheet as usize].merges.iter().copied().any(meets) {
            "take in merged cells"
        } else if book.cells_in(table.area).any(|cell| book.array_around(cell).is_some()) {
            "take in an array formula"
        } else if table.columns.len() != table.area.cols() as usize
            || (table.has_header && !table.area.row(0).cells().zip(&table.columns).all(heads))
        {
            "have a column without its heading"
        } else {
            return Ok(());
        };
        Err(WriteError::TableExtent { table: table.name.clone(), why })
    }

    pub fn update(&self, root: &mut Tag) {
        if self.old != self.new {
            self.resize(root);
        }
        let Some(list) = root.child("tableColumns") else { return };
        let columns = list.children().filter(|column| column.is("tableColumn"));
        for (col, column) in (self.new.area.left..=self.new.area.right).zip(columns) {
            self.update_column_formula(column, col);
            let total = Cell { col, ..self.new.area.last() };
            let was = Cell { row: self.old.area.bottom, ..total };
            let is_same = self.old.has_totals
                && self.old.area.contains(was)
                && self.cells.old.content(was) == self.cells.book.content(total);
            if self.new.has_totals && !is_same {
                self.update_total(column, total);
            }
        }
    }

    fn resize(&self, root: &mut Tag) {
        let (old, new) = (self.old.area, self.new.area);
        root.set("ref", new.reference());
        if self.old.has_totals != self.new.has_totals {
            root.set("totalsRowCount", u8::from(self.new.has_totals));
        }
        // The record of the last sort names the old rows, and Excel does without it.
        root.remove_children(|child| child.is("sortState"));
        if let Some(filter) = root.child("autoFilter") {
            let bottom = new.bottom - u32::from(self.new.has_totals);
            filter.set("ref", Area { bottom, ..new }.reference());
            let place = |column: &Tag| {
                let col = old.left.checked_add(column.get("colId")?.parse().ok()?)?;
                (new.left..=new.right).contains(&col).then(|| col - new.left)
            };
            filter.remove_children(|it| {
                it.is("sortState") || (it.is("filterColumn") && place(it).is_none())
            });
            for column in filter.children() {
                if let Some(place) = place(column) {
                    column.set("colId", place);
                }
            }
        }
        let Some(list) = root.child("tableColumns") else { return };
        list.set("count", new.cols());
        let mut id =
            list.children().filter_map(|it| it.get("id")?.parse().ok()).max().unwrap_or(0u64);
        let mut cols = old.left..;
        list.remove_children(|_| {
            cols.next().is_none_or(|col| !(new.left..=new.right).contains(&col))
        });
        let named = || (new.left..).zip(&self.new.columns);
        let on_the_left: Vec<_> = named().filter(|(col, _)| *col < old.left).collect();
        for (col, name) in
            on_the_left.into_iter().rev().chain(named().filter(|it| it.0 > old.right))
        {
            id = id.saturating_add(1);
            let column = list.add("tableColumn", |_| col > old.right);
            column.set("id", id).set("name", with_escapes(name).replace('\n', "_x000a_"));
        }
    }

    /// A calculated column follows the formula that most of its cells have. Mending a whole column
    /// changes it; typing over one cell makes that cell an exception, as in Excel.
    fn update_column_formula(&self, column: &mut Tag, col: u32) {
        let Some(stored) = column.child("calculatedColumnFormula") else { return };
        // Its references are written as seen from the first row of data.
        let usual = |book: &Workbook, table: &Table| {
            let cells = Area { left: col, right: col, ..table.data()? };
            let cell = usual_formula(book, cells)?;
            Some((cell, as_stored(book, cell, &book.formula(cell)?.text_at(cells.first()))))
        };
        let (before, after) = (usual(self.cells.old, self.old), usual(self.cells.book, self.new));
        match after {
            Some((_, text)) if before.as_ref().is_some_and(|(_, old)| *old == text) => {}
            Some((cell, text)) => {
                stored.set_text(escape(&text));
                self.mark_if_array(stored, cell);
            }
            None if before.is_none() => {}
            None => column.remove_children(|child| child.is("calculatedColumnFormula")),
        }
    }

    fn update_total(&self, column: &mut Tag, cell: Cell) {
        let book = self.cells.book;
        column.unset("totalsRowFunction");
        column.unset("totalsRowLabel");
        column.remove_children(|child| child.is("totalsRowFormula"));
        let Some(formula) = book.formula(cell) else {
            if let Value::Text(label) = book.value(cell) {
                column.set("totalsRowLabel", with_escapes(label).replace('\n', "_x000a_"));
            }
            return;
        };
        let named = formula.syntax.as_ref().ok().and_then(|tree| self.total_named(tree, cell.col));
        column.set("totalsRowFunction", named.unwrap_or("custom"));
        if named.is_none() {
            let stored = column.add("totalsRowFormula", |it| it.is("calculatedColumnFormula"));
            stored.set_text(escape(&as_stored(book, cell, &formula.text_at(cell))));
            self.mark_if_array(stored, cell);
        }
    }

    /// `sum` for `SUBTOTAL(109,[Net])` at the foot of the column Net.
    fn total_named(&self, tree: &Expr, col: u32) -> Option<&'static str> {
        let ExprKind::Call { name, args, .. } = &tree.kind else { return None };
        let [number, range] = &args[..] else { return None };
        let (ExprKind::Number(number), ExprKind::Table(range)) = (&number.kind, &range.kind) else {
            return None;
        };
        let own = self.new.columns.get((col - self.new.area.left) as usize)?;
        let is_own_column = range.rows == TableRows::Data
            && range.table.as_ref().is_none_or(|table| same_name(table, &self.new.name))
            && range.columns.as_ref().is_some_and(|(a, b)| same_name(a, own) && same_name(b, own));
        let total = TOTALS.get((*number as usize).checked_sub(101)?)?;
        (name == "SUBTOTAL" && is_own_column && !total.is_empty()).then_some(total)
    }

    fn mark_if_array(&self, stored: &mut Tag, cell: Cell) {
        stored.unset("array");
        if self.cells.book.formula(cell).is_some_and(|it| self.cells.needs_array(cell, it)) {
            stored.set("array", 1);
        }
    }
}

/// The first cell with the commonest formula, if half of the cells or more have that.
fn usual_formula(book: &Workbook, cells: Area) -> Option<Cell> {
    let mut copies: FxHashMap<ShapeId, (u32, Cell)> = FxHashMap::default();
    for (cell, shape) in book.cells_in(cells).filter_map(|cell| Some((cell, book.shape(cell)?))) {
        copies.entry(shape).or_insert((0, cell)).0 += 1;
    }
    let (count, cell) =
        copies.into_values().max_by_key(|&(n, cell)| (n, std::cmp::Reverse(cell)))?;
    (2 * count >= cells.rows()).then_some(cell)
}
