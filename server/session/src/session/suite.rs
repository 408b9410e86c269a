//! The stored tests: listing, renaming and deleting them, and the tests file.

use std::ops::Range;
use std::sync::Arc;

use crossfoot_analysis::suite::Expectation;
use crossfoot_workbook::{Cell, Value};
use rustc_hash::FxHashMap;

use super::Session;
use crate::facts::{Check, Fact, FactId, Input, Response};
use crate::rules::gap;
use crate::wire::{TestChange, TestEntry, TestList, TestState, Tone};
use crate::{Error, Result, convert, follow, tests_file, words};

/// How many of a test's inputs its entry spells out.
const INPUTS_LISTED: usize = 8;

impl Session {
    /// Those that need attention first, then the latest.
    pub fn tests(&self, page: Range<usize>) -> TestList {
        // A rule that holds is one line among the rules, however many cells it covers.
        let is_listed =
            |&(id, check): &(FactId, &Check)| !check.rule || !self.verdicts.of(id).passed();
        let mut checks: Vec<_> = self.facts.checks().filter(is_listed).collect();
        checks.sort_by_key(|&(id, _)| (self.verdicts.of(id).state, std::cmp::Reverse(id)));
        let tests = checks.iter().take(page.end).skip(page.start);
        TestList {
            total: checks.len(),
            tests: tests.map(|&(id, check)| self.entry(id, check)).collect(),
        }
    }

    pub(super) fn entry(&self, id: FactId, check: &Check) -> TestEntry {
        let (book, verdict) = (self.book(), self.verdicts.of(id));
        let (actual, expected) = self.wording(check, verdict.actual.as_ref());
        let cell = check.orphan.is_none().then(|| words::place(book, check.cell));
        let title = cell.as_ref().map_or("", |place| &place.title);
        let trial = check.as_trend().zip(verdict.trial.as_deref());
        let trial = trial.map(|(trend, trial)| gap::trial(book, &trend, trial));
        let sentence = match (&check.orphan, verdict.state, &check.expectation) {
            (Some(orphan), ..) => format!("{} {expected}, but {}.", orphan.was, orphan.why),
            (_, TestState::Unknown, _) => {
                format!("{title} cannot be computed: {}.", self.why_unknown(check))
            }
            _ if trial.is_some() => trial.unwrap_or_default() + ".",
            (_, TestState::Failed, Expectation::Not(_)) => {
                format!("{title} is {actual}, which was marked wrong.")
            }
            (_, TestState::Failed, _) => format!("{title} is {actual} but {expected}."),
            (.., expectation) if expectation.vouches() => {
                format!("{title} is {actual}, as expected.")
            }
            _ => format!("{title} is {actual}. All that is known is that it {expected}."),
        };
        let inputs = check.inputs.iter().take(INPUTS_LISTED);
        TestEntry {
            id,
            name: check.name.clone(),
            state: verdict.state,
            cell,
            expected,
            actual: verdict.actual.as_ref().map(|value| words::shown(book, check.cell, value)),
            sentence,
            inputs: inputs
                .map(|input| words::input(&self.model, input.cell, &input.value))
                .collect(),
            more_inputs: check.inputs.len().saturating_sub(INPUTS_LISTED),
            note: check.note.clone(),
            by: check.by.as_ref().map(ToString::to_string),
            tolerance: check.tolerance(),
            rule: check.rule,
        }
    }

    /// The actual value, and `should be …`.
    fn wording(&self, check: &Check, actual: Option<&Value>) -> (String, String) {
        let (book, actual) = (self.book(), actual.unwrap_or(&Value::Blank));
        // An orphan's cell, and so its format, is gone.
        let cell = if check.orphan.is_some() { Cell::new(u32::MAX, 0, 0) } else { check.cell };
        let show = |value: &Value| words::display(book, cell, value);
        let number = |number: &f64| show(&(*number).into());
        if let Some(Response { input, direction }) = check.response {
            let input =
                if check.orphan.is_some() { "an input".to_owned() } else { book.describe(input) };
            return (show(actual), format!("should {} when {input} rises", direction.verb()));
        }
        let wanted = match &check.expectation {
            Expectation::Equals { value, .. } if !check.expectation.is_met(actual, None) => {
                let (actual, wanted) = words::contrast(book, cell, actual, value);
                return (actual, format!("should be {wanted}"));
            }
            Expectation::Equals { value, .. } => format!("be {}", show(value)),
            Expectation::Between { min: Some(min), max: Some(max) } => {
                format!("be between {} and {}", number(min), number(max))
            }
            Expectation::Between { min: Some(min), .. } => format!("be at least {}", number(min)),
            Expectation::Between { max, .. } => {
                format!("be at most {}", number(&max.unwrap_or_default()))
            }
            Expectation::Above(limit) => format!("be more than {}", number(limit)),
            Expectation::Below(limit) => format!("be less than {}", number(limit)),
            Expectation::SameAs { .. } if check.orphan.is_some() => "equal another cell".to_owned(),
            Expectation::SameAs { cell, .. } => format!("equal {}", book.describe(*cell)),
            Expectation::NoError => "not be an error".to_owned(),
            Expectation::Not(value) => format!("not be {}", show(value)),
        };
        (show(actual), format!("should {wanted}"))
    }

    fn why_unknown(&self, check: &Check) -> String {
        let cone = self.model.upstream(check.cells());
        let causes = self.model.opaque_cells().into_iter().filter(|(cell, _)| cone.contains(*cell));
        let cause = causes.min_by_key(|(_, why)| **why == crossfoot_calc::Opaque::RestsOnUnknown);
        match cause {
            Some((cell, why)) if cell == check.cell => why.to_string(),
            Some((cell, why)) => format!("it rests on {}, and {why}", self.book().describe(cell)),
            None => {
                "under these inputs it needs something that Crossfoot cannot calculate".to_owned()
            }
        }
    }

