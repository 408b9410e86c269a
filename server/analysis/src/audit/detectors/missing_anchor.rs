//! A reference that should stay put, and drifts as the formula is copied.
//!
//! It catches `=D2*H1` filled down, where only H1 holds the rate. It spares `=B2*C2` filled beside
//! a column C that is only partly filled in.

use crossfoot_formula::{Argument, BinaryOp, Expr, ExprKind, Reference};
use crossfoot_workbook::{Area, Value};

use crate::audit::Finding;
use crate::audit::survey::{Region, Survey, argument_of};
use crate::formulas::{Mention, anchored};
use crate::layout::Axis;

const MAX_COPIES: usize = 60;
/// With fewer copies, a drift cannot be told from a formula that reads its own row.
const MIN_COPIES: u32 = 3;
/// So many later copies must all read something else, where the first reads its own row.
const MIN_STRAYS: usize = 4;

pub fn find(survey: &Survey) -> Vec<Finding> {
    let of_region = |region: &Region| {
        let ways = Axis::BOTH.into_iter().filter(|axis| axis.length(region.area) >= MIN_COPIES);
        let addresses = || region.mentions.iter().filter(|it| it.address().is_some());
        let mut moving = ways.flat_map(|axis| addresses().map(move |mention| (axis, mention)));
        let (axis, mention, drift) = moving.find_map(|(axis, mention)| {
            let drift =
                region.moves(mention, axis).then(|| drift(survey, region, mention, axis))??;
            Some((axis, mention, drift))
        })?;
        let moves_across = region.moves(mention, axis.other());
        let fixed = anchored(
            mention.reference,
            axis == Axis::Down || !moves_across,
            axis == Axis::Across || !moves_across,
        );
        let same = addresses().filter(|other| other.area == mention.area && !other.is_variable());
        let edits: Vec<_> =
            same.filter_map(|other| Some((other.address()?, fixed.to_string()))).collect();
        let last = survey.address(region.area_in(mention, region.area.last()), region.first());
        let first = survey.address(mention.area, region.first());
        let why = format!("{first} has no $, so it drifts to {last} in the last copy, {drift}.");
        Some(Finding::warning(region.area, 0.75, why).fixed_by(region.rewritten(&edits)))
    };
    survey
        .regions
        .iter()
        .filter_map(|it| of_region(it).or_else(|| stuck_total(survey, it)))
        .collect()
}

/// `=SUM(B2:B2)` filled down, which was meant to grow.
fn stuck_total(survey: &Survey, region: &Region) -> Option<Finding> {
    let axis = Axis::of(region.area).filter(|axis| axis.length(region.area) >= MIN_COPIES)?;
    // Filled across, it may as well be the total of a section that has one line.
    if axis == Axis::Across && !survey.says(region.first(), &["cumul", "running", "ytd", "far"]) {
        return None;
    }
    let mention = region.mentions.iter().find(|it| {
        it.is_range()
            && it.area.is_cell()
            && region.moves(it, axis)
            && region.area_in(it, region.area.last()).is_cell()
            && argument_of(it).is_some_and(|caller| caller.role.aggregates())
    })?;
    let first = anchored(mention.reference, true, true).first;
    let fixed = Reference { first, ..mention.reference };
    let last = survey.address(region.area_in(mention, region.area.last()), region.first());
    let why = format!(
        "{} has no $, so it stays one cell long, and is {last} in the last copy.",
        mention.reference
    );
    let fix = region.rewritten(&[(mention.address()?, fixed.to_string())]);
    Some(Finding::warning(region.area, 0.7, why).fixed_by(fix))
}

/// What the drift does, if it does harm.
fn drift(survey: &Survey, region: &Region, mention: &Mention, axis: Axis) -> Option<&'static str> {
    let area = mention.area;
    let copies =
        axis.from(region.first(), 1).take((axis.length(region.area) as usize - 1).min(MAX_COPIES));
    let later: Vec<Area> = copies.map(|cell| region.area_in(mention, cell)).collect();
    if later[0].cell_count() != area.cell_count() {
        return None;
    }
    let is_searched = argument_of(mention)
        .is_some_and(|it| it.role.searches() && !(it.part == Argument::Key && area.is_cell()));
    let is_beside =
        area.sheet == region.area.sheet && axis.place(area.first()) == axis.place(region.first());
    let is_fixed = |other: &&Mention| region.area_in(other, region.area.last()) == other.area;
    if axis.length(area) > 1 {
        let mut siblings = region
            .mentions
            .iter()
            .filter(|other| other.parent.map(|p| p.span) == mention.parent.map(|p| p.span));
        let has_fixed_twin =
            siblings.any(|other| is_fixed(&other) && axis.span(other.area) == axis.span(area));
        let starts_data = axis.step(area.first(), -1).is_none_or(|before| {
            !is_alike(survey.value(before), survey.value(area.first()))
                || survey.value(before).as_text().is_some()
        });
        let ends_data = axis.step(area.last(), 1).is_none_or(|after| survey.is_blank(after));
        let is_share = || has_divisor(region, |by| by.span.contains(mention.expr.span));
        let is_table = has_fixed_twin || (starts_data && ends_data && (is_searched || is_share()));
        return (is_table && !survey.is_blank(area.first()))
            .then_some("and leaves the start of its data behind");
    }
    let first = survey.value(area.first());
    let strays = later.iter().filter(|later| !is_alike(first, survey.value(later.first()))).count();
    let scales = |parent: &Expr| match parent.kind {
        ExprKind::Binary { op, .. } => {
            matches!(op, BinaryOp::Multiply | BinaryOp::Divide | BinaryOp::Power)
        }
        _ => false,
    };
    let is_factor = mention.parent.is_some_and(scales)
        || has_divisor(region, |by| by.without_parens().span == mention.expr.span);
    // Cells of the same record, and of a list that is filled in from the top, may well be blank.
    let follows_another = region.mentions.iter().any(|other| {
        other.area != area
            && !is_fixed(&other)
            && other.area.sheet == area.sheet
            && axis.place(other.area.first()) == axis.place(area.first())
    });
    let has_full_partner = region.mentions.iter().any(|other| {
        let last = region.area_in(other, region.area.last());
        last != other.area && other.area != area && !survey.is_blank(last.first())
    });
    let is_among_settings = region.mentions.iter().filter(is_fixed).any(|other| {
        other.area.is_cell()
            && area.is_cell()
            && [-1, 1].into_iter().any(|by| axis.step(other.area.first(), by) == Some(area.first()))
    });
    let is_own_line = area.sheet == region.area.sheet
        && axis.other().span(region.area).contains(&axis.other().place(area.first()));
    let is_lost = if is_beside || follows_another {
        strays == later.len()
            && later.len() >= MIN_STRAYS
            && (is_factor || is_searched && !area.is_cell())
    } else {
        2 * strays > later.len() || (is_among_settings && !is_own_line)
    };
    let is_setting = !first.is_blank() && first.as_error().is_none() && has_full_partner;
    (is_setting && is_lost).then_some("onto cells that are blank or hold something else")
}

fn has_divisor(region: &Region, is_wanted: impl Fn(&Expr) -> bool) -> bool {
    region.tree.walk().any(|expr| match &expr.kind {
        ExprKind::Binary { op: BinaryOp::Divide, right, .. } => is_wanted(right),
        _ => false,
    })
}

fn is_alike(a: &Value, b: &Value) -> bool {
    std::mem::discriminant(a) == std::mem::discriminant(b)
}
