//! Least squares: LINEST, TREND and their exponential twins.

use crossfoot_workbook::{ErrorKind, Value};

use super::Function;
use super::matrices::{Matrix, within_budget};
use super::statistics::mean;
use super::support::{Args, Axis, Fallible, require};
use crate::{Array, Context, Operand, Outcome};

pub const ROWS: &[Function] = &[
    Function::new("GROWTH", 1, "aaav", |cx, args| predict(cx, args, CURVE)),
    Function::new("LINEST", 1, "aavv", |cx, args| describe(cx, args, LINE)),
    Function::new("LOGEST", 1, "aavv", |cx, args| describe(cx, args, CURVE)),
    Function::new("TREND", 1, "aaav", |cx, args| predict(cx, args, LINE)),
];

/// What makes the ys linear in the xs, and what undoes that.
type Shape = (fn(f64) -> f64, fn(f64) -> f64);
const LINE: Shape = (|y| y, |y| y);
const CURVE: Shape = (f64::ln, f64::exp);

/// A variable of which the earlier ones leave less than this share is left out.
const COLLINEAR: f64 = 1e-12;

const MAX_VARIABLES: usize = 1024;

fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

fn add_multiple(target: &mut [f64], factor: f64, source: &[f64]) {
    target.iter_mut().zip(source).for_each(|(target, source)| *target += factor * source);
}

struct Observations {
    ys: Vec<f64>,
    xs: Matrix,
    /// How the variables follow each other, if there are several.
    variables: Option<Axis>,
}

impl Observations {
    fn read(cx: &mut dyn Context, args: &[Operand], shape: Shape) -> Fallible<Self> {
        let ys = Matrix::read(cx, args.at(0))?;
        let xs = match args.given(1) {
            Some(xs) => Matrix::read(cx, xs)?,
            None => Matrix { values: (1..=ys.rows * ys.cols).map(f64::from).collect(), ..ys },
        };
        let variables = match (ys.rows, ys.cols) {
            size if size == (xs.rows, xs.cols) => None,
            (rows, 1) if rows == xs.rows => Some(Axis::Across),
            (1, cols) if cols == xs.cols => Some(Axis::Down),
            _ => return Err(ErrorKind::Ref),
        };
        let ys: Vec<f64> = ys.values.into_iter().map(shape.0).collect();
        require(ys.iter().all(|y| y.is_finite()), ErrorKind::Num)?;
        let count = xs.values.len() / ys.len();
        if count > MAX_VARIABLES {
            cx.give_up(&format!("it fits more than {MAX_VARIABLES} variables"));
            return Err(ErrorKind::Num);
        }
        within_budget(cx, [xs.rows, xs.cols, count as u32])?;
        Ok(Self { ys, xs, variables })
    }

    /// The values of each variable in `xs`.
    fn split(&self, xs: &Matrix) -> Vec<Vec<f64>> {
        self.variables.map_or_else(|| vec![xs.values.clone()], |axis| xs.lines(axis))
    }
}

struct Fit {
    slopes: Vec<f64>,
    intercept: f64,
    means: Vec<f64>,
    /// Orthonormal directions, each as weights of the centred variables.
    directions: Vec<Vec<f64>>,
    explained: f64,
    residual: f64,
}

