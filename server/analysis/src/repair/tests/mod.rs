//! Each case is a sound workbook with a slip typed into it. The sound workbook says what the
//! crossed cells should be, and the first fix must restore it.

mod belief;
mod real_faults;
mod spellings;
mod walk;

use crossfoot_calc::{Overlay, Pins};
use crossfoot_workbook::fixture;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use super::*;
use crate::suite::Expectation;

const SHOP: &str = "
    A1:H1: Item|Units|Price|Kind|Sales|Discount|Net|Share
    A2:A7: Bolt|Nut|Saw|Vice|File|Awl
    B2:B7: 12|53|7|20|31|9
    C2:C7: 3.25|1.17|48.6|27.9|8.45|6.35
    D2:D7: Small|Small|Tool|Heavy|Tool|Tool
    J1:K3: Rate|0.062|Freight|117.5|Rebate|41.3
    J6:L8: Tool|2|14|Small|1|11|Heavy|3|19
    E2:E7: =B2*C2
    F2:F7: =IF(B2>=20,ROUND(E2*0.15,2),0)
    G2:G7: =E2-F2+VLOOKUP(D2,$J$6:$L$8,3,FALSE)
    H2:H7: =G2*$K$1
    A9: Total
    G9:H9: =SUM(G2:G7)
    G11: =G9+H9+K2-K3
    G12: =(G9-K2)/G9";

fn model(text: &str) -> Model {
    Model::new(fixture::workbook(text).unwrap(), Pins::default())
}

fn at(model: &Model, address: &str) -> Cell {
    model.workbook().parse_cell(address).unwrap()
}

fn expecting(sound: &Model, addresses: &str) -> Vec<Test> {
    let expect = |address| {
        (at(sound, address), Expectation::exactly(sound.value(at(sound, address)).unwrap().clone()))
    };
    vec![Test { expect: addresses.split(' ').map(expect).collect(), ..Test::default() }]
}

fn repairs(model: &Model, tests: &[Test], options: &Options) -> Repairs {
    repair(model, tests, options, &Progress::default(), &mut |_| {})
}

fn restores(fix: &Fix, faulty: &Model, sound: &Model) -> bool {
    let mut book = faulty.workbook().clone();
    fix.changes().for_each(|change| book.enter(change.cell, &change.to));
    let right = sound.workbook();
    book.cells().chain(right.cells()).all(|cell| book.content(cell) == right.content(cell))
}

#[track_caller]
fn first_fix(sound: &str, slip: &str, checked: &str) -> Fix {
    let (faulty, sound) = (model(&format!("{sound}\n{slip}")), model(sound));
    let found = repairs(&faulty, &expecting(&sound, checked), &Options::default());
    let first = found.fixes.first().unwrap_or_else(|| panic!("no fix for {slip}"));
    assert!(restores(first, &faulty, &sound) && first.is_verified, "{slip}: {:#?}", first.steps);
    assert!(first.changes().any(|change| change.cell == found.suspects[0].cell), "{slip}");
    first.clone()
}

#[test]
fn slips_in_a_lone_formula() {
    for (slip, why) in [
        ("G11: =G9+H9-K2-K3", "The operator is wrong: - should be +."),
        ("G11: =G9+H9+K2", "Something is left out: -K3 (Rebate)."),
        ("G11: =G9+H9+K2-K3+K1", "Something does not belong: +K1 (Rate)."),
        (
            "G11: =G9+H9+110-K3",
            "A value was typed in place of a reference: 110 should be K2 (Freight).",
        ),
        ("G11: =G9+H9+K1-K3", "It refers to the wrong cell: K1 (Rate) should be K2 (Freight)."),
        ("G11: =-G9+H9+K2-K3", "The sign is wrong."),
        ("G12: =G9-K2/G9", "Parentheses are missing: G9-K2 should be (G9-K2)."),
        ("G12: =(K2-G9)/G9", "Two parts are the wrong way round: K2-G9 should be G9-K2."),
    ] {
        assert_eq!(first_fix(SHOP, slip, "G11 G12").why(), why);
    }
}

