//! Copies along a timeline that take one line from another period than the rest.
//!
//! It catches `=C4*D7` filled across, which prices each year's units at next year's price, and a
//! total of this year's lines with one of last year's. It spares an opening balance that reads the
//! last closing one, and `=C4/B4-1`, which compares a line with itself.

use crossfoot_workbook::{Area, Cell};

use crate::audit::Finding;
use crate::audit::survey::{Region, Survey};
use crate::formulas::Mention;
use crate::layout::Axis;

const MIN_COPIES: u32 = 3;
/// The beginnings of words which say that a line stands at a moment, or looks to another period.
const CARRIED: [&str; 24] = [
    "balance",
    "open",
    "clos",
    "begin",
    "end",
    "start",
    "prior",
    "previous",
    "last",
    "next",
    "forward",
    "lag",
    "cumul",
    "accum",
    "remain",
    "outstanding",
    "debt",
    "cash",
    "stock",
    "inventor",
    "chang",
    "growth",
    "defer",
    "carr",
];

pub fn find(survey: &Survey) -> Vec<Finding> {
    let of_region = |region: &Region| {
        let axis = Axis::of(region.area).filter(|axis| axis.length(region.area) >= MIN_COPIES)?;
        region.mentions.iter().find_map(|mention| finding(survey, region, mention, axis))
    };
    survey.regions.iter().filter_map(of_region).collect()
}

fn finding(survey: &Survey, region: &Region, mention: &Mention, axis: Axis) -> Option<Finding> {
    let (own, read, line) =
        (region.first(), mention.area.first(), |cell: Cell| axis.other().place(cell));
    let shift =
        |mention: &Mention| axis.place(mention.area.first()) as i32 - axis.place(own) as i32;
    let is_field = |other: &&Mention| {
        other.area.is_cell() && other.area.sheet == own.sheet && region.moves(other, axis)
    };
    let others: Vec<&Mention> =
        region.mentions.iter().filter(is_field).filter(|it| it.area != mention.area).collect();
    let is_own_past = |other: &Mention| line(other.area.first()) == line(own);
    let level = others.iter().filter(|other| shift(other) == 0).count();
    let names_line_again = region.mentions.iter().any(|it| {
        it.area != mention.area
            && axis.other().span(it.area).contains(&line(read))
            && it.area.sheet == read.sheet
    });
    if !is_field(&mention)
        || shift(mention).abs() != 1
        || is_own_past(mention)
        || names_line_again
        || others.is_empty()
    {
        return None;
    }
    let accumulates = others.iter().all(|other| is_own_past(other));
    if !others.iter().all(|other| shift(other) == 0 || is_own_past(other)) {
        return None;
    }
    let in_step = |copy: Cell| axis.cell(own.sheet, axis.place(copy), line(read));
    let (middle, last) = (region.samples()[1], region.area.last());
    let is_timeline = axis == Axis::Across || accumulates;
    if !is_timeline
        || [own, middle, last].into_iter().any(|copy| survey.number(in_step(copy)).is_none())
        || !are_aligned(survey, middle, in_step(middle))
    {
        return None;
    }
    let is_left_over = |copy: Cell| !survey.model.has_dependents(in_step(copy));
    let is_suspect = match shift(mention) {
        1 => survey.number(region.area_in(mention, last).first()).is_none() || is_left_over(own),
        _ => {
            (level >= 3 && region.terms().0.len() >= 4 || is_left_over(last))
                && !is_stock(survey, middle, in_step(middle), axis)
        }
    };
    if !is_suspect || survey.says(middle, &CARRIED[1..12]) {
        return None;
    }
    let why = format!(
        "It takes {} from the {} period, and {} from its own.",
        survey.book.short_label(read).unwrap_or_else(|| read.position().to_string()),
        if shift(mention) > 0 { "next" } else { "previous" },
        if accumulates { "no figure" } else { "everything else" }
    );
    let same = region
        .mentions
        .iter()
        .filter(|it| it.area == mention.area)
        .map(|it| (it, Area::from(in_step(own))));
    Some(
        Finding::warning(region.area, 0.5, why)
            .with_fix(survey.pointing(region, &same.collect::<Vec<_>>())),
    )
}

/// Two tables on one sheet may begin in different columns.
fn are_aligned(survey: &Survey, a: Cell, b: Cell) -> bool {
    survey.book.period_label(a).zip(survey.book.period_label(b)).is_none_or(|(a, b)| a == b)
}

/// Whether the line is a level that one period hands to the next, by its label or since it is worked
/// out from the reader, from its own past or from a running total.
fn is_stock(survey: &Survey, reader: Cell, line: Cell, axis: Axis) -> bool {
    let model = survey.model;
    let reads_past = model
        .precedents(line)
        .any(|area| axis.step(line, -1).is_some_and(|before| area.contains(before)));
    let mut cells = vec![reader];
    let feeds_it = (0..6).any(|_| {
        let next = cells.iter().flat_map(|&cell| model.dependents(cell));
        cells = next.filter(|cell| axis.place(*cell) == axis.place(reader)).take(24).collect();
        cells.contains(&line)
    });
    reads_past || feeds_it || survey.says(line, &CARRIED)
}
