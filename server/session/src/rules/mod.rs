//! Rules among the facts. A rule is the checks that share its name: one for each cell.

pub mod gap;
pub mod growth;

use crossfoot_analysis::rules::{self, Claim, Trend};
use crossfoot_analysis::suite::Expectation;
use crossfoot_calc::{Model, Overlay};
use crossfoot_workbook::{Area, Cell, Workbook};
use rustc_hash::FxHashSet;

use crate::facts::{Check, FactId, Facts};
use crate::wire::Direction;
use crate::{Error, Result};

/// Each direction, its key in the tests file, and its words after "should".
pub const DIRECTIONS: [(Direction, &str, &str); 5] = [
    (Direction::Rises, "rises_with", "rise"),
    (Direction::Falls, "falls_with", "fall"),
    (Direction::Stays, "unaffected_by", "stay the same"),
    (Direction::NeverFalls, "never_falls_with", "never fall"),
    (Direction::NeverRises, "never_rises_with", "never rise"),
];

impl Direction {
    pub(crate) fn key(self) -> &'static str {
        DIRECTIONS[self as usize].1
    }

    pub(crate) fn verb(self) -> &'static str {
        DIRECTIONS[self as usize].2
    }
}

impl Check {
    pub fn as_trend(&self) -> Option<Trend> {
        let response = self.response?;
        let direction = match response.direction {
            Direction::Rises => rules::Direction::Rises,
            Direction::Falls => rules::Direction::Falls,
            Direction::Stays => rules::Direction::Stays,
            Direction::NeverFalls => rules::Direction::NeverFalls,
            Direction::NeverRises => rules::Direction::NeverRises,
        };
        Some(Trend { cell: self.cell, input: response.input, direction })
    }

    pub fn claim(&self) -> Claim {
        self.as_trend()
            .map_or_else(|| Claim::Holds(self.cell, self.expectation.clone()), Claim::Moves)
    }

    /// The cell that it is compared with, or the input that it responds to.
    pub fn partner(&self) -> Option<Cell> {
        self.expectation.other_cell().or(self.response.map(|response| response.input))
    }

    pub fn partner_mut(&mut self) -> Option<&mut Cell> {
        match &mut self.expectation {
            Expectation::SameAs { cell, .. } => Some(cell),
            _ => self.response.as_mut().map(|response| &mut response.input),
        }
    }

    pub fn overlay(&self, model: &Model) -> Overlay {
        self.setting().overlay(model)
    }
}

impl Facts {
    /// The checks that say that a value is right. A rule that holds does not, and neither does a
    /// counterexample to it that was kept: a wrong model can balance.
    pub fn vouchers(&self) -> impl Iterator<Item = (FactId, &Check)> {
        let rules: FxHashSet<&str> = self
            .checks()
            .filter(|(_, check)| check.rule)
            .map(|(_, check)| check.name.as_str())
            .collect();
        self.checks().filter(move |(_, check)| {
            check.expectation.vouches() && !rules.contains(check.name.as_str())
        })
    }

    /// The checks of each rule, orphans included, in the order in which the rules were stated.
    pub fn rules(&self) -> Vec<Vec<(FactId, &Check)>> {
        let mut rules: Vec<Vec<(FactId, &Check)>> = Vec::new();
        for (id, check) in self.checks().filter(|(_, check)| check.rule) {
            match rules.iter_mut().rfind(|rule| rule[0].1.name == check.name) {
                Some(rule) => rule.push((id, check)),
                None => rules.push(vec![(id, check)]),
            }
        }
        rules.iter_mut().for_each(|rule| rule.sort_by_key(|(_, c)| (c.orphan.is_some(), c.cell)));
        rules
    }
}

/// The cells that an expectation of `area` covers, each with its partner in `other`. Of a range
/// those are its formulas, or if it has none its values.
pub fn spread(
    book: &Workbook,
    area: Area,
    other: Option<Area>,
) -> Result<Vec<(Cell, Option<Cell>)>> {
    if other.is_some_and(|o| !o.is_cell() && (o.rows(), o.cols()) != (area.rows(), area.cols())) {
        return Err(Error::invalid("the second range must be one cell, or the size of the first"));
    }
    let mut cells: Vec<Cell> =
        if area.is_cell() { vec![area.first()] } else { book.cells_in(area).collect() };
    if cells.iter().any(|&cell| !book.is_input(cell)) {
        cells.retain(|&cell| !book.is_input(cell));
    }
    if cells.is_empty() {
        return Err(Error::invalid("the range is empty"));
    }
    cells.sort_unstable();
    let partner = |cell: Cell, other: Area| match other.is_cell() {
        true => other.first(),
        false => other.cell(cell.row - area.top, cell.col - area.left),
    };
    Ok(cells.into_iter().map(|cell| (cell, other.map(|other| partner(cell, other)))).collect())
}

/// "Cash (C9:N9)", or for scattered cells "Cash (C9) and 3 more".
pub fn describe(book: &Workbook, cells: impl Iterator<Item = Cell>) -> String {
    let mut cells: Vec<Cell> = cells.collect();
    cells.dedup();
    let Some(hull) = cells.iter().copied().map(Area::from).reduce(Area::hull) else {
        return String::new();
    };
    match hull.cell_count() == cells.len() as u64 {
        true => book.describe(hull),
        false => format!("{} and {} more", book.describe(cells[0]), cells.len() - 1),
    }
}
