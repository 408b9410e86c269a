//! The titles of blocks that repeat each other's headings, such as "Senior debt" and "Junior debt"
//! above two rows that are both called "Interest".

use super::headings::{ROWS_SEARCHED, Surroundings};
use super::tidy;
use crate::Cell;

/// How far along a row of headings a repeat is looked for.
const COLUMNS_SEARCHED: usize = 40;

impl Surroundings<'_> {
    /// The title of the block that the row label in `label` is in, if another block has that label too.
    /// `column` is that of the figure.
    pub(super) fn section(self, label: Cell, column: u32) -> Option<String> {
        let text = self.text(label)?;
        let mut twins = [-1, 1].into_iter().filter_map(|sign| {
            let mut line = (1..=ROWS_SEARCHED as i32).map_while(|rows| label.moved(sign * rows, 0));
            line.find(|&other| self.text(other) == Some(text))
        });
        let first = twins.next()?;
        let own = self.title_above(label, column)?;
        let differs = |twin| self.title_above(twin, column).is_some_and(|other| other != own);
        (own != text && (differs(first) || twins.any(differs))).then(|| tidy(own))
    }

    /// The nearest text over the label, or to the left of it, in a row without figures.
    fn title_above(&self, label: Cell, column: u32) -> Option<&str> {
        let mut rows = (1..=ROWS_SEARCHED as i32).map_while(|rows| label.moved(-rows, 0));
        rows.find_map(|above| {
            let title = self.text(above).or_else(|| self.text(above.moved(0, -1)?))?;
            let has_figures =
                self.row_has_data(above) || self.row_has_data(Cell { col: column, ..above });
            (!has_figures).then_some(title)
        })
    }

    /// "Budget" over a heading "Q1" that comes again under "Actual".
    pub(super) fn group(self, heading: Cell) -> Option<String> {
        let (own, above) = (self.0.value(heading), heading.moved(-1, 0)?);
        let along = |from: Cell, sign: i32| {
            std::iter::successors(Some(from), move |cell| cell.moved(0, sign))
                .take(COLUMNS_SEARCHED)
        };
        let repeat =
            |sign| along(heading, sign).skip(1).position(|other| self.0.value(other) == own);
        let width = 1 + repeat(-1).or_else(|| repeat(1))?;
        let title = along(above, -1).take(width).find(|&cell| self.is_filled(Some(cell)))?;
        let is_group =
            title.col > 0 && (self.text(title).is_some() || self.period(Some(title)).is_some());
        is_group.then(|| tidy(&self.0.display(title, self.0.value(title))))
    }
}
