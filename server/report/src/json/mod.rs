//! The commands' `--json`. Scripts rely on these fields: add to them, but never rename one.

mod audit;
mod diff;
mod overview;

use crossfoot_session::commands::calc::Calculation;
use crossfoot_session::commands::debug::Diagnosis;
use crossfoot_session::commands::generate::Generation;
use crossfoot_session::commands::mutate::{MutationRun, Survivor};
use crossfoot_session::commands::test::{Counts, TestRun};
use crossfoot_session::wire::{
    Case, CaseState, CellValue, ChangedInput, Content, DefinitionChange, Explanation, Fix, Level,
    Movement, Remark, TestEntry, TestState,
};
use serde::{Serialize, Serializer};
use serde_json::{Value as Json, json};

pub use audit::{audit, baseline, baseline_check};
pub use diff::diff;
pub use overview::{books, led_by, overview};

pub(crate) fn list<T>(items: impl IntoIterator<Item = T>, entry: impl FnMut(T) -> Json) -> Json {
    items.into_iter().map(entry).collect()
}

fn inputs(inputs: &[ChangedInput]) -> Json {
    inputs.iter().map(|input| (&input.cell.address, json!(input.value))).collect()
}

fn content(content: &Content) -> Json {
    content.formula.as_ref().map_or_else(|| json!(content.value), |formula| json!(formula))
}

fn moves(moves: &[Movement]) -> Json {
    list(moves, |m| json!({"cell": m.cell.address, "from": m.from, "to": m.to}))
}

fn remarks(remarks: &[Remark], key: &str) -> Json {
    list(remarks, |remark| json!({"cell": remark.cell.address, key: remark.sentence}))
}

fn coverage(Counts { total, exercised, observed, infeasible, waived }: Counts) -> Json {
    json!({"total": total, "exercised": exercised, "observed": observed,
           "infeasible": infeasible, "waived": waived})
}

fn level(level: &Level) -> Json {
    json!({"done": level.done, "total": level.total, "percent": level.percent})
}

fn cases(cases: &[Case], state: CaseState) -> Json {
    list(cases.iter().filter(|case| case.state == state), |case| {
        json!({"cell": case.cell.address, "case": case.key, "sentence": case.sentence,
               "reason": case.reason})
    })
}

/// Streams `cells`, of which there may be a million.
pub fn calculation(result: &Calculation) -> impl Serialize {
    #[derive(Serialize)]
    struct Report<'a> {
        #[serde(serialize_with = "as_object")]
        cells: &'a [(String, CellValue)],
        mismatches: Json,
        unsupported: Json,
        note: &'a Option<String>,
        #[serde(skip_serializing_if = "Option::is_none")]
        moves: Option<Json>,
    }
    fn as_object<S: Serializer>(cells: &[(String, CellValue)], to: S) -> Result<S::Ok, S::Error> {
        to.collect_map(cells.iter().map(|(address, value)| (address, value)))
    }
    let mismatches = list(
        &result.mismatches,
        |m| json!({"cell": m.cell.address, "saved": m.saved.value, "computed": m.computed.value}),
    );
    let unsupported = remarks(&result.unsupported, "reason");
    Report {
        cells: &result.cells,
        mismatches,
        unsupported,
        note: &result.note,
        moves: (!result.headlines.is_empty())
            .then(|| moves(&[&result.headlines[..], &result.moves].concat())),
    }
}

fn result(entry: &TestEntry) -> Json {
    let mut result = json!({
        "test": entry.name,
        "cell": entry.cell.as_ref().map(|cell| &cell.address),
        "passed": entry.state == TestState::Passed,
        "expected": entry.expected,
    });
    match &entry.actual {
        Some(actual) => result["actual"] = json!(actual.value),
        None => result["reason"] = json!(entry.sentence),
    }
    result
}

pub fn test_run(run: &TestRun) -> Json {
    let (orphans, results): (Vec<_>, Vec<_>) =
        run.results.iter().partition(|entry| entry.state == TestState::Orphaned);
    let mut report = json!({
        "headlines": overview::headlines(&run.headlines),
    "results": list(results, result),
        "coverage": coverage(run.coverage),
        "checked": level(&run.summary.checked),
        "tested": level(&run.summary.tested),
        "sheets": list(&run.summary.sheets, |sheet| {
            json!({"name": sheet.name, "formulas": sheet.formulas,
                   "tested": sheet.tested.as_ref().map(level)})
        }),
        "untested": cases(&run.cases.cases, CaseState::Untested),
        "orphans": list(orphans, |orphan| json!({"test": orphan.name, "reason": orphan.sentence})),
        "figures": level(&run.summary.figures),
        "tally": run.tally(),
        "void_sign_off": run.void_sign_off.as_ref().map(|review| json!({"since": review.since, "changes": review.changes})),
        "cut_short": run.cut_short,
    });
    if let Some(unmatched) = &run.unmatched {
        report["unmatched"] = json!(unmatched);
    }
    if let Some(challenges) = &run.challenges {
        let found =
            challenges.iter().flat_map(|c| c.counterexamples.iter().map(|found| (&c.rule, found)));
        report["counterexamples"] = list(found, |(rule, found)| {
            json!({"rule": rule, "inputs": inputs(&found.inputs), "cell": found.cell.address,
                   "why": found.sentence, "gap": found.gap})
        });
        report["searches"] = list(
            challenges,
            |c| json!({"rule": c.rule, "outcome": c.outcome, "sentence": c.sentence, "cut_short": c.cut_short}),
        );
    }
    report
}

