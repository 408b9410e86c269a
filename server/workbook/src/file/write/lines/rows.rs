//! A sheet's part: its rows and cells at their new addresses, and all that is around them.

use std::ops::Range;

use crossfoot_formula::Position;
use quick_xml::events::BytesStart;
use rustc_hash::FxHashMap;

use super::{Mover, formulas, tables};
use crate::file::ReadError;
use crate::file::write::cells::escape;
use crate::file::write::markup::Tag;
use crate::file::xlsx::scan::{Item, StoredCell, scan};
use crate::file::xml;
use crate::{Cell, Lines};

/// Inserted cells take the look of those before them, until there are this many.
const MOST_STYLED: usize = 1_000_000;

pub fn sheet(source: &str, mover: Mover) -> Result<Option<String>, ReadError> {
    let text = formulas::rewritten(source, mover)?;
    let mut rows = Rows::new(&text, mover);
    let mut within: Range<usize> = text.len()..text.len();
    scan(&text, |item| match item {
        Item::Open { row: None, tag, span } => {
            within.start = span.end;
            rows.prefix =
                tag.name().prefix().map_or(String::new(), |p| format!("{}:", p.into_inner()));
        }
        Item::Close { row: None, span } => within.end = span.start,
        _ if !mover.is_home() => {}
        Item::Open { row: Some(row), tag, .. } => rows.open(row, tag),
        Item::Close { row: Some(row), .. } => rows.close(row),
        Item::Cell(cell) => rows.cell(cell),
        Item::Other(_) => {}
    })?;
    let piece = |range: Range<usize>| text.get(range).unwrap_or_default();
    let before = Tag::document(&[piece(0..within.start), piece(within.end..text.len())].concat())?;
    let mut after = before.clone();
    after.children().for_each(|root| mover.root(root));
    if !mover.is_home() && after == before {
        return Ok((text != source).then_some(text));
    }
    let cells = if mover.is_home() { rows.out } else { piece(within).to_owned() };
    if let Some(data) = after.children().next().and_then(|root| root.child("sheetData")) {
        data.set_text(cells);
    }
    Ok(Some(after.to_string()))
}

struct Rows<'a> {
    source: &'a str,
    mover: Mover<'a>,
    /// Of element names, with its colon.
    prefix: String,
    out: String,
    /// Those of the columns that tables gain, by their new places.
    headings: FxHashMap<Position, String>,
    /// The row above inserted ones: its attributes, and the style of each cell that has one.
    above: (String, Vec<(u32, usize)>),
    styled: usize,
}

impl<'a> Rows<'a> {
    fn new(source: &'a str, mover: Mover<'a>) -> Self {
        let headed = mover.book.tables.iter().filter(|table| table.has_header);
        let headings = headed.flat_map(|table| {
            let names = (mover.change.first..).zip(tables::new_columns(table, mover.change));
            names.map(move |(col, name)| (Position::new(table.area.top, col), name))
        });
        let (prefix, out, above) = Default::default();
        Self { source, mover, prefix, out, headings: headings.collect(), above, styled: 0 }
    }

    fn row_now(&self, row: u32) -> Option<u32> {
        let change = self.mover.change;
        if change.lines == Lines::Rows { change.line(row) } else { Some(row) }
    }

    fn precedes_insertion(&self, lines: Lines, line: u32) -> bool {
        let change = self.mover.change;
        change.inserts && change.lines == lines && line + 1 == change.first
    }

    fn open(&mut self, row: u32, tag: &BytesStart) {
        let Some(now) = self.row_now(row) else { return };
        let attributes = attributes_but(tag, &["r", "spans"]);
        self.out += &format!("<{}row r=\"{}\"{attributes}>", self.prefix, now + 1);
        if self.precedes_insertion(Lines::Rows, row) {
            self.above.0 = attributes_but(tag, &["r", "spans", "hidden", "collapsed"]);
        }
    }

    fn close(&mut self, row: u32) {
        if self.row_now(row).is_some() {
            self.out += &format!("</{}row>", self.prefix);
        }
        if !self.precedes_insertion(Lines::Rows, row) {
            return;
        }
        let (attributes, styles) = std::mem::take(&mut self.above);
        for new in (row + 1..).take(self.mover.change.count as usize) {
            if self.styled > MOST_STYLED {
                break;
            }
            self.out += &format!("<{}row r=\"{}\"{attributes}>", self.prefix, new + 1);
            styles.iter().for_each(|&(col, style)| self.blank(Position::new(new, col), style));
            self.out += &format!("</{}row>", self.prefix);
        }
    }

    fn cell(&mut self, stored: &StoredCell) {
        let Mover { change, book, .. } = self.mover;
        let cell = Cell::at(change.sheet, stored.at);
        let Some(now) = change.cell(cell) else { return };
        if book.array_around(cell).is_some_and(|it| it.first() != cell && change.cuts(it)) {
            self.blank(now.position(), stored.style);
        } else {
            let whole = self.source.get(stored.span.clone()).unwrap_or_default();
            let (start, rest) = whole.split_once('>').unwrap_or_default();
            let end = if start.ends_with('/') { "/>" } else { ">" };
            let (name, at) = (stored.tag.name().into_inner(), now.position());
            let attributes = attributes_but(&stored.tag, &["r"]);
            self.out += &format!("<{name} r=\"{at}\"{attributes}{end}{rest}");
        }
        if self.precedes_insertion(Lines::Rows, cell.row) {
            self.above.1.push((cell.col, stored.style));
        }
        if self.precedes_insertion(Lines::Columns, cell.col) {
            for col in change.first..change.first + change.count {
                self.inserted(Position::new(cell.row, col), stored.style);
            }
        }
    }

    fn inserted(&mut self, at: Position, style: usize) {
        let Some(heading) = self.headings.get(&at) else { return self.blank(at, style) };
        let (p, heading) = (&self.prefix, escape(heading));
        self.out += &format!(
            "<{p}c r=\"{at}\" s=\"{style}\" t=\"inlineStr\"><{p}is><{p}t>{heading}</{p}t></{p}is></{p}c>"
        );
    }

    fn blank(&mut self, at: Position, style: usize) {
        if style != 0 && self.styled <= MOST_STYLED {
            self.styled += 1;
            self.out += &format!("<{}c r=\"{at}\" s=\"{style}\"/>", self.prefix);
        }
    }
}

fn attributes_but(tag: &BytesStart, left_out: &[&str]) -> String {
    let kept = xml::attributes(tag).filter(|(key, _)| !left_out.contains(key));
    kept.map(|(key, value)| format!(" {key}=\"{}\"", value.replace('"', "&quot;"))).collect()
}
