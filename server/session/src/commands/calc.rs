//! Recalculates a file, for `calc`. It builds none of what testing needs.

use std::fmt::Write;

use crossfoot_analysis::layout::headlines::propose;
use crossfoot_calc::{Model, Opaque, Overlay, View};
use crossfoot_formula::quote_sheet;
use crossfoot_workbook::Cell;

use super::{Monitor, Subject};
use crate::english::capitalised;
use crate::error::Result;
use crate::input::{BookFile, arguments};
use crate::present::{headlines, words};
use crate::stored::CellValue;
use crate::wire::{Headlines, Movement, Place, Remark, Shown};

const MOVES_LISTED: usize = 20;

pub struct Request {
    /// Of the tests, only the headlines are read.
    pub subject: Subject,
    /// Each is `CELL=VALUE`.
    pub sets: Vec<String>,
    /// The report is to hold every value.
    pub list_cells: bool,
}

#[derive(Clone, Debug, Default)]
pub struct Calculation {
    /// How many formula cells were computed.
    pub computed: usize,
    /// Their addresses and values, if asked for.
    pub cells: Vec<(String, CellValue)>,
    pub mismatches: Vec<Mismatch>,
    pub unsupported: Vec<Remark>,
    /// Under changed inputs: the headlines, moved or not.
    pub headlines: Vec<Movement>,
    /// The first other results that move, final outputs first, and how many more.
    pub moves: Vec<Movement>,
    pub more_moves: usize,
    /// Why saved values were not compared, if they were not.
    pub note: Option<String>,
}

#[derive(Clone, Debug)]
pub struct Mismatch {
    pub cell: Place,
    pub saved: Shown,
    pub computed: Shown,
}

pub fn run(
    Request { mut subject, sets, list_cells }: Request,
    monitor: &impl Monitor,
) -> Result<Calculation> {
    let file = &subject.book;
    let (mut book, pins) = (file.workbook()?, file.pins()?);
    let set = |set: &String| {
        arguments::input(&book, file.locale(), set)
            .map_err(|error| error.at(format!("--set {set}")))
    };
    let values = sets.iter().map(set).collect::<Result<Vec<_>>>()?;
    subject.book.bytes = Vec::new();
    if !values.is_empty() {
        book.settings.stale_because = Some("inputs were changed".to_owned());
    }
    let note = book.settings.stale_because.as_ref();
    let note = note.map(|why| format!("Saved values were not compared, because {why}."));
    let model = Model::new(book, pins);
    let notes: Vec<_> = note.into_iter().chain(words::frozen(&model)).collect();
    let note = (!notes.is_empty()).then(|| notes.join(" "));
    let mut leading = subject.named_headlines(&model, monitor)?;
    if values.is_empty() {
        let figures = leading.iter().map(|&cell| headlines::figure(&model, cell)).collect();
        monitor.lead_with(Headlines { named: true, figures });
        return Ok(Calculation { note, ..survey(&model, model.view(), &[], list_cells) });
    }

    let (overlay, mut scenario) = (Overlay { values, ..Overlay::default() }, model.scenario());
    scenario.calculate_tables_for(model.computed().iter());
    scenario.apply(&overlay);
    let was_set = |cell: &Cell| overlay.values.iter().any(|(set, _)| set == cell);
    if leading.is_empty() {
        leading = propose(&model);
    }
    let mut moved: Vec<Cell> = scenario.changed().filter(|cell| !was_set(cell)).collect();
    moved.sort_by_cached_key(|&cell| (model.has_dependents(cell), cell));
    let movement = |&cell: &Cell| {
        words::movement(model.workbook(), cell, model.value(cell), scenario.value(cell))
    };
    let others = || moved.iter().filter(|cell| !leading.contains(cell));
    let moves: Vec<_> = others().take(MOVES_LISTED).map(movement).collect();
    let more_moves = others().count() - moves.len();
    moved.retain(|&cell| model.workbook().is_input(cell));
    Ok(Calculation {
        note,
        headlines: leading.iter().map(movement).collect(),
        moves,
        more_moves,
        ..survey(&model, scenario.view(), &moved, list_cells)
    })
}

/// The address and the value of every formula.
pub fn values(file: &BookFile) -> Result<Vec<(String, CellValue)>> {
    let model = file.model()?;
    Ok(survey(&model, model.view(), &[], true).cells)
}

/// `spilled` are the empty cells that a spill reaches in `values`.
fn survey(model: &Model, values: View, spilled: &[Cell], list_cells: bool) -> Calculation {
    let (book, mut result) = (model.workbook(), Calculation::default());
    let sheets: Vec<_> = book.sheets.iter().map(|sheet| quote_sheet(&sheet.name)).collect();
    let mut cells: Vec<Cell> = model.computed().iter().chain(spilled.iter().copied()).collect();
    cells.sort_unstable();
    for cell in cells {
        let value = match (model.opaque(cell), values.value(cell)) {
            (Some(Opaque::Mismatch { saved, computed }), _) => {
                let texts = words::contrast(book, cell, saved, computed);
                result.mismatches.push(Mismatch {
                    cell: words::place(book, cell),
                    saved: Shown { value: saved.into(), text: texts.0 },
                    computed: Shown { value: computed.into(), text: texts.1 },
                });
                computed
            }
            (None, Some(value)) => value,
            (why, _) => {
                let why = why.unwrap_or(&Opaque::RestsOnUnknown).to_string();
                result.unsupported.push(words::remark(book, cell, capitalised(&why)));
                continue;
            }
        };
        result.computed += 1;
        if list_cells {
            let mut address = String::with_capacity(sheets[cell.sheet as usize].len() + 8);
            // Writing to a string cannot fail.
            let _ = write!(address, "{}!{}", sheets[cell.sheet as usize], cell.position());
            result.cells.push((address, value.into()));
        }
    }
    result
}
