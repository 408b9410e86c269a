//! Merges a colleague's copy of a review into this one.
//!
//! Each copy knows the digest of every statement that it has ever held. So a statement of ours that
//! the other knows and does not hold was withdrawn there, and one that it does not know is news to it.

use std::collections::BTreeSet;

use crossfoot_calc::Model;
use crossfoot_workbook::Cell;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Check, Dismissal, Fact, FactId};

#[derive(Default)]
pub struct Merge {
    /// Of ours, those that the other copy has withdrawn.
    pub withdrawn: Vec<FactId>,
    /// Of theirs, those that are new, and those that take the place of one that is withdrawn.
    pub added: Vec<Fact>,
    pub changed: Vec<Fact>,
    /// The withdrawn ones that nothing takes the place of.
    pub removed: Vec<Fact>,
    /// Of theirs, those that we have since put another in place of.
    pub outdated: Vec<Fact>,
    pub conflicts: Vec<Conflict>,
}

/// Neither list is empty.
pub struct Conflict {
    pub mine: Vec<(FactId, Fact)>,
    pub theirs: Vec<Fact>,
}

/// One copy of a review.
pub struct Side<'a, Id> {
    pub statements: Vec<(Id, Fact)>,
    pub known: BTreeSet<&'a String>,
}

/// Only statements with the same home can be the same or be rivals.
fn home(fact: &Fact) -> Option<Cell> {
    if let Fact::Check(check) = fact { Some(check.cell) } else { None }
}

fn rule_name(fact: &Fact) -> Option<&str> {
    if let Fact::Check(Check { rule: true, name, .. }) = fact { Some(name) } else { None }
}

/// Whether the two are about the same thing, so that only one of them can stand.
fn share_a_subject(a: &Fact, b: &Fact) -> bool {
    let meet =
        |a: &Dismissal, b: &Dismissal| a.rule == b.rule && a.area.intersection(b.area).is_some();
    match (a, b) {
        (Fact::Check(a), Fact::Check(b))
            if a.orphan.is_none() && b.orphan.is_none() && a.cell == b.cell =>
        {
            let are_marks = a.named.is_none() && b.named.is_none();
            let were_stated = a.by.is_some() && b.by.is_some();
            (a.rule && b.rule && a.name == b.name)
                || (!a.rule && !b.rule && a.inputs == b.inputs && (are_marks || were_stated))
        }
        (Fact::Invariant(a), Fact::Invariant(b)) => {
            let (mut own, mut other) = (a.rule.clone(), b.rule.clone());
            // A field may be at most one neighbour and at least another.
            meet(&Dismissal::of_invariant(a), &Dismissal::of_invariant(b))
                && a.cells[0].first() == b.cells[0].first()
                && own.formulas() == other.formulas()
        }
        (Fact::Invariant(kept), Fact::Dismissal(dismissal))
        | (Fact::Dismissal(dismissal), Fact::Invariant(kept)) => {
            meet(&Dismissal::of_invariant(kept), dismissal)
        }
        (Fact::Range { area: a, .. }, Fact::Range { area: b, .. }) => a == b,
        _ => false,
    }
}

/// Of two with the same subject, whether they say the same, whoever said it.
fn agree(a: &Fact, b: &Fact) -> bool {
    match (a, b) {
        (Fact::Check(a), Fact::Check(b)) => {
            (&a.expectation, a.response) == (&b.expectation, b.response)
        }
        (Fact::Invariant(a), Fact::Invariant(b)) => a.rule == b.rule,
        _ => a == b,
    }
}

fn by_home<Id>(statements: &[(Id, Fact)]) -> FxHashMap<Option<Cell>, Vec<&(Id, Fact)>> {
    let mut homes = FxHashMap::<_, Vec<_>>::default();
    statements.iter().for_each(|it| homes.entry(home(&it.1)).or_default().push(it));
    homes
}

