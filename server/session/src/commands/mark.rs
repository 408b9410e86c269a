//! Ticks and crosses.

use std::collections::BTreeSet;
use std::sync::Arc;

use crossfoot_analysis::suite::{Expectation, Runner};
use crossfoot_workbook::{Area, Cell, Value};

use crate::english::counted;
use crate::error::{Error, ProblemCode, Result};
use crate::facts::{Check, Clock, Fact, FactId, Input, NamedCell};
use crate::input::typed::figure;
use crate::live::Session;
use crate::present::words;
use crate::stored;
use crate::wire::{self, Host, MarkRequest, Readings, Tone, Typed, Verdict, convert};

/// The ways to read what was typed as the right value of a cell.
pub fn readings(session: &Session, typed: &Typed) -> Result<Readings> {
    let cell = convert::cell(session.book(), &typed.cell)?;
    Ok(Readings {
        readings: figure::readings(&session.model, cell, session.locale(), &typed.text)?,
    })
}

pub fn mark(session: &mut Session, request: &MarkRequest) -> Result<()> {
    let book = session.book();
    let areas: Vec<Area> =
        request.areas.iter().map(|area| convert::area(book, area)).collect::<Result<_>>()?;
    let expected = request.expected.as_ref().map(convert::expectation).transpose()?;
    let inputs = super::posted_inputs(session, &request.inputs)?;
    let mut cells: BTreeSet<Cell> = match areas[..] {
        [area] if area.is_cell() => [area.first()].into(),
        _ => areas.iter().flat_map(|&area| session.model.computed().within(area)).collect(),
    };
    let title = match (&areas[..], cells.len()) {
        ([area], _) => book.describe(*area),
        (_, count) => counted(count, "cell"),
    };
    if expected.is_some() && (cells.len() != 1 || request.verdict != Verdict::Wrong) {
        return Err(Error::invalid("An expected value goes with one cell that is marked wrong."));
    }
    if request.verdict == Verdict::Clear {
        let is_selected = |cell| areas.iter().any(|area| area.contains(cell));
        let cleared = [
            marks_under(session, &inputs, is_selected),
            answers_under(session, request, &inputs, is_selected),
        ]
        .concat();
        session.facts.act(format!("Clear the marks of {title}"), Vec::new(), cleared);
        return Ok(());
    }
    if cells.is_empty() {
        return Err(Error::invalid("There is no formula in the selection."));
    }
    let crossed = spare_crosses(session, &mut cells, &inputs)?;
    let checks = judge(session, request, &cells, &inputs, &title, expected)?;
    for (count, why) in [
        (cells.len() - checks.len(), "that Crossfoot cannot compute"),
        (crossed, "that you have marked wrong. Select one alone to change its mark"),
    ] {
        if count > 0 {
            session.notify(
                Tone::Warning,
                format!("Left as before: {} {why}.", counted(count, "cell")),
                None,
            );
        }
    }
    let is_met = |check: &Check| {
        check.inputs.is_empty()
            && check.expectation.judge(check.cell, |cell| session.model.value(cell)) == Some(true)
    };
    if request.expected.is_some() && checks.iter().all(is_met) {
        let sentence =
            format!("{title} is within that already, so this is kept as a test that passes.");
        session.notify(Tone::Info, sentence, None);
    }
    // A cell that could not be judged keeps the mark that it had.
    let judged: BTreeSet<Cell> = checks.iter().map(|check| check.cell).collect();
    let is_judged = |cell| judged.contains(&cell);
    let superseded = [
        marks_under(session, &inputs, is_judged),
        answers_under(session, request, &inputs, is_judged),
    ]
    .concat();
    let word = if request.verdict == Verdict::Right { "right" } else { "wrong" };
    let checks = checks.into_iter().map(Fact::Check).collect();
    session.facts.act(format!("Mark {title} as {word}"), checks, superseded);
    Ok(())
}

/// A mark on a whole range does not overrule a cross in it, nor the figure that came with that.
/// Returns how many cells were taken out.
fn spare_crosses(session: &Session, cells: &mut BTreeSet<Cell>, inputs: &[Input]) -> Result<usize> {
    let count = cells.len();
    if count > 1 {
        let is_cross = |(id, check): &(FactId, &Check)| {
            !check.rule && session.verdicts().of(*id).failed() && check.inputs[..] == *inputs
        };
        session
            .facts
            .checks()
            .filter(is_cross)
            .for_each(|(_, check)| _ = cells.remove(&check.cell));
    }
    match cells.len() {
        0 => Err(Error::invalid(
            "These cells are all marked wrong. Select one alone to change its mark.",
        )),
        left => Ok(count - left),
    }
}

/// The marks of the selected cells that were made under these inputs. A written test is no mark.
pub(super) fn marks_under(
    session: &Session,
    inputs: &[Input],
    is_selected: impl Fn(Cell) -> bool,
) -> Vec<FactId> {
    let is_wanted = |check: &Check| {
        !check.rule
            && check.named.is_none()
            && check.orphan.is_none()
            && is_selected(check.cell)
            && check.inputs[..] == *inputs
    };
    session.facts.checks().filter(|(_, check)| is_wanted(check)).map(|(id, _)| id).collect()
}

