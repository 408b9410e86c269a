//! Stating, listing and deleting rules, and keeping their counterexamples.

use std::sync::Arc;

use crossfoot_analysis::rules::Offer;
use crossfoot_analysis::suite::{Expectation, Runner};
use crossfoot_workbook::{Area, Cell, Value};
use rustc_hash::FxHashSet;

use super::{Monitor, Subject};
use crate::english::unused_name;
use crate::error::{Error, Result};
use crate::facts::rules::spread;
use crate::facts::{Check, Fact, Input, Response};
use crate::live::Session;
use crate::present::ties::{self, Kept};
use crate::wire::{CounterexampleRequest, Demand, Expected, RuleList, RuleRequest, Tone, convert};
use crate::{present, stored};

/// A counterexample to a longer rule is kept only for the first cells that it breaks.
const CELLS_KEPT: usize = 60;

pub struct Request {
    pub subject: Subject,
    /// Make rules of the workbook's own checks, and give the tests file with them.
    pub adopt: bool,
}

pub fn run(
    Request { subject, adopt }: Request,
    monitor: &impl Monitor,
) -> Result<(RuleList, Option<String>)> {
    let mut session = subject.open(monitor)?;
    if adopt {
        session.with(add_offered_rules);
    }
    Ok((list(&session), adopt.then(|| super::transfer::export(&session)).transpose()?))
}

pub fn list(session: &Session) -> RuleList {
    present::rules(session)
}

pub fn add(session: &mut Session, request: RuleRequest) -> Result<()> {
    let (book, area) = (session.book(), convert::area(session.book(), &request.area)?);
    let (checks, name) = match &request.demand {
        Demand::Offered => {
            let offer = present::rule_offers(session)
                .into_iter()
                .find(|offer| present::hull(offer) == Some(area));
            let tie = || ties::offers(session).into_iter().find(|tie| tie.area == area);
            match offer
                .map(|offer| (Kept::Rule(offered_checks(&offer)), offer.name))
                .or_else(|| tie().map(|tie| (tie.kept_as, tie.offer.name)))
            {
                Some((Kept::Rule(checks), name)) => (checks, name),
                Some((Kept::Invariant(invariant), name)) => {
                    let sentence = "This tie has a sum in it, so it is kept under Invariants and checked after every edit.";
                    session.notify(Tone::Info, sentence.to_owned(), None);
                    session.facts.act(
                        format!("Keep \"{name}\""),
                        vec![Fact::Invariant(invariant)],
                        Vec::new(),
                    );
                    return Ok(());
                }
                None => return Err(Error::not_found("check cell or tie")),
            }
        }
        demand => {
            let (checks, what) =
                demanded(session, area, demand).map_err(|e| e.at("That is no rule"))?;
            let subject = book.area_label(area).unwrap_or_else(|| book.short_address(area));
            (checks, format!("{subject} {what}"))
        }
    };
    let given = request.name.as_deref().map(str::trim).filter(|name| !name.is_empty());
    let name = free_name(session, given.unwrap_or(&name));
    let facts = as_rule(session, checks, &name, request.note);
    session.facts.act(format!("Add the rule \"{name}\""), facts, Vec::new());
    Ok(())
}

/// Keeps each of the workbook's own checks, and each tie.
fn add_offered_rules(session: &mut Session) {
    for offer in present::rule_offers(session) {
        let facts =
            as_rule(session, offered_checks(&offer), &free_name(session, &offer.name), None);
        facts.into_iter().for_each(|fact| _ = session.facts.add(fact));
    }
    for tie in ties::offers(session) {
        let facts = match tie.kept_as {
            Kept::Rule(checks) => {
                as_rule(session, checks, &free_name(session, &tie.offer.name), None)
            }
            Kept::Invariant(invariant) => vec![Fact::Invariant(invariant)],
        };
        facts.into_iter().for_each(|fact| _ = session.facts.add(fact));
    }
}

fn as_rule(session: &Session, checks: Vec<Check>, name: &str, note: Option<String>) -> Vec<Fact> {
    let (by, note) = (Some(session.signature()), note.filter(|note| !note.trim().is_empty()));
    let fact = |check| {
        let (name, note, by) = (name.to_owned(), note.clone(), by.clone());
        Fact::Check(Check { name, note, by, rule: true, ..check })
    };
    checks.into_iter().map(fact).collect()
}

fn free_name(session: &Session, wanted: &str) -> String {
    let taken: FxHashSet<&str> = session.facts.checks().map(|(_, c)| c.name.as_str()).collect();
    unused_name(wanted, |name| taken.contains(name))
}

