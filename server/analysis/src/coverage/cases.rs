//! Items as a user meets them: one case, with one sentence, for each combination of branches.

use std::collections::BTreeMap;

use crossfoot_calc::{Model, Node, Op, Operand};
use crossfoot_workbook::{Area, Cell};

use super::{Coverage, State};
use crate::formulas::{Wording, literal};
use crate::graph::{BranchId, ENTRY, Item, Need, RegionId, Requirement, owner};

/// The items of one region that the same branches exercise, and that are in the same state.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Case {
    /// Holds while the formulas keep their operators, functions and constants, wherever they move.
    pub key: String,
    /// A copy that the case can arise in.
    pub cell: Cell,
    pub state: State,
    /// "Never checked when Hours > 40".
    pub sentence: String,
    /// Why it is waived, or why it is infeasible.
    pub reason: Option<String>,
    pub items: Vec<Item>,
}

/// The user's word that a case need not be tested.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Waiver {
    /// Any cell of the region.
    pub cell: Cell,
    pub key: String,
    pub reason: String,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Group {
    /// The branch of the use; and for a source with several definitions, its first cell and one
    /// of them.
    Path(BranchId, Option<(Cell, BranchId)>),
    TwoCopies,
}

impl Coverage {
    /// The cases of a formula and its copies that are not observed, open ones first.
    pub fn cases(&self, model: &Model, cell: Cell) -> Vec<Case> {
        let Some(id) = self.graph.region_at(cell) else { return Vec::new() };
        let mut cases = Vec::new();
        for (key, items) in self.keyed_groups(model, id) {
            let is_begun = items.iter().any(|&item| self.state(item) == State::Observed);
            for state in [State::Open, State::Waived, State::Infeasible] {
                let own: Vec<_> =
                    items.iter().copied().filter(|&i| self.state(i) == state).collect();
                let Some(&first) = own.first() else { continue };
                let tally = &self.tallies[id.0 as usize];
                let reasons =
                    if state == State::Waived { &tally.waived } else { &tally.infeasible };
                let reason = reasons.get(&first.index).map(|reason| reason.to_string());
                let (copy, sources) = self.example(model, first, cell);
                let when = self.circumstances(model, first, copy, &sources);
                let with = sources
                    .into_iter()
                    .reduce(Area::hull)
                    .filter(|_| is_begun || own.len() < items.len());
                let with = with.map_or(String::new(), |area| {
                    format!(" with {}", model.workbook().describe(area))
                });
                let sentence = match (self.graph.need(first), state) {
                    (_, State::Open) if own.iter().all(|&item| self.is_exercised(item)) => {
                        format!(
                            "Calculated in a test{with}{when}, but a wrong value would have passed"
                        )
                    }
                    (Some((_, Need::TwoCopies)), _) => {
                        "Never checked in two different copies, which a missing $ would need"
                            .to_owned()
                    }
                    (_, State::Infeasible) => format!("Never calculated{with}{when}"),
                    _ => format!("Never checked{with}{when}"),
                };
                cases.push(Case {
                    key: key.clone(),
                    cell: copy,
                    state,
                    sentence,
                    reason,
                    items: own,
                });
            }
        }
        cases.sort_by_key(|case| case.state);
        cases
    }

    /// The first cell of each region that has cases, those with open ones first.
    pub fn cells_with_cases(&self) -> Vec<Cell> {
        let regions = self.graph.regions().map(|(id, region)| (self.of_region(id), region));
        let unfinished = regions.filter(|(counts, _)| counts.observed < counts.total);
        let mut cells: Vec<_> =
            unfinished.map(|(counts, r)| (counts.open() == 0, r.first())).collect();
        cells.sort_unstable();
        cells.into_iter().map(|(_, cell)| cell).collect()
    }

    /// How many cases [`Coverage::cases`] would give for this cell, without wording them.
    pub fn case_count(&self, cell: Cell) -> usize {
        let items = self.graph.region_at(cell).into_iter().flat_map(|id| self.graph.items(id));
        let groups = self.groups(items.filter(|&item| self.state(item) != State::Observed));
        let states = [State::Open, State::Waived, State::Infeasible];
        let has = |items: &[Item], state| items.iter().any(|&item| self.state(item) == state);
        groups.values().map(|items| states.iter().filter(|&&s| has(items, s)).count()).sum()
    }

    /// Replaces all waivers. One whose case does not exist has no effect.
    pub fn set_waivers(&mut self, model: &Model, waivers: Vec<Waiver>) {
        for waiver in std::mem::replace(&mut self.waivers, waivers) {
            if let Some(id) = self.graph.region_at(waiver.cell) {
                self.tallies[id.0 as usize].waived.clear();
                self.recount(id);
            }
        }
        self.apply_waivers(model, |_| true);
    }

