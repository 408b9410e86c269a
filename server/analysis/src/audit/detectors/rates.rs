//! A rate that is used in a way which its value or its label speaks against.
//!
//! It catches `=B2*1+B9` and `=1+B9^C1` where B9 is 4%, `(1+B9)` where B9 is 2.5 and labelled "%", and
//! `(1-B9)^C1` where B9 is labelled "Inflation". It spares `(1-B9)^C1` for a rate of decline, and any
//! rate whose label it does not understand.

use crossfoot_formula::{BinaryOp, Expr, ExprKind, Span};
use crossfoot_workbook::{Cell, FormatKind};

use crate::audit::Finding;
use crate::audit::survey::{Region, Survey};

const RISES: [&str; 7] =
    ["growth", "inflation", "escalat", "raise", "increase", "uplift", "indexation"];
const FALLS: [&str; 8] =
    ["decline", "decreas", "reduc", "deflat", "degrad", "loss", "real", "negative"];

type Slip = (String, Vec<(Span, String)>);

pub fn find(survey: &Survey) -> Vec<Finding> {
    let of_region = |region: &Region| {
        let formula = Formula { survey, region };
        let slip = |(expr, parent): (&Expr, Option<&Expr>)| {
            (formula.unbracketed(expr))
                .or_else(|| formula.in_points(expr))
                .or_else(|| formula.wrong_way(expr, parent))
        };
        let (why, edits) = region.tree.walk_with_parents().find_map(slip)?;
        Some(Finding::warning(region.area, 0.65, why).fixed_by(region.rewritten(&edits)))
    };
    survey.regions.iter().filter_map(of_region).collect()
}

struct Formula<'a> {
    survey: &'a Survey<'a>,
    region: &'a Region<'a>,
}

fn operands(expr: &Expr, wanted: BinaryOp) -> Option<(&Expr, &Expr, Span)> {
    match &expr.kind {
        ExprKind::Binary { op, left, right, op_span } if *op == wanted => {
            Some((left, right, *op_span))
        }
        _ => None,
    }
}

fn is_number(expr: &Expr, number: f64) -> bool {
    expr.kind == ExprKind::Number(number)
}

fn insertion(at: u32, text: &str) -> (Span, String) {
    (Span { start: at, end: at }, text.to_owned())
}

impl Formula<'_> {
    fn figure(&self, expr: &Expr) -> Option<(Cell, f64)> {
        let cell = self.region.mention(expr).filter(|mention| mention.area.is_cell())?.area.first();
        Some((cell, self.survey.number(cell)?))
    }

    fn rate(&self, expr: &Expr) -> Option<Cell> {
        self.figure(expr).filter(|&(_, rate)| rate != 0.0 && rate.abs() < 0.5).map(|(cell, _)| cell)
    }

    /// `a*1+r` and `1+r^n`.
    fn unbracketed(&self, expr: &Expr) -> Option<Slip> {
        let (left, right, _) =
            operands(expr, BinaryOp::Add).or_else(|| operands(expr, BinaryOp::Subtract))?;
        let (one, rate) =
            match (operands(left, BinaryOp::Multiply), operands(right, BinaryOp::Power)) {
                (Some((_, one, _)), _) if is_number(one, 1.0) => (one, right),
                (_, Some((rate, power, _)))
                    if is_number(left, 1.0) && !matches!(power.kind, ExprKind::Number(_)) =>
                {
                    (left, rate)
                }
                _ => return None,
            };
        let why = format!(
            "Brackets are missing around 1 and {}, so it is not compounded.",
            self.survey.book.describe(self.rate(rate)?)
        );
        Some((why, vec![insertion(one.span.start, "("), insertion(rate.span.end, ")")]))
    }

    /// A rate that is typed as 2.5 for 2.5%, and is added to 1 as it is or after another division.
    fn in_points(&self, expr: &Expr) -> Option<Slip> {
        let (one, right, _) =
            operands(expr, BinaryOp::Add).or_else(|| operands(expr, BinaryOp::Subtract))?;
        let (rate, edit) = match operands(right, BinaryOp::Divide) {
            Some((rate, by, _)) if is_number(by, 1000.0) || is_number(by, 10.0) => {
                (rate, (by.span, "100".to_owned()))
            }
            _ => (right, insertion(right.span.end, "/100")),
        };
        let (cell, points) = self
            .figure(rate)
            .filter(|&(_, points)| is_number(one, 1.0) && (1.0..=100.0).contains(&points))?;
        let beside = [-2, -1, 1]
            .into_iter()
            .filter_map(|by| self.survey.value(cell.moved(0, by)?).as_text());
        let is_in_points = self.survey.book.format_of(cell).kind != FormatKind::Percentage
            && beside.into_iter().any(|text| text.contains('%'));
        let why = format!(
            "{} is {points}, in per cent by its label, and is not divided by 100.",
            self.survey.book.describe(cell)
        );
        is_in_points.then(|| (why, vec![edit]))
    }

    /// A rate of growth that is compounded downwards, or tax that is added to a figure after tax.
    fn wrong_way(&self, expr: &Expr, parent: Option<&Expr>) -> Option<Slip> {
        let (survey, (op, other)) = (
            self.survey,
            match expr.without_parens().kind {
                ExprKind::Binary { op: BinaryOp::Add, .. } => (BinaryOp::Add, "-"),
                _ => (BinaryOp::Subtract, "+"),
            },
        );
        let (one, right, span) =
            operands(expr.without_parens(), op).filter(|(one, ..)| is_number(one, 1.0))?;
        let rate = operands(right, BinaryOp::Divide)
            .filter(|(_, by, _)| is_number(by, 100.0))
            .map_or(right, |it| it.0);
        let (cell, own) =
            (self.figure(rate).filter(|&(_, rate)| rate > 0.0)?.0, self.region.first());
        let is_base = operands(parent?, BinaryOp::Power)
            .is_some_and(|(base, ..)| base.span.contains(one.span));
        let is_factor = operands(parent?, BinaryOp::Multiply).is_some();
        let why = match op {
            BinaryOp::Subtract
                if is_base
                    && survey.says(cell, &RISES)
                    && !survey.says(cell, &FALLS)
                    && !survey.says(own, &FALLS) =>
            {
                format!(
                    "It compounds {} downwards, though that is a rise.",
                    survey.book.describe(cell)
                )
            }
            BinaryOp::Add
                if is_factor
                    && survey.says(cell, &["tax"])
                    && !survey.says(cell, &["sales", "vat"])
                    && is_net_of_tax(survey, own) =>
            {
                format!(
                    "It adds {} to a cost that is labelled as after tax.",
                    survey.book.describe(cell)
                )
            }
            _ => return None,
        };
        Some((why, vec![(span, other.to_owned())]))
    }
}

/// A price after tax has the tax added, while a cost of debt or a profit has it taken off.
fn is_net_of_tax(survey: &Survey, cell: Cell) -> bool {
    let words = survey.words(cell);
    words.windows(2).any(|pair| ["after", "post"].contains(&pair[0].as_str()) && pair[1] == "tax")
        && survey.says(cell, &["debt", "profit", "income", "earning", "interest", "return", "ebit"])
}
