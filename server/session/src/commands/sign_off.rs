//! Who reviews, the sign-off, and its record.

use std::sync::Arc;

use super::test::{self, TestRun};
use super::{Monitor, Subject, mutate, report, transfer};
use crate::error::{Error, ProblemCode, Result};
use crate::facts::{Clock, Fact, Facts, SignOff, Signature};
use crate::formats::{TestsFile, tests_file};
use crate::live::Session;
use crate::present::{self, account, period};
use crate::stored::{Recorded, recorded};
use crate::wire::{Review, ReviewState, ReviewerRequest, Role, SignOffRequest};

pub use crate::facts::record::{Account, Listing, Outcome, Record};

const LONGEST_NAME: usize = 100;

pub struct Request {
    pub subject: Subject,
    /// Who accepts the workbook.
    pub by: String,
    pub signing: SignOffRequest,
    /// Measure first how many faults the checks would catch.
    pub measures: bool,
}

pub struct Signed {
    pub review: Review,
    /// The tests file, with the sign-off in it.
    pub tests_file: String,
    pub record: Record,
}

pub fn run(
    Request { subject, by, signing, measures }: Request,
    monitor: &impl Monitor,
) -> Result<Signed> {
    let mut session = subject.open(monitor)?;
    set_reviewer(&mut session, &ReviewerRequest { name: by })?;
    ensure_signable(&session, &review(&session)?, &signing)?;
    test::prove_infeasible(&mut session, monitor);
    if measures {
        mutate::measure(&mut session, monitor);
    }
    sign(&mut session, &signing)?;
    let record = session.facts.record_of_sign_off().cloned().ok_or_else(Error::internal)?;
    Ok(Signed { record, review: review(&session)?, tests_file: transfer::export(&session)? })
}

/// Whether the workbook is signed off, what is open, and what has changed.
pub fn review(session: &Session) -> Result<Review> {
    present::review(session)
}

/// They count from 1, the oldest first.
pub fn record(session: &Session, number: usize) -> Result<Record> {
    numbered(&session.facts, Some(number)).ok_or_else(|| Error::not_found("record"))
}

/// The same from a tests file, by default the latest.
pub fn record_in(file: &TestsFile, number: Option<usize>) -> Result<Record> {
    let facts = tests_file::signatures(file)?;
    numbered(&facts, number).ok_or_else(|| match (facts.records().len(), facts.sign_off()) {
        (0, None) => Error::invalid(format!("{} holds no sign-off", file.name)),
        (0, Some(_)) => Error::invalid(format!(
            "the sign-off in {} is from before records were kept; sign again to get one",
            file.name
        )),
        (count, _) => Error::invalid(format!("{} holds records 1 to {count}", file.name)),
    })
}

fn numbered(facts: &Facts, number: Option<usize>) -> Option<Record> {
    let all = facts.records();
    all.get(number.unwrap_or(all.len()).checked_sub(1)?).map(|&record| record.clone())
}

pub fn set_reviewer(
    session: &mut Session,
    ReviewerRequest { name }: &ReviewerRequest,
) -> Result<()> {
    if !(1..=LONGEST_NAME).contains(&name.trim().chars().count()) {
        return Err(Error::invalid(format!("Give a name of 1 to {LONGEST_NAME} characters.")));
    }
    session.facts.remove_where(|fact| matches!(fact, Fact::Reviewer(_)));
    session.facts.add(Fact::Reviewer(name.trim().to_owned()));
    Ok(())
}

fn stated(text: &Option<String>) -> Option<String> {
    text.as_deref().map(str::trim).filter(|text| !text.is_empty()).map(str::to_owned)
}

