//! Round values that could stand in for a cell's own.

use crossfoot_calc::{Model, coerce};
use crossfoot_workbook::{Cell, FormatKind, Value};

use super::operands::Use;
use crate::arithmetic::{IDIOMS, significant_digits};
use crate::layout::Axis;
use crate::layout::blocks::is_period;

/// The leading digits of round numbers, with how hard each is to calculate with.
const LADDER: [(f64, f64); 10] = [
    (1.0, 0.0),
    (1.5, 0.25),
    (2.0, 0.0),
    (2.5, 0.25),
    (3.0, 0.05),
    (4.0, 0.05),
    (5.0, 0.0),
    (6.0, 0.1),
    (7.0, 0.3),
    (8.0, 0.1),
];
/// Whole numbers up to this are counts, switches and the numbers of periods, which stay as they are.
const SMALL_COUNT: f64 = 12.0;
/// How far along its row a cell that is zero looks for a figure of its kind.
const REACH: usize = 24;
/// What each variant multiplies the present values by, in turn, before they are rounded.
const VARIANTS: [[f64; 2]; 4] = [[1.0, 1.0], [1.6, 0.7], [0.6, 1.4], [2.2, 0.5]];

pub(super) const VARIANT_COUNT: usize = VARIANTS.len();

/// The likeliest first, near `now` and of its sign; none for what should stay as it is. `place` is
/// that of the operand among those of its step, and `scale` the size of the others.
pub(super) fn values_for(
    model: &Model,
    cell: Cell,
    now: &Value,
    (variant, place): (usize, usize),
    (usage, scale): (Use, f64),
) -> Vec<f64> {
    let format = model.workbook().format_of(cell);
    let is_clock = format.is_date() || format.kind == FormatKind::Time;
    let is_share = format.kind == FormatKind::Percentage;
    let number = match *now {
        _ if is_clock || is_period(model, cell) => return Vec::new(),
        Value::Number(number) if number.abs() > 1e-9 => number,
        Value::Number(_) | Value::Blank => match (nearby_figure(model, cell), usage) {
            (Some(figure), _) => figure,
            (None, Use::Other) => return Vec::new(),
            (None, _) if is_share => 0.05,
            (None, Use::Factor) => 1.0,
            (None, Use::Term) if scale.fract() == 0.0 => (scale / 4.0).ceil(),
            (None, Use::Term) => scale / 4.0,
        },
        _ => return Vec::new(),
    };
    let (size, is_whole) = (number.abs(), number.fract() == 0.0);
    let sizes = match size {
        1.0 if is_share => vec![0.9, 0.8],
        // A factor of one hides most slips, and one that is shown as 1.00 is no count.
        1.0 if usage == Use::Factor
            && model.workbook().display(cell, &1.0.into()).contains('.') =>
        {
            vec![1.1, 1.2, 1.05]
        }
        _ if is_whole && (size <= SMALL_COUNT || size < 1e3 && IDIOMS.contains(&size)) => {
            vec![size]
        }
        0.85..1.0 => vec![0.9, 0.8, 0.95],
        1.0..1.25 => vec![1.1, 1.2, 1.05],
        _ => {
            let mut sizes = ladder(size * VARIANTS[variant][place % 2]);
            // A share stays a share, whether it is written as 0.9 or as 90.
            let top = [1.0, 100.0].into_iter().find(|&top| size < top && size > top / 2.0);
            sizes.retain(|&other| {
                other != 1.0
                    && top.is_none_or(|top| other < top)
                    && (!is_whole || other.fract() == 0.0)
            });
            // What is round already is what the reader knows.
            let is_round = variant == 0 && significant_digits(size) <= 2;
            is_round.then_some(size).into_iter().chain(sizes).collect()
        }
    };
    sizes.into_iter().map(|size| size.copysign(number)).collect()
}

/// The six round numbers that are nearest and easiest.
fn ladder(size: f64) -> Vec<f64> {
    let power = size.log10().floor() as i32;
    let rungs = (power - 1..=power + 1).flat_map(|power| {
        LADDER.map(|(digits, effort)| (coerce::to_15_digits(digits * 10_f64.powi(power)), effort))
    });
    let mut rungs: Vec<_> =
        rungs.map(|(rung, effort)| ((rung / size).ln().abs() + effort, rung)).collect();
    rungs.sort_by(|a, b| a.0.total_cmp(&b.0));
    rungs.into_iter().take(6).map(|(_, rung)| rung).collect()
}

/// What the same line has in another period, or the same column in another record.
fn nearby_figure(model: &Model, cell: Cell) -> Option<f64> {
    let (book, label) = (model.workbook(), model.workbook().short_label(cell));
    Axis::WAYS.into_iter().rev().find_map(|(axis, sign)| {
        let figure =
            |at: Cell| Some((at, model.value(at)?.as_number().filter(|it| it.abs() > 1e-9)?));
        let (other, figure) = axis.from(cell, sign).take(REACH).find_map(figure)?;
        (book.short_label(other) == label && !is_period(model, other)).then_some(figure)
    })
}
