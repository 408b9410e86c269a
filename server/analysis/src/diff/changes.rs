//! The formulas that differ between two versions of a workbook, and the outputs that they moved.

use crossfoot_calc::{CellSet, Model, Overlay};
use crossfoot_formula::{Coord, Corner, Reference, Span, canonical, parse, splice};
use crossfoot_workbook::{
    Area, Cell, Content, DefinedName, FormulaId, ShapeId, SheetId, Workbook, same_name,
};
use rustc_hash::FxHashMap;

use super::Relocation;
use crate::formulas::{Mention, addresses};
use crate::layout::{Axis, Effect, Effects};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Kind {
    /// One formula in place of another.
    Rewritten,
    /// A typed value in place of a formula.
    Overwritten,
    Cleared,
    /// Its row, column or sheet is gone.
    Deleted,
    Added,
    /// A defined name stands for something else, or for nothing.
    Name,
}

/// The same change to the copies of one formula.
#[derive(Clone, Debug, PartialEq)]
pub struct Change {
    pub kind: Kind,
    /// In the new version, but for those that were deleted; none for a name.
    pub cells: Vec<Cell>,
    pub name: Option<String>,
    /// For the first of the cells. The old formula refers to where its cells are now.
    pub from: Content,
    pub to: Content,
    /// What undoing this change alone would do; `None` where that was not worked out.
    pub effect: Option<Effect>,
    /// `from` is a formula that reads in the new version as it did in the old.
    pub is_relocated: bool,
}

struct Comparison<'a> {
    relocation: Relocation<'a>,
    /// Whether two formulas are the same but for where their references point.
    alike: FxHashMap<(FormulaId, FormulaId), bool>,
    /// The cells of the new version that the old one has too.
    known: CellSet,
}

/// `relocation` leads from the old version to the workbook of `model`. With `is_still`, every cell
/// is where it was.
pub fn between(relocation: Relocation, model: &Model, is_still: bool) -> Vec<Change> {
    let (mut changes, mut effects) =
        (without_effects(relocation, is_still), Effects::new(model, &[]));
    for change in changes.iter_mut().filter(|change| change.is_relocated) {
        if let Content::Formula(text) = &change.from {
            let code = model.compile(text, change.cells[0]);
            let formulas = change.cells.iter().map(|&cell| (cell, code.clone())).collect();
            change.effect = effects.of(&Overlay { formulas, ..Overlay::default() });
        }
    }
    changes.extend(names(relocation));
    changes
}

/// The same for the cells alone.
pub(super) fn without_effects(relocation: Relocation, is_still: bool) -> Vec<Change> {
    let (old, new) = (relocation.from, relocation.to);
    let known = old.cells().filter_map(relocation.cell).collect();
    let mut comparison = Comparison { relocation, alike: FxHashMap::default(), known };
    type Group = (Kind, u32, Option<ShapeId>, Option<ShapeId>);
    let mut groups: FxHashMap<Group, Vec<(Cell, Option<Cell>)>> = FxHashMap::default();
    let mut had_formula = CellSet::default();
    for from in old.formula_cells() {
        let (kind, to) = match (relocation.cell)(from) {
            None if comparison.has_surviving_copy(from) => continue,
            None => (Kind::Deleted, from),
            Some(to) => {
                had_formula.insert(to);
                match new.formula_id(to) {
                    Some(_) if comparison.is_same(from, to, is_still) => continue,
                    Some(_) => (Kind::Rewritten, to),
                    None if new.value(to).is_blank() => (Kind::Cleared, to),
                    None => (Kind::Overwritten, to),
                }
            }
        };
        let now = new.shape(to).filter(|_| kind == Kind::Rewritten);
        groups.entry((kind, to.sheet, old.shape(from), now)).or_default().push((to, Some(from)));
    }
    for cell in new.formula_cells() {
        if had_formula.contains(cell) {
            continue;
        }
        let mut adjacent = Axis::WAYS.into_iter().filter_map(|(axis, sign)| axis.step(cell, sign));
        let is_copy =
            |other: Cell| had_formula.contains(other) && new.shape(other) == new.shape(cell);
        if !comparison.known.contains(cell) && adjacent.any(is_copy) {
            // A new row with the formulas of the old ones is new data.
            had_formula.insert(cell);
        } else {
            let group = (Kind::Added, cell.sheet, None, new.shape(cell));
            groups.entry(group).or_default().push((cell, None));
        }
    }

    let mut groups: Vec<_> = groups.into_iter().map(|((kind, ..), pairs)| (kind, pairs)).collect();
    groups.iter_mut().for_each(|(_, pairs)| pairs.sort_unstable());
    groups.sort_by_key(|(kind, pairs)| {
        (matches!(kind, Kind::Added | Kind::Deleted), pairs[0], *kind as u8)
    });
    groups.into_iter().map(|(kind, pairs)| comparison.change(kind, &pairs)).collect()
}

