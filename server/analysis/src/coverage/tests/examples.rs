use crossfoot_workbook::Value;

use super::Bench;
use crate::coverage::{Counts, Coverage, Waiver};
use crate::graph::{Requirement, Sharing};
use crate::suite::{Expectation, Test};

const WORKED: &str = "A1: 10\nA2: =IF(A1>15,20,30)\nA3: =IF(A2>25,A2+10,A2+20)";

const PAYROLL: &str = "A1:F1: Code | Hours | Rate | Gross | Tax | Net
    A2:C5: a | 35 | 10 | b | 38 | 12 | c | 45 | 10 | d | 20 | 9
    D2:D5: =IF(B2>40,C2*(B2*1.5-20),C2*B2)
    E2:E5: =D2*0.2
    F2:F5: =D2-E2
    A6: Total
    F6: =SUM(F2:F5)";

fn regions(text: &str) -> Bench {
    Bench::new(text, Sharing::Regions)
}

#[test]
fn two_ticks_exercise_the_six_feasible_associations_of_ten() {
    for sharing in [Sharing::Regions, Sharing::PerCell] {
        let mut bench = Bench::new(WORKED, sharing);
        assert_eq!((bench.score("A2"), bench.score("A3")), ((0, 2), (0, 8)));
        bench.tick("A3", &[]);
        assert_eq!(bench.coverage.counts().exercised, 3);
        bench.tick("A3", &[("A1", "16")]);
        let proofs: Vec<_> = bench.coverage.open_items().map(|item| (item, "why".into())).collect();
        bench.coverage.add_infeasible(proofs);
        let counts = bench.coverage.counts();
        assert_eq!(
            counts,
            Counts { total: 10, exercised: 6, observed: 6, infeasible: 4, waived: 0 }
        );
        assert_eq!(counts.percent(), 100);

        bench.edit(&[("A2", "=IF(A1>15,20,31)")]);
        let counts = bench.coverage.counts();
        assert_eq!(
            counts,
            Counts { total: 10, exercised: 3, observed: 3, infeasible: 0, waived: 0 }
        );
    }
}

#[test]
fn copies_share_their_items_and_owe_a_second_copy() {
    let mut bench = regions(PAYROLL);
    // Hours on two edges, hours and rate in two computations, and the second copy.
    assert_eq!(bench.score("D5"), (0, 7));
    assert_eq!(bench.coverage.next_to_check(&bench.model), Some((bench.cell("F2"), 6)));
    bench.tick("F2", &[]);
    assert_eq!(
        bench.untested("D3"),
        [
            "Never checked when Hours > 40",
            "Never checked in two different copies, which a missing $ would need"
        ]
    );
    assert_eq!(bench.untested("E3")[0], "Never checked when Hours > 40 in Gross");
    let asked = bench
        .coverage
        .worth_checking(&bench.model, ["F2", "F3", "F6", "B4"].map(|a| bench.cell(a)));
    assert_eq!(asked.iter().collect::<Vec<_>>(), [bench.cell("F3"), bench.cell("F6")]);

    bench.coverage.take_changes();
    bench.tick("F4", &[]);
    assert_eq!(bench.coverage.take_changes().len(), 3);
    assert_eq!(bench.coverage.counts().open(), 1);
    assert_eq!(bench.coverage.next_to_check(&bench.model), Some((bench.cell("F6"), 1)));

    bench.coverage.withdraw(1);
    assert_eq!(bench.score("D5"), (3, 7));
    assert_eq!(Bench::new(PAYROLL, Sharing::PerCell).coverage.counts().total, 4 * (6 + 2 + 3) + 4);
}

#[test]
fn a_question_mark_looks_past_a_tested_formula() {
    let mut bench = regions("A1:B1: 1 | 1\nA2: =IF(A1>0,1,2)\nA3: =A2+B1\nA4: =A3*2");
    bench.tick("A4", &[]);
    let asks =
        |bench: &Bench| !bench.coverage.worth_checking(&bench.model, [bench.cell("A4")]).is_empty();
    assert!(!asks(&bench));
    bench.edit(&[("B1", "5")]);
    assert!(!asks(&bench));
    bench.edit(&[("A1", "0")]);
    assert!(asks(&bench));
}

