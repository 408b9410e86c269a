//! What the first look cannot vouch for, so that "no warning" is not read as "no fault".

use crossfoot_calc::Model;
use rustc_hash::FxHashMap;

use crate::layout::neighbours::is_typed_number;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Unexamined {
    /// Formulas that have no copy to be compared with.
    pub lone: usize,
    /// Formulas whose copies could all be wrong alike.
    pub copied: usize,
    /// Formulas that fill several cells, which no detector reads.
    pub arrays: usize,
    /// Cells that we cannot calculate.
    pub opaque: usize,
    pub typed: usize,
}

impl Unexamined {
    pub fn of(model: &Model) -> Self {
        let (book, mut copies, mut arrays) =
            (model.workbook(), FxHashMap::<_, usize>::default(), 0);
        for (cell, shape) in
            model.computed().iter().filter_map(|cell| Some((cell, book.shape(cell)?)))
        {
            match book.array_around(cell) {
                Some(_) => arrays += 1,
                None => *copies.entry(shape).or_default() += 1,
            }
        }
        let lone = copies.values().filter(|&&count| count == 1).count();
        let typed = book.cells().filter(|&cell| is_typed_number(book, cell)).count();
        Self { lone, copied: copies.len() - lone, arrays, opaque: model.opaque_count(), typed }
    }
}
