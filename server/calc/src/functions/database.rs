//! DSUM and its kin, which pick records from a list by a range of criteria.

use crossfoot_formula::{Expr, ExprKind};
use crossfoot_workbook::{ErrorKind, Value};

use super::support::{Args, Criterion, Fallible, dates, require, single};
use super::{Function, find};
use crate::coerce::{self, equal_text};
use crate::{Array, Context, Operand, Outcome};

pub const ROWS: &[Function] = &[
    Function::new("DAVERAGE", 3, "rrr", |cx, args| apply(cx, args, "AVERAGE")),
    Function::new("DCOUNT", 3, "rrr", |cx, args| count(cx, args, "COUNT")),
    Function::new("DCOUNTA", 3, "rrr", |cx, args| count(cx, args, "COUNTA")),
    Function::new("DGET", 3, "rrr", only_one),
    Function::new("DMAX", 3, "rrr", |cx, args| apply(cx, args, "MAX")),
    Function::new("DMIN", 3, "rrr", |cx, args| apply(cx, args, "MIN")),
    Function::new("DPRODUCT", 3, "rrr", |cx, args| apply(cx, args, "PRODUCT")),
    Function::new("DSTDEV", 3, "rrr", |cx, args| apply(cx, args, "STDEV.S")),
    Function::new("DSTDEVP", 3, "rrr", |cx, args| apply(cx, args, "STDEV.P")),
    Function::new("DSUM", 3, "rrr", |cx, args| apply(cx, args, "SUM")),
    Function::new("DVAR", 3, "rrr", |cx, args| apply(cx, args, "VAR.S")),
    Function::new("DVARP", 3, "rrr", |cx, args| apply(cx, args, "VAR.P")),
];

fn column_headed(list: &Array, heading: &Value) -> Option<u32> {
    let heading = coerce::text(heading).ok()?;
    let is_it = |&col: &u32| coerce::text(list.get(0, col)).is_ok_and(|t| equal_text(&t, &heading));
    (0..list.cols()).find(is_it)
}

/// The rows of `list` that pass all the criteria of any one row of criteria.
fn records(cx: &mut dyn Context, list: &Array, args: &[Operand]) -> Fallible<Vec<u32>> {
    let area = args.area(2)?;
    let criteria = cx.array(args.at(2))?;
    require(list.rows() > 1 && criteria.rows() > 1, ErrorKind::Value)?;
    let mut alternatives = Vec::new();
    for row in 1..criteria.stored_rows().max(2) {
        let mut tests = Vec::new();
        for col in (0..criteria.cols()).filter(|&col| !criteria.get(row, col).is_blank()) {
            let column = column_headed(list, criteria.get(0, col));
            let formula = cx.workbook().formula(area.cell(row, col));
            let refers = |tree: &Expr| {
                tree.walk().any(|part| {
                    matches!(part.kind, ExprKind::Reference { .. } | ExprKind::Name { .. })
                })
            };
            if column.is_none() && formula.is_some_and(|f| f.syntax.as_ref().is_ok_and(refers)) {
                cx.give_up("one of its criteria is a formula to be tried on each record");
            }
            tests.push((column, Criterion::for_database(criteria.get(row, col), dates(cx))));
        }
        alternatives.push(tests);
    }
    let passes = |row, (col, criterion): &(Option<u32>, Criterion)| {
        col.is_some_and(|col| criterion.accepts(list.get(row, col)))
    };
    let is_picked = |&row: &u32| alternatives.iter().any(|all| all.iter().all(|t| passes(row, t)));
    let stored = list.stored_rows().max(2);
    let mut picked: Vec<_> = (1..stored).filter(is_picked).collect();
    if picked.last() == Some(&(stored - 1)) {
        picked.extend(stored..list.rows());
    }
    Ok(picked)
}

/// The field of each picked record.
fn fields(cx: &mut dyn Context, args: &[Operand]) -> Fallible<Vec<Value>> {
    args.area(0)?;
    require(args.at(1).size() == (1, 1), ErrorKind::Value)?;
    let list = cx.array(args.at(0))?;
    let col = match single(cx, args.at(1)) {
        heading @ Value::Text(_) => column_headed(&list, &heading),
        number => (coerce::number(&number, dates(cx))? as u32).checked_sub(1),
    };
    let col = col.filter(|&col| col < list.cols()).ok_or(ErrorKind::Value)?;
    Ok(records(cx, &list, args)?.into_iter().map(|row| list.get(row, col).clone()).collect())
}

fn apply(cx: &mut dyn Context, args: &[Operand], name: &str) -> Outcome {
    let values = Array::column_or_blank(fields(cx, args)?);
    (find(name).ok_or(ErrorKind::Name)?.body)(cx, &[values.into()])
}

/// Without a field, it counts the records.
fn count(cx: &mut dyn Context, args: &[Operand], name: &str) -> Outcome {
    if args.given(1).is_some() {
        return apply(cx, args, name);
    }
    let list = cx.array(args.at(0))?;
    Ok((records(cx, &list, args)?.len() as f64).into())
}

fn only_one(cx: &mut dyn Context, args: &[Operand]) -> Outcome {
    match &fields(cx, args)?[..] {
        [] | [Value::Blank] => Err(ErrorKind::Value),
        [only] => Ok(only.clone().into()),
        _ => Err(ErrorKind::Num),
    }
}
