//! A sign that its neighbours or its meaning speak against.
//!
//! It catches "Total costs" as `=B2-B3+B4+B5` where B3 is one more cost, and hours worked that come
//! out negative for a shift past midnight. It spares a total less a line called "Discount", and the
//! days left until a date that has passed.

use crossfoot_formula::{BinaryOp, ExprKind, Span};
use crossfoot_workbook::{Cell, FormatKind};

use crate::audit::Finding;
use crate::audit::survey::{Region, Survey};
use crate::layout::Axis;
use crate::layout::blocks::says_total;

const MIN_TERMS: usize = 4;
const COSTS: [&str; 3] = ["cost", "expens", "fee"];
const OFFSETS: [&str; 12] = [
    "less", "discount", "refund", "credit", "saving", "recover", "income", "revenue", "avoid",
    "offset", "reimburs", "capitali",
];
const DURATIONS: [&str; 9] =
    ["duration", "elapsed", "worked", "length", "stay", "tenure", "age", "lead", "turnaround"];
const MAX_COPIES: usize = 20_000;

pub fn against_neighbours(survey: &Survey) -> Vec<Finding> {
    let finding = |region: &Region| {
        let ((terms, is_plain), own) = (region.terms(), region.first());
        let [(odd, _)] = terms.iter().filter(|(_, sign)| *sign < 0.0).collect::<Vec<_>>()[..]
        else {
            return None;
        };
        let (line, ExprKind::Binary { op: BinaryOp::Subtract, op_span, .. }) =
            (odd.area.first(), &odd.parent?.kind)
        else {
            return None;
        };
        let is_line = |cell: Cell| {
            survey.number(cell).is_some_and(|it| it >= 0.0)
                && (cell.sheet, cell.col) == (line.sheet, line.col)
        };
        let is_a_cost = |cell: Cell| survey.says(cell, &COSTS) && !survey.says(cell, &OFFSETS);
        let mut beside = [-1, 1].into_iter().filter_map(|by| Axis::Down.step(line, by));
        let is_odd = is_plain
            && terms.len() >= MIN_TERMS
            && terms.iter().all(|(term, _)| term.area.is_cell() && is_line(term.area.first()))
            && beside.all(|next| terms.iter().any(|(term, _)| term.area.contains(next)))
            && is_a_cost(line)
            && is_a_cost(own)
            && says_total(&survey.words(own).join(" "));
        let why = format!(
            "It subtracts {}, and adds the costs above it and below it.",
            survey.book.describe(line)
        );
        is_odd.then(|| {
            Finding::warning(region.area, 0.6, why)
                .fixed_by(region.rewritten(&[(*op_span, "+".to_owned())]))
        })
    };
    survey.regions.iter().filter_map(finding).collect()
}

pub fn negative_durations(survey: &Survey) -> Vec<Finding> {
    survey.regions.iter().filter_map(|region| negative_duration(survey, region)).collect()
}

fn negative_duration(survey: &Survey, region: &Region) -> Option<Finding> {
    let (book, own) = (survey.book, region.first());
    let (span, ends) = region.tree.walk().find_map(|expr| {
        let ExprKind::Binary { op: BinaryOp::Subtract, left, right, .. } = &expr.kind else {
            return None;
        };
        let ends = [region.mention(left)?, region.mention(right)?];
        let is_moment =
            |kind| matches!(kind, FormatKind::Time | FormatKind::Date | FormatKind::DateTime);
        ends.iter()
            .all(|end| end.area.is_cell() && is_moment(book.format_of(end.area.first()).kind))
            .then_some((expr.span, ends))
    })?;
    let moments = |copy: Cell| {
        ends.map(|end| survey.number(region.area_in(end, copy).first()).filter(|&it| it > 0.0))
    };
    let is_negative = |copy: &Cell| {
        survey.number(*copy).is_some_and(|it| it < 0.0)
            && matches!(moments(*copy), [Some(end), Some(start)] if end < start)
    };
    let cells: Vec<Cell> = region.area.cells().take(MAX_COPIES).filter(is_negative).collect();
    let first = *cells.first()?;
    let is_of_day = moments(first).iter().flatten().all(|&moment| moment < 1.0);
    let is_from_start = survey.says(ends[1].area.first(), &["start", "in", "begin", "from"]);
    if !(survey.says(own, &DURATIONS) || is_of_day && is_from_start) {
        return None;
    }
    let [end, start] = ends
        .map(|end| region.area_in(end, first).first())
        .map(|cell| survey.shown(cell, survey.value(cell)));
    let past_midnight = if is_of_day { " A span past midnight needs a day added." } else { "" };
    let why = format!(
        "It is negative, since the end, {end}, comes before the start, {start}.{past_midnight}"
    );
    let wrapped = [
        (Span { end: span.start, ..span }, "MOD(".to_owned()),
        (Span { start: span.end, ..span }, ",1)".to_owned()),
    ];
    let fix = is_of_day
        .then(|| crate::layout::ChangeSet::of_formula(region.area, region.rewritten(&wrapped)));
    Some(Finding {
        areas: Axis::Down.strips(cells),
        ..Finding::warning(first, 0.7, why).with_fix(fix)
    })
}
