//! How far fixes are believed, when the user's figure is exact, round or wrong.

use super::*;
use crate::evidence::typos;

fn saying(model: &Model, address: &str, figure: f64) -> Vec<Test> {
    vec![Test {
        expect: vec![(at(model, address), Expectation::exactly(figure))],
        ..Test::default()
    }]
}

fn right_total() -> f64 {
    let sound = model(SHOP);
    sound.value(at(&sound, "G11")).unwrap().as_number().unwrap()
}

#[test]
fn a_round_figure_finds_the_fault_and_says_that_it_is_only_near() {
    let faulty = model(&format!("{SHOP}\nE4: =B4+C4"));
    let tests = saying(&faulty, "G11", (right_total() / 10.0).round() * 10.0);
    let found = repairs(&faulty, &tests, &Options::default());
    let first = &found.fixes[0];
    assert!(restores(first, &faulty, &model(SHOP)));
    assert_eq!((found.conclusion, first.is_verified), (Conclusion::Likely, false));
    assert_eq!((first.rounds_to.len(), first.leaves.len()), (1, 0));
}

#[test]
fn a_wrong_figure_for_a_sound_workbook_gets_no_diagnosis() {
    let (sound, right) = (model(SHOP), right_total());
    for figure in [0.85, 0.93, 1.06, 1.17].map(|share| right * share) {
        for said in [typos::to_digits(figure, 3), typos::to_digits(figure, 7)] {
            let found = repairs(&sound, &saying(&sound, "G11", said), &Options::default());
            assert!(found.fixes.iter().all(|fix| fix.probability < 0.5), "{said}");
        }
    }
}

#[test]
fn a_number_typed_into_a_blank_explains_nothing_and_the_drivers_are_shown() {
    let loan = model("A1: 250000\nA2: 5000\nA4: =A1-A2-A3\nA5: 0.1\nA6: =A4*A5");
    let found = repairs(&loan, &saying(&loan, "A6", 22_870.0), &Options::default());
    assert_eq!(found.conclusion, Conclusion::NothingConvincing);
    assert!(found.fixes.iter().all(|fix| fix.standing() == Standing::Coincidence));
    let Driver { input, effect, needs, .. } = found.drivers[0];
    assert_eq!((input, effect.round(), needs), (at(&loan, "A1"), 250.0, Some(233_700.0)));
}

#[test]
fn a_fix_that_unbalances_the_workbooks_own_check_is_not_the_likely_one() {
    let text = "A1:B2: Cash|731.4|Loan|53.7\nB3: =B1+B2\nD3: =SUM(B1:B2)\nA5: Check\nB5: =B3=D3";
    let faulty = model(&format!("{text}\nF1: =B3*1.37"));
    let found = repairs(&faulty, &saying(&faulty, "F1", 928.449), &Options::default());
    let is_it = |fix: &&Fix| fix.changes().any(|it| it.to == Content::Formula("=B1-B2".into()));
    let harmful = found.fixes.iter().find(is_it).unwrap();
    assert_eq!(harmful.harms, [Harm::BreaksCheck(at(&faulty, "B5"))]);
    assert!(harmful.probability < 0.5);
}

#[test]
fn changes_with_one_effect_are_alternatives() {
    let faulty = model("A1:B1: 731.4|53.7\nC3: =-A1*B1\nE5: =C3\nG7: =E5+11.3");
    let tests = saying(&faulty, "G7", 731.4 * 53.7 + 11.3);
    let fixes = repairs(&faulty, &tests, &Options::default()).fixes;
    assert_eq!((fixes[0].alternative_to, fixes[1].alternative_to), (None, Some(0)));
    let place = |fix: &Fix| fix.steps[0].changes[0].cell;
    assert!(
        fixes.iter().any(|fix| fix.alternative_to == Some(0) && place(fix) != place(&fixes[0]))
    );
}

#[test]
fn the_users_own_idea_is_judged_like_a_fix() {
    let faulty = model(&format!("{SHOP}\nE4: =B4+C4"));
    let tried = |formula: &str| {
        let tried = vec![(at(&faulty, "E4"), Content::Formula(formula.into()))];
        let options = Options { tried, ..Options::default() };
        repairs(&faulty, &saying(&faulty, "G11", right_total()), &options).tried.unwrap()
    };
    let (right, wrong, circular) = (tried("=C4*B4"), tried("=B4-C4"), tried("=G11"));
    assert!(right.is_verified && right.standing() == Standing::Likely);
    assert_eq!((wrong.probability, wrong.leaves.len()), (0.0, 1));
    assert!(circular.harms.contains(&Harm::MakesCircle(at(&faulty, "E4"))));
}

#[test]
fn a_stored_key_rejects_its_fix_whatever_stands_between_its_place_and_its_change() {
    let faulty = model(&format!("{SHOP}\nE4: =B4+C4"));
    let tests = saying(&faulty, "G11", right_total());
    let first = repairs(&faulty, &tests, &Options::default()).fixes.remove(0);
    let stored = first.key.replace('-', "-9f3c-");
    let found =
        repairs(&faulty, &tests, &Options { rejected: vec![stored.clone()], ..Options::default() });
    assert!(found.fixes.iter().all(|fix| fix.key != first.key));
    assert_eq!((&found.rejected[0].key, &found.rejected[0].steps), (&stored, &first.steps));
}

#[test]
fn a_check_that_a_blank_region_breaks_is_not_laid_to_a_formula() {
    let model = model(
        "A1:D1: Region | Amount | Rebate | Due
         A2:C4: North | 378 | 0 | South | 730 | 58 | North | 454 | 0
         D2:D4: =B2-C2
         F1: =SUMIF(A2:A4,\"North\",D2:D4)+SUMIF(A2:A4,\"South\",D2:D4)-SUM(D2:D4)",
    );
    let tests = [Test {
        inputs: vec![(at(&model, "A2"), fixture::value(""))],
        expect: vec![(at(&model, "F1"), Expectation::exactly(0.0))],
        ..Test::default()
    }];
    assert_eq!(crate::data::causes(&model, &tests)[0].area, at(&model, "A2").into());
    let found = repairs(&model, &tests, &Options::default());
    let changes_due = |fix: &&Fix| fix.changes().any(|change| change.cell.col == 3);
    assert!(found.fixes.iter().filter(changes_due).all(|fix| fix.probability < 0.05));
}
