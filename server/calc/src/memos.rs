//! Keeps what functions work out from a range for as long as the range is unchanged.

use crossfoot_workbook::{Area, Layout};
use rustc_hash::FxHashMap;

use crate::{CellSet, Memo};

/// Beyond this many, all are dropped; sliding windows would otherwise keep one each.
const CAPACITY: usize = 4096;

#[derive(Default)]
pub(crate) struct Memos {
    entries: FxHashMap<(Area, &'static str), Entry>,
    /// Within an epoch a value that has been read does not change.
    epoch: u64,
    /// The cells of the first `noted` slots that the current what-if has written.
    changed: CellSet,
    noted: usize,
}

struct Entry {
    memo: Memo,
    epoch: u64,
    /// It was made from the model's own values, so it serves any what-if that leaves them.
    from_model: bool,
}

/// The slots that differ from the model's, in the order they were written.
pub(crate) type Written<'a> = (&'a Layout, &'a [u32]);

impl Memos {
    pub fn recall(&mut self, area: Area, tag: &'static str, written: Written<'_>) -> Option<Memo> {
        let entry = self.entries.get(&(area, tag))?;
        let (memo, is_current, from_model) =
            (entry.memo.clone(), entry.epoch == self.epoch, entry.from_model);
        (is_current || (from_model && self.is_unchanged(area, written))).then_some(memo)
    }

    pub fn remember(&mut self, area: Area, tag: &'static str, memo: Memo, written: Written<'_>) {
        if self.entries.len() >= CAPACITY {
            self.entries.clear();
        }
        let from_model = self.is_unchanged(area, written);
        self.entries.insert((area, tag), Entry { memo, epoch: self.epoch, from_model });
    }

    fn is_unchanged(&mut self, area: Area, (layout, slots): Written<'_>) -> bool {
        self.changed.extend(slots[self.noted..].iter().map(|&slot| layout.cell(slot as usize)));
        self.noted = slots.len();
        !self.changed.any_in(area)
    }

    /// Values already read may change from here on.
    pub fn next_epoch(&mut self) {
        self.epoch += 1;
    }

    /// The written slots are about to get the model's values back.
    pub fn rewind(&mut self, (layout, slots): Written<'_>) {
        for &slot in &slots[..std::mem::take(&mut self.noted)] {
            self.changed.remove(layout.cell(slot as usize));
        }
        self.next_epoch();
    }

    pub fn clear(&mut self) {
        self.entries.clear();
    }
}