pub fn merge(model: &Model, mine: Side<FactId>, theirs: Side<()>) -> Merge {
    let digest = |fact: &Fact| fact.digest(model).unwrap_or_default();
    // A rule stands as a whole, over however many rows.
    let identity = |fact: &Fact| (digest(fact), home(fact).filter(|_| rule_name(fact).is_none()));
    let held: FxHashSet<_> = theirs.statements.iter().map(|(_, fact)| identity(fact)).collect();
    let their_homes = by_home(&theirs.statements);
    let of_theirs =
        |fact: &Fact| their_homes.get(&home(fact)).into_iter().flatten().map(|it| &it.1);
    let (withdrawn, standing): (Vec<_>, Vec<_>) =
        mine.statements.into_iter().partition(|(_, fact)| {
            let identity = identity(fact);
            theirs.known.contains(&identity.0)
                && !held.contains(&identity)
                && !of_theirs(fact).any(|it| it == fact)
        });
    let (gone, homes) = (by_home(&withdrawn), by_home(&standing));
    let own_digests: FxHashSet<String> = standing.iter().map(|(_, fact)| digest(fact)).collect();
    let has_headlines = standing.iter().any(|(_, fact)| matches!(fact, Fact::Headline(_)));
    let (mut merge, mut disputed) = (Merge::default(), Vec::<(Fact, Vec<(FactId, Fact)>)>::new());
    for (_, fact) in &theirs.statements {
        let near = || homes.get(&home(fact)).into_iter().flatten();
        // Two that stand side by side in their copy are no rivals.
        let rivals = || {
            near().filter(|own| {
                share_a_subject(&own.1, fact) && !of_theirs(fact).any(|it| *it == own.1)
            })
        };
        let is_repeated = !matches!(fact, Fact::Check(check) if !check.rule)
            && rivals().any(|own| agree(&own.1, fact));
        if is_repeated || near().any(|own| own.1 == *fact) {
            continue;
        }
        let rivals: Vec<_> =
            rivals().filter(|own| !agree(&own.1, fact)).map(|&own| own.clone()).collect();
        let is_contested =
            !rivals.is_empty() || (has_headlines && matches!(fact, Fact::Headline(_)));
        let own = digest(fact);
        if is_contested && mine.known.contains(&own) && !own_digests.contains(&own) {
            merge.outdated.push(fact.clone());
        } else if !rivals.is_empty() {
            disputed.push((fact.clone(), rivals));
        } else if gone
            .get(&home(fact))
            .into_iter()
            .flatten()
            .any(|own| share_a_subject(&own.1, fact))
        {
            merge.changed.push(fact.clone());
        } else {
            merge.added.push(fact.clone());
        }
    }
    for (fact, rivals) in disputed {
        merge.dispute(fact, rivals, &standing);
    }
    merge.settle_rules();
    let changed: FxHashSet<_> = merge.changed.iter().filter_map(rule_name).collect();
    let is_replaced = |fact: &Fact| {
        rule_name(fact).is_some_and(|name| changed.contains(name))
            || of_theirs(fact).any(|it| it.noun() == fact.noun() && share_a_subject(fact, it))
    };
    let removed =
        withdrawn.iter().map(|it| &it.1).filter(|fact| !is_replaced(fact)).cloned().collect();
    Merge { removed, withdrawn: withdrawn.iter().map(|it| it.0).collect(), ..merge }
}

impl Merge {
    /// All the cells of a rule are one conflict.
    fn dispute(&mut self, fact: Fact, rivals: Vec<(FactId, Fact)>, standing: &[(FactId, Fact)]) {
        let Some(name) = rule_name(&fact) else {
            return self.conflicts.push(Conflict { mine: rivals, theirs: vec![fact] });
        };
        match self.conflicts.iter_mut().find(|it| rule_name(&it.theirs[0]) == Some(name)) {
            Some(conflict) => conflict.theirs.push(fact),
            None => {
                let mine = standing
                    .iter()
                    .filter(|own| rule_name(&own.1) == Some(name))
                    .cloned()
                    .collect();
                self.conflicts.push(Conflict { mine, theirs: vec![fact] });
            }
        }
    }

    /// The cells that only their form of a rule covers go the way of its others.
    fn settle_rules(&mut self) {
        let Self { added, changed, outdated, conflicts, .. } = self;
        for list in conflicts.iter_mut().map(|it| &mut it.theirs).chain([changed, outdated]) {
            let names: FxHashSet<String> =
                list.iter().filter_map(rule_name).map(str::to_owned).collect();
            list.extend(
                added.extract_if(.., |fact| {
                    rule_name(fact).is_some_and(|name| names.contains(name))
                }),
            );
        }
    }
}
