//! The results that a reader would look at first.

use std::cmp::Reverse;

use crossfoot_calc::{CellSet, Model};
use crossfoot_workbook::{Cell, FormatKind, Value, Workbook};
use rustc_hash::FxHashSet;

use super::Axis;
use super::blocks::says_total;

const MOST_PROPOSED: usize = 3;
/// Of the results at the ends of the longest chains, so many have their labels read.
const MOST_LABELLED: usize = 3_000;
/// Of the best of those, so many have their readers looked at, and so many all that they rest on.
const MOST_READ: usize = 200;
const MOST_TRACED: usize = 16;
/// A row with so many more copies to the right is a series, whatever its labels.
const LONG_SERIES: usize = 12;
/// What models are built to find. Such a figure is a headline even if other cells read it.
const BOTTOM_LINES: [&str; 23] = [
    "npv",
    "irr",
    "moic",
    "net present value",
    "internal rate of return",
    "enterprise value",
    "equity value",
    "share price",
    "value per share",
    "price per share",
    "net income",
    "net profit",
    "net earnings",
    "net result",
    "lcoe",
    "levelized cost",
    "profit after tax",
    "profit for the year",
    "net pay",
    "grand total",
    "amount due",
    "closing cash",
    "ending cash",
];
/// The beginnings of the words that label a check.
const CHECK_WORDS: [&str; 10] = [
    "check",
    "reconcil",
    "control",
    "proof",
    "crossfoot",
    "crosscheck",
    "unreconciled",
    "kontrol",
    "contrôle",
    "prüf",
];

/// The few figures that stand for the workbook until its user names some.
pub fn propose(model: &Model) -> Vec<Cell> {
    let book = model.workbook();
    let is_figure = |&cell: &Cell| {
        matches!(model.value(cell), Some(Value::Number(_) | Value::Error(_)))
            && !book.sheets[cell.sheet as usize].hidden
    };
    propose_among(model, &model.computed().iter().filter(is_figure).collect())
}

/// The same of some results.
pub fn propose_among(model: &Model, results: &CellSet) -> Vec<Cell> {
    let mut found = outputs(model, results);
    found.truncate(MOST_PROPOSED);
    found
}

struct Candidate {
    cell: Cell,
    label: Option<String>,
    /// Which of them its label names.
    bottom_line: Option<&'static str>,
    score: f64,
}

/// The final figures among `results`, the most important first. Of a list or a series, the last
/// stands for all. "Total" is one though a check cell reads it, and "Tax" is not if "Net" does.
pub fn outputs(model: &Model, results: &CellSet) -> Vec<Cell> {
    let book = model.workbook();
    let copies_after = |cell: Cell, axis: Axis| {
        axis.from(cell, 1)
            .take_while(move |&next| results.contains(next) && is_copy(book, cell, next))
    };
    let is_near_an_end = |&cell: &Cell| {
        copies_after(cell, Axis::Down).next().is_none()
            && copies_after(cell, Axis::Across).nth(LONG_SERIES).is_none()
    };
    let mut cells: Vec<Cell> = results.iter().filter(is_near_an_end).collect();
    cells.sort_by_key(|&cell| Reverse(model.rank(cell)));
    cells.truncate(MOST_LABELLED);
    let deepest = cells.first().map_or(1, |&cell| model.rank(cell).max(1));
    cells.retain(|&cell| {
        let goes_on = copies_after(cell, Axis::Across)
            .next()
            .is_some_and(|next| book.short_label(next) == book.short_label(cell));
        !goes_on && !book.format_of(cell).is_date()
    });
    let mut all: Vec<Candidate> =
        cells.into_iter().map(|cell| candidate(model, cell, deepest)).collect();
    all.retain(|it| !it.label.as_deref().is_some_and(names_a_check));
    by_score(&mut all);
    all.truncate(MOST_READ);
    let best = all.first().map(|it| it.cell);
    all.retain_mut(|it| {
        let is_read = model.has_dependents(it.cell);
        let only_checked = is_read
            && model.dependents(it.cell).into_iter().all(|reader| is_check_cell(model, reader));
        it.score += if only_checked { FINAL } else { 0.0 };
        !is_read || only_checked || it.bottom_line.is_some()
    });
    by_score(&mut all);
    let mut labels = FxHashSet::default();
    all.retain(|it| {
        it.bottom_line
            .map(str::to_owned)
            .or(it.label.clone())
            .is_none_or(|label| labels.insert(label))
    });
    let reach: Vec<f64> =
        all.iter().take(MOST_TRACED).map(|it| model.upstream([it.cell]).len() as f64).collect();
    let widest = reach.iter().copied().fold(1.0, f64::max);
    all.iter_mut().zip(reach).for_each(|(it, reach)| it.score += REACH * (reach / widest).sqrt());
    by_score(&mut all);
    if all.is_empty() { Vec::from_iter(best) } else { all.into_iter().map(|it| it.cell).collect() }
}

