//! The changes of rows and columns that Excel refuses, and those that a copy could not keep right.

use crossfoot_formula::{Expr, ExprKind, parse};
use rustc_hash::FxHashSet;

use super::WriteError;
use crate::file::package::Package;
use crate::file::xlsx::{Outline, features};
use crate::{Area, LineChange, Lines, Mode, Source, Table, Workbook, same_name};

fn refuse(why: impl Into<String>) -> Result<(), WriteError> {
    Err(WriteError::Lines(why.into()))
}

pub fn of_cells(book: &Workbook, change: LineChange) -> Result<(), WriteError> {
    for cell in book.cells_in(Area::whole_sheet(change.sheet)) {
        if change.inserts && change.cell(cell).is_none() {
            return refuse(format!("it would push {} off the sheet", book.address(cell)));
        }
        let is_fixed = |block: &Area| book.mode_for(block.first()) == Mode::Array;
        if let Some(block) = book.array_around(cell).filter(|&it| change.cuts(it)).filter(is_fixed)
        {
            let block = book.address(block);
            return refuse(format!("it would change part of the array formula in {block}"));
        }
        let is_known = || book.data_tables().iter().any(|table| table.area.contains(cell));
        if book.source(cell) == Source::DataTable && !is_known() {
            return refuse(format!("the data table at {} has lost an input", book.address(cell)));
        }
    }
    for table in book.data_tables().iter().filter(|table| change.area(table.area).is_some()) {
        let (area, mut inputs) =
            (table.area, table.row_input.into_iter().chain(table.column_input));
        let with_edges = Area { top: area.top - 1, left: area.left - 1, ..area };
        if change.cuts(with_edges) || inputs.any(|input| change.cell(input).is_none()) {
            let area = book.address(area);
            return refuse(format!("it would change part of the data table in {area}"));
        }
    }
    book.tables.iter().try_for_each(|table| of_table(book, table, change))
}

fn of_table(book: &Workbook, table: &Table, change: LineChange) -> Result<(), WriteError> {
    let name = &table.name;
    if change.area(table.area).is_none() {
        return refuse(format!("it would delete the whole table {name}, which needs Excel"));
    }
    if table.has_header && change.area(table.area.row(0)).is_none() {
        return refuse(format!("it would delete the headings of the table {name}"));
    }
    if table.data().is_some_and(|data| change.area(data).is_none()) {
        return refuse(format!("it would leave the table {name} without a row of data"));
    }
    let columns = (0..table.area.cols()).zip(&table.columns);
    let lost = columns.filter(|&(n, _)| change.area(table.area.column(n)).is_none());
    for (_, column) in lost {
        if let Some(user) = user_of(book, table, column, change) {
            return refuse(format!("{user} uses the column {column} of the table {name}"));
        }
    }
    Ok(())
}

/// A formula or a name that outlives the change, and names this column.
fn user_of(book: &Workbook, table: &Table, column: &str, change: LineChange) -> Option<String> {
    let names_it = |tree: &Expr, is_inside: bool| {
        tree.walk().any(|expr| {
            let ExprKind::Table(used) = &expr.kind else { return false };
            used.table.as_ref().map_or(is_inside, |name| same_name(name, &table.name))
                && used.columns.iter().any(|(a, b)| same_name(a, column) || same_name(b, column))
        })
    };
    let mut seen = FxHashSet::default();
    let cell = book.formula_cells().filter(|&cell| change.cell(cell).is_some()).find(|&cell| {
        let is_inside = table.area.contains(cell);
        let tree = book.formula(cell).and_then(|formula| formula.syntax.as_ref().ok());
        seen.insert((book.formula_id(cell), is_inside))
            && tree.is_some_and(|tree| names_it(tree, is_inside))
    });
    cell.map(|cell| book.address(cell)).or_else(|| {
        let mut names = book.names.iter();
        let name = names.find(|it| parse(&it.formula).is_ok_and(|tree| names_it(&tree, false)))?;
        Some(format!("the name {}", name.name))
    })
}

pub fn of_parts(
    package: &mut Package,
    outline: &Outline,
    book: &Workbook,
    change: LineChange,
) -> Result<(), WriteError> {
    let Some(sheet) = outline.sheets().nth(change.sheet as usize).and_then(|(_, part)| part) else {
        return refuse("this sheet has no cells");
    };
    let links = package.relationships(sheet)?;
    for link in outline.relationships.iter().chain(&links) {
        let what = match link.kind.as_str() {
            "revisionHeaders" => "tracked changes",
            "xlMacrosheet" | "xlIntlMacrosheet" => "an Excel 4 macro sheet",
            "tableSingleCells" => "cells that are mapped to XML",
            "namedSheetView" => "named sheet views",
            _ => continue,
        };
        return refuse(format!("the workbook has {what}, which only Excel can keep in step"));
    }
    let extent = |text: Option<&str>| features::area(change.sheet, text?);
    for pivot in package.related(&links, "pivotTable")? {
        let area = extent(pivot.child("location").and_then(|it| it.attribute("ref")));
        if let Some(area) = area.filter(|&it| change.cuts(it) || change.area(it).is_none()) {
            return refuse(format!("it would change the pivot table in {}", book.address(area)));
        }
    }
    for cache in package.related(&outline.relationships, "pivotCacheDefinition")? {
        for source in cache.find_all("worksheetSource") {
            let is_here = source.attribute("id").is_none()
                && source.attribute("sheet").and_then(|it| book.sheet_id(it)) == Some(change.sheet);
            if is_here
                && extent(source.attribute("ref")).is_some_and(|it| change.area(it).is_none())
            {
                return refuse("it would delete all the data of a pivot table");
            }
        }
    }
    let has_slicers = links.iter().any(|link| link.kind == "slicer");
    for table in package.related(&links, "table")? {
        let is_cut = extent(table.attribute("ref")).is_some_and(|area| change.cuts(area));
        let is_queried = table.attribute("tableType").is_some_and(|kind| kind != "worksheet");
        if is_cut
            && change.lines == Lines::Columns
            && (is_queried || has_slicers && !change.inserts)
        {
            let name = table.attribute("displayName").unwrap_or_default();
            return refuse(format!(
                "a query or a slicer depends on the columns of the table {name}"
            ));
        }
    }
    Ok(())
}
