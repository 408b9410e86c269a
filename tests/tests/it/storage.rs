//! What was acknowledged is there after a crash, and applies once.

use crossfoot_tests::{Folder, Service, area, at};
use serde_json::{Value, json};

use crate::{STAFF, assert_mentions, payroll};

#[test]
fn marks_edits_and_undo_survive_a_kill() {
    let folder = Folder::empty();
    let service = Service::start(&folder);
    let mut pane = service.demo();
    pane.mark("Payroll!I5", "right");
    let (id, before) = (pane.id.clone(), pane.enter("Payroll!C5", "40").clone());
    let token = service.token.clone();
    drop(service);

    let service = Service::start(&folder);
    assert_eq!(service.token, token);
    let mut pane = service.open(&format!("GET /sessions/{id}"), b"");
    assert_eq!((&pane.last["revision"], pane.summary()), (&before["revision"], &before["summary"]));
    assert_eq!(pane.cell("Payroll!F5")["value"]["text"], "740.00");
    pane.change("POST /undo", Value::Null);
    assert_eq!(pane.cell("Payroll!I5")["mark"], "right");
}

#[test]
fn trial_inputs_are_restored_after_a_crash() {
    let folder = Folder::empty();
    let service = Service::start(&folder);
    let mut pane = service.excel(&[("Pay", &payroll(&STAFF))], json!({}));
    let trial = json!({"inputs": [{"cell": at("Pay!B2"), "value": 55}]});
    assert_eq!(pane.change("POST /trial", trial)["writes"][0]["after"]["value"], 55);
    // Excel takes the write, and the service dies before it hears of it.
    let id = pane.id;
    drop(service);

    let service = Service::start(&folder);
    let tried = payroll(&["E-1|55|10", STAFF[1], STAFF[2], STAFF[3]]);
    let mut pane = service.excel(&[("Pay", &tried)], json!({"session": id}));
    assert_eq!(pane.summary()["trial"]["originals"][0]["value"], 40);
    assert_eq!(pane.change("POST /trial/restore", Value::Null)["writes"][0]["after"]["value"], 40);
    assert!(
        pane.summary()["trial"].is_object(),
        "the record stays until the sheet is seen restored"
    );
    assert!(pane.edit("Pay!B2", "40")["summary"]["trial"].is_null());
}

#[test]
fn a_retried_request_applies_once() {
    let folder = Folder::empty();
    let service = Service::start(&folder);
    let pane = service.demo();
    let route = format!("POST /marks?revision={}", pane.last["revision"]);
    let mark = json!({"areas": [area("Payroll!I5")], "verdict": "right"});
    pane.ask(&route, &mark);
    let (status, problem) = pane.attempt(&route, &mark);
    assert_eq!((status, &problem["code"]), (409, &json!("stale")));
}

#[test]
fn a_deleted_session_is_gone() {
    let folder = Folder::empty();
    let service = Service::start(&folder);
    let pane = service.demo();
    assert_mentions(String::from_utf8(service.send("GET /sessions", b"").1).unwrap(), &pane.id);
    assert_eq!(pane.bytes("DELETE ", b"").0, 204);
    assert_eq!(pane.bytes("GET ", b"").0, 404);
    assert_eq!(service.send("GET /sessions", b"").1, b"[]");
}

#[test]
fn a_second_service_on_the_same_data_says_so() {
    let folder = Folder::empty();
    let _first = Service::start(&folder);
    let second = folder.run("serve --port 0 --http --no-open");
    assert_eq!(second.status, 2);
    assert_mentions(second.err, "already running");
}
