//! What an input usually looks like, judged by its format and its neighbours. This makes tests
//! plausible; no proof rests on it.

use crossfoot_calc::{Model, coerce};
use crossfoot_workbook::{Cell, FormatKind, Value};

const REACH: i32 = 12;
/// 15 January 2024, for a blank date with no neighbours.
const SOME_DATE: f64 = 45_306.0;

#[derive(Clone, Debug)]
pub struct Habit {
    pub is_text: bool,
    pub is_date: bool,
    /// The smallest change that a person would make.
    pub step: f64,
    /// A number of the usual size, never zero.
    pub typical: f64,
    /// The values that would surprise nobody lie between these.
    pub usual: (f64, f64),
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
        let column: Vec<&Value> = line(1).filter(is_alike).map(|at| book.value(at)).collect();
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
            numbers.extend(line(0).filter(is_alike).filter_map(|at| book.value(at).as_number()));
        }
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
        let low = match numbers.iter().any(|&number| number < 0.0) {
            true => f64::NEG_INFINITY,
            false => f64::from(format.is_date()),
        };
        let high = if numbers.iter().any(|&number| number > top) { f64::INFINITY } else { top };
        Self { is_text, is_date: format.is_date(), step, typical, usual: (low, high), samples }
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
        let unit = 10f64.powi(self.typical.abs().log10().floor() as i32 - 1).max(self.step);
        coerce::to_15_digits(count * unit.min(self.usual.1 / 100.0).max(self.step)).into()
    }
}
