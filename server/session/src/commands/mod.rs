//! The use cases, one to a file. The command line and the HTTP routes only call these.
//!
//! A command on a file takes a `Request` and gives a report. A command on a session of the service
//! takes the session, and a request from [`crate::wire`].

pub mod accept;
pub mod against;
pub mod audit;
pub mod baseline;
pub mod blocks;
pub mod books;
pub mod calc;
pub mod cells;
pub mod challenge;
pub mod check;
pub mod debug;
pub mod diff;
pub mod download;
pub mod edit;
mod entries;
pub mod explain;
pub mod generate;
pub mod hints;
pub mod import;
pub mod invariants;
pub mod limit;
pub(crate) mod lines;
pub mod mark;
pub mod mutate;
pub mod overview;
pub mod period;
pub mod places;
pub mod report;
pub mod rules;
pub mod sign_off;
mod snapshot;
pub mod steps;
mod subject;
pub mod test;
pub mod tests;
pub mod transfer;
pub mod trial;
pub mod undo;
pub mod waive;

use std::collections::BTreeMap;
use std::sync::Arc;

use crossfoot_analysis::Progress;
use crossfoot_workbook::{Cell, Value};

use crate::error::Result;
use crate::facts::Input;
use crate::live::Session;
use crate::stored;
use crate::wire::{self, convert};

pub use snapshot::Snapshot;
pub use subject::Subject;

/// Gives each long step of a command its time limit, and shows how far it has come.
pub trait Monitor {
    fn watch<T>(&self, what: &'static str, work: impl FnOnce(&Progress) -> T) -> T;

    /// Something that the user should know beside the report.
    fn tell(&self, note: &str);

    /// The headlines that the user has named, which go before the report.
    fn lead_with(&self, headlines: wire::Headlines);
}

/// Posted inputs in reading order, without those that the sheet has anyway.
fn posted_inputs(session: &Session, posted: &[wire::Input]) -> Result<Arc<[Input]>> {
    let input = |posted: &wire::Input| {
        Ok((convert::cell(session.book(), &posted.cell)?, stored::value(&posted.value)?))
    };
    let inputs: BTreeMap<Cell, Value> = posted.iter().map(input).collect::<Result<_>>()?;
    let inputs = inputs.into_iter().map(|(cell, value)| Input { cell, value });
    Ok(inputs.filter(|input| input.differs_from(&session.model)).collect())
}
