//! Statements in words: each by itself, a count of them, and those that came or went since a sign-off.

use std::collections::{BTreeMap, BTreeSet};

use crossfoot_analysis::audit::DETECTORS;

use super::test_entry;
use crate::english::{capitalised, counted};
use crate::facts::{Dismissal, Fact, FactId, Record, Signature};
use crate::live::Session;

/// "The rule "Pay is never negative": Pay (D2) should be at least 0 (Finance, 2026-03-31 17:05)."
pub fn sentence(session: &Session, fact: &Fact) -> String {
    let book = session.book();
    let signed =
        |by: &Option<Signature>| by.as_ref().map(|by| format!(" ({by})")).unwrap_or_default();
    match fact {
        Fact::Check(check) => {
            let cell = check
                .orphan
                .as_ref()
                .map_or_else(|| book.describe(check.cell), |it| it.was.clone());
            let what = if check.rule {
                format!("The rule \"{}\":", check.name)
            } else {
                "The test that".to_owned()
            };
            // No fact has this id, so no verdict gets into the words.
            format!(
                "{what} {cell} {}{}.",
                test_entry(session, FactId::MAX, check).expected,
                signed(&check.by)
            )
        }
        Fact::Invariant(invariant) => {
            format!("The invariant: {}", invariant.sentence(&session.model))
        }
        Fact::Headline(cell) => format!("The headline {}.", book.describe(cell.0)),
        Fact::Dismissal(it) => format!(
            "The dismissal of {} on {}{}.",
            dismissed(it),
            book.describe(it.area),
            signed(&it.by)
        ),
        Fact::Waiver(it) => {
            format!("The waiver of a path of {}{}.", book.describe(it.cell), signed(&it.by))
        }
        Fact::Range { area, range } => {
            let bounds = [("at least", range.min), ("at most", range.max)]
                .into_iter()
                .filter_map(|(word, n)| Some(format!("{word} {}", n?)));
            let limits: Vec<_> = bounds.chain(range.locked.then(|| "locked".to_owned())).collect();
            format!(
                "The input range of {}: {}.",
                book.describe(*area),
                if limits.is_empty() { "none".to_owned() } else { limits.join(", ") }
            )
        }
        other => format!("{}.", capitalised(&format!("a {}", other.noun().unwrap_or("fact")))),
    }
}

/// What was dismissed: "the finding "Range misses some of its data"", or "an invariant (bounds)".
pub fn dismissed(dismissal: &Dismissal) -> String {
    let detector = DETECTORS.iter().find(|detector| detector.name == dismissal.rule);
    match dismissal.rule.split_once(':').filter(|_| dismissal.is_of_invariant()) {
        Some((_, kind)) => format!("an invariant ({})", kind.replace('_', " ")),
        None => format!("the finding \"{}\"", detector.map_or(&*dismissal.rule, |it| it.title)),
    }
}

/// The digest and the words of each that stands, with a rule as one.
pub fn standing(session: &Session) -> Vec<(String, String)> {
    let mut seen = BTreeSet::new();
    let entry = |(_, fact): (FactId, &Fact)| {
        let digest = fact.digest(&session.model).filter(|digest| seen.insert(digest.clone()))?;
        Some((digest, sentence(session, fact)))
    };
    session.facts.iter().filter_map(entry).collect()
}

pub fn since(session: &Session, record: &Record) -> Vec<String> {
    let now = standing(session);
    let only_in =
        |own: &[(String, String)], other: &[(String, String)], word: &str| -> Vec<String> {
            let other: BTreeSet<_> = other.iter().map(|it| &it.0).collect();
            own.iter()
                .filter(|it| !other.contains(&it.0))
                .map(|it| format!("{word}. {}", it.1))
                .collect()
        };
    [only_in(&record.statements, &now, "Removed"), only_in(&now, &record.statements, "Added")]
        .concat()
}

/// "2 tests, 1 rule and 3 invariants"; `None` if there is no statement among them.
pub fn count<'a>(facts: impl IntoIterator<Item = &'a Fact>) -> Option<String> {
    const ORDER: [&str; 4] = ["test", "rule", "invariant", "headline"];
    let (mut counts, mut rules) = (BTreeMap::new(), BTreeSet::new());
    for fact in facts {
        let is_counted =
            !matches!(fact, Fact::Check(check) if check.rule && !rules.insert(&check.name));
        if let Some(noun) = fact.noun().filter(|_| is_counted) {
            *counts
                .entry((ORDER.iter().position(|it| *it == noun).unwrap_or(ORDER.len()), noun))
                .or_insert(0) += 1;
        }
    }
    let parts: Vec<_> = counts.into_iter().map(|((_, noun), count)| counted(count, noun)).collect();
    let (last, rest) = parts.split_last()?;
    Some(if rest.is_empty() { last.clone() } else { format!("{} and {last}", rest.join(", ")) })
}
