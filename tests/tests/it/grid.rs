//! Editing an uploaded workbook as a grid does: blocks, rows and columns, undo and redo.

use crossfoot_tests::{Folder, Pane, Service, area, rows, xlsx};
use rust_xlsxwriter::{Table, TableColumn, Workbook};
use serde_json::{Value, json};

use super::{STAFF, assert_mentions, payroll};

const UPLOAD: &str = "POST /uploads?name=pay.xlsx&locale=en-US";

fn shown(pane: &Pane, address: &str) -> [String; 2] {
    let cell = pane.cell(address);
    [&cell["entry"], &cell["value"]["text"]].map(|text| text.as_str().unwrap().to_owned())
}

fn lines(kind: &str, along: &str, first: u32, count: u32) -> Value {
    json!({"kind": kind, "sheet": "Pay", "along": along, "first": first, "count": count})
}

fn step(pane: &mut Pane, route: &str, times: usize) {
    (0..times).for_each(|_| _ = pane.change(&format!("POST /{route}"), Value::Null));
}

#[test]
fn marks_follow_rows_and_columns_through_undo_redo_and_a_restart() {
    let (folder, file) = (Folder::empty(), xlsx(&[("Pay", &payroll(&STAFF))]));
    {
        let service = Service::start(&folder);
        let mut pane = service.open(UPLOAD, &file);
        pane.mark("Pay!D3", "right");
        pane.mark("Pay!D5", "right");
        pane.enter("Pay!B2", "10");
        pane.change("POST /lines", lines("insert", "rows", 2, 2));
        pane.change("POST /lines", lines("delete", "rows", 6, 1));
        pane.change("POST /lines", lines("insert", "columns", 0, 1));
        assert_eq!(pane.summary()["undo"], "Insert column A");
        assert_eq!(pane.tests(), ["Pay!E5 passed", "orphaned"]);
        // 100, 552 and 450 are left.
        assert_eq!(shown(&pane, "Pay!E7"), ["=SUM(E2:E6)", "1102"]);

        step(&mut pane, "undo", 5);
        assert_eq!(pane.tests(), ["Pay!D3 passed"]);
        assert_eq!(shown(&pane, "Pay!D6"), ["=SUM(D2:D5)", "1622"]);
        step(&mut pane, "redo", 5);
        assert_eq!(pane.summary()["redo"], Value::Null);
        assert_eq!(pane.get("/versions")["versions"], json!([]));
    }
    let service = Service::start(&folder);
    let mut pane = service.open(UPLOAD, &file);
    assert_eq!(pane.tests(), ["Pay!E5 passed", "orphaned"]);
    folder.write("copy.xlsx", pane.bytes("GET /file", b"").1);
    assert_eq!(folder.json("calc copy.xlsx", 0)["cells"]["Pay!E7"], 1102.0);

    step(&mut pane, "undo", 2);
    assert_eq!(pane.tests(), ["Pay!D5 passed", "Pay!D7 passed"]);
    pane.enter("Pay!A3", "New");
    assert_mentions(pane.attempt("POST /redo", &Value::Null).1, "nothing to redo");
}

#[test]
fn undo_and_redo_pass_through_every_state_of_a_random_session() {
    let (folder, mut random) = (Folder::empty(), fastrand::Rng::with_seed(3));
    let service = Service::start(&folder);
    let state = |pane: &Pane| {
        let cells = pane.get("/grid?sheet=Pay&top=0&left=0&bottom=40&right=20")["cells"].clone();
        (cells, pane.tests(), pane.summary()["undo"].clone())
    };
    for _ in 0..6 {
        let mut pane =
            service.open(&format!("{UPLOAD}&fresh=true"), &xlsx(&[("Pay", &payroll(&STAFF))]));
        let mut states = vec![state(&pane)];
        for _ in 0..12 {
            let mut block = || {
                let (row, column) = (random.u32(2..7), random.char('B'..='D'));
                area(&format!("Pay!{column}{row}:{column}{}", row + random.u32(0..2)))
            };
            let (from, to) = (block(), block());
            let (kind, along) =
                (["insert", "delete"][random.usize(..2)], ["rows", "columns"][random.usize(..2)]);
            let (route, body) = match random.u8(..7) {
                0..2 => ("marks", json!({"areas": [area("Pay!A1:H9")], "verdict": "right"})),
                2 => ("blocks", json!({"kind": "clear", "areas": [to]})),
                3 => ("blocks", json!({"kind": "paste", "rows": [["5%"]], "to": to})),
                4 => (
                    "blocks",
                    json!({"kind": "copy", "from": from, "to": to, "values_only": false}),
                ),
                _ => ("lines", lines(kind, along, random.u32(..5), 1)),
            };
            // A mark is refused where no formula is left, and some edits change nothing.
            let (status, answer) = pane.attempt(&format!("POST /{route}"), &body);
            assert!(status == 200 || route == "marks", "{answer}");
            if status == 200 && answer["revision"] != pane.last["revision"] {
                pane.last = answer;
                states.push(state(&pane));
            }
        }
        let back = states.iter().rev().skip(1).map(|state| ("undo", state));
        for (way, expected) in back.chain(states.iter().skip(1).map(|state| ("redo", state))) {
            pane.last = pane.ask(&format!("POST /{way}"), &Value::Null);
            assert_eq!(&state(&pane), expected, "{way}");
        }
    }
}

