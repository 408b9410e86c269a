//! Conditional formats and data validations. Each has one formula for many cells, so where the
//! change comes between some of those cells and what they read, the rule is split, as in Excel.

use std::collections::BTreeSet;

use crossfoot_formula::{Coord, Corner, MAX_COLUMNS, MAX_ROWS, Reference, rewrite_references};

use super::{Mover, edit_formula, spelt};
use crate::file::write::markup::Tag;
use crate::{Area, Cell};

/// A range that ends among deleted lines is cut by another amount for each cell. Beyond so many,
/// the cells share one.
const MOST_SPLITS: u32 = 64;

/// Cells that have one rule after the change, with its formulas as they read in the first.
struct Group {
    areas: Vec<Area>,
    formulas: Vec<String>,
}

pub fn moved(mut rule: Tag, mover: Mover) -> Vec<Tag> {
    let list = rule.value("sqref").or_else(|| Some(rule.child("sqref")?.text()));
    let areas = mover.areas(&list.unwrap_or_default());
    let is_format = rule.is("conditionalFormatting");
    let origin_of = |areas: &[Area]| {
        let written_for = areas.iter().copied().take(if is_format { areas.len() } else { 1 });
        written_for.reduce(Area::hull).map(Area::first)
    };
    let Some(origin) = origin_of(&areas) else { return vec![rule] };
    let mut formulas = Vec::new();
    each_formula(&mut rule, &mut |text| {
        formulas.push(text.to_owned());
        text.to_owned()
    });
    let groups = groups(&areas, origin, &formulas, mover);
    let element = |(index, Group { areas: now, formulas }): (usize, Group)| {
        let (mut rule, mut formulas) = (rule.clone(), formulas.iter());
        let (first, origin) = (now.first()?.first(), origin_of(&now)?);
        each_formula(&mut rule, &mut |old| {
            formulas.next().map_or(old.to_owned(), |text| copied(text, first, origin))
        });
        scales(&mut rule, mover);
        match rule.child("sqref") {
            _ if now == areas => {}
            Some(list) => list.set_text(spelt(now)),
            None => _ = rule.set("sqref", spelt(now)),
        }
        if index > 0 {
            rule.unset("xr:uid");
            rule.children().for_each(|it| it.unset("id"));
        }
        Some(rule)
    };
    groups.into_iter().enumerate().filter_map(element).collect()
}

fn groups(areas: &[Area], origin: Cell, formulas: &[String], mover: Mover) -> Vec<Group> {
    let (change, lines) = (mover.change, mover.change.lines);
    let splits = splits(origin, formulas, mover);
    let mut groups: Vec<Group> = Vec::new();
    for &area in areas {
        let (low, high) = lines.of(area);
        let within = splits.iter().copied().filter(|&line| low < line && line <= high);
        let starts: Vec<u32> = [low].into_iter().chain(within).chain([high + 1]).collect();
        for ends in starts.windows(2) {
            let band = lines.with(area, (ends[0], ends[1] - 1));
            let Some(mut now) = change.area(band) else { continue };
            // Inserted lines take the rules of the one before them.
            if mover.is_home() && change.inserts && ends[1] == change.first {
                now = lines.with(now, (ends[0], change.first + change.count - 1));
            }
            let here =
                formulas.iter().map(|text| mover.formula(&copied(text, origin, band.first())));
            let here: Vec<String> = here.collect();
            let is_alike = |group: &&mut Group| {
                let there = group.formulas.iter();
                there.map(|it| copied(it, group.areas[0].first(), now.first())).eq(here.clone())
            };
            match groups.iter_mut().find(is_alike) {
                None => groups.push(Group { areas: vec![now], formulas: here }),
                Some(Group { areas, .. }) => match areas.last_mut() {
                    Some(last) if ends[0] > low && continues(*last, now, mover) => {
                        *last = last.hull(now);
                    }
                    _ => areas.push(now),
                },
            }
        }
    }
    groups
}

fn continues(before: Area, after: Area, mover: Mover) -> bool {
    let lines = mover.change.lines;
    lines.of(before).1 + 1 == lines.of(after).0 && lines.with(before, lines.of(after)) == after
}

/// The lines at which a cell, or something that it reads, is on another side of the change.
fn splits(origin: Cell, formulas: &[String], mover: Mover) -> BTreeSet<u32> {
    let change = mover.change;
    let own = i64::from(change.lines.of(origin.into()).0);
    let mut distances = BTreeSet::from_iter(mover.is_home().then_some(0));
    for text in formulas {
        rewrite_references(text, |qualifier, reference| {
            let corners = std::iter::once(reference.first).chain(reference.last);
            let coords = corners.filter_map(|corner| change.lines.coord(corner));
            let relative = coords.filter(|coord| !coord.absolute && mover.reaches(qualifier));
            distances.extend(relative.map(|coord| i64::from(coord.index) - own));
            Some(reference)
        });
    }
    let deleted = if change.inserts { 0 } else { change.count };
    let borders = (0..deleted.min(MOST_SPLITS)).chain([deleted]).map(|n| change.first + n);
    let limit = i64::from(change.lines.limit());
    let line = |border: u32, distance: i64| (i64::from(border) - distance).rem_euclid(limit) as u32;
    borders.flat_map(|border| distances.iter().map(move |&it| line(border, it))).collect()
}

/// The formula of `from` as it reads in `to`. Here a reference wraps around the sheet's edge.
pub fn copied(text: &str, from: Cell, to: Cell) -> String {
    let by = from.offset_to(to);
    let coord = |coord: Coord, by: i32, limit: u32| match coord.absolute {
        true => coord,
        false => Coord::relative((coord.index as i32 + by).rem_euclid(limit as i32) as u32),
    };
    let corner = |Corner { row, col }| Corner {
        row: row.map(|row| coord(row, by.rows, MAX_ROWS)),
        col: col.map(|col| coord(col, by.cols, MAX_COLUMNS)),
    };
    rewrite_references(text, |_, Reference { first, last }| {
        Some(Reference { first: corner(first), last: last.map(corner) })
    })
}

fn each_formula(tag: &mut Tag, edit: &mut impl FnMut(&str) -> String) {
    let is_formula = matches!(tag.local_name(), "formula" | "formula1" | "formula2" | "f");
    if is_formula && tag.children().next().is_none() {
        edit_formula(tag, &mut *edit);
    }
    for child in tag.children() {
        each_formula(child, edit);
    }
}

/// The ends of colour scales and data bars, which can only be absolute references.
fn scales(tag: &mut Tag, mover: Mover) {
    if tag.is("cfvo") {
        mover.link(tag, "val");
    }
    tag.children().for_each(|child| scales(child, mover));
}
