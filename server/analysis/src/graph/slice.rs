//! Follows traces back from the judged cells, to find the du-associations that influenced them.

use std::cell::OnceCell;
use std::ops::Range;

use crossfoot_calc::{Evaluator, View};
use crossfoot_workbook::{Area, Cell};
use rustc_hash::FxHashMap;

use super::visit_index::VisitIndex;
use super::{
    Association, BranchId, ENTRY, Graph, Item, Need, Origin, Region, RegionId, Sharing, owner,
};

/// A strip no longer than this is looked at cell by cell.
const SHORT_STRIP: u32 = 8;
/// Of the copies that exercise an item, so many are named.
const WITNESSES: u8 = 3;

/// What a tick on some cells exercises, under one set of inputs. It holds until the next edit.
#[derive(Clone, Debug, Default)]
pub struct Evidence {
    pub(crate) judged: Vec<Cell>,
    /// Sorted, and without [`Need::TwoCopies`].
    pub(crate) items: Vec<Item>,
    /// Those of the items where another value would have failed the test, sorted.
    pub(crate) observed: Vec<Item>,
    /// One or two copies from each region that took part, sorted.
    pub(crate) copies: Vec<(RegionId, Cell)>,
    /// Some formula read cells that it does not name.
    pub(crate) reaches_out: bool,
}

impl Evidence {
    /// In order. The item for two copies is not among them, since tests can share the work.
    pub fn items(&self) -> &[Item] {
        &self.items
    }

    pub fn exercises(&self, item: Item) -> bool {
        self.items.binary_search(&item).is_ok()
    }
}

impl Graph {
    /// What it would exercise to find these cells right, with the values of `view`. With it come a
    /// few copies that exercise each item, in the order of the items.
    pub(crate) fn evidence(&self, view: View, judged: &[Cell]) -> (Evidence, Vec<(Item, Cell)>) {
        let mut slice = Slice::new(self, view);
        slice.add(judged.iter().copied());
        slice.complete(usize::MAX);
        slice.evidence()
    }

    /// The items that each of these formulas exercises itself, not through the cells that it
    /// reads. It costs their traces and those of their direct precedents.
    pub fn items_at(&self, view: View, cells: &[Cell], mut found: impl FnMut(Cell, Item)) {
        let mut slice = Slice::new(self, view);
        slice.add(cells.iter().copied());
        let own = 0..slice.visits.len();
        own.clone().for_each(|visit| slice.expand(visit));
        own.for_each(|visit| slice.each_item(visit, |item| found(slice.visits[visit].cell, item)));
    }
}

/// One formula's evaluation.
pub(crate) struct Visit<'a> {
    pub cell: Cell,
    pub id: RegionId,
    region: &'a Region,
    /// Where its branches begin in [`Slice::taken`].
    branches: usize,
    reads: Range<usize>,
}

/// The formulas that some values rest on, as far as they have been followed.
pub(crate) struct Slice<'a> {
    graph: &'a Graph,
    evaluator: Evaluator<'a>,
    /// In the order in which they were met.
    pub visits: Vec<Visit<'a>>,
    visit_of: VisitIndex,
    taken: Vec<bool>,
    reads: Vec<Area>,
    reaches_out: bool,
    /// The rows last added from a region's column, so that running totals add each cell once.
    added: FxHashMap<(RegionId, u32), Range<u32>>,
    /// The definition that each cell has, as region, definition, column and row; sorted.
    defined: OnceCell<Vec<(RegionId, BranchId, u32, u32)>>,
}

impl<'a> Slice<'a> {
    pub fn new(graph: &'a Graph, view: View<'a>) -> Self {
        Self {
            graph,
            evaluator: view.evaluator(),
            visits: Vec::new(),
            visit_of: VisitIndex::default(),
            taken: Vec::new(),
            reads: Vec::new(),
            reaches_out: false,
            added: FxHashMap::default(),
            defined: OnceCell::new(),
        }
    }

