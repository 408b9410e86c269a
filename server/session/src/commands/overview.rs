//! The overview of a workbook, and naming its headlines.

use crossfoot_analysis::graph::{Graph, Sharing};

use super::books::Concern;
use super::{Monitor, Subject};
use crate::error::Result;
use crate::facts::Fact;
use crate::live::{Session, headlines};
use crate::present;
use crate::wire::{Headlines, HeadlinesRequest, Overview, convert};

pub struct Surveyed {
    /// The workbook's name.
    pub name: String,
    pub overview: Overview,
    pub concern: Concern,
}

/// Of a file. It runs no test.
pub fn run(subject: Subject, monitor: &impl Monitor) -> Result<Surveyed> {
    let (name, model) = (subject.book.name.clone(), subject.book.model()?);
    let facts = subject.facts(&model, monitor)?;
    let leading = headlines::of(&model, &facts);
    let overview =
        present::overview::of(&model, &Graph::new(&model, Sharing::Regions), &facts, &leading);
    Ok(Surveyed {
        name,
        concern: Concern::of(&model, overview.headlines.clone(), &overview.checks),
        overview,
    })
}

pub fn of(session: &Session) -> Overview {
    present::overview::of(
        &session.model,
        session.coverage().graph(),
        &session.facts,
        &session.headlines(),
    )
}

pub fn list_headlines(session: &Session) -> Headlines {
    present::headlines::worded(&session.model, &session.facts, &session.headlines())
}

pub fn name_headlines(session: &mut Session, request: &HeadlinesRequest) -> Result<()> {
    let cells = request
        .cells
        .iter()
        .map(|at| convert::cell(session.book(), at))
        .collect::<Result<Vec<_>>>()?;
    if !session.facts.headlines().eq(cells.iter().copied()) {
        let (named, former) = (
            headlines::naming(session.book(), &cells)?,
            session.facts.ids(|fact| matches!(fact, Fact::Headline(_))),
        );
        session.facts.act("Name the headlines".to_owned(), named, former);
    }
    Ok(())
}
