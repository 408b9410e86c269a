//! A review goes on from one period's workbook to the next.

use crossfoot_tests::{Folder, Pane, Service, area, at, rows, xlsx};
use serde_json::{Value, json};

use crate::assert_mentions;

/// `count` invoices from the number `first` on, of `hours` each but for the second, at 10, 11, 12 and so on.
fn invoices(first: u32, count: u32, hours: [u32; 2]) -> Vec<String> {
    let line = |n: u32| {
        format!(
            "I-{} | {} | {} | =B#*C# | =D#*1.25\n",
            first + n,
            hours[usize::from(n == 1)] + first % 7,
            10 + n + first
        )
    };
    let (lines, last) = ((0..count).map(line).collect::<String>(), count + 1);
    rows(&format!(
        "Invoice | Hours | Rate | Net | Gross\n{lines}Total | | | =SUM(D2:D{last}) | =SUM(E2:E{last})"
    ))
}

/// A headline, a rule on a typed field, a tick on the last row and on the total, and a step check on the last row.
fn review(pane: &mut Pane) {
    pane.change("PUT /headlines", json!({"cells": [at("S!E8")]}));
    pane.change(
        "POST /rules",
        json!({"area": area("S!B2:B7"), "demand": {"kind": "within", "min": 0, "max": 60}}),
    );
    pane.mark("S!D7", "right");
    pane.mark("S!D8", "right");
    let step = json!({"name": "step", "inputs": {"S!D7": 100}, "expect": {"S!E7": 125}});
    pane.change("POST /tests-file", json!({"version": 1, "tests": [step]}));
}

fn sentences(list: &Value) -> Vec<&str> {
    list.as_array().unwrap().iter().map(|it| it["sentence"].as_str().unwrap()).collect()
}

#[test]
fn the_next_file_takes_the_review_along_whatever_its_name_and_its_keys() {
    let folder = Folder::empty();
    let service = Service::start(&folder);
    let mut pane =
        service.open("POST /uploads?name=jan.xlsx", &xlsx(&[("S", &invoices(0, 6, [2, 2]))]));
    review(&mut pane);
    let next = |pane: &mut Pane, name: &str, sheet: &[String]| {
        let (status, answer) =
            pane.bytes(&format!("POST /period/file?name={name}"), &xlsx(&[("S", sheet)]));
        pane.last = pane.get("");
        pane.shading = pane.last["shading"].as_array().unwrap().clone();
        (status, String::from_utf8(answer).unwrap())
    };
    assert_mentions(
        next(&mut pane, "other.xlsx", &rows("Rent | 900\nTwice | =B1+B1")).1,
        "does not look like a version",
    );

    // January has 2 × (10 + … + 15) × 1.25, and February 3 × (80 + … + 83) × 1.25.
    assert_mentions(
        next(&mut pane, "feb.xlsx", &invoices(70, 4, [3, 3])).1,
        "rows behind them are gone: 1 mark",
    );
    let period = pane.get("/period");
    assert_eq!(
        sentences(&period["comparison"]["bridges"]),
        ["Gross, Total (E6) went from 187.5 to 1222.5 (+1035)."]
    );
    assert_eq!(period["comparison"]["formula_changes"], json!([]));
    assert_eq!(sentences(&period["reruns"]), ["2 of 2 tests passed", "1 of 1 rule held"]);

    next(&mut pane, "mar.xlsx", &invoices(140, 9, [61, 5]));
    let period = pane.get("/period");
    assert_eq!(period["comparison"]["bridges"][0]["before"]["value"], 1222.5);
    assert_eq!(
        period["bad_values"].as_array().unwrap().len(),
        8,
        "the rule has grown over all nine rows"
    );
    pane.change("POST /undo", Value::Null);
    assert_eq!(pane.summary()["tally"]["state"], "passed");
    assert_eq!(pane.get("")["name"], "feb.xlsx");
}

#[test]
fn a_workbook_with_known_formulas_is_offered_their_review_also_after_a_restart() {
    let folder = Folder::empty();
    review(&mut Service::start(&folder).excel(&[("S", &invoices(0, 6, [2, 2]))], json!({})));
    let service = Service::start(&folder);
    assert_eq!(
        service
            .excel(&[("S", &rows("Length | Width | Area\n2 | 3 | =A2*B2"))], json!({}))
            .get("/predecessors"),
        json!([])
    );
    let mut pane = service.excel(&[("S", &invoices(70, 7, [3, 99]))], json!({}));
    let from = pane.get("/predecessors")[0]["id"].clone();
    pane.change("POST /carry-over", json!({"from": from}));
    assert_mentions(pane.notices(), "3 tests, 1 rule and 1 headline");
    assert_eq!(
        sentences(&pane.get("/period")["bad_values"]),
        ["Hours, I-71 (B3) is 99 but should be between 0 and 60."]
    );
    assert_eq!(pane.get("/predecessors"), json!([]));
    assert_eq!(pane.change("POST /undo", Value::Null)["summary"]["tests"], 0);
}