    /// Starts again, keeping the indexes that lookups have built.
    pub fn clear(&mut self) {
        self.visits.clear();
        self.visit_of.clear();
        self.taken.clear();
        self.reads.clear();
        self.added.clear();
        self.defined.take();
    }

    pub fn add(&mut self, cells: impl IntoIterator<Item = Cell>) {
        for cell in cells {
            if let Some(id) = self.graph.region_at(cell) {
                self.visit(cell, id);
            }
        }
    }

    /// Follows every read, unless that takes about `limit` formulas or more. Whether it did.
    pub fn complete(&mut self, limit: usize) -> bool {
        let mut next = 0;
        while next < self.visits.len() && self.visits.len() < limit {
            self.expand_within(next, limit);
            next += 1;
        }
        self.visits.len() < limit
    }

    /// Adds the formulas that a visit read.
    pub fn expand(&mut self, visit: usize) {
        self.expand_within(visit, usize::MAX);
    }

    fn expand_within(&mut self, visit: usize, limit: usize) {
        for read in self.visits[visit].reads.clone() {
            let area = self.reads[read];
            if area.is_cell() {
                self.add([area.first()]);
                continue;
            }
            for (strip, id) in self.graph.strips.within(area) {
                let rows = self.fresh_rows(strip, id).into_iter().flatten();
                for row in rows.take(limit.saturating_sub(self.visits.len())) {
                    self.visit(Cell::new(strip.sheet, row, strip.left), id);
                }
            }
        }
    }

    fn fresh_rows(&mut self, strip: Area, id: RegionId) -> [Range<u32>; 2] {
        let rows = strip.top..strip.bottom + 1;
        if strip.rows() <= SHORT_STRIP {
            return [rows, 0..0];
        }
        let added = self.added.entry((id, strip.left)).or_insert(0..0);
        if added.end < rows.start || rows.end < added.start {
            *added = rows.start..rows.start;
        }
        let fresh = [rows.start..added.start, added.end..rows.end];
        *added = added.start.min(rows.start)..added.end.max(rows.end);
        fresh
    }

    fn visit(&mut self, cell: Cell, id: RegionId) {
        if self.visit_of.get(cell).is_some() {
            return;
        }
        let view = self.evaluator.view();
        // A test can override a formula's result, and then the formula takes no part.
        let (Some(code), Some(region)) = (view.code(cell), self.graph.region(id)) else { return };
        self.defined.take();
        let anchor = owner(view.workbook(), cell);
        if anchor != cell {
            self.visit(anchor, id);
            if let Some(visit) = self.visit_of.get(anchor) {
                self.visit_of.insert(cell, visit);
            }
            return;
        }
        let Some(trace) = self.evaluator.trace(cell) else { return };
        // If our result differs from the cell's value, the branches that we traced may too.
        let trusted =
            matches!((&trace.value, view.value(cell)), (Some(a), Some(b)) if a.agrees_with(b));
        let (branches, start) = (self.taken.len(), self.reads.len());
        region.formula.push_taken(if trusted { &trace.decisions } else { &[] }, &mut self.taken);
        if trusted || region.formula.branches.len() == 1 {
            self.reads.extend(&trace.reads);
        }
        self.reaches_out |= code.reaches_out;
        self.visit_of.insert(cell, self.visits.len() as u32);
        // A cell that is named in a node that ran is used, even if an error cut the node short.
        for site in region.formula.sites.iter().filter(|s| self.taken[branches + s.branch as usize])
        {
            let pieces =
                site.references.iter().flat_map(|&r| &region.formula.references[r as usize].pieces);
            for area in pieces.filter(|piece| piece.target.is_cell()).filter_map(|p| p.area(cell)) {
                if !self.reads[start..].iter().take(64).any(|&read| read == area) {
                    self.reads.push(area);
                }
            }
        }
        self.visits.push(Visit { cell, id, region, branches, reads: start..self.reads.len() });
    }

