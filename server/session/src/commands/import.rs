//! Importing a tests file: what it has added, changed or withdrawn is added, changed or withdrawn here.

use std::collections::BTreeSet;

use super::{Monitor, Subject, transfer};
use crate::english::counted;
use crate::error::{Error, Result};
use crate::facts::merge::{self, Merge, Side};
use crate::facts::{Check, Fact, Facts, follow};
use crate::formats::{TestsFile, tests_file};
use crate::live::Session;
use crate::present::statements::{count, sentence};
use crate::wire::{Conflict, Tone};

pub struct Request {
    pub subject: Subject,
    pub theirs: TestsFile,
    /// Whether theirs wins every conflict; `None` if that has not been said.
    pub prefers_theirs: Option<bool>,
}

pub struct Imported {
    /// What came in, or else the conflicts that kept it out.
    pub sentences: Vec<String>,
    pub conflicts: Vec<Conflict>,
    /// `None` while a conflict is open.
    pub tests_file: Option<String>,
}

pub fn run(
    Request { subject, theirs, prefers_theirs }: Request,
    monitor: &impl Monitor,
) -> Result<Imported> {
    let mut session = subject.open(monitor)?;
    let conflicts = conflicts(&session, &theirs.bytes).map_err(|error| error.at(&theirs.name))?;
    if !conflicts.is_empty() && prefers_theirs.is_none() {
        return Ok(Imported { sentences: Vec::new(), conflicts, tests_file: None });
    }
    let answers = vec![prefers_theirs == Some(true); conflicts.len()];
    session.with(|session| add(session, &theirs.bytes, Some(&answers)))?;
    let sentences = session.outbox.notices.drain(..).map(|notice| notice.sentence).collect();
    Ok(Imported { sentences, conflicts, tests_file: Some(transfer::export(&session)?) })
}

/// What importing the file would have to ask.
pub fn conflicts(session: &Session, bytes: &[u8]) -> Result<Vec<Conflict>> {
    let worded = |it: &merge::Conflict| Conflict {
        mine: sentence(session, &it.mine[0].1),
        theirs: sentence(session, &it.theirs[0]),
    };
    Ok(merged(session, &read(session, bytes)?.0).conflicts.iter().map(worded).collect())
}

/// `takes_theirs` has an answer for each of the [`conflicts`]. Without it ours stay, and the next import asks again.
pub fn add(session: &mut Session, bytes: &[u8], takes_theirs: Option<&[bool]>) -> Result<()> {
    let (file, note) = read(session, bytes)?;
    let Merge { mut withdrawn, added, mut changed, removed, outdated, conflicts } =
        merged(session, &file);
    if takes_theirs.is_some_and(|answers| answers.len() != conflicts.len()) {
        return Err(Error::invalid(
            "The conflicts are no longer those that were answered. Import the file again.",
        ));
    }
    let mut known: BTreeSet<String> = file.known().into_iter().cloned().collect();
    let digests = |facts: &[Fact]| -> Vec<String> {
        facts.iter().filter_map(|fact| fact.digest(&session.model)).collect()
    };
    let mut kept = 0;
    for (number, conflict) in conflicts.into_iter().enumerate() {
        match takes_theirs.map(|answers| answers[number]) {
            Some(true) => {
                withdrawn.extend(conflict.mine.iter().map(|it| it.0));
                changed.extend(conflict.theirs);
                continue;
            }
            Some(false) => known.extend(digests(&conflict.theirs)),
            None => digests(&conflict.theirs).iter().for_each(|digest| _ = known.remove(digest)),
        }
        kept += 1;
    }
    let (signatures, word_on_sign_off) = signatures(&session.facts, &file);
    let parts = [
        ("Added", &added),
        ("Changed", &changed),
        ("Removed", &removed),
        ("Left out, since yours are newer:", &outdated),
    ];
    let mut said: Vec<String> = parts
        .into_iter()
        .filter_map(|(verb, facts)| Some(format!("{verb} {}.", count(facts)?)))
        .collect();
    said.extend((kept > 0).then(|| format!("Yours stayed in {}.", counted(kept, "conflict"))));
    said.extend(word_on_sign_off);
    let said = if said.is_empty() {
        "The file has nothing new.".to_owned()
    } else {
        format!("Imported. {}", said.join(" "))
    };
    note.into_iter().for_each(|note| session.notify(Tone::Info, note, None));
    session.notify(
        if kept > 0 && takes_theirs.is_none() { Tone::Warning } else { Tone::Info },
        said,
        None,
    );

    if signatures.iter().any(|fact| matches!(fact, Fact::SignOff(_))) {
        withdrawn
            .extend(session.facts.ids(|fact| matches!(fact, Fact::SignOff(_) | Fact::Period(_))));
    }
    let mut facts = [changed, added, signatures].concat();
    if facts.is_empty() && withdrawn.is_empty() {
        session.facts.note_known(known);
    } else {
        let own = session.facts.known();
        facts.push(Fact::Known(known.into_iter().filter(|digest| !own.contains(digest)).collect()));
        session.facts.act("Import tests".to_owned(), facts, withdrawn);
    }
    Ok(())
}

