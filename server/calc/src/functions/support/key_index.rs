//! Finds equal values in a long column without reading it again and again.
//!
//! A column is cut into blocks whose lengths are powers of two, each with its own index. A range
//! that grows row by row, as in `COUNTIF(A$1:An, An)`, therefore reuses nearly all its indexes.

use std::hash::Hasher;
use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::{Arc, OnceLock};

use crossfoot_workbook::{Area, DateSystem, Value};
use rustc_hash::FxHasher;

use super::{MEMO_ROWS, dates, recall};
use crate::Context;
use crate::coerce::{fold_case, parse_number};

const TAG: &str = "key index";

/// Building an index costs about as much as this many searches without one.
const SEARCHES_BEFORE_INDEXING: u32 = 6;

/// The same for any two values that a lookup or a criterion could find equal.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Key(u64);

impl Key {
    pub fn of(value: &Value, dates: DateSystem) -> Option<Self> {
        match value {
            Value::Number(number) => Some(Self::of_number(*number)),
            Value::Text(text) => Some(Self::of_text(text, dates)),
            Value::Bool(truth) => Some(Self::of_number(f64::from(*truth))),
            Value::Blank | Value::Error(_) => None,
        }
    }

    pub fn of_number(number: f64) -> Self {
        Self((number + 0.0).to_bits())
    }

    pub fn of_text(text: &str, dates: DateSystem) -> Self {
        if let Some(number) = parse_number(text, dates) {
            return Self::of_number(number);
        }
        let mut hasher = FxHasher::default();
        text.chars().for_each(|letter| hasher.write_u32(fold_case(letter).into()));
        Self(hasher.finish())
    }
}

#[derive(Default)]
struct Block {
    searches: AtomicU32,
    index: OnceLock<Index>,
}

/// Keys in order, and beside them each one's row and value.
struct Index {
    keys: Vec<Key>,
    cells: Vec<(u32, Value)>,
}

impl Index {
    fn build(cx: &mut dyn Context, block: Area) -> Self {
        let dates = dates(cx);
        let mut entries = Vec::new();
        cx.scan(block, &mut |first, values| {
            let entry =
                |(row, value): (u32, &Value)| Some((Key::of(value, dates)?, (row, value.clone())));
            entries.extend((first.row..).zip(values).filter_map(entry));
        });
        entries.sort_unstable_by_key(|(key, (row, _))| (*key, *row));
        let (keys, cells) = entries.into_iter().unzip();
        Self { keys, cells }
    }

    fn under(&self, key: Key) -> impl Iterator<Item = &(u32, Value)> {
        let start = self.keys.partition_point(|&other| other < key);
        let run = self.keys[start..].iter().take_while(move |&&other| other == key);
        run.zip(&self.cells[start..]).map(|(_, cell)| cell)
    }
}

/// Shows at least the values of `column` that have `key`, from the top and with their places in
/// it, until `visit` says that it is done.
pub fn each_match(
    cx: &mut dyn Context,
    column: Area,
    key: Key,
    mut visit: impl FnMut(u32, &Value) -> bool,
) {
    let (mut top, mut done) = (column.top, false);
    while top <= column.bottom && !done {
        let rest = column.bottom - top + 1;
        let rows = if rest < MEMO_ROWS { rest } else { 1 << rest.ilog2() };
        let area = Area { top, bottom: top + rows - 1, ..column };
        top += rows;
        let block = (rows >= MEMO_ROWS).then(|| recall::<Block>(cx, area, TAG));
        if let Some(Some(block)) = &block
            && (block.index.get().is_some()
                || block.searches.fetch_add(1, Ordering::Relaxed) >= SEARCHES_BEFORE_INDEXING)
        {
            let index = block.index.get_or_init(|| Index::build(cx, area));
            done = index.under(key).any(|(row, value)| visit(row - column.top, value));
            continue;
        }
        cx.scan(area, &mut |first, values| {
            let places = first.row - column.top..;
            done = done || places.zip(values).any(|(place, value)| visit(place, value));
        });
        if let Some(None) = block {
            cx.remember(area, TAG, Arc::new(Block::default()));
        }
    }
}
