//! Writes a copy of an .xlsx or .xlsm file in which only what differs is touched.

mod cells;
mod lines;
mod markup;
mod new_sheet;
mod parts;
mod sheet;
mod stored;
mod styles;
mod table;

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashMap;

use super::xlsx::{Outline, defined_name};
use super::xml::decode_escapes;
use super::{FileFormat, ReadError, read};
use crate::{Area, Cell, Mode, Source, Workbook};
use cells::CellWriter;
pub use lines::with_lines;
use markup::Tag;
pub use new_sheet::{NewSheet, with_new_sheet};
use parts::Parts;
use styles::Styles;
use table::TableWriter;

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum WriteError {
    #[error("only .xlsx and .xlsm files can be written; save the workbook as one and try again")]
    Format,
    #[error("{0} is the heading of a table's column; change it in Excel, which renames the column")]
    TableHeading(String),
    #[error("{cell} is part of {block}, and Excel does not let one cell of that be changed")]
    PartOfBlock { cell: String, block: &'static str },
    #[error("the table {table} would {why}; resize it in Excel")]
    TableExtent { table: String, why: &'static str },
    #[error("the workbook's sheets, names or tables are no longer those of its file")]
    OtherOutline,
    /// Why rows or columns cannot be inserted or deleted there.
    #[error("{0}")]
    Lines(String),
    #[error(transparent)]
    Read(#[from] ReadError),
    #[error("the copy cannot be packed: {0}")]
    Packing(String),
}

/// How a cell differs from the file.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Change {
    /// An input, a saved result or a number format; any formula stays.
    Value,
    Formula,
}

/// Whether [`write_copy`] will take something typed into `cell` of `book`, which was read from
/// `original`. It unpacks no sheet, so it can be asked at every edit.
pub fn check_writable(original: &[u8], book: &Workbook, cell: Cell) -> Result<(), WriteError> {
    match FileFormat::of(original)? {
        FileFormat::Xlsx => check_typing(book, cell),
        _ => Err(WriteError::Format),
    }
}

/// The part of [`check_writable`] that depends on the cell.
pub fn check_typing(book: &Workbook, cell: Cell) -> Result<(), WriteError> {
    if book.tables.iter().any(|table| table.has_header && table.area.row(0).contains(cell)) {
        return Err(WriteError::TableHeading(book.address(cell)));
    }
    let is_fixed = |block: Area| book.mode_for(block.first()) == Mode::Array;
    let block = match book.source(cell) {
        Source::DataTable => "a data table",
        Source::PivotTable => "a pivot table",
        Source::ArrayPart(_) if book.array_around(cell).is_some_and(is_fixed) => "an array formula",
        _ => return Ok(()),
    };
    Err(WriteError::PartOfBlock { cell: book.address(cell), block })
}

/// The file `original` with what `edited` holds: its formulas, its inputs, its number formats,
/// its array blocks, its values as the saved ones, the targets of its names and the extents of its tables. A calculated
/// cell whose value is blank is left for Excel to calculate on opening. Parts in which nothing
/// changes are copied as they are.
pub fn write_copy(original: &[u8], edited: &Workbook) -> Result<Vec<u8>, WriteError> {
    let mut parts = Parts::of(original)?;
    let old = read(original)?;
    let counts = |book: &Workbook| (book.sheets.len(), book.names.len(), book.tables.len());
    if counts(&old) != counts(edited) {
        return Err(WriteError::OtherOutline);
    }
    let changes = changes(&old, edited);
    for (&cell, &change) in &changes {
        // Typing over the first cell of an array formula removes the whole of it.
        let is_freed = |block: Area| edited.array_around(block.first()) != Some(block);
        let is_typed = change == Change::Formula || old.is_input(cell);
        if is_typed && !old.array_around(cell).is_some_and(is_freed) {
            check_typing(&old, cell)?;
        }
    }

    let outline = Outline::read(&mut parts.package)?;
    let cells = CellWriter::new(&old, edited, Styles::of(&mut parts, &outline)?);
    for (sheet, (_, part)) in old.sheet_ids().zip(outline.sheets()) {
        let Some(part) = part else { continue };
        let whole = Area::whole_sheet(sheet);
        let own: Vec<_> =
            changes.range(whole.first()..=whole.last()).map(|(c, k)| (*c, *k)).collect();
        if !own.is_empty() {
            parts.edit(part, |text| sheet::patch(text, sheet, &own, &cells).map(Some))?;
        }
        update_tables(&mut parts, part, &cells)?;
    }
    cells.styles.write(&mut parts, &outline)?;
    if old.names != edited.names {
        parts.edit_root(&outline.part, |root| update_names(root, &outline, edited))?;
    }
    // The chain lists every formula cell, and Excel rebuilds one that is missing.
    let chain = outline.relationships.iter().find(|link| link.kind == "calcChain");
    if let Some(chain) = chain.filter(|_| changes.values().any(|&kind| kind == Change::Formula)) {
        parts.remove(&outline.part, chain)?;
    }
    if changes.keys().any(|&cell| !edited.is_input(cell) && edited.value(cell).is_blank()) {
        parts.edit_root(&outline.part, ask_for_recalculation)?;
    }
    parts.pack()
}

fn update_tables(parts: &mut Parts, sheet: &str, cells: &CellWriter) -> Result<(), WriteError> {
    for link in parts.package.relationships(sheet)?.iter().filter(|link| link.kind == "table") {
        let stored = parts.package.element(&link.part)?.unwrap_or_default();
        let name = stored.attribute("displayName").or_else(|| stored.attribute("name"));
        let Some(old) = name.and_then(|name| cells.old.table(name)) else { continue };
        let new = cells.book.table(&old.name).ok_or(WriteError::OtherOutline)?;
        if stored.attribute("tableType").is_some_and(|kind| kind != "worksheet")
            && old.columns != new.columns
        {
            let why = "have other columns than the query that fills it";
            return Err(WriteError::TableExtent { table: old.name.clone(), why });
        }
        let table = TableWriter { cells, old, new };
        table.check()?;
        parts.edit_root(&link.part, |root| table.update(root))?;
    }
    Ok(())
}

fn update_names(root: &mut Tag, outline: &Outline, edited: &Workbook) {
    let Some(list) = root.child("definedNames") else { return };
    let tags = list.children().filter(|tag| tag.is("definedName"));
    for (tag, stored) in tags.zip(outline.root.list("definedNames", "definedName")) {
        let name = decode_escapes(stored.attribute("name").unwrap_or_default());
        if let Some(old) =
            defined_name(&name, stored.number("localSheetId"), &decode_escapes(&stored.text))
            && let Some(new) = edited.names.find(&old.name, old.scope)
            && new.formula != old.formula
        {
            tag.set_text(cells::escape(&stored::name_as_stored(edited, new.scope, &new.formula)));
        }
    }
}

fn changes(old: &Workbook, new: &Workbook) -> BTreeMap<Cell, Change> {
    // Two formulas that read alike in one cell do so in every cell.
    let mut alike = FxHashMap::default();
    let mut same_formula = |cell| match (old.source(cell), new.source(cell)) {
        (Source::Formula(a), Source::Formula(b)) => {
            let text = || old.formula_text(cell) == new.formula_text(cell);
            *alike.entry((a, b)).or_insert_with(text)
                && old.array_around(cell) == new.array_around(cell)
        }
        (Source::Formula(_), _) | (_, Source::Formula(_)) => false,
        (Source::ArrayPart(_), Source::ArrayPart(_)) => true,
        (a, b) => a == b,
    };
    let is_reformatted = |cell: Cell| old.number_format(cell) != new.number_format(cell);
    let slots = (0..new.layout().slot_count()).map(|slot| new.layout().cell(slot));
    let reformatted = slots.filter(|&cell| is_reformatted(cell));
    let cells: BTreeSet<Cell> = old.cells().chain(new.cells()).chain(reformatted).collect();
    let change = |cell| match same_formula(cell) {
        true => (old.value(cell) != new.value(cell) || is_reformatted(cell))
            .then_some((cell, Change::Value)),
        false => Some((cell, Change::Formula)),
    };
    cells.into_iter().filter_map(change).collect()
}

fn ask_for_recalculation(workbook: &mut Tag) {
    const EARLIER: [&str; 4] = ["sheets", "functionGroups", "externalReferences", "definedNames"];
    let settings = match workbook.child("calcPr") {
        Some(settings) => settings,
        None => workbook.add("calcPr", |child| EARLIER.iter().any(|name| child.is(name))),
    };
    settings.set("fullCalcOnLoad", 1);
}
