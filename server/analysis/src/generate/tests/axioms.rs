//! Weyuker's eight axioms of test adequacy, for each of the three levels of testing.

use crossfoot_calc::Overlay;
use crossfoot_workbook::Cell;
use fastrand::Rng;

use super::properties::{random_book, random_inputs};
use super::*;
use crate::generate::{Goal, prove_infeasible};
use crate::mutate::{self, mutate};
use crate::reason::Reasoner;
use crate::suite::{Expectation, run};

#[derive(Clone, Copy, Debug, PartialEq)]
enum Level {
    /// Every formula has a passing check of its own.
    Cells,
    /// Every du-association is exercised or proved infeasible.
    Paths,
    /// Every mutant is caught or proved equivalent.
    Faults,
}

use Level::{Cells, Faults, Paths};

const LEVELS: [Level; 3] = [Cells, Paths, Faults];

fn score(level: Level, model: &Model, tests: &[Test]) -> f64 {
    match level {
        Cells => {
            let verdicts = run(model, tests);
            let is_checked = |cell: &Cell| {
                verdicts.iter().any(|verdict| verdict.passed && verdict.cell == *cell)
            };
            model.computed().iter().filter(is_checked).count() as f64
                / model.computed().len() as f64
        }
        Paths => {
            let mut coverage = Coverage::of_suite(model, Sharing::Regions, tests);
            coverage.add_infeasible(prove_infeasible(model, &coverage, &[], &Progress::default()));
            coverage.counts().testedness()
        }
        Faults => {
            let score = mutate(model, tests, &mutate::Options::default(), &Progress::default());
            score.map_or(0.0, |score| score.fraction())
        }
    }
}

/// A tick on every formula under these inputs.
fn ticks(model: &Model, inputs: Overlay) -> Test {
    let mut scenario = model.scenario();
    scenario.apply(&inputs);
    let tick = |cell| Some((cell, Expectation::exactly(scenario.value(cell)?.clone())));
    Test {
        expect: model.computed().iter().filter_map(tick).collect(),
        inputs: inputs.values,
        ..Test::default()
    }
}

/// Whether it is enough to check `cells` for each of these values of A1.
fn is_adequate(level: Level, formulas: &str, cells: &[&str], inputs: &[f64]) -> bool {
    let model = model(&format!("A1: 4\n{formulas}"));
    let is_named = |cell: &Cell| cells.contains(&cell.position().to_string().as_str());
    let test = |&input: &f64| {
        let mut test = ticks(
            &model,
            Overlay { values: vec![(Cell::new(0, 0, 0), input.into())], ..Overlay::default() },
        );
        test.expect.retain(|(cell, _)| is_named(cell));
        test
    };
    score(level, &model, &inputs.iter().map(test).collect::<Vec<_>>()) == 1.0
}

fn strongest_suite(model: &Model) -> Vec<Test> {
    let mut tests =
        ticked(&generated(model, &Options { goal: Goal::Mutation, ..Options::default() }));
    tests.push(ticks(model, Overlay::default()));
    // Generated inputs stay plausible, and some faults show only beyond that.
    let beyond = |input: i8| vec![(Cell::new(0, 0, 0), f64::from(input).into())];
    tests.extend(
        (-20..=20).map(|it| ticks(model, Overlay { values: beyond(it), ..Overlay::default() })),
    );
    tests
}

/// Whole numbers and sums, where every question can be decided.
fn linear_book(random: &mut Rng) -> String {
    let comparison = [">", "<", ">=", "<="][random.usize(..4)];
    let [a, b, c] = [(); 3].map(|()| random.u8(2..20));
    format!("A1: {a}\nC3: =IF(A1{comparison}{b},A1+{c},{b})\nE5: =C3-{a}")
}

#[test]
fn applicability_holds_where_reasoning_is_complete() {
    let mut random = Rng::with_seed(1);
    for _ in 0..12 {
        let text = linear_book(&mut random);
        let model = model(&text);
        let tests = strongest_suite(&model);
        assert_eq!(LEVELS.map(|level| score(level, &model, &tests)), [1.0; 3], "{text}");
    }
}

#[test]
fn applicability_fails_where_an_impossible_branch_has_no_proof() {
    let model = model("A1: 4\nB1: =IF(SIN(A1)>2,1,0)");
    let tests = strongest_suite(&model);
    assert_eq!(LEVELS.map(|level| score(level, &model, &tests) == 1.0), [true, false, false]);
}

#[test]
fn nonexhaustive_applicability() {
    for level in LEVELS {
        assert!(is_adequate(level, "C3: =A1*3", &["C3"], &[4.0, -5.0]), "{level:?}");
    }
}

