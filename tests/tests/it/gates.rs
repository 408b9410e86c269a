//! Only a pass is green: in the text, the JSON, JUnit, the record and the exit status alike.

use crossfoot_tests::{Folder, Service, area, posted, rows, xlsx};
use serde_json::{Value, json};

use crate::{STAFF, assert_mentions, payroll};

fn with_tests(mut file: Value) -> Folder {
    let folder = Folder::empty();
    folder.write("pay.xlsx", xlsx(&[("Pay", &payroll(&STAFF))]));
    file["version"] = json!(1);
    folder.write("pay.xlsx.tests.json", file.to_string());
    folder
}

fn read_json(folder: &Folder, name: &str) -> Value {
    serde_json::from_slice(&folder.read(name)).unwrap()
}

/// Runs `test` with `options`, which must not pass, and returns its text.
#[track_caller]
fn assert_tally(folder: &Folder, options: &str, [passed, failed, not_run]: [u64; 3]) -> String {
    let arguments = format!("test pay.xlsx{options}");
    let tally = folder.json(&arguments, 1)["tally"].clone();
    assert_eq!([&tally["passed"], &tally["failed"], &tally["not_run"]], [passed, failed, not_run]);
    let ran = folder.run(&format!("{arguments} --junit j.xml --html r.html"));
    let sentence = tally["sentence"].as_str().unwrap();
    assert_eq!(ran.status, 1);
    assert_mentions(&ran.out, sentence);
    assert_mentions(folder.text("r.html"), sentence);
    assert!(!folder.text("r.html").contains("passed\">✓"));
    let errors = not_run.max(u64::from(passed + failed == 0));
    assert_mentions(folder.text("j.xml"), &format!(r#"failures="{failed}" errors="{errors}""#));
    ran.out + &ran.err
}

#[test]
fn no_test_at_all_is_no_pass_and_a_misnamed_file_is_pointed_out() {
    let folder = with_tests(json!({"tests": [{"expect": {"D6": 1622}}]}));
    std::fs::rename(folder.path("pay.xlsx.tests.json"), folder.path("pay.tests.json")).unwrap();
    assert_mentions(assert_tally(&folder, "", [0, 0, 0]), "pay.tests.json was not read");
    assert_tally(&folder, " --min-coverage 0", [0, 0, 0]);
}

#[test]
fn an_orphaned_test_could_not_run() {
    let orphan = json!({"name": "old", "was": "D9", "why": "its cell was deleted", "expect": 3});
    let folder = with_tests(json!({"tests": [{"expect": {"D6": 1622}}], "orphans": [orphan]}));
    assert_tally(&folder, "", [1, 0, 1]);
    assert_eq!(folder.run("period pay.xlsx").status, 1);
}

#[test]
fn a_test_that_expects_the_value_that_it_sets_cannot_fail() {
    for (cell, value) in [("D6", 7), ("B2", 40)] {
        let test = json!({"inputs": {cell: value}, "expect": {cell: value}});
        let folder = with_tests(json!({"tests": [test]}));
        assert_mentions(assert_tally(&folder, "", [0, 0, 1]), "so it cannot fail");
    }
}

#[test]
fn a_search_or_a_proof_that_was_cut_short_says_so() {
    let folder = with_tests(json!({"rules": [{"expect": {"D6": {"max": 1e9}}}]}));
    let text = assert_tally(&folder, " --search --time-limit 0", [1, 0, 1]);
    assert_mentions(text, "The search for impossible paths was cut short");
    assert_eq!(folder.json("test pay.xlsx --time-limit 0", 0)["cut_short"], true);
    assert_eq!(folder.json("test pay.xlsx", 0)["cut_short"], false);
}

#[test]
fn a_broken_invariant_is_counted_as_a_failure() {
    let invariant = json!({"cells": ["B2:B5"], "rule": {"kind": "bounds", "max": 40}});
    let tests = json!([{"expect": {"D6": 1622}}]);
    assert_tally(&with_tests(json!({"tests": tests, "invariants": [invariant]})), "", [1, 1, 0]);
}

#[test]
fn an_invariant_that_refers_to_nothing_does_not_hold() {
    for rule in [
        json!({"kind": "equation", "formula": "=Nope!A1"}),
        json!({"kind": "relation", "op": "<=", "other": "=Ceiling"}),
    ] {
        let folder = with_tests(json!({"invariants": [{"cells": ["D2:D5"], "rule": rule}]}));
        assert_tally(&folder, "", [0, 0, 1]);
    }
}

#[test]
fn signing_off_leaves_each_test_as_it_was_written() {
    let tests = json!([{"expect": {"D6": 1622}}, {"inputs": {"B2": 40}, "expect": {"D2": 400}}]);
    let folder = with_tests(json!({"tests": tests}));
    folder.json("sign-off pay.xlsx --by Payroll --output pay.xlsx.tests.json", 0);
    let signed = read_json(&folder, "pay.xlsx.tests.json");
    assert_eq!(signed["tests"][0].get("inputs"), None);
    assert_eq!(signed["tests"][1]["inputs"], json!({"Pay!B2": 40}));
    folder.json("test pay.xlsx", 0);

    // The total is 1,602 now, and the test that names the hours still has its own.
    let fewer_hours = payroll(&["E-1|38|10", STAFF[1], STAFF[2], STAFF[3]]);
    folder.write("pay.xlsx", xlsx(&[("Pay", &fewer_hours)]));
    let text = assert_tally(&folder, "", [1, 2, 0]);
    assert_mentions(&text, "is 1602 but should be 1622");
    assert_mentions(&text, "The sign-off is void");

    let one_more = payroll(&["E-9|10|10", STAFF[0], STAFF[1], STAFF[2], STAFF[3]]);
    folder.write("pay.xlsx", xlsx(&[("Pay", &one_more)]));
    assert_mentions(assert_tally(&folder, "", [1, 2, 0]), "is 1722 but should be 1622");
}

#[test]
fn a_hidden_row_that_changes_a_result_voids_the_sign_off() {
    let folder = Folder::empty();
    let service = Service::start(&folder);
    let sheet = rows("Rent | 900\nPower | 150\nTotal | =SUBTOTAL(109,B1:B2)\nOn | =TODAY()");
    let mut pane = service.excel(&[("S", &sheet)], json!({}));
    pane.change("POST /sign-off", json!({}));
    let mut hiding = posted(&[("S", &sheet)]);
    hiding["sheets"][0]["hidden_rows"] = json!([0]);

    folder.write("b.xlsx", xlsx(&[("S", &sheet)]));
    folder.write("b.xlsx.tests.json", pane.bytes("GET /tests-file", b"").1);
    let next_year = folder.json("test b.xlsx --today 2099-01-01", 1);
    assert_eq!(next_year["void_sign_off"], Value::Null, "the passing of time is no change");

    pane.change("PUT /workbook", hiding);
    let review = pane.get("/sign-off");
    assert_eq!(review["state"], "changed");
    assert_eq!(review["changes"], json!(["Total (B3) went from 1050 to 150."]));
}

#[test]
fn invariants_ranges_waivers_and_dismissals_follow_their_cells() {
    let folder = Folder::empty();
    let service = Service::start(&folder);
    let mut sheet = payroll(&STAFF);
    sheet[4] = "E-4|20|11|=B5*C5+50".to_owned();
    let mut pane = service.excel(&[("Pay", &sheet)], json!({}));
    pane.change("POST /invariants", json!({"area": area("Pay!B2:B5"), "text": "0 to 60"}));
    pane.change("POST /invariants", json!({"area": area("Pay!D2:D5"), "text": ">= B2*C2"}));
    pane.change("POST /ranges", json!({"area": area("Pay!C2:C5"), "range": {"min": 5}}));
    let case = pane.cell("Pay!D2")["cases"][0].clone();
    pane.change("POST /waivers", json!({"cell": case["cell"], "key": case["key"], "reason": "No"}));
    let key = pane.get("/findings")["findings"][0]["key"].clone();
    pane.change("POST /findings/verdicts", json!({"verdict": "dismiss", "key": key}));
    folder.write("pay.xlsx.tests.json", pane.bytes("GET /tests-file", b"").1);

    // Three rows and a column come first, on a sheet of another name, and one figure is -5.
    let pay = "=IF(C#>40,40+(C#-40)*1.5,C#)*D#";
    let moved = rows(&format!(
        "Week 2\n\n\n|Employee|Hours|Rate|Pay\n|E-1|40|10|{pay}\n|E-2|44|12|{pay}\n\
         |E-3|-5|15|{pay}\n|E-4|20|11|=C#*D#+50\n|Total|||=SUM(E5:E8)"
    ));
    folder.write("pay.xlsx", xlsx(&[("Wages", &moved)]));
    assert_mentions(assert_tally(&folder, "", [1, 1, 0]), "(C7) is -5");
    assert_eq!(folder.json("audit pay.xlsx", 0)["dismissed"], 1);
    folder.json("rules pay.xlsx --adopt now.json", 0);
    let now = read_json(&folder, "now.json");
    assert_eq!(now["ranges"], json!({"Wages!D5:D8": {"min": 5.0}}));
    assert_eq!(now["waivers"][0]["cell"], "Wages!E5");
    assert_eq!(now["invariants"][1]["rule"]["other"], "=C5*D5");

    folder.write("pay.xlsx", xlsx(&[("Pay", &rows("Employee|Rate|Pay\nE-1|10|400\nE-2|12|552"))]));
    assert_mentions(assert_tally(&folder, "", [0, 0, 2]), "An invariant was not checked");
}

#[test]
fn invariants_without_landmarks_go_with_the_tests_that_were_exported_beside_them() {
    let test = json!({"inputs": {"Pay!B2": 40, "Pay!C2": 10}, "expect": {"Pay!D2": 400},
        "landmarks": {"Pay!D1": "Pay", "Pay!A2": "E-1", "Pay!A3": "E-2"}});
    let invariant = json!({"cells": ["Pay!B2:B5"], "rule": {"kind": "bounds", "min": 0}});
    let folder = with_tests(json!({"tests": [test], "invariants": [invariant]}));
    let lower = "Week 2\n\n\nEmployee|Hours|Rate|Pay\nE-1|40|10|=B#*C#\nE-2|4|12|=B#*C#\n\
                 E-3|30|15|=B#*C#\nE-4|-5|11|=B#*C#";
    folder.write("pay.xlsx", xlsx(&[("Pay", &rows(lower))]));
    assert_mentions(assert_tally(&folder, "", [1, 1, 0]), "But Hours, E-4 (B8) is -5");
}

#[test]
fn a_rule_on_a_range_covers_its_typed_cells_and_lets_blanks_be() {
    let folder = with_tests(json!({"rules": [{"expect": {"A1:E1": {"min": 0}}}]}));
    let book = |opening: i32| xlsx(&[("S", &rows(&format!("Cash|{opening}|=ABS(B1)||=C1+1")))]);
    folder.write("pay.xlsx", book(50));
    assert_eq!(folder.json("test pay.xlsx --search", 0)["counterexamples"], json!([]));
    folder.write("pay.xlsx", book(-50));
    assert_mentions(assert_tally(&folder, "", [3, 1, 0]), "(B1) is -50");
}

#[cfg(unix)]
#[test]
fn a_command_with_nothing_to_report_at_its_time_limit_ends_and_says_so() {
    use std::process::Stdio;
    // A file that never ends, as on a network drive that hangs.
    let folder = Folder::empty();
    let mut command = folder.command("calc /dev/stdin --time-limit 0");
    let mut child = command.stdin(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let _kept_open = child.stdin.take();
    let ended = child.wait_with_output().unwrap();
    assert_eq!(ended.status.code(), Some(2));
    assert_mentions(String::from_utf8_lossy(&ended.stderr), "the time limit of 0 s passed");
}
