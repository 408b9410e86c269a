//! Where a grid goes for a name or a key, and what it puts on the clipboard. A grid holds only a
//! window of the cells, so it asks.

use crossfoot_formula::Reference;
use crossfoot_workbook::{Area, Cell, Content, Lines, Value, Workbook};

use super::entries::ensure_few;
use crate::error::Result;
use crate::live::Session;
use crate::wire::{self, AreaName, Clip, Surroundings, convert};

pub fn named(session: &Session, AreaName { text, sheet }: &AreaName) -> Result<wire::Area> {
    let (book, text) = (session.book(), text.trim());
    let sheet = convert::sheet(book, sheet)?;
    let here = Reference::parse(text).map(|reference| Area::of_reference(sheet, &reference));
    let name = || book.area_of_name(book.defined_name(text, Some(sheet))?);
    let found = here.or_else(name).or_else(|| book.table(text)?.data());
    Ok(convert::wire_area(book, found.map_or_else(|| book.parse_area(text), Ok)?))
}

pub fn surroundings(session: &Session, at: &wire::At) -> Result<Surroundings> {
    let (book, cell) = (session.book(), convert::cell(session.book(), at)?);
    let jumps = [Lines::Rows, Lines::Columns].into_iter().fold(Area::from(cell), |area, lines| {
        let line = lines.with(cell.into(), (0, lines.limit() - 1));
        let filled: Vec<u32> = book.cells_in(line).map(|it| lines.of(it.into()).0).collect();
        let own = lines.of(cell.into()).0;
        let is_filled = filled.binary_search(&own).is_ok();
        let before = filled.iter().rev().copied().filter(|&it| it < own);
        let after = filled.iter().copied().filter(|&it| it > own);
        let last = lines.limit() - 1;
        lines.with(area, (jump(own, is_filled, before, 0), jump(own, is_filled, after, last)))
    });
    let [jumps, block] = [jumps, block_around(book, cell)].map(|it| convert::wire_area(book, it));
    Ok(Surroundings { jumps, block })
}

/// To the end of the run of filled cells, or else to the next filled cell, or else to the edge.
fn jump(from: u32, is_filled: bool, mut ahead: impl Iterator<Item = u32>, edge: u32) -> u32 {
    let Some(next) = ahead.next() else { return edge };
    if !is_filled || next.abs_diff(from) > 1 {
        return next;
    }
    let run = (1..).zip(ahead).take_while(|&(count, line)| line.abs_diff(next) == count);
    run.last().map_or(next, |(_, line)| line)
}

fn block_around(book: &Workbook, cell: Cell) -> Area {
    let (mut block, sheet) = (Area::from(cell), Area::whole_sheet(cell.sheet));
    loop {
        let (before, (top, left)) =
            (block, (block.top.saturating_sub(1), block.left.saturating_sub(1)));
        let (bottom, right) =
            ((block.bottom + 1).min(sheet.bottom), (block.right + 1).min(sheet.right));
        let ring = Area { top, left, bottom, right, ..block };
        for lines in [Lines::Rows, Lines::Columns] {
            let is_filled =
                |line: &u32| book.cells_in(lines.with(ring, (*line, *line))).next().is_some();
            let (low, high) = lines.of(block);
            let low = (0..low).rev().take_while(is_filled).last().unwrap_or(low);
            let high = (high + 1..lines.limit()).take_while(is_filled).last().unwrap_or(high);
            block = lines.with(block, (low, high));
        }
        if block == before {
            return block;
        }
    }
}

pub fn clip(session: &Session, area: &wire::Area) -> Result<Clip> {
    let mut area = convert::area(session.book(), area)?;
    let used = session.derived.survey.extents[area.sheet as usize].unwrap_or(area.first().into());
    for lines in [Lines::Rows, Lines::Columns] {
        if lines.of(area) == (0, lines.limit() - 1) {
            area = lines.with(area, (0, lines.of(used).1));
        }
    }
    ensure_few(area.cell_count())?;
    let (mut text, mut html) = (String::new(), "<table>".to_owned());
    for row in (0..area.rows()).map(|n| area.row(n)) {
        let (fields, cells): (Vec<_>, String) = row.cells().map(|it| clipped(session, it)).unzip();
        text += &format!("{}\r\n", fields.join("\t"));
        html += &format!("<tr>{cells}</tr>");
    }
    Ok(Clip { text, html: html + "</table>" })
}

/// One cell as a field of the text, and as a cell of the table.
fn clipped(session: &Session, cell: Cell) -> (String, String) {
    let value = session.model.value(cell).cloned().unwrap_or_else(|| "(unknown)".into());
    let Value::Text(text) = &value else {
        // Excel keeps 15 digits, and 0.30000000000000004 would look like a fault.
        let rounded = value.as_number().and_then(|it| format!("{it:.14e}").parse::<f64>().ok());
        let entry = session.reader(cell).entry(&Content::Value(rounded.map_or(value, Value::from)));
        return (entry.clone(), format!("<td>{entry}</td>"));
    };
    let field = match text.contains(['\t', '\n', '\r']) || text.starts_with('"') {
        true => format!("\"{}\"", text.replace('"', "\"\"")),
        false => text.to_string(),
    };
    let escaped = text.replace('&', "&amp;").replace('<', "&lt;");
    let escaped = escaped.replace('\n', "<br style=\"mso-data-placement:same-cell\">");
    (field, format!("<td style=\"mso-number-format:'\\@';white-space:pre-wrap\">{escaped}</td>"))
}
