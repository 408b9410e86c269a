//! Where the cells of a workbook went, also when a list holds other records than it did.

use std::cell::OnceCell;

use crossfoot_analysis::diff::{Alignment, History, Tracker};
use crossfoot_workbook::{Area, Cell, Workbook};

/// From so many rows that hold other records, they are new data, and not a row that went and one that came.
const FEWEST_REPLACED: usize = 3;

pub(super) struct Places<'a> {
    alignment: &'a Alignment,
    old: &'a Workbook,
    new: &'a Workbook,
    tracker: OnceCell<Tracker<'a>>,
    /// Cells go by their place in their list then, since no content tells which is which.
    pub has_new_data: bool,
}

impl<'a> Places<'a> {
    pub fn new(
        alignment: &'a Alignment,
        (old, new): (&'a Workbook, &'a Workbook),
        history: &History,
    ) -> Self {
        let mut places =
            Self { alignment, old, new, tracker: OnceCell::new(), has_new_data: false };
        let was_told = history.events.as_ref().is_some_and(|events| !events.is_empty());
        if !was_told && old.cells().any(|cell| alignment.with_its_lines(cell).is_none()) {
            let replaced = old.cells().filter(|&cell| places.tracker().is_replaced(cell));
            let rows: rustc_hash::FxHashSet<_> =
                replaced.map(|cell| (cell.sheet, cell.row)).collect();
            places.has_new_data = rows.len() >= FEWEST_REPLACED;
        }
        places
    }

    pub fn tracker(&self) -> &Tracker<'a> {
        self.tracker.get_or_init(|| Tracker::new(self.alignment, self.old, self.new))
    }

    /// `None` if it is gone.
    pub fn cell(&self, cell: Cell) -> Option<Cell> {
        if self.has_new_data { self.tracker().cell(cell) } else { self.alignment.cell(cell) }
    }

    pub fn area(&self, area: Area) -> Option<Area> {
        match self.has_new_data {
            true => self.tracker().with(|relocation| relocation.area(area)),
            false => self.alignment.area(area, self.old),
        }
    }
}
