//! Pasting, copying, filling and clearing blocks of cells in an uploaded workbook.

use crossfoot_workbook::{Area, Cell, Content, Lines, Value};

use super::entries::{self, Entries, copied, ensure_few};
use crate::error::{Error, Result};
use crate::input::series;
use crate::input::typed::Entered;
use crate::live::Session;
use crate::wire::{self, BlockEdit, convert};

pub fn edit(session: &mut Session, request: &BlockEdit) -> Result<()> {
    let book = session.book();
    let area = |area| convert::area(book, area);
    let areas = |all: &[wire::Area]| -> Result<Vec<Area>> {
        let all = all.iter().map(|it| convert::area(book, it)).collect::<Result<Vec<_>>>()?;
        match all.first().is_some_and(|first| all.iter().all(|it| it.sheet == first.sheet)) {
            true => Ok(all),
            false => Err(Error::invalid("Give at least one area, and all on one sheet.")),
        }
    };
    let (verb, changed, entries) = match request {
        BlockEdit::Enter { areas: all, cell, text } => {
            let all = areas(all)?;
            let entries = entered(session, &all, convert::cell(book, cell)?, text)?;
            ("Edit", all, entries)
        }
        BlockEdit::Clear { areas: all } => {
            let all = areas(all)?;
            let cells = || all.iter().flat_map(|&area| book.cells_in(area));
            ensure_few(cells().count() as u64)?;
            let entries = cells().map(|cell| (cell, Value::Blank.into())).collect();
            ("Clear", all, entries)
        }
        BlockEdit::Paste { rows, to } => {
            ("Paste into", vec![area(to)?], pasted(session, rows, area(to)?)?)
        }
        BlockEdit::Copy { from, to, values_only } => {
            let (from, to) = (area(from)?, area(to)?);
            ("Paste into", vec![to], tiled(session, from, to, to.first(), *values_only)?)
        }
        BlockEdit::Fill { from, to, series } => {
            ("Fill", vec![area(to)?], filled(session, area(from)?, area(to)?, *series)?)
        }
    };
    let places: Vec<_> = changed.iter().take(3).map(|&area| book.short_address(area)).collect();
    let more = if changed.len() > places.len() { " and more" } else { "" };
    entries::put(session, format!("{verb} {}{more}", places.join(", ")), entries)
}

fn entered(session: &Session, areas: &[Area], origin: Cell, text: &str) -> Result<Entries> {
    ensure_few(areas.iter().map(|area| area.cell_count()).sum())?;
    let Entered { content, format } = session.reader(origin).typed(text)?;
    let entry = |cell| Entered { content: copied(&content, origin, cell), format: format.clone() };
    Ok(areas.iter().flat_map(|area| area.cells()).map(|cell| (cell, entry(cell))).collect())
}

fn pasted(session: &Session, rows: &[Vec<String>], to: Area) -> Result<Entries> {
    ensure_few(to.cell_count())?;
    let width = rows.iter().map(Vec::len).max().unwrap_or(0);
    if width == 0 {
        return Err(Error::invalid("There is nothing to paste."));
    }
    let entry = |cell: Cell| {
        let row = &rows[(cell.row - to.top) as usize % rows.len()];
        let text = row.get((cell.col - to.left) as usize % width).map_or("", String::as_str);
        let read = session.reader(cell).pasted(text);
        Ok((cell, read.map_err(|why| why.at(session.book().short_address(cell)))?))
    };
    to.cells().map(entry).collect()
}

/// `from` repeated over `to`, with its first cell at `corner`.
fn tiled(
    session: &Session,
    from: Area,
    to: Area,
    corner: Cell,
    values_only: bool,
) -> Result<Entries> {
    let (book, to) = (session.book(), within_use(session, from, to));
    ensure_few(to.cell_count())?;
    let entry = |cell: Cell| {
        let by = corner.offset_to(cell);
        let place = |by: i32, length: u32| by.rem_euclid(length as i32) as u32;
        let source = from.cell(place(by.rows, from.rows()), place(by.cols, from.cols()));
        let comes_with_formula =
            book.array_around(source).is_some_and(|it| from.contains(it.first()));
        let content = match book.formula_id(source) {
            Some(_) if !values_only => copied(&book.content(source), source, cell),
            None if !values_only && comes_with_formula => Content::Value(Value::Blank),
            _ => Content::Value(session.model.value(source).cloned().ok_or_else(|| {
                let source = book.short_address(source);
                Error::invalid(format!("Nothing was pasted, since {source} cannot be computed."))
            })?),
        };
        let format = (!values_only).then(|| book.number_format(source).to_owned());
        Ok((cell, Entered { content, format }))
    };
    to.cells().map(entry).collect()
}

/// Whole rows and columns are copied only as far as either sheet is in use.
fn within_use(session: &Session, from: Area, to: Area) -> Area {
    let extents = [from, to].map(|area| session.derived.survey.extents[area.sheet as usize]);
    [Lines::Rows, Lines::Columns].into_iter().fold(to, |to, lines| {
        let whole = (0, lines.limit() - 1);
        let last = extents.iter().flatten().map(|&area| lines.of(area).1).max().unwrap_or(0);
        if [from, to].map(|area| lines.of(area)) == [whole; 2] {
            lines.with(to, (0, last))
        } else {
            to
        }
    })
}

fn filled(session: &Session, from: Area, to: Area, continues: bool) -> Result<Entries> {
    let is_down = (from.left, from.right) == (to.left, to.right);
    if to.intersection(from) != Some(from) || !(is_down || from.rows() == to.rows()) {
        return Err(Error::invalid("A fill carries cells on along their rows or their columns."));
    }
    let mut entries = tiled(session, from, to, from.first(), false)?;
    entries.retain(|&cell, _| !from.contains(cell));
    let (from, to) = (within_use(session, from, from), within_use(session, from, to));
    let line = |area: Area, n| if is_down { area.column(n) } else { area.row(n) };
    for n in (0..if is_down { to.cols() } else { to.rows() }).filter(|_| continues) {
        let run: Vec<Cell> = line(from, n).cells().collect();
        let Some(series) = series::of(session.book(), &run) else { continue };
        for cell in line(to, n).cells() {
            let by = run[0].offset_to(cell);
            entries
                .entry(cell)
                .and_modify(|it| it.content = Content::Value(series(by.rows + by.cols)));
        }
    }
    Ok(entries)
}
