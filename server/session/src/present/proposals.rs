//! Values for the user to judge, with all that it takes to judge them.

use crossfoot_analysis::coverage::Coverage;
use crossfoot_analysis::steps::{Reliance, StepCheck};
use crossfoot_calc::{Model, coerce};
use crossfoot_workbook::{Cell, FormatKind, Value, Workbook};

use super::words;
use crate::english::counted;
use crate::wire::{
    Assurance, ChangedInput, Level, Operand, Place, Proposal, Shown, StepDetails, Working,
};

/// The value of `cell` under `inputs`, where its formula reads `operands`.
pub fn proposal(
    model: &Model,
    inputs: &[(Cell, Value)],
    (cell, value): (Cell, &Value),
    operands: &[(Cell, Value)],
    why: &str,
) -> Proposal {
    let book = model.workbook();
    let others = operands.iter().filter(|(at, _)| inputs.iter().all(|(input, _)| input != at));
    let operand = |(at, value): &(Cell, Value)| Operand {
        cell: words::place(book, *at),
        text: words::display(book, *at, value),
    };
    Proposal {
        inputs: inputs.iter().map(|(cell, value)| words::input(model, *cell, value)).collect(),
        cell: words::place(book, cell),
        value: words::shown(book, cell, value),
        operands: others.map(operand).collect(),
        step: None,
        caution: None,
        why: why.to_owned(),
    }
}

pub fn caution(book: &Workbook, implausible: &[Cell]) -> Option<String> {
    let names: Vec<String> = implausible.iter().take(3).map(|&cell| book.describe(cell)).collect();
    (!names.is_empty())
        .then(|| format!("No usual value of {} was found to reach this case.", names.join(" and ")))
}

pub fn step(model: &Model, step: &StepCheck) -> Proposal {
    let book = model.workbook();
    // A step may hold thousands of cells, of which nobody reads the names.
    let held = |(cell, value): &(Cell, Value)| {
        let (sheet, address) = (book.sheet_name(cell.sheet).to_owned(), book.address(*cell));
        let place = Place {
            sheet,
            row: cell.row,
            column: cell.col,
            title: address.clone(),
            address,
            label: None,
        };
        let now = words::display(book, *cell, model.value(*cell).unwrap_or(&Value::Blank));
        ChangedInput { cell: place, value: value.into(), text: in_full(book, *cell, value), now }
    };
    let operand = |(cell, value): &(Cell, Value)| Operand {
        cell: words::place(book, *cell),
        text: in_full(book, *cell, value),
    };
    let working = |(cell, words)| Working {
        cell: words::place(book, cell),
        words,
        formula: book.formula_text(cell).unwrap_or_default(),
    };
    let unused: Vec<String> = step.unused.iter().map(|&cell| book.describe(cell)).collect();
    Proposal {
        inputs: step.given.iter().map(held).collect(),
        cell: words::place(book, step.cell),
        value: Shown { value: (&step.value).into(), text: legible(book, step.cell, &step.value) },
        operands: step.given[..step.shown].iter().map(operand).collect(),
        step: Some(StepDetails {
            workings: step.workings(model).into_iter().map(working).collect(),
            rest: (step.zeroed > 0).then(|| {
                format!("The {} that it reads are 0.", counted(step.zeroed, "other figure"))
            }),
            unused: (!unused.is_empty())
                .then(|| format!("It does not use {}.", unused.join(" or "))),
        }),
        caution: step
            .is_unusual
            .then(|| "No usual values were found to reach this case.".to_owned()),
        why: step.why.clone(),
    }
}

/// As the cell shows it, unless that drops digits which the answer rests on.
fn in_full(book: &Workbook, cell: Cell, value: &Value) -> String {
    with_more_digits(book, cell, value, 1e-9)
}

/// As the cell shows it, unless that is too coarse to tell a wrong result from a right one.
fn legible(book: &Workbook, cell: Cell, value: &Value) -> String {
    with_more_digits(book, cell, value, 5e-3)
}

/// `loss` is the share of the number that its format may drop.
fn with_more_digits(book: &Workbook, cell: Cell, value: &Value, loss: f64) -> String {
    let format = book.format_of(cell);
    let is_cut = |&(number, places): &(f64, i32)| {
        let unit = 10_f64.powi(-places);
        ((number / unit).round() * unit - number).abs() > loss * number.abs()
    };
    let short =
        |number: f64| coerce::number_text(format!("{number:.5e}").parse().unwrap_or(number));
    match value.as_number().zip(format.decimals).filter(is_cut) {
        Some((number, _)) if format.kind == FormatKind::Percentage => {
            format!("{}%", short(number * 100.0))
        }
        Some((number, _)) => short(number),
        None => words::display(book, cell, value).trim().to_owned(),
    }
}

pub fn assurance(book: &Workbook, reliance: &Reliance, coverage: &Coverage) -> Vec<Assurance> {
    let entry = |(cell, share): (Cell, f64)| {
        // Only all of it is 100%, and only none of it 0%.
        let done = if share <= 0.0 || share >= 1.0 - 1e-9 {
            (share * 100.0).round()
        } else {
            (share * 100.0).floor().max(1.0)
        };
        let sentence = format!("{done}% of {} rests on checked steps", book.describe(cell));
        Assurance {
            cell: words::place(book, cell),
            checked: Level { done: done as u64, total: 100, percent: done as u8, sentence },
        }
    };
    reliance.shares(coverage).into_iter().map(entry).collect()
}
