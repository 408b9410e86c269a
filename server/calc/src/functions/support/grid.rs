//! One view of references, arrays and lone values, which copies none of them.

use std::ops::RangeInclusive;

use crossfoot_workbook::{Area, Cell, ErrorKind, Value};

use super::Fallible;
use crate::{Array, Context, Operand, Outcome};

#[derive(Clone, Copy)]
pub struct Grid<'a> {
    source: Source<'a>,
    /// The cells, or the part of the array with its first value at A1.
    window: Area,
}

#[derive(Clone, Copy)]
enum Source<'a> {
    Cells,
    Array(&'a Array),
    Value(&'a Value),
}

impl<'a> Grid<'a> {
    #[inline]
    pub fn of(operand: &'a Operand) -> Fallible<Self> {
        let corner = Area::from(Cell::default());
        let (source, window) = match operand {
            Operand::Area(area) => (Source::Cells, *area),
            Operand::Array(array) => {
                let window = Area { bottom: array.rows() - 1, right: array.cols() - 1, ..corner };
                (Source::Array(array), window)
            }
            Operand::Value(Value::Error(error)) => return Err(*error),
            Operand::Value(_) | Operand::Missing => (Source::Value(operand.value()), corner),
            _ => return Err(ErrorKind::Value),
        };
        Ok(Self { source, window })
    }

    pub fn area(self) -> Option<Area> {
        matches!(self.source, Source::Cells).then_some(self.window)
    }

    pub fn rows(self) -> u32 {
        self.window.rows()
    }

    pub fn cols(self) -> u32 {
        self.window.cols()
    }

    pub fn row(self, n: u32) -> Self {
        Self { window: self.window.row(n), ..self }
    }

    pub fn column(self, n: u32) -> Self {
        Self { window: self.window.column(n), ..self }
    }

    pub fn part(self, rows: RangeInclusive<u32>, cols: RangeInclusive<u32>) -> Self {
        let first = self.window.cell(*rows.start(), *cols.start());
        Self { window: Area::spanning(first, self.window.cell(*rows.end(), *cols.end())), ..self }
    }

    pub fn is_line(self) -> bool {
        self.rows() == 1 || self.cols() == 1
    }

    /// The length of a single row or column.
    pub fn len(self) -> u32 {
        self.rows().max(self.cols())
    }

    /// Places `first` to `last` of a single row or column.
    pub fn stretch(self, first: u32, last: u32) -> Self {
        Self { window: Area::spanning(self.place(first), self.place(last)), ..self }
    }

    #[inline]
    fn place(self, n: u32) -> Cell {
        if self.cols() == 1 { self.window.cell(n, 0) } else { self.window.cell(0, n) }
    }

    /// The `n`th value of a single row or column.
    #[inline]
    pub fn nth(self, cx: &mut dyn Context, n: u32) -> Value {
        let cell = self.place(n);
        match self.source {
            Source::Cells => cx.cell(cell),
            Source::Array(array) => array.get(cell.row, cell.col).clone(),
            Source::Value(value) => value.clone(),
        }
    }

    /// Shows the values of a single row or column in order, with their places, until `visit`
    /// says that it is done. Blanks may be passed over, and so may repeats before the last.
    #[inline]
    pub fn walk(self, cx: &mut dyn Context, mut visit: impl FnMut(u32, &Value) -> bool) {
        let Area { top, left, bottom, right, .. } = self.window;
        match self.source {
            Source::Cells => {
                let mut done = false;
                cx.scan(self.window, &mut |first, values| {
                    let places = first.row - top + first.col - left..;
                    done = done || places.zip(values).any(|(n, value)| visit(n, value));
                });
            }
            Source::Array(array) => {
                let stored = bottom.min(array.stored_rows().max(top + 1) - 1);
                let rows = (top..=stored).chain((stored < bottom).then_some(bottom));
                let mut places = rows.flat_map(|row| (left..=right).map(move |col| (row, col)));
                places.any(|(row, col)| visit(row - top + col - left, array.get(row, col)));
            }
            Source::Value(value) => {
                visit(0, value);
            }
        }
    }

    /// The view as an operand: a reference if it is of cells.
    pub fn operand(self) -> Outcome {
        let Area { top, left, .. } = self.window;
        Ok(match self.source {
            Source::Cells => Operand::Area(self.window),
            Source::Value(value) => value.clone().into(),
            Source::Array(array) if self.window.is_cell() => array.get(top, left).clone().into(),
            Source::Array(array) => {
                let stored = array.stored_rows().saturating_sub(top).clamp(1, self.rows());
                let value = |row, col| array.get(top + row, left + col).clone();
                Array::from_fn(stored, self.cols(), value)?.repeated_to(self.rows()).into()
            }
        })
    }
}
