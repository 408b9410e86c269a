//! The first look, invariants, and the baseline.

use crossfoot_tests::{Folder, Service, area, xlsx};
use serde_json::{Value, json};

use crate::{assert_mentions, payroll};

/// Nobody is near overtime, so pay is hours times rate.
const CREW: [&str; 12] = [
    "E-1|16|10",
    "E-2|24|12",
    "E-3|30|15",
    "E-4|20|11",
    "E-5|18|14",
    "E-6|25|19",
    "E-7|26|13",
    "E-8|22|17",
    "E-9|31|16",
    "E-10|28|18",
    "E-11|29|21",
    "E-12|23|20",
];

/// `old.xlsx` with its baseline, and `new.xlsx`, where E-0 has joined and `edit` was made.
fn versions(edit: impl Fn(&mut Vec<String>)) -> Folder {
    let (folder, mut new) = (Folder::empty(), payroll(&[&["E-0|35|12"][..], &CREW].concat()));
    edit(&mut new);
    folder.write("old.xlsx", xlsx(&[("Pay", &payroll(&CREW))]));
    folder.write("new.xlsx", xlsx(&[("Pay", &new)]));
    folder.json("baseline old.xlsx --output base.json", 0);
    folder
}

#[test]
fn audit_finds_the_fault_of_the_demo_unless_it_is_dismissed() {
    let folder = Folder::with_demo();
    let first = folder.json("audit pay.xlsx --sarif out.sarif", 1)["findings"][0].clone();
    assert_eq!(
        json!([first["rule"], first["level"], first["cells"]]),
        json!(["broken-pattern", "warning", ["Payroll!F10"]])
    );
    let sarif: Value = serde_json::from_slice(&folder.read("out.sarif")).unwrap();
    assert_eq!(sarif["runs"][0]["results"][0]["ruleId"], "broken-pattern");

    let dismissal = json!({"rule": "broken-pattern", "cells": "Payroll!F10"});
    folder
        .write("pay.xlsx.tests.json", json!({"version": 1, "dismissals": [dismissal]}).to_string());
    assert_eq!(folder.run("audit pay.xlsx").status, 0);
}

#[test]
fn an_inserted_row_is_neither_a_violation_nor_a_change() {
    let found = versions(|_| ()).json("check new.xlsx --baseline base.json", 0);
    assert_eq!((&found["violations"], &found["changes"]), (&json!([]), &json!([])));
}

#[test]
fn a_formula_replaced_by_its_own_value_is_a_change_and_a_wrong_value_a_violation() {
    let same = versions(|rows| rows[4] = "E-3|30|15|450".into());
    let found = same.json("check new.xlsx --baseline base.json", 0);
    assert_eq!(found["changes"][0]["cells"], json!(["Pay!D5"]));
    assert_eq!(found["changes"].as_array().unwrap().len(), 1);

    let wrong = versions(|rows| rows[4] = "E-3|30|15|45".into());
    let found = wrong.json("check new.xlsx --baseline base.json --sheet checks.xlsx", 1);
    assert_eq!(found["violations"][0]["cells"], json!(["Pay!D5"]));
    assert_eq!(found["changes"][0]["moves"][0]["cell"], "Pay!D15");
    assert_eq!(wrong.json("calc checks.xlsx", 0)["cells"]["Checks!A3"], "ERROR");
}

#[test]
fn a_baseline_of_a_newer_format_is_refused_by_name() {
    let folder = versions(|_| ());
    folder.write(
        "base.json",
        folder.text("base.json").replacen("\"version\": 1", "\"version\": 2", 1),
    );
    assert_mentions(folder.run("check new.xlsx --baseline base.json").err, "format version 2");
}

#[test]
fn a_kept_invariant_is_checked_on_each_edit_and_leads_to_the_fix() {
    let folder = Folder::empty();
    let service = Service::start(&folder);
    let mut pane = service.excel(&[("Pay", &payroll(&CREW))], json!({}));
    pane.change("POST /invariants", json!({"area": area("Pay!D2"), "text": "=B2*C2"}));
    assert_eq!(pane.edit("Pay!D4", "=IF(B4>40,40+(B4-40)*1.5,B4)+C4")["summary"]["broken"], 1);
    assert_mentions(pane.notices(), "(D4) is 45, not 450");
    assert_ne!(pane.shade("suspects", "Pay!D4"), "none");
    let change = pane.job(json!({"kind": "repair"}))["fixes"][0]["steps"][0]["changes"][0].clone();
    assert_eq!(change["after"]["formula"], "=IF(B4>40,40+(B4-40)*1.5,B4)*C4");
}
