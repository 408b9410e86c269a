//! All that this crate takes from `excelerate`: .xls, .xlsb and .ods files, and built-in formats.

use std::panic::catch_unwind;

use crossfoot_formula::Position;
use excelerate::model::{
    CellValue, PaneState, SheetVisibility, Spreadsheet, ValidationErrorStyle, Worksheet,
};
use excelerate::shared::date::Epoch;
use excelerate::style::format;
use excelerate::{CellRef, Error, Range, reader};

use crate::file::set_arrays;
use crate::file::xlsx::{defined_name, features};
use crate::{
    Area, Cell, DateSystem, ErrorKind, FileFormat, Mode, ReadError, SheetId, Validation, Value,
    Workbook,
};

pub fn built_in_format(id: u16) -> &'static str {
    format::builtin_code(id)
}

pub fn read(bytes: &[u8], format: FileFormat) -> Result<Workbook, ReadError> {
    let source = catch_unwind(|| match format {
        FileFormat::Xls => reader::read_xls_from(bytes),
        FileFormat::Ods => reader::read_ods_from(std::io::Cursor::new(bytes)),
        FileFormat::Xlsb | FileFormat::Xlsx => reader::read_xlsb_from(std::io::Cursor::new(bytes)),
    });
    match source.map_err(|_| ReadError::damaged("its records make no sense"))? {
        Ok(source) => convert(&source),
        Err(Error::Encrypted(_) | Error::WrongPassword) => Err(ReadError::PasswordProtected),
        Err(Error::Xls(why)) if why.contains("encrypted") => Err(ReadError::PasswordProtected),
        Err(error) => Err(ReadError::damaged(error)),
    }
}

fn convert(source: &Spreadsheet) -> Result<Workbook, ReadError> {
    let mut book = Workbook::default();
    if source.epoch == Epoch::Mac1904 {
        book.settings.dates = DateSystem::From1904;
    }
    for sheet in source.sheets() {
        let id = book.add_sheet(sheet.title());
        convert_cells(&mut book, id, source, sheet)?;
        convert_features(&mut book, id, sheet);
    }
    let names = source.defined_names.iter().filter_map(|name| {
        defined_name(&name.name, name.sheet.map(|sheet| sheet as SheetId), &name.formula)
    });
    book.names = names.collect();
    Ok(book)
}

fn convert_cells(
    book: &mut Workbook,
    id: SheetId,
    source: &Spreadsheet,
    sheet: &Worksheet,
) -> Result<(), ReadError> {
    for (at, stored) in sheet.iter() {
        let (cell, saved) = (cell(id, at), value(&stored.value));
        if !book.layout().has_room_for(cell.into()) {
            return Err(ReadError::TooManyCells);
        }
        if let Some(style) = source.styles.get(stored.style) {
            book.set_number_format(cell, style.number_format.code());
            if style.font.bold && !saved.is_blank() {
                book.sheets[id as usize].bold.insert(cell.position());
            }
            if style.alignment.wrap_text && saved.as_number().is_none() {
                book.sheets[id as usize].wrapped.insert(cell.position());
            }
        }
        match &stored.value {
            CellValue::Formula { formula, .. } => {
                book.set_formula(cell, formula, Mode::Scalar, saved);
            }
            _ => book.set_value(cell, saved),
        }
    }
    let mut arrays = Vec::new();
    for area in sheet.array_formulas.iter().map(|range| area(id, range)) {
        let Some(text) = book.formula_text(area.first()) else { continue };
        book.set_formula(area.first(), &text, Mode::Array, book.value(area.first()).clone());
        arrays.push(area);
    }
    set_arrays(book, &arrays)
}

fn convert_features(book: &mut Workbook, id: SheetId, sheet: &Worksheet) {
    let target = &mut book.sheets[id as usize];
    target.hidden = sheet.visibility != SheetVisibility::Visible;
    target.merges = sheet.merges.iter().map(|range| area(id, range)).collect();
    if let Some(pane) = sheet.view.pane.as_ref().filter(|pane| pane.state != PaneState::Split) {
        target.frozen = Position::new(pane.y_split, pane.x_split);
    }
    let hidden = sheet.rows.iter().filter(|(_, properties)| properties.hidden);
    target.hidden_rows = hidden.map(|(row, _)| row.index()).collect();
    for run in &sheet.columns {
        let width = if run.hidden { Some(0.0) } else { run.width };
        features::set_widths(book, id, run.first.index()..run.last.index() + 1, width);
    }
    if let Some(filter) = sheet.auto_filter.as_ref().filter(|filter| !filter.columns.is_empty()) {
        features::set_filter(book, area(id, &filter.range));
    }
    let rules = sheet.data_validations.iter().filter(|rule| !rule.sqref.is_empty());
    book.validations.extend(rules.filter_map(|rule| {
        let (kind, operator) = (rule.kind.as_str(), rule.operator.as_str());
        Some(Validation {
            areas: rule.sqref.iter().map(|range| area(id, range)).collect(),
            allowed: features::allowed(kind, operator, &rule.formula1, &rule.formula2)?,
            allows_blank: rule.allow_blank,
            enforced: rule.show_error_message && rule.error_style == ValidationErrorStyle::Stop,
        })
    }));
}

fn value(stored: &CellValue) -> Value {
    match stored {
        CellValue::Number(number) => (*number).into(),
        CellValue::Bool(truth) => (*truth).into(),
        CellValue::Error(error) => {
            ErrorKind::parse(error.as_str()).unwrap_or(ErrorKind::Value).into()
        }
        CellValue::Formula { cached, .. } => cached.as_deref().map_or(Value::Blank, value),
        other => other.plain_text().map_or(Value::Blank, Value::from),
    }
}

fn cell(sheet: SheetId, at: CellRef) -> Cell {
    Cell::new(sheet, at.row.index(), at.col.index())
}

fn area(sheet: SheetId, range: &Range) -> Area {
    Area::spanning(cell(sheet, range.start), cell(sheet, range.end))
}
