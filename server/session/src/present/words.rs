//! Cells, values and amounts in the words that users read.

use crossfoot_analysis::coverage::{self, Counts, State};
use crossfoot_calc::Model;
use crossfoot_workbook::{Area, Cell, FormatKind, Value, Workbook};

use crate::english::{counted, grouped};
use crate::wire::{Case, CaseState, ChangedInput, Level, Movement, Place, Remark, Shown};

/// What to tell of a workbook that Google Sheets exported with functions of its own.
pub fn frozen(model: &Model) -> Option<String> {
    let cells = model.frozen_cells();
    let first = model.workbook().address(*cells.first()?);
    Some(format!(
        "The results of Google Sheets' own functions are frozen in {}, from {first} on: neither \
         Excel nor Crossfoot recalculates them.",
        counted(cells.len(), "cell")
    ))
}

pub fn place(book: &Workbook, cell: Cell) -> Place {
    Place {
        sheet: book.sheet_name(cell.sheet).to_owned(),
        row: cell.row,
        column: cell.col,
        address: book.address(cell),
        label: book.label(cell),
        title: book.describe(cell),
    }
}

/// `Gross pay (F5:F16), 12 cells`, or where they lie apart, `Gross pay, Jones (F5) and 3 more`.
pub fn several(book: &Workbook, areas: impl Iterator<Item = Area> + Clone) -> String {
    let count: u64 = areas.clone().map(Area::cell_count).sum();
    match (areas.clone().reduce(Area::hull), areas.into_iter().next()) {
        (Some(hull), _) if count == 1 => book.describe(hull),
        (Some(hull), _) if hull.cell_count() == count => {
            format!("{}, {} cells", book.describe(hull), grouped(count))
        }
        (_, Some(first)) => {
            format!("{} and {} more", book.describe(first.first()), grouped(count - 1))
        }
        _ => String::new(),
    }
}

pub fn remark(book: &Workbook, cell: Cell, sentence: impl Into<String>) -> Remark {
    Remark { cell: place(book, cell), sentence: sentence.into() }
}

/// `value` as `cell` displays it, except that it is never invisible.
pub fn display(book: &Workbook, cell: Cell, value: &Value) -> String {
    let text = book.display(cell, value);
    match value {
        _ if !text.trim().is_empty() => text,
        Value::Blank => "(blank)".to_owned(),
        Value::Number(number) => number.to_string(),
        _ => format!("\"{}\"", value.as_text().unwrap_or_default()),
    }
}

pub fn shown(book: &Workbook, cell: Cell, value: &Value) -> Shown {
    Shown { value: value.into(), text: display(book, cell, value) }
}

/// The same without the long tail of digits that a cell with no format has: 926211.24 for 926211.244308049.
pub fn amount(book: &Workbook, cell: Cell, value: &Value) -> String {
    match value {
        Value::Number(number)
            if book.format_of(cell).kind == FormatKind::General
                && number.abs() >= 1e-4
                && number.fract() != 0.0 =>
        {
            let scale = 10f64.powi((5 - number.abs().log10().floor() as i32).max(2));
            display(book, cell, &((number * scale).round() / scale).into())
        }
        _ => display(book, cell, value),
    }
}

/// Two values of one cell, with more digits where its format would make them look the same.
pub fn contrast(book: &Workbook, cell: Cell, a: &Value, b: &Value) -> (String, String) {
    let exact = |value: &Value| match value {
        Value::Number(number) => crossfoot_calc::coerce::number_text(*number),
        Value::Text(text) => format!("the text \"{text}\""),
        _ => display(book, cell, value),
    };
    let usual = (display(book, cell, a), display(book, cell, b));
    // The last digit of an account number is no rounding.
    let is_whole = |value: &Value| value.as_number().is_some_and(|number| number.fract() == 0.0);
    let differ = !a.agrees_with(b) || (is_whole(a) && is_whole(b) && a != b);
    if usual.0 == usual.1 && differ { (exact(a), exact(b)) } else { usual }
}

/// A difference as `cell` would show it, or to three digits where that would show none of it.
fn size(book: &Workbook, cell: Cell, difference: f64) -> String {
    let shown = amount(book, cell, &difference.into());
    if difference == 0.0 || shown != amount(book, cell, &0.0.into()) {
        return shown;
    }
    let (factor, sign) =
        if book.format_of(cell).kind == FormatKind::Percentage { (100.0, "%") } else { (1.0, "") };
    let rounded = format!("{:.2e}", difference * factor).parse().unwrap_or(difference);
    format!("{}{sign}", crossfoot_calc::coerce::number_text(rounded))
}

pub fn movement(book: &Workbook, cell: Cell, from: Option<&Value>, to: Option<&Value>) -> Movement {
    let known = |value: Option<&Value>| value.map_or("unknown".into(), |v| amount(book, cell, v));
    let apart = |a: &Value, b: &Value| {
        let short = (amount(book, cell, a), amount(book, cell, b));
        if short.0 == short.1 && !a.agrees_with(b) { contrast(book, cell, a, b) } else { short }
    };
    let texts = from.zip(to).map(|(from, to)| apart(from, to));
    let numbers = from.and_then(Value::as_number).zip(to.and_then(Value::as_number));
    let by = numbers.filter(|_| !book.format_of(cell).is_date()).map(|(from, to)| {
        let size = size(book, cell, (to - from).abs());
        format!("{}{size}", if to < from { "−" } else { "+" })
    });
    let (from, to) = texts.unwrap_or_else(|| (known(from), known(to)));
    Movement { cell: place(book, cell), from, to, by }
}

pub fn input(model: &Model, cell: Cell, value: &Value) -> ChangedInput {
    let book = model.workbook();
    let (text, now) = contrast(book, cell, value, model.value(cell).unwrap_or(&Value::Blank));
    ChangedInput { cell: place(book, cell), value: value.into(), text, now }
}

/// `3 of 40 formulas checked directly`.
pub fn level(done: u64, total: u64, noun: &str, what: &str) -> Level {
    let percent = Counts { total, observed: done, ..Counts::default() }.percent();
    let sentence = format!("{} of {} {what}", grouped(done), counted(total as usize, noun));
    Level { done, total, percent, sentence }
}

pub fn tested(counts: Counts) -> Level {
    let mut level = level(counts.observed, counts.owed(), "path", "tested");
    for (count, what) in [(counts.infeasible, "impossible"), (counts.waived, "waived")] {
        if count > 0 {
            level.sentence += &format!("; {} more {what}", grouped(count));
        }
    }
    level
}

pub fn case(book: &Workbook, case: coverage::Case) -> Case {
    let state = match case.state {
        State::Waived => CaseState::Waived,
        State::Infeasible => CaseState::Infeasible,
        State::Open | State::Observed => CaseState::Untested,
    };
    Case {
        key: case.key,
        cell: place(book, case.cell),
        state,
        sentence: case.sentence,
        reason: case.reason,
        by: None,
    }
}