#[test]
fn typed_data_is_a_period_too_and_starting_one_can_be_undone() {
    let folder = Folder::empty();
    let service = Service::start(&folder);
    let mut pane = service.open(
        "POST /uploads?name=a.xlsx",
        &xlsx(&[("S", &rows("Item | Cost | | =SUM(B2:B9)\nNails | 5\nBolts | 7\nGlue | 9"))]),
    );
    pane.change(
        "POST /rules",
        json!({"area": area("S!B2:B4"), "demand": {"kind": "never_negative"}}),
    );
    pane.enter("S!A5", "Tape");
    pane.enter("S!B5", "-2");
    let period = pane.get("/period");
    assert_eq!(sentences(&period["comparison"]["new_rows"]), ["Tape"]);
    assert_mentions(&period["bad_values"], "(B5) is -2");
    pane.change("POST /period", Value::Null);
    assert_eq!(pane.get("/period")["comparison"]["new_rows"], json!([]));
    pane.change("POST /undo", Value::Null);
    assert_eq!(pane.get("/period"), period);
}

#[test]
fn the_command_carries_the_tests_of_the_earlier_file_over() {
    let folder = Folder::empty();
    let service = Service::start(&folder);
    let mut pane = service.excel(&[("S", &invoices(0, 6, [2, 2]))], json!({}));
    review(&mut pane);
    pane.change("POST /sign-off", json!({}));
    folder.write("jan.xlsx.tests.json", pane.bytes("GET /tests-file", b"").1);
    for (name, first, count) in [("jan", 0, 6), ("feb", 70, 4), ("mar", 140, 9)] {
        folder.write(&format!("{name}.xlsx"), xlsx(&[("S", &invoices(first, count, [2, 2]))]));
    }
    for arguments in
        ["--tests jan.xlsx.tests.json", "--since jan.xlsx --output feb.xlsx.tests.json"]
    {
        let found = folder.json(&format!("period feb.xlsx {arguments}"), 0);
        assert_eq!(
            (&found["headlines"][0]["cell"], &found["tally"]["passed"]),
            (&json!("S!E6"), &json!(6))
        );
    }
    folder.json("test feb.xlsx", 0);
    assert_eq!(folder.json("period mar.xlsx --since feb.xlsx", 0)["tally"]["passed"], 11);
}

#[test]
fn a_step_check_of_a_total_holds_a_new_line_at_nothing() {
    let folder = Folder::empty();
    let service = Service::start(&folder);
    let mut pane = service.excel(&[("S", &invoices(0, 3, [2, 2]))], json!({}));
    let step = json!({"inputs": {"S!D2": 100, "S!D3": 20, "S!D4": 3}, "expect": {"S!D5": 123}});
    pane.change("POST /tests-file", json!({"version": 1, "tests": [step]}));
    pane.change("PUT /workbook", crossfoot_tests::posted(&[("S", &invoices(70, 5, [3, 3]))]));
    assert_eq!(pane.tests(), ["S!D7 passed"]);
}

#[test]
fn a_dismissal_grows_with_the_rows() {
    let folder = Folder::empty();
    let service = Service::start(&folder);
    // The formulas of Gross hold the 1.25 that has a cell of its own.
    let rates = rows("VAT factor | 1.25");
    let mut pane = service.excel(&[("S", &invoices(0, 6, [2, 2])), ("Rates", &rates)], json!({}));
    let key = pane.get("/findings")["findings"][0]["key"].clone();
    pane.change("POST /findings/verdicts", json!({"verdict": "dismiss", "key": key}));
    let longer = crossfoot_tests::posted(&[("S", &invoices(0, 9, [2, 2])), ("Rates", &rates)]);
    pane.change("PUT /workbook", longer);
    assert_eq!(pane.get("/findings")["findings"], json!([]));
    assert_eq!(pane.get("/tests-file")["dismissals"][0]["cells"], "S!E2:E10");
}