#[test]
fn what_surrounds_a_conditional_is_distributed_over_it() {
    let total = |formula: &str| regions(&format!("A1:C1: 1\nA2: {formula}")).score("A2").1;
    assert_eq!(total("=A1+IF(B1=0,1,2)"), 2 + 2);
    assert_eq!(total("=IF(A1,1,2)+IF(B1,C1,3)"), 2 + 4 + 2);
    assert_eq!(total("=CHOOSE(A1,B1,C1,0)"), 3 + 2);
    assert_eq!(total("=IFS(A1=1,1,A1=2,2)"), 2 + 2);
    assert_eq!(total("=SWITCH(A1,1,B1,2,C1,0)"), 2 + 2 + 2);
    assert_eq!(total("=IFERROR(A1/B1,C1)"), 4 + 1);
    assert_eq!(total("=LET(x,A1+B1,y,C1,IF(x>1,x,0))"), 4 + 2);
    assert_eq!(total("=ROWS(A1:C1)"), 1);
}

#[test]
fn forty_conditionals_count_one_by_one() {
    let terms: Vec<_> = (1..=40).map(|row| format!("IF(A{row}>0,B{row},0)")).collect();
    let mut bench = regions(&format!("A1:B40: 1\nC1: ={}\nC2: =C1", terms.join("+")));
    bench.tick("C2", &[("A7", "0")]);
    assert_eq!(bench.score("C1"), (39 * 2 + 1, 40 * 3));
    assert_eq!(bench.score("C2"), (40, 80));
}

#[test]
fn an_error_before_the_inner_decision_takes_the_fallback() {
    let mut bench = regions("A1: 0\nA2: =IFERROR(IF(1/A1>1,5,6),7)\nA3: =A2");
    bench.tick("A3", &[]);
    assert_eq!((bench.score("A2"), bench.score("A3")), ((1, 3), (1, 3)));
}

#[test]
fn a_lookup_exercises_only_the_row_that_it_finds() {
    let mut bench = regions(
        "A1:A3: 1 | 2 | 3\nB1:B3: =A1*9\nC1:C2: =A1+1\nC3: =A3*2\nE1: 1\nE2: =VLOOKUP(E1,A1:C3,3,FALSE)",
    );
    bench.tick("E2", &[]);
    assert_eq!(
        ["E2", "B1", "C1", "C3"].map(|at| bench.score(at)),
        [(3, 4), (0, 2), (1, 2), (0, 1)]
    );
    assert_eq!(bench.untested("E2"), ["Never checked with C3"]);
}

#[test]
fn a_lookup_that_fails_owes_nothing_to_its_results() {
    for formula in [
        "=IFERROR(VLOOKUP(E1,A1:B3,2,FALSE),0)",
        "=IF(ISNA(INDEX(B1:B3,MATCH(E1,A1:A3,0))),0,VLOOKUP(E1,A1:B3,2,FALSE))",
        "=IF(COUNTIF(A1:A3,E1)=0,0,1)",
    ] {
        let mut bench = regions(&format!("A1:A3: 1 | 2 | 3\nB1:B3: =A1*9\nE1: 1\nE2: {formula}"));
        bench.tick("E2", &[]);
        bench.tick("E2", &[("E1", "7")]);
        assert!(bench.untested("E2").is_empty(), "{formula}");
    }
}

#[test]
fn names_tables_and_spills_take_part() {
    let mut bench = regions(
        "A1:B1: Units | Net\nA2:A3: 1 | 9\ntable Sales: A1:B3\nname Limit: =IF(Sheet1!$F$1,5,0)
         B2:B3: =[@Units]*2\nD1: =IF(Sales[Net]>Limit,1,0)\nE1: =D2",
    );
    bench.tick("E1", &[]);
    assert_eq!(bench.score("B2"), (2, 2));
    // The name's test on two edges, then the table's column on four.
    assert_eq!(bench.score("D2"), (1 + 1, 2 + 4));
    assert_eq!(bench.score("E1"), (1, 4));
}

#[test]
fn nothing_is_tested_without_a_passing_test_that_vouches() {
    let bench = regions("A1: =1+2");
    assert_eq!((bench.score("A1"), bench.coverage.counts().percent()), ((0, 1), 0));
    let cell = bench.cell("A1");
    let exercised = |inputs, expectation| {
        let test = Test { inputs, expect: vec![(cell, expectation)], ..Test::default() };
        Coverage::of_suite(&bench.model, Sharing::Regions, &[test]).counts().exercised
    };
    assert_eq!(exercised(vec![], Expectation::exactly(3.0)), 1);
    assert_eq!(exercised(vec![], Expectation::exactly(4.0)), 0);
    assert_eq!(exercised(vec![], Expectation::Not(Value::from(4.0))), 0);
    assert_eq!(exercised(vec![(cell, 4.0.into())], Expectation::exactly(4.0)), 0);
}