impl Comparison<'_> {
    /// A deleted row of a list is data that is gone, not logic.
    fn has_surviving_copy(&self, cell: Cell) -> bool {
        let Relocation { from: old, cell: place, .. } = self.relocation;
        Axis::WAYS.into_iter().any(|(axis, sign)| {
            let copies =
                axis.from(cell, sign).take_while(|&other| old.shape(other) == old.shape(cell));
            // Ever longer steps find the end of a long deletion soon.
            let sampled =
                copies.enumerate().take(4096).filter(|(n, _)| *n < 8 || n.is_power_of_two());
            sampled.into_iter().any(|(_, other)| place(other).is_some())
        })
    }

    fn is_same(&mut self, from: Cell, to: Cell, is_still: bool) -> bool {
        let Relocation { from: old, to: new, .. } = self.relocation;
        let Some((a, b)) = old.formula_id(from).zip(new.formula_id(to)) else { return false };
        let (before, after) = (old.formula_by_id(a), new.formula_by_id(b));
        let (Ok(old_tree), Ok(new_tree)) = (&before.syntax, &after.syntax) else {
            return before.text_at(from) == after.text_at(to);
        };
        let is_alike = || match is_still {
            true => {
                canonical(old_tree, Some(before.origin.position()))
                    == canonical(new_tree, Some(after.origin.position()))
            }
            false => skeleton(old, a) == skeleton(new, b),
        };
        let is_alike = *self.alike.entry((a, b)).or_insert_with(is_alike);
        if is_still || !is_alike {
            return is_alike;
        }
        let (were, are) = (
            addresses(old, old_tree, before.origin, from),
            addresses(new, new_tree, after.origin, to),
        );
        let is_copy = |(was, is): (&Mention<'_>, &Mention<'_>)| {
            was.reference.copied(from.offset_to(to)) == Some(is.reference)
                && same_name(old.sheet_name(was.area.sheet), new.sheet_name(is.area.sheet))
        };
        let mut pairs = were.iter().zip(&are);
        were.len() == are.len()
            && pairs.all(|pair| is_copy(pair) || self.follows(pair.0.area, pair.1.area))
    }

    /// Whether `now` is where `was` went, give or take lines that are new.
    fn follows(&self, was: Area, now: Area) -> bool {
        let place = self.relocation.cell;
        if (place(was.first()), place(was.last())) == (Some(now.first()), Some(now.last())) {
            return true;
        }
        self.relocation.area(was).is_some_and(|went| {
            went.intersection(now) == Some(went)
                && self.known.within(now).all(|cell| went.contains(cell))
                && (went == now || !was.is_cell())
        })
    }

    fn old_formula(&self, from: Cell, to: Cell) -> Option<String> {
        let text = self.relocation.from.formula_text(from)?;
        self.relocation.moved_formula(&text, from, to)
    }

    fn change(&self, kind: Kind, pairs: &[(Cell, Option<Cell>)]) -> Change {
        let Relocation { from: old, to: new, .. } = self.relocation;
        let (first, origin) = pairs[0];
        let moved =
            origin.filter(|_| kind != Kind::Deleted).and_then(|from| self.old_formula(from, first));
        let is_relocated = moved.is_some();
        let blank = || Content::Value(Default::default());
        let was = moved.or_else(|| old.formula_text(origin?));
        Change {
            kind,
            cells: pairs.iter().map(|&(cell, _)| cell).collect(),
            name: None,
            from: was.map_or_else(blank, Content::Formula),
            to: if kind == Kind::Deleted { blank() } else { new.content(first) },
            effect: None,
            is_relocated,
        }
    }
}

