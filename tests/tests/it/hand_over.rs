//! Signing, the record, importing a colleague's file, and the standard ties.

use crossfoot_tests::{Folder, Pane, Service, area, rows, xlsx};
use serde_json::{Value, json};

use crate::{STAFF, assert_mentions, payroll};

fn limit_pay(pane: &mut Pane, max: u32) {
    if pane.get("/rules")["rules"] != json!([]) {
        pane.ask("DELETE /rules?name=cap", &Value::Null);
        pane.last = pane.get("");
        pane.shading = pane.last["shading"].as_array().unwrap().clone();
    }
    pane.change(
        "POST /rules",
        json!({"name": "cap", "area": area("Pay!D2:D5"), "demand": {"kind": "within", "max": max}}),
    );
}

fn limit_hours(pane: &mut Pane, text: &str) {
    if let Some(key) = pane.get("/invariants")["kept"][0].get("key") {
        pane.change("POST /invariants/verdicts", json!({"verdict": "dismiss", "key": key}));
    }
    pane.change("POST /invariants", json!({"area": area("Pay!B2:B5"), "text": text}));
}

#[test]
fn a_record_never_changes_and_later_changes_are_listed_apart() {
    let folder = Folder::empty();
    let service = Service::start(&folder);
    let mut pane = service.excel(&[("Pay", &payroll(&STAFF))], json!({}));
    pane.change("PUT /reviewer", json!({"name": "Payroll"}));
    limit_hours(&mut pane, "0 to 40");
    assert_mentions(
        pane.attempt("POST /sign-off", &json!({"reason": " "})).1,
        "needs a reason. Still open: 1 broken invariant",
    );
    pane.change("POST /sign-off", json!({"reason": "Overtime <agreed>"}));
    let record = String::from_utf8(pane.bytes("GET /records/1", b"").1).unwrap();
    let parts = [
        "<b>1622</b>",
        "✗ 0 passed, 1 failed.",
        "Overtime &lt;agreed&gt;",
        "What was checked",
        "What was not checked",
        "whose copies could all be wrong alike",
        "What was accepted",
    ];
    assert!(parts.map(|part| record.find(part).expect(part)).is_sorted());

    limit_hours(&mut pane, "0 to 60");
    assert_eq!(pane.get("/sign-off")["state"], "signed");
    pane.mark("Pay!D2", "right");
    pane.edit("Pay!C2", "10.5");
    let review = pane.get("/sign-off");
    assert_eq!(
        review["changes"],
        json!(["Rate, E-1 (C2) went from 10 to 10.5. It moves Pay, Total (D6) by +20."])
    );
    assert_eq!(review["later_statements"][0], "Removed. The invariant: Hours is from 0 to 40.");
    pane.change("POST /sign-off", json!({}));
    assert_eq!(pane.bytes("GET /records/1", b"").1, record.as_bytes());
    assert_mentions(
        String::from_utf8(pane.bytes("GET /records/2", b"").1).unwrap(),
        "An invariant (bounds)</td><td>Payroll, ",
    );

    folder.write("t.json", pane.bytes("GET /tests-file", b"").1);
    folder.json("record t.json --number 1 --html r.html", 0);
    assert_eq!(folder.text("r.html"), record);
}

#[test]
fn a_reviewer_is_somebody_else_who_signs_after_the_preparer() {
    let folder = Folder::empty();
    folder.write("pay.xlsx", xlsx(&[("Pay", &payroll(&STAFF))]));
    let sign =
        |how: &str| folder.run(&format!("sign-off pay.xlsx --output pay.xlsx.tests.json {how}"));
    assert_mentions(sign("--by Finance --as reviewer").err, "no preparer has signed");
    assert_mentions(sign("--by Payroll").out, "as preparer.");
    assert_mentions(sign("--by PAYROLL --as reviewer").err, "somebody else must review it");
    assert_mentions(
        sign("--by Finance --as reviewer --html r.html").out,
        "as reviewer. Prepared by Payroll, ",
    );
    assert_mentions(folder.text("r.html"), "as preparer by</th><td>Payroll, ");
    folder.write("pay.xlsx", xlsx(&[("Pay", &payroll(&STAFF[..3]))]));
    assert_mentions(
        sign("--by Finance --as reviewer").err,
        "no preparer has signed the workbook as it is now",
    );
}

