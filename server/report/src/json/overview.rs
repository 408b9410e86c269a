//! The `--json` of `overview`, the headlines of every command, and several workbooks at once.

use crossfoot_session::commands::books::Book;
use crossfoot_session::wire::{Figure, Headlines, Overview, TestState};
use serde::Serialize;
use serde_json::{Value as Json, json};

use super::list;

fn figure(Figure { cell, value }: &Figure) -> Json {
    json!({"cell": cell.address, "label": cell.label, "value": value.as_ref().map(|shown| &shown.value)})
}

fn with(mut entry: Json, key: &str, value: impl Serialize) -> Json {
    entry[key] = json!(value);
    entry
}

pub(super) fn headlines(headlines: &Headlines) -> Json {
    list(&headlines.figures, |it| with(figure(it), "named", headlines.named))
}

/// A command's report, with the headlines before it if there are any.
pub fn led_by<'a>(leading: &Headlines, report: &'a impl Serialize) -> impl Serialize + 'a {
    #[derive(Serialize)]
    struct Led<'a, T> {
        #[serde(skip_serializing_if = "Option::is_none")]
        headlines: Option<Json>,
        #[serde(flatten)]
        report: &'a T,
    }
    Led { headlines: (!leading.figures.is_empty()).then(|| headlines(leading)), report }
}

pub fn overview(found: &Overview) -> Json {
    let drivers = found
        .tornadoes
        .iter()
        .flat_map(|chart| chart.drivers.iter().map(move |driver| (&chart.headline, driver)));
    json!({
        "headlines": headlines(&found.headlines),
        "outputs": list(found.headlines.figures.iter().chain(&found.outputs), figure),
        "inputs": list(&found.inputs, |input| with(with(figure(&input.first), "label", &input.label), "cells", &input.address)),
        "more_inputs": found.more_inputs,
        "checks": list(&found.checks, |check| {
            with(with(figure(&check.figure), "passed", check.state == TestState::Passed), "sentence", &check.sentence)
        }),
        "sheets": list(&found.sheets, |sheet| {
            json!({"name": sheet.name, "formulas": sheet.formulas, "reads": list(&sheet.reads, |link| json!(link.name))})
        }),
        "drivers": list(drivers, |(headline, driver)| {
            json!({"output": headline.cell.address, "input": driver.input.first.cell.address, "cells": driver.input.address,
                "effect": driver.raised.amount, "effect_if_lower": driver.lowered.amount})
        }),
    })
}

/// `report` gives the usual fields of one workbook.
pub fn books<T>(books: &[Book<T>], report: impl Fn(&T) -> Json) -> Json {
    let entry = |book: &Book<T>| match &book.outcome {
        Err(why) => json!({"path": book.path, "error": why}),
        Ok((found, concern)) => {
            let mut entry = json!({
                "path": book.path, "summary": concern.sentence(), "errors": concern.errors,
                "failing_check_cells": concern.broken_checks.len(), "at_stake": concern.at_stake.as_ref().map(|stake| stake.0),
            });
            if let (Some(entry), Json::Object(usual)) = (entry.as_object_mut(), report(found)) {
                entry.extend(usual);
            }
            entry
        }
    };
    json!({"books": list(books, entry)})
}
