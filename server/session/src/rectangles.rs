//! Merges cells into few rectangles, which is how shading travels and how Excel paints it.

use crossfoot_workbook::{Area, Cell};

pub fn cover(cells: Vec<Cell>) -> Vec<Area> {
    let areas = merge(cells.into_iter().map(|cell| ((), cell.into())).collect());
    areas.into_iter().map(|((), area)| area).collect()
}

/// Joins areas of one kind that touch along a whole edge: down the columns first, then across.
/// The areas must be equal or apart.
pub fn merge<Kind: Copy + Ord>(mut areas: Vec<(Kind, Area)>) -> Vec<(Kind, Area)> {
    let down = |a: Area| (a.sheet, a.left, a.right, a.top, a.bottom);
    let across = |a: Area| (a.sheet, a.top, a.bottom, a.left, a.right);
    for order in [down, across] {
        areas.sort_unstable_by_key(|&(kind, area)| (kind, order(area)));
        areas.dedup_by(|(next_kind, next), (kind, kept)| {
            let (a, b) = (order(*kept), order(*next));
            let joins = kind == next_kind && (a.0, a.1, a.2) == (b.0, b.1, b.2) && b.3 <= a.4 + 1;
            if joins {
                *kept = kept.hull(*next);
            }
            joins
        });
    }
    areas
}

/// What is left of `area` around `hole`.
pub fn without(area: Area, hole: Area) -> Vec<Area> {
    let Some(hole) = area.intersection(hole) else { return vec![area] };
    let sides = [
        (area.top < hole.top).then(|| Area { bottom: hole.top - 1, ..area }),
        (hole.bottom < area.bottom).then(|| Area { top: hole.bottom + 1, ..area }),
        (area.left < hole.left).then(|| Area { left: area.left, right: hole.left - 1, ..hole }),
        (hole.right < area.right).then(|| Area { left: hole.right + 1, right: area.right, ..hole }),
    ];
    sides.into_iter().flatten().collect()
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;

    #[test]
    fn a_block_with_a_hole_takes_four_rectangles() {
        let block = Area::spanning(Cell::new(0, 0, 0), Cell::new(0, 99, 4));
        let cells: Vec<Cell> = block.cells().filter(|&cell| cell != Cell::new(0, 50, 2)).collect();
        let names: Vec<_> =
            cover(cells.repeat(2)).iter().map(|a| a.reference().to_string()).collect();
        assert_eq!(names, ["C1:C50", "A1:B100", "D1:E100", "C52:C100"]);
        let around = without(block, Cell::new(0, 50, 2).into());
        assert_eq!(
            around.iter().flat_map(|area| area.cells()).collect::<BTreeSet<_>>(),
            cells.into_iter().collect()
        );
    }
}
