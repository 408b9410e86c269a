//! The facts of one review, and which of them have changed.

use std::collections::{BTreeMap, BTreeSet};

use crossfoot_analysis::invariants::Invariant;
use crossfoot_analysis::reason::Limit;
use crossfoot_analysis::suite::Test;
use crossfoot_workbook::{Area, Cell};
use serde::{Deserialize, Serialize};

use super::{Check, Fact, FactId, Input, InputRange, Period, SignOff, Waiver};
use crate::rectangles;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Entry {
    pub fact: Fact,
    /// Removed, and kept in step with the workbook only because undo may bring it back.
    pub retired: bool,
}

#[derive(Debug, Default)]
pub struct Facts {
    entries: BTreeMap<FactId, Entry>,
    last_id: FactId,
    unsaved: BTreeSet<FactId>,
    changes: FactChanges,
    /// While one is kept, each fact that has changed as it was before; `None` if it is new.
    pub(super) journal: Option<BTreeMap<FactId, Option<Entry>>>,
}

/// What has happened to the facts since derived state last took note.
#[derive(Debug, Default)]
pub struct FactChanges {
    pub ids: BTreeSet<FactId>,
    /// A test, rule or invariant has come or gone.
    pub of_checks: bool,
    /// So has a limit on inputs.
    pub of_limits: bool,
}

impl Facts {
    pub fn restored(entries: BTreeMap<FactId, Entry>, last_id: FactId) -> Self {
        Self { entries, last_id, ..Self::default() }
    }

    pub fn last_id(&self) -> FactId {
        self.last_id
    }

    /// The facts in force, oldest first.
    pub fn iter(&self) -> impl DoubleEndedIterator<Item = (FactId, &Fact)> {
        self.entries().filter(|(_, entry)| !entry.retired).map(|(id, entry)| (id, &entry.fact))
    }

    pub fn entries(&self) -> impl DoubleEndedIterator<Item = (FactId, &Entry)> {
        self.entries.iter().map(|(&id, entry)| (id, entry))
    }

    pub fn ids(&self, wanted: impl Fn(&Fact) -> bool) -> Vec<FactId> {
        self.iter().filter(|(_, fact)| wanted(fact)).map(|(id, _)| id).collect()
    }

    /// Orphans included.
    pub fn checks(&self) -> impl Iterator<Item = (FactId, &Check)> {
        self.iter().filter_map(|(id, fact)| match fact {
            Fact::Check(check) => Some((id, check)),
            _ => None,
        })
    }

    /// The checks that can be run, as the analyses take them.
    pub fn suite(&self) -> Vec<Test> {
        let checks = self.checks().map(|(_, check)| check);
        let checks: Vec<_> =
            checks.filter(|check| check.orphan.is_none() && check.response.is_none()).collect();
        let test = |group: &[&Check]| Test {
            expect: group.iter().map(|check| (check.cell, check.expectation.clone())).collect(),
            ..group[0].setting()
        };
        checks.chunk_by(|a, b| a.runs_with(b)).map(test).collect()
    }

    pub fn check(&self, id: FactId) -> Option<&Check> {
        match self.entries.get(&id)? {
            Entry { fact: Fact::Check(check), retired: false } => Some(check),
            _ => None,
        }
    }

    pub fn waivers(&self) -> impl Iterator<Item = &Waiver> {
        self.iter().filter_map(|(_, fact)| match fact {
            Fact::Waiver(waiver) => Some(waiver),
            _ => None,
        })
    }

    /// Where ranges overlap, the later one counts.
    pub fn ranges(&self) -> impl Iterator<Item = (Area, &InputRange)> {
        self.iter().filter_map(|(_, fact)| match fact {
            Fact::Range { area, range } => Some((*area, range)),
            _ => None,
        })
    }

    /// The ranges in force, which do not overlap.
    pub fn limits(&self) -> Vec<Limit> {
        let mut limits: Vec<Limit> = Vec::new();
        for (area, &InputRange { min, max, locked }) in self.ranges() {
            let rest = |old: Limit| {
                rectangles::without(old.area, area)
                    .into_iter()
                    .map(move |area| Limit { area, ..old })
            };
            limits = limits
                .into_iter()
                .flat_map(rest)
                .chain([Limit { area, min, max, locked, usual: None }])
                .collect();
        }
        limits
    }

