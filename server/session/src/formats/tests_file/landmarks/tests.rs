use crossfoot_workbook::fixture;
use serde_json::json;

use crate::Session;
use crate::commands::import;
use crate::commands::{test, transfer};

const STAFF: [&str; 3] = ["E-1|40|10", "E-2|35|12", "E-3|30|15"];

/// A payroll whose header is in row `top`, from column `left` on.
fn payroll(sheet: &str, top: usize, left: u8, staff: &[&str]) -> String {
    let [a, b, c, d] = [0, 1, 2, 3].map(|n| char::from(left + n));
    let (first, last, total) = (top + 1, top + staff.len(), top + staff.len() + 1);
    format!(
        "{sheet}!{a}{top}:{d}{top}: Employee|Hours|Rate|Pay\n{a}{first}:{c}{last}: {}\n\
         {d}{first}:{d}{last}: ={b}{first}*{c}{first}\n\
         {a}{total}: Total\n{d}{total}: =SUM({d}{first}:{d}{last})",
        staff.join("|")
    )
}

fn usual(staff: &[&str]) -> String {
    payroll("Pay", 1, b'A', staff)
}

/// Ticks cells of `before`, and runs the exported file on `after`.
fn outcome(before: &str, ticks: &[(&str, f64)], after: &str) -> Vec<String> {
    let loaded = |book: &str, file: &str| {
        let mut session = Session::from_workbook(fixture::workbook(book).unwrap(), None);
        session.with(|session| import::add(session, file.as_bytes(), None)).unwrap();
        session
    };
    let tick =
        |&(cell, value): &(&str, f64)| json!({"name": cell, "mark": true, "expect": {cell: value}});
    let file = json!({"version": 1, "tests": ticks.iter().map(tick).collect::<Vec<_>>()});
    let exported = transfer::export(&loaded(before, &file.to_string())).unwrap();
    let results = test::of(&loaded(after, &exported)).unwrap().results.into_iter();
    results.map(|r| format!("{} {:?}", r.cell.map_or(r.name, |at| at.address), r.state)).collect()
}

/// E-2's pay and the total.
fn after(book: &str) -> Vec<String> {
    outcome(&usual(&STAFF), &[("D3", 420.0), ("D5", 1270.0)], book)
}

#[test]
fn tests_follow_inserted_rows_and_columns_and_a_new_name() {
    assert_eq!(after(&payroll("Wages", 4, b'C', &STAFF)), ["Wages!F6 Passed", "Wages!F8 Passed"]);
}

#[test]
fn tests_follow_a_sort() {
    let sorted = usual(&["E-2|1|2", "E-3|3|4", "E-1|5|6"]);
    assert_eq!(after(&sorted), ["Pay!D2 Passed", "Pay!D5 Passed"]);
}

#[test]
fn a_new_row_is_left_out_of_a_checked_total_but_a_fault_is_not() {
    let more = usual(&[STAFF[0], "E-9|10|10", STAFF[1], STAFF[2]]);
    assert_eq!(after(&more), ["Pay!D4 Passed", "Pay!D6 Passed"]);
    assert_eq!(after(&(more + "\nD4: =B4*C4+B2")), ["Pay!D4 Failed", "Pay!D6 Failed"]);
}

#[test]
fn a_deleted_row_orphans_its_tests() {
    assert_eq!(after(&usual(&[STAFF[0], STAFF[2]])), ["D3 Orphaned", "D5 Orphaned"]);
}

#[test]
fn other_data_in_the_same_layout_moves_nothing() {
    let next_month = usual(&["X|1|2", "Y|3|4", "Z|5|6"]);
    assert_eq!(after(&next_month), ["Pay!D3 Passed", "Pay!D5 Passed"]);
    assert_eq!(after(&(next_month + "\nD3: =B3+C3")), ["Pay!D3 Failed", "Pay!D5 Failed"]);
}

#[test]
fn rows_without_labels_keep_their_tests_when_the_table_grows() {
    let ledger = |rows| usual(&["1|40|10", "2|35|12", "3|30|15", "4|1|1", "5|2|2"][..rows]);
    let found = outcome(&ledger(3), &[("D3", 420.0), ("D5", 1270.0)], &ledger(5));
    assert_eq!(found, ["Pay!D3 Passed", "Pay!D7 Passed"]);
}

#[test]
fn a_formula_without_a_label_is_not_guessed_at() {
    let before = "S!A1:B1: Sales|100\nB2: =B1*2\nB3: =B2+1\nA4: End";
    let after = "S!A1:B1: Sales|100\nB2: =B1-7\nB3: =B1*2\nB4: =B3+1\nA5: End";
    assert_eq!(outcome(before, &[("B3", 201.0)], after), ["B3 Orphaned"]);
}

#[test]
fn expectations_that_are_orphaned_together_keep_their_inputs_and_note() {
    let file = json!({"version": 1, "tests": [{"note": "payslip", "inputs": {"Pay!B2": 45},
        "expect": {"Pay!C3": 12, "Pay!D3": 420},
        "landmarks": {"Pay!A2": "E-1", "Pay!A3": "E-2", "Pay!A4": "E-3"}}]});
    let book = fixture::workbook(&usual(&[STAFF[0], STAFF[2]])).unwrap();
    let mut session = Session::from_workbook(book, None);
    import::add(&mut session, file.to_string().as_bytes(), None).unwrap();
    let exported: serde_json::Value =
        serde_json::from_str(&transfer::export(&session).unwrap()).unwrap();
    for orphan in [&exported["orphans"][0], &exported["orphans"][1]] {
        assert_eq!(orphan["inputs"], json!({"Pay!B2": 45}));
        assert_eq!(orphan["note"], "payslip");
    }
}
