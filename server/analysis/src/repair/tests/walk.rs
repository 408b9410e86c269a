//! A user who knows a total only roughly, and answers each step as the sound workbook would.

use super::*;
use crate::suite::Runner;

const PLAN: &str = "B1:E1: 2025 | 2026 | 2027 | 2028
    A2:A8: Revenue | Cost of sales | Overheads | Profit | Tax | Cash | Value
    B2: 1038.4
    C2:E2: =B2*(1+$B$10)
    B3:E3: =B2*$B$11
    B4:E4: =$B$12+B2*$B$13
    B5:E5: =B2-B3-B4
    B6:E6: =B5*$B$14
    B7:E7: =B5-B6
    B8: =SUM(B7:E7)
    A10:B14: Growth | 0.0413 | Cost share | 0.587 | Fixed | 63 | Selling | 0.052 | Tax rate | 0.21";

fn roughly(sound: &Model) -> Vec<Test> {
    let (cell, right) =
        (at(sound, "B8"), sound.value(at(sound, "B8")).unwrap().as_number().unwrap());
    let range = Expectation::Between { min: Some(right * 0.96), max: Some(right * 1.04) };
    vec![Test { expect: vec![(cell, range)], ..Test::default() }]
}

#[test]
fn a_handful_of_steps_lead_from_a_rough_total_to_the_fix() {
    for slip in ["B4:E4: =$B$12-B2*$B$13", "B6:E6: =B5*$B$13", "B5:E5: =B2-B3"] {
        let (sound, faulty) = (model(PLAN), model(&format!("{PLAN}\n{slip}")));
        let mut tests = roughly(&sound);
        for _ in 0..5 {
            let Some(step) = repairs(&faulty, &tests, &Options::default()).steps.into_iter().next()
            else {
                break;
            };
            let mut answer = step.ticked();
            let right = Runner::new(&sound).view(&answer).value(step.cell).unwrap().clone();
            answer.expect[0].1 = Expectation::exactly(right);
            tests.push(answer);
        }
        let found = repairs(&faulty, &tests, &Options::default());
        assert!(restores(&found.fixes[0], &faulty, &sound), "{slip}");
    }
}

#[test]
fn a_step_that_the_user_cannot_answer_is_not_asked_again() {
    let (tests, faulty) = (roughly(&model(PLAN)), model(&format!("{PLAN}\nB6:E6: =B5*$B$13")));
    let asked = repairs(&faulty, &tests, &Options::default()).steps[0].cell;
    let next =
        repairs(&faulty, &tests, &Options { unsure: vec![asked], ..Options::default() }).steps;
    assert!(!next.is_empty() && next.iter().all(|step| step.cell != asked));
}
