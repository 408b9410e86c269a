//! Brings the graph up to date with an edit, at the cost of the regions that it touches.

use std::collections::BTreeSet;

use crossfoot_calc::{CellSet, Edited, Model};
use crossfoot_workbook::{Area, Cell};

use super::strips::{Kin, push_strip};
use super::{Graph, RegionId};

/// With more edited inputs than this, linking every region is quicker than finding their readers.
const MAX_TRACED_INPUTS: usize = 64;

impl Graph {
    /// Returns the regions that are gone, are new, or have other items than before.
    pub(crate) fn edit(&mut self, model: &Model, edited: &Edited) -> BTreeSet<RegionId> {
        let book = model.workbook();
        let mut recoded: CellSet = edited.formulas.iter().copied().collect();
        for &cell in edited.formulas.iter().filter(|&&cell| book.formula_id(cell).is_some()) {
            recoded.extend(book.array_around(cell).into_iter().flat_map(Area::cells));
        }
        let was_input = |cell: &Cell| self.region_at(*cell).is_none();
        let inputs: Vec<Cell> =
            recoded.iter().chain(edited.values.iter().copied()).filter(was_input).collect();

        let mut changed = self.touched(model, &recoded);
        let (mut strips, mut stale) = (Vec::new(), BTreeSet::new());
        for id in &changed {
            let Some(region) = self.regions[id.0 as usize].take() else { continue };
            stale.extend(region.users);
            for area in region.areas {
                self.strips.set(area, None);
                let columns = (0..area.cols()).map(|col| area.column(col));
                strips.extend(
                    columns.flat_map(|strip| without(strip, &recoded)).map(|s| (s, region.kin)),
                );
            }
        }
        let kin = |cell: Cell| Some((cell.into(), Kin::of(model, self.sharing, cell)?));
        strips.extend(recoded.iter().filter_map(kin));
        strips.sort_unstable_by_key(|(strip, _)| (strip.sheet, strip.left, strip.top));
        let mut joined = Vec::new();
        strips.into_iter().for_each(|(strip, kin)| push_strip(&mut joined, strip, kin));
        stale.extend(self.add_regions(model, &joined));

        if inputs.len() > MAX_TRACED_INPUTS {
            stale.extend(self.regions().map(|(id, _)| id));
        } else {
            let readers = inputs.into_iter().flat_map(|cell| model.dependents(cell));
            stale.extend(readers.filter_map(|reader| self.region_at(reader)));
        }
        changed.extend(stale.into_iter().filter(|&id| self.link(book, id)));
        changed
    }

    /// The regions that lose one of the cells, or gain one at their edge.
    fn touched(&self, model: &Model, recoded: &CellSet) -> BTreeSet<RegionId> {
        let mut touched = BTreeSet::new();
        for cell in recoded.iter() {
            let kin = Kin::of(model, self.sharing, cell);
            let around = [(-1, 0), (1, 0), (0, -1), (0, 1)].into_iter();
            let neighbours =
                around.filter_map(|(rows, cols)| self.region_at(cell.moved(rows, cols)?));
            touched
                .extend(neighbours.filter(|&id| self.region(id).map(|region| region.kin) == kin));
            touched.extend(self.region_at(cell));
        }
        touched
    }
}

fn without(strip: Area, cells: &CellSet) -> Vec<Area> {
    let (mut rest, mut top) = (Vec::new(), strip.top);
    for row in cells.within(strip).map(|cell| cell.row).chain([strip.bottom + 1]) {
        if row > top {
            rest.push(Area { top, bottom: row - 1, ..strip });
        }
        top = row + 1;
    }
    rest
}
