//! What a sheet has besides cells: widths, panes, merges, filters, validations, tables and pivot tables.

use crossfoot_formula::{BinaryOp, Position, Reference, as_typed};

use crate::file::xml::{Element, decode_escapes};
use crate::{Allowed, Area, Relation, SheetId, Source, Table, Validation, Workbook};

/// Widths are kept this far beyond the last column in use.
const SPARE_COLUMNS: u32 = 26;

/// Takes a child of the worksheet or the root of a related part, once the cells are stored.
pub fn read(book: &mut Workbook, sheet: SheetId, element: &Element) {
    let extent = |element: &Element| area(sheet, element.attribute("ref")?);
    match element.name.as_str() {
        "cols" => {
            for columns in element.children("col") {
                let hidden = (columns.flag("hidden") == Some(true)).then_some(0.0);
                let first = columns.number::<u32>("min").unwrap_or(1).saturating_sub(1);
                let end = columns.number("max").unwrap_or(0);
                set_widths(book, sheet, first..end, hidden.or_else(|| columns.number("width")));
            }
        }
        "sheetViews" => {
            if let Some(pane) = element.child("sheetView").and_then(|view| view.child("pane"))
                && pane.attribute("state").is_some_and(|state| state.starts_with("frozen"))
            {
                let count = |key| pane.number::<f64>(key).unwrap_or(0.0) as u32;
                book.sheets[sheet as usize].frozen =
                    Position::new(count("ySplit"), count("xSplit"));
            }
        }
        "mergeCells" => {
            book.sheets[sheet as usize]
                .merges
                .extend(element.children("mergeCell").filter_map(extent));
        }
        "autoFilter" if element.child("filterColumn").is_some() => {
            extent(element).into_iter().for_each(|area| set_filter(book, area));
        }
        // Rules that refer to other sheets are kept in an extension.
        "dataValidations" | "extLst" => {
            let rules = element.find_all("dataValidation");
            book.validations.extend(rules.into_iter().filter_map(|rule| validation(sheet, rule)));
        }
        "table" => {
            book.tables.extend(extent(element).and_then(|area| table(area, element)));
            element.children("autoFilter").for_each(|filter| read(book, sheet, filter));
        }
        "pivotTableDefinition" => {
            if let Some(area) = element.child("location").and_then(extent) {
                mark_inputs(book, area, Source::PivotTable);
            }
        }
        _ => {}
    }
}

pub fn area(sheet: SheetId, text: &str) -> Option<Area> {
    Reference::parse(text).map(|reference| Area::of_reference(sheet, &reference))
}

pub fn set_widths(
    book: &mut Workbook,
    sheet: SheetId,
    cols: std::ops::Range<u32>,
    width: Option<f64>,
) {
    let Some(width) = width.filter(|width| width.is_finite()) else { return };
    let cols = cols.start..cols.end.min(book.layout().width(sheet) + SPARE_COLUMNS);
    book.sheets[sheet as usize].column_widths.extend(cols.map(|col| (col, width)));
}

/// Counts the hidden rows under an active filter as filtered.
pub fn set_filter(book: &mut Workbook, area: Area) {
    let sheet = &mut book.sheets[area.sheet as usize];
    sheet.filtered_rows.extend(sheet.hidden_rows.range(area.top..=area.bottom));
}

/// Says of the constants in `area` that Excel calculated them.
pub fn mark_inputs(book: &mut Workbook, area: Area, source: Source) {
    let cells: Vec<_> = book.cells_in(area).filter(|&cell| book.is_input(cell)).collect();
    cells.into_iter().for_each(|cell| book.set(cell, source, book.value(cell).clone()));
}

fn table(area: Area, element: &Element) -> Option<Table> {
    let name = element.attribute("displayName").or_else(|| element.attribute("name"))?;
    let columns = element.list("tableColumns", "tableColumn");
    Some(Table {
        name: name.to_owned(),
        area,
        has_header: element.number("headerRowCount") != Some(0),
        has_totals: element.number("totalsRowCount").unwrap_or(0) > 0,
        columns: columns
            .map(|c| decode_escapes(c.attribute("name").unwrap_or("")).into())
            .collect(),
    })
}

fn validation(sheet: SheetId, rule: &Element) -> Option<Validation> {
    let formula = |name| rule.child(name).map_or("", |f| f.child("f").unwrap_or(f).text.as_str());
    let ranges = rule.attribute("sqref").or_else(|| Some(rule.child("sqref")?.text.as_str()))?;
    let areas: Vec<_> = ranges.split_whitespace().filter_map(|text| area(sheet, text)).collect();
    let operator = rule.attribute("operator").unwrap_or("between");
    let stops = matches!(rule.attribute("errorStyle"), None | Some("stop"));
    Some(Validation {
        allowed: allowed(
            rule.attribute("type")?,
            operator,
            formula("formula1"),
            formula("formula2"),
        )?,
        allows_blank: rule.flag("allowBlank") == Some(true),
        enforced: stops && rule.flag("showErrorMessage") == Some(true),
        areas: (!areas.is_empty()).then_some(areas)?,
    })
}

/// Takes the words of the file format.
pub fn allowed(kind: &str, operator: &str, first: &str, second: &str) -> Option<Allowed> {
    let typed = |formula: &str| (!formula.is_empty()).then(|| as_typed(&decode_escapes(formula)));
    let relation = || {
        let op = match operator {
            "between" => return Some(Relation::Between(typed(first)?, typed(second)?)),
            "notBetween" => return Some(Relation::NotBetween(typed(first)?, typed(second)?)),
            "equal" => BinaryOp::Equal,
            "notEqual" => BinaryOp::NotEqual,
            "lessThan" => BinaryOp::Less,
            "lessThanOrEqual" => BinaryOp::LessOrEqual,
            "greaterThan" => BinaryOp::Greater,
            "greaterThanOrEqual" => BinaryOp::GreaterOrEqual,
            _ => return None,
        };
        Some(Relation::Compare(op, typed(first)?))
    };
    match kind {
        "whole" => relation().map(Allowed::Whole),
        "decimal" | "date" | "time" => relation().map(Allowed::Decimal),
        "textLength" => relation().map(Allowed::TextLength),
        "list" => typed(first).map(Allowed::List),
        "custom" => typed(first).map(Allowed::Custom),
        _ => None,
    }
}