#[test]
fn results_that_depend_on_places_are_calculated_again() {
    let folder = Folder::empty();
    let service = Service::start(&folder);
    let book = rows("1 | =ROW() | =ROWS(A1:A3)\n2 | =ROW()\n3 | =A2*2");
    let mut pane = service.open(UPLOAD, &xlsx(&[("Pay", &book)]));
    pane.change("POST /lines", lines("insert", "rows", 1, 1));
    assert_eq!(["Pay!B3", "Pay!C1"].map(|at| shown(&pane, at)[1].clone()), ["3", "4"]);
    pane.change("POST /lines", lines("delete", "rows", 2, 1));
    assert_eq!(shown(&pane, "Pay!B3"), ["=#REF!*2", "#REF!"]);
    assert_eq!(pane.summary()["opaque"], 0);
    assert_eq!(pane.attempt("POST /lines", &lines("delete", "rows", u32::MAX, 2)).0, 400);
}

#[test]
fn a_paste_is_one_action_with_its_number_formats() {
    let folder = Folder::empty();
    let service = Service::start(&folder);
    let mut pane = service.open(UPLOAD, &xlsx(&[("Pay", &payroll(&STAFF))]));
    let pasted = json!([["1/2/2026", "15%"], ["=B2*2"]]);
    pane.change("POST /blocks", json!({"kind": "paste", "rows": pasted, "to": area("Pay!F1:G2")}));
    let (from, to) = (area("Pay!F1:G2"), area("Pay!F3:G6"));
    pane.change(
        "POST /blocks",
        json!({"kind": "copy", "from": from, "to": to, "values_only": false}),
    );
    assert_eq!(shown(&pane, "Pay!F4"), ["=B4*2", "60"]);

    let copy = service.open("POST /uploads?name=copy.xlsx", &pane.bytes("GET /file", b"").1);
    assert_eq!(["Pay!F5", "Pay!G5"].map(|at| shown(&copy, at)[1].clone()), ["1/2/2026", "15%"]);

    step(&mut pane, "undo", 2);
    assert_eq!(pane.summary()["undo"], Value::Null);
    pane.enter("Pay!F1", "7");
    assert_eq!(shown(&pane, "Pay!F1"), ["7", "7"]);
    let all = json!({"kind": "paste", "rows": [["1"]], "to": area("Pay!A1:C99999")});
    assert_mentions(pane.attempt("POST /blocks", &all).1, "the limit is 250,000");
}

#[test]
fn a_formula_that_takes_its_own_row_of_a_range_still_does_when_filled_or_put_back() {
    let folder = Folder::empty();
    let service = Service::start(&folder);
    let mut pane = service.open(UPLOAD, &xlsx(&[("Pay", &rows("1 | =$A$1:$A$3*2\n2\n3"))]));
    let (from, to) = (area("Pay!B1"), area("Pay!B1:B3"));
    pane.change("POST /blocks", json!({"kind": "fill", "from": from, "to": to, "series": true}));
    pane.change("POST /blocks", json!({"kind": "clear", "areas": [to]}));
    step(&mut pane, "undo", 1);
    assert_eq!(
        ["Pay!B1", "Pay!B2", "Pay!B3"].map(|at| shown(&pane, at)[1].clone()),
        ["2", "4", "6"]
    );
}