fn read(session: &Session, bytes: &[u8]) -> Result<(Facts, Option<String>)> {
    let (mut all, note) = tests_file::read(bytes, &session.model)
        .map_err(|error| error.at("The tests file cannot be used"))?;
    follow::narrow_inputs(&mut all, &session.model);
    let mut facts = Facts::default();
    all.into_iter().for_each(|fact| _ = facts.add(fact));
    Ok((facts, note))
}

fn merged(session: &Session, file: &Facts) -> Merge {
    let statements = |facts: &Facts| -> (Vec<_>, Vec<_>) {
        facts
            .iter()
            .filter(|(_, fact)| fact.noun().is_some())
            .map(|(id, fact)| (id, as_in_a_file(fact)))
            .unzip()
    };
    let ((ids, mut own), (_, theirs)) = (statements(&session.facts), statements(file));
    tests_file::keep_differing_inputs(&mut own, &session.model);
    let mine =
        Side { statements: ids.into_iter().zip(own).collect(), known: session.facts.known() };
    merge::merge(
        &session.model,
        mine,
        Side {
            statements: theirs.into_iter().map(|fact| ((), fact)).collect(),
            known: file.known(),
        },
    )
}

/// Without the differences that a tests file does not keep.
fn as_in_a_file(fact: &Fact) -> Fact {
    match fact {
        Fact::Check(check) => Fact::Check(Check {
            is_extension: false,
            overwritten: Default::default(),
            ..check.clone()
        }),
        other => other.clone(),
    }
}

/// The file's records that are new, and its sign-off unless ours is later. Also a word on that.
fn signatures(own: &Facts, file: &Facts) -> (Vec<Fact>, Option<String>) {
    let is_new = |fact: &&Fact| {
        matches!(fact, Fact::Record(_) | Fact::SignOff(_)) && !own.iter().any(|(_, it)| it == *fact)
    };
    let mut new: Vec<Fact> = file.iter().map(|(_, fact)| fact).filter(is_new).cloned().collect();
    let Some(theirs) = file.sign_off().filter(|&theirs| Some(theirs) != own.sign_off()) else {
        let word = (!new.is_empty()).then(|| format!("Added {}.", counted(new.len(), "record")));
        return (new, word);
    };
    match own.sign_off().filter(|own| theirs.is_older_than(own)) {
        Some(later) => {
            new.retain(|fact| !matches!(fact, Fact::SignOff(_)));
            (new, Some(format!("The file's sign-off is older, so that by {} stays.", later.by)))
        }
        None => (new, Some(format!("The sign-off by {} came with it.", theirs.by))),
    }
}