#[test]
fn monotonicity() {
    let mut random = Rng::with_seed(3);
    for _ in 0..8 {
        let text = random_book(&mut random);
        let model = model(&text);
        let mut reasoner = Reasoner::new(&model, &[]);
        let mut tests: Vec<Test> =
            (0..4).map(|_| ticks(&model, random_inputs(&mut random, &mut reasoner))).collect();
        tests.iter_mut().for_each(|test| test.expect.retain(|_| random.bool()));
        for level in LEVELS {
            assert!(
                score(level, &model, &tests[..2]) <= score(level, &model, &tests),
                "{level:?}: {text}"
            );
        }
    }
}

#[test]
fn a_failing_test_withholds_the_mutation_score_alone() {
    let model = model("A1: 4\nC3: =A1*3");
    let mut tests = strongest_suite(&model);
    let expect = vec![(Cell::new(0, 2, 2), Expectation::exactly(13.0))];
    tests.push(Test { expect, ..Test::default() });
    assert_eq!(LEVELS.map(|level| score(level, &model, &tests)), [1.0, 1.0, 0.0]);
}

#[test]
fn inadequate_empty_set() {
    let mut random = Rng::with_seed(4);
    let plain = ["A1: =5", "A1: =IF(1>2,3,4)", "A1:A3: =1+1"].map(String::from);
    for text in plain.into_iter().chain((0..8).map(|_| random_book(&mut random))) {
        assert_eq!(LEVELS.map(|level| score(level, &model(&text), &[])), [0.0; 3], "{text}");
    }
}

#[test]
fn antiextensionality() {
    let inputs = [4.0, -5.0];
    for level in LEVELS {
        assert!(is_adequate(level, "C3: =A1*3", &["C3"], &inputs));
        assert!(!is_adequate(level, "B2: =A1*3\nC3: =IF(A1>100,3*A1,B2)", &["C3"], &inputs));
    }
}

#[test]
fn general_multiple_change() {
    let inputs = [4.0, 9.0, 10.0, 11.0];
    let adequate = |limit| {
        LEVELS
            .map(|level| is_adequate(level, &format!("C3: =IF(A1>{limit},2,7)"), &["C3"], &inputs))
    };
    assert_eq!(adequate(10), [true; 3]);
    // Checking cells is blind to constants and operators, so there the axiom fails.
    assert_eq!(adequate(99), [true, false, false]);
}

#[test]
fn antidecomposition() {
    let inputs = [4.0, 5.0, -5.0];
    // In the whole, the part is never handed a negative number.
    let (whole, part) = ("B2: =ABS(A1)\nD4: =IF(B2<-5,2,7)", "D4: =IF(A1<-5,2,7)");
    assert!(is_adequate(Paths, whole, &["B2", "D4"], &inputs));
    assert!(!is_adequate(Paths, part, &["D4"], &inputs.map(f64::abs)));
    let (whole, part) = ("B2: =ABS(A1)\nD4: =B2*3", "D4: =A1*3");
    assert!(is_adequate(Faults, whole, &["B2", "D4"], &inputs));
    assert!(!is_adequate(Faults, part, &["D4"], &inputs.map(f64::abs)));
    // A check of every cell of the whole is one of every cell of the part.
    assert!(is_adequate(Cells, whole, &["B2", "D4"], &inputs));
    assert!(is_adequate(Cells, part, &["D4"], &inputs.map(f64::abs)));
}

#[test]
fn anticomposition() {
    let (first, second) = ("B2: =IF(A1>0,A1,-A1)", "D4: =IF(A1>4,2,7)");
    let both = format!("{first}\nD4: =IF(B2>4,2,7)");
    assert!(is_adequate(Paths, first, &["B2"], &[4.0, -5.0]));
    assert!(is_adequate(Paths, second, &["D4"], &[4.0, 5.0]));
    assert!(!is_adequate(Paths, &both, &["B2", "D4"], &[4.0, -5.0]));
    // Tests of the whole see only its result, so a fault in the first part can pass unseen.
    let (first, inputs) = ("B2: =A1*3", [4.0, -1.0, 1.0, 4.0 / 3.0, 1.5]);
    let both = format!("{first}\nD4: =IF(B2>4,2,7)");
    for level in [Cells, Faults] {
        assert!(is_adequate(level, first, &["B2"], &inputs));
        assert!(is_adequate(level, second, &["D4"], &inputs.map(|input| input * 3.0)));
        assert!(!is_adequate(level, &both, &["D4"], &inputs));
    }
}