    pub(super) fn apply_waivers(&mut self, model: &Model, is_due: impl Fn(RegionId) -> bool) {
        for Waiver { cell, key, reason } in self.waivers.clone() {
            let Some(id) = self.graph.region_at(cell).filter(|&id| is_due(id)) else { continue };
            let groups = self.keyed_groups(model, id).into_iter().filter(|(own, _)| *own == key);
            let waived = groups
                .flat_map(|(_, items)| items)
                .map(|item| (item.index, reason.as_str().into()));
            self.tallies[id.0 as usize].waived.extend(waived);
            self.recount(id);
        }
    }

    pub(super) fn groups(&self, items: impl Iterator<Item = Item>) -> BTreeMap<Group, Vec<Item>> {
        let mut groups = BTreeMap::<_, Vec<_>>::new();
        for item in items {
            let group = match self.graph.need(item) {
                Some((region, Need::Association(association))) => {
                    let source = association.origin.region().and_then(|id| self.graph.region(id));
                    let source = source.filter(|_| association.definition != ENTRY);
                    let definition = source.map(|source| (source.first(), association.definition));
                    Group::Path(region.formula.sites[association.site as usize].branch, definition)
                }
                Some((_, Need::TwoCopies)) => Group::TwoCopies,
                _ => Group::Path(ENTRY, None),
            };
            groups.entry(group).or_default().push(item);
        }
        groups
    }

    fn keyed_groups(&self, model: &Model, id: RegionId) -> Vec<(String, Vec<Item>)> {
        let outline = |cell| model.code(cell).map_or(0, |code| fingerprint(&code.root));
        let own = self.graph.region(id).map_or(0, |region| outline(region.first()));
        let groups = self.groups(self.graph.items(id));
        // Sources that look alike are told apart by their order on the sheet.
        let mut sources = BTreeMap::new();
        for group in groups.keys() {
            if let Group::Path(_, Some((source, _))) = *group {
                sources.insert(source, (0, 0));
            }
        }
        let mut seen = BTreeMap::<u32, u32>::new();
        for (&source, name) in &mut sources {
            let outline = outline(source);
            *name = (outline, *seen.entry(outline).and_modify(|count| *count += 1).or_insert(1));
        }
        let key = |group| match group {
            Group::TwoCopies => format!("{own:08x}.copies"),
            Group::Path(branch, None) => format!("{own:08x}.{branch}"),
            Group::Path(branch, Some((source, definition))) => {
                let (outline, place) = sources.get(&source).unwrap_or(&(0, 0));
                format!("{own:08x}.{branch}/{outline:08x}-{place}.{definition}")
            }
        };
        groups.into_iter().map(|(group, items)| (key(group), items)).collect()
    }

    /// `preferred` if the item can arise there, or else the first copy where it can.
    fn example(&self, model: &Model, item: Item, preferred: Cell) -> (Cell, Vec<Area>) {
        let preferred = owner(model.workbook(), preferred);
        let Some((region, Need::Association(association))) = self.graph.need(item) else {
            return (preferred, Vec::new());
        };
        let own = (preferred, self.graph.sources(region, association, preferred));
        if own.1.is_empty() {
            self.graph.ways(model.workbook(), item).next().unwrap_or(own)
        } else {
            own
        }
    }

    /// " when Hours > 40", or nothing if the item needs no decision.
    pub(super) fn circumstances(
        &self,
        model: &Model,
        item: Item,
        copy: Cell,
        sources: &[Area],
    ) -> String {
        let Some(Requirement::Association { used, defined, .. }) = self.graph.requirement(item)
        else {
            return String::new();
        };
        let own = Wording::new(model, copy).conditions(&used);
        let theirs = sources.first().filter(|_| !defined.is_empty()).map(|area| {
            let book = model.workbook();
            let source = owner(book, area.first());
            let name = book.short_label(source).unwrap_or_else(|| book.short_address(source));
            format!("{} in {name}", Wording::new(model, source).conditions(&defined))
        });
        match theirs {
            None if own.is_empty() => own,
            None => format!(" when {own}"),
            Some(theirs) if own.is_empty() => format!(" when {theirs}"),
            Some(theirs) => format!(" when {own}, and {theirs}"),
        }
    }
}

/// A hash of all but the references, which change when rows are inserted. Keys are stored, so
/// this is FNV-1a, and not a library's hash that may change.
fn fingerprint(root: &Node) -> u32 {
    let token = |node: &Node| match &node.op {
        Op::Constant(Operand::Value(value)) => literal(value),
        Op::Binary(op, _) => op.symbol().to_owned(),
        Op::Call(call) => call.function.name.to_owned(),
        Op::Choice(choice) => format!("?{}", choice.arms.len()),
        // Whether intersection is spelt out depends on where the workbook was read from.
        Op::Unary(crossfoot_formula::UnaryOp::Single, _) => String::new(),
        _ => ".".to_owned(),
    };
    let bytes = root.walk().flat_map(|node| token(node).into_bytes());
    bytes.fold(0x811c_9dc5, |hash, byte| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193))
}