/// The earlier answers to the step that the request answers, if it does.
fn answers_under(
    session: &Session,
    request: &MarkRequest,
    inputs: &[Input],
    is_selected: impl Fn(Cell) -> bool,
) -> Vec<FactId> {
    let is_answer = |check: &Check| {
        request.step
            && check.named.is_some()
            && check.by.is_some()
            && is_selected(check.cell)
            && check.inputs[..] == *inputs
    };
    session
        .facts
        .checks()
        .filter(|(_, check)| check.orphan.is_none() && is_answer(check))
        .map(|(id, _)| id)
        .collect()
}

/// A check for each cell that can be computed under the inputs.
fn judge(
    session: &Session,
    request: &MarkRequest,
    cells: &BTreeSet<Cell>,
    inputs: &Arc<[Input]>,
    name: &str,
    expected: Option<Expectation>,
) -> Result<Vec<Check>> {
    let (book, by) = (session.book(), Some(session.signature()));
    let held = request.inputs.iter().map(|input| Ok(NamedCell(convert::cell(book, &input.cell)?)));
    let held: BTreeSet<NamedCell> = held.collect::<Result<_>>()?;
    let unjudged = Check {
        by,
        named: (request.step && !held.is_empty()).then(|| held.into_iter().collect()),
        ..Check::new(name.to_owned(), Cell::default(), Expectation::NoError, inputs.clone())
    };
    let mut runner = Runner::new(&session.model);
    let view = runner.view_of(cells.iter().copied(), &unjudged.setting());
    ensure_seen(session, &request.seen, |cell| view.value(cell).filter(|_| cells.contains(&cell)))?;
    let check = |(cell, actual): (Cell, &Value)| {
        let expectation = match &expected {
            Some(expected @ Expectation::Equals { .. }) if expected.is_met(actual, None) => {
                let (title, shown) = (book.describe(cell), words::display(book, cell, actual));
                let message = format!(
                    "{title} already is that: it shows {}. If that is right, tick it.",
                    shown.trim()
                );
                return Err(Error::invalid(message));
            }
            Some(expected) => expected.clone(),
            None => expectation(request.verdict, actual.clone())?,
        };
        let clock =
            session.derived.survey.volatile.contains(cell).then(|| Clock(session.model.pins()));
        Ok(Check { cell, expectation, clock, ..unjudged.clone() })
    };
    let known = cells.iter().filter_map(|&cell| Some((cell, view.value(cell)?)));
    let checks = known.map(check).collect::<Result<Vec<_>>>()?;
    match checks.is_empty() {
        true => Err(Error::invalid("Crossfoot does not know this value, so it cannot be marked.")),
        false => Ok(checks),
    }
}

/// A mark is about the value that the user saw, so it is stored only if the cell still has that.
fn ensure_seen<'v>(
    session: &Session,
    seen: &[wire::Input],
    now: impl Fn(Cell) -> Option<&'v Value>,
) -> Result<()> {
    let book = session.book();
    for input in seen {
        let (cell, saw) = (convert::cell(book, &input.cell)?, stored::value(&input.value)?);
        let is_empty = |value: &Value| value.is_blank() || value.as_text() == Some("");
        // Excel has its own clock and random numbers, and names its errors in its own language.
        let is_excels_own = |value: &Value| {
            session.header.host == Host::Excel
                && (session.derived.survey.volatile.contains(cell)
                    || value.as_error().is_some()
                        && saw.as_text().is_some_and(|text| text.starts_with('#')))
        };
        let differs = |value: &&Value| {
            !(value.agrees_with(&saw) || is_empty(value) && is_empty(&saw) || is_excels_own(value))
        };
        if let Some(value) = now(cell).filter(differs) {
            let (is, was) = words::contrast(book, cell, value, &saw);
            let message = format!(
                "{} is {} now, and no longer {}. Nothing was marked: look again.",
                book.describe(cell),
                is.trim(),
                was.trim()
            );
            return Err(Error::new(ProblemCode::CellChanged, message));
        }
    }
    Ok(())
}

fn expectation(verdict: Verdict, actual: Value) -> Result<Expectation> {
    match (verdict, actual) {
        (Verdict::Right, actual) => Ok(Expectation::exactly(actual)),
        (Verdict::TooLow, Value::Number(now)) => Ok(Expectation::Above(now)),
        (Verdict::TooHigh, Value::Number(now)) => Ok(Expectation::Below(now)),
        (Verdict::TooLow | Verdict::TooHigh, _) => {
            Err(Error::invalid("Only a number can be too low or too high."))
        }
        (_, Value::Error(_)) => Ok(Expectation::NoError),
        (_, actual) => Ok(Expectation::Not(actual)),
    }
}
