//! The cells of one sheet.

use crossfoot_formula::ErrorKind;
use quick_xml::events::BytesStart;
use rustc_hash::FxHashMap;

use super::Shared;
use super::features::{area, mark_inputs};
use super::iso_date;
use super::scan::{Item, Kind, Role, StoredCell, scan};
use crate::file::xml::{self, Element};
use crate::file::{ReadError, set_arrays};
use crate::{Area, Cell, DataTable, FormulaId, Mode, SheetId, Source, Value, Workbook};

struct SheetReader<'a> {
    book: &'a mut Workbook,
    sheet: SheetId,
    shared: &'a Shared,
    groups: FxHashMap<u32, FormulaId>,
    /// Copies met before the cell that stores their group's text.
    early_copies: Vec<(Cell, u32, Value)>,
    arrays: Vec<Area>,
    data_tables: Vec<(Area, Option<DataTable>)>,
}

/// Stores the sheet's cells, and returns its other elements.
pub fn read(
    book: &mut Workbook,
    sheet: SheetId,
    text: &str,
    shared: &Shared,
) -> Result<Vec<Element>, ReadError> {
    let mut reader = SheetReader {
        book,
        sheet,
        shared,
        groups: FxHashMap::default(),
        early_copies: Vec::new(),
        arrays: Vec::new(),
        data_tables: Vec::new(),
    };
    let (mut others, mut unreadable, mut is_full) = (Vec::new(), None, false);
    scan(text, |item| match item {
        Item::Cell(stored)
            if !reader.book.layout().has_room_for(Cell::at(sheet, stored.at).into()) =>
        {
            is_full = true;
        }
        Item::Cell(stored) => match reader.value(stored) {
            Some(value) => reader.store(stored, value),
            None => unreadable = unreadable.or(Some(Cell::at(sheet, stored.at))),
        },
        Item::Open { row: Some(row), tag, .. } => {
            if xml::attributes(tag).any(|(name, value)| name == "hidden" && xml::is_true(&value)) {
                reader.book.sheets[sheet as usize].hidden_rows.insert(row);
            }
        }
        Item::Other(element) => others.push(element),
        Item::Open { .. } | Item::Close { .. } => {}
    })?;
    if is_full {
        return Err(ReadError::TooManyCells);
    }
    if let Some(cell) = unreadable {
        let address = reader.book.address(cell);
        return Err(ReadError::damaged(format!("the value of {address} cannot be read")));
    }
    reader.finish()?;
    Ok(others)
}

impl SheetReader<'_> {
    fn value(&self, stored: &StoredCell) -> Option<Value> {
        let Some(text) = stored.value.as_deref() else { return Some(Value::Blank) };
        Some(match stored.kind {
            Kind::Text => xml::decode_escapes(text).as_ref().into(),
            _ if text.trim().is_empty() => Value::Blank,
            Kind::Number => text.trim().parse::<f64>().map_or_else(|_| text.into(), Value::from),
            Kind::SharedText => {
                Value::Text(self.shared.strings.get(text.trim().parse::<usize>().ok()?)?.clone())
            }
            Kind::Bool => xml::is_true(&text.trim().to_ascii_lowercase()).into(),
            Kind::Date => iso_date::serial(text.trim(), self.book.settings.dates)?.into(),
            Kind::Error => {
                let rich = stored.value_metadata.checked_sub(1);
                let rich = rich.and_then(|index| *self.shared.rich_errors.get(index)?);
                rich.or_else(|| ErrorKind::parse(text.trim())).unwrap_or(ErrorKind::Value).into()
            }
        })
    }

    fn store(&mut self, stored: &StoredCell, value: Value) {
        let cell = Cell::at(self.sheet, stored.at);
        if let Some(style) = self.shared.styles.get(stored.style) {
            if let Some(code) = &style.number_format {
                self.book.set_number_format(cell, code);
            }
            if style.bold && !value.is_blank() {
                self.book.sheets[self.sheet as usize].bold.insert(stored.at);
            }
            if style.wraps && value.as_number().is_none() {
                self.book.sheets[self.sheet as usize].wrapped.insert(stored.at);
            }
        }
        let Some(formula) = &stored.formula else { return self.book.set_value(cell, value) };
        let extent = || formula.extent.as_deref().and_then(|text| area(cell.sheet, text));
        let text = xml::decode_escapes(&formula.text);
        match formula.role {
            Role::Plain => drop(self.book.set_formula(cell, &text, Mode::Scalar, value)),
            Role::Shared(group) if text.is_empty() => match self.groups.get(&group) {
                Some(&id) => self.book.set(cell, Source::Formula(id), value),
                None => self.early_copies.push((cell, group, value)),
            },
            Role::Shared(group) => {
                let id = self.book.set_formula(cell, &text, Mode::Scalar, value);
                if formula.extent.is_some() || !self.groups.contains_key(&group) {
                    self.groups.insert(group, id);
                }
            }
            Role::Array => {
                let mode = if stored.has_metadata { Mode::Dynamic } else { Mode::Array };
                self.book.set_formula(cell, &text, mode, value);
                self.arrays.extend(extent().filter(|area| area.first() == cell));
            }
            Role::DataTable => {
                self.book.set_value(cell, value);
                let results = extent().unwrap_or(cell.into());
                self.data_tables.push((results, data_table(results, &formula.tag)));
            }
        }
    }

    fn finish(self) -> Result<(), ReadError> {
        for (cell, group, value) in self.early_copies {
            match self.groups.get(&group) {
                Some(&id) => self.book.set(cell, Source::Formula(id), value),
                // An empty formula does not parse, so the cell keeps its value and is reported.
                None => drop(self.book.set_formula(cell, "", Mode::Scalar, value)),
            }
        }
        for (results, table) in self.data_tables {
            mark_inputs(self.book, results, Source::DataTable);
            table.into_iter().for_each(|table| self.book.add_data_table(table));
        }
        set_arrays(self.book, &self.arrays)
    }
}

fn data_table(results: Area, tag: &BytesStart) -> Option<DataTable> {
    let attribute = |name| xml::attributes(tag).find(|(key, _)| *key == name).map(|(_, it)| it);
    let flag = |name| attribute(name).is_some_and(|value| xml::is_true(&value));
    let input = |(name, deleted)| {
        Some(area(results.sheet, &attribute(name).filter(|_| !flag(deleted))?)?.first())
    };
    let inputs = [("r1", "del1"), ("r2", "del2")].map(input);
    DataTable::from_file(results, inputs, flag("dt2D"), flag("dtr"))
}