    pub fn change_test(&mut self, id: u64, change: TestChange) -> Result<()> {
        let mut check = self.facts.check(id).ok_or_else(|| Error::not_found("test"))?.clone();
        let mut label = format!("Rename \"{}\"", check.name);
        if let Some(at) = &change.cell {
            if check.orphan.take().is_none() {
                return Err(Error::invalid(
                    "Only a test that has lost its cell can be attached to another.",
                ));
            }
            if check.partner().is_some() {
                return Err(Error::invalid(
                    "This test compared two cells. Write it again in the tests file.",
                ));
            }
            check.cell = convert::cell(self.book(), at)?;
            label = format!("Attach a test to {}", self.book().describe(check.cell));
        }
        match change.name.as_deref().map(str::trim) {
            Some("") => return Err(Error::invalid("A test needs a name.")),
            Some(name) => check.name = name.to_owned(),
            None => {}
        }
        if let Some(note) = change.note.as_deref().map(str::trim) {
            check.note = (!note.is_empty()).then(|| note.to_owned());
            label = format!("Note on \"{}\"", check.name);
        }
        if change.tolerance.is_some() {
            match &mut check.expectation {
                Expectation::Equals { value: Value::Number(_), tolerance }
                | Expectation::SameAs { tolerance, .. } => {
                    *tolerance = convert::tolerance(change.tolerance)?
                }
                _ => {
                    return Err(Error::invalid(
                        "Only a test that expects a number has a tolerance.",
                    ));
                }
            }
            check.by = Some(self.signature());
            label = format!("Set the tolerance of \"{}\"", check.name);
        }
        if self.facts.check(id) != Some(&check) {
            self.facts.act(label, vec![Fact::Check(check)], vec![id]);
        }
        Ok(())
    }

    pub fn delete_test(&mut self, id: u64) -> Result<()> {
        let check = self.facts.check(id).ok_or_else(|| Error::not_found("test"))?;
        self.facts.act(format!("Delete \"{}\"", check.name), Vec::new(), vec![id]);
        Ok(())
    }

    pub fn export(&self) -> Result<String> {
        let facts = self.facts.iter().map(|(_, fact)| fact);
        tests_file::write(facts, self.book(), |cells| self.model.inputs_of(cells.iter().copied()))
    }

    /// A tests file without inputs, expected values or the labels around them.
    pub fn export_rules(&self) -> Result<String> {
        let rules = self.facts.checks().map(|(_, check)| check);
        tests_file::write_rules(
            rules.filter(|check| check.rule && check.orphan.is_none()),
            self.book(),
        )
    }

    /// Adds what a tests file holds and the session does not.
    pub fn import(&mut self, bytes: &[u8]) -> Result<()> {
        let (mut facts, note) =
            self.read_tests(bytes).map_err(|error| error.at("The tests file cannot be used"))?;
        follow::narrow_inputs(&mut facts, &self.model);
        note.into_iter().for_each(|note| self.notify(Tone::Info, note, None));
        let home =
            |fact: &Fact| if let Fact::Check(check) = fact { Some(check.cell) } else { None };
        let own = self.facts_as_imported();
        let mut known: FxHashMap<_, Vec<&Fact>> = FxHashMap::default();
        own.iter().for_each(|fact| known.entry(home(fact)).or_default().push(fact));
        facts.retain(|fact| !known.get(&home(fact)).is_some_and(|known| known.contains(&fact)));
        self.drop_older_sign_off(&mut facts);
        let tests = facts.iter().filter(|fact| home(fact).is_some()).count();
        self.notify(Tone::Info, format!("Imported {}.", words::counted(tests, "new test")), None);
        self.facts.act("Import tests".to_owned(), facts, Vec::new());
        Ok(())
    }

    /// The session's facts, without the differences that a tests file does not keep.
    fn facts_as_imported(&self) -> Vec<Fact> {
        let plain = |(_, fact): (FactId, &Fact)| match fact {
            Fact::Check(check) => Fact::Check(Check { is_extension: false, ..check.clone() }),
            other => other.clone(),
        };
        let mut facts: Vec<Fact> = self.facts.iter().map(plain).collect();
        self.keep_differing_inputs(&mut facts);
        facts
    }

    /// The facts of a tests file, each check with only the inputs that differ from the sheet's;
    /// and what to tell the user if the layout has changed since the file was exported.
    pub(super) fn read_tests(&self, bytes: &[u8]) -> Result<(Vec<Fact>, Option<String>)> {
        let (mut facts, followed) = tests_file::read(bytes, &self.model)?;
        let note = (followed > 0).then(|| {
            let tests = words::counted(followed, "test");
            format!("The layout has changed since the export. {tests} went by the labels instead.")
        });
        self.keep_differing_inputs(&mut facts);
        Ok((facts, note))
    }

    /// Leaves each check the inputs that differ from the sheet's, in reading order.
    fn keep_differing_inputs(&self, facts: &mut [Fact]) {
        let (mut listed, mut differing) = (Arc::<[Input]>::default(), Arc::<[Input]>::default());
        for fact in facts {
            let Fact::Check(check) = fact else { continue };
            if !Arc::ptr_eq(&listed, &check.inputs) {
                listed = check.inputs.clone();
                let mut inputs: Vec<_> =
                    listed.iter().filter(|i| i.differs_from(&self.model)).cloned().collect();
                inputs.sort_by_key(|input| input.cell);
                differing = inputs.into();
            }
            check.inputs = differing.clone();
        }
    }
}
