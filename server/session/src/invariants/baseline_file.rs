//! The baseline file: invariants, and the workbook that a later version is aligned with.

use crossfoot_analysis::invariants::Invariant;
use crossfoot_calc::Model;
use crossfoot_formula::Reference;
use crossfoot_workbook::{Area, Cell, DefinedName, Mode, Source, Workbook};
use serde::{Deserialize, Serialize};

use super::form::Written;
use crate::wire::CellValue;
use crate::{Error, Result, convert, tests_file};

const VERSION: u64 = 1;

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a baseline")]
struct File {
    #[serde(rename = "version")]
    _version: u64,
    invariants: Vec<Written>,
    names: Vec<Name>,
    sheets: Vec<Sheet>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Name {
    name: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    sheet: Option<u32>,
    formula: String,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Sheet {
    name: String,
    runs: Vec<Run>,
}

/// Cells from `at` downwards: typed ones, copies of a formula, or those that an array fills.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Run {
    at: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    formula: Option<String>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    filled: bool,
    values: Vec<CellValue>,
}

pub struct Baseline {
    /// Its saved values are the results.
    pub book: Workbook,
    /// Each with the sentence that it had.
    pub invariants: Vec<(Invariant, String)>,
}

/// One entry a line, so that an invariant can be read, changed or taken out in any editor.
pub fn write(model: &Model, invariants: &[(Invariant, String)]) -> Result<Vec<u8>> {
    fn list(out: &mut Vec<u8>, key: &str, items: impl Iterator<Item = impl Serialize>) -> Result<()> {
        out.extend(format!(",\n\"{key}\": [").bytes());
        for (n, item) in items.enumerate() {
            out.extend(if n == 0 { &b"\n"[..] } else { b",\n" });
            serde_json::to_writer(&mut *out, &item).map_err(|_| Error::internal())?;
        }
        out.extend(b"\n]");
        Ok(())
    }
    let (book, mut out) = (model.workbook(), format!("{{\"version\": {VERSION}").into_bytes());
    let written = |(invariant, sentence): &(Invariant, String)| {
        let mut written = Written::of(invariant, book);
        written.sentence = Some(sentence.clone());
        written
    };
    list(&mut out, "invariants", invariants.iter().map(written))?;
    let name = |n: &DefinedName| Name { name: n.name.clone(), sheet: n.scope, formula: n.formula.clone() };
    list(&mut out, "names", book.names.iter().map(name))?;
    let sheet = |id| Sheet { name: book.sheet_name(id).to_owned(), runs: runs(model, id) };
    list(&mut out, "sheets", book.sheet_ids().map(sheet))?;
    out.extend(b"}\n");
    Ok(out)
}

fn runs(model: &Model, sheet: u32) -> Vec<Run> {
    let (book, mut runs, mut next) = (model.workbook(), Vec::<Run>::new(), None);
    for cell in book.cells_in(Area::whole_sheet(sheet)) {
        let source = book.source(cell);
        if next != Some((cell, source)) {
            let formula = book.formula_text(cell);
            let filled = formula.is_none() && source != Source::Input;
            runs.push(Run { at: cell.position().to_string(), formula, filled, values: Vec::new() });
        }
        if let Some(run) = runs.last_mut() {
            run.values.push(model.value(cell).map(Into::into).unwrap_or_default());
        }
        next = cell.moved(1, 0).map(|below| (below, source));
    }
    runs
}

pub fn read(bytes: &[u8]) -> Result<Baseline> {
    let file: File = tests_file::parse_versioned(bytes, VERSION)?;
    let mut book = Workbook::default();
    for sheet in &file.sheets {
        let id = book.add_sheet(&sheet.name);
        for run in &sheet.runs {
            fill(&mut book, id, run).map_err(|error| error.at(format!("{}!{}", sheet.name, run.at)))?;
        }
    }
    let name = |Name { name, sheet, formula }| DefinedName { name, scope: sheet, formula };
    book.names = file.names.into_iter().map(name).collect();
    let invariant = |(number, written): (usize, &Written)| {
        let invariant = written.read(&book).map_err(|error| error.at(format!("invariant {number}")))?;
        let sentence = written.sentence.clone().unwrap_or_else(|| format!("Invariant {number}."));
        Ok((invariant, sentence))
    };
    let invariants = (1..).zip(&file.invariants).map(invariant).collect::<Result<_>>()?;
    Ok(Baseline { book, invariants })
}

fn fill(book: &mut Workbook, sheet: u32, run: &Run) -> Result<()> {
    let first = Reference::parse(&run.at).map(|at| Cell::at(sheet, at.bounds().0));
    let area = first.and_then(|first| Area::sized(first, u32::try_from(run.values.len()).ok()?, 1));
    let area = area.ok_or_else(|| Error::invalid("these values do not fit on a sheet"))?;
    let source = match &run.formula {
        Some(text) => Source::Formula(book.set_formula(area.first(), text, Mode::Dynamic, Default::default())),
        None if run.filled => Source::DataTable,
        None => Source::Input,
    };
    for (cell, value) in area.cells().zip(&run.values) {
        book.set(cell, source, convert::value(value)?);
    }
    Ok(())
}
