//! Headlines, the overview, and several workbooks in one report.

use crossfoot_tests::{Folder, Service, at, rows, xlsx};
use serde_json::{Value, json};

use crate::{STAFF, assert_mentions, payroll};

/// Four lines of 10 × 12 and one that adds where it should multiply: 502 for 600.
fn invoice(price: u32) -> Vec<u8> {
    let line = |n| format!("Item {n} | 10 | {price} | =B#{}C#\n", if n == 3 { "+" } else { "*" });
    let lines: String = (1..=5).map(line).collect();
    let text = format!(
        "Item | Qty | Price | Amount\n{lines}Total | | | =SUM(D2:D6)\nCheck | | | =D7-SUMPRODUCT(B2:B6,C2:C6)"
    );
    xlsx(&[("Bill", &rows(&text))])
}

fn cells(list: &Value, key: &str) -> Value {
    list.as_array().unwrap().iter().map(|entry| entry[key].clone()).collect()
}

#[test]
fn a_total_that_a_check_reads_is_the_first_output_and_leads_what_ifs_and_fixes() {
    let folder = Folder::empty();
    folder.write("bill.xlsx", invoice(12));
    let found = folder.json("overview bill.xlsx --html o.html", 0);
    assert_eq!(
        found["outputs"][0],
        json!({"cell": "Bill!D7", "label": "Amount, Total", "value": 502})
    );
    assert_eq!(
        (&found["checks"][0]["value"], &found["checks"][0]["passed"]),
        (&json!(-98), &json!(false))
    );
    assert_eq!(cells(&found["drivers"], "cells"), json!(["Bill!C2:C6", "Bill!B2:B6"]));
    // A tenth more on each price: 4 × 12, and 1.2 on the line that adds.
    assert!((found["drivers"][0]["effect"].as_f64().unwrap() - 49.2).abs() < 1e-9);
    assert_mentions(folder.text("o.html"), "What moves Amount, Total (D7)");
    assert_eq!(folder.json("calc bill.xlsx --set B2=11", 0)["moves"][0]["to"], "514");
    let fix = &folder.json("debug bill.xlsx --expect D4=120", 0)["fixes"][0];
    assert_eq!(fix["moves"][0], json!({"cell": "Bill!D7", "from": "502", "to": "600"}));
}

#[test]
fn named_headlines_lead_every_report() {
    let folder = Folder::empty();
    folder.write("pay.xlsx", xlsx(&[("Pay", &payroll(&STAFF))]));
    folder.write("pay.xlsx.tests.json", json!({"version": 1, "headlines": ["Pay!D3"]}).to_string());
    for command in ["calc", "test", "audit", "overview", "generate", "mutate", "rules", "debug"] {
        let text = folder.run(&format!("{command} pay.xlsx")).out;
        assert!(text.starts_with("Headlines\n  Pay, E-2 (D3): 552\n"), "{command}: {text}");
    }
    assert_eq!(
        cells(&folder.json("rules pay.xlsx --headline D2", 0)["headlines"], "value"),
        json!([400])
    );
    assert_mentions(folder.run("audit pay.xlsx --headline Z9").err, "Z9 is empty");
}

#[test]
fn a_headline_follows_its_cell_travels_in_the_tests_file_and_can_be_undone() {
    let folder = Folder::empty();
    let service = Service::start(&folder);
    let mut pane = service.excel(&[("Pay", &payroll(&STAFF))], json!({}));
    let first = |headlines: Value| {
        (headlines["named"].clone(), headlines["figures"][0]["cell"]["address"].clone())
    };
    pane.change("PUT /headlines", json!({"cells": [at("Pay!D3")]}));
    folder.write("t.json", pane.bytes("GET /tests-file", b"").1);
    let longer = payroll(&["E-0|1|1", STAFF[0], STAFF[1], STAFF[2], STAFF[3]]);
    pane.change("PUT /workbook", crossfoot_tests::posted(&[("Pay", &longer)]));
    assert_eq!(first(pane.get("/headlines")), (json!(true), json!("Pay!D4")));
    folder.write("longer.xlsx", xlsx(&[("Pay", &longer)]));
    assert_eq!(
        folder.json("overview longer.xlsx --tests t.json", 0)["headlines"][0]["cell"],
        "Pay!D4"
    );
    pane.change("POST /undo", Value::Null);
    assert_eq!(first(pane.get("/headlines")), (json!(false), json!("Pay!D7")));
}

#[test]
fn a_folder_is_ranked_and_a_bad_file_stops_nothing() {
    let folder = Folder::empty();
    std::fs::create_dir_all(folder.path("all/old")).unwrap();
    assert_mentions(folder.run("audit all").err, "there is no workbook in all");
    folder.write("all/a.xlsx", xlsx(&[("Pay", &payroll(&STAFF))]));
    folder.write("all/b.xlsx", "no workbook");
    folder.write("all/c.xlsx", invoice(12));
    folder.write("all/old/d.XLSX", invoice(500));
    folder.write("all/~$c.xlsx", "a lock");
    let books = folder.json("audit all --html r.html --sarif r.sarif", 1)["books"].clone();
    let names = books
        .as_array()
        .unwrap()
        .iter()
        .map(|book| book["path"].as_str().unwrap().rsplit(['/', '\\']).next().unwrap());
    assert_eq!(Vec::from_iter(names), ["d.XLSX", "c.xlsx", "b.xlsx", "a.xlsx"]);
    assert_eq!(cells(&books, "at_stake"), json!([4490.0, 98.0, null, null]));
    assert_mentions(&books[2]["error"], "cannot open b.xlsx");
    assert_mentions(
        folder.text("r.html"),
        "2 with errors or failing checks, 1 that could not be read",
    );

    folder.write(
        "all/a.xlsx.tests.json",
        json!({"version": 1, "tests": [{"expect": {"D6": 1622}}]}).to_string(),
    );
    let runs = folder.json("test all/a.xlsx all/b.xlsx --junit r.xml", 1)["books"].clone();
    assert_eq!(runs[1]["tally"]["sentence"], "1 passed, 0 failed.");
    assert_mentions(folder.text("r.xml"), r#"<testsuites tests="2" failures="0" errors="1">"#);
    assert_eq!(
        folder.json("overview all/a.xlsx all/c.xlsx", 0)["books"][1]["outputs"][0]["value"],
        1622
    );
}

#[test]
fn nothing_to_check_is_no_pass() {
    let folder = Folder::empty();
    folder.write("a.xlsx", xlsx(&[("S", &rows("2 | 3"))]));
    folder.json("baseline a.xlsx --output base.json", 0);
    assert_eq!(folder.json("check a.xlsx --baseline base.json", 1)["tally"]["state"], "empty");
    assert_eq!(folder.json("period a.xlsx --since a.xlsx", 1)["tally"]["state"], "empty");
}