    pub fn invariants(&self) -> impl Iterator<Item = (FactId, &Invariant)> {
        self.iter().filter_map(|(id, fact)| match fact {
            Fact::Invariant(invariant) => Some((id, invariant)),
            _ => None,
        })
    }

    pub fn headlines(&self) -> impl Iterator<Item = Cell> {
        self.iter().filter_map(|(_, fact)| match fact {
            Fact::Headline(cell) => Some(cell.0),
            _ => None,
        })
    }

    pub fn rejections(&self) -> impl Iterator<Item = &String> {
        self.iter().filter_map(|(_, fact)| match fact {
            Fact::Rejection(key) => Some(key),
            _ => None,
        })
    }

    pub fn originals(&self) -> impl Iterator<Item = &Input> {
        self.iter().filter_map(|(_, fact)| match fact {
            Fact::Original(input) => Some(input),
            _ => None,
        })
    }

    pub fn reviewer(&self) -> Option<&str> {
        self.iter().rev().find_map(|(_, fact)| match fact {
            Fact::Reviewer(name) => Some(name.as_str()),
            _ => None,
        })
    }

    pub fn period(&self) -> Option<&Period> {
        self.iter().rev().find_map(|(_, fact)| match fact {
            Fact::Period(period) => Some(&**period),
            _ => None,
        })
    }

    pub fn sign_off(&self) -> Option<&SignOff> {
        self.iter().rev().find_map(|(_, fact)| match fact {
            Fact::SignOff(signed) => Some(&**signed),
            _ => None,
        })
    }

    pub fn entry(&self, id: FactId) -> Option<&Entry> {
        self.entries.get(&id)
    }

    pub fn add(&mut self, fact: Fact) -> FactId {
        self.last_id += 1;
        self.set(self.last_id, Some(Entry { fact, retired: false }));
        self.last_id
    }

    pub fn replace(&mut self, id: FactId, fact: Fact) {
        if let Some(entry) = self.entries.get(&id).filter(|entry| entry.fact != fact) {
            self.set(id, Some(Entry { fact, retired: entry.retired }));
        }
    }

    pub fn remove(&mut self, id: FactId) {
        self.set(id, None);
    }

    /// Every change passes through here.
    pub(crate) fn set(&mut self, id: FactId, entry: Option<Entry>) {
        let is_in_force = |entry: &Entry| !entry.retired;
        let old = self.entries.remove(&id);
        if old.as_ref().is_some_and(is_in_force) != entry.as_ref().is_some_and(is_in_force) {
            let fact = old.iter().chain(&entry).map(|entry| &entry.fact).next();
            self.changes.of_checks |= matches!(fact, Some(Fact::Check(_) | Fact::Invariant(_)));
            self.changes.of_limits |= matches!(fact, Some(Fact::Range { .. }));
        }
        if let Some(journal) = &mut self.journal {
            journal.entry(id).or_insert(old);
        }
        self.entries.extend(entry.map(|entry| (id, entry)));
        self.changes.ids.insert(id);
        self.unsaved.insert(id);
    }

    /// Removes those in force that are `unwanted`, beyond the reach of undo.
    pub fn remove_where(&mut self, unwanted: impl Fn(&Fact) -> bool) {
        self.ids(unwanted).into_iter().for_each(|id| self.remove(id));
    }

    /// Since the changes were last taken.
    pub(super) fn has_changed(&self, id: FactId) -> bool {
        self.changes.ids.contains(&id)
    }

    pub fn take_changes(&mut self) -> FactChanges {
        std::mem::take(&mut self.changes)
    }

    pub fn is_unsaved(&self) -> bool {
        !self.unsaved.is_empty()
    }

    /// What has changed since the last call; `None` for a fact that is gone.
    pub fn take_unsaved(&mut self) -> Vec<(FactId, Option<&Entry>)> {
        let ids = std::mem::take(&mut self.unsaved);
        ids.into_iter().map(|id| (id, self.entries.get(&id))).collect()
    }

    /// The same facts for another session, where none is stored yet.
    pub fn copy(&self) -> Self {
        let unsaved = self.entries.keys().copied().collect();
        Self { unsaved, ..Self::restored(self.entries.clone(), self.last_id) }
    }
}
