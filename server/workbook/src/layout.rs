//! Gives each cell in use a slot, so that everything known per cell is a flat vector.
//!
//! Slots come in pages of 64 rows of one column. A range reads as a few slices, a lone cell at
//! XFD1048576 costs one page, and adding a cell never renumbers the others.

use std::ops::Range;

use crate::{Area, Cell, SheetId};

pub const PAGE_ROWS: u32 = 64;
/// The most slots that a workbook may take. A few bytes of a file can claim a page or a sheet.
pub const MAX_SLOTS: u64 = 1 << 25;
const NO_PAGE: u32 = u32::MAX;

#[derive(Clone, Debug, Default)]
pub struct Layout {
    sheets: Vec<Vec<Column>>,
    /// The top cell of each page.
    origins: Vec<Cell>,
    /// The length of all columns' lists of pages, which have an entry for each band between two.
    bands: usize,
}

#[derive(Clone, Debug, Default)]
struct Column {
    /// Which band of 64 rows `pages` starts at.
    first_band: u32,
    pages: Vec<u32>,
    /// In a column without pages, the next one that has some. The last column always has.
    next_used: u32,
}

/// Consecutive slots of one page, which hold `first` and the cells below it.
#[derive(Clone, Debug)]
pub struct Run {
    pub first: Cell,
    pub slots: Range<usize>,
}

impl Layout {
    pub fn slot_count(&self) -> usize {
        self.origins.len() * PAGE_ROWS as usize
    }

    /// Whether `area` could be added without going past [`MAX_SLOTS`]. An empty band between two
    /// pages counts as one slot.
    #[inline]
    pub fn has_room_for(&self, area: Area) -> bool {
        let empty_bands = self.bands - self.origins.len();
        (self.slot_count() + empty_bands) as u64 + slots_for(area) <= MAX_SLOTS
    }

    /// `None` for a cell far from any in use, which is therefore blank.
    #[inline]
    pub fn slot(&self, cell: Cell) -> Option<usize> {
        let column = self.sheets.get(cell.sheet as usize)?.get(cell.col as usize)?;
        let page =
            *column.pages.get((cell.row / PAGE_ROWS).wrapping_sub(column.first_band) as usize)?;
        (page != NO_PAGE)
            .then(|| page as usize * PAGE_ROWS as usize + (cell.row % PAGE_ROWS) as usize)
    }

    /// The cell in a slot of this layout.
    #[inline]
    pub fn cell(&self, slot: usize) -> Cell {
        let origin = self.origins[slot / PAGE_ROWS as usize];
        Cell { row: origin.row + slot as u32 % PAGE_ROWS, ..origin }
    }

    /// The slot of `cell`, adding a page at the end if it has none.
    pub fn claim(&mut self, cell: Cell) -> usize {
        if let Some(slot) = self.slot(cell) {
            return slot;
        }
        let (columns, col) = (grown(&mut self.sheets, cell.sheet), cell.col as usize);
        if grown(columns, cell.col).pages.is_empty() {
            let unused = columns[..col].iter_mut().rev().take_while(|other| other.pages.is_empty());
            unused.for_each(|other| other.next_used = cell.col);
        }
        let column = &mut columns[col];
        let (band, bands_before) = (cell.row / PAGE_ROWS, column.pages.len());
        if column.pages.is_empty() {
            column.first_band = band;
        } else if band < column.first_band {
            column.pages.splice(..0, (band..column.first_band).map(|_| NO_PAGE));
            column.first_band = band;
        }
        let index = (band - column.first_band) as usize;
        if column.pages.len() <= index {
            column.pages.resize(index + 1, NO_PAGE);
        }
        column.pages[index] = self.origins.len() as u32;
        self.bands += column.pages.len() - bands_before;
        self.origins.push(Cell { row: band * PAGE_ROWS, ..cell });
        self.slot_count() - (PAGE_ROWS - cell.row % PAGE_ROWS) as usize
    }

