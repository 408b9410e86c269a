//! Splices changed cells into a sheet's XML.

use std::iter::Peekable;
use std::ops::Range;

use crossfoot_formula::{Position, shift};
use rustc_hash::FxHashMap;

use super::Change;
use super::cells::{CellWriter, formula_element};
use crate::file::ReadError;
use crate::file::xlsx::scan::{Item, Role, StoredCell, scan};
use crate::file::xml;
use crate::{Cell, SheetId};

struct Splicer<'a, I: Iterator<Item = (Cell, Change)>> {
    source: &'a str,
    cells: &'a CellWriter<'a>,
    /// Changed cells that the file lacks, in reading order.
    additions: Peekable<I>,
    /// Of element names, with its colon.
    prefix: String,
    out: String,
    copied: usize,
}

/// `changes` are in reading order.
pub fn patch(
    source: &str,
    sheet: SheetId,
    changes: &[(Cell, Change)],
    cells: &CellWriter,
) -> Result<String, ReadError> {
    let place = |at| changes.binary_search_by_key(&Cell::at(sheet, at), |(cell, _)| *cell).ok();
    let change = |at| place(at).map(|index| changes[index].1);
    let mut present = vec![false; changes.len()];
    // The copies that take their text from a rewritten cell need a text of their own.
    let mut dissolved: FxHashMap<u32, (Position, String)> = FxHashMap::default();
    scan(source, |item| {
        let Item::Cell(cell) = item else { return };
        let Some(index) = place(cell.at) else { return };
        present[index] = true;
        if let Some(formula) = &cell.formula
            && let Role::Shared(group) = formula.role
            && changes[index].1 == Change::Formula
            && !formula.text.is_empty()
        {
            dissolved.insert(group, (cell.at, xml::decode_escapes(&formula.text).into()));
        }
    })?;

    let additions = changes.iter().zip(present).filter(|(_, present)| !present);
    let additions = additions.map(|(change, _)| *change).peekable();
    let (prefix, out) = (String::new(), String::with_capacity(source.len() + 1024));
    let mut splicer = Splicer { source, cells, additions, prefix, out, copied: 0 };
    scan(source, |item| match item {
        Item::Open { row: None, tag, .. } => {
            splicer.prefix =
                tag.name().prefix().map_or(String::new(), |p| format!("{}:", p.into_inner()));
        }
        Item::Open { row: Some(row), span, .. } => splicer.add_rows_before(row, span.start),
        Item::Close { row, span } => splicer.close(row, span),
        Item::Cell(cell) => {
            splicer.add_cells_before(cell.at, cell.span.start);
            let own_text = cell.formula.as_ref().and_then(|formula| match formula.role {
                Role::Shared(group) if formula.text.is_empty() => dissolved.get(&group),
                _ => None,
            });
            let own_text = own_text.map(|(origin, text)| shift(text, origin.offset_to(cell.at)));
            if own_text.is_some() || change(cell.at).is_some() {
                splicer.replace(Cell::at(sheet, cell.at), cell, change(cell.at), own_text);
            }
        }
        Item::Other(_) => {}
    })?;
    splicer.copy_until(source.len());
    Ok(splicer.out)
}

impl<I: Iterator<Item = (Cell, Change)>> Splicer<'_, I> {
    fn copy_until(&mut self, end: usize) {
        self.out.push_str(self.source.get(self.copied..end).unwrap_or_default());
        self.copied = self.copied.max(end);
    }

    fn replace(
        &mut self,
        cell: Cell,
        stored: &StoredCell,
        change: Option<Change>,
        own_text: Option<String>,
    ) {
        self.copy_until(stored.span.start);
        let kept = stored.formula.as_ref().map_or("", |formula| &self.source[formula.span.clone()]);
        let own = own_text.map(|text| formula_element(&self.prefix, "", &text));
        let formula = (change != Some(Change::Formula)).then(|| own.as_deref().unwrap_or(kept));
        self.out += &self.cells.element(&self.prefix, cell, Some(&stored.tag), formula);
        self.copied = stored.span.end;
    }

    fn add_cells_before(&mut self, next: Position, at: usize) {
        let earlier = |(cell, _): &(Cell, _)| cell.row == next.row && cell.col < next.col;
        while let Some((cell, _)) = self.additions.next_if(earlier) {
            self.copy_until(at);
            self.out += &self.cells.element(&self.prefix, cell, None, None);
        }
    }

    fn add_rows_before(&mut self, next: u32, at: usize) {
        while let Some(row) = self.additions.peek().map(|(c, _)| c.row).filter(|&row| row < next) {
            self.copy_until(at);
            self.out += &format!("<{}row r=\"{}\">", self.prefix, row + 1);
            self.add_cells_before(Position::new(row, u32::MAX), at);
            self.out += &format!("</{}row>", self.prefix);
        }
    }

    /// Adds what belongs at the end of a row, or with `None` at the end of all rows.
    fn close(&mut self, row: Option<u32>, end_tag: Range<usize>) {
        if self.additions.peek().is_none_or(|(cell, _)| row.is_some_and(|row| row != cell.row)) {
            return;
        }
        if end_tag.is_empty() {
            self.copy_until(end_tag.start - "/>".len());
            self.out.push('>');
            self.copied = end_tag.start;
        }
        match row {
            Some(row) => self.add_cells_before(Position::new(row, u32::MAX), end_tag.start),
            None => self.add_rows_before(u32::MAX, end_tag.start),
        }
        if end_tag.is_empty() {
            let name = if row.is_some() { "row" } else { "sheetData" };
            self.out += &format!("</{}{name}>", self.prefix);
        }
    }
}
