//! RFR, CRS, CRE and RRR: an edge, or the whole reference, one cell out.

use crossfoot_formula::{Coord, Corner, MAX_COLUMNS, MAX_ROWS, Reference};
use crossfoot_workbook::Area;

use super::{Edit, Spot};

pub(super) type Step = (i32, i32);

const STILL: Step = (0, 0);
const DIRECTIONS: [Step; 4] = [(-1, 0), (1, 0), (0, -1), (0, 1)];

/// The reference with its two corners moved, `$` or not; `None` off the sheet.
pub(super) fn moved(reference: Reference, first: Step, last: Step) -> Option<Reference> {
    let coord = |coord: Option<Coord>, by: i32, limit: u32| match coord {
        Some(coord) => {
            let index = coord.index.checked_add_signed(by).filter(|&index| index < limit)?;
            Some(Some(Coord { index, ..coord }))
        }
        None => (by == 0).then_some(None),
    };
    let corner = |at: Corner, (rows, cols): Step| {
        Some(Corner { row: coord(at.row, rows, MAX_ROWS)?, col: coord(at.col, cols, MAX_COLUMNS)? })
    };
    let last = reference.last.map_or(Some(None), |at| corner(at, last).map(Some))?;
    Some(Reference { first: corner(reference.first, first)?, last })
}

fn edits(spot: &Spot, of_ranges: bool, steps: impl Fn(Area) -> Vec<(Step, Step)>) -> Vec<Edit> {
    let found =
        spot.reference(spot.expr).filter(|(reference, ..)| reference.last.is_some() == of_ranges);
    let Some((reference, address, area)) = found else { return Vec::new() };
    let others = steps(area).into_iter().filter_map(|(first, last)| moved(reference, first, last));
    let readable = others.filter(|other| spot.may_read(Area::of_reference(area.sheet, other)));
    readable.map(|other| (address, other.to_string())).collect()
}

/// Each end of each side that is longer than one cell, moved outwards by `by`.
fn ends(area: Area, by: i32) -> Vec<(Step, Step)> {
    let down = (area.rows() > 1).then_some([((-by, 0), STILL), (STILL, (by, 0))]);
    let across = (area.cols() > 1).then_some([((0, -by), STILL), (STILL, (0, by))]);
    down.into_iter().chain(across).flatten().collect()
}

pub fn move_cell(spot: &Spot) -> Vec<Edit> {
    edits(spot, false, |_| DIRECTIONS.map(|step| (step, step)).to_vec())
}

pub fn move_range(spot: &Spot) -> Vec<Edit> {
    edits(spot, true, |_| DIRECTIONS.map(|step| (step, step)).to_vec())
}

pub fn shrink_range(spot: &Spot) -> Vec<Edit> {
    edits(spot, true, |area| ends(area, -1))
}

pub fn expand_range(spot: &Spot) -> Vec<Edit> {
    edits(spot, true, |area| ends(area, 1))
}
