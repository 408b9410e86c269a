//! Finds blocks of copies, and the blocks within a range, without a record for each cell.

use crossfoot_calc::{Model, NodeId};
use crossfoot_workbook::{Area, Cell, Mode, ShapeId, Workbook};

use super::{RegionId, Sharing};

/// Equal for the cells that belong together when they touch.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kin {
    /// The root's id tells `=+A1` from `=A1`, which share a shape but not their node ids.
    Copies(ShapeId, Mode, NodeId),
    Single(Cell),
}

impl Kin {
    /// `None` for an input, and for what a data table or a pivot table fills.
    pub fn of(model: &Model, sharing: Sharing, cell: Cell) -> Option<Self> {
        let owner = owner(model.workbook(), cell);
        let (shape, code) = (model.workbook().shape(owner)?, model.code(owner)?);
        Some(match sharing {
            Sharing::Regions => Self::Copies(shape, code.mode, code.root.id),
            Sharing::PerCell => Self::Single(owner),
        })
    }
}

/// The cell whose formula gives `cell` its value.
pub(crate) fn owner(book: &Workbook, cell: Cell) -> Cell {
    match book.formula_id(cell) {
        Some(_) => cell,
        None => book.array_around(cell).map_or(cell, Area::first),
    }
}

/// Adds a strip, a stretch of one column, to others that come before it column by column.
pub(super) fn push_strip(strips: &mut Vec<(Area, Kin)>, strip: Area, kin: Kin) {
    match strips.last_mut() {
        Some((last, same)) if *same == kin && last.last().moved(1, 0) == Some(strip.first()) => {
            last.bottom = strip.bottom;
        }
        _ => strips.push((strip, kin)),
    }
}

/// Groups strips, sorted column by column, into connected blocks. Each comes as rectangles, the
/// first of which holds its first cell.
pub(super) fn connected(strips: &[(Area, Kin)]) -> Vec<Vec<Area>> {
    let mut leaders: Vec<usize> = (0..strips.len()).collect();
    let mut left = 0;
    for (index, &(strip, kin)) in strips.iter().enumerate() {
        let Some(col) = strip.left.checked_sub(1) else { continue };
        let beside = Area { left: col, right: col, ..strip };
        let ends_before =
            |other: Area| (other.sheet, other.left, other.bottom) < (strip.sheet, col, strip.top);
        while ends_before(strips[left].0) {
            left += 1;
        }
        let touching =
            (left..index).take_while(|&other| strips[other].0.intersection(beside).is_some());
        for other in touching.filter(|&other| strips[other].1 == kin) {
            let (a, b) = (leader(&mut leaders, index), leader(&mut leaders, other));
            leaders[a.max(b)] = a.min(b);
        }
    }
    let mut blocks = vec![Vec::new(); strips.len()];
    for (index, &(strip, _)) in strips.iter().enumerate() {
        blocks[leader(&mut leaders, index)].push(strip);
    }
    blocks.retain(|block| !block.is_empty());
    blocks.iter_mut().for_each(join_sideways);
    blocks
}

fn leader(leaders: &mut [usize], mut index: usize) -> usize {
    while leaders[index] != index {
        leaders[index] = leaders[leaders[index]];
        index = leaders[index];
    }
    index
}

fn join_sideways(strips: &mut Vec<Area>) {
    strips.sort_unstable_by_key(|strip| (strip.top, strip.bottom, strip.left));
    strips.dedup_by(|next, kept| {
        let joins = (next.top, next.bottom, next.left) == (kept.top, kept.bottom, kept.right + 1);
        kept.right += u32::from(joins);
        joins
    });
}

/// The strips of all regions: by sheet, by column, and from the top.
#[derive(Clone, Debug, Default)]
pub(super) struct StripIndex(Vec<Vec<Vec<Strip>>>);

#[derive(Clone, Copy, Debug)]
struct Strip {
    top: u32,
    bottom: u32,
    region: RegionId,
}

impl StripIndex {
    /// Gives `area` to a region, or with `None` takes it from the one that had it.
    pub fn set(&mut self, area: Area, region: Option<RegionId>) {
        self.0.resize_with(self.0.len().max(area.sheet as usize + 1), Vec::new);
        let columns = &mut self.0[area.sheet as usize];
        columns.resize_with(columns.len().max(area.right as usize + 1), Vec::new);
        for column in &mut columns[area.left as usize..=area.right as usize] {
            let place = column.partition_point(|strip| strip.top < area.top);
            match region {
                Some(region) => {
                    column.insert(place, Strip { top: area.top, bottom: area.bottom, region })
                }
                None => drop(column.remove(place)),
            }
        }
    }

    #[inline]
    pub fn at(&self, cell: Cell) -> Option<RegionId> {
        let column = self.0.get(cell.sheet as usize)?.get(cell.col as usize)?;
        let strip = column.get(column.partition_point(|strip| strip.bottom < cell.row))?;
        (strip.top <= cell.row).then_some(strip.region)
    }

    /// The parts of strips that lie in `area`, column by column.
    pub fn within(&self, area: Area) -> impl Iterator<Item = (Area, RegionId)> {
        let columns = self.0.get(area.sheet as usize).and_then(|all| all.get(area.left as usize..));
        (area.left..=area.right).zip(columns.unwrap_or_default()).flat_map(move |(col, column)| {
            let from = &column[column.partition_point(|strip| strip.bottom < area.top)..];
            from.iter().take_while(move |strip| strip.top <= area.bottom).map(move |strip| {
                let (top, bottom) = (strip.top.max(area.top), strip.bottom.min(area.bottom));
                (Area { top, bottom, left: col, right: col, ..area }, strip.region)
            })
        })
    }

    /// The rest of `area`, which holds inputs and blanks.
    pub fn gaps(&self, area: Area) -> Vec<Area> {
        let mut gaps = Vec::new();
        let (mut col, mut row) = (area.left, area.top);
        let end = Area { left: area.right + 1, ..area };
        for next in self.within(area).map(|(strip, _)| strip).chain([end]) {
            if next.left > col && row > area.top {
                gaps.push(Area { top: row, left: col, right: col, ..area });
                (col, row) = (col + 1, area.top);
            }
            if next.left > col {
                gaps.push(Area { left: col, right: next.left - 1, ..area });
            }
            if next.top > row {
                gaps.push(Area { top: row, bottom: next.top - 1, ..next });
            }
            (col, row) = (next.left, next.bottom + 1);
        }
        gaps.retain(|gap| gap.top <= gap.bottom);
        gaps
    }
}