pub fn generation(found: &Generation) -> Json {
    let tests = list(found.names.iter().zip(&found.tests), |(name, test)| {
        let mut entry = json!({"name": name, "inputs": inputs(&test.inputs),
               "check": {&test.cell.address: test.value.value}, "why": test.why, "caution": test.caution});
        if test.step.is_some() {
            entry["given"] = entry["inputs"].clone();
        }
        entry
    });
    json!({
        "tests": tests,
        "coverage": coverage(found.coverage),
        "assurance": list(&found.assurance, |it| json!({"cell": it.cell.address, "percent": it.checked.percent})),
        "infeasible": cases(&found.unreached, CaseState::Infeasible),
        "unreached": cases(&found.unreached, CaseState::Untested),
        "notes": found.notes,
        "cut_short": found.cut_short,
    })
}

fn definitions<'a>(all: impl IntoIterator<Item = &'a DefinitionChange>) -> Json {
    list(all, |it| json!({"name": it.name, "from": it.before, "to": it.after}))
}

fn fix(fix: &Fix) -> Json {
    let changes = list(fix.steps.iter().flat_map(|step| &step.changes), |change| {
        json!({"cell": change.cell.address, "from": content(&change.before),
               "to": content(&change.after)})
    });
    let cells = |tests: &[Remark]| list(tests, |test| json!(test.cell.address));
    json!({
        "changes": changes,
        "definitions": definitions(fix.steps.iter().flat_map(|step| &step.definitions)),
        "why": fix.why,
        "probability": fix.probability,
        "verified": fix.verified,
        "standing": fix.standing,
        "alternative_to": fix.alternative_to,
        "doubts": fix.doubts,
        "to_check": fix.to_check.as_ref().map(|it| json!({"cell": it.cell.address, "why": it.sentence})),
        "key": fix.key,
        "complete": fix.complete,
        "plug": fix.plug,
        "satisfies": cells(&fix.satisfies),
        "leaves": cells(&fix.leaves),
        "breaks": cells(&fix.breaks),
        "moves": moves(&fix.moves),
    })
}

pub fn diagnosis(found: &Diagnosis) -> Json {
    let question = found.question.as_ref().map(|question| {
        json!({"inputs": inputs(&question.inputs), "cell": question.cell.address,
               "value": question.value.value, "why": question.why})
    });
    json!({
        "failing": list(&found.failing, result),
        "suspects": list(&found.suspects.suspects, |suspect| {
            json!({"cell": suspect.cell.address, "score": suspect.score, "why": suspect.why})
        }),
        "readings": remarks(&found.readings, "read_as"),
        "unmatched": found.unmatched,
        "contradictions": remarks(&found.suspects.contradictions, "why"),
        "causes": list(&found.causes, |cause| {
            json!({"kind": cause.kind, "cells": cause.address, "figure": cause.figure.address,
                   "amount": cause.amount, "explains_all": cause.explains_all, "why": cause.sentence})
        }),
        "verdict": found.verdict,
        "fixes": list(&found.fixes, fix),
        "tried": found.tried.as_ref().map(fix),
        "rejected": list(&found.rejected, fix),
        "drivers": remarks(&found.drivers, "why"),
        "question": question,
        "step": found.steps.first().map(|step| {
            json!({"cell": step.cell.address, "given": inputs(&step.inputs), "value": step.value.value, "why": step.why})
        }),
        "what_ifs": found.what_ifs,
        "cut_short": found.cut_short,
    })
}

/// The second fault of a pair lies under `and`.
fn survivor(survivor: &Survivor) -> Json {
    let mut changes = survivor.changes.iter().map(
        |change| json!({"cell": change.cell.address, "operator": change.operator, "to": change.to}),
    );
    let mut entry = changes.next().unwrap_or_default();
    entry["sentence"] = json!(survivor.sentence);
    if let Some(second) = changes.next() {
        entry["and"] = second;
    }
    entry
}

pub fn mutation(run: &MutationRun) -> Json {
    json!({
        "total": run.caught.total + run.equivalent as u64,
        "caught": run.caught.done,
        "equivalent": run.equivalent,
        "survivors": list(&run.survivors, survivor),
        "sampling": run.sampling,
        "cut_short": run.cut_short,
    })
}

pub fn explanation(explained: &Explanation) -> Json {
    json!({
        "cell": explained.cell.address,
        "formula": explained.formula,
        "value": explained.value.as_ref().map(|shown| &shown.value),
        "steps": list(&explained.steps, |step| {
            json!({"part": step.text, "value": step.value,
                   "cell": step.cell.as_ref().map(|cell| &cell.address)})
        }),
        "expression": explained.expression,
        "conditions": explained.conditions,
        "trail": remarks(&explained.trail, "sentence"),
    })
}
