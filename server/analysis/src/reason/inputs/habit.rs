//! What an input usually looks like, judged by its format and its neighbours. This makes tests
//! plausible; no proof rests on it.

use crossfoot_calc::{Model, coerce};
use crossfoot_workbook::{Cell, FormatKind, Value};

use crate::layout::Axis;
use crate::layout::blocks::is_period;

const REACH: i32 = 12;
/// A lone number is plausible up to this factor either way, and one of a list up to the next
/// beyond the least and the greatest of the list.
const ALONE: f64 = 5.0;
const IN_A_LIST: f64 = 2.0;
/// A date is plausible up to so many days from the others, and a year up to so many years.
const DAYS_APART: f64 = 5.0 * 366.0;
const YEARS_APART: f64 = 20.0;
/// The most that is plausible where nothing says what is usual.
const MODEST: f64 = 10_000.0;
/// 15 January 2024, for a blank date with no neighbours.
const SOME_DATE: f64 = 45_306.0;

#[derive(Clone, Debug)]
pub struct Habit {
    pub is_text: bool,
    pub is_date: bool,
    /// It is a blank with no entry nearby to go by, and may hold any text or modest number.
    pub is_unknown: bool,
    /// The smallest change that a person would make.
    pub step: f64,
    /// A number of the usual size, never zero.
    pub typical: f64,
    /// The values that would surprise nobody lie between these. See [`Habit::is_usual`].
    pub usual: (f64, f64),
    /// The least fraction that is usual. Any amount may be as small as 1, or zero.
    least: f64,
    is_whole: bool,
    /// Dates in the same record that come before this one and after it.
    pub earlier: Vec<Cell>,
    pub later: Vec<Cell>,
    /// Other values of its kind nearby, nearest first.
    pub samples: Vec<Value>,
}

impl Habit {
    pub fn of(model: &Model, cell: Cell) -> Self {
        let book = model.workbook();
        let (own, format) = (book.value(cell), book.format_of(cell));
        let line = |down: i32| {
            let offsets = (1..=REACH).flat_map(|distance| [-distance, distance]);
            let cells = offsets.filter_map(move |by| cell.moved(by * down, by * (1 - down)));
            cells.filter(|&at| book.is_input(at) && !book.value(at).is_blank())
        };
        let is_alike = |at: &Cell| book.format_of(*at).kind == format.kind;
        // Under "Rate" in a list of assumptions stands "Term", which says nothing of a rate.
        let label = book.short_label(cell);
        let is_field = |down: i32| {
            line(down).find(is_alike).is_some_and(|next| book.short_label(next) == label)
        };
        let fields = [1, 0].into_iter().filter(|&down| is_field(down));
        let column: Vec<&Value> =
            fields.take(1).flat_map(line).filter(is_alike).map(|at| book.value(at)).collect();
        let texts = column.iter().filter(|value| value.as_text().is_some()).count();
        let is_text = match own {
            Value::Blank => {
                format.kind == FormatKind::Text || (texts > 2 && texts * 2 > column.len())
            }
            _ => own.as_text().is_some(),
        };
        let mut samples: Vec<Value> = Vec::new();
        for value in column {
            let suits =
                if is_text { value.as_text().is_some() } else { value.as_number().is_some() };
            if suits && value != own && !samples.contains(value) {
                samples.push(value.clone());
            }
        }
        let mut numbers: Vec<f64> =
            [own].into_iter().chain(&samples).filter_map(Value::as_number).collect();
        if numbers.iter().all(|&number| number == 0.0) {
            let around = line(0).chain(line(1)).filter(is_alike);
            numbers.extend(around.filter_map(|at| book.value(at).as_number()).take(4));
        }
        let is_unknown = own.is_blank() && numbers.is_empty() && format.kind == FormatKind::General;
        let (fallback, top) = match format.kind {
            FormatKind::Percentage => (0.1, 1.0),
            FormatKind::Time => (0.375, 1.0),
            _ if format.is_date() => (SOME_DATE, f64::INFINITY),
            _ => (10.0, f64::INFINITY),
        };
        let typical = numbers.iter().copied().find(|&number| number != 0.0).unwrap_or(fallback);
        let step = match format.kind {
            FormatKind::Time => 1.0 / 96.0,
            FormatKind::Percentage => 0.01,
            _ if typical.fract() == 0.0 && typical.abs() > 1.0 || format.is_date() => 1.0,
            _ if numbers.iter().all(|number| number.fract() == 0.0) => 1.0,
            _ => 10f64.powi((typical.abs().log10().floor() as i32 - 1).min(0)),
        };
        let sizes =
            numbers.iter().chain([&typical]).map(|number| number.abs()).filter(|&size| size > 0.0);
        let (least, most) =
            (sizes.clone().fold(f64::INFINITY, f64::min), sizes.clone().fold(0.0, f64::max));
        let leeway = if sizes.count() > 4 && least < most { IN_A_LIST } else { ALONE };
        let is_whole = step == 1.0 && numbers.iter().all(|number| number.fract() == 0.0);
        let has_sign =
            |sign: f64| numbers.iter().chain([&typical]).any(|&number| number * sign > 0.0);
        let top = if most < 1.0 {
            1.0
        } else if most <= top {
            top
        } else {
            f64::INFINITY
        };
        // Counts are often small, and a family of one child may as well have six.
        let greatest = (most * leeway).max(if is_whole { 12.0 } else { 0.0 }).min(top);
        let usual = match () {
            _ if format.is_date() => ((least - DAYS_APART).max(1.0), most + DAYS_APART),
            _ if format.kind == FormatKind::Time => (0.0, top.min(most * leeway).max(1.0)),
            _ if is_unknown => (0.0, MODEST),
            _ if is_period(model, cell) => (least - YEARS_APART, most + YEARS_APART),
            _ => (
                if has_sign(-1.0) { -greatest } else { 0.0 },
                if has_sign(1.0) { greatest } else { 0.0 },
            ),
        };
        let least =
            if is_whole || format.kind == FormatKind::Time { 0.0 } else { least / leeway.powi(2) };
        let [earlier, later] = [-1.0, 1.0].map(|sign| dates_beside(model, cell, sign, is_field(1)));
        Self {
            is_text,
            is_date: format.is_date(),
            is_unknown,
            step,
            typical,
            usual,
            least,
            is_whole,
            earlier,
            later,
            samples,
        }
    }

