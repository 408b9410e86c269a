//! Writes a copy of an .xlsx or .xlsm file in which only the cells that differ are touched.

mod cells;
mod new_sheet;
mod sheet;
mod stored;

use std::collections::{BTreeMap, BTreeSet};
use std::io::{Cursor, Write};

use rustc_hash::FxHashMap;
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipWriter};

use super::package::{Package, relationships_part};
use super::xlsx::Outline;
use super::{FileFormat, ReadError, read};
use crate::{Area, Cell, Source, Workbook};
pub use new_sheet::{NewSheet, with_new_sheet};

const CONTENT_TYPES: &str = "[Content_Types].xml";

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum WriteError {
    #[error("only .xlsx and .xlsm files can be written; save the workbook as one and try again")]
    Format,
    #[error("{0} is the heading of a table's column; change it in Excel, which renames the column")]
    TableHeading(String),
    #[error("the workbook's sheets are no longer those of its file")]
    OtherSheets,
    #[error(transparent)]
    Read(#[from] ReadError),
    #[error("the copy cannot be packed: {0}")]
    Packing(String),
}

/// How a cell differs from the file.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Change {
    /// An input or a saved result; any formula stays.
    Value,
    Formula,
}

/// The file `original` with the cells of `edited`: its formulas, its inputs, its array blocks,
/// and its values as the saved ones. A formula whose value is blank is left for Excel to
/// calculate on opening. Parts with no changed cell are copied as they are.
pub fn write_copy(original: &[u8], edited: &Workbook) -> Result<Vec<u8>, WriteError> {
    let mut package = open_for_writing(original)?;
    let old = read(original)?;
    if old.sheets.len() != edited.sheets.len() {
        return Err(WriteError::OtherSheets);
    }
    let changes = changes(&old, edited);
    let mut headings =
        old.tables.iter().filter(|t| t.has_header).flat_map(|t| t.area.row(0).cells());
    if let Some(cell) = headings.find(|cell| changes.contains_key(cell)) {
        return Err(WriteError::TableHeading(old.address(cell)));
    }

    let outline = Outline::read(&mut package)?;
    let mut parts = Parts { package: &mut package, replaced: BTreeMap::new() };
    let cells = cells::CellWriter::new(&old, edited);
    for (sheet, (_, part)) in old.sheet_ids().zip(outline.sheets()) {
        let whole = Area::whole_sheet(sheet);
        let own: Vec<_> =
            changes.range(whole.first()..=whole.last()).map(|(c, k)| (*c, *k)).collect();
        if let Some(part) = part.filter(|_| !own.is_empty()) {
            parts.edit(part, |text| sheet::patch(text, sheet, &own, &cells))?;
        }
    }
    // The chain lists every formula cell, and Excel rebuilds one that is missing.
    let chain = outline.part_of_kind("calcChain");
    if let Some(chain) = chain.filter(|_| changes.values().any(|&kind| kind == Change::Formula)) {
        parts.replaced.extend(parts.package.index_of(chain).map(|index| (index, None)));
        parts.edit(CONTENT_TYPES, |text| Ok(without_tag(text, "calcChain+xml")))?;
        parts
            .edit(&relationships_part(&outline.part), |text| Ok(without_tag(text, "/calcChain")))?;
    }
    if changes.keys().any(|&cell| edited.formula(cell).is_some() && edited.value(cell).is_blank()) {
        parts.edit(&outline.part, |text| Ok(asking_for_recalculation(text)))?;
    }
    parts.pack().map_err(|error| WriteError::Packing(error.to_string()))
}

fn open_for_writing(original: &[u8]) -> Result<Package<'_>, WriteError> {
    if FileFormat::of(original)? != FileFormat::Xlsx {
        return Err(WriteError::Format);
    }
    Ok(Package::open(original)?)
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
    let cells: BTreeSet<Cell> = old.cells().chain(new.cells()).collect();
    let change = |cell| match same_formula(cell) {
        true => (old.value(cell) != new.value(cell)).then_some((cell, Change::Value)),
        false => Some((cell, Change::Formula)),
    };
    cells.into_iter().filter_map(change).collect()
}

struct Parts<'a, 'b> {
    package: &'a mut Package<'b>,
    /// By place in the archive; `None` leaves a part out.
    replaced: BTreeMap<usize, Option<String>>,
}

impl Parts<'_, '_> {
    fn edit(
        &mut self,
        part: &str,
        edit: impl FnOnce(&str) -> Result<String, ReadError>,
    ) -> Result<(), ReadError> {
        if let (Some(index), Some(text)) = (self.package.index_of(part), self.package.text(part)?) {
            let mut text = edit(&text)?;
            let declaration = text.find("?>").and_then(|end| text.get(..end)).unwrap_or_default();
            if let Some(at) = declaration.to_ascii_lowercase().find("utf-16") {
                text.replace_range(at..at + "utf-16".len(), "UTF-8");
            }
            self.replaced.insert(index, Some(text));
        }
        Ok(())
    }

    fn pack(self) -> zip::result::ZipResult<Vec<u8>> {
        let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
        for index in 0..self.package.archive.len() {
            let file = self.package.archive.by_index_raw(index)?;
            match self.replaced.get(&index) {
                None => zip.raw_copy_file(file)?,
                Some(None) => {}
                Some(Some(text)) => {
                    let options = SimpleFileOptions::default()
                        .compression_method(CompressionMethod::Deflated)
                        .last_modified_time(file.last_modified().unwrap_or_default());
                    zip.start_file(file.name(), options)?;
                    zip.write_all(text.as_bytes())?;
                }
            }
        }
        Ok(zip.finish()?.into_inner())
    }
}

/// `text` without the childless element whose tag holds `marker`.
fn without_tag(text: &str, marker: &str) -> String {
    let span = || {
        let at = text.find(marker)?;
        let end = at + text[at..].find('>')?;
        let end =
            if text[..end].ends_with('/') { end } else { end + 1 + text[end + 1..].find('>')? };
        Some((text[..at].rfind('<')?, end + 1))
    };
    span().map_or(text.to_owned(), |(start, end)| [&text[..start], &text[end..]].concat())
}

fn asking_for_recalculation(workbook: &str) -> String {
    const FLAG: &str = "fullCalcOnLoad=\"1\"";
    match workbook.find("fullCalcOnLoad=") {
        Some(_) => ["\"0\"", "\"false\""].iter().fold(workbook.to_owned(), |text, off| {
            text.replace(&format!("fullCalcOnLoad={off}"), FLAG)
        }),
        // Excel also recalculates a file that has no `calcPr`.
        None => workbook.replacen("calcPr ", &format!("calcPr {FLAG} "), 1),
    }
}
