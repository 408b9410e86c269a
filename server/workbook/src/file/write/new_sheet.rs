//! Adds an empty sheet to a file, after its others.

use super::WriteError;
use super::parts::Parts;
use crate::file::ReadError;
use crate::file::package::{CONTENT_TYPES, relationships_part};
use crate::file::xlsx::Outline;

/// The namespaces of the two dialects, which one file may not mix.
pub struct Dialect {
    pub main: &'static str,
    relationships: &'static str,
}

const TRANSITIONAL: Dialect = Dialect {
    main: "http://schemas.openxmlformats.org/spreadsheetml/2006/main",
    relationships: "http://schemas.openxmlformats.org/officeDocument/2006/relationships",
};
const STRICT: Dialect = Dialect {
    main: "http://purl.oclc.org/ooxml/spreadsheetml/main",
    relationships: "http://purl.oclc.org/ooxml/officeDocument/relationships",
};

/// A part that the workbook gains.
pub struct NewPart<'a> {
    pub name: &'a str,
    /// Of the relationship to it.
    pub id: &'a str,
    /// The word by which both its relationship and its content type know it.
    pub kind: &'a str,
}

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
    let mut parts = Parts::of(original)?;
    let outline = Outline::read(&mut parts.package)?;
    let mut number =
        outline.sheets().filter_map(|(tab, _)| tab.number::<u64>("sheetId")).max().unwrap_or(0);
    let (part, id) = loop {
        number += 1;
        let (part, id) = (format!("xl/worksheets/added{number}.xml"), format!("rIdAdded{number}"));
        if parts.package.index_of(&part).is_none()
            && outline.relationships.iter().all(|r| r.id != id)
        {
            break (part, id);
        }
    };
    let dialect = link(&mut parts, &outline, &NewPart { name: &part, id: &id, kind: "worksheet" })?;
    parts.edit_root(&outline.part, |root| {
        if let Some(tabs) = root.child("sheets") {
            let tab = tabs.append("sheet").set("name", sheet.name).set("sheetId", number);
            tab.set("xmlns:r", dialect.relationships).set("r:id", &id);
        }
    })?;
    parts.add(part, sheet.xml(dialect.main));
    parts.pack()
}

/// Makes the part known to the workbook, and says which dialect to write it in.
pub fn link(
    parts: &mut Parts,
    outline: &Outline,
    &NewPart { name, id, kind }: &NewPart,
) -> Result<&'static Dialect, ReadError> {
    let mut dialect = &TRANSITIONAL;
    parts.edit_root(&outline.part, |root| {
        if root.namespace() == Some(STRICT.main) {
            dialect = &STRICT;
        }
    })?;
    parts.edit_root(&relationships_part(&outline.part), |links| {
        let link = links.append("Relationship").set("Id", id).set("Target", format!("/{name}"));
        link.set("Type", format!("{}/{kind}", dialect.relationships));
    })?;
    parts.edit_root(CONTENT_TYPES, |types| {
        let content =
            format!("application/vnd.openxmlformats-officedocument.spreadsheetml.{kind}+xml");
        types.append("Override").set("PartName", format!("/{name}")).set("ContentType", content);
    })?;
    Ok(dialect)
}

impl NewSheet<'_> {
    fn xml(&self, namespace: &str) -> String {
        let column = |(n, width): (u32, &u32)| {
            format!("<col min=\"{n}\" max=\"{n}\" width=\"{width}\" customWidth=\"1\"/>")
        };
        let columns: String = (1..).zip(self.column_widths).map(column).collect();
        let columns = if columns.is_empty() { columns } else { format!("<cols>{columns}</cols>") };
        let (rows, below) = (self.frozen_rows, self.frozen_rows + 1);
        format!(
            "<?xml version=\"1.0\" encoding=\"UTF-8\" standalone=\"yes\"?>\n<worksheet xmlns=\"{namespace}\">\
             <sheetViews><sheetView workbookViewId=\"0\"><pane ySplit=\"{rows}\" topLeftCell=\"A{below}\" \
             activePane=\"bottomLeft\" state=\"frozen\"/></sheetView></sheetViews>{columns}\
             <sheetData></sheetData></worksheet>"
        )
    }
}
