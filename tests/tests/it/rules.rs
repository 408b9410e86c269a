//! Rules on the command line and in a session.

use crossfoot_tests::{Folder, Service, area, rows, xlsx};
use serde_json::{Value, json};

use crate::assert_mentions;

/// Cash is never told of new shares: row 6 is blank.
fn company() -> Vec<String> {
    rows(
        "Year | 2025 | 2026 | 2027 | 2028
        Profit | | 90 | 110 | 130
        New shares | | 0 | 0 | 0
        Equity | 500 | =B4+C2+C3 | =C4+D2+D3 | =D4+E2+E3
        Cash from trading | | =C2 | =D2 | =E2
        Cash from shares
        Net cash flow | | =SUM(C5:C6) | =SUM(D5:D6) | =SUM(E5:E6)
        Cash | 500 | =B8+C7 | =C8+D7 | =D8+E7
        Balance check | | =C8=C4 | =D8=D4 | =E8=E4",
    )
}

fn with_rules(rules: Value) -> Folder {
    let folder = Folder::empty();
    folder.write("plan.xlsx", xlsx(&[("Plan", &company())]));
    folder.write("plan.xlsx.tests.json", json!({"version": 1, "rules": rules}).to_string());
    folder
}

#[test]
fn the_workbook_s_own_check_is_adopted_and_broken_by_the_search() {
    let folder = with_rules(json!([]));
    assert_eq!(folder.json("rules plan.xlsx", 0)["offers"][0]["name"], "Balance check");
    folder.json("rules plan.xlsx --adopt plan.xlsx.tests.json", 0);
    let run = folder.json("test plan.xlsx", 0);
    assert_eq!((run.get("counterexamples"), &run["coverage"]["exercised"]), (None, &json!(0)));

    let found =
        folder.json("test plan.xlsx --search --junit j.xml --html r.html", 1)["counterexamples"][0]
            .clone();
    assert_eq!(found["rule"], "Balance check");
    assert_eq!(found["inputs"].as_object().unwrap().keys().collect::<Vec<_>>(), ["Plan!D3"]);
    assert_mentions(&found["gap"]["sentence"], "opens in 2027");
    assert_mentions(folder.text("j.xml"), r#"failures="1""#);
    assert_mentions(folder.text("r.html"), "✗ 3 passed, 1 failed.");
}

#[test]
fn a_rule_in_the_file_may_name_a_row_and_a_trend() {
    let folder = with_rules(json!([
        {"name": "balanced", "expect": {"C8:E8": {"equals": "C4:E4"}}},
        {"name": "profit helps", "expect": {"E8": {"rises_with": "C2"}}},
        {"name": "shares help", "expect": {"E8": {"rises_with": "C3"}}},
    ]));
    let results = folder.json("test plan.xlsx", 1)["results"].clone();
    let passed: Value =
        results.as_array().unwrap().iter().map(|result| result["passed"].clone()).collect();
    assert_eq!(passed, json!([true, true, true, true, false]));
    assert_mentions(folder.run("test plan.xlsx").out, "stays at 830");
}

#[test]
fn a_kept_counterexample_leads_to_the_blank_line_and_a_rule_covers_a_new_period() {
    let folder = Folder::empty();
    let service = Service::start(&folder);
    let mut pane = service.excel(&[("Plan", &company())], json!({}));
    pane.change("POST /rules", json!({"area": area("Plan!C9:E9"), "demand": {"kind": "offered"}}));
    let inputs =
        pane.job(json!({"kind": "challenge"}))["challenges"][0]["counterexamples"][0]["inputs"]
            .clone();
    pane.change("POST /rules/counterexamples", json!({"rule": "Balance check", "inputs": inputs}));
    assert_eq!(pane.get("/suspects")["suspects"][0]["cell"]["address"], "Plan!D6");
    pane.change("POST /undo", Value::Null);

    pane.edit("Plan!F1", "2029\n150\n40\n=E4+F2+F3\n=F2\n \n=SUM(F5:F6)\n=E8+F7\n=F8=F4");
    let rule = pane.get("/rules")["rules"][0].clone();
    assert_eq!((&rule["state"], &rule["cell"]["address"]), (&json!("failed"), &json!("Plan!F9")));
    assert_mentions(&rule["gap"]["sentence"], "2029, at -40");

    pane.change("POST /undo", Value::Null);
    assert_eq!(pane.get("/rules")["rules"], json!([]), "the new period goes with its rule");
}

#[test]
fn a_deleted_rule_comes_back_over_the_period_that_was_added_meanwhile() {
    let folder = Folder::empty();
    let service = Service::start(&folder);
    let mut pane = service.excel(&[("Plan", &company())], json!({}));
    let rule = json!({"name": "ties", "area": area("Plan!C9:E9"), "demand": {"kind": "offered"}});
    pane.change("POST /rules", rule);
    let route = format!("DELETE /rules?name=ties&revision={}", pane.last["revision"]);
    pane.ask(&route, &Value::Null);
    pane.last = pane.get("");
    pane.shading = pane.last["shading"].as_array().unwrap().clone();

    pane.edit("Plan!F1", "2029\n150\n40\n=E4+F2+F3\n=F2\n \n=SUM(F5:F6)\n=E8+F7\n=F8=F4");
    assert_eq!(pane.get("/rules")["rules"], json!([]));
    pane.change("POST /undo", Value::Null);
    let rule = pane.get("/rules")["rules"][0].clone();
    assert_eq!((&rule["state"], &rule["cell"]["address"]), (&json!("failed"), &json!("Plan!F9")));

    pane.change("POST /tests-file", pane.get("/tests-file"));
    assert_mentions(pane.notices(), "The file has nothing new");
}

#[test]
fn a_rule_that_cannot_be_computed_fails_the_run_and_orphans_earn_no_coverage() {
    let folder = with_rules(json!([{"expect": {"B1": {"rises_with": "A1"}}}]));
    folder.write("plan.xlsx", xlsx(&[("Plan", &rows("5 | =MACRO(A1) | =A1*2"))]));
    assert_eq!(folder.json("test plan.xlsx --search", 1)["searches"][0]["outcome"], "unknown");

    let orphan = json!({"name": "old", "was": "F9", "why": "gone", "expect": 3});
    folder.write("plan.xlsx.tests.json", json!({"version": 1, "orphans": [orphan]}).to_string());
    assert_eq!(folder.json("test plan.xlsx", 1)["coverage"]["exercised"], 0);
}