#[test]
fn slips_in_one_copy() {
    for slip in
        ["E4: =B4+C4", "E4: 300", "E4: |", "H9: =AVERAGE(H2:H7)", "G9: =SUM(G3:G7)", "E5: =B4*C5"]
    {
        first_fix(SHOP, slip, "G11");
    }
}

#[test]
fn a_slip_in_every_copy_is_one_fix() {
    for slip in [
        "F2:F7: =IF(B2>20,ROUND(E2*0.15,2),0)",
        "F2:F7: =IF(B2>=20,ROUND(E2*0.4,2),0)",
        "G2:G7: =E2-F2+VLOOKUP(D2,$J$6:$L$8,2,FALSE)",
        "G2:G7: =E2-F2+VLOOKUP(D2,$J$6:$L$8,3)",
        "G2:G7: =E2-F2+VLOOKUP(D2,J6:L8,3,FALSE)",
        "H2:H7: =G2*K1",
        "H2:H7: =G2*0.06",
        "G9:H9: =SUM(G2:G6)",
    ] {
        assert_eq!(first_fix(SHOP, slip, "G11").steps.len(), 1);
    }
}

#[test]
fn slips_in_inputs() {
    for slip in ["B3: 35", "K1: 0.62", "D5: Haevy"] {
        first_fix(SHOP, slip, "G11");
    }
    first_fix("A1:A4: 12|30|7|9\nA5: =SUM(A1:A4)", "A2: \"30\"", "A5");
}

/// Any figure at all could be met by some number there, so it is not believed.
#[test]
fn a_blank_is_filled_before_its_formula_is_rewritten() {
    let (faulty, sound) = (model("A1: 80\nA3: =A1*A2"), model("A1: 80\nA2: 0.25\nA3: =A1*A2"));
    let first = &repairs(&faulty, &expecting(&sound, "A3"), &Options::default()).fixes[0];
    assert!(restores(first, &faulty, &sound) && first.is_verified, "{:#?}", first.steps);
    assert!(first.probability < 0.5);
}

#[test]
fn a_subtotal_is_taken_out_of_a_range() {
    let sound = "A1:A2: 11|23\nA3: =SUM(A1:A2)\nA4:A5: 47|95\nA6: =SUM(A1:A2,A4:A5)";
    let (faulty, tests) =
        (model(&format!("{sound}\nA6: =SUM(A1:A5)")), expecting(&model(sound), "A6"));
    let fixes = repairs(&faulty, &tests, &Options::default()).fixes;
    assert!(fixes.iter().any(|fix| restores(fix, &faulty, &model(sound))));
}

#[test]
fn copies_that_feed_each_other_are_fixed_together() {
    first_fix("A1:A2: 0|1\nA3:A12: =1+A2", "A3:A12: =1+A1", "A12");
    first_fix("A1: 1000\nA2:A13: =A1*1.035", "A2:A13: =A1*1.35", "A13");
}

#[test]
fn spelling_is_kept() {
    let fix =
        first_fix("A1:B1: 7|5\nC1: =+ sum( a1 , 3 ) * $B$1", "C1: =+ sum( a1 , 3 ) / $B$1", "C1");
    assert_eq!(fix.steps[0].changes[0].to, Content::Formula("=+ sum( a1 , 3 ) * $B$1".into()));
}

#[test]
fn up_to_three_faults_come_as_one_fix() {
    assert_eq!(first_fix(SHOP, "E4: =B4+C4\nH6: 12", "G11").steps.len(), 2);
    assert_eq!(first_fix(SHOP, "E4: =B4+C4\nH6: 12\nG12: =G9-K2/G9", "G11 G12").steps.len(), 3);
}

#[test]
fn a_plug_is_called_one_and_comes_last() {
    let faulty = model("A1: 317\nA2: =A1*1.2");
    let tests = [Test {
        expect: vec![(at(&faulty, "A2"), Expectation::exactly(411.0491))],
        ..Test::default()
    }];
    let fixes = repairs(&faulty, &tests, &Options::default()).fixes;
    assert!(
        !fixes.is_empty() && fixes.iter().all(|fix| fix.is_plug && fix.why().starts_with("A plug"))
    );
}

