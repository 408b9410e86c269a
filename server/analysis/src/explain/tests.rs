use crossfoot_calc::{Model, Pins};
use crossfoot_workbook::fixture;

use super::{Explanation, explain};
use crate::suite::{Expectation, Test};

const PAY: &str = "A1:F1: Code | Hours | Rate | Gross | Tax | Net
    A9:C10: a | 35 | 10 | b | 45 | 10
    D9:D10: =IF(B9>40,C9*B9+100,C9*B9)
    E9:E10: =D9/5
    F9:F10: =D9-E9
    F11: =SUM(F9:F10)";

/// Each mark is a cell and the value that it should have.
fn explained(text: &str, address: &str, marks: &[(&str, f64)]) -> Explanation {
    let model = Model::new(fixture::workbook(text).unwrap(), Pins::default());
    let cell = |address| model.workbook().parse_cell(address).unwrap();
    let expect = marks.iter().map(|&(at, value)| (cell(at), Expectation::exactly(value))).collect();
    explain(&model, cell(address), &[Test { expect, ..Test::default() }])
}

fn steps(text: &str, address: &str) -> Vec<String> {
    let found = explained(text, address, &[]);
    found.steps.iter().map(|step| format!("{} → {}", step.text, step.value)).collect()
}

fn trail(found: &Explanation) -> Vec<String> {
    found.trail.iter().map(|(cell, sentence)| format!("{}: {sentence}", cell.position())).collect()
}

#[test]
fn steps_are_the_parts_that_ran_as_this_copy_spells_them() {
    let whole = "IF(B10>40,C10*B10+100,C10*B10) → 550";
    let parts =
        ["B10 → 45", "B10>40 → TRUE", "C10 → 10", "C10*B10 → 450", "C10*B10+100 → 550", whole];
    assert_eq!(steps(PAY, "D10"), parts);
    assert_eq!(steps(PAY, "F11"), ["F9:F10 → 2 cells: 280, 440", "SUM(F9:F10) → 720"]);
}

#[test]
fn a_name_is_one_step_and_a_case_is_a_comparison() {
    let book = "A1: 2\nname Twice: =Sheet1!$A$1*2\nB1: =SWITCH(Twice,1,\"a\",4,\"b\")";
    assert_eq!(steps(book, "B1")[..3], ["Twice → 4", "Twice=1 → FALSE", "Twice=4 → TRUE"]);
}

#[test]
fn the_value_is_given_over_labelled_inputs() {
    let found = explained(PAY, "E9", &[]);
    assert_eq!(found.expression, "Rate * Hours / 5");
    assert_eq!(found.conditions, ["Hours <= 40"]);
    assert!(found.trail.is_empty());
}

#[test]
fn an_error_is_followed_past_those_that_were_caught() {
    let book = "A1:B1: Units | 0\nB2: =1/0\nB3: =10/B1\nB4: =IFERROR(B2,SUM(B3:B3,1))\nB5: =B4+1";
    assert_eq!(
        trail(&explained(book, "B5", &[])),
        [
            "B5: It is #DIV/0! because B4 is.",
            "B4: It is #DIV/0! because B3 is.",
            "B3: #DIV/0! arises here: it divides by Units, which is 0."
        ]
    );
}

#[test]
fn common_errors_say_why() {
    for (formula, reason) in [
        ("=VLOOKUP(A1,C1:D2,2,0)", "VLOOKUP finds nothing in C1:D2 for A1, which is \"?\"."),
        ("=1+A1*2", "it needs a number but gets A1, which is \"?\"."),
        ("=2*Rat", "the name Rat is not defined."),
        ("=IFS(A1=1,1)", "none of its cases applies."),
        ("=1+SQRT(-4)", "SQRT(-4) gives #NUM!."),
        ("={1;2}", "other cells are in the way of its results."),
    ] {
        let found = trail(&explained(&format!("A1: ?\nZ2: 1\nZ1: {formula}"), "Z1", &[]));
        assert!(found[0].ends_with(reason), "{found:?}");
    }
}

#[test]
fn an_unknown_value_is_followed_to_the_cell_that_cannot_be_computed() {
    let found = explained("A1: =MACRO(1)\nA2: =A1*2", "A2", &[]);
    assert_eq!(
        (found.value.clone(), steps("A1: =MACRO(1)\nA2: =A1*2", "A2")),
        (None, vec!["A1 → unknown".into()])
    );
    assert!(
        trail(&found)[1].starts_with("A1: Crossfoot cannot recalculate it because it calls MACRO")
    );
}

#[test]
fn unknown_values_in_a_range_are_not_called_blank() {
    let book = "A1:A2: =MACRO(1)\nA3: 7\nB1: =SUM(A1:A2)\nB2: =SUM(A1:A3)";
    assert_eq!(steps(book, "B1"), ["A1:A2 → 2 cells: unknown"]);
    assert_eq!(steps(book, "B2"), ["A1:A3 → 3 cells, some unknown: 7"]);
}

#[test]
fn a_wrong_value_is_followed_from_cross_to_cross() {
    let stops = |marks| {
        let trail = explained(PAY, "F11", marks).trail;
        (trail.iter().map(|stop| stop.0.position().to_string()).collect::<Vec<_>>(), trail)
    };
    let (cells, trail) = stops(&[("F11", 700.0), ("F9", 280.0)]);
    assert_eq!(cells, ["F11"]);
    assert!(trail[0].1.ends_with("(F10)."));
    let (cells, trail) = stops(&[("F11", 700.0), ("E10", 130.0), ("D10", 550.0)]);
    assert_eq!(cells, ["F11", "F10", "E10"]);
    assert!(trail[2].1.contains("the fault is probably in this formula"));
}
