//! Testedness reference by reference.

use std::collections::BTreeMap;

use crossfoot_calc::Model;
use crossfoot_workbook::{Area, Cell};

use super::{Counts, Coverage};
use crate::graph::{Association, Item, Need, Region, owner};

/// One reference, seen from either end.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Arrow {
    /// The other end: what the cell reads, or the copies that read it.
    pub area: Area,
    pub counts: Counts,
    pub branches: Vec<Branch>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Branch {
    /// "Used when Hours > 40".
    pub sentence: String,
    pub counts: Counts,
}

impl Coverage {
    /// An arrow for each distinct cell or range that the formula refers to.
    pub fn precedents(&self, model: &Model, cell: Cell) -> Vec<Arrow> {
        let copy = owner(model.workbook(), cell);
        let Some(code) = model.code(copy) else { return Vec::new() };
        let mut areas = Vec::new();
        for area in code.targets.iter().filter_map(|target| target.area(copy)) {
            if !areas.contains(&area) {
                areas.push(area);
            }
        }
        let arrow = |area| {
            let is_written = |region: &Region, association: Association| {
                association.reference.is_none_or(|reference| {
                    let pieces = &region.formula.references[reference as usize].pieces;
                    pieces.iter().any(|piece| piece.target.area(copy) == Some(area))
                })
            };
            self.arrow(model, copy, area, area, is_written)
        };
        areas.into_iter().filter_map(arrow).collect()
    }

    /// An arrow for each region with formulas that refer to the cell.
    pub fn dependents(&self, model: &Model, cell: Cell) -> Vec<Arrow> {
        let mut readers = BTreeMap::new();
        for reader in model.dependents(cell) {
            if let Some(id) =
                self.graph.region_at(reader).filter(|_| model.workbook().formula(reader).is_some())
            {
                let (_, hull) = readers.entry(id).or_insert((reader, Area::from(reader)));
                *hull = hull.hull(reader.into());
            }
        }
        let arrow = |(copy, hull)| self.arrow(model, copy, cell.into(), hull, |_, _| true);
        let mut arrows: Vec<_> = readers.into_values().filter_map(arrow).collect();
        arrows.sort_by_key(|arrow| arrow.area);
        arrows
    }

    /// The items by which `copy` uses cells of `source`.
    fn arrow(
        &self,
        model: &Model,
        copy: Cell,
        source: Area,
        area: Area,
        belongs: impl Fn(&Region, Association) -> bool,
    ) -> Option<Arrow> {
        let sources = |item: Item| match self.graph.need(item) {
            Some((region, Need::Association(association))) if belongs(region, association) => {
                let all = self.graph.sources(region, association, copy);
                all.into_iter().filter_map(|area| area.intersection(source)).collect()
            }
            _ => Vec::new(),
        };
        let items =
            self.graph.items(self.graph.region_at(copy)?).filter(|&item| !sources(item).is_empty());
        let branch = |items: Vec<Item>| {
            let first = *items.first()?;
            let sentence = match self.circumstances(model, first, copy, &sources(first)) {
                when if when.is_empty() => "Always used".to_owned(),
                when => format!("Used{when}"),
            };
            Some(Branch { sentence, counts: self.counts_of(items.into_iter()) })
        };
        let branches: Vec<_> = self.groups(items).into_values().filter_map(branch).collect();
        let counts = branches.iter().map(|branch| branch.counts).sum();
        (!branches.is_empty()).then_some(Arrow { area, counts, branches })
    }
}
