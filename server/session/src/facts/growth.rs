//! A rule or a dismissal on a line covers every period and every record, also those that are added later.

use std::collections::BTreeSet;

use crossfoot_analysis::layout::Axis;
use crossfoot_workbook::{Cell, Workbook};
use rustc_hash::FxHashSet;

use super::{Check, Dismissal, Fact, FactId, Facts};

/// Extends each rule over the `new` cells that carry on its line, and takes back the
/// extensions whose cells have been cleared. A deleted rule keeps up too, since undo may bring it
/// back.
pub fn follow(facts: &mut Facts, book: &Workbook, new: &[Cell]) {
    let new: FxHashSet<Cell> = new.iter().copied().collect();
    let (mut added, mut gone) = (Vec::new(), Vec::<FactId>::new());
    let in_force = facts.rules().into_iter().map(|rule| (None, rule));
    let deleted = facts.actions().map(|(id, action)| (Some(id), facts.rule_retired_by(action)));
    for (deletion, rule) in in_force.chain(deleted) {
        let is_cleared = |check: &Check| {
            check.orphan.is_some()
                || (book.is_input(check.cell) && book.value(check.cell).is_blank())
        };
        gone.extend(rule.iter().filter(|(_, c)| c.is_extension && is_cleared(c)).map(|(id, _)| id));
        let checks = rule.iter().map(|&(_, check)| check).filter(|check| check.orphan.is_none());
        let found = extensions(book, &checks.collect::<Vec<_>>(), &new);
        added.extend(found.into_iter().map(|check| (deletion, Fact::Check(check))));
    }
    gone.into_iter().for_each(|id| facts.remove(id));
    extend_dismissals(facts, book, &new);
    for (deletion, fact) in added {
        match deletion {
            Some(action) => facts.add_retired(action, fact),
            None => _ = facts.add(fact),
        }
    }
}

fn extend_dismissals(facts: &mut Facts, book: &Workbook, new: &FxHashSet<Cell>) {
    let extended = |dismissal: &Dismissal| {
        let (axis, last) = (
            Axis::of(dismissal.area).filter(|_| dismissal.formula.is_some())?,
            dismissal.area.last(),
        );
        let end = axis
            .from(last, 1)
            .take_while(|&cell| new.contains(&cell) && carries_on(book, last, cell))
            .last()?;
        Some(Dismissal { area: dismissal.area.hull(end.into()), ..dismissal.clone() })
    };
    let all: Vec<_> = facts.dismissals().filter_map(|(id, it)| Some((id, extended(it)?))).collect();
    all.into_iter().for_each(|(id, dismissal)| facts.replace(id, Fact::Dismissal(dismissal)));
}

/// A copy of the formula, or one more typed number.
fn carries_on(book: &Workbook, from: Cell, cell: Cell) -> bool {
    let is_typed_number =
        |cell: Cell| book.is_input(cell) && book.value(cell).as_number().is_some();
    book.shape(from).map_or(is_typed_number(from) && is_typed_number(cell), |shape| {
        book.shape(cell) == Some(shape)
    })
}

/// Removes those of the named rules of which only extensions are left.
pub fn drop_stranded(facts: &mut Facts, names: &BTreeSet<String>) {
    let mut rules = facts.rules();
    rules.retain(|rule| rule.iter().all(|(_, c)| c.is_extension && names.contains(&c.name)));
    let stranded: Vec<FactId> = rules.into_iter().flatten().map(|(id, _)| id).collect();
    stranded.into_iter().for_each(|id| facts.remove(id));
}

fn extensions(book: &Workbook, rule: &[&Check], new: &FxHashSet<Cell>) -> Vec<Check> {
    let [first, .., last] = rule else { return Vec::new() };
    if new.is_empty() {
        return Vec::new();
    }
    let down = (first.cell.row != last.cell.row).then_some((1, 0));
    let across = (first.cell.col != last.cell.col).then_some((0, 1));
    let partner_moves = first.partner() != last.partner();
    let mut covered: FxHashSet<Cell> = rule.iter().map(|check| check.cell).collect();
    let (mut open, mut found): (Vec<Check>, _) =
        (rule.iter().copied().cloned().collect(), Vec::new());
    while let Some(check) = open.pop() {
        for (rows, cols) in
            down.into_iter().chain(across).flat_map(|(rows, cols)| [(rows, cols), (-rows, -cols)])
        {
            let is_copy = |&cell: &Cell| new.contains(&cell) && carries_on(book, check.cell, cell);
            let next = check.cell.moved(rows, cols).filter(is_copy);
            let Some(cell) = next.filter(|&cell| covered.insert(cell)) else { continue };
            let mut next = Check { cell, is_extension: true, ..check.clone() };
            if let Some(partner) = next.partner_mut().filter(|_| partner_moves) {
                *partner = partner.moved(rows, cols).unwrap_or(*partner);
            }
            open.push(next.clone());
            found.push(next);
        }
    }
    found
}
