//! Rules, and the check cells that could become rules.

use crossfoot_analysis::rules::{self, Claim, Offer};
use crossfoot_analysis::suite::Runner;
use crossfoot_workbook::{Area, Cell, Workbook};
use rustc_hash::FxHashSet;

use super::{gap, words};
use crate::english::{counted, grouped};
use crate::facts::{Check, FactId, TestState};
use crate::live::Session;
use crate::wire::{Rule, RuleList, RuleOffer, convert};

const OFFERS_LISTED: usize = 50;

pub fn rules(session: &Session) -> RuleList {
    let (book, model) = (session.book(), &*session.model);
    let offer = |offer: Offer| {
        let holds =
            |&cell: &Cell| offer.expectation.judge(cell, |at| model.value(at)) == Some(true);
        Some(RuleOffer {
            area: convert::wire_area(book, hull(&offer)?),
            cell: words::place(book, *offer.cells.first()?),
            holds: offer.cells.iter().all(holds),
            name: offer.name,
            sentence: offer.sentence,
        })
    };
    RuleList {
        rules: session.facts.rules().iter().map(|checks| rule(session, checks)).collect(),
        ties: super::ties::offers(session)
            .into_iter()
            .take(OFFERS_LISTED)
            .map(|tie| tie.offer)
            .collect(),
        offers: rule_offers(session).into_iter().take(OFFERS_LISTED).filter_map(offer).collect(),
    }
}

pub fn rule_offers(session: &Session) -> Vec<Offer> {
    let ruled = session.facts.checks().filter(|(_, check)| check.rule && check.orphan.is_none());
    let ruled: FxHashSet<Cell> = ruled.map(|(_, check)| check.cell).collect();
    let mut offers = rules::offers(&session.model, session.coverage().graph());
    offers.retain(|offer| !offer.cells.iter().any(|cell| ruled.contains(cell)));
    offers
}

fn rule(session: &Session, checks: &[(FactId, &Check)]) -> Rule {
    let (book, (first_id, first)) = (session.book(), checks[0]);
    let live = || checks.iter().map(|&(_, check)| check).filter(|check| check.orphan.is_none());
    let kept = session.facts.checks().filter(|(_, check)| !check.rule && check.name == first.name);
    let all = checks.iter().copied().chain(kept).filter(|(_, check)| check.orphan.is_none());
    let (id, worst) =
        all.min_by_key(|&(id, _)| session.verdicts().of(id).state).unwrap_or(checks[0]);
    let (state, entry) = (session.verdicts().of(id).state, super::test_entry(session, id, worst));
    let outcome = match (state, live().count()) {
        (TestState::Passed, 1) => "Holds on the sheet as it stands.".to_owned(),
        (TestState::Passed, count) => {
            format!("Holds in all {} on the sheet as it stands.", counted(count, "cell"))
        }
        _ => entry.sentence,
    };
    let demand = match (first.response, first.partner()) {
        (None, Some(_)) => {
            format!("should equal {}", describe(book, live().filter_map(Check::partner)))
        }
        (Some(response), _) => {
            let inputs = describe(book, live().filter_map(Check::partner));
            format!("should {} when {inputs} rises", response.direction.verb())
        }
        _ => super::test_entry(session, first_id, first).expected,
    };
    let is_uniform = live().all(|check| {
        check.expectation == first.expectation
            || check.partner().is_some() && first.partner().is_some()
    });
    let cells = describe(book, live().map(|check| check.cell));
    let claims: Vec<Claim> = live().map(Check::claim).collect();
    let gap =
        || gap::of(&session.model, Runner::new(&session.model).view(&worst.setting()), &claims);
    Rule {
        name: first.name.clone(),
        cell: entry.cell,
        sentence: match (claims.len(), is_uniform) {
            (0, _) => "Its cells are gone.".to_owned(),
            (_, true) => format!("{cells} {demand}."),
            (count, false) => format!("{} expectations, of {cells}.", grouped(count as u64)),
        },
        state,
        outcome,
        inputs: if state == TestState::Passed { Vec::new() } else { entry.inputs },
        gap: (state == TestState::Failed).then(gap).flatten(),
        note: first.note.clone(),
        by: first.by.as_ref().map(ToString::to_string),
    }
}

pub fn hull(offer: &Offer) -> Option<Area> {
    offer.cells.iter().copied().map(Area::from).reduce(Area::hull)
}

/// "Cash (C9:N9)", or for scattered cells "Cash (C9) and 3 more".
fn describe(book: &Workbook, cells: impl Iterator<Item = Cell>) -> String {
    let mut cells: Vec<Cell> = cells.collect();
    cells.dedup();
    let Some(hull) = cells.iter().copied().map(Area::from).reduce(Area::hull) else {
        return String::new();
    };
    match hull.cell_count() == cells.len() as u64 {
        true => book.describe(hull),
        false => format!("{} and {} more", book.describe(cells[0]), cells.len() - 1),
    }
}
