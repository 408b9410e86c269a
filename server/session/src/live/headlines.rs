//! The figures that matter: those that the user named, or else those that we propose.

use crossfoot_analysis::layout::headlines::propose;
use crossfoot_calc::Model;
use crossfoot_workbook::{Cell, Workbook};

use super::Session;
use crate::error::{Error, Result};
use crate::facts::{Fact, Facts, NamedCell};

/// More figures than this cannot lead a report.
const MOST_NAMED: usize = 20;

/// For a workbook that has no session.
pub fn of(model: &Model, facts: &Facts) -> Vec<Cell> {
    named_or(facts, || propose(model))
}

fn named_or(facts: &Facts, proposed: impl FnOnce() -> Vec<Cell>) -> Vec<Cell> {
    Some(Vec::from_iter(facts.headlines()))
        .filter(|named| !named.is_empty())
        .unwrap_or_else(proposed)
}

impl Session {
    pub(crate) fn headlines(&self) -> Vec<Cell> {
        named_or(&self.facts, || self.derived.survey.proposed_headlines(&self.model).to_vec())
    }
}

/// The facts that make these cells the headlines.
pub fn naming(book: &Workbook, cells: &[Cell]) -> Result<Vec<Fact>> {
    if cells.len() > MOST_NAMED {
        return Err(Error::invalid(format!("There can be {MOST_NAMED} headlines at most.")));
    }
    let mut facts = Vec::new();
    for &cell in cells {
        if book.is_input(cell) && book.value(cell).is_blank() {
            return Err(Error::invalid(format!(
                "{} is empty, so it cannot be a headline.",
                book.short_address(cell)
            )));
        }
        let headline = Fact::Headline(NamedCell(cell));
        if !facts.contains(&headline) {
            facts.push(headline);
        }
    }
    Ok(facts)
}

/// Puts the headlines of `--headline` in place of any others.
pub fn name_by_address(facts: &mut Facts, book: &Workbook, addresses: &[String]) -> Result<()> {
    let cell = |text: &String| {
        book.parse_cell(text).map_err(|error| Error::from(error).at(format!("--headline {text}")))
    };
    let named = naming(book, &addresses.iter().map(cell).collect::<Result<Vec<_>>>()?)?;
    if !named.is_empty() {
        facts.remove_where(|fact| matches!(fact, Fact::Headline(_)));
        named.into_iter().for_each(|fact| _ = facts.add(fact));
    }
    Ok(())
}
