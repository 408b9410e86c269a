//! Puts new contents into cells of an uploaded workbook, as one action.

use std::collections::BTreeMap;

use crossfoot_formula::shift;
use crossfoot_workbook::{Area, Cell, Content, Definition, Mode, Table, Value, Workbook};

use crate::english::grouped;
use crate::error::{Error, ProblemCode, Result};
use crate::facts::{Action, Reformat, Rewrite};
use crate::input::posted;
use crate::input::typed::Entered;
use crate::live::{Edit, Session};
use crate::stored::DefinitionChange;
use crate::wire::Host;

/// How many cells one action may change, or one copy hold.
const MOST_CELLS: u64 = 250_000;

pub type Entries = BTreeMap<Cell, Entered>;

pub fn ensure_few(cells: u64) -> Result<()> {
    if cells <= MOST_CELLS {
        return Ok(());
    }
    let (cells, most) = (grouped(cells), grouped(MOST_CELLS));
    let message = format!("That is {cells} cells, and the limit is {most} at a time.");
    Err(Error::new(ProblemCode::TooLarge, message))
}

/// The content of `from` as it reads when copied to `to`.
pub fn copied(content: &Content, from: Cell, to: Cell) -> Content {
    match content {
        Content::Formula(text) => Content::Formula(shift(text, from.offset_to(to))),
        value => value.clone(),
    }
}

pub fn put(session: &mut Session, label: String, mut entries: Entries) -> Result<()> {
    session.require(Host::Browser)?;
    let book = session.book();
    let grown = book.tables.iter().filter_map(|table| grow(book, table, &mut entries));
    let mut definitions = DefinitionChange::all_to(book, &grown.collect::<Vec<_>>());
    definitions.retain(|change| change.result(book).is_ok());

    let (mut rewrites, mut formats, mut guarded) = (Vec::new(), Vec::new(), Vec::new());
    for (&cell, Entered { content: after, format }) in &entries {
        let is_freed = is_freed(book, cell, &entries);
        let before = if is_freed { Content::Value(Value::Blank) } else { book.content(cell) };
        let format = format.as_ref().filter(|&code| code != book.number_format(cell));
        if (before != *after || format.is_some()) && !is_freed {
            guarded.push(cell);
        }
        if before != *after {
            rewrites.push(Rewrite { cell, before, after: after.clone() });
        }
        let before = book.number_format(cell).to_owned();
        formats.extend(format.map(|after| Reformat { cell, before, after: after.clone() }));
    }
    if rewrites.is_empty() && formats.is_empty() {
        return Ok(());
    }
    session.ensure_all_editable(&guarded)?;
    ensure_unmerged(book, &rewrites)?;
    let cells = rewrites.iter().map(|it| it.cell).chain(formats.iter().map(|it| it.cell));
    if !Edit::of(cells.map(|cell| (cell, Content::Value(Value::Blank)))).fits(book) {
        return Err(posted::too_many_cells());
    }
    session.perform(Action { label, rewrites, formats, definitions, ..Action::default() });
    Ok(())
}

/// Whether the cell is filled by an array formula that lets go of it. Clearing a spilled cell alone
/// does nothing, as in Excel.
fn is_freed(book: &Workbook, cell: Cell, entries: &Entries) -> bool {
    let Some(anchor) = book.array_around(cell).map(Area::first).filter(|&it| it != cell) else {
        return false;
    };
    let new = |cell| entries.get(&cell).map(|it| &it.content);
    let new_anchor = new(anchor).filter(|&it| *it != book.content(anchor));
    match book.mode_for(anchor) {
        Mode::Dynamic => new_anchor.is_some() || new(cell) == Some(&Content::Value(Value::Blank)),
        _ => matches!(new_anchor, Some(Content::Value(_))),
    }
}

/// A value in any but the first of merged cells would count in totals, and never show.
fn ensure_unmerged(book: &Workbook, rewrites: &[Rewrite]) -> Result<()> {
    let filled = || rewrites.iter().filter(|it| it.after != Content::Value(Value::Blank));
    let Some(hull) = filled().map(|it| Area::from(it.cell)).reduce(Area::hull) else {
        return Ok(());
    };
    let hides =
        |merge: &&Area| filled().any(|it| merge.contains(it.cell) && it.cell != merge.first());
    let merges = book.sheets[hull.sheet as usize].merges.iter();
    merges.filter(|merge| merge.intersection(hull).is_some()).find(hides).map_or(Ok(()), |merge| {
        let merge = book.short_address(*merge);
        Err(Error::invalid(format!("Nothing was changed, since the cells {merge} are merged.")))
    })
}

/// A table takes in the empty rows below it as they are filled, and gives them its formulas.
fn grow(book: &Workbook, table: &Table, entries: &mut Entries) -> Option<Definition> {
    let merges = &book.sheets[table.area.sheet as usize].merges;
    let is_new = |row: &Area| {
        entries
            .range(row.first()..=row.last())
            .any(|(_, it)| it.content != Content::Value(Value::Blank))
            && book.cells_in(*row).next().is_none()
            && merges.iter().all(|merge| merge.intersection(*row).is_none())
    };
    let rows = (table.area.rows()..).map(|n| table.area.row(n)).take_while(is_new);
    let added = rows.reduce(Area::hull).filter(|_| !table.has_totals)?;
    let grown = Definition::Table(Table { area: table.area.hull(added), ..table.clone() });
    DefinitionChange::to(book, &grown)?.result(book).ok()?;
    for (cell, model) in calculated_cells(book, table, added) {
        let format = Some(book.number_format(model).to_owned());
        let content = copied(&book.content(model), model, cell);
        entries.entry(cell).or_insert(Entered { content, format });
    }
    Some(grown)
}

/// Each cell of `added` in a calculated column of the table, with a cell that has its formula. Such
/// a column has one formula in most of its other rows.
pub fn calculated_cells(book: &Workbook, table: &Table, added: Area) -> Vec<(Cell, Cell)> {
    let Some(data) = table.data() else { return Vec::new() };
    let column = |n| {
        let others = || data.column(n).cells().filter(|&cell| !added.contains(cell));
        let mut copies = BTreeMap::new();
        for (cell, shape) in others().filter_map(|cell| Some((cell, book.shape(cell)?))) {
            copies.entry(shape).or_insert((0, cell)).0 += 1;
        }
        let (_, model) = copies.into_values().find(|&(count, _)| 2 * count > others().count())?;
        Some(added.column(n).cells().map(move |cell| (cell, model)))
    };
    (0..data.cols()).filter_map(column).flatten().collect()
}