impl Fit {
    /// Orthogonalises the variables one by one, which keeps the digits that normal equations lose.
    fn new(ys: &[f64], variables: Vec<Vec<f64>>, has_constant: bool) -> Self {
        let centre = |all: &[f64]| if has_constant { mean(all) } else { 0.0 };
        let means: Vec<f64> = variables.iter().map(|variable| centre(variable)).collect();
        let mean_y = centre(ys);
        let mut rest: Vec<f64> = ys.iter().map(|y| y - mean_y).collect();
        let (mut slopes, mut explained) = (vec![0.0; means.len()], 0.0);
        let (mut basis, mut directions) = (Vec::<Vec<f64>>::new(), Vec::<Vec<f64>>::new());
        for (index, mut column) in variables.into_iter().enumerate() {
            column.iter_mut().for_each(|x| *x -= means[index]);
            let size = dot(&column, &column).sqrt();
            let mut weights = vec![0.0; means.len()];
            weights[index] = 1.0;
            // The second round removes what rounding left of the first.
            for (earlier, direction) in basis.iter().zip(&directions).cycle().take(2 * basis.len())
            {
                let overlap = dot(&column, earlier);
                add_multiple(&mut column, -overlap, earlier);
                add_multiple(&mut weights, -overlap, direction);
            }
            let left = dot(&column, &column).sqrt();
            if left > size * COLLINEAR {
                column.iter_mut().chain(&mut weights).for_each(|x| *x /= left);
                let share = dot(&rest, &column);
                add_multiple(&mut rest, -share, &column);
                add_multiple(&mut slopes, share, &weights);
                explained += share * share;
                basis.push(column);
                directions.push(weights);
            }
        }
        let intercept = mean_y - dot(&slopes, &means);
        Self { slopes, intercept, means, directions, explained, residual: dot(&rest, &rest) }
    }
}

fn describe(cx: &mut dyn Context, args: &[Operand], shape: Shape) -> Outcome {
    let seen = Observations::read(cx, args, shape)?;
    let (has_constant, with_statistics) = (args.truth_or(2, true)?, args.truth(3)?);
    let fit = Fit::new(&seen.ys, seen.split(&seen.xs), has_constant);
    let (count, used) = (seen.ys.len() as f64, fit.directions.len() as f64);
    let freedom = count - used - f64::from(has_constant);
    let variance = if freedom > 0.0 { fit.residual / freedom } else { 0.0 };
    let error = |base: f64, weight: &dyn Fn(&Vec<f64>) -> f64| {
        (variance * (base + fit.directions.iter().map(|d| weight(d).powi(2)).sum::<f64>())).sqrt()
    };
    let (last, total) = (fit.slopes.len(), fit.explained + fit.residual);
    // The slopes come in reverse order, and then the intercept.
    let value = |row: u32, col: u32| match (row, last.checked_sub(col as usize + 1), col) {
        (0, Some(index), _) => shape.1(fit.slopes[index]).into(),
        (0, None, _) => shape.1(fit.intercept).into(),
        (1, Some(index), _) => error(0.0, &|direction| direction[index]).into(),
        (1, None, _) if has_constant => error(count.recip(), &|d| dot(d, &fit.means)).into(),
        (2, _, 0) => if total == 0.0 { 1.0 } else { fit.explained / total }.into(),
        (2, _, 1) => variance.sqrt().into(),
        (3, _, 0) => (fit.explained / used / variance).into(),
        (3, _, 1) => freedom.into(),
        (4, _, 0) => fit.explained.into(),
        (4, _, 1) => fit.residual.into(),
        _ => Value::Error(ErrorKind::NA),
    };
    Ok(Array::from_fn(if with_statistics { 5 } else { 1 }, last as u32 + 1, value)?.into())
}

fn predict(cx: &mut dyn Context, args: &[Operand], shape: Shape) -> Outcome {
    let seen = Observations::read(cx, args, shape)?;
    let asked = args.given(2).map(|xs| Matrix::read(cx, xs)).transpose()?;
    let asked = asked.as_ref().unwrap_or(&seen.xs);
    let fit = Fit::new(&seen.ys, seen.split(&seen.xs), args.truth_or(3, true)?);
    let variables = seen.split(asked);
    require(variables.len() == fit.slopes.len(), ErrorKind::Ref)?;
    let mut ys = vec![fit.intercept; variables[0].len()];
    variables.iter().zip(fit.slopes).for_each(|(xs, slope)| add_multiple(&mut ys, slope, xs));
    let cols = if seen.variables == Some(Axis::Across) { 1 } else { asked.cols };
    Ok(Array::new(cols, ys.into_iter().map(|y| shape.1(y).into()).collect())?.into())
}
