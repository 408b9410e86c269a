//! Lets one body serve a function of rows and its twin of columns.

use crossfoot_workbook::Value;

use super::Fallible;
use crate::Array;

/// The way in which lines follow each other: rows go down, and columns across.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Axis {
    Down,
    Across,
}

impl Axis {
    /// Turns a line and a place in it into a row and a column, and back.
    pub fn turn(self, line: u32, place: u32) -> (u32, u32) {
        if self == Self::Down { (line, place) } else { (place, line) }
    }

    pub fn lines(self, array: &Array) -> u32 {
        self.turn(array.rows(), array.cols()).0
    }

    /// How many values a line has.
    pub fn length(self, array: &Array) -> u32 {
        self.turn(array.rows(), array.cols()).1
    }

    pub fn get(self, array: &Array, line: u32, place: u32) -> &Value {
        let (row, col) = self.turn(line, place);
        array.get(row, col)
    }

    pub fn build(
        self,
        lines: u32,
        length: u32,
        mut value: impl FnMut(u32, u32) -> Value,
    ) -> Fallible<Array> {
        let (rows, cols) = self.turn(lines, length);
        Array::from_fn(rows, cols, |row, col| {
            let (line, place) = self.turn(row, col);
            value(line, place)
        })
    }

    /// These lines of `array`, in this order.
    pub fn pick(self, array: &Array, lines: &[u32]) -> Fallible<Array> {
        let value = |line: u32, place| self.get(array, lines[line as usize], place).clone();
        match self {
            Self::Down => self.build(lines.len() as u32, array.cols(), value),
            Self::Across => Ok(self
                .build(lines.len() as u32, array.stored_rows(), value)?
                .repeated_to(array.rows())),
        }
    }
}