    pub fn reads(&self, visit: usize) -> &[Area] {
        &self.reads[self.visits[visit].reads.clone()]
    }

    pub fn effort(&self) -> u64 {
        self.evaluator.effort()
    }

    /// See [`Graph::evidence`].
    pub fn evidence(&self) -> (Evidence, Vec<(Item, Cell)>) {
        struct Found {
            copies: [Cell; 2],
            /// For each item, how many copies exercise it, and the last of them.
            seen: Vec<(u8, usize)>,
            missing: usize,
        }
        let (mut regions, mut witnesses) = (FxHashMap::default(), Vec::new());
        for (index, visit) in self.visits.iter().enumerate() {
            let found = regions.entry(visit.id).or_insert_with(|| {
                let missing = visit.region.needs.partition_point(|need| *need != Need::TwoCopies);
                // A step check names the cells that a later copy reads, so a missing `$` shows in it.
                let is_step = self.reads(index).iter().any(|&read| self.is_held(read));
                let other = if is_step { visit.region.first() } else { visit.cell };
                Found { copies: [other, visit.cell], seen: vec![(0, usize::MAX); missing], missing }
            });
            if found.copies[0] != visit.cell {
                found.copies[1] = visit.cell;
            }
            if found.missing > 0 {
                self.each_item(index, |item| {
                    let (count, last) = &mut found.seen[item.index as usize];
                    if *count < WITNESSES && std::mem::replace(last, index) != index {
                        *count += 1;
                        found.missing -= usize::from(*count == WITNESSES);
                        witnesses.push((item, visit.cell));
                    }
                });
            }
        }
        let copies =
            regions.into_iter().flat_map(|(id, found)| found.copies.map(|copy| (id, copy)));
        let mut copies: Vec<_> = copies.collect();
        copies.sort_unstable();
        copies.dedup();
        witnesses.sort_by_key(|&(item, _)| item);
        let mut items: Vec<Item> = witnesses.iter().map(|&(item, _)| item).collect();
        items.dedup();
        (
            Evidence { items, copies, reaches_out: self.reaches_out, ..Evidence::default() },
            witnesses,
        )
    }

    /// Whether the area has formulas, and the test holds them at values of its own.
    #[inline]
    fn is_held(&self, area: Area) -> bool {
        let view = self.evaluator.view();
        if area.is_cell() {
            return view.code(area.first()).is_none()
                && self.graph.region_at(area.first()).is_some();
        }
        let mut ends =
            self.graph.strips.within(area).flat_map(|(strip, _)| [strip.first(), strip.last()]);
        ends.next().is_some_and(|first| view.code(first).is_none())
            && ends.all(|end| view.code(end).is_none())
    }

    /// The items of the visit's own region that it exercises, some perhaps twice. Those whose
    /// definition lies in a formula are found once the visit is expanded.
    pub fn each_item(&self, index: usize, mut found: impl FnMut(Item)) {
        let Visit { cell, id, region, branches, .. } = self.visits[index];
        if region.needs.first() == Some(&Need::Value) {
            return found(Item { region: id, index: 0 });
        }
        for (site, uses) in (0..).zip(&region.formula.sites) {
            if !self.taken[branches + uses.branch as usize] {
                continue;
            }
            for &used in &uses.references {
                let reference = self.graph.reference_key(used);
                let mut reached = |origin, definition| {
                    let need =
                        Need::Association(Association { site, reference, origin, definition });
                    if let Ok(index) = region.needs.binary_search(&need) {
                        found(Item { region: id, index: index as u32 });
                    }
                };
                for piece in &region.formula.references[used as usize].pieces {
                    let Some(area) = piece.area(cell) else { continue };
                    // A held value stands for whatever could have been calculated there.
                    if self.is_held(area) {
                        let of_this_use = region.needs.iter().filter_map(|need| match need {
                            Need::Association(it)
                                if (it.site, it.reference) == (site, reference) =>
                            {
                                Some(it)
                            }
                            _ => None,
                        });
                        let is_read = |origin: Origin| {
                            let region = origin.region().and_then(|id| self.graph.region(id));
                            reference.is_some()
                                || region.is_some_and(|it| area.contains(it.first()))
                        };
                        of_this_use
                            .filter(|it| is_read(it.origin))
                            .for_each(|it| reached(it.origin, it.definition));
                    }
                    if piece.target.is_cell() {
                        self.definitions_at(area.first(), &mut reached);
                        continue;
                    }
                    let mut reads = self
                        .reads(index)
                        .iter()
                        .filter_map(|read| read.intersection(area))
                        .peekable();
                    // That nothing matched is what decides one edge of such a predicate.
                    if uses.in_predicate && reads.peek().is_none() {
                        reached(Origin::Inputs, ENTRY);
                    }
                    reads.for_each(|read| self.definitions_in(read, &mut reached));
                }
            }
        }
    }

