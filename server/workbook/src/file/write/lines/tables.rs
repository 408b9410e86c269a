//! Tables and pivot tables.

use super::{Mover, edit_formula, rules};
use crate::file::write::markup::Tag;
use crate::{Area, Cell, LineChange, Lines, Table, same_name};

/// The headings of the columns that the change inserts into the table, as Excel names them.
pub fn new_columns(table: &Table, change: LineChange) -> Vec<String> {
    let gains = change.inserts && change.lines == Lines::Columns && change.cuts(table.area);
    let names = (1..).map(|n: u32| format!("Column{n}"));
    let unused = names.filter(|name| !table.columns.iter().any(|own| same_name(own, name)));
    unused.take(if gains { change.count as usize } else { 0 }).collect()
}

pub fn table(root: &mut Tag, mover: Mover) {
    let name = root.value("displayName").or_else(|| root.value("name")).unwrap_or_default();
    let Some(old) = mover.book.table(&name) else { return };
    let change = mover.change;
    let Some(area) = change.area(old.area) else { return };
    let has_totals = old.has_totals && change.area(old.area.row(old.area.rows() - 1)).is_some();
    let new = Table { area, has_totals, ..old.clone() };
    mover.root(root);
    if area != old.area {
        root.set("ref", area.reference());
        if let Some(filter) = root.child("autoFilter") {
            let bottom = area.bottom.saturating_sub(u32::from(has_totals));
            filter.set("ref", Area { bottom, ..area }.reference());
        }
    }
    if has_totals != old.has_totals {
        root.unset("totalsRowCount");
    }
    let Some(list) = root.child("tableColumns") else { return };
    let mut id = list.children().filter_map(|it| it.number("id")).max().unwrap_or(0);
    let (added, mut cols) = (new_columns(old, change), old.area.left..);
    list.replace_children(|mut column| {
        let col = cols.next().unwrap_or_default();
        if change.cell(Cell { col, ..old.area.first() }).is_none() && change.lines == Lines::Columns
        {
            return Vec::new();
        }
        column_formula(&mut column, col, (old, &new), mover);
        let names = added.iter().filter(|_| col + 1 == change.first);
        let following: Vec<Tag> = names
            .map(|name| {
                id = id.saturating_add(1);
                column.emptied().set("id", id).set("name", name).clone()
            })
            .collect();
        std::iter::once(column).chain(following).collect()
    });
    list.set("count", area.cols());
}

/// It is written for the first row of data, which may be among those deleted.
fn column_formula(column: &mut Tag, col: u32, (old, new): (&Table, &Table), mover: Mover) {
    let Some(stored) = column.child("calculatedColumnFormula") else { return };
    let Some((before, after)) = old.data().zip(new.data()) else { return };
    let cells = (before.top..=before.bottom).rev().map(|row| Cell::new(before.sheet, row, col));
    let Some((was, is)) = cells.filter_map(|it| Some((it, mover.change.cell(it)?))).next() else {
        return;
    };
    edit_formula(stored, |text| {
        let there = mover.formula(&rules::copied(text, Cell { row: before.top, ..was }, was));
        rules::copied(&there, is, Cell { row: after.top, ..is })
    });
}

pub fn pivot(root: &mut Tag, mover: Mover) {
    if let Some(location) = root.child("location").filter(|_| mover.is_home()) {
        mover.keeps_cells(location, "ref");
    }
}

/// The cells that a pivot table is refreshed from.
pub fn pivot_source(tag: &mut Tag, mover: Mover) {
    let is_source = (tag.is("worksheetSource") || tag.is("rangeSet")) && tag.get("r:id").is_none();
    let sheet = tag.value("sheet").and_then(|name| mover.book.sheet_id(&name));
    if is_source && sheet == Some(mover.change.sheet) {
        Mover { home: sheet, ..mover }.keeps_cells(tag, "ref");
    }
    tag.children().for_each(|child| pivot_source(child, mover));
}