#[test]
fn a_newer_file_gives_its_verdicts_in_either_order_and_a_real_conflict_is_asked_about() {
    let folder = Folder::empty();
    let service = Service::start(&folder);
    let open = || service.excel(&[("Pay", &payroll(&STAFF))], json!({}));
    let mut author = open();
    limit_pay(&mut author, 500);
    limit_hours(&mut author, "0 to 40");
    author.mark("Pay!D2:D3", "right");
    let first = author.get("/tests-file");
    limit_pay(&mut author, 600);
    limit_hours(&mut author, "0 to 60");
    author.mark("Pay!D3", "clear");
    author.change("POST /sign-off", json!({}));
    let second = author.get("/tests-file");

    let mut colleague = open();
    colleague.change("POST /tests-file", first.clone());
    assert_mentions(colleague.notices(), "Added 2 tests, 1 rule and 1 invariant.");
    colleague.change("POST /tests-file", second.clone());
    assert_mentions(
        colleague.notices(),
        "Changed 1 rule, 1 invariant and 1 dismissal. Removed 1 test.",
    );
    assert_eq!(colleague.summary()["tally"], author.summary()["tally"]);
    assert_eq!(colleague.get("/sign-off")["state"], "signed");
    colleague.change("POST /tests-file", first.clone());
    assert_mentions(
        colleague.notices(),
        "Left out, since yours are newer: 1 rule and 1 invariant.",
    );

    let mut rival = open();
    rival.change("POST /tests-file", first);
    limit_pay(&mut rival, 450);
    let conflicts = rival.ask("POST /tests-file/conflicts", &second);
    assert_eq!(conflicts.as_array().unwrap().len(), 1);
    assert_mentions(&conflicts[0]["mine"], "at most 450");
    assert_mentions(&conflicts[0]["theirs"], "at most 600");

    folder.write("pay.xlsx", xlsx(&[("Pay", &payroll(&STAFF))]));
    folder.write("pay.xlsx.tests.json", rival.get("/tests-file").to_string());
    folder.write("theirs.json", second.to_string());
    let import = "import pay.xlsx theirs.json --output pay.xlsx.tests.json";
    assert_eq!(folder.json(import, 1)["conflicts"], conflicts);
    folder.json(&format!("{import} --prefer mine"), 0);
    assert_eq!(folder.json(import, 0)["conflicts"], json!([]), "it is asked once");
    assert_eq!(folder.json("test pay.xlsx", 1)["tally"]["failed"], 1);
    assert_eq!(
        rival.ask("POST /tests-file?keep=theirs", &second)["summary"]["tally"],
        author.summary()["tally"]
    );
}

#[test]
fn the_standard_ties_are_offered_and_adopted() {
    let sheet = rows(
        "Year | 2026 | 2027 | 2028\nOpening cash | 10 | =B4 | 99\nCash flow | 5 | 6 | 7\nClosing cash | =B2+B3 | =C2+C3 | =D2+D3\n\
         Total assets | =B4 | =C4 | =D4\nTotal liabilities & shareholders' equity | 15 | 21 | 106\nTotal current assets | 1 | 2 | 3\n \n\
         Total sources | 70 | | Total uses | 70",
    );
    let table = rows(
        "Region | Q1 | Q2 | Total\nNorth | 1 | 2 | =SUM(B2:C2)\nSouth | 4 | 8 | =SUM(B3:C3)\nTotal | =SUM(B2:B3) | =SUM(C2:C3) | =SUM(D2:D3)",
    );
    let apart = rows("Total assets | 9\nTotal liabilities | 4\nTotal equity | 5");
    let stock =
        rows("Item | Opening stock | Closing stock\nNails | 4 | 9\nBolts | 7 | 1\nGlue | 3 | 2");
    let folder = Folder::empty();
    folder.write(
        "a.xlsx",
        xlsx(&[("Plan", &sheet), ("Table", &table), ("Apart", &apart), ("Stock", &stock)]),
    );
    let ties = folder.json("rules a.xlsx", 0)["ties"].clone();
    let ties: Vec<_> = ties
        .as_array()
        .unwrap()
        .iter()
        .map(|tie| format!("{} {} {}", tie["name"], tie["cell"]["address"], tie["holds"]))
        .collect();
    let expected = [
        r#""Opening equals the previous closing" "Plan!D2" false"#,
        r#""Assets equal liabilities and equity" "Plan!B5" true"#,
        r#""Sources equal uses" "Plan!B9" true"#,
        r#""Assets equal liabilities and equity" "Apart!B1" true"#,
        r#""Rows agree with columns" "Table!D4" true"#,
    ];
    assert_eq!(ties, expected);
    assert_eq!(folder.json("rules a.xlsx --adopt a.xlsx.tests.json", 0)["ties"], json!([]));
    assert_eq!(folder.json("test a.xlsx", 1)["tally"]["sentence"], "7 passed, 1 failed.");
}
