use crossfoot_calc::Pins;
use crossfoot_formula::BinaryOp;
use crossfoot_workbook::{Content, fixture};

use super::*;

const DELIVERIES: &str = "A1:G1: Ticket | Depot | Ordered | Delivered | Price | Fee | Amount
    A2:A13: 101|102|104|107|108|111|112|115|116|119|120|124
    B2:B13: North|South|South|North|South|North
    C2:C13: 14|27|60|32|9|41|55|18|73|25|48|36
    D2:D13: 14|25|58|32|7|40|55|17|70|25|45|35
    E2:E13: 2.5|3.1|7.25|1.8|4.4|12.9|6.15|3.35|8.7|5.05|9.4|2.95
    F2:F13: 4.5
    G2:G13: =D2*E2
    A15: Total
    G15: =SUM(G2:G14)";

fn model(change: &str) -> Model {
    Model::new(fixture::workbook(&format!("{DELIVERIES}\n{change}")).unwrap(), Pins::default())
}

fn sentences(model: &Model) -> Vec<String> {
    infer(model, &[]).iter().map(|found| found.sentence(model)).collect()
}

/// The sentences of the invariants that a change breaks.
fn broken_by(change: &str) -> Vec<String> {
    let (sound, changed) = (model(""), model(change));
    let broken =
        infer(&sound, &[]).into_iter().filter(|found| !found.check(&changed).breaches.is_empty());
    broken.map(|found| found.sentence(&sound)).collect()
}

const FAULTS: [(&str, &str); 8] = [
    ("G5: =D5+E5", "Amount equals Delivered × Price."),
    ("B6: Nroth", "Depot is \"North\" or \"South\"."),
    ("F9: 45", "Fee is always 4.5."),
    ("A7: 108", "Ticket rises from one to the next."),
    ("D3: 28", "Delivered is at most Ordered."),
    ("E4: -7.25", "Price is from 0 to"),
    ("C8: |", "Ordered is never blank."),
    ("G15: =SUM(G2:G12)", "is the sum of"),
];

#[test]
fn each_kind_notices_its_fault() {
    assert_eq!(broken_by(""), [""; 0]);
    for (change, sentence) in FAULTS {
        let broken = broken_by(change);
        assert!(broken.iter().any(|found| found.contains(sentence)), "{change}: {broken:?}");
    }
}

#[test]
fn other_honest_data_breaks_nothing() {
    assert_eq!(broken_by("C2:C13: 80|12|33\nD2:D13: 79|12|30\nE2:E13: 1.2|15.5"), [""; 0]);
}

#[test]
fn a_new_row_is_covered() {
    let row = "A14:F14: 125 | North | 10 | 10 | 3 | 4.5";
    assert_eq!(broken_by(&format!("{row}\nG14: =D14*E14")), [""; 0]);
    assert!(broken_by(&format!("{row}\nG14: 31")).contains(&FAULTS[0].1.to_owned()));
}

#[test]
fn inference_goes_by_values_and_not_by_formulas() {
    assert!(sentences(&model("G2:G13: =EXP(LN(D2)+LN(E2))")).contains(&FAULTS[0].1.to_owned()));
}

#[test]
fn what_holds_only_on_these_inputs_is_not_inferred() {
    // The largest amount is 609, so a cap of 610 leaves them all as they are only by chance.
    let capped =
        |limit| sentences(&model(&format!("H1: Capped\nH2:H13: =MIN(G2,$J$1)\nJ1: {limit}")));
    let equates = |all: Vec<String>| all.iter().any(|found| found.starts_with("Capped equals"));
    assert_eq!([9000, 610].map(capped).map(equates), [true, false]);
}

#[test]
fn many_codes_that_sort_like_words_are_no_trouble() {
    let codes: Vec<_> =
        (0..60).map(|n| format!("{}{}", ["a-", "A", "a'", "é", "-"][n % 5], n * 7 % 61)).collect();
    let found = sentences(&model(&format!("K1: Code\nK2:K61: {}", codes.join("|"))));
    assert!(found.contains(&"Code never repeats.".to_owned()), "{found:?}");
}

#[test]
fn a_coincidence_among_typed_values_is_no_invariant() {
    let found = sentences(&model(
        "I1:J1: Days | Due\nI2:I13: 0|1\nJ2:J5: 48211.37|51904.82|49377.15|51904.82",
    ));
    assert!(!found.iter().any(|it| it.contains("MAX") || it.contains("0 or 1")), "{found:?}");
}

