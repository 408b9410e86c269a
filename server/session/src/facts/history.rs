//! Undo. An action records what it did to the facts, and undoing it puts that back as it was: the
//! rules by which facts follow a new edit are never run backwards.

use std::collections::BTreeMap;

use crossfoot_workbook::{Cell, Content};
use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

use super::{Check, Entry, Fact, FactId, Facts, Input};
use crate::stored::{DefinitionChange, LinesEdit, forms};

/// How many actions can be undone.
const UNDO_DEPTH: usize = 100;

/// One step of undo.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Action {
    pub label: String,
    pub added: Vec<FactId>,
    pub retired: Vec<FactId>,
    pub rewrites: Vec<Rewrite>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub definitions: Vec<DefinitionChange>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub formats: Vec<Reformat>,
    /// The rewrites mend the workbook, rather than give it other inputs.
    pub is_fix: bool,
    /// What following the rewrites did to other facts. Absent until they are seen on the sheet.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub amendments: Option<Vec<Amendment>>,
    /// The stored version that this action put another workbook in place of.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub version: Option<u32>,
    /// What that version was called, if the other has another name.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub former_name: Option<String>,
    /// The rows or columns by which that workbook differs, if they are all that it differs by.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub lines: Option<LinesEdit>,
}

/// A change of a cell's number format.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Reformat {
    #[serde(with = "forms::CellForm")]
    pub cell: Cell,
    pub before: String,
    pub after: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Rewrite {
    #[serde(with = "forms::CellForm")]
    pub cell: Cell,
    #[serde(with = "forms::ContentForm")]
    pub before: Content,
    #[serde(with = "forms::ContentForm")]
    pub after: Content,
}

/// A fact as it was before it followed an edit.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Amendment {
    /// A check of which only the inputs changed, with those that it held on the edited cells.
    Inputs(FactId, Vec<Input>),
    Changed(FactId, Box<Entry>),
    Added(FactId),
}

/// Rewrites that we have asked for and not yet seen. Excel makes them later, or not at all.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Awaited {
    pub rewrites: Vec<Rewrite>,
    pub is_fix: bool,
    pub purpose: Purpose,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Purpose {
    /// They carry out this action.
    Do(FactId),
    /// They take back one, which had made these amendments if it was seen to be made.
    Undo(Option<Vec<Amendment>>),
}

impl Rewrite {
    pub fn reversed(self) -> Self {
        Self { cell: self.cell, before: self.after, after: self.before }
    }
}

impl Facts {
    /// The latest first.
    pub fn actions(&self) -> impl Iterator<Item = (FactId, &Action)> {
        self.iter().rev().filter_map(|(id, fact)| match fact {
            Fact::Action(action) => Some((id, action)),
            _ => None,
        })
    }

    /// Adds and retires facts as one action that can be undone.
    pub fn act(&mut self, label: String, add: Vec<Fact>, retire: Vec<FactId>) {
        if !add.is_empty() || !retire.is_empty() {
            self.set_retired(&retire, true);
            let added = add.into_iter().map(|fact| self.add(fact)).collect();
            self.record(Action { label, added, retired: retire, ..Action::default() });
        }
    }

    pub fn record(&mut self, action: Action) -> FactId {
        self.remove_where(|fact| matches!(fact, Fact::Awaited(_)));
        let id = self.add(Fact::Action(action));
        let forgotten = self
            .actions()
            .skip(UNDO_DEPTH)
            .flat_map(|(id, action)| std::iter::once(id).chain(action.retired.iter().copied()));
        forgotten.collect::<Vec<_>>().into_iter().for_each(|id| self.remove(id));
        id
    }

    /// The checks of rules that undoing this action would bring back.
    pub fn rule_retired_by(&self, action: &Action) -> Vec<(FactId, &Check)> {
        let mut checks = Vec::new();
        for &id in &action.retired {
            if let Some(Entry { fact: Fact::Check(check), retired: true }) = self.entry(id)
                && check.rule
            {
                checks.push((id, check));
            }
        }
        checks.sort_by_key(|(_, check)| (check.orphan.is_some(), check.cell));
        checks
    }

    /// Adds a fact that comes into force only if `action` is undone.
    pub fn add_retired(&mut self, action: FactId, fact: Fact) {
        let id = self.add(fact);
        self.set_retired(&[id], true);
        self.change_action(action, |action| action.retired.push(id));
    }

