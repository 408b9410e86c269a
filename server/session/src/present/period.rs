//! How the workbook differs from what it was in the period before, or when it was signed off.

use std::time::Duration;

use crossfoot_analysis::Progress;
use crossfoot_analysis::diff::compare::Comparison;
use crossfoot_analysis::diff::{Differences, MissingRow};
use crossfoot_calc::Model;
use crossfoot_workbook::{Cell, Value, Workbook};

use super::{comparison, words};
use crate::error::Result;
use crate::facts::SignOff;
use crate::formats::copy;
use crate::live::Session;
use crate::stored::recorded::{self, Recorded, Table};
use crate::wire::{self, LaterChange, Movement, PeriodComparison};

const LISTED: usize = 100;
/// The pane waits for its answer, and the session with it.
pub const TIME_IN_PANE: Duration = Duration::from_secs(30);

/// A recorded workbook, ready to be calculated beside the one that it has become.
pub fn restored(workbook: &Recorded, tables: &[Table], now: &Workbook) -> Result<Workbook> {
    let mut old = workbook.workbook()?;
    recorded::restore_tables(&mut old, tables, now);
    // These are not recorded. Hidden rows that change a result show as a step that was not traced.
    old.settings = now.settings.clone();
    old.settings.stale_because = None;
    for sheet in &mut old.sheets {
        if let Some(id) = now.sheet_id(&sheet.name) {
            sheet.hidden_rows.clone_from(&now.sheets[id as usize].hidden_rows);
        }
    }
    Ok(old)
}

pub fn as_signed(signed: &SignOff, now: &Model) -> Result<Model> {
    Ok(Model::new(restored(&signed.workbook, &signed.tables, now.workbook())?, now.pins()))
}

/// The workbook of the last period that was recorded, or else of the last sign-off, and what to call it.
pub fn before(session: &Session) -> Result<Option<(Model, String)>> {
    let period = session.facts.period().map(|it| (&it.ended, &it.workbook, &it.tables));
    let signed = session.facts.sign_off().map(|it| (&it.by, &it.workbook, &it.tables));
    let Some((ended, workbook, tables)) = period.or(signed) else { return Ok(None) };
    let model = Model::new(restored(workbook, tables, session.book())?, session.model.pins());
    Ok(Some((model, format!("the workbook as it was on {}", ended.moment()))))
}

/// With a bridge for each headline. Also says of each change whether it is one of logic.
pub fn traced(
    session: &Session,
    old: &Model,
    progress: &Progress,
) -> (wire::Comparison, Vec<bool>) {
    let mut found = Comparison::between(old, &session.model);
    let bridges = found.bridges(&session.headlines(), progress);
    let worded = wire::Comparison {
        cut_short: progress.should_stop(),
        ..comparison::worded(&found, &bridges, "", 0)
    };
    (worded, found.differences.iter().map(|it| it.changes_logic).collect())
}

/// `earlier` is what to call the `old` workbook.
pub fn comparison(
    session: &Session,
    old: &Model,
    earlier: &str,
    progress: &Progress,
) -> PeriodComparison {
    let (model, book) = (&*session.model, session.book());
    let (wire::Comparison { bridges, changes, cut_short, .. }, is_logic) =
        traced(session, old, progress);
    let logic: Vec<_> = changes.iter().zip(is_logic).filter(|it| it.1).map(|it| it.0).collect();
    let found = Differences::between(copy::with_results(old), model);
    let key =
        |cell, value: Option<&Value>| words::display(book, cell, value.unwrap_or(&Value::Blank));
    let new_row = |&cell: &Cell| words::remark(book, cell, key(cell, model.value(cell)));
    let missing_row =
        |row: &MissingRow| format!("{}, on {}", key(row.like, Some(&row.key)), row.sheet);
    PeriodComparison {
        sentence: format!("Compared with {earlier}."),
        new_rows: found.new_rows.iter().take(LISTED).map(new_row).collect(),
        more_new_rows: found.new_rows.len().saturating_sub(LISTED),
        missing_rows: found.missing_rows.iter().take(LISTED).map(missing_row).collect(),
        more_missing_rows: found.missing_rows.len().saturating_sub(LISTED),
        movements: found
            .movements
            .iter()
            .map(|it| words::movement(book, it.cell, Some(&it.from.into()), Some(&it.to.into())))
            .collect(),
        formula_changes: logic.iter().take(LISTED).map(|it| it.sentence.clone()).collect(),
        more_formula_changes: logic.len().saturating_sub(LISTED),
        logic_changes: logic.into_iter().take(LISTED).cloned().collect(),
        bridges,
        changes,
        cut_short,
    }
}

/// Each change since `old`, with what it does to the headlines.
pub fn changes_since(session: &Session, old: &Model) -> Vec<LaterChange> {
    let (found, _) = traced(session, old, &Progress::with_time_limit(TIME_IN_PANE));
    let headlines = session.headlines();
    let effect = |number: usize| {
        let moved = found.bridges.iter().zip(&headlines).filter_map(|(bridge, &cell)| {
            let amount = bridge.steps.iter().find(|step| step.change == number)?.amount;
            let by =
                words::movement(session.book(), cell, Some(&0.0.into()), Some(&amount.into())).by;
            Some(format!(
                "{}{}",
                bridge.cell.title,
                by.map(|by| format!(" by {by}")).unwrap_or_default()
            ))
        });
        match moved.collect::<Vec<_>>().join("; ") {
            _ if found.cut_short || headlines.is_empty() => None,
            all if all.is_empty() => Some("It moves no headline.".to_owned()),
            all => Some(format!("It moves {all}.")),
        }
    };
    let later = |(number, it): (usize, &wire::VersionChange)| LaterChange {
        sentence: it.sentence.clone(),
        cell: it.cell.clone(),
        effect: effect(number),
    };
    found.changes.iter().enumerate().map(later).collect()
}

/// "Total (B9) went from 1,050 to 150."
pub fn went(Movement { cell, from, to, .. }: Movement) -> String {
    format!("{} went from {} to {}.", cell.title, from.trim(), to.trim())
}
