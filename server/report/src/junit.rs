//! JUnit XML, which CI systems display.

use crossfoot_session::results::TestRun;
use crossfoot_session::wire::{TestEntry, TestState};

use crate::markup::Escaped;

/// One test case for each expectation, and one for `min_coverage` if there is one.
pub fn junit(run: &TestRun, min_coverage: Option<f64>) -> String {
    let (name, tested) = (Escaped(&run.name), &run.summary.tested);
    let mut cases: Vec<String> = run.results.iter().map(|result| case(&run.name, result)).collect();
    let mut failures = run.count(TestState::Failed);
    if let Some(least) = min_coverage {
        let missed = (!tested.reaches(least)).then_some(("failure", tested.sentence.as_str()));
        failures += usize::from(missed.is_some());
        cases.push(element(&run.name, &format!("at least {least}% of paths are tested"), missed));
    }
    for found in run.challenges.iter().flatten() {
        let example = found.counterexamples.first().map(|example| {
            let inputs = example
                .inputs
                .iter()
                .map(|input| format!("With {} = {}. ", input.cell.title, input.text));
            inputs.collect::<String>() + &example.sentence
        });
        failures += usize::from(example.is_some());
        let name = format!("{}: no inputs that were tried break it", found.rule);
        cases.push(element(&run.name, &name, example.as_deref().map(|why| ("failure", why))));
    }
    let (errors, skipped) = (run.count(TestState::Unknown), run.count(TestState::Orphaned));
    let counts = format!(r#"tests="{}" failures="{failures}" errors="{errors}""#, cases.len());
    format!(
        r#"<?xml version="1.0" encoding="UTF-8"?>
<testsuites {counts}>
  <testsuite name="{name}" {counts} skipped="{skipped}">
{}  </testsuite>
</testsuites>
"#,
        cases.concat()
    )
}

fn case(book: &str, result: &TestEntry) -> String {
    let outcome = match result.state {
        TestState::Passed => None,
        TestState::Failed => Some("failure"),
        TestState::Unknown => Some("error"),
        TestState::Orphaned => Some("skipped"),
    };
    let name = match &result.cell {
        Some(cell) => format!("{}: {}", result.name, cell.address),
        None => result.name.clone(),
    };
    element(book, &name, outcome.map(|tag| (tag, result.sentence.as_str())))
}

fn element(book: &str, name: &str, outcome: Option<(&str, &str)>) -> String {
    let open = format!(r#"    <testcase classname="{}" name="{}""#, Escaped(book), Escaped(name));
    match outcome {
        None => format!("{open}/>\n"),
        Some((tag, message)) => {
            format!("{open}>\n      <{tag} message=\"{}\"/>\n    </testcase>\n", Escaped(message))
        }
    }
}