/// What it counts that no figure is calculated from a result, and that it rests on the most formulas.
const FINAL: f64 = 1.5;
const REACH: f64 = 3.0;

fn by_score(all: &mut [Candidate]) {
    all.sort_by(|a, b| b.score.total_cmp(&a.score));
}

fn candidate(model: &Model, cell: Cell, deepest: u32) -> Candidate {
    let (book, label) = (model.workbook(), model.workbook().label(cell));
    let follows_copy = |axis: Axis| {
        axis.step(cell, -1).is_some_and(|before| {
            is_copy(book, cell, before) && book.short_label(before) == book.short_label(cell)
        })
    };
    let is_in_list = follows_copy(Axis::Down);

    let says =
        |text: &str, words: &[&str]| words.iter().any(|word| spaced_words(text).contains(word));
    let is_ratio = book.format_of(cell).kind == FormatKind::Percentage
        || label.as_deref().is_some_and(|label| {
            label.contains('%') || says(label, &[" ratio ", " change ", " x ", " coverage "])
        });
    let bottom_line = label.as_deref().filter(|_| !is_in_list).and_then(bottom_line);
    let bottom_line = bottom_line
        .filter(|name| !is_ratio || ["irr", "internal rate of return", "moic"].contains(name));
    // "Net income" before "Net income of the minorities".
    let is_plain = bottom_line
        .zip(book.short_label(cell))
        .is_some_and(|(name, own)| spaced_words(&own).trim() == name);
    // Shares that add up to one are a check.
    let is_whole = model.value(cell).is_some_and(|value| value.agrees_with(&1.0.into()));
    let signs = [
        (bottom_line.is_some(), 4.0),
        (says(book.sheet_name(cell.sheet), &[" summary", " output", " result", " dashboard"]), 1.0),
        (is_plain, 1.5),
        (is_ratio && bottom_line.is_none(), -3.0),
        (!model.has_dependents(cell), FINAL),
        (label.is_some(), 1.5),
        (label.as_deref().is_some_and(says_total), 1.0),
        (is_in_list, -3.0),
        (follows_copy(Axis::Across), -1.0),
        (is_nil(model, cell) || is_whole, -3.0),
    ];
    let score: f64 = signs.into_iter().filter(|sign| sign.0).map(|sign| sign.1).sum();
    Candidate {
        cell,
        label,
        bottom_line,
        score: score + 2.0 * f64::from(model.rank(cell)) / f64::from(deepest),
    }
}

fn is_copy(book: &Workbook, cell: Cell, other: Cell) -> bool {
    !book.is_input(other) && book.shape(other) == book.shape(cell)
}

fn is_nil(model: &Model, cell: Cell) -> bool {
    model.value(cell).and_then(Value::as_number).is_some_and(|number| number.abs() < 1e-6)
}

/// It is labelled as a check, or ends in a word, a truth or a zero that nothing uses.
pub fn is_check_cell(model: &Model, cell: Cell) -> bool {
    let is_verdict =
        is_nil(model, cell) || matches!(model.value(cell), Some(Value::Text(_) | Value::Bool(_)));
    (is_verdict && !model.has_dependents(cell))
        || model.workbook().label(cell).as_deref().is_some_and(names_a_check)
}

/// The words of a label in lower case, each between spaces.
pub(crate) fn spaced_words(label: &str) -> String {
    let lower = label.to_lowercase().replace('&', " and ");
    let words: Vec<_> =
        lower.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
    format!(" {} ", words.join(" "))
}

/// "Net income" and "Project IRR", but not "Net income margin".
fn bottom_line(label: &str) -> Option<&'static str> {
    let words = spaced_words(label);
    let has = |phrase: &&str| words.contains(&format!(" {phrase} "));
    BOTTOM_LINES
        .into_iter()
        .find(has)
        .filter(|_| !["margin", "growth", "change", "reversal"].iter().any(has))
}

pub(crate) fn names_a_check(label: &str) -> bool {
    let label = label.to_lowercase().replace('-', "");
    let mut words = label.split(|c: char| !c.is_alphabetic());
    // A checking account and a checklist are no checks.
    let is_check = |word: &str| {
        CHECK_WORDS.iter().any(|start| word.starts_with(start))
            && !matches!(word, "checking" | "checklist" | "checkbook" | "checkout")
    };
    words.any(is_check) || label.contains("out of balance") || label.contains("should be zero")
}