    /// Takes back the facts of the latest action, and returns it. Its rewrites are the caller's to reverse.
    pub fn undo(&mut self) -> Option<Action> {
        let (id, action) = self.actions().next().map(|(id, action)| (id, action.clone()))?;
        self.remove_where(|fact| matches!(fact, Fact::Awaited(_)));
        action.added.iter().chain([&id]).for_each(|&id| self.remove(id));
        self.set_retired(&action.retired, false);
        Some(action)
    }

    /// Adds and retires again what an action that was undone had.
    pub fn reinstate(&mut self, action: &Action, added: Vec<(FactId, Entry)>) {
        self.set_retired(&action.retired, true);
        added.into_iter().for_each(|(id, entry)| self.set(id, Some(entry)));
    }

    /// Takes out of what is awaited the rewrites of the cells that have now been edited.
    pub fn take_awaited(&mut self, edited: &FxHashSet<Cell>) -> Option<Awaited> {
        let (id, mut rest) = self.iter().rev().find_map(|(id, fact)| match fact {
            Fact::Awaited(awaited) => Some((id, awaited.clone())),
            _ => None,
        })?;
        let rewrites =
            rest.rewrites.extract_if(.., |rewrite| edited.contains(&rewrite.cell)).collect();
        let arrived = Awaited { rewrites, is_fix: rest.is_fix, purpose: rest.purpose.clone() };
        match rest.rewrites.is_empty() {
            true => self.remove(id),
            false => self.replace(id, Fact::Awaited(rest)),
        }
        Some(arrived).filter(|arrived| !arrived.rewrites.is_empty())
    }

    pub fn start_journal(&mut self) {
        self.journal = Some(BTreeMap::new());
    }

    /// Adds to `action` what has happened to the facts since the journal was started.
    pub fn end_journal(&mut self, action: FactId, edited: &FxHashSet<Cell>) {
        let journal = self.journal.take().unwrap_or_default();
        let amendment = |(id, before): (FactId, Option<Entry>)| {
            let Some(before) = before else { return Amendment::Added(id) };
            match (&before.fact, self.entry(id).map(|entry| &entry.fact)) {
                (Fact::Check(old), Some(Fact::Check(new)))
                    if *old
                        == (Check {
                            inputs: old.inputs.clone(),
                            overwritten: old.overwritten.clone(),
                            ..new.clone()
                        }) =>
                {
                    let on_edited = old.inputs.iter().filter(|input| edited.contains(&input.cell));
                    Amendment::Inputs(id, on_edited.cloned().collect())
                }
                _ => Amendment::Changed(id, before.into()),
            }
        };

        let amendments: Vec<_> = journal.into_iter().map(amendment).collect();

        self.change_action(action, |action| {
            action.amendments.get_or_insert_default().extend(amendments)
        });
    }

    /// Takes back `amendments`, now that the `restored` cells hold what they held before them.
    /// Inputs that a check has gained on other cells meanwhile, in Excel or in a trial, stay.
    pub fn put_back(&mut self, amendments: Vec<Amendment>, restored: &FxHashSet<Cell>) {
        for amendment in amendments.into_iter().rev() {
            match amendment {
                Amendment::Added(id) => self.remove(id),
                Amendment::Changed(id, entry) => self.set(id, Some(*entry)),
                Amendment::Inputs(id, mut inputs) => {
                    let Some(Entry { fact: Fact::Check(check), .. }) = self.entry(id) else {
                        continue;
                    };
                    inputs.retain(|input| restored.contains(&input.cell));
                    let others =
                        check.inputs.iter().filter(|input| !restored.contains(&input.cell));
                    inputs.extend(others.cloned());
                    inputs.sort_by_key(|input| input.cell);
                    self.replace(id, Fact::Check(Check { inputs: inputs.into(), ..check.clone() }));
                }
            }
        }
    }

    fn change_action(&mut self, id: FactId, change: impl FnOnce(&mut Action)) {
        if let Some(Entry { fact: Fact::Action(action), .. }) = self.entry(id) {
            let mut action = action.clone();
            change(&mut action);
            self.replace(id, Fact::Action(action));
        }
    }

    fn set_retired(&mut self, ids: &[FactId], retired: bool) {
        for &id in ids {
            if let Some(entry) = self.entry(id) {
                self.set(id, Some(Entry { retired, fact: entry.fact.clone() }));
            }
        }
    }
}
