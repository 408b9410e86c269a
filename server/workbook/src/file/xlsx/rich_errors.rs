//! `#SPILL!`, `#CALC!` and other newer errors, which a cell stores as `#VALUE!` with a pointer
//! to the real one.

use crossfoot_formula::ErrorKind;

use crate::file::ReadError;
use crate::file::package::{Package, Relationship};
use crate::file::xml::Element;

/// The error behind each entry of the value metadata.
pub fn read(
    package: &mut Package,
    all: &[Relationship],
) -> Result<Vec<Option<ErrorKind>>, ReadError> {
    let mut root =
        |kind| package.related(all, kind).map(|mut roots| roots.pop().unwrap_or_default());
    let (metadata, values) = (root("sheetMetadata")?, root("rdRichValue")?);
    let structures = root("rdRichValueStructure")?;
    let structures: Vec<_> = structures.children("s").collect();
    let values: Vec<_> = values.children("rv").collect();
    let pointers: Vec<_> = (metadata.children("futureMetadata"))
        .filter(|list| list.attribute("name") == Some("XLRICHVALUE"))
        .flat_map(|list| list.children("bk"))
        .collect();
    let error = |entry: &Element| {
        let pointer = pointers.get(entry.child("rc")?.number::<usize>("v")?)?;
        let value = values.get(pointer.find_all("rvb").first()?.number::<usize>("i")?)?;
        let mut keys = structures.get(value.number::<usize>("s")?)?.children("k");
        let field = keys.position(|key| key.attribute("n") == Some("errorType"))?;
        Some(match value.children("v").nth(field)?.text.as_str() {
            "4" => ErrorKind::Name,
            "8" => ErrorKind::Spill,
            "9" => ErrorKind::Connect,
            "10" => ErrorKind::Blocked,
            "11" => ErrorKind::Unknown,
            "12" => ErrorKind::Field,
            "13" => ErrorKind::Calc,
            "14" | "17" => ErrorKind::Busy,
            _ => return None,
        })
    };
    Ok(metadata.list("valueMetadata", "bk").map(error).collect())
}