/// Returns the preparer's signature, if it is a reviewer who signs.
fn ensure_signable(
    session: &Session,
    review: &Review,
    request: &SignOffRequest,
) -> Result<Option<Signature>> {
    session.ensure_no_trial()?;
    if request.contents_sha256.as_ref().is_some_and(|seen| *seen != review.contents_sha256) {
        return Err(Error::new(
            ProblemCode::CellChanged,
            "The workbook has changed since you looked. Nothing was signed.",
        ));
    }
    if review.needs_reason && stated(&request.reason).is_none() {
        let open = review.outstanding.join("; ");
        return Err(Error::invalid(format!(
            "A check fails, so signing needs a reason. Still open: {open}."
        )));
    }
    if request.role != Some(Role::Reviewer) {
        return Ok(None);
    }
    let signed = session.facts.sign_off().filter(|_| review.state == ReviewState::Signed);
    let signed = signed.ok_or_else(|| Error::invalid("A reviewer signs what a preparer has signed, and no preparer has signed the workbook as it is now."))?;
    let preparer = session
        .facts
        .record_of_sign_off()
        .and_then(|it| it.prepared_by.clone())
        .unwrap_or_else(|| signed.by.clone());
    if preparer.who.to_lowercase() == review.reviewer.to_lowercase() {
        return Err(Error::invalid(format!(
            "{} prepared this workbook, so somebody else must review it.",
            preparer.who
        )));
    }
    Ok(Some(preparer))
}

pub fn sign(session: &mut Session, request: &SignOffRequest) -> Result<()> {
    let review = present::review(session)?;
    let prepared_by = ensure_signable(session, &review, request)?;
    // That the last sign-off is void is no failure of the workbook that is signed now.
    let run = TestRun { void_sign_off: None, ..test::of(session)? };
    let account = Account {
        changed: changes(session, &review)?,
        ..report::account_of(session, &run, &review)
    };
    let signed = SignOff {
        by: session.signature(),
        note: stated(&request.note),
        file_sha256: review.file_sha256,
        contents_sha256: review.contents_sha256,
        after: session.facts.sign_off().map(|last| last.by.clone()),
        changes: if review.state == ReviewState::Changed { review.changes } else { Vec::new() },
        workbook: Recorded::of(&session.model),
        tables: recorded::tables(session.book()),
        clock: (!session.derived.survey.volatile.is_empty()).then(|| Clock(session.model.pins())),
    };
    let record = Record {
        version: env!("CARGO_PKG_VERSION").to_owned(),
        workbook: session.header.name.clone(),
        role: request.role.unwrap_or_default(),
        by: signed.by.clone(),
        prepared_by,
        note: signed.note.clone(),
        reason: stated(&request.reason),
        file_sha256: signed.file_sha256.clone(),
        contents_sha256: signed.contents_sha256.clone(),
        account,
        statements: present::statements::standing(session),
    };
    // The next period is compared with what was signed.
    let old = session.facts.ids(|fact| matches!(fact, Fact::SignOff(_) | Fact::Period(_)));
    session.facts.act(
        "Sign off".to_owned(),
        vec![Fact::SignOff(Arc::new(signed)), Fact::Record(Arc::new(record))],
        old,
    );
    Ok(())
}

/// Since the last sign-off, or else since the period before. A second signer of the same workbook
/// accepts the changes that the first did.
fn changes(session: &Session, review: &Review) -> Result<Vec<Listing>> {
    let (since, changes) = match (review.state, &review.since) {
        (ReviewState::Changed, Some(by)) => {
            (format!("the sign-off by {by}"), review.later_changes.clone())
        }
        (ReviewState::Unsigned, _) => match period::before(session)? {
            Some((old, name)) => (name, period::changes_since(session, &old)),
            None => Default::default(),
        },
        _ => Default::default(),
    };
    let rows =
        changes.into_iter().map(|change| vec![change.sentence, change.effect.unwrap_or_default()]);
    let last = session.facts.record_of_sign_off();
    let mut all = last
        .filter(|_| review.state == ReviewState::Signed)
        .map(|it| it.account.changed.clone())
        .unwrap_or_default();
    all.extend(account::listing(
        &format!("In the workbook, since {since}"),
        &["Change", "Effect"],
        rows,
    ));
    let statements = review.later_statements.iter().map(|line| vec![line.clone()]);
    all.extend(last.and_then(|last| {
        account::listing(
            &format!("In the checks, since the sign-off by {}", last.by),
            &["Change"],
            statements,
        )
    }));
    Ok(all)
}

