//! Adds an empty sheet to a file, after its others.

use std::collections::BTreeMap;
use std::io::{Cursor, Write};

use quick_xml::escape::escape;
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use super::{CONTENT_TYPES, Parts, ReadError, WriteError, open_for_writing};
use crate::file::package::relationships_part;
use crate::file::xlsx::Outline;

const MAIN: &str = "http://schemas.openxmlformats.org/spreadsheetml/2006/main";
const RELATIONS: &str = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
const WORKSHEET_TYPE: &str =
    "application/vnd.openxmlformats-officedocument.spreadsheetml.worksheet+xml";

/// How a new sheet looks.
pub struct NewSheet<'a> {
    /// No other sheet may have it.
    pub name: &'a str,
    /// In characters, from the first column on.
    pub column_widths: &'a [u32],
    /// How many rows stay in view; at least one.
    pub frozen_rows: u32,
}

/// The file `original` with an empty sheet added. [`super::write_copy`] can then fill it.
pub fn with_new_sheet(original: &[u8], sheet: &NewSheet) -> Result<Vec<u8>, WriteError> {
    let mut package = open_for_writing(original)?;
    let outline = Outline::read(&mut package)?;
    let mut number =
        outline.sheets().filter_map(|(tab, _)| tab.number::<u64>("sheetId")).max().unwrap_or(0);
    let (part, id) = loop {
        number += 1;
        let (part, id) = (format!("xl/worksheets/added{number}.xml"), format!("rIdAdded{number}"));
        if package.index_of(&part).is_none() && outline.relationships.iter().all(|r| r.id != id) {
            break (part, id);
        }
    };
    let mut parts = Parts { package: &mut package, replaced: BTreeMap::new() };
    let name = escape(sheet.name);
    let tab =
        format!("sheet name=\"{name}\" sheetId=\"{number}\" xmlns:r=\"{RELATIONS}\" r:id=\"{id}\"");
    parts.edit(&outline.part, |text| with_last_child(text, "sheets", &tab))?;
    let link =
        format!("Relationship Id=\"{id}\" Type=\"{RELATIONS}/worksheet\" Target=\"/{part}\"");
    parts.edit(&relationships_part(&outline.part), |text| {
        with_last_child(text, "Relationships", &link)
    })?;
    let kind = format!("Override PartName=\"/{part}\" ContentType=\"{WORKSHEET_TYPE}\"");
    parts.edit(CONTENT_TYPES, |text| with_last_child(text, "Types", &kind))?;
    let append = || -> zip::result::ZipResult<Vec<u8>> {
        let mut zip = ZipWriter::new_append(Cursor::new(parts.pack()?))?;
        zip.start_file(
            &part,
            SimpleFileOptions::default().last_modified_time(zip::DateTime::default()),
        )?;
        zip.write_all(sheet.xml().as_bytes())?;
        Ok(zip.finish()?.into_inner())
    };
    append().map_err(|error| WriteError::Packing(error.to_string()))
}

/// `text` with an empty element at the end of `parent`, whose prefix it takes.
fn with_last_child(text: &str, parent: &str, child: &str) -> Result<String, ReadError> {
    let place = || {
        let name = text.rfind(&format!("{parent}>"))?;
        let tag = text[..name].rfind("</")?;
        Some(format!("{}<{}{child}/>{}", &text[..tag], &text[tag + 2..name], &text[tag..]))
    };
    place().ok_or_else(|| ReadError::damaged("its list of parts is incomplete"))
}

impl NewSheet<'_> {
    fn xml(&self) -> String {
        let column = |(n, width): (u32, &u32)| {
            format!("<col min=\"{n}\" max=\"{n}\" width=\"{width}\" customWidth=\"1\"/>")
        };
        let columns: String = (1..).zip(self.column_widths).map(column).collect();
        let columns = if columns.is_empty() { columns } else { format!("<cols>{columns}</cols>") };
        let (rows, below) = (self.frozen_rows, self.frozen_rows + 1);
        format!(
            "<?xml version=\"1.0\" encoding=\"UTF-8\" standalone=\"yes\"?>\n<worksheet xmlns=\"{MAIN}\">\
             <sheetViews><sheetView workbookViewId=\"0\"><pane ySplit=\"{rows}\" topLeftCell=\"A{below}\" \
             activePane=\"bottomLeft\" state=\"frozen\"/></sheetView></sheetViews>{columns}\
             <sheetData></sheetData></worksheet>"
        )
    }
}
