//! The styles that cells need for their new number formats.

use std::cell::RefCell;

use super::markup::Tag;
use super::new_sheet::{self, NewPart};
use super::parts::Parts;
use crate::file::ReadError;
use crate::file::xlsx::Outline;
use crate::library::built_in_format;

/// Lower numbers belong to Excel's own formats.
const FIRST_CUSTOM_FORMAT: u32 = 164;

/// The least that Excel accepts, for a file that has no styles.
const PLAIN: &str = "<fonts><font/></fonts><fills><fill><patternFill patternType=\"none\"/></fill>\
    <fill><patternFill patternType=\"gray125\"/></fill></fills><borders><border/></borders>\
    <cellXfs><xf/></cellXfs>";

pub struct Styles {
    /// How many the file has. The first is that of a cell without one.
    count: usize,
    /// Each is a style of the file, with another number format.
    added: RefCell<Vec<(usize, String)>>,
}

impl Styles {
    pub fn of(parts: &mut Parts, outline: &Outline) -> Result<Self, ReadError> {
        let stored = parts.package.related(&outline.relationships, "styles")?;
        let count = stored.first().map_or(0, |root| root.list("cellXfs", "xf").count());
        Ok(Self { count: count.max(1), added: RefCell::default() })
    }

    /// The number of the style that is `base` with this number format.
    pub fn with_format(&self, base: usize, code: &str) -> usize {
        let mut added = self.added.borrow_mut();
        let known = added.iter().position(|(own, format)| *own == base && format == code);
        self.count
            + known.unwrap_or_else(|| {
                added.push((base, code.to_owned()));
                added.len() - 1
            })
    }

    pub fn write(&self, parts: &mut Parts, outline: &Outline) -> Result<(), ReadError> {
        if self.added.borrow().is_empty() {
            return Ok(());
        }
        let stored = outline.part_of_kind("styles");
        if let Some(part) = stored.filter(|part| parts.package.index_of(part).is_some()) {
            return parts.edit_root(part, |root| self.add_to(root));
        }
        let part = NewPart { name: "xl/addedStyles.xml", id: "rIdAddedStyles", kind: "styles" };
        let namespace = new_sheet::link(parts, outline, &part)?.main;
        let mut sheet =
            Tag::document(&format!("<styleSheet xmlns=\"{namespace}\">{PLAIN}</styleSheet>"))?;
        sheet.children().for_each(|root| self.add_to(root));
        parts.add(part.name.to_owned(), sheet.to_string());
        Ok(())
    }

    fn add_to(&self, root: &mut Tag) {
        const EARLIER: [&str; 5] = ["numFmts", "fonts", "fills", "borders", "cellStyleXfs"];
        for (base, code) in self.added.borrow().iter() {
            let id = format_id(root, code);
            let list = match root.child("cellXfs") {
                Some(list) => list,
                None => root.add("cellXfs", |it| EARLIER.iter().any(|name| it.is(name))),
            };
            if list.child("xf").is_none() {
                list.append("xf");
            }
            let like = list.children().nth(*base).cloned();
            let style = list.append("xf");
            if let Some(like) = like {
                *style = like;
            }
            style.set("numFmtId", id).set("applyNumberFormat", 1);
            let count = list.children().count();
            list.set("count", count);
        }
    }
}

fn format_id(root: &mut Tag, code: &str) -> u32 {
    let custom = root.child("numFmts").into_iter().flat_map(|list| list.children());
    let custom: Vec<_> =
        custom.filter_map(|it| Some((it.number("numFmtId")?, it.value("formatCode")?))).collect();
    let own = custom.iter().find(|(_, known)| known == code).map(|(id, _)| *id);
    // The others of Excel's own differ from one country to the next.
    let built_in = (0..=4).chain(9..=22).find(|&id| {
        built_in_format(id as u16) == code && custom.iter().all(|(other, _)| *other != id)
    });
    if let Some(id) = own.or(built_in) {
        return id;
    }
    let id = custom.iter().map(|(id, _)| id.saturating_add(1)).fold(FIRST_CUSTOM_FORMAT, u32::max);
    let list = match root.child("numFmts") {
        Some(list) => list,
        None => root.add("numFmts", |_| false),
    };
    list.append("numFmt").set("numFmtId", id).set("formatCode", code);
    let count = list.children().count();
    list.set("count", count);
    id
}
