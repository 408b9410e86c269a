//! Amounts and rates typed into a formula, where nobody sees them.
//!
//! It catches `=D8*0.175`. It spares `=D8/12` and `=D8*100`, which are units.

use crossfoot_calc::coerce::number_text;
use crossfoot_formula::{BinaryOp, Expr, ExprKind, UnaryOp};
use crossfoot_workbook::Cell;

use crate::arithmetic::{IDIOMS, significant_digits};
use crate::audit::Finding;
use crate::audit::survey::{Region, Survey};
use crate::layout::{Axis, ChangeSet};

const MAX_QUOTED: usize = 3;
/// A number within this share of an input may be what the input held some time ago.
const NEAR: f64 = 0.15;
/// The number is raised by this factor, to see which outputs it reaches.
const NUDGE: f64 = 1.1;
/// How far along its row a formula's own inputs are looked for.
const REACH: usize = 12;
const ABOVE: usize = 4;
/// Besides the idioms and the powers of ten: halves, quarters of a year, and measures of time.
const UNITS: [f64; 5] = [0.5, 3.0, 360.0, 3600.0, 1440.0];

pub fn find(survey: &Survey) -> Vec<Finding> {
    survey.regions.iter().filter_map(|region| finding(survey, region)).collect()
}

/// A number in arithmetic that is no unit or count of periods.
fn amount<'a>((expr, parent): (&'a Expr, Option<&Expr>)) -> Option<(&'a Expr, f64)> {
    let ExprKind::Number(number) = expr.kind else { return None };
    let is_operand = match parent?.kind {
        ExprKind::Binary { op, .. } => op.is_arithmetic() && op != BinaryOp::Power,
        ExprKind::Unary { op, .. } => op == UnaryOp::Percent,
        ExprKind::Parens(_) => true,
        _ => false,
    };
    let is_unit = number == 0.0
        || IDIOMS.contains(&number)
        || number.log10().fract() == 0.0
        || UNITS.contains(&number);
    (is_operand && !is_unit).then_some((expr, number))
}

fn finding(survey: &Survey, region: &Region) -> Option<Finding> {
    let amounts: Vec<_> = region.tree.walk_with_parents().filter_map(amount).collect();
    let &(expr, number) = amounts.first()?;
    if let Some(found) = amounts
        .iter()
        .take(8)
        .find_map(|&(expr, number)| in_place_of_input(survey, region, expr, number))
    {
        return Some(found);
    }
    let quoted: Vec<_> = amounts
        .iter()
        .take(MAX_QUOTED)
        .map(|(expr, _)| expr.span.of(&region.formula.text))
        .collect();
    let more = if amounts.len() > MAX_QUOTED { " and more" } else { "" };
    let why = format!(
        "The formula holds {}{more}. In a cell with a label, a number can be seen, checked and changed.",
        quoted.join(", ")
    );
    let nudged = region.rewritten(&[(expr.span, number_text(NUDGE * number))]);
    let nudge = ChangeSet::of_formula(region.area, nudged);
    Some(Finding { nudge, ..Finding::note(region.area, why) }.caused_by(region.shape))
}

/// The number is near that of an input of the same record which nothing uses: it was probably
/// typed for the reference when the input had that value.
fn in_place_of_input(
    survey: &Survey,
    region: &Region,
    expr: &Expr,
    number: f64,
) -> Option<Finding> {
    let (own, across) = (region.first(), Axis::of(region.area).map_or(Axis::Across, Axis::other));
    let is_idle = |cell: Cell| survey.number(cell).is_some() && !survey.model.has_dependents(cell);
    let is_near = |cell: Cell| {
        let is_telling = |value: &f64| significant_digits(*value) > 1;
        survey
            .number(cell)
            .filter(is_telling)
            .is_some_and(|value| (value - number).abs() <= NEAR * value.abs())
    };
    let is_whole_field = |cell: Cell| {
        let by = own.offset_to(cell);
        region.samples().into_iter().all(|copy| {
            copy.moved(by.rows, by.cols).is_some_and(|c| is_idle(c) || survey.is_blank(c))
        })
    };
    let is_source = |&cell: &Cell| {
        is_near(cell)
            && is_whole_field(cell)
            && (survey.book.is_input(cell) || region.area.cell_count() > 2)
    };
    // A formula that stands alone may have its inputs above it, too.
    let above = Axis::Down.from(own, -1).take(if region.area.is_cell() { ABOVE } else { 0 });
    let input = across
        .from(own, -1)
        .take(REACH)
        .find(is_source)
        .or_else(|| {
            above
                .into_iter()
                .find(|&cell| is_near(cell) && is_idle(cell) && survey.is_setting(cell))
        })
        .filter(|_| !region.mentions.is_empty() && significant_digits(number) > 1)?;
    let why = format!(
        "The formula holds {}, while {}, which is {}, is used by nothing. The number was probably typed in its place.",
        number_text(number),
        survey.book.describe(input),
        survey.shown(input, survey.value(input))
    );
    let finding = Finding::warning(region.area, 0.45, why)
        .fixed_by(region.rewritten(&[(expr.span, survey.speller(region).relative(input.into()))]));
    Some(Finding { explains: vec![input], ..finding })
}
