//! A line among those of a total, which the total leaves out.
//!
//! It catches `=B5+B9` under three subtotals in B5, B9 and B12, where nothing uses B12. It spares a
//! margin between the lines, an "of which" line, and a line that is counted through a subtotal.

use crossfoot_formula::Span;
use crossfoot_workbook::{Area, Cell, FormatKind};

use crate::audit::Finding;
use crate::audit::survey::{Region, Survey};
use crate::formulas::Mention;
use crate::layout::Axis;
use crate::layout::blocks::is_period;

const MAX_LINES: u32 = 80;
/// How many formulas a line is followed through, to see whether it gets into the total after all.
const MAX_DEPTH: usize = 4;
const MAX_READERS: usize = 12;
/// The beginnings of words that label a line which is only for information.
const MEMO: [&str; 12] = [
    "which", "memo", "thereof", "davon", "dont", "per", "check", "average", "ratio", "number",
    "cumul", "includ",
];

pub fn find(survey: &Survey) -> Vec<Finding> {
    survey.regions.iter().filter_map(|region| finding(survey, region)).collect()
}

fn finding(survey: &Survey, region: &Region) -> Option<Finding> {
    let ((terms, is_plain), own) = (region.terms(), region.first());
    let is_above = |area: Area| {
        (area.sheet, area.left, area.right) == (own.sheet, own.col, own.col)
            && area.bottom < own.row
    };
    let top = terms.iter().map(|(it, _)| it.area.top).min()?;
    if !is_plain
        || terms.len() < 2
        || region.area.rows() > 1
        || !terms.iter().all(|(it, _)| is_above(it.area))
        || own.row - top > MAX_LINES
    {
        return None;
    }
    let total = region.samples().into_iter().nth(1).unwrap_or(own);
    let lines = (top..own.row)
        .map(|row| Cell { row, ..total })
        .filter(|&line| is_unaccounted(survey, total, line));
    let lines: Vec<Cell> = lines.collect();
    let is_unused = |line: &Cell| {
        survey
            .model
            .dependents(*line)
            .iter()
            .all(|reader| reader.row == line.row && reader.sheet == line.sheet)
    };
    let unused: Vec<Cell> = lines.iter().copied().filter(is_unused).collect();
    let nearest = |line: Cell| {
        terms.iter().min_by_key(|(it, _)| {
            (it.area.top.abs_diff(line.row).min(it.area.bottom.abs_diff(line.row)), it.area.top)
        })
    };
    let touches_range = |line: Cell| {
        nearest(line).is_some_and(|(it, _)| {
            it.is_range() && (it.area.top == line.row + 1 || it.area.bottom + 1 == line.row)
        })
    };
    let line = match (&unused[..], &lines[..]) {
        (&[line], _) => line,
        ([], &[line]) if touches_range(line) => line,
        _ => return None,
    };
    let &(beside, sign) = nearest(line)?;
    let model = Cell { row: line.row.clamp(beside.area.top, beside.area.bottom), ..line };
    let book = survey.book;
    if book.is_input(line) != book.is_input(model)
        || book.format_of(line).kind != book.format_of(model).kind
        || survey.says(line, &MEMO)
    {
        return None;
    }
    let why = format!(
        "It leaves out {}, which stands among its lines{}.",
        book.describe(line),
        if unused.is_empty() { "" } else { " and is used by nothing" }
    );
    let fix =
        with_line(survey, region, beside, sign, Cell { row: line.row, ..own }, touches_range(line));
    Some(Finding { explains: vec![line], ..Finding::warning(region.area, 0.55, why).fixed_by(fix) })
}

/// Whether it is an amount that neither gets into the total nor is worked out from its lines.
fn is_unaccounted(survey: &Survey, total: Cell, line: Cell) -> bool {
    let model = survey.model;
    let is_term = |cell: Cell| model.precedents(total).any(|area| area.contains(cell));
    let is_amount = survey.number(line).is_some_and(|number| number != 0.0)
        && survey.book.format_of(line).kind != FormatKind::Percentage
        && !is_period(model, line);
    let reads_term = |area: Area| {
        area.contains(total)
            || model.precedents(total).any(|term| term.intersection(area).is_some())
    };
    if !is_amount || is_term(line) || model.precedents(line).any(reads_term) {
        return false;
    }
    let mut readers = vec![line];
    for _ in 0..MAX_DEPTH {
        let next = readers.iter().flat_map(|&cell| model.dependents(cell));
        readers = next
            .filter(|reader| reader.sheet == line.sheet && reader.col == line.col)
            .take(MAX_READERS)
            .collect();
        if readers.iter().any(|&reader| is_term(reader)) {
            return false;
        }
    }
    true
}

fn with_line(
    survey: &Survey,
    region: &Region,
    beside: &Mention,
    sign: f64,
    line: Cell,
    extends: bool,
) -> Option<String> {
    let speller = survey.speller(region);
    if extends {
        let (top, bottom) = Axis::Down.span(beside.area.hull(line.into())).into_inner();
        return Some(
            region.rewritten(&[
                speller.pointing(beside, Axis::Down.between(beside.area, top, bottom))
            ]),
        );
    }
    let joint = match (beside.parent?.role(), sign < 0.0) {
        (Some(_), _) => ",",
        (None, false) => "+",
        (None, true) => "-",
    };
    let after = Span { start: beside.expr.span.end, ..beside.expr.span };
    beside.area.is_cell().then(|| {
        region.rewritten(&[(after, format!("{joint}{}", speller.like(beside, line.into())))])
    })
}