#[test]
fn a_failed_check_is_not_rewritten() {
    let sound = format!(
        "{SHOP}\nE9:F9: =SUM(E2:E7)\nM1: =SUMPRODUCT(B2:B7,C2:C7)\nM2: =IF(E9=M1,\"OK\",\"Out\")"
    );
    let faulty = model(&format!("{sound}\nE4: =B4+C4"));
    let fixes = repairs(
        &faulty,
        &expecting(&model(&sound), "M2"),
        &Options { limit: 50, ..Options::default() },
    )
    .fixes;
    assert!(restores(&fixes[0], &faulty, &model(&sound)));
    assert!(
        !fixes
            .iter()
            .flat_map(Fix::changes)
            .any(|change| matches!(&change.to, Content::Formula(text) if text.contains("E9<>M1")))
    );
}

#[test]
fn a_bare_cross_verifies_nothing() {
    let faulty = model(&format!("{SHOP}\nE4: =B4+C4"));
    let cell = at(&faulty, "G11");
    let tests = [Test {
        expect: vec![(cell, Expectation::Not(faulty.value(cell).unwrap().clone()))],
        ..Test::default()
    }];
    let first = &repairs(&faulty, &tests, &Options::default()).fixes[0];
    assert!(restores(first, &faulty, &model(SHOP)) && first.is_complete() && !first.is_verified);
}

#[test]
fn a_wrong_tick_leaves_the_right_fix_as_a_partial_one() {
    let faulty = model(&format!("{SHOP}\nE4: =B4+C4"));
    let tests = [expecting(&model(SHOP), "G11 G12"), expecting(&faulty, "E4")].concat();
    let found =
        repairs(&faulty, &tests, &Options { cell: Some(at(&faulty, "E4")), ..Options::default() });
    assert!(restores(&found.fixes[0], &faulty, &model(SHOP)));
    assert_eq!(
        found.fixes[0].breaks.iter().map(|verdict| verdict.cell).collect::<Vec<_>>(),
        [at(&faulty, "E4")]
    );
    assert!(found.suspects.iter().any(|suspect| suspect.cell == at(&faulty, "E4")));
}

#[test]
fn a_fix_tells_which_other_results_move() {
    let fix = first_fix(SHOP, "E4: =B4+C4", "G11");
    let sound = model(SHOP);
    assert_eq!(
        fix.moves.iter().map(|moved| (moved.cell, moved.to.as_ref())).collect::<Vec<_>>(),
        [(at(&sound, "G12"), sound.value(at(&sound, "G12")))]
    );
}

#[test]
fn a_rejected_fix_stays_away_after_rows_are_inserted() {
    let book = |row: u32| {
        model(&format!(
            "A{row}:A{}: Cost|Fee|Due\nB{row}:B{}: 2|2\nB{}: =B{row}-B{}",
            row + 2,
            row + 1,
            row + 2,
            row + 1
        ))
    };
    let first_to = |row: u32, rejected: Vec<String>| {
        let tests = [Test {
            expect: vec![(Cell::new(0, row + 1, 1), Expectation::exactly(4.0))],
            ..Test::default()
        }];
        repairs(&book(row), &tests, &Options { rejected, ..Options::default() }).fixes.remove(0)
    };
    let rejected = first_to(1, Vec::new());
    assert_eq!(rejected.steps[0].changes[0].to, Content::Formula("=B1+B2".into()));
    assert_eq!(
        first_to(6, vec![rejected.key]).steps[0].changes[0].to,
        Content::Formula("=B6*B7".into())
    );
}

#[test]
fn an_answer_to_the_question_settles_a_tie() {
    let (sound, faulty) = (model("A1:A2: 2|2\nA3: =A1*A2"), model("A1:A2: 2|2\nA3: =A1-A2"));
    let mut tests = expecting(&sound, "A3");
    let question = repairs(&faulty, &tests, &Options::default()).question.unwrap();
    let mut scenario = sound.scenario();
    scenario.apply(&Overlay { values: question.inputs.clone(), ..Overlay::default() });
    let answer = Expectation::exactly(scenario.value(question.cell).unwrap().clone());
    tests.push(Test {
        inputs: question.inputs,
        expect: vec![(question.cell, answer)],
        ..Test::default()
    });
    assert!(restores(&repairs(&faulty, &tests, &Options::default()).fixes[0], &faulty, &sound));
}

