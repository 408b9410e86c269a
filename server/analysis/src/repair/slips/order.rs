//! Two operands, or the two results of an IF, the wrong way round.

use crossfoot_formula::{BinaryOp, ExprKind};

use super::{Rewrite, Site};

pub(super) fn undo(site: &Site<'_>, out: &mut Vec<Rewrite>) {
    for expr in site.tree.walk() {
        let (a, b) =
            match &expr.kind {
                ExprKind::Binary {
                    op: BinaryOp::Subtract | BinaryOp::Divide, left, right, ..
                } if !matches!(left.kind, ExprKind::Binary { .. }) => (&**left, &**right),
                ExprKind::Call { name, args, .. } if name == "IF" && args.len() == 3 => {
                    (&args[1], &args[2])
                }
                _ => continue,
            };
        let swapped = [(a.span, site.source(b)), (b.span, site.source(a))];
        out.push(site.rewrite(
            &swapped,
            4.4,
            "Two parts are the wrong way round: {old} should be {new}.",
        ));
    }
}
