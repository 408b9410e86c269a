//! What each released format stored still opens whole. The files in `samples` never change.

use crossfoot_tests::{Folder, Service};
use serde_json::{Value, json};

use crate::assert_mentions;

fn version(number: u32) -> Folder {
    let (folder, samples) = (Folder::empty(), concat!(env!("CARGO_MANIFEST_DIR"), "/samples"));
    for entry in std::fs::read_dir(format!("{samples}/{number}")).unwrap() {
        let entry = entry.unwrap();
        folder.write(entry.file_name().to_str().unwrap(), std::fs::read(entry.path()).unwrap());
    }
    folder
}

/// Both the database and the tests file hold the same review of `sales.xlsx`.
#[track_caller]
fn assert_whole(file: &Value) {
    let (first, second) = (&file["tests"][0], &file["tests"][1]);
    // 800 units at 12.40, and 100 + 341 units.
    assert_eq!(first["expect"], json!({"Sales!F5": {"value": 9920, "tolerance": 0.01}}));
    assert_eq!(first["note"], "From the invoice");
    assert_eq!(first["by"]["who"], "Sales desk");
    assert_eq!(second["inputs"]["Sales!B6"], 100);
    assert_eq!(second["expect"], json!({"Sales!E6": 441}));
    assert_eq!(file["rules"][0]["expect"].as_object().unwrap().len(), 12);
    assert_eq!(file["ranges"], json!({"Sales!D5:D16": {"min": 5.0, "max": 20.0}}));
    assert_eq!(file["waivers"][0]["reason"], "Only for display");
    assert_eq!(file["rejected_fixes"], json!(["0"]));
    assert_eq!(file["invariants"][0]["rule"]["formula"], "=B5+C5");
    assert_eq!(file["sign_off"]["note"], "First half");
}

#[test]
fn a_database_of_version_1() {
    let folder = version(1);
    folder.json("sessions", 0);
    folder.write("data/sessions.sqlite", folder.read("sessions.sqlite"));
    let listed = folder.json("sessions", 0)["sessions"].clone();
    let service = Service::start(&folder);
    let open = |name: &str| {
        let entry = listed.as_array().unwrap().iter().find(|entry| entry["name"] == name);
        service.open(&format!("GET /sessions/{}", entry.unwrap()["id"].as_str().unwrap()), b"")
    };

    let mut sales = open("sales.xlsx");
    assert_whole(&sales.get("/tests-file"));
    assert_eq!(sales.tests(), ["Sales!E6 passed", "Sales!F5 passed"]);
    assert_eq!(sales.get("/sign-off")["state"], "signed");
    // B7 was edited from 530 to 540 after the period ended, and then the book was signed off.
    sales.change("POST /undo", Value::Null);
    assert_mentions(&sales.get("/period")["comparison"]["movements"], "+10");
    sales.change("POST /undo", Value::Null);
    assert_eq!(sales.cell("Sales!B7")["value"]["text"], "530");

    let in_excel = open("In Excel.xlsx");
    assert_eq!(in_excel.tests(), ["S!B1 passed"]);
    assert_eq!(in_excel.summary()["trial"]["originals"][0]["value"], 4);
}

#[test]
fn a_tests_file_of_version_1() {
    let folder = version(1);
    // It was signed off after B7 was edited, and this is the file from before that.
    let run = folder.json("test sales.xlsx --tests tests.json", 1);
    assert_mentions(&run["void_sign_off"]["changes"][0], "(B7) went from 540 to 530.");
    assert_eq!(run["tally"]["sentence"], "15 passed, 1 failed.");
    // Two tests, a rule on twelve cells and an invariant.
    assert_eq!(run["results"].as_array().unwrap().len(), 15);
    assert_eq!(run["coverage"]["waived"], 1);
    folder.json("rules sales.xlsx --tests tests.json --adopt again.json", 0);
    assert_whole(&serde_json::from_slice(&folder.read("again.json")).unwrap());
}

#[test]
fn a_baseline_of_version_1() {
    let folder = version(1);
    let same = folder.json("check sales.xlsx --baseline baseline.json", 0);
    assert_eq!((&same["checked"], &same["changes"]), (&json!(15), &json!([])));
}

/// The demo with two ticks and a cross, its first two fixes rejected, its finding dismissed, and signed off.
const REJECTED: [&str; 2] = ["=(C10-E10)*D10+E10*D10*Rates!$B$4", "=(C10-E10+E12)*D10+E10*D10"];

#[test]
fn rejections_dismissals_and_a_sign_off_in_a_tests_file_of_version_1() {
    let folder = version(1);
    let run = folder.json("test pay.xlsx --tests pay.tests.json", 1);
    assert_eq!(run["tally"]["sentence"], "2 passed, 1 failed.");
    assert_eq!(run["void_sign_off"], Value::Null);
    assert_eq!(folder.json("audit pay.xlsx --tests pay.tests.json", 0)["dismissed"], 1);
    let fixes = folder.json("debug pay.xlsx --tests pay.tests.json --limit 20", 0)["fixes"].clone();
    let offered = |formula: &&str| {
        fixes.as_array().unwrap().iter().any(|fix| fix["changes"][0]["to"] == *formula)
    };
    assert_eq!(REJECTED.into_iter().find(offered), None);
}

#[test]
fn the_same_in_a_database_of_version_1_and_a_deletion_reaches_its_backup() {
    let folder = version(1);
    folder.json("sessions", 0);
    folder.write("data/sessions.sqlite", folder.read("pay.sqlite"));
    let id = folder.json("sessions", 0)["sessions"][0]["id"].as_str().unwrap().to_owned();
    let service = Service::start(&folder);
    let mut pane = service.open(&format!("GET /sessions/{id}"), b"");
    assert_eq!(pane.tests(), ["Payroll!I15 failed", "Payroll!I5 passed", "Payroll!I6 passed"]);
    assert_eq!(pane.get("/sign-off")["state"], "signed");
    assert_eq!(pane.get("/findings")["dismissed"], 1);
    let fixes = pane.job(json!({"kind": "repair", "limit": 20}))["fixes"].clone();
    let is_to =
        |fix: &Value, formula: &str| fix["steps"][0]["changes"][0]["after"]["formula"] == formula;
    let offered = |formula: &&str| fixes.as_array().unwrap().iter().any(|fix| is_to(fix, formula));
    assert_eq!(REJECTED.into_iter().find(offered), None);

    let holds_the_note =
        || folder.read("data/sessions.sqlite.v1").windows(7).any(|at| at == b"Week 14");
    assert!(holds_the_note());
    assert_eq!(pane.bytes("DELETE ", b"").0, 204);
    assert!(!holds_the_note());
}

#[test]
fn a_database_of_version_3_gives_its_record_word_for_word() {
    let folder = version(3);
    folder.json("sessions", 0);
    folder.write("data/sessions.sqlite", folder.read("sessions.sqlite"));
    let id = folder.json("sessions", 0)["sessions"][0]["id"].as_str().unwrap().to_owned();
    let service = Service::start(&folder);
    let pane = service.open(&format!("GET /sessions/{id}"), b"");
    assert_eq!(pane.get("/sign-off")["state"], "signed");
    assert_eq!(pane.get("/headlines")["named"], true);
    let body = |page: &str| page.split_once("<body>").unwrap().1.replace('\r', "");
    let record = String::from_utf8(pane.bytes("GET /records/1", b"").1).unwrap();
    assert_eq!(body(&record), body(&folder.text("record.html")));
}
