//! Inserts or deletes rows or columns in a file. Every part that names cells follows.

mod anchors;
mod formulas;
mod refusals;
mod rows;
mod rules;
mod tables;

use crossfoot_formula::{Qualifier, Reference, rewrite_references};

use super::WriteError;
use super::cells::escape;
use super::markup::Tag;
use super::parts::Parts;
use crate::file::xlsx::Outline;
use crate::file::xml::decode_escapes;
use crate::file::{ReadError, read};
use crate::{Area, LineChange, SheetId, Workbook, same_name};

/// The change, as one part of the file sees it.
#[derive(Clone, Copy)]
struct Mover<'a> {
    change: LineChange,
    book: &'a Workbook,
    /// The sheet that the part belongs to, which an address without a sheet means.
    home: Option<SheetId>,
}

/// The file `original` after the change. Its saved results are still the old ones.
pub fn with_lines(original: &[u8], change: LineChange) -> Result<Vec<u8>, WriteError> {
    let mut parts = Parts::of(original)?;
    let (book, outline) = (read(original)?, Outline::read(&mut parts.package)?);
    refusals::of_cells(&book, change)?;
    refusals::of_parts(&mut parts.package, &outline, &book, change)?;

    let anywhere = Mover { change, book: &book, home: None };
    for (sheet, (tab, _)) in book.sheet_ids().zip(outline.sheets()) {
        let link = outline.relationships.iter().find(|it| Some(&*it.id) == tab.attribute("id"));
        let Some(link) = link else { continue };
        let mover = Mover { home: Some(sheet), ..anywhere };
        if link.kind == "worksheet" {
            parts.edit(&link.part, |text| rows::sheet(text, mover))?;
        }
        move_attachments(&mut parts, &link.part, mover)?;
    }
    parts.edit_root(&outline.part, |root| {
        let names = root.child("definedNames").into_iter().flat_map(|list| list.children());
        names.for_each(|name| edit_formula(name, |text| anywhere.name(text)));
    })?;
    for link in &outline.relationships {
        match link.kind.as_str() {
            "pivotCacheDefinition" => {
                parts.edit_root(&link.part, |root| tables::pivot_source(root, anywhere))?;
            }
            "calcChain" => parts.remove(&outline.part, link)?,
            _ => {}
        }
    }
    parts.pack()
}

/// The tables, drawings, charts, notes and controls of a sheet.
fn move_attachments(parts: &mut Parts, sheet: &str, mover: Mover) -> Result<(), ReadError> {
    for link in parts.package.relationships(sheet)? {
        match link.kind.as_str() {
            "table" => parts.edit_root(&link.part, |root| tables::table(root, mover))?,
            "pivotTable" => parts.edit_root(&link.part, |root| tables::pivot(root, mover))?,
            "comments" | "threadedComment" | "ctrlProp" => {
                parts.edit_root(&link.part, |root| mover.root(root))?;
            }
            "vmlDrawing" => parts.edit(&link.part, |text| {
                // Excel leaves line breaks unclosed here.
                let before = Tag::document(&text.replace("<br>", "<br/>"))?;
                let mut after = before.clone();
                after.children().for_each(|root| mover.root(root));
                Ok((after != before).then(|| after.to_string()))
            })?,
            "drawing" => {
                parts.edit_root(&link.part, |root| mover.root(root))?;
                for chart in parts.package.relationships(&link.part)? {
                    if matches!(chart.kind.as_str(), "chart" | "chartEx") {
                        let mover = Mover { home: None, ..mover };
                        parts.edit_root(&chart.part, |root| mover.root(root))?;
                    }
                }
            }
            _ => {}
        }
    }
    Ok(())
}

impl Mover<'_> {
    /// Whether the part's own cells move.
    fn is_home(self) -> bool {
        self.home == Some(self.change.sheet)
    }

    /// Excel leaves a reference across several sheets as it is.
    fn reaches(self, qualifier: Option<&Qualifier>) -> bool {
        qualifier.map_or(self.is_home(), |Qualifier { book, sheet, last_sheet }| {
            book.is_none()
                && last_sheet.is_none()
                && same_name(sheet, self.book.sheet_name(self.change.sheet))
        })
    }

    fn formula(self, text: &str) -> String {
        rewrite_references(text, |qualifier, reference| match self.reaches(qualifier) {
            true => self.change.reference(reference),
            false => Some(reference),
        })
    }

    /// A relative reference in a name is a distance from the cell that uses it, and stays.
    fn name(self, text: &str) -> String {
        rewrite_references(text, |qualifier, reference| {
            let corners = std::iter::once(reference.first).chain(reference.last);
            let mut coords = corners.filter_map(|corner| self.change.lines.coord(corner));
            match self.reaches(qualifier) && coords.all(|coord| coord.absolute) {
                true => self.change.reference(reference),
                false => Some(reference),
            }
        })
    }

    /// The areas of a list such as `A1:B9 D4`, on the part's own sheet.
    fn areas(self, list: &str) -> Vec<Area> {
        let references = list.split_whitespace().filter_map(Reference::parse);
        references.map(|it| Area::of_reference(self.home.unwrap_or(SheetId::MAX), &it)).collect()
    }

    /// What is left of such a list.
    fn list(self, list: &str) -> Option<String> {
        let areas = self.areas(list).into_iter().filter_map(|area| self.change.area(area));
        Some(spelt(areas)).filter(|list| !list.is_empty())
    }
}

fn spelt(areas: impl IntoIterator<Item = Area>) -> String {
    areas.into_iter().map(|area| area.reference().to_string()).collect::<Vec<_>>().join(" ")
}

fn edit_formula(tag: &mut Tag, edit: impl FnOnce(&str) -> String) {
    let old = decode_escapes(&tag.text()).into_owned();
    let new = edit(&old);
    if new != old {
        tag.set_text(escape(&new));
    }
}