#[cfg(test)]
mod tests {
    use crossfoot_workbook::fixture;

    use super::*;
    use crate::commands::import;

    /// Signs `before` off, and takes the tests file to `after`.
    fn review(before: &str, after: &str) -> Review {
        let [mut signed, mut later] = [before, after]
            .map(|text| Session::from_workbook(fixture::workbook(text).unwrap(), None));

        sign(&mut signed, &SignOffRequest::default()).unwrap();
        import::add(&mut later, transfer::export(&signed).unwrap().as_bytes(), None).unwrap();
        later.update();
        present::review(&later).unwrap()
    }

    #[test]
    fn a_name_with_another_meaning_voids_the_sign_off() {
        let book = |rate: &str| format!("A1: 100\nB1: =A1*Rate\nname Rate: ={rate}");
        assert_eq!(review(&book("0.2"), &book("0.2")).state, ReviewState::Signed);
        let raised = review(&book("0.2"), &book("0.25"));
        assert_eq!(raised.state, ReviewState::Changed);
        assert!(
            raised
                .changes
                .iter()
                .any(|change| change
                    == "The name Rate stands for something else. It moves B1 by +5.")
        );
    }

    #[test]
    fn the_last_digit_of_a_long_number_is_a_change() {
        let book = |account: &str| format!("A1:B1: Account|{account}");
        let found = review(&book("123456789012"), &book("123456789013"));
        assert_eq!(found.changes, ["Account (B1) went from 123456789012 to 123456789013."]);
    }

    #[test]
    fn a_new_name_voids_the_sign_off_unless_it_is_a_print_area() {
        let book = "A1: 100\nB1: =IFERROR(A1*Rate,0)";
        let named = review(book, &format!("{book}\nname Rate: =0.2"));
        assert_eq!(named.state, ReviewState::Changed);
        assert!(named.changes.iter().any(|change| change.starts_with("The name Rate is new.")));
        let printed = review(book, &format!("{book}\nname Print_Area: =Sheet1!$A$1"));
        assert_eq!(printed.state, ReviewState::Signed);
    }

    #[test]
    fn a_resized_table_voids_the_sign_off() {
        let book = |cells: &str| format!("A1:A3: Pay|1|2\nC1: =SUM(T[Pay])\ntable T: {cells}");
        assert_eq!(review(&book("A1:A3"), &book("A1:A3")).state, ReviewState::Signed);
        let cut = review(&book("A1:A3"), &book("A1:A2"));
        assert_eq!(cut.state, ReviewState::Changed);
        let sentence = "The table T went from Sheet1!A1:A3 to Sheet1!A1:A2.";
        assert!(cut.changes.iter().any(|change| change == sentence));
    }

    #[test]
    fn typed_values_that_went_with_their_sheet_are_a_change() {
        assert_eq!(review("A1: 1\nOld!A1: 5", "A1: 1").changes, ["Sheet Old removed."]);
    }

    #[test]
    fn an_import_keeps_the_later_sign_off() {
        let open = || Session::from_workbook(fixture::workbook("A1: 1").unwrap(), None);
        let file = |who: &str, when: &str| {
            let mut session = open();

            sign(&mut session, &SignOffRequest::default()).unwrap();
            let mut file: serde_json::Value =
                serde_json::from_str(&transfer::export(&session).unwrap()).unwrap();
            file["sign_off"]["by"] = serde_json::json!({"who": who, "when": when});
            file.to_string()
        };
        // Noon in London is after one o'clock in Helsinki.
        let later = file("London", "2026-01-31T12:00:00+00:00");
        let earlier = file("Helsinki", "2026-01-31T13:00:00+02:00");
        for files in [[&later, &earlier], [&earlier, &later]] {
            let mut session = open();
            files
                .into_iter()
                .for_each(|file| import::add(&mut session, file.as_bytes(), None).unwrap());
            assert_eq!(session.facts.sign_off().unwrap().by.who, "London");
        }
    }
}