#[test]
fn a_check_cell_that_passes_should_go_on_passing() {
    let checked =
        model("A17: Check\nB17: =IF(ABS(G15-SUMPRODUCT(D2:D13,E2:E13))<0.01,\"OK\",\"Error\")");
    assert!(sentences(&checked).iter().any(|it| it.ends_with("is always \"OK\".")));
}

#[test]
fn a_sum_of_small_numbers_is_found_and_one_pay_that_is_twice_another_is_not() {
    let small = Model::new(
        fixture::workbook("A1:B3: Adults | 1 | Children | 3 | Guests | 0\nB3: =B1+B2").unwrap(),
        Pins::default(),
    );
    assert!(sentences(&small).iter().any(|it| it.starts_with("Guests")), "{:?}", sentences(&small));
    let pay = "A1:B3: 7001 | 3170.25 | 7002 | 6340.5 | 7003 | 999\nD1:D2: 7001 | 7002\nE1:E2: =SUMIF($A$1:$A$3,D1,$B$1:$B$3)";
    let found = sentences(&Model::new(fixture::workbook(pay).unwrap(), Pins::default()));
    assert!(!found.iter().any(|it| it.contains("E1")), "{found:?}");
}

#[test]
fn three_rows_bear_out_nothing() {
    let few = fixture::workbook("A1:B4: Depot | Fee | North | 4 | North | 4 | North | 4").unwrap();
    assert_eq!(sentences(&Model::new(few, Pins::default())), [""; 0]);
}

#[test]
fn what_an_earlier_version_breaks_is_dropped() {
    let (now, then) = (model(""), model("F2:F13: 4"));
    let relocation =
        crate::diff::Relocation { from: now.workbook(), to: then.workbook(), cell: &Some };
    let found = infer(&now, &[Earlier { model: &then, relocation }]);
    let has = |sentence: &str| found.iter().any(|invariant| invariant.sentence(&now) == sentence);
    assert!(has(FAULTS[0].1) && !has(FAULTS[2].1));
}

#[test]
fn loosening_takes_in_what_broke_it() {
    for (change, _) in [FAULTS[1], FAULTS[2], FAULTS[5]] {
        let changed = model(change);
        for found in
            infer(&model(""), &[]).iter().filter(|i| !i.check(&changed).breaches.is_empty())
        {
            assert_eq!(found.loosened(&changed).unwrap().check(&changed).breaches, [], "{change}");
        }
    }
}

#[test]
fn no_looser_rule_is_offered_that_is_broken_too() {
    let loosened = |rule: &Rule, change: &str| {
        let model = model(change);
        let cells = vec![model.workbook().parse_area("Sheet1!A2:A13").unwrap()];
        let invariant = Invariant { cells, grows: None, rule: rule.clone() };
        invariant.loosened(&model).map(|looser| looser.rule)
    };
    let rising = |strictly| Rule::Ordered(Ordered { rising: true, strictly });
    assert_eq!(loosened(&rising(true), "A7: 108"), Some(rising(false)));
    assert_eq!(loosened(&rising(true), "A7: 100"), None);

    let to_ordered = |op| Rule::Relation(Relation { op, other: "=C2".to_owned() });
    let above = to_ordered(BinaryOp::Greater);
    assert_eq!(loosened(&above, "A2: 14"), Some(to_ordered(BinaryOp::GreaterOrEqual)));
    assert_eq!(loosened(&above, "A2: 13"), None);

    let whole = Rule::Type(ValueType::Whole);
    assert_eq!(loosened(&whole, "A7: 1.5"), Some(Rule::Type(ValueType::Number)));
    assert_eq!(loosened(&whole, "A7: lost"), Some(Rule::Type(ValueType::NoError)));
    assert_eq!(loosened(&whole, "A7: #N/A"), None);
}

#[test]
fn the_exported_formulas_judge_each_cell_as_the_check_does() {
    let invariants = infer(&model(""), &[]);
    for change in FAULTS.map(|fault| fault.0).into_iter().chain(["", "E6: #N/A", "C5: twelve"]) {
        let changed = model(change);
        let mut book = changed.workbook().clone();
        let (sheet, mut verdicts) = (book.add_sheet("Checks"), Vec::new());
        for (col, cells) in (0..).zip(export(&changed, &invariants)) {
            for (row, (content, verdict)) in (0..).zip(cells) {
                if let Content::Formula(text) = content {
                    let cell = Cell::new(sheet, row, col);
                    book.set_formula(cell, &text, crossfoot_workbook::Mode::Scalar, Value::Blank);
                    verdicts.push((cell, text, verdict));
                }
            }
        }
        let calculated = Model::new(book, Pins::default());
        for (cell, text, verdict) in &verdicts {
            assert_eq!(calculated.value(*cell), Some(verdict), "{change}: {text}");
        }
    }
}
