//! NRS and NRE, on the arguments of SUM and its kin and on chains of `+` and `-`.

use crossfoot_formula::{BinaryOp, Expr, ExprKind, Span};
use crossfoot_workbook::Area;

use super::references::moved;
use super::{Edit, Spot};

const LIST_FUNCTIONS: [&str; 9] =
    ["AND", "AVERAGE", "COUNT", "COUNTA", "MAX", "MIN", "OR", "PRODUCT", "SUM"];

fn terms_of(expr: &Expr) -> Option<(&Expr, &Expr)> {
    match &expr.kind {
        ExprKind::Binary { op: BinaryOp::Add | BinaryOp::Subtract, left, right, .. } => {
            Some((left, right))
        }
        _ => None,
    }
}

/// The members of the list that this part is the whole of, and what joins them.
fn members<'a>(spot: &Spot<'a>) -> (Vec<&'a Expr>, &'static str) {
    if let ExprKind::Call { name, args, .. } = &spot.expr.kind {
        return (args.iter().filter(|_| LIST_FUNCTIONS.contains(&name.as_str())).collect(), ",");
    }
    let (mut members, mut rest) = (Vec::new(), spot.expr);
    while let Some((left, right)) =
        terms_of(rest).filter(|_| spot.parent.and_then(terms_of).is_none())
    {
        members.push(right);
        rest = left;
    }
    members.push(rest);
    members.reverse();
    (members, "+")
}

pub fn drop_member(spot: &Spot) -> Vec<Edit> {
    let (members, _) = members(spot);
    let mut spans: Vec<Span> =
        members.windows(2).map(|pair| Span { start: pair[0].span.end, ..pair[1].span }).collect();
    if let [first, second, ..] = members[..] {
        let joint = Span { start: first.span.end, end: second.span.start };
        let keeps_sign = joint.of(spot.text).contains('-');
        spans.insert(
            0,
            Span { end: if keeps_sign { joint.start } else { joint.end }, ..first.span },
        );
    }
    spans.into_iter().map(|span| (span, String::new())).collect()
}

/// The cell that would come next, at the pace of the last two.
pub fn add_member(spot: &Spot) -> Vec<Edit> {
    let (members, joint) = members(spot);
    let next = || {
        let [.., before, last] = members[..] else { return None };
        let ((.., from), (reference, address, to)) =
            (spot.reference(before)?, spot.reference(last)?);
        let pace = from.first().offset_to(to.first());
        let next = moved(reference, (pace.rows, pace.cols), (pace.rows, pace.cols))?;
        let sheet = Span { end: address.start, ..last.span }.of(spot.text);
        let is_new = next != reference && spot.may_read(Area::of_reference(to.sheet, &next));
        is_new
            .then(|| (Span { start: last.span.end, ..last.span }, format!("{joint}{sheet}{next}")))
    };
    next().into_iter().collect()
}
