//! A finding, or a suggested invariant, that the user does not want to hear of again.

use crossfoot_analysis::audit;
use crossfoot_analysis::diff::Relocation;
use crossfoot_analysis::invariants::Invariant;
use crossfoot_formula::shift;
use crossfoot_workbook::{Area, Cell, Content, Workbook};
use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};

use super::{Fact, FactId, Facts, Signature, follow};
use crate::rectangles;
use crate::stored::{self, forms};

/// How the dismissals of invariants begin, which sets them apart from those of findings.
const OF_INVARIANT: &str = "invariant:";

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Dismissal {
    /// The name of a detector, or the kind of an invariant.
    pub rule: String,
    #[serde(with = "forms::AreaForm")]
    pub area: Area,
    /// The formula of the first cell, of which the others are copies. What the user accepted was that
    /// formula, so a cell that holds another is looked at afresh.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub formula: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub by: Option<Signature>,
}

impl Dismissal {
    /// One for each rectangle of copies in `area`, and of typed cells.
    pub fn of_cells(book: &Workbook, rule: &str, area: Area) -> Vec<Self> {
        let dismissal = |area: Area| Self {
            rule: rule.to_owned(),
            area,
            formula: book.formula_text(area.first()),
            by: None,
        };
        if book.cells_in(area).all(|cell| book.shape(cell).is_none()) {
            return vec![dismissal(area)];
        }
        let mut shapes = FxHashMap::default();
        let numbered = |cell: Cell| {
            let next = shapes.len();
            (*shapes.entry(book.shape(cell)).or_insert(next), Area::from(cell))
        };
        let cells =
            book.layout().trim(area).into_iter().flat_map(Area::cells).map(numbered).collect();
        rectangles::merge(cells).into_iter().map(|(_, area)| dismissal(area)).collect()
    }

    pub fn of_invariant(invariant: &Invariant) -> Self {
        let rule = format!("{OF_INVARIANT}{}", stored::invariant::kind_name(&invariant.rule));
        Self { rule, area: invariant.hull(), formula: None, by: None }
    }

    pub fn is_of_invariant(&self) -> bool {
        self.rule.starts_with(OF_INVARIANT)
    }

    /// Where it is in another version of the workbook; `None` if its cells are gone.
    pub fn relocated(&self, relocation: Relocation) -> Option<Self> {
        let area = relocation.area(self.area)?;
        let formula = match &self.formula {
            None => None,
            Some(text) => {
                // The copy that is first now may be another, after a sort or a deletion.
                let (from, to) =
                    self.area.cells().find_map(|cell| Some((cell, (relocation.cell)(cell)?)))?;
                let copy = shift(text, self.area.first().offset_to(from));
                Some(shift(&relocation.moved_formula(&copy, from, to)?, to.offset_to(area.first())))
            }
        };
        Some(Self { area, formula, ..self.clone() })
    }

    /// The parts of its area that still hold what was dismissed.
    fn in_force(&self, book: &Workbook) -> Vec<Area> {
        let Some(text) = &self.formula else { return vec![self.area] };
        let mut is_same = FxHashMap::default();
        let holds = |&cell: &Cell| {
            *is_same.entry(book.shape(cell)).or_insert_with(|| {
                let copy = shift(text, self.area.first().offset_to(cell));
                follow::same_content(&book.content(cell), &Content::Formula(copy))
            })
        };
        rectangles::cover(book.cells_in(self.area).filter(holds).collect())
    }
}

impl Facts {
    pub fn dismissals(&self) -> impl Iterator<Item = (FactId, &Dismissal)> {
        self.iter().filter_map(|(id, fact)| match fact {
            Fact::Dismissal(dismissal) => Some((id, dismissal)),
            _ => None,
        })
    }

    /// The cells whose findings are not wanted, as the first look takes them.
    pub fn dismissed_findings(&self, book: &Workbook) -> Vec<audit::Dismissal> {
        let parts = |(_, dismissal): (_, &Dismissal)| {
            let rule = dismissal.rule.clone();
            dismissal
                .in_force(book)
                .into_iter()
                .map(move |area| audit::Dismissal { detector: rule.clone(), area })
        };
        self.dismissals().flat_map(parts).collect()
    }

    /// Whether the user has kept or dismissed an invariant of this kind for these cells.
    pub fn has_settled(&self, found: &Invariant) -> bool {
        let own = Dismissal::of_invariant(found);
        let meets = |other: &Dismissal| {
            other.rule == own.rule && other.area.intersection(own.area).is_some()
        };
        let shares_start =
            |kept: &Invariant| kept.cells.iter().any(|area| area.contains(found.cells[0].first()));
        self.dismissals().any(|(_, dismissal)| meets(dismissal))
            || self
                .invariants()
                .any(|(_, kept)| shares_start(kept) && meets(&Dismissal::of_invariant(kept)))
    }

    /// Ends the dismissal of findings on cells that are about to be typed into, where it names no formula to go by.
    pub fn end_dismissals_of(&mut self, edited: &FxHashSet<Cell>) {
        let is_open = |(_, dismissal): &(_, &Dismissal)| {
            dismissal.formula.is_none() && !dismissal.is_of_invariant()
        };
        let open: Vec<_> =
            self.dismissals().filter(is_open).map(|(id, found)| (id, found.clone())).collect();
        for (id, dismissal) in open {
            let hit: Vec<Cell> =
                edited.iter().copied().filter(|&cell| dismissal.area.contains(cell)).collect();
            if hit.is_empty() {
                continue;
            }
            let cut = |rest: Vec<Area>, hole: Area| {
                rest.into_iter().flat_map(|area| rectangles::without(area, hole)).collect()
            };
            self.remove(id);
            for area in rectangles::cover(hit).into_iter().fold(vec![dismissal.area], cut) {
                self.add(Fact::Dismissal(Dismissal { area, ..dismissal.clone() }));
            }
        }
    }
}
