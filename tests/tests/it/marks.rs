//! Marks as tests: what they earn, what edits do to them, and undo.

use crossfoot_tests::{Folder, Service, area, at, rows, xlsx};
use serde_json::{Value, json};

use crate::{STAFF, assert_mentions, payroll};

#[test]
fn two_ticks_exercise_six_of_the_worked_examples_ten_associations() {
    let folder = Folder::empty();
    let service = Service::start(&folder);
    let sheet = rows("10\n=IF(A1>15,20,30)\n=IF(A2>25,A2+10,A2+20)");
    let mut pane = service.excel(&[("S", &sheet)], json!({}));
    assert_eq!(pane.summary()["tested"]["total"], 10);
    assert_eq!(pane.cell("S!A3")["mark"], "question");

    assert_eq!(pane.mark("S!A3", "right")["summary"]["tested"]["done"], 3);
    assert_eq!(pane.cell("S!A3")["mark"], "right");
    assert_eq!(pane.cell("S!A2")["mark"], "blank");

    // Another input takes the tick off the sheet, and leaves what it earned.
    assert_eq!(pane.edit("S!A1", "16")["summary"]["tested"]["done"], 3);
    assert_eq!(pane.cell("S!A3")["mark"], "question");
    assert_eq!(pane.mark("S!A3", "right")["summary"]["tested"]["done"], 6);
    assert_eq!(pane.tests(), ["S!A3 passed", "S!A3 passed"]);

    pane.edit("S!A1", "10");
    assert_eq!(pane.shade("marks", "S!A3"), "right");
}

#[test]
fn a_formula_edit_replays_the_tests_and_reports_the_one_that_fails() {
    let folder = Folder::empty();
    let service = Service::start(&folder);
    let mut pane = service.excel(&[("Pay", &payroll(&STAFF))], json!({}));
    let earned = pane.mark("Pay!D6", "right")["summary"]["tested"].clone();
    pane.edit("Pay!B2", "10");

    assert_eq!(pane.edit("Pay!D6", "=SUM(D2:D4)")["summary"]["tested"]["done"], 0);
    assert_mentions(pane.notices(), "A test now fails");
    assert_mentions(pane.notices(), "is 1402 but should be 1622");

    assert_eq!(pane.edit("Pay!D6", "=SUM(D2:D5)+0")["summary"]["tested"], earned);
    assert_mentions(pane.notices(), "No test fails now");
}

#[test]
fn a_selection_is_one_action_and_one_undo() {
    let folder = Folder::empty();
    let service = Service::start(&folder);
    let mut pane = service.excel(&[("Pay", &payroll(&STAFF))], json!({}));
    pane.mark("Pay!D3", "wrong");
    assert_eq!(pane.mark("Pay!A1:D5", "right")["summary"]["tests"], 4);
    assert_eq!(pane.shade("marks", "Pay!D4"), "right");

    pane.change("POST /undo", Value::Null);
    assert_eq!(pane.tests(), ["Pay!D3 failed"]);
    assert_eq!(pane.shade("tested", "Pay!D4"), "untested");
    assert_eq!(pane.mark("Pay!D3", "clear")["summary"]["tests"], 0);
}

#[test]
fn a_cell_that_is_left_unmarked_keeps_its_test() {
    let folder = Folder::empty();
    let service = Service::start(&folder);
    let mut pane = service.excel(&[("S", &rows("1 | =A1*2 | =A1*3"))], json!({}));
    pane.mark("S!B1", "right");
    pane.edit("S!B1", "=MYMACRO(A1)");
    pane.mark("S!B1:C1", "right");
    assert_mentions(pane.notices(), "Left as before: 1 cell");
    assert_eq!(pane.tests(), ["S!B1 unknown", "S!C1 passed"]);
}

#[test]
fn correcting_a_mistyped_input_mends_the_cross() {
    let folder = Folder::empty();
    let service = Service::start(&folder);
    let mut pane = service.excel(&[("Pay", &payroll(&STAFF))], json!({}));
    pane.expect("Pay!D6", "1,732");
    pane.edit("Pay!B5", "25");
    assert_eq!(pane.tests(), ["Pay!D6 failed"], "other inputs say nothing of the cross");
    pane.edit("Pay!B5", "20");
    pane.edit("Pay!B5", "30");
    assert_eq!(pane.tests(), ["Pay!D6 passed"]);
    assert_eq!(pane.shade("marks", "Pay!D6"), "right");
}

