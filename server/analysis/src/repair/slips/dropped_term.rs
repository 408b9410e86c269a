//! A term or factor left out.

use crossfoot_formula::{BinaryOp, Expr, ExprKind, Span, UnaryOp};
use crossfoot_workbook::{Cell, Value};

use super::{Rewrite, Site, after, before};
use crate::localise::Goal;

pub(super) const REASON: &str = "Something is left out: {new}.";

/// The missing operand, from the wanted result and the present one.
type Needed = fn(f64, f64) -> f64;

pub(super) fn undo(site: &Site<'_>, out: &mut Vec<Rewrite>) {
    let wholes = site.tree.walk_with_parents().filter(|(expr, parent)| is_whole_sum(expr, *parent));
    for (whole, parent) in wholes.take(8) {
        let Some(now) = site.value_of(whole).and_then(Value::as_number) else { continue };
        let is_sum =
            matches!(whole.kind, ExprKind::Binary { op: BinaryOp::Add | BinaryOp::Subtract, .. });
        let is_list = matches!(&whole.kind, ExprKind::Call { name, args, .. } if name == "SUM" && args.len() > 1);
        let (add, scale) = match parent.map(|parent| &parent.kind) {
            _ if is_sum => (3.0, None),
            Some(ExprKind::Parens(_)) => (3.5, None),
            Some(_) if !is_list => (5.5, None),
            _ => (4.5, Some(4.5)),
        };
        // A leading minus may be what is left of a subtraction.
        let lead = site.source(whole).starts_with('-').then_some(2.8);
        let ways: [(&str, Option<f64>, Needed); 6] = [
            ("", lead, |wanted, now| wanted - now),
            ("+", Some(add), |wanted, now| wanted - now),
            ("-", Some(add + 0.4), |wanted, now| now - wanted),
            (",", is_list.then_some(3.0), |wanted, now| wanted - now),
            ("*", scale, |wanted, now| wanted / now),
            ("/", scale.map(|cost| cost + 0.5), |wanted, now| now / wanted),
        ];
        for (joint, cost, needed) in ways {
            let Some(cost) = cost else { continue };
            let solved =
                site.goals_of(whole).filter_map(|goal| goal.through(|wanted| needed(wanted, now)));
            let solved = solved.flat_map(|goal: Goal| site.index.meeting(&goal)).collect();
            for (cell, remoteness) in
                site.referents(solved, if cost < 4.0 { 16 } else { 4 }, |value| {
                    value.as_number().is_some()
                })
            {
                let place = match joint {
                    "" => before(whole.span),
                    "," => Span { start: whole.span.end - 1, end: whole.span.end - 1 },
                    _ => place_for(site, whole, cell, is_sum),
                };
                for (text, spread) in site.spellings(cell).into_iter().take(2) {
                    let cost = cost + remoteness + f64::from(spread);
                    out.push(
                        site.rewrite(&[(place, format!("{joint}{text}"))], cost, REASON)
                            .needing_spread(spread),
                    );
                }
            }
        }
        let factors = ["*100", "/100", "*1000", "/1000", "*12", "/12"]
            .into_iter()
            .filter(|_| scale.is_some());
        // Growth is a ratio less one, and a count of days is a difference and one.
        for usual in factors.chain(["-1", "+1"]) {
            out.push(site.rewrite(
                &[(after(whole.span), usual)],
                6.0 + 0.5 * f64::from(usual.len() == 2),
                REASON,
            ));
        }
    }
}

/// The whole formula, a sum that is not part of a longer one, or a lone cell where a sum could
/// stand: in brackets, or in MIN or MAX.
pub(super) fn is_whole_sum(expr: &Expr, parent: Option<&Expr>) -> bool {
    let is_sum = |expr: &Expr| {
        matches!(expr.kind, ExprKind::Binary { op: BinaryOp::Add | BinaryOp::Subtract, .. })
    };
    let is_list = matches!(&expr.kind, ExprKind::Call { name, .. } if name == "SUM");
    let is_lone = matches!(
        expr.kind,
        ExprKind::Reference { .. } | ExprKind::Unary { op: UnaryOp::Minus, .. }
    );
    let has_room = |parent: &Expr| match &parent.kind {
        ExprKind::Call { name, .. } => name == "MIN" || name == "MAX",
        kind => matches!(kind, ExprKind::Parens(_)),
    };
    parent.is_none_or(|parent| {
        is_list || (is_sum(expr) && !is_sum(parent)) || (is_lone && has_room(parent))
    })
}

/// At the end, unless the terms are in the order of the sheet and `new` falls between two.
fn place_for(site: &Site<'_>, whole: &Expr, new: Cell, is_sum: bool) -> Span {
    let is_term = |parent: Option<&Expr>| {
        parent.is_some_and(|parent| {
            parent.span.start == whole.span.start
                && matches!(
                    parent.kind,
                    ExprKind::Binary { op: BinaryOp::Add | BinaryOp::Subtract, .. }
                )
        })
    };
    let terms: Vec<_> =
        site.mentions().into_iter().filter(|mention| is_sum && is_term(mention.parent)).collect();
    let is_ordered = terms.len() > 2 && terms.is_sorted_by_key(|term| term.area);
    let gap = terms
        .windows(2)
        .find(|pair| is_ordered && pair[0].area.first() < new && new < pair[1].area.first());
    after(gap.map_or(whole.span, |pair| pair[0].expr.span))
}
