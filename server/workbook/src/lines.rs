//! Inserting and deleting whole rows or columns, and where that takes cells and references.

use crossfoot_formula::{Coord, Corner, MAX_COLUMNS, MAX_ROWS, Reference};

use crate::{Area, Cell, SheetId};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Lines {
    Rows,
    Columns,
}

/// `count` lines from `first` on, which must lie within the sheet, are inserted or deleted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct LineChange {
    pub sheet: SheetId,
    pub lines: Lines,
    pub first: u32,
    pub count: u32,
    pub inserts: bool,
}

impl Lines {
    /// How many a sheet has.
    pub const fn limit(self) -> u32 {
        match self {
            Self::Rows => MAX_ROWS,
            Self::Columns => MAX_COLUMNS,
        }
    }

    /// The first and the last of them in `area`.
    pub const fn of(self, area: Area) -> (u32, u32) {
        match self {
            Self::Rows => (area.top, area.bottom),
            Self::Columns => (area.left, area.right),
        }
    }

    /// `area` on other lines.
    pub const fn with(self, area: Area, (low, high): (u32, u32)) -> Area {
        match self {
            Self::Rows => Area { top: low, bottom: high, ..area },
            Self::Columns => Area { left: low, right: high, ..area },
        }
    }

    /// `None` for the row of a whole column, and the column of a whole row.
    pub const fn coord(self, corner: Corner) -> Option<Coord> {
        match self {
            Self::Rows => corner.row,
            Self::Columns => corner.col,
        }
    }
}

impl LineChange {
    /// The lines that come or go.
    pub const fn block(self) -> Area {
        self.lines.with(Area::whole_sheet(self.sheet), (self.first, self.first + self.count - 1))
    }

    /// Where the border before `line` lies afterwards.
    pub fn border(self, line: u32) -> u32 {
        match (line < self.first, self.inserts) {
            (true, _) => line,
            (false, true) => line.saturating_add(self.count),
            (false, false) => line.max(self.first + self.count) - self.count,
        }
    }

    /// What is left of a run of lines. It grows by those inserted within it, and not by those
    /// inserted at either end. One that runs to the end of the sheet goes on doing so.
    pub fn span(self, (low, high): (u32, u32)) -> Option<(u32, u32)> {
        let last = self.lines.limit() - 1;
        if (low, high) == (0, last) {
            return Some((low, high));
        }
        let start = self.border(low);
        let end = match self.inserts {
            true => self.border(high).min(last),
            false => self.border(high.saturating_add(1)).checked_sub(1)?,
        };
        (start <= end).then_some((start, if high == last && low < high { last } else { end }))
    }

    pub fn line(self, line: u32) -> Option<u32> {
        Some(self.span((line, line))?.0)
    }

    /// `None` if all of it is deleted, or pushed off the sheet.
    pub fn area(self, area: Area) -> Option<Area> {
        if area.sheet != self.sheet {
            return Some(area);
        }
        Some(self.lines.with(area, self.span(self.lines.of(area))?))
    }

    pub fn cell(self, cell: Cell) -> Option<Cell> {
        Some(self.area(cell.into())?.first())
    }

    /// Whether lines come or go within `area`, and some of it is left.
    pub fn cuts(self, area: Area) -> bool {
        self.area(area).is_some_and(|now| now.cell_count() != area.cell_count())
    }

    /// Takes a reference to this change's sheet. A `$` makes no difference here.
    pub fn reference(self, reference: Reference) -> Option<Reference> {
        let Reference { first, last } = reference;
        let ends = self.lines.coord(first).zip(self.lines.coord(last.unwrap_or(first)));
        let Some((a, b)) = ends else { return Some(reference) };
        let (low, high) = self.span((a.index.min(b.index), a.index.max(b.index)))?;
        let (new_a, new_b) = if a.index <= b.index { (low, high) } else { (high, low) };
        let moved = |corner: Corner, coord: Coord, index| match self.lines {
            Lines::Rows => Corner { row: Some(Coord { index, ..coord }), ..corner },
            Lines::Columns => Corner { col: Some(Coord { index, ..coord }), ..corner },
        };
        Some(Reference { first: moved(first, a, new_a), last: last.map(|it| moved(it, b, new_b)) })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn references_move_as_in_excel() {
        // Rows 5 and 6.
        let insertion =
            LineChange { sheet: 0, lines: Lines::Rows, first: 4, count: 2, inserts: true };
        let deletion = LineChange { inserts: false, ..insertion };
        for (before, inserted, deleted) in [
            ("A4", "A4", "A4"),
            ("$A$5", "$A$7", "#REF!"),
            ("A7", "A9", "A5"),
            ("A1:A4", "A1:A4", "A1:A4"),
            ("A1:A5", "A1:A7", "A1:A4"),
            ("A5:B6", "A7:B8", "#REF!"),
            ("A6:A9", "A8:A11", "A5:A7"),
            ("A9:A$1", "A11:A$1", "A7:A$1"),
            ("B:C", "B:C", "B:C"),
            ("3:8", "3:10", "3:6"),
            ("A2:A1048576", "A2:A1048576", "A2:A1048576"),
            ("A1048576", "#REF!", "A1048574"),
        ] {
            let after = |change: LineChange| {
                let moved = change.reference(Reference::parse(before).unwrap());
                moved.map_or("#REF!".to_owned(), |it| it.to_string())
            };
            assert_eq!([after(insertion), after(deletion)], [inserted, deleted], "{before}");
        }
    }
}