/// The formula with every reference to its own workbook pointing at one place, `$` signs kept.
fn skeleton(book: &Workbook, id: FormulaId) -> Option<String> {
    let formula = book.formula_by_id(id);
    let nowhere = |coord: Option<Coord>| coord.map(|coord| Coord { index: 0, ..coord });
    let corner = |Corner { row, col }| Corner { row: nowhere(row), col: nowhere(col) };
    let edit = |Mention { expr, reference, .. }: &Mention<'_>| -> (Span, String) {
        (
            expr.span,
            Reference { first: corner(reference.first), last: reference.last.map(corner) }
                .to_string(),
        )
    };
    let found = addresses(book, formula.syntax.as_ref().ok()?, formula.origin, formula.origin);
    let text = splice(&formula.text, &found.iter().map(edit).collect::<Vec<_>>());
    Some(canonical(&parse(&text).ok()?, None))
}

/// The sheet of the new version that has most of what is left of an old one.
pub(super) fn successor(relocation: Relocation, sheet: SheetId) -> Option<SheetId> {
    let mut counts: FxHashMap<SheetId, usize> = FxHashMap::default();
    for cell in relocation.from.cells_in(Area::whole_sheet(sheet)).filter_map(relocation.cell) {
        *counts.entry(cell.sheet).or_default() += 1;
    }
    counts.into_iter().max_by_key(|&(sheet, count)| (count, sheet)).map(|(sheet, _)| sheet)
}

/// Excel keeps print areas and filters as names of its own.
pub fn is_users_name(name: &str) -> bool {
    !name.starts_with('_') && !name.starts_with("Print_")
}

fn names(relocation: Relocation) -> Vec<Change> {
    let Relocation { from: old, to: new, .. } = relocation;
    let meaning = |text: &str| parse(text).map_or(text.to_owned(), |tree| canonical(&tree, None));
    let mut successors: FxHashMap<SheetId, Option<SheetId>> = FxHashMap::default();
    let change = |name: &DefinedName| {
        let has_name = |&sheet: &SheetId| {
            new.defined_name(&name.name, Some(sheet)).is_some_and(|found| found.scope.is_some())
        };
        // A local name goes with its sheet, which may have been renamed.
        let scope = name.scope.and_then(|sheet| {
            let went = *successors.entry(sheet).or_insert_with(|| successor(relocation, sheet));
            went.filter(has_name).or_else(|| new.sheet_id(old.sheet_name(sheet)))
        });
        let now = new.defined_name(&name.name, scope).map(|name| name.formula.as_str());
        let home = (Cell::default(), Cell::default());
        let moved =
            relocation.formula(&name.formula, home, |mention| relocation.area(mention.area));
        let was = moved.unwrap_or_else(|| name.formula.clone());
        let is_same = |now| meaning(now) == meaning(&was) || meaning(now) == meaning(&name.formula);
        let content = |text: &str| Content::Formula(format!("={}", text.trim_start_matches('=')));
        (!now.is_some_and(is_same)).then(|| Change {
            kind: Kind::Name,
            cells: Vec::new(),
            name: Some(name.name.clone()),
            from: content(&was),
            to: now.map_or(Content::Value(Default::default()), content),
            effect: None,
            is_relocated: false,
        })
    };

    old.names.iter().filter(|name| is_users_name(&name.name)).filter_map(change).collect()
}

#[cfg(test)]
mod tests {
    use crossfoot_workbook::fixture;

    use super::*;

    #[test]
    fn a_local_name_follows_its_renamed_sheet() {
        let book = |sheet: &str, cell: &str| {
            let text = format!("{sheet}!B1:B2: 5|7\nname {sheet}!Rate: ={sheet}!{cell}");
            fixture::workbook(&text).unwrap()
        };
        let old = book("Jan", "$B$1");
        let now = |cell: &str| -> Vec<Content> {
            let new = book("January", cell);
            let changes = names(Relocation { from: &old, to: &new, cell: &Some });
            changes.into_iter().map(|change| change.to).collect()
        };
        assert!(now("$B$1").is_empty());
        assert_eq!(now("$B$2"), [Content::Formula("=January!$B$2".to_owned())]);
    }
}
