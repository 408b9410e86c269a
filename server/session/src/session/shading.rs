//! The shading as rectangles, and how it differs from what the pane was last sent.

use std::hash::BuildHasher;

use crossfoot_analysis::coverage::Counts;
use crossfoot_calc::CellSet;
use crossfoot_workbook::{Area, Cell};
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::Session;
use crate::wire::{self, Layer, MarkState, Patch, Shade};
use crate::{rectangles, suspects};

const PARTLY: [Shade; 4] = [Shade::Partly1, Shade::Partly2, Shade::Partly3, Shade::Partly4];

#[derive(Default)]
pub struct Shading {
    sheets: Vec<String>,
    /// Sorted, so the layer of testedness comes first.
    areas: Vec<(Shade, Area)>,
}

pub fn shade(counts: Counts) -> Shade {
    match counts.percent() {
        0 => Shade::Untested,
        100 => Shade::Tested,
        percent => PARTLY[usize::from(percent) / 25],
    }
}

fn layer(shade: Shade) -> Layer {
    match shade {
        Shade::Right | Shade::Wrong => Layer::Marks,
        shade if shade <= Shade::Tested => Layer::Tested,
        _ => Layer::Suspects,
    }
}

impl Shading {
    pub fn patches(&self) -> Vec<Patch> {
        self.missing_from(&Self::default())
    }

    pub fn digest(&self) -> i64 {
        FxBuildHasher.hash_one((&self.sheets, &self.areas)) as i64
    }

    fn missing_from(&self, other: &Self) -> Vec<Patch> {
        let is_shared = |entry: &(Shade, Area)| {
            let sheet = entry.1.sheet as usize;
            other.areas.binary_search(entry).is_ok()
                && self.sheets.get(sheet) == other.sheets.get(sheet)
        };
        let patch = |&(shade, Area { sheet, top, left, bottom, right }): &(Shade, Area)| {
            let sheet = self.sheets[sheet as usize].clone();
            Patch {
                layer: layer(shade),
                shade,
                area: wire::Area { sheet, top, left, bottom, right },
            }
        };
        self.areas.iter().filter(|entry| !is_shared(entry)).map(patch).collect()
    }
}

impl Session {
    fn tested_areas(&self) -> Vec<(Shade, Area)> {
        let regions = self.coverage.graph().regions().flat_map(|(id, region)| {
            let shade = shade(self.coverage.of_region(id));
            region.areas().iter().map(move |&area| (shade, area))
        });
        rectangles::merge(regions.collect())
    }

    fn suspect_areas(&self) -> Vec<(Shade, Area)> {
        // Suspects come shade by shade, and a set gives its cells in the order that merges quickest.
        let groups = self.findings.suspects.chunk_by(|a, b| a.shade == b.shade);
        let areas = groups.flat_map(|group| {
            let cells: CellSet = group.iter().map(|suspect| suspect.cell).collect();
            let shade = suspects::shade(&group[0]);
            rectangles::cover(cells.iter().collect()).into_iter().map(move |area| (shade, area))
        });
        areas.collect()
    }

    fn shading_of(&self, mut areas: Vec<(Shade, Area)>) -> Shading {
        areas.sort_unstable();
        Shading {
            sheets: self.book().sheets.iter().map(|sheet| sheet.name.clone()).collect(),
            areas,
        }
    }

    /// The layer of testedness alone.
    pub(super) fn testedness(&self) -> Vec<Patch> {
        self.shading_of(self.tested_areas()).patches()
    }

    /// Returns the patches that are gone and those that are new.
    pub(super) fn reshade(&mut self, afresh: bool) -> (Vec<Patch>, Vec<Patch>) {
        let mut areas = if afresh | !self.coverage.take_changes().is_empty() {
            self.tested_areas()
        } else {
            let old = self.shading.areas.iter().copied();
            old.take_while(|&(shade, _)| layer(shade) == Layer::Tested).collect()
        };
        let marks = self.marks().into_iter().map(|(cell, mark)| match mark {
            MarkState::Wrong => (Shade::Wrong, cell.into()),
            _ => (Shade::Right, cell.into()),
        });
        areas.extend(rectangles::merge(marks.collect()));
        areas.extend(self.suspect_areas());
        let new = self.shading_of(areas);
        let old = std::mem::replace(&mut self.shading, new);
        (old.missing_from(&self.shading), self.shading.missing_from(&old))
    }

    /// The cells that are judged under the inputs now on the sheet: right, or else wrong.
    pub(super) fn marks(&self) -> FxHashMap<Cell, MarkState> {
        let mut marks = FxHashMap::default();
        for (id, check) in self.facts.checks().filter(|(_, check)| check.inputs.is_empty()) {
            let verdict = self.verdicts.of(id);
            if verdict.actual.as_ref() != self.model.value(check.cell) {
                continue;
            }
            if verdict.failed() {
                marks.insert(check.cell, MarkState::Wrong);
            } else if verdict.passed() && check.expectation.vouches() && !check.rule {
                marks.entry(check.cell).or_insert(MarkState::Right);
            }
        }
        marks
    }
}
