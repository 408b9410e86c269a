//! Stating, listing and deleting rules, and keeping their counterexamples.

mod evidence;

use std::sync::Arc;

use crossfoot_analysis::rules::{self, Claim, Offer};
use crossfoot_analysis::suite::Expectation;
use crossfoot_workbook::{Area, Cell, Value};
use rustc_hash::FxHashSet;

use super::Session;
use crate::facts::{Check, Fact, FactId, Input, Response};
use crate::rules::{describe, gap, spread};
use crate::verdicts::Runner;
use crate::wire::{
    CounterexampleRequest, Demand, Expected, Rule, RuleList, RuleOffer, RuleRequest, TestState,
};
use crate::words::{self, counted, grouped};
use crate::{Error, Result, convert};

const OFFERS_LISTED: usize = 50;
/// A counterexample to a longer rule is kept only for the first cells that it breaks.
const CELLS_KEPT: usize = 60;

impl Session {
    pub fn rules(&self) -> RuleList {
        let (book, model) = (self.book(), &*self.model);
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
            rules: self.facts.rules().iter().map(|rule| self.rule(rule)).collect(),
            offers: self.offers().into_iter().take(OFFERS_LISTED).filter_map(offer).collect(),
        }
    }

    fn offers(&self) -> Vec<Offer> {
        let ruled = self.facts.checks().filter(|(_, check)| check.rule && check.orphan.is_none());
        let ruled: FxHashSet<Cell> = ruled.map(|(_, check)| check.cell).collect();
        let mut offers = rules::offers(&self.model, self.coverage.graph());
        offers.retain(|offer| !offer.cells.iter().any(|cell| ruled.contains(cell)));
        offers
    }

    fn rule(&self, checks: &[(FactId, &Check)]) -> Rule {
        let (book, (first_id, first)) = (self.book(), checks[0]);
        let live = || checks.iter().map(|&(_, check)| check).filter(|check| check.orphan.is_none());
        let kept = self.facts.checks().filter(|(_, check)| !check.rule && check.name == first.name);
        let all = checks.iter().copied().chain(kept).filter(|(_, check)| check.orphan.is_none());
        let (id, worst) =
            all.min_by_key(|&(id, _)| self.verdicts.of(id).state).unwrap_or(checks[0]);
        let (state, entry) = (self.verdicts.of(id).state, self.entry(id, worst));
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
            _ => self.entry(first_id, first).expected,
        };
        let is_uniform = live().all(|check| {
            check.expectation == first.expectation
                || check.partner().is_some() && first.partner().is_some()
        });
        let cells = describe(book, live().map(|check| check.cell));
        let claims: Vec<Claim> = live().map(Check::claim).collect();
        let gap = || gap::of(&self.model, Runner::new(&self.model).view(worst), &claims);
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

    pub fn add_rule(&mut self, request: RuleRequest) -> Result<()> {
        let (book, area) = (self.book(), convert::area(self.book(), &request.area)?);
        let (checks, name) = match &request.demand {
            Demand::Offered => {
                let offer = self.offers().into_iter().find(|offer| hull(offer) == Some(area));
                let offer = offer.ok_or_else(|| Error::not_found("check cell"))?;
                (offered_checks(&offer), offer.name)
            }
            demand => {
                let (checks, what) =
                    self.demanded(area, demand).map_err(|e| e.at("That is no rule"))?;
                let subject = book.area_label(area).unwrap_or_else(|| book.short_address(area));
                (checks, format!("{subject} {what}"))
            }
        };
        let given = request.name.as_deref().map(str::trim).filter(|name| !name.is_empty());
        let name = self.unused_name(given.unwrap_or(&name));
        let facts = self.as_rule(checks, &name, request.note);
        self.facts.act(format!("Add the rule \"{name}\""), facts, Vec::new());
        Ok(())
    }

    /// Makes a rule of each of the workbook's own checks.
    pub fn add_offered_rules(&mut self) {
        for offer in self.offers() {
            let facts = self.as_rule(offered_checks(&offer), &self.unused_name(&offer.name), None);
            facts.into_iter().for_each(|fact| _ = self.facts.add(fact));
        }
    }

    fn as_rule(&self, checks: Vec<Check>, name: &str, note: Option<String>) -> Vec<Fact> {
        let (by, note) = (Some(self.signature()), note.filter(|note| !note.trim().is_empty()));
        let fact = |check| {
            let (name, note, by) = (name.to_owned(), note.clone(), by.clone());
            Fact::Check(Check { name, note, by, rule: true, ..check })
        };
        checks.into_iter().map(fact).collect()
    }

    fn unused_name(&self, wanted: &str) -> String {
        let taken: FxHashSet<&str> = self.facts.checks().map(|(_, c)| c.name.as_str()).collect();
        words::unused_name(wanted, |name| taken.contains(name))
    }

    /// The checks, and what they demand in a few words.
    fn demanded(&self, area: Area, demand: &Demand) -> Result<(Vec<Check>, String)> {
        let book = self.book();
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
                let tolerance = convert::tolerance(tolerance)?;
                (Expectation::SameAs { cell: area.first(), tolerance }, format!("equals {named}"))
            }
            Demand::True | Demand::Offered => (Expectation::exactly(true), "is always TRUE".into()),
            Demand::NeverNegative => {
                (Expectation::Between { min: Some(0.0), max: None }, "is never negative".into())
            }
            Demand::NoError => (Expectation::NoError, "is never an error".into()),
            Demand::Within { min, max } => (
                convert::expectation(&Expected::Between { min, max })?,
                "stays within bounds".into(),
            ),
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
                    if !matches!(self.model.value(input), Some(Value::Number(_) | Value::Blank)) {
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
        Ok((spread(book, area, other)?.into_iter().map(check).collect::<Result<_>>()?, what))
    }

    /// The counterexamples that were kept go with it.
    pub fn delete_rule(&mut self, name: &str) -> Result<()> {
        self.checks_of_rule(name)?;
        let ids = self.facts.ids(|fact| matches!(fact, Fact::Check(check) if check.name == name));
        self.facts.act(format!("Delete the rule \"{name}\""), Vec::new(), ids);
        Ok(())
    }

    fn checks_of_rule(&self, name: &str) -> Result<Vec<&Check>> {
        let rule = self.facts.rules().into_iter().find(|rule| rule[0].1.name == name);
        let checks = rule.ok_or_else(|| Error::not_found("rule"))?;
        Ok(checks.into_iter().map(|(_, check)| check).filter(|c| c.orphan.is_none()).collect())
    }

    pub fn keep_counterexample(&mut self, request: &CounterexampleRequest) -> Result<()> {
        let inputs: Arc<[Input]> = self.inputs(&request.inputs)?;
        let by = Some(self.signature());
        let test = |check: &Check| {
            let (inputs, by) = (inputs.clone(), by.clone());
            Check { inputs, by, rule: false, is_extension: false, ..check.clone() }
        };
        let mut tests: Vec<Check> =
            self.checks_of_rule(&request.rule)?.into_iter().map(test).collect();
        let (mut runner, is_short) = (Runner::new(&self.model), tests.len() <= CELLS_KEPT);
        if !tests.iter().any(|test| runner.run(test).failed()) {
            return Err(Error::invalid("These inputs no longer break the rule."));
        }
        let is_known = |test: &Check| {
            self.facts
                .checks()
                .any(|(_, c)| c.cell == test.cell && c.name == test.name && c.runs_with(test))
        };
        tests.retain(|test| is_short || runner.run(test).failed());
        tests.truncate(CELLS_KEPT);
        let facts = tests.into_iter().filter(|test| !is_known(test)).map(Fact::Check).collect();
        drop(runner);
        self.facts.act(format!("Keep a counterexample to \"{}\"", request.rule), facts, Vec::new());
        Ok(())
    }
}

fn hull(offer: &Offer) -> Option<Area> {
    offer.cells.iter().copied().map(Area::from).reduce(Area::hull)
}

fn offered_checks(offer: &Offer) -> Vec<Check> {
    let check =
        |&cell: &Cell| Check::new(String::new(), cell, offer.expectation.clone(), [].into());
    offer.cells.iter().map(check).collect()
}