    /// The slots within `area`, column by column and from the top. Cells without one are blank.
    #[inline]
    pub fn runs(&self, area: Area) -> impl Iterator<Item = Run> {
        self.columns_of(area).flat_map(move |(col, column)| {
            let from = (area.top / PAGE_ROWS).saturating_sub(column.first_band) as usize;
            let until = (area.bottom / PAGE_ROWS + 1).saturating_sub(column.first_band) as usize;
            let pages = column.pages.get(from..until.min(column.pages.len())).unwrap_or_default();
            let bands = column.first_band + from as u32..;
            pages.iter().zip(bands).filter(|(page, _)| **page != NO_PAGE).map(
                move |(&page, band)| {
                    let top = area.top.max(band * PAGE_ROWS);
                    let bottom = area.bottom.min(band * PAGE_ROWS + PAGE_ROWS - 1);
                    let start = page as usize * PAGE_ROWS as usize + (top % PAGE_ROWS) as usize;
                    let slots = start..start + (bottom - top + 1) as usize;
                    Run { first: Cell::new(area.sheet, top, col), slots }
                },
            )
        })
    }

    /// `area` without the rows below and the columns right of all slots in it, keeping its top
    /// left corner; `None` if it has no slots.
    pub fn trim(&self, area: Area) -> Option<Area> {
        let ends = self.columns_of(area).filter_map(|(col, column)| {
            let end = (column.first_band + column.pages.len() as u32) * PAGE_ROWS;
            (end > area.top && column.first_band * PAGE_ROWS <= area.bottom).then(|| (end - 1, col))
        });
        let (bottom, right) = ends.reduce(|a, b| (a.0.max(b.0), b.1))?;
        Some(Area { bottom: bottom.min(area.bottom), right, ..area })
    }

    /// One more than the last column of `sheet` that has slots.
    pub fn width(&self, sheet: SheetId) -> u32 {
        self.sheets.get(sheet as usize).map_or(0, |columns| columns.len() as u32)
    }

    /// The columns of `area` that have pages.
    #[inline]
    fn columns_of(&self, area: Area) -> impl Iterator<Item = (u32, &Column)> {
        let all = self.sheets.get(area.sheet as usize).map_or(&[][..], Vec::as_slice);
        let (within, mut next) = (&all[..all.len().min(area.right as usize + 1)], area.left);
        std::iter::from_fn(move || {
            let column = within.get(next as usize)?;
            let col = if column.pages.is_empty() { column.next_used } else { next };
            next = col + 1;
            Some((col, within.get(col as usize)?))
        })
    }
}

impl Run {
    /// Each cell of the run with its slot.
    #[inline]
    pub fn cells(self) -> impl Iterator<Item = (Cell, usize)> {
        (self.first.row..)
            .zip(self.slots)
            .map(move |(row, slot)| (Cell { row, ..self.first }, slot))
    }
}

/// The slots that `area` takes in whole pages, counted from its top.
#[inline]
pub fn slots_for(area: Area) -> u64 {
    u64::from(area.cols()) * u64::from(area.rows().next_multiple_of(PAGE_ROWS))
}

/// The item at `index`, after padding `items` to hold one.
#[inline]
pub fn grown<T: Default>(items: &mut Vec<T>, index: u32) -> &mut T {
    if items.len() <= index as usize {
        items.resize_with(index as usize + 1, T::default);
    }
    &mut items[index as usize]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn cells_at_both_ends_of_many_columns_use_up_the_room() {
        let mut layout = Layout::default();
        // Each such column takes 128 slots and 16,382 empty bands; 2,033 of them pass 2^25.
        for col in 0..2_033 {
            assert!(layout.has_room_for(Cell::new(0, 0, col).into()));
            layout.claim(Cell::new(0, 0, col));
            layout.claim(Cell::new(0, 1_048_575, col));
        }
        assert!(!layout.has_room_for(Cell::new(0, 0, 2_033).into()));
    }

    #[test]
    fn columns_are_found_in_whatever_order_they_were_claimed() {
        let mut layout = Layout::default();
        [9, 16_383, 3, 5, 4].into_iter().for_each(|col| _ = layout.claim(Cell::new(0, 0, col)));
        let columns = |left, right| -> Vec<u32> {
            layout.runs(Area { left, right, ..Area::whole_sheet(0) }).map(|r| r.first.col).collect()
        };
        assert_eq!(columns(0, 16_383), [3, 4, 5, 9, 16_383]);
        assert_eq!(columns(5, 16_382), [5, 9]);
        assert_eq!(columns(6, 8), [0; 0]);
    }
}
