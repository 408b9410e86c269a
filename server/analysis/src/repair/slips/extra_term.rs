//! A term, factor or argument that does not belong.

use crossfoot_formula::{BinaryOp, ExprKind, Span};

use super::{Rewrite, Site, calls};

const REASON: &str = "Something does not belong: {old}.";

pub(super) fn undo(site: &Site<'_>, out: &mut Vec<Rewrite>) {
    let mut remove = |span: Span, cost| out.push(site.rewrite(&[(span, "")], cost, REASON));
    for expr in site.tree.walk() {
        if let ExprKind::Binary { op, left, right, .. } = &expr.kind
            && op.is_arithmetic()
        {
            remove(Span { start: left.span.end, ..expr.span }, 5.0);
            if matches!(op, BinaryOp::Add | BinaryOp::Multiply) {
                remove(Span { end: right.span.start, ..expr.span }, 5.3);
            }
        }
    }
    let lists = calls(&site.tree)
        .filter(|(_, name, _)| matches!(*name, "SUM" | "AVERAGE" | "MIN" | "MAX" | "AND" | "OR"));
    for pair in lists.flat_map(|(_, _, args)| args.windows(2)) {
        remove(Span { start: pair[0].span.end, end: pair[1].span.end }, 5.0);
        remove(Span { start: pair[0].span.start, end: pair[1].span.start }, 5.0);
    }
}