#[test]
fn a_waiver_needs_a_reason_and_leaves_the_denominator() {
    let folder = Folder::empty();
    let service = Service::start(&folder);
    let mut pane = service.excel(&[("Pay", &payroll(&[STAFF[0], STAFF[2]]))], json!({}));
    pane.mark("Pay!D4", "right");
    let case = pane.get("/cases")["cases"][0].clone();
    assert_mentions(&case["sentence"], "Hours > 40");

    let waiver =
        |case: &Value, reason| json!({"cell": case["cell"], "key": case["key"], "reason": reason});
    assert_eq!(pane.attempt("POST /waivers", &waiver(&case, " ")).0, 400);
    for case in pane.get("/cases")["cases"].as_array().unwrap() {
        pane.change("POST /waivers", waiver(case, "No overtime here"));
    }
    assert_eq!(pane.summary()["tested"]["percent"], 100);
    assert_mentions(&pane.summary()["tested"]["sentence"], "waived");
    assert_mentions(
        String::from_utf8(pane.bytes("GET /report", b"").1).unwrap(),
        "No overtime here",
    );
}

#[test]
fn an_exported_file_gives_the_same_verdicts_elsewhere_and_under_other_data() {
    let folder = Folder::empty();
    let service = Service::start(&folder);
    let mut pane = service.excel(&[("Pay", &payroll(&STAFF))], json!({}));
    pane.mark("Pay!D2:D3", "right");
    pane.mark("Pay!D6", "too_low");
    pane.edit("Pay!B3", "50");
    pane.expect("Pay!D3", "600 to 700");
    assert_mentions(pane.notices(), "is within that already");
    pane.change("POST /ranges", json!({"area": area("Pay!B2:B5"), "range": {"min": 0, "max": 60}}));
    let (file, verdicts) = (pane.get("/tests-file"), pane.tests());
    assert_eq!(file["tests"][0]["inputs"], json!({"Pay!B2": 40, "Pay!C2": 10}));
    assert_eq!(pane.change("POST /tests-file", file.clone())["summary"]["tests"], 4);

    let next_week = payroll(&["E-1|1|2", "E-2|3|4", "E-3|5|6", "E-4|7|8"]);
    let mut other = service.excel(&[("Pay", &next_week)], json!({}));
    assert_eq!(
        other.change("POST /tests-file", file.clone())["summary"]["tested"],
        pane.summary()["tested"]
    );
    assert_eq!(other.tests(), verdicts);
    assert_eq!(other.cell("Pay!B4")["range"], json!({"min": 0.0, "max": 60.0}));

    folder.write("next.xlsx", xlsx(&[("Pay", &next_week)]));
    folder.write("next.xlsx.tests.json", file.to_string());
    let results = folder.json("test next.xlsx", 1)["results"].clone();
    let actual: Vec<_> = results.as_array().unwrap().iter().map(|r| r["actual"].clone()).collect();
    assert_eq!(actual, [400, 552, 1622, 660]);
}

#[test]
fn a_fix_in_excel_is_written_by_the_pane_and_only_onto_an_unchanged_cell() {
    let folder = Folder::empty();
    let service = Service::start(&folder);
    let mut pane = service.excel(&[("Pay", &payroll(&STAFF))], json!({}));
    let fix = |before| {
        json!({"changes": [{"cell": at("Pay!D6"), "before": {"formula": before},
                            "after": {"formula": "=0"}, "edited": "=sum(D2:D3)"}]})
    };
    let (status, problem) = pane.attempt("POST /fixes/accept", &fix("=SUM(D2:D4)"));
    assert_eq!((status, &problem["code"]), (409, &json!("cell_changed")));

    let write = pane.change("POST /fixes/accept", fix("=SUM(D2:D5)"))["writes"][0].clone();
    assert_eq!(write["after"]["formula"], "=sum(D2:D3)");
    assert_eq!(pane.cell("Pay!D6")["value"]["value"], 1622);
    pane.edit("Pay!D6", "=SUM(D2:D3)");
    assert_eq!(
        pane.change("POST /undo", Value::Null)["writes"][0]["after"]["formula"],
        "=SUM(D2:D5)"
    );
}

