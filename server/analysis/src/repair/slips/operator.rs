//! The wrong arithmetic operator.

use crossfoot_formula::BinaryOp::{self, Add, Divide, Multiply, Power, Subtract};

use super::{Rewrite, Site, operators, swap_operators};

pub(super) fn undo(site: &Site<'_>, out: &mut Vec<Rewrite>) {
    let cost = |old, new| match (old, new) {
        (Add, Subtract) | (Subtract, Add) => 2.5,
        (Multiply, Divide) | (Divide, Multiply) => 2.7,
        (Add, Multiply) | (Multiply, Add) => 3.0,
        (_, Power) => 6.0,
        _ => 3.8,
    };
    let found = operators(&site.tree, BinaryOp::is_arithmetic);
    out.extend(swap_operators(
        site,
        &found,
        &BinaryOp::ARITHMETIC,
        cost,
        "The operator is wrong: {old} should be {new}.",
    ));
}
