use crossfoot_calc::coerce;
use crossfoot_workbook::{Allowed, Relation, Validation};

use super::*;
use crate::coverage::Counts;
use crate::generate::{Choice, Goal, prove_infeasible};
use crate::mutate::{self, mutate};
use crate::reason::Limit;

const WORKED_EXAMPLE: &str = "A1: 10\nA2: =IF(A1>15,20,30)\nA3: =IF(A2>25,A2+10,A2+20)";

/// Each proposal as "A3: A1=16 B1=2".
fn outline(model: &Model, options: &Options) -> Vec<String> {
    let line = |proposal: &Proposal| {
        let input = |(cell, value): &(crossfoot_workbook::Cell, _)| {
            format!(" {}={}", cell.position(), coerce::text(value).unwrap())
        };
        format!(
            "{}:{}",
            proposal.cell.position(),
            proposal.inputs.iter().map(input).collect::<String>()
        )
    };
    generated(model, options).proposals.iter().map(line).collect()
}

fn plan(text: &str) -> Vec<String> {
    outline(&model(text), &Options::default())
}

fn reasons(model: &Model, limits: &[Limit]) -> Vec<String> {
    let coverage = Coverage::new(model, Sharing::Regions);
    let proofs = prove_infeasible(model, &coverage, limits, &Progress::default());
    let mut reasons: Vec<_> = proofs.into_iter().map(|(_, reason)| reason).collect();
    reasons.sort();
    reasons.dedup();
    reasons
}

fn validated(text: &str, allowed: Allowed, enforced: bool) -> Model {
    model_with(text, |book| {
        let areas = vec![book.parse_area("A1").unwrap()];
        book.validations.push(Validation { areas, allowed, allows_blank: false, enforced });
    })
}

/// Each game goes to one of two players, or to neither. With different players the first cannot
/// win three of four games while the second wins two; with the same one, both win equally many.
#[test]
fn a_proof_may_count_cases_and_follow_equalities() {
    let model = model(
        "H1:H2: Ann|Bob
        A1:A2: =H1
        B1:E1: 6|6|3|6
        B2:E2: 4|2|6|1
        B3:E3: =IF(B1>B2,$A$1,IF(B2>B1,$A$2,0))
        F1:F2: =IF($B$3=A1,1,0)+IF($C$3=A1,1,0)+IF($D$3=A1,1,0)+IF($E$3=A1,1,0)
        G1: =IF(F1>F2,A1,A2)",
    );
    assert_eq!(generated(&model, &Options::default()).unreached, []);
}

#[test]
fn the_worked_example_has_four_infeasible_associations_and_needs_two_checks() {
    let model = model(WORKED_EXAMPLE);
    let counts = generated(&model, &Options::default()).coverage.counts();
    assert_eq!(counts, Counts { total: 10, exercised: 6, observed: 6, infeasible: 4, waived: 0 });
    assert_eq!(plan(WORKED_EXAMPLE), ["A3:", "A3: A1=16"]);
    assert_eq!(
        reasons(&model, &[]),
        [
            "When A1 <= 15 in A2, it never happens that A2 <= 25, whatever the inputs are.",
            "When A1 > 15 in A2, it never happens that A2 > 25, whatever the inputs are.",
        ]
    );
}

#[test]
fn rows_that_already_take_a_path_need_no_inputs() {
    assert_eq!(plan("A1:A9: 1|2|3|4|5|6|45|8|9\nB1:B9: =IF(A1>40,A1*2,A1)"), ["B1:", "B7:"]);
}

#[test]
fn every_kind_of_condition_is_reached() {
    let table =
        "A1:B1: 10 | 3\nC1: North\nD1:E3: 0 | 1 | 100 | 2 | 500 | 3\nF1:G2: North | 5 | South | 7";
    for condition in [
        "3*A1+2*B1=1001",
        "AND(A1>B1*7,A1+B1=400,B1>20)",
        "C1=\"West\"",
        "VLOOKUP(A1,D1:E3,2)=3",
        "VLOOKUP(C1,F1:G2,2,FALSE)=7",
        "ISNA(MATCH(C1,F1:F2,0))",
        "MAX(A1,B1)-MIN(A1,B1)>250",
        "ABS(A1-B1)<0.5",
        "ROUND(A1/7,1)=12.3",
        "MOD(A1,17)=5",
        "MONTH(A1)=7",
        "A1>DATE(2031,5,4)",
        "A1*B1>5000",
        "A1/B1=12.5",
        "SQRT(A1)+LN(B1)>40",
        "COUNTIF(F1:F2,C1)=2",
        "ISBLANK(A1)",
        "A1=\"n/a\"",
        "ISERROR(A1/B1)",
    ] {
        let model = model(&format!("{table}\nZ1: =IF({condition},1,2)"));
        let counts = generated(&model, &Options::default()).coverage.counts();
        assert_eq!(counts.exercised, counts.total, "{condition}");
    }
}

#[test]
fn contradictions_are_proved() {
    for condition in [
        "AND(A1>5,A1<3)",
        "AND(A1<B1,B1<C1,C1<=A1)",
        "ABS(A1)<0",
        "MIN(A1,100)>100",
        "A1*A1<0",
        "AND(INT(A1)>3,INT(A1)<4)",
        "MONTH(A1)=13",
        "AND(D1=\"a\",D1=\"b\")",
        "ROUND(A1,0)-A1>0.5",
    ] {
        let model = model(&format!("A1:D1: 1 | 2 | 3 | a\nZ1: =IF({condition},1,2)"));
        assert_eq!(reasons(&model, &[]).len(), 1, "{condition}");
    }
}

