//! What a pane is sent: a whole session, or what an action has changed.

use super::words;
use crate::english::{counted, grouped};
use crate::facts::{FactId, Rewrite, TestState};
use crate::live::{self, Header, News, Outbox, Session, Settled};
use crate::wire::{self, Notice, Tone, Update, Write, convert};

pub fn view(session: &Session, mut notices: Vec<Notice>) -> wire::Session {
    let Header { id, name, host, revision, .. } = &session.header;
    let book = session.book();
    let differs =
        |cell| session.model.value(cell).is_some_and(|ours| !ours.agrees_with(book.value(cell)));
    let stale = book
        .settings
        .stale_because
        .as_ref()
        .filter(|_| session.model.computed().iter().any(differs));
    notices.extend(stale.map(|why| Notice {
        tone: Tone::Info,
        sentence: format!(
            "Crossfoot goes by its own results and not the saved ones, because {why}."
        ),
        cell: None,
    }));
    let frozen = super::words::frozen(&session.model);
    notices.extend(frozen.map(|sentence| Notice { tone: Tone::Info, sentence, cell: None }));
    let (summary, shading) = (super::summary(session), session.derived.shading.patches());
    wire::Session {
        id: id.clone(),
        name: name.clone(),
        host: *host,
        revision: *revision,
        summary,
        shading,
        notices,
    }
}

pub fn update(
    session: &mut Session,
    Settled { news, removed, added, cells_changed }: Settled,
) -> Update {
    let Outbox { mut notices, writes, definitions, reread } = std::mem::take(&mut session.outbox);
    notices.extend(of_invariants(session, &news));
    notices.extend(of_verdicts(session, &news.verdicts));
    let book = session.book();
    let notice = |live::Notice { tone, sentence, cell }| Notice {
        tone,
        sentence,
        cell: cell.map(|cell| words::place(book, cell)),
    };
    let write = |r: &Rewrite| Write {
        cell: words::place(book, r.cell),
        before: (&r.before).into(),
        after: (&r.after).into(),
    };
    Update {
        revision: session.header.revision,
        name: session.header.name.clone(),
        summary: super::summary(session),
        removed,
        added,
        cells_changed,
        definitions,
        writes: writes.iter().map(write).collect(),
        reread: reread.into_iter().map(|area| convert::wire_area(book, area)).collect(),
        notices: notices.into_iter().map(notice).collect(),
    }
}

fn of_invariants(session: &Session, news: &News) -> Option<live::Notice> {
    let Some((id, invariant, outcome)) =
        session.derived.invariants.iter(&session.facts).find(|(id, ..)| news.broken.contains(id))
    else {
        let all_hold = news.is_one_mended
            && session.derived.invariants.states().all(|state| state == TestState::Passed);
        let sentence = "Every invariant holds again.".to_owned();
        return all_hold.then_some(live::Notice { tone: Tone::Success, sentence, cell: None });
    };
    let more = match news.broken.len() - 1 {
        0 => String::new(),
        1 => " So is 1 more.".to_owned(),
        count => format!(" So are {} more.", grouped(count as u64)),
    };
    let first = super::invariant_result(session, id, invariant, outcome).sentence;
    let sentence = format!("An invariant is broken. {first}{more}");
    Some(live::Notice { tone: Tone::Warning, sentence, cell: outcome.breaches.first().copied() })
}

/// Tells the user of checks that have just begun to fail, to pass or to be orphans.
fn of_verdicts(session: &Session, changed: &[(FactId, TestState)]) -> Vec<live::Notice> {
    let verdicts = session.verdicts();
    let now = |state| changed.iter().filter(move |&&(id, _)| verdicts.of(id).state == state);
    let mut notices = Vec::new();
    for (state, what) in [
        (TestState::Failed, "A test now fails"),
        (TestState::Unknown, "A test can no longer be run"),
        (TestState::Orphaned, "A test has lost its place"),
    ] {
        let Some((id, check)) =
            now(state).find_map(|&(id, _)| Some((id, session.facts.check(id)?)))
        else {
            continue;
        };
        let others = match now(state).count() - 1 {
            0 => String::new(),
            count => format!(" The same goes for {} more.", grouped(count as u64)),
        };
        let sentence =
            format!("{what}: {}{others}", super::test_entry(session, id, check).sentence);
        notices.push((Tone::Warning, sentence, check.orphan.is_none().then_some(check.cell)));
    }
    let mended = now(TestState::Passed).filter(|(_, before)| *before == TestState::Failed);
    if let Some((id, check)) =
        mended.filter_map(|&(id, _)| Some((id, session.facts.check(id)?))).next()
    {
        let rest = match session.verdicts().count(TestState::Failed) {
            0 => "No test fails now.".to_owned(),
            count => format!("Still failing: {}.", counted(count, "test")),
        };
        let tone = if check.expectation.vouches() { Tone::Success } else { Tone::Info };
        notices.push((
            tone,
            format!("{} {rest}", super::test_entry(session, id, check).sentence),
            Some(check.cell),
        ));
    }
    notices
        .into_iter()
        .map(|(tone, sentence, cell)| live::Notice { tone, sentence, cell })
        .collect()
}