    /// A share stays a share, a count stays whole, and signs and sizes stay near the workbook's own.
    pub fn is_usual(&self, number: f64) -> bool {
        (self.usual.0..=self.usual.1).contains(&number)
            && (number == 0.0 || number.abs() >= self.least.min(1.0))
            && (!self.is_whole || number.fract() == 0.0 || number.abs() > 100.0 && !self.is_date)
    }

    /// Numbers ever further beyond the usual ones, on the way to `number`.
    pub fn towards(&self, number: f64) -> impl Iterator<Item = f64> {
        let size = self.typical.abs().max(self.step);
        let sizes =
            [0.1, 1.0, 2.0, 5.0, 10.0, 20.0, 50.0, 1e2, 1e3, 1e4, 1e6].map(|times| size * times);
        let nearer =
            sizes.into_iter().take_while(move |&size| size < number.abs() && !self.is_date);
        nearer.map(move |size| self.on_grid(size.copysign(number)))
    }

    pub fn on_grid(&self, number: f64) -> f64 {
        coerce::to_15_digits((number / self.step).round() * self.step)
    }

    /// Numbers near `number` that are easier to read, the roundest first, and of two
    /// equally round the one nearer to `now`.
    pub fn rounder(&self, number: f64, now: f64) -> Vec<f64> {
        let coarsest = number.abs().log10().floor().max(-9.0) as i32 - 1;
        let finest = self.step.log10().round() as i32;
        let first = if self.is_date { 0 } else { coarsest.max(finest) };
        let mut found = Vec::new();
        for unit in (finest.min(first) - 3..=first).rev().map(|power| 10f64.powi(power)) {
            let count = coerce::to_15_digits(number / unit);
            let [near, far] = if number > now {
                [count.floor(), count.ceil()]
            } else {
                [count.ceil(), count.floor()]
            };
            found.extend([near, far].map(|count| coerce::to_15_digits(count * unit)));
        }
        found.dedup();
        found.into_iter().take_while(|&rounder| rounder != number).collect()
    }

    /// The `n`th of a series of values that are not zero and differ from one another.
    pub fn fresh(&self, n: usize) -> Value {
        const PRIMES: [f64; 12] = [3., 7., 13., 5., 17., 11., 23., 19., 31., 29., 41., 37.];
        if self.is_text {
            let made_up = || format!("Item {}", n + 1).into();
            return self
                .samples
                .get(n % self.samples.len().max(1))
                .cloned()
                .unwrap_or_else(made_up);
        }
        let count = PRIMES[n % PRIMES.len()] + 40.0 * (n / PRIMES.len()) as f64;
        if self.is_date {
            return (self.typical.floor() + count).into();
        }
        // By turns below the typical value and above it, as far as is usual.
        let (edge, share) = match n % 2 {
            0 => (self.typical / 4.0, (count % 43.0) / 43.0),
            _ => ((self.typical * 2.5).clamp(self.usual.0, self.usual.1), (count % 47.0) / 47.0),
        };
        let number = self.typical
            + (edge.clamp(self.usual.0, self.usual.1) - self.typical) * (0.15 + 0.8 * share);
        let is_count = self.is_whole && self.typical.abs() < 6.0;
        let unit = 10f64.powi(number.abs().log10().floor() as i32 - 1).max(self.step);
        let number = match () {
            _ if is_count => {
                [3.0_f64, 5.0, 2.0, 7.0, 4.0, 6.0, 9.0, 8.0][n % 8].copysign(self.typical)
            }
            _ if self.usual.0 > 0.0 => number.round(),
            _ => (number / unit).round() * unit,
        };
        coerce::to_15_digits(number).into()
    }
}

/// The dates of one record, or of one form, that lie on one side of this one in time. In a list,
/// the cells above and below belong to other records.
fn dates_beside(model: &Model, cell: Cell, sign: f64, is_in_list: bool) -> Vec<Cell> {
    let book = model.workbook();
    let kind = book.format_of(cell).kind;
    let date = |at: Cell| {
        book.value(at).as_number().filter(|_| book.is_input(at) && book.format_of(at).kind == kind)
    };
    let Some(own) = date(cell).filter(|_| book.format_of(cell).is_date()) else {
        return Vec::new();
    };
    let ways = Axis::WAYS.into_iter().filter(|&(axis, _)| axis == Axis::Across || !is_in_list);
    let near = ways.flat_map(|(axis, sign)| axis.from(cell, sign).take(4));
    near.filter(|&at| date(at).is_some_and(|other| (other - own) * sign > 0.0)).collect()
}
