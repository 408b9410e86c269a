//! The wrong comparison, in a condition or in a criterion such as `">="&A1`.

use crossfoot_formula::BinaryOp::{
    self, Equal, Greater, GreaterOrEqual, Less, LessOrEqual, NotEqual,
};
use crossfoot_formula::{ExprKind, text_literal};

use super::{Rewrite, Site, operators, swap_operators};

const REASON: &str = "The comparison is wrong: {old} should be {new}.";

pub(super) fn undo(site: &Site<'_>, out: &mut Vec<Rewrite>) {
    let found = operators(&site.tree, BinaryOp::is_comparison);
    out.extend(swap_operators(site, &found, &BinaryOp::COMPARISONS, cost, REASON));
    for expr in site.tree.walk() {
        let ExprKind::Text(criterion) = &expr.kind else { continue };
        let written =
            BinaryOp::COMPARISONS.into_iter().filter(|op| criterion.starts_with(op.symbol()));
        let Some(old) = written.max_by_key(|op| op.symbol().len()) else { continue };
        for new in BinaryOp::COMPARISONS.into_iter().filter(|&new| new != old) {
            let text = text_literal(&criterion.replacen(old.symbol(), new.symbol(), 1));
            out.push(site.rewrite(&[(expr.span, text)], cost(old, new) + 0.3, REASON));
        }
    }
}

/// The boundary is the easiest to get wrong, then the direction. Of two that fit, `=` is the more
/// often written.
fn cost(old: BinaryOp, new: BinaryOp) -> f64 {
    match (old, new) {
        (Less, LessOrEqual)
        | (LessOrEqual, Less)
        | (Greater, GreaterOrEqual)
        | (GreaterOrEqual, Greater) => 2.5,
        (Equal, NotEqual) | (NotEqual, Equal) => 2.6,
        (Less, Greater)
        | (Greater, Less)
        | (LessOrEqual, GreaterOrEqual)
        | (GreaterOrEqual, LessOrEqual) => 2.8,
        (_, Equal) => 3.2,
        _ => 3.8,
    }
}
