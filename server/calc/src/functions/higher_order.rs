//! Functions that call a LAMBDA.

use crossfoot_workbook::{ErrorKind, Value};

use super::Function;
use super::arrays::new_size;
use super::support::{Args, Axis, Fallible, Grid, require, single};
use crate::array::within_limit;
use crate::{Array, Context, Lambda, Operand, Outcome};

pub const ROWS: &[Function] = &[
    Function::new("BYCOL", 2, "aa", |cx, args| by_line(cx, args, Axis::Across)),
    Function::new("BYROW", 2, "aa", |cx, args| by_line(cx, args, Axis::Down)),
    Function::new("MAKEARRAY", 3, "vva", make_array),
    Function::new("MAP", 2, "|a", map),
    Function::new("REDUCE", 2, "aaa", reduce),
    Function::new("SCAN", 2, "aaa", scan),
];

/// How many values a function with so many arguments hands to its LAMBDA, if it has one.
pub fn lambda_parameters(name: &str, args: usize) -> Option<usize> {
    match name {
        "BYCOL" | "BYROW" => Some(1),
        "MAKEARRAY" | "REDUCE" | "SCAN" => Some(2),
        "MAP" => Some(args - 1),
        _ => None,
    }
}

/// The last argument, which must be a LAMBDA that takes so many values.
fn function(args: &[Operand], parameters: usize) -> Fallible<&Lambda> {
    match args.last() {
        Some(Operand::Lambda(lambda)) if lambda.takes(parameters) => Ok(lambda),
        Some(Operand::Value(Value::Error(error))) => Err(*error),
        _ => Err(ErrorKind::Value),
    }
}

/// One value of an argument. That of a range stays a reference.
fn element(operand: &Operand, row: u32, col: u32) -> Operand {
    match operand {
        Operand::Area(area) if row < area.rows() && col < area.cols() => {
            Operand::Area(area.cell(row, col).into())
        }
        Operand::Area(_) => ErrorKind::NA.into(),
        Operand::Array(array) => array.get(row, col).clone().into(),
        other => other.value().clone().into(),
    }
}

/// An array of results, none of which may be an array itself.
fn gather(
    cx: &mut dyn Context,
    (rows, cols): (u32, u32),
    mut result: impl FnMut(&mut dyn Context, u32, u32) -> Operand,
) -> Outcome {
    let mut is_nested = false;
    let array = Array::from_fn(rows, cols, |row, col| {
        if is_nested {
            return Value::Blank;
        }
        let result = result(cx, row, col);
        is_nested = result.size() != (1, 1) || matches!(result, Operand::Lambda(_));
        single(cx, &result)
    })?;
    require(!is_nested, ErrorKind::Calc)?;
    Ok(array.into())
}

fn by_line(cx: &mut dyn Context, args: &[Operand], axis: Axis) -> Outcome {
    let (grid, function) = (Grid::of(args.at(0))?, function(args, 1)?);
    let size = if axis == Axis::Down { (grid.rows(), 1) } else { (1, grid.cols()) };
    gather(cx, size, |cx, row, col| {
        let line = if axis == Axis::Down { grid.row(row) } else { grid.column(col) };
        cx.call(function, &[line.operand().unwrap_or_else(Operand::from)])
    })
}

fn make_array(cx: &mut dyn Context, args: &[Operand]) -> Outcome {
    let size =
        new_size(cx, args).map_err(|e| if e == ErrorKind::Calc { ErrorKind::Value } else { e })?;
    let function = function(args, 2)?;
    gather(cx, size, |cx, row, col| cx.call(function, &[row, col].map(|n| f64::from(n + 1).into())))
}

fn map(cx: &mut dyn Context, args: &[Operand]) -> Outcome {
    let sources = &args[..args.len() - 1];
    let function = function(args, sources.len())?;
    let sizes = sources.iter().map(Operand::size);
    let size = sizes.fold((1, 1), |(rows, cols), (r, c)| (rows.max(r), cols.max(c)));
    gather(cx, size, |cx, row, col| {
        let elements: Vec<_> = sources.iter().map(|source| element(source, row, col)).collect();
        cx.call(function, &elements)
    })
}

/// The running result of REDUCE and SCAN. Without a start, the first value is one.
struct Fold<'a> {
    so_far: Option<Operand>,
    source: &'a Operand,
    function: &'a Lambda,
}

impl<'a> Fold<'a> {
    fn new(args: &'a [Operand]) -> Fallible<Self> {
        let so_far = args.given(0).filter(|_| args.len() == 3).cloned();
        Ok(Self { so_far, source: args.at(args.len() - 2), function: function(args, 2)? })
    }

    fn step(&mut self, cx: &mut dyn Context, row: u32, col: u32) -> Operand {
        let next = element(self.source, row, col);
        let result = match self.so_far.take() {
            Some(so_far) => cx.call(self.function, &[so_far, next]),
            None => next,
        };
        self.so_far.insert(result).clone()
    }
}

fn reduce(cx: &mut dyn Context, args: &[Operand]) -> Outcome {
    let mut fold = Fold::new(args)?;
    let (rows, cols) = fold.source.size();
    within_limit(rows, cols)?;
    for place in 0..rows * cols {
        fold.step(cx, place / cols, place % cols);
    }
    fold.so_far.ok_or(ErrorKind::Calc)
}

fn scan(cx: &mut dyn Context, args: &[Operand]) -> Outcome {
    let mut fold = Fold::new(args)?;
    gather(cx, fold.source.size(), |cx, row, col| fold.step(cx, row, col))
}