#[test]
fn an_edit_withdraws_only_the_tests_that_it_bears_on() {
    let mut bench = regions("A1:B1: 1\nA2: =A1*2\nA3: =A2+1\nB2: =B1*3");
    bench.tick("A3", &[("A1", "1")]);
    bench.tick("B2", &[]);
    assert_eq!(bench.edit(&[("A1", "5")]), []);
    assert_eq!(bench.edit(&[("A2", "=A1+A1")]), [0]);
    assert_eq!(bench.coverage.counts().percent(), 100);
    bench.edit(&[("A2", "=A1*7")]);
    assert_eq!(["A2", "A3", "B2"].map(|at| bench.score(at)), [(0, 1), (0, 1), (1, 1)]);
}

#[test]
fn a_waiver_follows_moved_references_and_lapses_with_the_formula() {
    let mut bench = regions("A1: 1\nA2: =IF(A1>0,1,2)");
    let case = bench.coverage.cases(&bench.model, bench.cell("A2")).remove(1);
    let waiver = Waiver { cell: case.cell, key: case.key, reason: "never negative".into() };
    bench.coverage.set_waivers(&bench.model, vec![waiver]);
    assert_eq!(bench.untested("A2"), ["Never checked when A1 > 0"]);
    bench.edit(&[("A2", "=IF(C9>0,1,2)")]);
    assert_eq!(bench.coverage.counts().waived, 1);
    bench.edit(&[("A2", "=IF(C9>5,1,2)")]);
    assert_eq!(bench.coverage.counts().waived, 0);
}

#[test]
fn arrows_go_down_to_the_branch() {
    let mut bench = regions(PAYROLL);
    bench.tick("D2", &[]);
    let arrows = bench.coverage.precedents(&bench.model, bench.cell("D3"));
    let rate = arrows.iter().find(|arrow| arrow.area == bench.cell("C3").into()).unwrap();
    let branches: Vec<_> =
        rate.branches.iter().map(|b| (&*b.sentence, b.counts.exercised)).collect();
    assert_eq!(branches, [("Used when Hours > 40", 0), ("Used when Hours <= 40", 1)]);
    let arrows = bench.coverage.dependents(&bench.model, bench.cell("D3"));
    let ends: Vec<_> =
        arrows.iter().map(|arrow| (arrow.area.first(), arrow.counts.total)).collect();
    assert_eq!(ends, [(bench.cell("E3"), 2), (bench.cell("F3"), 2)]);
}

#[test]
fn an_item_lists_the_copies_that_could_exercise_it() {
    let bench = regions("A1: 5\nA2:A4: =A1+1");
    let (graph, book) = (bench.coverage.graph(), bench.model.workbook());
    let ways: Vec<_> = (bench.coverage.open_items())
        .map(|item| {
            let from_input = matches!(
                graph.requirement(item),
                Some(Requirement::Association { source: None, .. })
            );
            (from_input, graph.ways(book, item).map(|(copy, _)| copy.row + 1).collect::<Vec<_>>())
        })
        .collect();
    assert_eq!(ways, [(true, vec![2]), (false, vec![3, 4]), (false, vec![2, 3, 4])]);
}

#[test]
fn the_first_question_is_not_about_a_zero() {
    let bench = Bench::new("A1:A3: 0|0|7\nB1:B3: =A1*2", Sharing::Regions);
    assert_eq!(bench.coverage.next_to_check(&bench.model).unwrap().0, bench.cell("B3"));
}

#[test]
fn many_zeros_do_not_end_the_search_for_a_question() {
    let bench = Bench::new("A1:A19: 0\nA20: 7\nB1:B20: =A1*2", Sharing::Regions);
    assert_eq!(bench.coverage.next_to_check(&bench.model).unwrap().0, bench.cell("B20"));
}

#[test]
fn a_tick_on_a_balance_check_exercises_the_model_and_observes_little_of_it() {
    let mut bench = regions(
        "A1:A3: 100 | 0.4 | 250
         B1: =A1*A2
         B2: =A1-B1
         B3: =A3+B2
         B4: =A3+B2
         B5: =B3-B4",
    );
    bench.tick("B5", &[]);
    // Ten paths in all. The four into B1 and B2 move both sides alike.
    let counts = bench.coverage.counts();
    assert_eq!((counts.total, counts.exercised, counts.observed), (10, 10, 6));
    bench.tick("B3", &[]);
    assert_eq!(bench.coverage.counts().observed, 10);
}
