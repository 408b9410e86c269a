//! How far testing has come, and what to do next.

use crossfoot_calc::CellSet;
use crossfoot_workbook::Cell;

use super::words::{self, level, tested};
use crate::facts::{Check, TestState};
use crate::live::Session;
use crate::wire::{NextAction, NextStep, SheetSummary, Summary, Tally, Trial};

/// Of the tests, rules and invariants.
fn tally(session: &Session) -> Tally {
    let checks = session.verdicts().0.values().map(|verdict| verdict.state);
    Tally::of(checks.chain(session.derived.invariants.states()))
}

pub fn summary(session: &Session) -> Summary {
    let computed = session.model.computed();
    let checked = |wanted: fn(&Check) -> bool| {
        let passing = session
            .facts
            .vouchers()
            .filter(|&(id, check)| session.verdicts().of(id).passed() && wanted(check));
        let cells = passing.flat_map(|(_, check)| check.cells());
        cells.filter(|&cell| computed.contains(cell)).collect::<CellSet>().len() as u64
    };
    let figures = checked(|check| check.inputs.is_empty());
    Summary {
        checked: level(checked(|_| true), computed.len() as u64, "formula", "checked directly"),
        figures: level(figures, computed.len() as u64, "figure", "checked with this data"),
        tested: tested(session.coverage().counts()),
        caught: session.derived.jobs.caught.clone(),
        sheets: sheets(session),
        tally: tally(session),
        tests: session.facts.checks().count(),
        failing: session.verdicts().count(TestState::Failed)
            + session.verdicts().count(TestState::Unknown),
        orphaned: session.verdicts().count(TestState::Orphaned),
        broken: session.derived.invariants.broken(),
        opaque: session.model.opaque_count(),
        next: next_step(session),
        undo: session.facts.actions().next().map(|(_, action)| action.label.clone()),
        redo: session.redoable().map(|action| action.label.clone()),
        trial: trial(session),
    }
}

fn sheets(session: &Session) -> Vec<SheetSummary> {
    let mut formulas = vec![0; session.derived.survey.extents.len()];
    for area in session.coverage().graph().regions().flat_map(|(_, region)| region.areas()) {
        formulas[area.sheet as usize] += area.cell_count() as usize;
    }
    let sheets =
        session.book().sheet_ids().zip(&session.book().sheets).zip(&session.derived.survey.extents);
    sheets
        .map(|((id, sheet), extent)| SheetSummary {
            name: sheet.name.clone(),
            hidden: sheet.hidden,
            rows: extent.map_or(0, |area| area.rows()),
            columns: extent.map_or(0, |area| area.cols()),
            formulas: formulas[id as usize],
            tested: (formulas[id as usize] > 0).then(|| tested(session.coverage().of_sheet(id))),
        })
        .collect()
}

fn next_step(session: &Session) -> NextStep {
    let book = session.book();
    let step = |action, sentence: &str, cell: Option<Cell>| NextStep {
        action,
        sentence: sentence.to_owned(),
        cell: cell.map(|cell| words::place(book, cell)),
    };
    if let Some((_, check)) =
        session.facts.checks().find(|&(id, _)| session.verdicts().of(id).failed())
    {
        let sentence = format!("{} is wrong. Find out why.", book.describe(check.cell));
        return step(NextAction::Repair, &sentence, Some(check.cell));
    }
    if let Some((_, invariant, outcome)) =
        session.derived.invariants.iter(&session.facts).find(|w| !w.2.breaches.is_empty())
    {
        let sentence =
            format!("This no longer holds: {} Find out why.", invariant.sentence(&session.model));
        return step(NextAction::Repair, &sentence, Some(outcome.breaches[0]));
    }
    let counts = session.coverage().counts();
    if counts.total == 0 {
        return step(NextAction::Done, "This workbook has no formulas to test.", None);
    }
    let candidate = session.coverage().next_to_check(&session.model);
    if let Some((cell, value)) =
        candidate.and_then(|(cell, _)| Some((cell, session.model.value(cell)?)))
    {
        let sentence =
            format!("Is {} right for {}?", words::display(book, cell, value), book.describe(cell));
        return step(NextAction::Check, &sentence, Some(cell));
    }
    let (action, sentence) = match &session.derived.jobs.caught {
        _ if counts.open() > 0 => {
            (NextAction::Generate, "The paths that are left need other inputs.")
        }
        _ if tally(session).not_run > 0 => (
            NextAction::Done,
            "Every path is tested, but some checks could not run. See the results.",
        ),
        None => (NextAction::Mutate, "Every path is tested. Would your checks notice a fault?"),
        Some(caught) if caught.done < caught.total => {
            (NextAction::Done, "Every path is tested, though some faults would go unnoticed.")
        }
        Some(_) => (NextAction::Done, "Every path is tested, and every seeded fault is caught."),
    };
    step(action, sentence, None)
}

fn trial(session: &Session) -> Option<Trial> {
    let originals = session.facts.originals();
    let originals: Vec<_> =
        originals.map(|i| words::input(&session.model, i.cell, &i.value)).collect();
    let sentence = match &originals[..] {
        [] => return None,
        [only] => format!("{} holds a trial value. Yours was {}.", only.cell.title, only.text),
        all => format!("{} cells hold trial values. Yours are recorded.", all.len()),
    };
    Some(Trial { sentence, originals })
}
