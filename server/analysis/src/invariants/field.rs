//! What one field of a block has held, in this version and in earlier ones.

use crossfoot_workbook::{Area, FormatKind, NumberFormat, Value};
use rustc_hash::FxHashMap;

use super::kinds::is_empty;

pub(super) struct Field<'a> {
    pub cells: Vec<Area>,
    pub format: NumberFormat,
    pub is_key: bool,
    pub is_calculated: bool,
    /// A value for each record, of the latest version first.
    pub versions: Vec<Vec<&'a Value>>,
    /// All the values that are not blank, if they are all numbers.
    pub numbers: Option<Vec<f64>>,
    pub filled: usize,
    /// How often each value occurs, counted until there are too many to be of interest.
    pub counts: FxHashMap<&'a Value, usize>,
}

/// No kind asks for more different values than this.
const MAX_COUNTED: usize = 32;

impl<'a> Field<'a> {
    pub fn new(cells: Vec<Area>, format: NumberFormat, versions: Vec<Vec<&'a Value>>) -> Self {
        let values = || versions.iter().flatten().copied().filter(|value| !is_empty(value));
        let mut counts = FxHashMap::default();
        for value in values() {
            *counts.entry(value).or_default() += 1;
            if counts.len() > MAX_COUNTED {
                break;
            }
        }
        let (numbers, filled) = (values().map(Value::as_number).collect(), values().count());
        Self {
            cells,
            format,
            is_key: false,
            is_calculated: false,
            versions,
            numbers,
            filled,
            counts,
        }
    }

    pub fn values(&self) -> impl Iterator<Item = &'a Value> {
        self.versions.iter().flatten().copied().filter(|value| !is_empty(value))
    }

    pub fn records(&self) -> usize {
        self.versions.iter().map(Vec::len).sum()
    }

    pub fn distinct(&self) -> usize {
        self.counts.len()
    }

    /// The least and the greatest, if all are numbers.
    pub fn extremes(&self) -> Option<(f64, f64)> {
        let numbers = self.numbers.as_ref()?.iter().copied();
        numbers.clone().reduce(f64::min).zip(numbers.reduce(f64::max))
    }

    pub fn is_percentage(&self) -> bool {
        self.format.kind == FormatKind::Percentage
    }
}
