//! The number format, the weight and the wrapping of each cell style.

use rustc_hash::FxHashMap;

use crate::file::xml::{Element, decode_escapes};
use crate::library::built_in_format;

pub struct Style {
    /// `None` for General.
    pub number_format: Option<String>,
    pub bold: bool,
    pub wraps: bool,
}

pub fn read(root: &Element) -> Vec<Style> {
    let custom: FxHashMap<u16, &str> = (root.list("numFmts", "numFmt"))
        .filter_map(|format| Some((format.number("numFmtId")?, format.attribute("formatCode")?)))
        .collect();
    let bold: Vec<bool> = (root.list("fonts", "font"))
        .map(|font| font.child("b").is_some_and(|bold| bold.flag("val") != Some(false)))
        .collect();
    let style = |style: &Element| {
        let id = style.number("numFmtId").unwrap_or(0);
        let code = custom.get(&id).copied().unwrap_or_else(|| built_in_format(id));
        Style {
            number_format: (!code.eq_ignore_ascii_case("General"))
                .then(|| decode_escapes(code).into()),
            bold: style.number("fontId").and_then(|font: usize| bold.get(font)) == Some(&true),
            wraps: style.child("alignment").and_then(|it| it.flag("wrapText")) == Some(true),
        }
    };
    root.list("cellXfs", "xf").map(style).collect()
}