    fn active(&self, visit: u32) -> impl Iterator<Item = BranchId> {
        let Visit { region, branches, .. } = self.visits[visit as usize];
        let definitions = region.formula.definitions.iter().copied();
        definitions.filter(move |&branch| self.taken[branches + branch as usize])
    }

    /// Whether the cell's one definition is known to be active without a trace.
    fn is_unconditional(&self, origin: Origin, cell: Cell) -> bool {
        self.graph.definitions(origin) == [ENTRY] && self.evaluator.view().code(cell).is_some()
    }

    fn definitions_at(&self, cell: Cell, reached: &mut impl FnMut(Origin, BranchId)) {
        match self.graph.origin_at(cell) {
            origin @ Origin::Region(_) if self.is_unconditional(origin, cell) => {
                reached(origin, ENTRY)
            }
            origin @ Origin::Region(_) => {
                let active =
                    self.visit_of.get(cell).into_iter().flat_map(|visit| self.active(visit));
                active.for_each(|definition| reached(origin, definition));
            }
            input => reached(input, ENTRY),
        }
    }

    fn definitions_in(&self, area: Area, reached: &mut impl FnMut(Origin, BranchId)) {
        let mut covered = 0;
        for (strip, id) in self.graph.strips.within(area) {
            covered += strip.cell_count();
            if strip.rows() <= SHORT_STRIP {
                strip.cells().for_each(|cell| self.definitions_at(cell, reached));
                continue;
            }
            if self.is_unconditional(Origin::Region(id), strip.first()) {
                reached(Origin::Region(id), ENTRY);
                continue;
            }
            let defined = self.defined.get_or_init(|| self.list_definitions());
            for &definition in self.graph.definitions(Origin::Region(id)) {
                let at = |row| (id, definition, strip.left, row);
                let next = defined.get(defined.partition_point(|entry| *entry < at(strip.top)));
                if next.is_some_and(|entry| *entry <= at(strip.bottom)) {
                    reached(Origin::Region(id), definition);
                }
            }
        }
        if covered == area.cell_count() {
            return;
        }
        match self.graph.sharing {
            Sharing::Regions => reached(Origin::Inputs, ENTRY),
            Sharing::PerCell if area.is_cell() => self.definitions_at(area.first(), reached),
            Sharing::PerCell => (self.evaluator.view().workbook().cells_in(area))
                .for_each(|cell| reached(Origin::Input(cell), ENTRY)),
        }
    }

    fn list_definitions(&self) -> Vec<(RegionId, BranchId, u32, u32)> {
        let mut list = Vec::new();
        for (cell, visit) in self.visit_of.iter() {
            let id = self.visits[visit as usize].id;
            list.extend(self.active(visit).map(|definition| (id, definition, cell.col, cell.row)));
        }
        list.sort_unstable();
        list
    }
}