/// The checks, and what they demand in a few words.
fn demanded(session: &Session, area: Area, demand: &Demand) -> Result<(Vec<Check>, String)> {
    let book = session.book();
    let other = match demand {
        Demand::Equal { other, .. } | Demand::Moves { input: other, .. } => {
            Some(convert::area(book, other)?)
        }
        _ => None,
    };
    let named = other.map(|o| book.area_label(o).unwrap_or_else(|| book.short_address(o)));
    let named = named.unwrap_or_default();
    let (expectation, what) = match *demand {
        Demand::Equal { tolerance, .. } => {
            let tolerance = stored::tolerance(tolerance)?;
            (Expectation::SameAs { cell: area.first(), tolerance }, format!("equals {named}"))
        }
        Demand::True | Demand::Offered => (Expectation::exactly(true), "is always TRUE".into()),
        Demand::NeverNegative => {
            (Expectation::Between { min: Some(0.0), max: None }, "is never negative".into())
        }
        Demand::NoError => (Expectation::NoError, "is never an error".into()),
        Demand::Within { min, max } => {
            (convert::expectation(&Expected::Between { min, max })?, "stays within bounds".into())
        }
        Demand::Moves { direction, .. } => {
            (Expectation::NoError, format!("should {} when {named} rises", direction.verb()))
        }
    };
    let check = |(cell, partner): (Cell, Option<Cell>)| {
        let mut check = Check::new(String::new(), cell, expectation.clone(), [].into());
        match (&mut check.expectation, demand, partner) {
            _ if partner == Some(cell) => {
                return Err(Error::invalid("pick two different cells"));
            }
            (Expectation::SameAs { cell, .. }, _, Some(partner)) => *cell = partner,
            (_, &Demand::Moves { direction, .. }, Some(input)) => {
                if !matches!(session.model.value(input), Some(Value::Number(_) | Value::Blank)) {
                    return Err(Error::invalid(format!(
                        "{} is not a number",
                        book.describe(input)
                    )));
                }
                check.response = Some(Response { input, direction });
            }
            _ => {}
        }
        Ok(check)
    };
    Ok((
        spread(book, area, other, &expectation)?.into_iter().map(check).collect::<Result<_>>()?,
        what,
    ))
}

/// The counterexamples that were kept go with it.
pub fn delete(session: &mut Session, name: &str) -> Result<()> {
    checks_of_rule(session, name)?;
    let ids = session.facts.ids(|fact| matches!(fact, Fact::Check(check) if check.name == name));
    session.facts.act(format!("Delete the rule \"{name}\""), Vec::new(), ids);
    Ok(())
}

fn checks_of_rule<'s>(session: &'s Session, name: &str) -> Result<Vec<&'s Check>> {
    let rule = session.facts.rules().into_iter().find(|rule| rule[0].1.name == name);
    let checks = rule.ok_or_else(|| Error::not_found("rule"))?;
    Ok(checks.into_iter().map(|(_, check)| check).filter(|c| c.orphan.is_none()).collect())
}

pub fn keep_counterexample(session: &mut Session, request: &CounterexampleRequest) -> Result<()> {
    let inputs: Arc<[Input]> = super::posted_inputs(session, &request.inputs)?;
    let by = Some(session.signature());
    let test = |check: &Check| {
        let (inputs, by) = (inputs.clone(), by.clone());
        Check { inputs, by, rule: false, is_extension: false, ..check.clone() }
    };
    let mut tests: Vec<Check> =
        checks_of_rule(session, &request.rule)?.into_iter().map(test).collect();
    let (mut runner, is_short) = (Runner::new(&session.model), tests.len() <= CELLS_KEPT);
    if !tests.iter().any(|test| test.run(&mut runner).failed()) {
        return Err(Error::invalid("These inputs no longer break the rule."));
    }
    let is_known = |test: &Check| {
        session
            .facts
            .checks()
            .any(|(_, c)| c.cell == test.cell && c.name == test.name && c.runs_with(test))
    };
    tests.retain(|test| is_short || test.run(&mut runner).failed());
    tests.truncate(CELLS_KEPT);
    let facts = tests.into_iter().filter(|test| !is_known(test)).map(Fact::Check).collect();
    drop(runner);
    session.facts.act(format!("Keep a counterexample to \"{}\"", request.rule), facts, Vec::new());
    Ok(())
}

fn offered_checks(offer: &Offer) -> Vec<Check> {
    let check =
        |&cell: &Cell| Check::new(String::new(), cell, offer.expectation.clone(), [].into());
    offer.cells.iter().map(check).collect()
}
