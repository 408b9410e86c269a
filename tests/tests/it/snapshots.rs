//! What each command prints, as text and as JSON. A change of wording is reviewed as a diff:
//! run with `INSTA_UPDATE=always`, and read what changed under `snapshots`.

use crossfoot_tests::{Folder, xlsx};
use serde_json::{Value, json};

use crate::{STAFF, payroll};

/// The demo, and a small payroll in two versions with tests that pass on the first.
fn folder() -> Folder {
    let folder = Folder::with_demo();
    folder.write("old.xlsx", xlsx(&[("Pay", &payroll(&STAFF))]));
    let mut edited = payroll(&[STAFF[0], STAFF[1], STAFF[2], "E-4|25|11"]);
    edited[2] = "E-2|44|12|=B3*C3".to_owned();
    folder.write("new.xlsx", xlsx(&[("Pay", &edited)]));
    let tests = json!({"version": 1,
        "tests": [{"name": "overtime", "expect": {"Pay!D3": 552}}],
        "rules": [{"name": "no clawback", "expect": {"Pay!D2:D5": {"min": 0}}}],
        "ranges": {"Pay!B2:C5": {"min": 0}},
        "invariants": [{"cells": ["Pay!B2:B5"], "rule": {"kind": "bounds", "min": 0, "max": 60}}]});
    folder.write("t.json", tests.to_string());
    folder
}

/// The last digits of a score differ between systems.
fn round(json: &mut Value) {
    match json {
        Value::Number(number) if number.is_f64() => {
            *json = json!((number.as_f64().unwrap() * 1e6).round() / 1e6)
        }
        Value::Array(all) => all.iter_mut().for_each(round),
        Value::Object(all) => all.values_mut().for_each(round),
        _ => {}
    }
}

fn assert_prints(folder: &Folder, name: &str, arguments: &str) {
    let (text, json) = (folder.run(arguments), folder.run(&format!("{arguments} --json")));
    let mut json: Value = serde_json::from_str(&json.out).unwrap();
    json.sort_all_objects();
    round(&mut json);
    let status = text.status;
    let all = format!("$ crossfoot {arguments}\n{}(status {status})\n\n{json:#}", text.out);
    insta::with_settings!({omit_expression => true, prepend_module_to_snapshot => false}, {
        insta::assert_snapshot!(name, all);
    });
}

#[test]
fn the_commands_print_what_was_reviewed() {
    let folder = folder();
    folder.json("baseline old.xlsx --tests t.json --output base.json", 0);
    for (name, arguments) in [
        ("calc", "calc old.xlsx --set B2=42"),
        ("test_passing", "test old.xlsx --tests t.json --search"),
        ("test_failing", "test new.xlsx --tests t.json"),
        ("generate", "generate old.xlsx"),
        ("debug", "debug new.xlsx --tests t.json --limit 1"),
        ("explain", "explain pay.xlsx Payroll!F10"),
        ("mutate", "mutate old.xlsx --tests t.json --sample 6"),
        ("overview", "overview pay.xlsx"),
        ("audit", "audit pay.xlsx"),
        ("check", "check new.xlsx --baseline base.json"),
        ("diff", "diff old.xlsx new.xlsx --fail-on formulas"),
        ("rules", "rules old.xlsx --tests t.json"),
        ("period", "period new.xlsx --tests t.json --since old.xlsx"),
    ] {
        assert_prints(&folder, name, arguments);
    }
}
