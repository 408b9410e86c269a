//! ABS, AOR and UOI.

use crossfoot_formula::{BinaryOp, Expr, ExprKind};

use super::{Edit, Spot};

fn is_arithmetic(expr: &Expr) -> bool {
    matches!(expr.kind, ExprKind::Binary { op, .. } if op.is_arithmetic())
}

fn is_operand(spot: &Spot) -> bool {
    let names_cells = matches!(
        spot.expr.kind,
        ExprKind::Reference { .. } | ExprKind::Name { .. } | ExprKind::Table(_)
    );
    names_cells && spot.parent.is_some_and(is_arithmetic)
}

/// Around a whole calculation: `A1-B1` becomes `ABS(A1-B1)`.
pub fn insert_abs(spot: &Spot) -> Vec<Edit> {
    let is_whole = is_arithmetic(spot.expr) && !spot.parent.is_some_and(is_arithmetic);
    spot.becomes(is_whole.then(|| format!("ABS({})", spot.written())))
}

pub fn replace_operator(spot: &Spot) -> Vec<Edit> {
    let ExprKind::Binary { op, op_span, .. } = spot.expr.kind else { return Vec::new() };
    let others =
        BinaryOp::ARITHMETIC.into_iter().filter(|&other| other != op && other != BinaryOp::Power);
    others
        .filter(|_| op.is_arithmetic())
        .map(|other| (op_span, other.symbol().to_owned()))
        .collect()
}

/// A minus before an operand, or NOT around a comparison.
pub fn insert_unary(spot: &Spot) -> Vec<Edit> {
    spot.becomes(match spot.expr.kind {
        ExprKind::Binary { op, .. } if op.is_comparison() => {
            Some(format!("NOT({})", spot.written()))
        }
        _ => is_operand(spot).then(|| format!("-{}", spot.written())),
    })
}
