//! One cell as XML.

use quick_xml::events::BytesStart;
use rustc_hash::FxHashSet;

use super::stored::{as_stored, may_work_on_arrays};
use super::styles::Styles;
use crate::file::xml;
use crate::{Cell, ErrorKind, Formula, Mode, ShapeId, Value, Workbook};

pub struct CellWriter<'a> {
    /// The workbook of the file.
    pub old: &'a Workbook,
    pub book: &'a Workbook,
    pub styles: Styles,
    /// The shapes that the file stores as plain formulas.
    plain_shapes: FxHashSet<ShapeId>,
    /// Whether the file has the metadata that marks a formula as one that spills.
    can_spill: bool,
}

impl<'a> CellWriter<'a> {
    pub fn new(old: &'a Workbook, book: &'a Workbook, styles: Styles) -> Self {
        let in_mode =
            |book: &Workbook, cell, mode| book.formula(cell).is_some_and(|f| f.mode == mode);
        let plain = book.formula_cells().filter(|&cell| in_mode(book, cell, Mode::Scalar));
        let plain_shapes = plain.filter_map(|cell| book.shape(cell)).collect();
        let can_spill = old.formula_cells().any(|cell| in_mode(old, cell, Mode::Dynamic));
        Self { old, book, styles, plain_shapes, can_spill }
    }

    /// The cell with the style of `old` and its own number format. Its formula element is `kept`,
    /// or else written anew.
    pub fn element(
        &self,
        prefix: &str,
        cell: Cell,
        old: Option<&BytesStart>,
        kept: Option<&str>,
    ) -> String {
        let mut attributes = format!(" r=\"{}\"", cell.position());
        let (code, mut style) = (self.book.number_format(cell), 0);
        let is_reformatted = code != self.old.number_format(cell);
        for (name, value) in old.into_iter().flat_map(xml::attributes) {
            if name == "s" && is_reformatted {
                style = value.parse().unwrap_or(0);
            } else if !matches!(name, "r" | "t" | "vm") && (name != "cm" || kept.is_some()) {
                attributes += &format!(" {name}=\"{}\"", value.replace('"', "&quot;"));
            }
        }
        if is_reformatted {
            attributes += &format!(" s=\"{}\"", self.styles.with_format(style, code));
        }
        let formula = match (kept, self.book.formula(cell)) {
            (Some(kept), _) => kept.to_owned(),
            (None, None) => String::new(),
            (None, Some(formula)) => {
                let mut role = String::new();
                if self.needs_array(cell, formula) {
                    let area = self.book.array_around(cell).unwrap_or(cell.into());
                    role = format!(" t=\"array\" ref=\"{}\"", area.reference());
                    if formula.mode == Mode::Dynamic && self.can_spill {
                        attributes += " cm=\"1\"";
                    }
                }
                formula_element(prefix, &role, &as_stored(self.book, cell, &formula.text_at(cell)))
            }
        };
        let saved = |text: &str| format!("<{prefix}v>{text}</{prefix}v>");
        let text = |name, text| {
            format!("<{prefix}{name} xml:space=\"preserve\">{}</{prefix}{name}>", escape(text))
        };
        let (kind, value) = match self.book.value(cell) {
            Value::Blank => ("", String::new()),
            Value::Number(number) => ("", saved(format!("{number:?}").trim_end_matches(".0"))),
            Value::Bool(truth) => (" t=\"b\"", saved(if *truth { "1" } else { "0" })),
            // Newer errors need parts of their own; older Excels see this one in their place.
            Value::Error(error) if *error > ErrorKind::GettingData => {
                (" t=\"e\"", saved("#VALUE!"))
            }
            Value::Error(error) => (" t=\"e\"", saved(error.as_str())),
            Value::Text(typed) if self.book.is_input(cell) => {
                (" t=\"inlineStr\"", format!("<{prefix}is>{}</{prefix}is>", text("t", typed)))
            }
            Value::Text(result) => (" t=\"str\"", text("v", result)),
        };
        format!("<{prefix}c{attributes}{kind}>{formula}{value}</{prefix}c>")
    }

    /// A typed formula is stored as a plain one where that means the same, as Excel does.
    pub fn needs_array(&self, cell: Cell, formula: &Formula) -> bool {
        let like_plain = || self.book.shape(cell).is_some_and(|s| self.plain_shapes.contains(&s));
        let on_arrays = |tree| may_work_on_arrays(self.book, cell, tree);
        match formula.mode {
            Mode::Scalar => false,
            Mode::Array => true,
            Mode::Dynamic if self.book.array_around(cell).is_some() => true,
            Mode::Dynamic if self.old.formula(cell).is_some_and(|f| f.mode == Mode::Dynamic) => {
                true
            }
            Mode::Dynamic => !like_plain() && formula.syntax.as_ref().is_ok_and(on_arrays),
        }
    }
}

pub fn formula_element(prefix: &str, attributes: &str, text: &str) -> String {
    format!("<{prefix}f{attributes}>{}</{prefix}f>", escape(text))
}

/// Text as the content of an element.
pub fn escape(text: &str) -> String {
    quick_xml::escape::partial_escape(with_escapes(text)).into_owned()
}

/// With `_x000D_` for each character that XML cannot hold.
pub fn with_escapes(text: &str) -> String {
    let mut out = String::with_capacity(text.len());
    for (at, character) in text.char_indices() {
        match character {
            '_' if xml::escape_at_start(&text[at..]).is_some() => out += "_x005F_",
            '\t' | '\n' => out.push(character),
            ..' ' | '\u{FFFE}' | '\u{FFFF}' => out += &format!("_x{:04X}_", u32::from(character)),
            _ => out.push(character),
        }
    }
    out
}
