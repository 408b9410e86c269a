//! A sum or an average that takes in a heading, a year or a percentage among its amounts.
//!
//! It catches `=SUM(B1:B9)` where B1 is the year 2025. It spares a sum of amounts that all happen
//! to lie near 2,000.

use crossfoot_formula::{Role, Statistic};
use crossfoot_workbook::{Area, Cell, FormatKind};

use crate::audit::Finding;
use crate::audit::survey::{Region, Survey, argument_of};
use crate::formulas::Mention;
use crate::layout::blocks::is_period;
use crate::layout::{Axis, ChangeSet};

/// So many cells say what the range holds.
const SAMPLE: usize = 40;

pub fn find(survey: &Survey) -> Vec<Finding> {
    let of_region = |region: &Region| {
        region.mentions.iter().find_map(|mention| finding(survey, region, mention))
    };
    survey.regions.iter().filter_map(of_region).collect()
}

fn finding(survey: &Survey, region: &Region, mention: &Mention) -> Option<Finding> {
    let (area, caller) = (mention.area, argument_of(mention)?);
    let adds = matches!(caller.role, Role::Aggregate(Statistic::Sum | Statistic::Average));
    let axis = Axis::of(area).filter(|&axis| adds && !region.moves(mention, axis))?;
    let figures: Vec<Cell> =
        area.cells().take(SAMPLE).filter(|&cell| survey.number(cell).is_some()).collect();
    let candidates = std::iter::once(area.first())
        .chain(figures.iter().copied().filter(|&cell| cell != area.first()));
    candidates
        .into_iter()
        .find_map(|odd| stranger(survey, region, mention, (odd, &figures), (caller.name, axis)))
}

fn stranger(
    survey: &Survey,
    region: &Region,
    mention: &Mention,
    (first, figures): (Cell, &[Cell]),
    (function, axis): (&str, Axis),
) -> Option<Finding> {
    let (area, book) = (mention.area, survey.book);
    let rest: Vec<Cell> = figures.iter().copied().filter(|&cell| cell != first).collect();
    let is_percentage = |cell: Cell| {
        let is_labelled = || book.short_label(cell).is_some_and(|label| label.contains('%'));
        book.format_of(cell).kind == FormatKind::Percentage
            || survey.number(cell).is_some_and(|it| it.abs() < 1.0 && it != 0.0) && is_labelled()
    };
    let is_heading = || {
        let is_date = book.format_of(first).is_date() && survey.number(first).is_some();
        is_period(survey.model, first)
            && (is_date || survey.is_year_heading(first, axis))
            && !rest.iter().any(|&cell| is_period(survey.model, cell))
    };
    let what = match survey.value(first) {
        _ if rest.len() < 2 => return None,
        value
            if value.as_text().is_some_and(|t| t.contains(char::is_alphabetic))
                && function == "AVERAGEA" =>
        {
            "a heading, which AVERAGEA counts as 0"
        }
        _ if is_heading() => "a heading and not an amount",
        value
            if value.as_number().is_some_and(|n| n != 0.0)
                && is_percentage(first)
                && !rest.iter().any(|&cell| is_percentage(cell))
                && rest
                    .iter()
                    .any(|&cell| survey.number(cell).is_some_and(|it| it.abs() > 1.0)) =>
        {
            "a percentage among amounts"
        }
        _ => return None,
    };
    let ((start, last), place) = (axis.span(area).into_inner(), axis.place(first));
    let parts =
        [(place > start).then(|| (start, place - 1)), (place < last).then_some((place + 1, last))];
    let parts: Vec<_> =
        parts.into_iter().flatten().map(|(from, to)| axis.between(area, from, to)).collect();
    let fix = match parts[..] {
        [only] => survey.pointing(region, &[(mention, only)]),
        _ => {
            let speller = survey.speller(region);
            let spelt = |&part: &Area| {
                if part.is_cell() { speller.relative(part) } else { speller.like(mention, part) }
            };
            let list = parts.iter().map(spelt).collect::<Vec<_>>().join(",");
            ChangeSet::of_formula(region.area, region.rewritten(&[(mention.expr.span, list)]))
        }
    };
    let shown = survey.shown(first, survey.value(first));
    let why = format!(
        "{} takes in {shown} in {}, {what}.",
        survey.address(area, region.first()),
        first.position()
    );
    Some(Finding::warning(region.area, 0.75, why).with_fix(fix))
}