#[test]
fn what_the_data_happens_to_be_proves_nothing() {
    for condition in ["A1<0", "AND(A1>1,A1<2)", "A1=\"\"", "B1=TRUE", "RAND()>RAND()", "LEN(A1)>9"]
    {
        let model = model(&format!("A1:A4: 1|2|3|4\nZ1: =IF({condition},1,2)"));
        assert_eq!(reasons(&model, &[]), [""; 0], "{condition}");
    }
}

#[test]
fn infeasible_means_in_every_copy() {
    assert_eq!(reasons(&model("A1:A3: 1\nB1:B3: =IF(ROW()+0*A1>2,1,2)"), &[]), [""; 0]);
}

#[test]
fn only_an_enforced_validation_proves_a_branch_dead() {
    let text = "A1: 10\nB1: =IF(A1>60,1,IF(A1>39,2,3))";
    let hours = || Allowed::Whole(Relation::Between("=0".into(), "=60".into()));
    let model = validated(text, hours(), true);
    assert_eq!(
        reasons(&model, &[]),
        ["It never happens that A1 > 60, given the data validation of A1."]
    );
    let advised = validated(text, hours(), false);
    assert_eq!(reasons(&advised, &[]), [""; 0]);
    assert_eq!(outline(&advised, &Options::default()), ["B1:", "B1: A1=40"]);
    assert_eq!(generated(&advised, &Options::default()).unreached.len(), 1);
}

#[test]
fn other_text_comes_from_the_list() {
    let model =
        validated("A1: Red\nB1: =IF(A1=\"Red\",1,2)", Allowed::List("=\"Red,Green\"".into()), true);
    assert_eq!(outline(&model, &Options::default()), ["B1:", "B1: A1=Green"]);
}

#[test]
fn locks_and_ranges_hold() {
    let model = model("A1:B1: 10 | 40\nC1: =IF(A1>B1,1,2)");
    let limit = |at, max, locked| Limit {
        usual: None,
        area: model.workbook().parse_area(at).unwrap(),
        min: None,
        max,
        locked,
    };
    let plan = |limits| outline(&model, &Options { limits, ..Options::default() });
    assert_eq!(plan(vec![limit("A1", None, true)]), ["C1:", "C1: B1=9"]);
    assert_eq!(plan(vec![limit("B1", None, true)]), ["C1:", "C1: A1=41"]);
    assert_eq!(
        reasons(&model, &[limit("A1", Some(40.0), false), limit("B1", None, true)]),
        ["It never happens that A1 > B1, given the range that you set for A1 and your lock on B1."]
    );
}

#[test]
fn a_selection_is_asked_about_alone() {
    let model = model("A1:A3: 1\nB1:B3: =IF(A1>5,1,2)\nC1: =SUM(B1:B3)");
    let areas = vec![model.workbook().parse_area("B2").unwrap()];
    assert_eq!(outline(&model, &Options { areas, ..Options::default() }), ["B2:", "B2: A2=6"]);
}

#[test]
fn a_value_that_we_cannot_compute_is_never_asked_about() {
    assert_eq!(plan("A1: 1\nB1: =MACRO(A1)\nC1: =IF(B1>5,1,2)"), [""; 0]);
}

#[test]
fn a_cancelled_run_says_so() {
    let (model, progress) = (model(WORKED_EXAMPLE), Progress::default());
    let coverage = Coverage::new(&model, Sharing::Regions);
    let result = generate(&model, &coverage, &[], &Options::default(), &progress, &mut |_| {
        progress.cancel()
    });
    assert!(result.cut_short);
    assert_eq!(result.proposals.len(), 1);
}

#[test]
fn a_random_choice_covers_as_much_and_repeats_with_its_seed() {
    let model = model("A1:B1: 1 | 2\nC1: =IF(A1>5,A1,0)\nD2: =C1+B1\nE3: =IF(B1>9,D2,-D2)");
    let random = |seed| Options { choice: Choice::Random, seed, ..Options::default() };
    let plans: Vec<_> = (0..8).map(|seed| outline(&model, &random(seed))).collect();
    assert_eq!(plans[3], outline(&model, &random(3)));
    assert!(plans.iter().any(|plan| *plan != plans[0]), "{plans:?}");
    assert!((0..8).all(|seed| generated(&model, &random(seed)).unreached.is_empty()));
}

#[test]
fn faults_that_the_inputs_hide_are_brought_out() {
    for (book, hidden) in [
        ("A1: 10\nB1: =IF(A1>40,2,1)", "> became >="),
        ("A1:A4: 5|6|7|\nC1: =SUM(A1:A3)", "A1:A3 became A1:A4"),
        ("A1:B1: 5 | 0\nD3: =A1+B1", "+ became -"),
        ("A1:A2: 5 | 5\nD3: =A1*3", "A1 became A2"),
    ] {
        let model = model(book);
        let survives = |goal| {
            let tests = ticked(&generated(&model, &Options { goal, ..Options::default() }));
            let score = mutate(&model, &tests, &mutate::Options::default(), &Progress::default());
            score.unwrap().survivors.iter().any(|survivor| survivor.sentence.contains(hidden))
        };
        assert_eq!([Goal::Du, Goal::Mutation].map(survives), [true, false], "{book}");
    }
}
