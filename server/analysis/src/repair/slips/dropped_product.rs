//! A product left out of a sum, such as overtime times its rate.
//!
//! There are too many to guess, so only those are proposed that close the gap exactly.

use crossfoot_calc::coerce::number_text;
use crossfoot_formula::{BinaryOp, Expr, ExprKind, Span};
use crossfoot_workbook::{Cell, Value};

use super::dropped_term::{REASON, is_whole_sum};
use super::{Rewrite, Site, after, before};
use crate::localise::Goal;
use crate::repair::typos::significant_digits;

const MAX_SUMS: usize = 4;
const MAX_FACTORS: usize = 16;
/// With small whole numbers some product fits by chance, so any plainer slip comes first.
const COST: f64 = 8.5;

pub(super) fn undo(site: &Site<'_>, out: &mut Vec<Rewrite>) {
    let sums = site.tree.walk_with_parents().filter(|(expr, parent)| is_whole_sum(expr, *parent));
    for (sum, _) in sums.take(MAX_SUMS) {
        let now = site.value_of(sum).and_then(Value::as_number);
        let Some((now, goal)) = now.zip(site.goals_of(sum).find(|goal| goal.is_narrow())) else {
            continue;
        };
        for (sign, joint) in [(1.0, "+"), (-1.0, "-")] {
            let gap = goal.through(|wanted| sign * (wanted - now)).filter(Goal::is_narrow);
            for product in gap.iter().flat_map(|gap| products(site, gap)) {
                let edit = match term_before(site, sum, product.first) {
                    None if joint == "+" && !site.source(sum).starts_with(['+', '-']) => {
                        (before(sum.span), format!("{}+", product.text))
                    }
                    term => (after(term.unwrap_or(sum.span)), format!("{joint}{}", product.text)),
                };
                let rewrite = site.rewrite(&[edit], product.cost, REASON);
                out.push(rewrite.needing_spread(product.spread));
            }
        }
    }
}

struct Product {
    text: String,
    first: Cell,
    cost: f64,
    spread: u8,
}

/// A nearby cell times another, or times a round number.
fn products(site: &Site<'_>, gap: &Goal) -> Vec<Product> {
    let factors = site.numbers_nearby(MAX_FACTORS);
    let mut found = Vec::new();
    for &(first, number, remoteness) in &factors {
        let Some(needed) = gap.through(|gap| gap / number) else { continue };
        let [(name, _), ..] = site.spellings(first);
        let mut add = |factor: &str, cost: f64, spread: u8| {
            let text = format!("{name}*{factor}");
            found.push(Product { text, first, cost: COST + remoteness + cost, spread });
        };
        for &(second, number, remoteness) in &factors {
            if second != first && needed.is_met_by(&number.into()) {
                // The factors stand in the order of the sheet, but a fixed rate comes last.
                let [(relative, _), (fixed, _), ..] = site.spellings(second);
                if first < second {
                    add(&relative, remoteness, 0);
                }
                add(&fixed, remoteness + 0.1, 1);
            }
        }
        if let Some(Value::Number(factor)) = needed.roundest()
            && factor > 0.0
            && factor != 1.0
            && significant_digits(factor) <= 2
        {
            add(&number_text(factor), 1.2 * significant_digits(factor) as f64, 0);
        }
    }
    found
}

/// The term that one about `cell` would follow: the last, unless the terms are in the order of the
/// sheet. `None` if it would come first.
fn term_before(site: &Site<'_>, sum: &Expr, cell: Cell) -> Option<Span> {
    let (mut terms, mut rest) = (Vec::new(), sum);
    while let ExprKind::Binary { op: BinaryOp::Add | BinaryOp::Subtract, left, right, .. } =
        &rest.kind
    {
        terms.push(right.span);
        rest = left;
    }
    terms.push(rest.span);
    terms.reverse();
    let mentions = site.mentions();
    let subject = |term: &Span| {
        mentions.iter().find(|mention| term.contains(mention.expr.span)).map(|m| m.area.first())
    };
    let subjects: Option<Vec<Cell>> = terms.iter().map(subject).collect();
    match subjects.filter(|subjects| subjects.len() > 1 && subjects.is_sorted()) {
        Some(subjects) => terms[..subjects.partition_point(|&other| other < cell)].last().copied(),
        None => Some(sum.span),
    }
}
