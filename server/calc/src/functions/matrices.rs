//! Products, inverses and determinants of matrices.

use crossfoot_workbook::{ErrorKind, Value};

use super::Function;
use super::support::{Args, Axis, Fallible, require};
use crate::array::within_limit;
use crate::{Array, Context, Operand, Outcome};

pub const ROWS: &[Function] = &[
    Function::new("MDETERM", 1, "a", |cx, args| Ok(square(cx, args)?.eliminate(&mut []).into())),
    Function::new("MINVERSE", 1, "a", inverse),
    Function::new("MMULT", 2, "aa", product),
    Function::new("MUNIT", 1, "v", identity),
];

/// The most multiplications that one call may take.
const MAX_STEPS: u64 = 1 << 31;

pub struct Matrix {
    pub rows: u32,
    pub cols: u32,
    /// In reading order.
    pub values: Vec<f64>,
}

impl Matrix {
    /// Every value must be a number.
    pub fn read(cx: &mut dyn Context, operand: &Operand) -> Fallible<Self> {
        let array = cx.array(operand)?;
        let (rows, cols) = (array.rows(), array.cols());
        within_limit(rows, cols)?;
        let number =
            |value: &Value| value.as_number().ok_or(value.as_error().unwrap_or(ErrorKind::Value));
        Ok(Self { rows, cols, values: array.iter().map(number).collect::<Fallible<_>>()? })
    }

    /// Its rows or its columns.
    pub fn lines(&self, axis: Axis) -> Vec<Vec<f64>> {
        let (lines, length) = axis.turn(self.rows, self.cols);
        let value = |(row, col): (u32, u32)| self.values[(row * self.cols + col) as usize];
        (0..lines).map(|line| (0..length).map(|at| value(axis.turn(line, at))).collect()).collect()
    }

    /// The determinant of a square. Unless it is zero, `beside` ends up divided by the square.
    fn eliminate(&self, beside: &mut [Vec<f64>]) -> f64 {
        let mut rows = self.lines(Axis::Down);
        rows.iter_mut().zip(&mut *beside).for_each(|(row, more)| row.append(more));
        let (size, mut determinant) = (rows.len(), 1.0);
        for at in 0..size {
            let larger = |best: usize, row: usize| {
                if rows[row][at].abs() > rows[best][at].abs() { row } else { best }
            };
            let best = (at..size).fold(at, larger);
            rows.swap(at, best);
            let pivot = std::mem::take(&mut rows[at]);
            determinant *= if best == at { pivot[at] } else { -pivot[at] };
            if pivot[at] == 0.0 {
                return 0.0;
            }
            for row in rows.iter_mut().filter(|row| !row.is_empty()) {
                let factor = row[at] / pivot[at];
                row.iter_mut().zip(&pivot).skip(at + 1).for_each(|(x, p)| *x -= factor * p);
            }
            rows[at] = pivot;
        }
        for (at, (row, result)) in rows.iter().zip(beside).enumerate() {
            result.extend(row[size..].iter().map(|x| x / row[at]));
        }
        determinant
    }
}

/// Gives up on work of as many steps as the product of `sizes`, if that is too many.
pub fn within_budget(cx: &mut dyn Context, sizes: [u32; 3]) -> Fallible<()> {
    if sizes.map(f64::from).iter().product::<f64>() > MAX_STEPS as f64 {
        cx.give_up("its matrices are too large");
        return Err(ErrorKind::Num);
    }
    Ok(())
}

fn square(cx: &mut dyn Context, args: &[Operand]) -> Fallible<Matrix> {
    let matrix = Matrix::read(cx, args.at(0))?;
    require(matrix.rows == matrix.cols, ErrorKind::Value)?;
    within_budget(cx, [matrix.rows; 3])?;
    Ok(matrix)
}

fn inverse(cx: &mut dyn Context, args: &[Operand]) -> Outcome {
    let matrix = square(cx, args)?;
    let size = matrix.rows;
    let unit_row = |row| (0..size).map(|col| f64::from(row == col)).collect();
    let mut rows: Vec<Vec<f64>> = (0..size).map(unit_row).collect();
    matrix.eliminate(&mut rows);
    require(!rows[0].is_empty(), ErrorKind::Num)?;
    Ok(Array::new(size, rows.into_iter().flatten().map(Value::from).collect())?.into())
}

fn product(cx: &mut dyn Context, args: &[Operand]) -> Outcome {
    let (left, right) = (Matrix::read(cx, args.at(0))?, Matrix::read(cx, args.at(1))?);
    require(left.cols == right.rows, ErrorKind::Value)?;
    within_budget(cx, [left.rows, left.cols, right.cols])?;
    let columns = right.lines(Axis::Across);
    let value = |row: u32, col: u32| {
        let row = &left.values[(row * left.cols) as usize..];
        row.iter().zip(&columns[col as usize]).map(|(a, b)| a * b).sum::<f64>().into()
    };
    Ok(Array::from_fn(left.rows, right.cols, value)?.into())
}

fn identity(cx: &mut dyn Context, args: &[Operand]) -> Outcome {
    let size = u32::try_from(args.integer(cx, 0)?).ok().filter(|&size| size > 0);
    let size = size.ok_or(ErrorKind::Value)?;
    Ok(Array::from_fn(size, size, |row, col| f64::from(row == col).into())?.into())
}
