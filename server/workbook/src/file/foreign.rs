//! What the library does not say of .xls and .ods files: how they are calculated, and which of
//! their saved results to believe.

use crossfoot_formula::{Expr, ExprKind};

use super::package::Package;
use super::xml::Element;
use super::{MANUAL_CALCULATION, ReadError};
use crate::{Cell, Iteration, Value, Workbook};

/// Each sheet of an .xls file opens with these records: calculation mode, most rounds, reference
/// style, iteration, and least change. Here are their places and their headers.
const CALCULATION_RECORDS: [(usize, [u8; 4]); 5] = [
    (0, [0x0D, 0, 2, 0]),
    (6, [0x0C, 0, 2, 0]),
    (12, [0x0F, 0, 2, 0]),
    (18, [0x11, 0, 2, 0]),
    (24, [0x10, 0, 8, 0]),
];

/// The record that names who saved the file, as LibreOffice fills it in.
const SAVED_BY_LIBREOFFICE: &[u8] = b"\x5C\x00\x70\x00\x04\x00\x00Calc";

pub fn complete_xls(book: &mut Workbook, bytes: &[u8]) {
    let is_settings =
        |at: &&[u8]| CALCULATION_RECORDS.iter().all(|(start, head)| at[*start..].starts_with(head));
    if let Some(records) = bytes.windows(36).find(is_settings) {
        let data =
            |record: usize| u16::from_le_bytes([records[6 * record + 4], records[6 * record + 5]]);
        let (is_manual, max_rounds, iterates) = (data(0) == 0, u32::from(data(1)), data(3) != 0);
        let max_change = records[28..].try_into().ok().map(f64::from_le_bytes);
        book.settings.iteration =
            iterates.then(|| Iteration::from_file(Some(max_rounds), max_change));
        if is_manual {
            book.settings.stale_because = Some(MANUAL_CALCULATION.into());
        }
    }
    if bytes.windows(SAVED_BY_LIBREOFFICE.len()).any(|at| at == SAVED_BY_LIBREOFFICE) {
        let reason = "LibreOffice saves 0 for some text results in an .xls file";
        book.settings.stale_because = Some(reason.into());
    }
}

pub fn complete_ods(book: &mut Workbook, package: &mut Package) -> Result<(), ReadError> {
    let content = package.text("content.xml")?.unwrap_or_default();
    let tag =
        content.find("<table:iteration ").and_then(|start| Element::parse(&content[start..]).ok());
    book.settings.iteration = tag
        .filter(|tag| tag.attribute("status") == Some("enabled"))
        .map(|tag| Iteration::from_file(tag.number("steps"), tag.number("minimum-difference")));
    // The format saves an error as empty text, and does not tell TRUE from 1.
    for cell in book.formula_cells().collect::<Vec<Cell>>() {
        let is_logical =
            || book.formula(cell).is_some_and(|f| f.syntax.as_ref().is_ok_and(gives_truth));
        let saved = match book.value(cell) {
            Value::Text(text) if text.is_empty() => Value::Blank,
            &Value::Number(number @ (0.0 | 1.0)) if is_logical() => Value::Bool(number == 1.0),
            _ => continue,
        };
        book.set(cell, book.source(cell), saved);
    }
    Ok(())
}

fn gives_truth(expr: &Expr) -> bool {
    match &expr.without_parens().kind {
        ExprKind::Bool(_) => true,
        ExprKind::Binary { op, .. } => op.is_comparison(),
        ExprKind::Call { name, args, .. } => match name.as_str() {
            "AND" | "OR" | "NOT" | "XOR" | "EXACT" | "TRUE" | "FALSE" => true,
            "IF" => args
                .iter()
                .skip(1)
                .all(|arm| gives_truth(arm) || matches!(arm.kind, ExprKind::Text(_))),
            "IFERROR" | "IFNA" => args.iter().all(gives_truth),
            "ISO.CEILING" | "ISOWEEKNUM" | "ISPMT" => false,
            name => name.starts_with("IS"),
        },
        _ => false,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_calculation_settings_of_an_xls_file() {
        let records =
            b"..\x0D\0\x02\0\0\0\x0C\0\x02\0\x07\0\x0F\0\x02\0\x01\0\x11\0\x02\0\x01\0\x10\0\x08\0";
        let mut book = Workbook::default();
        complete_xls(&mut book, &[&records[..], &0.5f64.to_le_bytes()].concat());
        assert_eq!(book.settings.iteration, Some(Iteration { max_rounds: 7, max_change: 0.5 }));
        assert!(book.settings.stale_because.unwrap().contains("manual"));
    }

    #[test]
    fn isodd_gives_a_truth_and_isoweeknum_a_number() {
        let is_logical = |text: &str| gives_truth(&crossfoot_formula::parse(text).unwrap());
        assert!(is_logical("=ISODD(A1)") && is_logical("=ISEVEN(A1)"));
        assert!(!is_logical("=ISOWEEKNUM(A1)") && !is_logical("=ISO.CEILING(A1)"));
    }
}
