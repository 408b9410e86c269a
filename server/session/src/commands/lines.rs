//! Inserts or deletes rows or columns of an uploaded workbook. The change is made to the file, and
//! the workbook is read from that, so what is shown and what is downloaded cannot differ.

use crossfoot_calc::Model;
use crossfoot_formula::{Expr, ExprKind, column_name};
use crossfoot_workbook::{
    Area, Cell, Content, ErrorKind, LineChange, Lines, Source, Value, Workbook, WriteError,
    with_lines, write_copy,
};

use super::entries::{calculated_cells, copied};
use crate::error::{Error, Result};
use crate::facts::Action;
use crate::formats::copy;
use crate::input;
use crate::live::Session;
use crate::wire::{Along, Host, LinesEdit, LinesEditKind, convert};

/// These can give another result when cells only move.
const OF_PLACES: [&str; 7] =
    ["ROW", "COLUMN", "OFFSET", "INDIRECT", "ADDRESS", "CELL", "FORMULATEXT"];

/// The review as it is now is kept under the number `kept_as`, for undo.
pub(crate) fn edit(session: &mut Session, request: &LinesEdit, kept_as: u32) -> Result<()> {
    session.require(Host::Browser)?;
    session.ensure_no_trial()?;
    let change = checked(session.book(), request)?;
    let refusal = |why: WriteError| Error::invalid(format!("Nothing was changed: {why}."));
    let edited = match session.is_edited {
        true => &write_copy(&session.file, &copy::with_results(&session.model)).map_err(refusal)?,
        false => &session.file,
    };
    let moved = with_lines(edited, change).map_err(refusal)?;
    let read = |file: &[u8]| input::read_workbook(&session.header.name, file);
    let results = recalculated(read(&moved)?, &session.model, change);
    let file = write_copy(&moved, &results).map_err(refusal)?;
    let model = Model::new(read(&file)?, session.model.pins());
    let (label, lines) = (label(session.book(), change), Some(request.clone()));
    session.change_lines(change, file, model, kept_as);
    session.facts.record(Action { label, lines, version: Some(kept_as), ..Action::default() });
    Ok(())
}

fn checked(book: &Workbook, request: &LinesEdit) -> Result<LineChange> {
    let &LinesEdit { kind, ref sheet, along, first, count } = request;
    let lines = if along == Along::Rows { Lines::Rows } else { Lines::Columns };
    if count == 0 || count >= lines.limit() || first > lines.limit() - count {
        return Err(Error::invalid(
            "Select some rows or columns of the sheet, and not all of them.",
        ));
    }
    let inserts = kind == LinesEditKind::Insert;
    Ok(LineChange { sheet: convert::sheet(book, sheet)?, lines, first, count, inserts })
}

/// `Insert row 5`, `Delete columns B to D of Pay`.
fn label(
    book: &Workbook,
    LineChange { sheet, lines, first, count, inserts }: LineChange,
) -> String {
    let (noun, [first, last]) = match (lines, [first, first + count - 1]) {
        (Lines::Rows, ends) => ("row", ends.map(|row| (row + 1).to_string())),
        (Lines::Columns, ends) => ("column", ends.map(column_name)),
    };
    let what =
        if count == 1 { format!("{noun} {first}") } else { format!("{noun}s {first} to {last}") };
    let place = if book.sheets.len() > 1 {
        format!(" of {}", book.sheet_name(sheet))
    } else {
        String::new()
    };
    format!("{} {what}{place}", if inserts { "Insert" } else { "Delete" })
}

/// `book`, which is the workbook of `old` after the change, with new results as its saved values.
fn recalculated(mut book: Workbook, old: &Model, change: LineChange) -> Workbook {
    // A result that only Excel has, or that an iteration starts from, stands unless it is affected.
    let affected = old.downstream(old.computed().iter().filter(|&it| is_affected(old, it, change)));
    for was in old.computed().iter() {
        let Some(cell) = change.cell(was) else { continue };
        let source = book.source(cell);
        let is_calculated =
            matches!(source, Source::Formula(_) | Source::ArrayPart(_) | Source::DataTable);
        let anchor = old.workbook().array_around(was).map_or(was, Area::first);
        let stands =
            !affected.contains(was) && (old.opaque(anchor).is_some() || old.is_tangled(was));
        if is_calculated && !stands {
            book.set(cell, source, Value::Blank);
        }
    }
    if change.inserts && change.lines == Lines::Rows {
        fill_tables(&mut book, change);
    }
    let model = Model::new(book, old.pins());
    let mut book = model.workbook().clone();
    for cell in model.computed().iter() {
        // A file holds #SPILL! and the like as #VALUE!, which would pass for Excel's result.
        let can_be_saved =
            |it: &&Value| it.as_error().is_none_or(|it| it <= ErrorKind::GettingData);
        let value = model.value(cell).filter(can_be_saved).cloned();
        book.set(cell, book.source(cell), value.unwrap_or_default());
    }
    book
}

fn is_affected(model: &Model, cell: Cell, change: LineChange) -> bool {
    let asks_for_place = |it: &Expr| matches!(&it.kind, ExprKind::Call { name, .. } if OF_PLACES.contains(&name.as_str()));
    let tree = model.workbook().formula(cell).and_then(|formula| formula.syntax.as_ref().ok());
    let is_changed = |area: Area| {
        let is_whole =
            area.sheet == change.sheet && change.lines.of(area) == (0, change.lines.limit() - 1);
        is_whole || change.cuts(area) || change.area(area).is_none()
    };
    model.precedents(cell).any(is_changed)
        || tree.is_some_and(|tree| tree.walk().any(asks_for_place))
}

/// Rows that are inserted into a table get the formulas of its calculated columns.
fn fill_tables(book: &mut Workbook, change: LineChange) {
    for table in book.tables.clone() {
        let Some(added) = table.data().and_then(|data| data.intersection(change.block())) else {
            continue;
        };
        for (cell, model) in calculated_cells(book, &table, added) {
            if let Content::Formula(text) = copied(&book.content(model), model, cell) {
                book.set_formula(cell, &text, book.mode_for(model), Value::Blank);
            }
        }
    }
}
