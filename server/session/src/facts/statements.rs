//! Statements are the facts that one reviewer can pass to another. Each has a digest, which stays
//! the same while its cells move, so that two copies of a review can tell what the other withdrew.

use std::collections::BTreeSet;

use crossfoot_calc::Model;
use crossfoot_workbook::{Area, Cell};
use serde_json::json;

use super::{Check, Fact, Facts};
use crate::stored::CellValue;
use crate::stored::recorded::file_hash;

const DIGITS: usize = 12;

impl Fact {
    /// What to call it; `None` if it is no statement.
    pub fn noun(&self) -> Option<&'static str> {
        Some(match self {
            Self::Check(check) if check.orphan.as_ref().is_some_and(|it| it.is_invariant) => {
                "invariant"
            }
            Self::Check(check) if check.rule => "rule",
            Self::Check(_) => "test",
            Self::Invariant(_) => "invariant",
            Self::Headline(_) => "headline",
            Self::Dismissal(_) => "dismissal",
            Self::Waiver(_) => "waiver",
            Self::Range { .. } => "input range",
            Self::Rejection(_) => "rejection",
            Self::Original(_)
            | Self::Action(_)
            | Self::Awaited(_)
            | Self::Reviewer(_)
            | Self::Period(_)
            | Self::SignOff(_)
            | Self::Record(_)
            | Self::Known(_) => return None,
        })
    }

    /// All the cells of a rule that was stated at once have the same.
    pub fn digest(&self, model: &Model) -> Option<String> {
        let book = model.workbook();
        let named = |area: Area| {
            json!([
                book.sheet_name(area.sheet),
                book.area_label(area).unwrap_or_else(|| area.to_a1())
            ])
        };
        let noun = self.noun()?;
        let said = match self {
            Self::Check(check) => of_check(check, model),
            Self::Invariant(it) => json!([book.sheet_name(it.hull().sheet), it.sentence(model)]),
            Self::Headline(cell) => named(cell.0.into()),
            Self::Dismissal(it) => json!([it.rule, it.by, named(it.area)]),
            Self::Waiver(it) => json!([it.reason, it.by, named(it.cell.into())]),
            Self::Range { area, range } => json!([range, named(*area)]),
            other => json!(other),
        };
        let mut digest = file_hash(json!([noun, said]).to_string().as_bytes());
        digest.truncate(DIGITS);
        Some(digest)
    }
}

/// What was said, without where. A mark gains inputs as the sheet changes, and a written test does not.
fn of_check(check: &Check, model: &Model) -> serde_json::Value {
    let held = if check.named.is_some() {
        check.held_inputs(model.workbook(), Vec::new())
    } else {
        Vec::new()
    };
    let filled = held.iter().filter(|input| !input.value.is_blank());
    let values: BTreeSet<String> =
        filled.map(|input| json!(CellValue::from(&input.value)).to_string()).collect();
    let mut bare =
        Check::new(check.name.clone(), Cell::default(), check.expectation.clone(), [].into());
    bare.response = check.response;
    bare.partner_mut().into_iter().for_each(|partner| *partner = Cell::default());
    let bare = json!(bare);
    let lost = check.orphan.as_ref().filter(|it| it.is_invariant).map(|it| &it.was);
    json!([check.name, check.note, check.by, bare["expectation"], bare["response"], values, lost])
}

impl Facts {
    pub fn has_statements(&self) -> bool {
        self.iter().any(|(_, fact)| fact.noun().is_some())
    }

    /// Of the statements that stand.
    pub fn digests(&self, model: &Model) -> BTreeSet<String> {
        self.iter().filter_map(|(_, fact)| fact.digest(model)).collect()
    }

    /// Those of [`Fact::Known`].
    pub fn known(&self) -> BTreeSet<&String> {
        let lists = self
            .iter()
            .filter_map(|(_, fact)| if let Fact::Known(list) = fact { Some(list) } else { None });
        lists.flatten().collect()
    }

    /// Keeps the digests of what an action has just retired, for longer than undo keeps the facts.
    pub fn note_withdrawals(&mut self, model: &Model) {
        let Some((_, action)) = self.actions().next().filter(|(id, _)| self.has_changed(*id))
        else {
            return;
        };
        let retired = action.retired.iter().filter_map(|&id| self.entry(id)?.fact.digest(model));
        self.note_known(retired.collect());
    }

    pub fn note_known(&mut self, mut digests: BTreeSet<String>) {
        if !digests.is_empty() {
            let known = self.known();
            digests.retain(|digest| !known.contains(digest));
        }
        if !digests.is_empty() {
            self.add(Fact::Known(digests.into_iter().collect()));
        }
    }
}
