use crossfoot_calc::{Model, Pins};
use crossfoot_workbook::fixture;

use super::*;
use crate::Progress;
use crate::coverage::Coverage;
use crate::graph::Sharing;
use crate::suite;

const PLAN: &str = "B1:E1: 2025 | 2026 | 2027 | 2028
    A2:A7: Revenue | Cost of sales | Gross profit | Bonus | Profit | Total
    B2: 1038.4
    C2:E2: =B2*(1+$B$9)
    B3:E3: =B2*$B$10
    B4:E4: =B2-B3
    B5:E5: =IF(B4>900,(B4-900)*0.1,0)
    B6:E6: =B4-B5
    B7: =SUM(B6:E6)
    A9:B10: Growth | 0.0413 | Cost share | 0.587";

fn model(text: &str) -> Model {
    Model::new(fixture::workbook(text).unwrap(), Pins::default())
}

fn planned(model: &Model, headline: &str) -> Plan {
    let options = Options {
        headlines: vec![model.workbook().parse_cell(headline).unwrap()],
        ..Options::default()
    };
    plan(model, &Coverage::new(model, Sharing::Regions), &[], &options, &Progress::default())
}

fn numbers(step: &StepCheck) -> Vec<f64> {
    step.given[..step.shown].iter().filter_map(|(_, value)| value.as_number()).collect()
}

#[test]
fn a_step_holds_what_its_formula_reads_at_round_values() {
    let plan = planned(&model(PLAN), "B7");
    let step = plan.steps.iter().find(|step| step.cell.row == 2).unwrap();
    assert_eq!((numbers(step), &step.value), (vec![1000.0, 0.6], &600.0.into()));
    assert_ne!(step.cell.col, 1, "the first copy cannot show a missing $");
}

#[test]
fn checking_every_step_leaves_nothing_unchecked() {
    let model = model(PLAN);
    let plan = planned(&model, "B7");
    let tests: Vec<Test> = plan.steps.iter().map(StepCheck::ticked).collect();
    assert!(suite::run(&model, &tests).iter().all(|verdict| verdict.passed));
    let coverage = Coverage::of_suite(&model, Sharing::Regions, &tests);
    assert_eq!((coverage.counts().open(), coverage.counts()), (0, plan.coverage.counts()));
    assert_eq!(plan.reliance.shares(&coverage)[0].1, 1.0);
}

#[test]
fn steps_guard_against_a_slip_in_any_formula() {
    let tests: Vec<Test> =
        planned(&model(PLAN), "B7").steps.iter().map(StepCheck::ticked).collect();
    for slip in [
        "B3:E3: =B2*B10",
        "B4:E4: =B2+B3",
        "B5:E5: =IF(B4>900,B4*0.1,0)",
        "B7: =SUM(B6:D6)",
        "C2:E2: =B2*1+$B$9",
    ] {
        let faulty = model(&format!("{PLAN}\n{slip}"));
        assert!(suite::run(&faulty, &tests).iter().any(|verdict| !verdict.passed), "{slip}");
    }
}

#[test]
fn a_long_total_is_three_figures_and_zeros() {
    let model = model("A1:A50: 17.3 | 22.9 | 41.7\nB1:B50: =A1*3\nB51: =SUM(B1:B50)");
    let plan = planned(&model, "B51");
    let step = plan.steps.iter().find(|step| step.cell.row == 50).unwrap();
    assert_eq!((step.shown, step.zeroed), (3, 47));
    assert_eq!(step.value, numbers(step).iter().sum::<f64>().into());
}

#[test]
fn a_doubtful_formula_comes_first_and_shows_the_line_that_it_leaves_out() {
    let text = "A1:A6: Rent | Power | Wages | Fees | Total | Per month\nB1:B4: 1210 | 340 | 5120 | 77\nB5: =SUM(B1:B3)\nB6: =B5/12";
    let model = model(text);
    let first = &planned(&model, "B6").steps[0];
    assert_eq!(
        (first.cell.row, &first.unused[..]),
        (4, &[model.workbook().parse_cell("B4").unwrap()][..])
    );
}

#[test]
fn a_lookup_keeps_its_key() {
    let model = model(
        "A1:B3: 101 | 4.37 | 102 | 9.12 | 103 | 2.2\nD1:E1: 102 | 37\nF1: =VLOOKUP(D1,A1:B3,2,FALSE)*E1",
    );
    let plan = planned(&model, "F1");
    let step = plan.steps.iter().find(|step| !step.worked.is_empty()).unwrap();
    assert_eq!(numbers(step)[0], 102.0);
    assert!(step.value.as_number().is_some());
}

#[test]
fn a_slip_in_a_condition_shows_in_some_step() {
    let sheet = "A1:B2: Years | 3 | Sales | 420\nA3: Bonus";
    let plan = planned(&model(&format!("{sheet}\nB3: =IF(AND(B1>=5,B2>1000),B2*0.1,0)")), "B3");
    let tests: Vec<Test> = plan.steps.iter().map(StepCheck::ticked).collect();
    for condition in ["OR(B1>=5,B2>1000)", "AND(B1>5,B2>1000)", "AND(B1>=5,B2>=1000)"] {
        let other = model(&format!("{sheet}\nB3: =IF({condition},B2*0.1,0)"));
        assert!(suite::run(&other, &tests).iter().any(|it| !it.passed), "{condition}");
    }
}

#[test]
fn an_assumption_that_only_decides_a_branch_is_asked_about() {
    let model = model("A1:B3: Target | 2000 | Savings | 1500 | Years to go | =IF(B2>B1,0,7)");
    let typed = planned(&model, "B3").steps.into_iter().filter(|step| step.worked.is_empty());
    assert_eq!(typed.map(|step| step.cell.row).collect::<Vec<_>>(), [0, 1]);
}
