//! Exporting the tests file.

use crate::error::Result;
use crate::facts::Fact;
use crate::formats::tests_file;
use crate::live::Session;

pub fn export(session: &Session) -> Result<String> {
    let standing = Fact::Known(session.facts.digests(&session.model).into_iter().collect());
    let facts = session.facts.iter().map(|(_, fact)| fact).chain([&standing]);
    tests_file::write(facts, session.book(), |cells| session.model.inputs_of(cells.iter().copied()))
}

/// A tests file without inputs, expected values or the labels around them.
pub fn export_rules(session: &Session) -> Result<String> {
    let rules = session.facts.checks().map(|(_, check)| check);
    tests_file::write_rules(
        rules.filter(|check| check.rule && check.orphan.is_none()),
        session.book(),
    )
}