#[test]
fn a_question_keeps_to_the_limits_on_inputs() {
    let (sound, faulty) = (model("A1:A2: 2|2\nA3: =A1*A2"), model("A1:A2: 2|2\nA3: =A1-A2"));
    let limit = |address, max, locked| Limit {
        area: at(&sound, address).into(),
        min: None,
        max,
        locked,
        usual: None,
    };
    let limits = vec![limit("A1", None, true), limit("A2", Some(1.0), false)];
    let options = Options { limits, ..Options::default() };
    let question = repairs(&faulty, &expecting(&sound, "A3"), &options).question.unwrap();
    let [(cell, value)] = &question.inputs[..] else { panic!("{question:?}") };
    assert!(*cell == at(&sound, "A2") && value.as_number().unwrap() <= 1.0, "{question:?}");
}

#[test]
fn a_likely_fault_that_no_mark_shows_is_asked_about_on_the_sheet_as_it_stands() {
    let faulty = model(&format!("{SHOP}\nG12: =G9-K2/G9\nH5: =G5+$K$1"));
    let question =
        repairs(&faulty, &expecting(&model(SHOP), "G12"), &Options::default()).question.unwrap();
    assert_eq!((question.inputs, question.cell), (Vec::new(), at(&faulty, "H5")));
}

#[test]
fn no_fix_rests_on_a_cell_that_we_cannot_compute() {
    let mut book = fixture::workbook("A1: 5\nA2: =A1-1\nA3: =MYMACRO(A2)\nA4: =A3+A2").unwrap();
    let opaque = book.parse_cell("A3").unwrap();
    book.set(opaque, book.source(opaque), 10.0.into());
    let faulty = Model::new(book, Pins::default());
    let tests =
        [Test { expect: vec![(at(&faulty, "A4"), Expectation::exactly(16.0))], ..Test::default() }];
    let fixes = repairs(&faulty, &tests, &Options::default()).fixes;
    assert!(fixes.iter().flat_map(Fix::changes).all(|change| change.cell.row >= 2));
}

fn slip() -> impl Strategy<Value = String> {
    prop_oneof![
        (2..8, "[-+/]").prop_map(|(row, op)| format!("E{row}: =B{row}{op}C{row}")),
        (2..8, 1..500).prop_map(|(row, typed)| format!("G{row}: {typed}")),
        (3..7).prop_map(|last| format!("G9: =SUM(G2:G{last})")),
        ("<|>|=", 5..40)
            .prop_map(|(op, limit)| format!("F2:F7: =IF(B2{op}{limit},ROUND(E2*0.15,2),0)")),
        (2..8, 1..90).prop_map(|(row, typed)| format!("B{row}: {typed}")),
    ]
}

proptest! {
    #![proptest_config(Config { cases: 16, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn a_fix_meets_exactly_the_tests_that_it_claims(slips in prop::collection::vec(slip(), 1..3), units in 1..60) {
        let (sound, faulty) = (model(SHOP), model(&format!("{SHOP}\n{}", slips.join("\n"))));
        let mut tests = [expecting(&sound, "G11 G12 H3"), expecting(&model(&format!("{SHOP}\nB5: {units}")), "G5 G11")].concat();
        tests[1].inputs.push((at(&sound, "B5"), f64::from(units).into()));
        let before = suite::run(&faulty, &tests);
        for fix in repairs(&faulty, &tests, &Options::default()).fixes {
            let mut book = faulty.workbook().clone();
            fix.changes().for_each(|change| book.enter(change.cell, &change.to));
            let fresh = Model::new(book, Pins::default());
            prop_assert!(fresh.opaque_cells().is_empty());
            for (old, new) in before.iter().zip(suite::run(&fresh, &tests)) {
                let names = |verdicts: &[suite::Verdict]| verdicts.iter().any(|verdict| (verdict.test, verdict.cell) == (new.test, new.cell));
                let claimed = (names(&fix.satisfies), names(&fix.leaves), names(&fix.breaks));
                prop_assert_eq!(claimed, (!old.passed && new.passed, !old.passed && !new.passed, old.passed && !new.passed));
            }
        }
    }
}

