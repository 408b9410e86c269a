//! The formulas of one sheet, with their references moved.

use crossfoot_formula::{Position, rewrite_references, shift};
use rustc_hash::FxHashMap;

use super::Mover;
use crate::Cell;
use crate::file::ReadError;
use crate::file::write::cells::escape;
use crate::file::xlsx::scan::{Item, Role, StoredFormula, scan};
use crate::file::xml;

/// Copies that share a text stop being copies where the change comes between a cell and what it
/// reads. So each cell of a group that the change can touch gets a text of its own.
type Dissolved = FxHashMap<u32, (Position, String)>;

/// The cells themselves stay where they are.
pub fn rewritten(source: &str, mover: Mover) -> Result<String, ReadError> {
    let mut dissolved = Dissolved::default();
    scan(source, |item| {
        if let Item::Cell(cell) = item
            && let Some(formula) = cell.formula.as_ref().filter(|it| !it.text.is_empty())
            && let Role::Shared(group) = formula.role
            && (formula.extent.is_some() || !dissolved.contains_key(&group))
            && (mover.is_home() || reads_the_sheet(&formula.text, mover))
        {
            dissolved.insert(group, (cell.at, xml::decode_escapes(&formula.text).into()));
        }
    })?;
    let (mut out, mut copied) = (String::with_capacity(source.len()), 0);
    scan(source, |item| {
        if let Item::Cell(cell) = item
            && let Some(formula) = &cell.formula
            && let Some(element) = element(formula, cell.at, &dissolved, mover)
        {
            out += source.get(copied..formula.span.start).unwrap_or_default();
            out += &element;
            copied = formula.span.end;
        }
    })?;
    Ok(out + source.get(copied..).unwrap_or_default())
}

fn reads_the_sheet(text: &str, mover: Mover) -> bool {
    let mut found = false;
    rewrite_references(&xml::decode_escapes(text), |qualifier, reference| {
        found |= mover.reaches(qualifier);
        Some(reference)
    });
    found
}

/// `None` if it stays as it is.
fn element(
    formula: &StoredFormula,
    at: Position,
    dissolved: &Dissolved,
    mover: Mover,
) -> Option<String> {
    let old = match formula.role {
        Role::Shared(group) => match dissolved.get(&group)? {
            (origin, text) if formula.text.is_empty() => shift(text, origin.offset_to(at)),
            _ => xml::decode_escapes(&formula.text).into_owned(),
        },
        _ => xml::decode_escapes(&formula.text).into_owned(),
    };
    let (new, is_shared) = (mover.formula(&old), matches!(formula.role, Role::Shared(_)));
    let has_own_cells = mover.is_home() && formula.role != Role::Plain;
    if new == old && !is_shared && !has_own_cells {
        return None;
    }
    let mut attributes = String::new();
    for (key, value) in xml::attributes(&formula.tag) {
        let value = match key {
            "t" | "si" | "ref" if is_shared => continue,
            // A spill that is cut starts again from its first cell.
            "ref" if mover.areas(&value).into_iter().any(|area| mover.change.cuts(area)) => {
                mover.change.cell(Cell::at(mover.change.sheet, at))?.position().to_string()
            }
            "ref" | "r1" | "r2" => mover.list(&value).unwrap_or_else(|| value.into_owned()),
            _ => value.replace('"', "&quot;"),
        };
        attributes += &format!(" {key}=\"{value}\"");
    }
    let name = formula.tag.name().into_inner();
    Some(format!("<{name}{attributes}>{}</{name}>", escape(&new)))
}