#[test]
fn a_value_that_only_excel_can_compute_is_asked_for_again() {
    let folder = Folder::empty();
    let service = Service::start(&folder);
    let block = |input, value| json!({"top": 0, "left": 0, "formulas": [[input, "=MYMACRO(A1)"]], "values": [[input, value]]});
    let book = json!({"name": "m.xlsm", "workbook": {"sheets": [{"name": "S", "blocks": [block(1, 10)]}]}});
    let mut pane = service.open("POST /sessions", book.to_string().as_bytes());
    assert_eq!(pane.get("/opaque")["total"], 1);
    pane.mark("S!B1", "right");

    assert_eq!(pane.edit("S!A1", "2")["reread"], json!([area("S!B1")]));
    pane.change("POST /edits", json!({"edits": [{"sheet": "S", "block": block(2, 20)}]}));
    assert_eq!(pane.cell("S!B1")["value"]["value"], 20);
    assert_eq!(pane.tests(), ["S!B1 unknown"]);
}

#[test]
fn after_any_actions_the_state_is_that_of_a_fresh_start() {
    let (folder, mut random) = (Folder::empty(), fastrand::Rng::with_seed(7));
    let service = Service::start(&folder);
    let book = xlsx(&[("Pay", &payroll(&STAFF))]);
    let mut states = Vec::new();
    for _ in 0..12 {
        let mut pane = service.open("POST /uploads?name=p.xlsx&fresh=true", &book);
        for _ in 0..25 {
            let row = random.u32(2..7);
            let formulas = ["=B#*C#", "=IF(B#>40,40+(B#-40)*1.5,B#)*C#", "=IF(B#>30,D2,1)", "7"];
            let formula = random.choice(formulas).unwrap().replace('#', &row.to_string());
            match random.u8(..8) {
                0..3 if pane.cell(&format!("Pay!D{row}"))["opaque"].is_null()
                    && pane.summary()["opaque"] == 0 =>
                {
                    pane.mark(
                        &format!("Pay!D{row}"),
                        random.choice(["right", "right", "wrong"]).unwrap(),
                    )
                }
                3..5 => {
                    pane.enter(&format!("Pay!B{row}"), random.choice(["20", "45", ""]).unwrap())
                }
                5 if !pane.summary()["undo"].is_null() => pane.change("POST /undo", Value::Null),
                _ => pane.enter(&format!("Pay!D{row}"), &formula),
            };
        }
        let mut shading: Vec<_> = pane.shading.iter().map(Value::to_string).collect();
        shading.sort();
        // What can be redone is not stored.
        pane.last["summary"]["redo"] = Value::Null;
        states.push((pane.id.clone(), shading, pane.summary().clone(), pane.tests()));
    }
    drop(service);
    let service = Service::start(&folder);
    for (id, shading, summary, tests) in states {
        let pane = service.open(&format!("GET /sessions/{id}"), b"");
        let mut fresh: Vec<_> = pane.shading.iter().map(Value::to_string).collect();
        fresh.sort();
        assert_eq!((fresh, pane.summary(), pane.tests()), (shading, &summary, tests));
    }
}

#[test]
fn an_imported_column_of_ticks_keeps_each_row_to_its_own_inputs() {
    let folder = Folder::empty();
    let service = Service::start(&folder);
    let table = |hours| rows(&format!("{hours} | =A#*2\n").repeat(200));
    let mut pane = service.excel(&[("S", &table(1))], json!({}));
    pane.mark("S!B1:B200", "right");
    let mut other = service.excel(&[("S", &table(2))], json!({}));
    let summary = &other.change("POST /tests-file", pane.get("/tests-file"))["summary"];
    assert_eq!([&summary["tests"], &summary["failing"]], [200, 0]);
    assert_eq!(other.cell("S!B7")["tests"][0]["inputs"].as_array().unwrap().len(), 1);
}