#[test]
fn a_signed_constant_is_replaced_whole() {
    first_fix(&format!("{SHOP}\nG13: =G9*0.6"), "G13: =G9*-0.4", "G13");
    first_fix(&format!("{SHOP}\nG13: =MAX(K3-K2,0)"), "G13: =MAX(K3-K2,-1)", "G13");
}

#[test]
fn a_term_is_put_back_at_the_front_or_inside_brackets() {
    first_fix(&format!("{SHOP}\nG13: =G9-K2-K3"), "G13: =-K2-K3", "G13");
    first_fix(SHOP, "G12: =(G9)/G9", "G12");
    first_fix(&format!("{SHOP}\nG13: =H9/K3-1"), "G13: =H9/K3", "G13");
}

#[test]
fn a_gap_is_not_closed_by_making_both_sides_vast() {
    let faulty = model(
        "A1:A3: 250000000|40000000|3
         B1: =A1+A2
         B2: =B1*2
         B3: =B1*2+A3
         B4: =ROUND(B2,0)=ROUND(B3,0)",
    );
    let expect = vec![(at(&faulty, "B4"), Expectation::exactly(true))];
    let options = Options { limit: 50, ..Options::default() };
    let fixes = repairs(&faulty, &[Test { expect, ..Test::default() }], &options).fixes;
    assert!(!fixes.is_empty());
    assert!(fixes.iter().flat_map(Fix::changes).all(|change| change.cell != at(&faulty, "B1")));
}

#[test]
fn a_product_that_is_left_out_comes_back() {
    let sound = "A1:B4: Basic|1730|Overtime|13|Rate|27.35|Bonus|211.4\nB5: =B1+B2*B3+B4";
    assert_eq!(first_fix(sound, "B5: =B1+B4", "B5").why(), "Something is left out: B2*B3+.");
    let sound = "A1:B3: Allowance|953.7|Children|3.7|Other|41.3\nB4: =B1+B2*180+B3";
    first_fix(sound, "B4: =B1+B3", "B4");
}

#[test]
fn a_floor_or_a_cap_that_is_left_out_comes_back() {
    let inputs = "A1:B3: Pay|731.4|Allowance|953.7|Cap|311.9";
    for (sound, slip) in [
        ("=MAX(B1-B2,0)", "=MAX(B1-B2)"),
        ("=MAX(B2-B1,0)", "=MAX(0)"),
        ("=MIN(B1*0.6,B3)", "=MIN(B1*0.6)"),
    ] {
        let (sound, faulty) =
            (model(&format!("{inputs}\nB4: {sound}")), model(&format!("{inputs}\nB4: {slip}")));
        let fixes = repairs(&faulty, &expecting(&sound, "B4"), &Options::default()).fixes;
        assert!(fixes.iter().any(|fix| restores(fix, &faulty, &sound)), "{slip}: {fixes:#?}");
    }
}

#[test]
fn a_misspelt_criterion_is_taken_from_the_cells_that_it_is_held_against() {
    let sound = r#"A1:A5: Paid|Late|Paid|Open|Paid
        B1:B5: 12|53|7|20|31
        C1: =SUMIF(A1:A5,"Paid",B1:B5)"#;
    first_fix(sound, r#"C1: =SUMIF(A1:A5,"Piad",B1:B5)"#, "C1");
}

#[test]
fn two_faults_that_hide_each_other_in_one_value_are_both_fixed() {
    let sound = "A1:C1: 17|5.5|3.25\nA3: =A1-B1\nC5: =A3*C1\nE7: =A3+100";
    first_fix(sound, "A3: =B1-A1\nC5: =-A3*C1", "A3 C5 E7");
}

#[test]
fn a_term_comes_back_in_its_place() {
    let inputs = "A1:B4: Pay|731.4|Pension|53.7|Allowance|311.9|So far|5873";
    for (sound, slip) in [
        ("=B1+B2-B3", "=B2-B3"),
        ("=B1-B2-B3", "=B1-B3"),
        ("=MIN(B1,6000-B4)", "=MIN(B1,6000)"),
        ("=220-B2", "=-B2"),
    ] {
        first_fix(&format!("{inputs}\nB6: {sound}"), &format!("B6: {slip}"), "B6");
    }
}
