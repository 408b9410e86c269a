//! Small workbooks written as text, for tests and benchmarks.
//!
//! ```text
//! A1: 10
//! A2:C2: Hours | 7.5 | TRUE        values in reading order; "12" in quotes is text
//! A3:B3: Pay | =B2*12              a formula among them is written for its own cell
//! Pay!D2:D9: =B2*C2                filled from the top left, as if typed in current Excel
//! E2: legacy =A:A                  a plain formula of a file, with implicit intersection
//! F2:F4: {=A1:A3*2}                an array formula over a fixed block
//! name Rate: =Pay!$B$1             `name Pay!Rate` is local to that sheet
//! format B2:B9: hh:mm              a number format
//! table Staff: Pay!A1:D9           its first row holds the headers
//! ```
//!
//! A line without a sheet stays on the sheet of the line before; the first is `Sheet1`.

use crossfoot_formula::{ErrorKind, Reference};

use crate::{Area, DefinedName, Mode, SheetId, Source, Table, Value, Workbook};

/// Builds the workbook, or returns the first line that makes no sense.
pub fn workbook(text: &str) -> Result<Workbook, String> {
    let (mut book, mut sheet) = (Workbook::default(), None);
    for line in text.lines().map(str::trim).filter(|line| !line.is_empty()) {
        add_line(&mut book, &mut sheet, line).ok_or_else(|| format!("cannot read: {line}"))?;
    }
    Ok(book)
}

/// A number, `TRUE`, `#N/A`, nothing, text in quotes, or else bare text.
pub fn value(text: &str) -> Value {
    match text.trim() {
        "" => Value::Blank,
        "TRUE" => true.into(),
        "FALSE" => false.into(),
        text => match text.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')) {
            Some(quoted) => quoted.into(),
            None => (text.parse::<f64>().ok().map(Value::from))
                .or_else(|| ErrorKind::parse(text).map(Value::from))
                .unwrap_or_else(|| text.into()),
        },
    }
}

fn add_line(book: &mut Workbook, current: &mut Option<SheetId>, line: &str) -> Option<()> {
    let (target, content) = line.split_once(": ")?;
    let content = content.trim();
    if let Some(name) = target.strip_prefix("name ") {
        let (scope, name) = split_sheet(book, name);
        book.names.push(DefinedName { name: name.to_owned(), scope, formula: content.to_owned() });
        return Some(());
    }
    if let Some(name) = target.strip_prefix("table ") {
        let area = book.parse_area(content).ok()?;
        let header = |cell| book.value(cell).as_text().map(str::to_owned);
        let columns = area.row(0).cells().map(header).collect::<Option<_>>()?;
        let name = name.to_owned();
        book.tables.push(Table { name, area, has_header: true, has_totals: false, columns });
        return Some(());
    }
    if let Some(address) = target.strip_prefix("format ") {
        let area = Area::of_reference((*current)?, &Reference::parse(address)?);
        area.cells().for_each(|cell| book.set_number_format(cell, content));
        return Some(());
    }
    let (named, address) = split_sheet(book, target);
    let sheet = *current.insert(named.or(*current).unwrap_or_else(|| book.add_sheet("Sheet1")));
    fill(book, Area::of_reference(sheet, &Reference::parse(address)?), content);
    Some(())
}

fn split_sheet<'a>(book: &mut Workbook, text: &'a str) -> (Option<SheetId>, &'a str) {
    let Some((sheet, rest)) = text.rsplit_once('!') else { return (None, text) };
    let quoted = sheet.strip_prefix('\'').and_then(|rest| rest.strip_suffix('\''));
    let name = quoted.unwrap_or(sheet).replace("''", "'");
    (Some(book.sheet_id(&name).unwrap_or_else(|| book.add_sheet(&name))), rest)
}

fn fill(book: &mut Workbook, area: Area, content: &str) {
    let (mode, text) = match content.strip_prefix("legacy ") {
        Some(text) => (Mode::Scalar, text),
        None => (Mode::Dynamic, content),
    };
    if let Some(text) = text.strip_prefix("{=").and_then(|rest| rest.strip_suffix('}')) {
        book.set_formula(area.first(), text, Mode::Array, Value::Blank);
        book.set_array(area);
    } else if text.starts_with('=') {
        let id = book.set_formula(area.first(), text, mode, Value::Blank);
        area.cells().for_each(|cell| book.set(cell, Source::Formula(id), Value::Blank));
    } else {
        for (cell, item) in area.cells().zip(content.split('|').cycle()) {
            match item.trim() {
                formula if formula.starts_with('=') => fill(book, cell.into(), formula),
                item => book.set_value(cell, value(item)),
            }
        }
    }
}
