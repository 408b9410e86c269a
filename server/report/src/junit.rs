//! JUnit XML, which CI systems display.

use std::collections::{HashMap, HashSet};

use crossfoot_session::commands::test::{CheckResult, TestRun};
use crossfoot_session::wire::TestState;

use crate::markup::Escaped;

const FAILURE: &str = "failure";
const ERROR: &str = "error";

struct Case {
    name: String,
    /// The element that holds the message; `None` for a pass, which shows no message.
    tag: Option<&'static str>,
    message: String,
}

/// A suite for each workbook, by its name, with its run or why there is none.
///
/// One test case for each check that the tally counts. None is ever skipped, since CI systems show
/// that as green: a check that could not run is an error, and so is having no check at all.
pub fn junit<'a>(
    runs: impl IntoIterator<Item = (&'a str, Result<&'a TestRun, &'a str>)>,
) -> String {
    let suites: Vec<_> = runs.into_iter().map(|(name, run)| (name, cases_of(run))).collect();
    let suite = |(name, cases): &(&str, Vec<Case>)| {
        let elements: String = cases.iter().map(|case| element(name, case)).collect();
        format!(
            "  <testsuite name=\"{}\" {} skipped=\"0\">\n{elements}  </testsuite>\n",
            Escaped(name),
            counts(cases.iter())
        )
    };
    format!(
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites {}>\n{}</testsuites>\n",
        counts(suites.iter().flat_map(|(_, cases)| cases)),
        suites.iter().map(suite).collect::<String>()
    )
}

fn counts<'a>(cases: impl Iterator<Item = &'a Case> + Clone) -> String {
    let count = |tag: &str| cases.clone().filter(|case| case.tag == Some(tag)).count();
    format!(
        r#"tests="{}" failures="{}" errors="{}""#,
        cases.clone().count(),
        count(FAILURE),
        count(ERROR)
    )
}

fn cases_of(run: Result<&TestRun, &str>) -> Vec<Case> {
    let run = match run {
        Ok(run) => run,
        Err(why) => {
            return vec![Case {
                name: "it can be read".to_owned(),
                tag: Some(ERROR),
                message: why.to_owned(),
            }];
        }
    };
    let mut cases: Vec<_> = run.checks().into_iter().map(case).collect();
    if cases.is_empty() {
        cases.push(Case {
            name: "there is something to check".to_owned(),
            tag: Some(ERROR),
            message: run.tally().sentence,
        });
    }
    number_namesakes(&mut cases);
    cases
}

fn case(CheckResult { name, state, sentence }: CheckResult) -> Case {
    let tag = match state {
        TestState::Passed => None,
        TestState::Failed => Some(FAILURE),
        TestState::Unknown | TestState::Orphaned => Some(ERROR),
    };
    Case { name, tag, message: sentence }
}

/// GitLab keeps only the first of the cases that share a name, so a pass could hide a failure.
fn number_namesakes(cases: &mut [Case]) {
    let (mut taken, mut counts) = (HashSet::new(), HashMap::new());
    for case in cases {
        let name = case.name.clone();
        while !taken.insert(case.name.clone()) {
            let count = counts.entry(name.clone()).or_insert(1);
            *count += 1;
            case.name = format!("{name} ({count})");
        }
    }
}

/// Jenkins shows a failure's `message`, and GitLab only its content.
fn element(book: &str, Case { name, tag, message }: &Case) -> String {
    let open = format!(r#"    <testcase classname="{}" name="{}""#, Escaped(book), Escaped(name));
    match tag {
        None => format!("{open}/>\n"),
        Some(tag) => {
            let message = Escaped(message);
            format!(
                "{open}>\n      <{tag} message=\"{message}\">{message}</{tag}>\n    </testcase>\n"
            )
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn gitlab_is_given_every_case_and_every_message() {
        let case =
            |name: &str| Case { name: name.into(), tag: Some(FAILURE), message: "1 < 2".into() };
        let mut cases = ["pay", "pay (2)", "pay", "pay"].map(case);
        number_namesakes(&mut cases);
        assert_eq!(cases.each_ref().map(|it| &*it.name), ["pay", "pay (2)", "pay (3)", "pay (4)"]);
        assert!(element("book", &cases[0]).contains(">1 &lt; 2</failure>"));
    }
}
