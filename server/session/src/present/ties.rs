//! The standard ties that could be rules, and the facts that would keep them.

use crossfoot_analysis::invariants::{Equation, Invariant, Rule};
use crossfoot_analysis::layout::Axis;
use crossfoot_analysis::rules::{self, Tie, TieClaim};
use crossfoot_analysis::suite::{Expectation, Runner};
use crossfoot_workbook::{Area, Cell};

use super::words;
use crate::facts::Check;
use crate::live::Session;
use crate::wire::{RuleOffer, convert};

/// Amounts may carry the dust of binary fractions.
const HALF_A_CENT: f64 = 0.005;

pub struct OfferedTie {
    pub offer: RuleOffer,
    pub area: Area,
    pub kept_as: Kept,
}

/// A rule compares one cell with one other, so a tie with a sum in it is an invariant.
pub enum Kept {
    Rule(Vec<Check>),
    Invariant(Invariant),
}

/// Those that the user does not keep yet.
pub fn offers(session: &Session) -> Vec<OfferedTie> {
    let checks = rules::offers(&session.model, session.coverage().graph());
    rules::ties(&session.model, &checks)
        .into_iter()
        .filter_map(|tie| offered(session, tie))
        .collect()
}

fn offered(session: &Session, Tie { name, sentence, claim }: Tie) -> Option<OfferedTie> {
    let (model, book) = (&*session.model, session.book());
    let hull = |cells: &mut dyn Iterator<Item = Cell>| cells.map(Area::from).reduce(Area::hull);
    let (area, broken, kept_as) =
        match claim {
            TieClaim::Pairs(pairs) => {
                let is_ruled = |it: &Check| {
                    it.rule
                        && it.partner().is_some_and(|other| {
                            pairs.contains(&(it.cell, other)) || pairs.contains(&(other, it.cell))
                        })
                };
                if session.facts.checks().any(|(_, check)| is_ruled(check)) {
                    return None;
                }
                let check = |&(own, cell): &(Cell, Cell)| {
                    Check::new(
                        String::new(),
                        own,
                        Expectation::SameAs { cell, tolerance: HALF_A_CENT },
                        [].into(),
                    )
                };
                let (checks, mut runner) =
                    (Vec::from_iter(pairs.iter().map(check)), Runner::new(model));
                let broken = checks
                    .iter()
                    .find(|check| !check.run(&mut runner).passed())
                    .map(|check| check.cell);
                (hull(&mut pairs.iter().map(|pair| pair.0))?, broken, Kept::Rule(checks))
            }
            TieClaim::Sum { cells, formula } => {
                let area = hull(&mut cells.iter().copied())?;
                let (grows, rule) =
                    (Axis::of(area), Rule::Equation(Equation { formula, tolerance: HALF_A_CENT }));
                let mut invariant =
                    Invariant { cells: grows.unwrap_or(Axis::Down).strips(cells), grows, rule };
                invariant.grows = grows.filter(|_| invariant.covered(model) == invariant.cells);
                if session.facts.invariants().any(|(_, kept)| {
                    kept.rule == invariant.rule && kept.hull().first() == area.first()
                }) {
                    return None;
                }
                (area, invariant.check(model).breaches.first().copied(), Kept::Invariant(invariant))
            }
        };
    let cell = words::place(book, broken.unwrap_or(area.first()));
    Some(OfferedTie {
        offer: RuleOffer {
            name,
            area: convert::wire_area(book, area),
            cell,
            sentence,
            holds: broken.is_none(),
        },
        area,
        kept_as,
    })
}
