//! A lookup that should match exactly, or whose column number is out of date.

use crossfoot_formula::{ExprKind, Span};

use super::{Rewrite, Site, calls};

const INEXACT: &str = "The lookup takes the nearest match, which is only right on sorted data. It should match exactly.";
const STALE: &str = "The lookup reads the wrong column of its table, as happens when a column is inserted: {old} should be {new}.";

pub(super) fn undo(site: &Site<'_>, out: &mut Vec<Rewrite>) {
    for (call, name, args) in calls(&site.tree) {
        let (mode, exact) = match name {
            "VLOOKUP" | "HLOOKUP" => (3, "FALSE"),
            "MATCH" => (2, "0"),
            _ => continue,
        };
        match args.get(mode) {
            None if args.len() == mode => {
                let end = Span { start: call.span.end - 1, end: call.span.end - 1 };
                out.push(site.rewrite(&[(end, format!(",{exact}"))], 2.2, INEXACT));
            }
            Some(given)
                if matches!(given.kind, ExprKind::Bool(true))
                    || given.kind == ExprKind::Number(1.0) =>
            {
                out.push(site.rewrite(&[(given.span, exact)], 2.5, INEXACT));
            }
            _ => {}
        }
        if let Some(index) = args.get(2).filter(|_| mode == 3)
            && let ExprKind::Number(old) = index.kind
        {
            let solved = site.goals_of(index).filter_map(|goal| goal.roundest()?.as_number());
            for new in solved.chain([old + 1.0, old - 1.0]).filter(|&new| new >= 1.0) {
                out.push(site.rewrite(
                    &[(index.span, new.to_string())],
                    2.4 + 0.3 * (new - old).abs().min(5.0),
                    STALE,
                ));
            }
        }
    }
}