#[test]
fn a_table_gives_new_rows_its_formulas_and_keeps_its_headings() {
    let mut file = Workbook::new();
    let sheet = file.add_worksheet().set_name("Pay").unwrap();
    let columns = [
        TableColumn::new().set_header("Net"),
        TableColumn::new().set_header("Tax").set_formula("T[@[Net]]/5"),
    ];
    sheet.add_table(0, 0, 2, 1, &Table::new().set_name("T").set_columns(&columns)).unwrap();
    sheet.write_column(1, 0, [10, 20]).unwrap().write_formula(0, 3, "=SUM(T[Tax])").unwrap();
    let folder = Folder::empty();
    let service = Service::start(&folder);
    let mut pane = service.open(UPLOAD, &file.save_to_buffer().unwrap());

    pane.change(
        "POST /blocks",
        json!({"kind": "paste", "rows": [["30"], ["40"]], "to": area("Pay!A4:A5")}),
    );
    assert_eq!(shown(&pane, "Pay!D1")[1], "20");
    pane.change("POST /lines", lines("insert", "rows", 2, 1));
    pane.enter("Pay!A3", "50");
    assert_eq!(shown(&pane, "Pay!D1")[1], "30");
    assert_eq!(pane.get("/area?sheet=Pay&text=t"), area("Pay!A2:B6"));

    let clear = json!({"kind": "clear", "areas": [area("Pay!A1:B6")]});
    assert_mentions(pane.attempt("POST /blocks", &clear).1, "heading of a table");
    step(&mut pane, "undo", 3);
    assert_eq!(pane.get("/area?sheet=Pay&text=T"), area("Pay!A2:B3"));
}

#[test]
fn a_spill_is_cut_cleared_and_brought_back_whole() {
    let mut file = Workbook::new();
    let sheet = file.add_worksheet().set_name("Pay").unwrap();
    sheet.write_dynamic_formula(0, 0, "=SEQUENCE(3)").unwrap();
    sheet.write_formula(0, 2, "=SUM(A1:A9)").unwrap();
    let folder = Folder::empty();
    let service = Service::start(&folder);
    let mut pane = service.open(UPLOAD, &file.save_to_buffer().unwrap());
    for kind in ["insert", "insert", "delete"] {
        pane.change("POST /lines", lines(kind, "rows", 1, 1));
        assert_eq!(["Pay!A3", "Pay!C1"].map(|at| shown(&pane, at)[1].clone()), ["3", "6"]);
    }
    let block = area("Pay!A1:A3");
    pane.change(
        "POST /blocks",
        json!({"kind": "copy", "from": block, "to": block, "values_only": true}),
    );
    assert_eq!(shown(&pane, "Pay!A2"), ["2", "2"]);
    step(&mut pane, "undo", 1);
    pane.change("POST /blocks", json!({"kind": "clear", "areas": [block]}));
    assert_eq!(shown(&pane, "Pay!C1")[1], "0");
    step(&mut pane, "undo", 1);
    assert_eq!(shown(&pane, "Pay!C1")[1], "6");
    pane.enter("Pay!A4", "In the way");
    pane.change("POST /lines", lines("delete", "rows", 1, 1));
    assert_eq!(shown(&pane, "Pay!A1")[1], "#SPILL!");
}

#[test]
fn a_renamed_workbook_keeps_its_ending_and_its_tests() {
    let folder = Folder::empty();
    let service = Service::start(&folder);
    let mut pane = service.open(UPLOAD, &xlsx(&[("Pay", &payroll(&STAFF))]));
    pane.mark("Pay!D2", "right");
    assert_eq!(pane.ask("PATCH ", &json!({"name": " March "}))["name"], "March.xlsx");
    assert_eq!(pane.attempt("PATCH ", &json!({"name": "a/b"})).0, 400);
    let list: Value = serde_json::from_slice(&service.send("GET /sessions", b"").1).unwrap();
    let entry = ["name", "tests", "edited"].map(|key| list[0][key].clone());
    assert_eq!(entry, [json!("March.xlsx"), json!(1), json!(false)]);
}
