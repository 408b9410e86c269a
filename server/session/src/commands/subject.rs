//! What a command on a file is about.

use crossfoot_analysis::graph::Sharing;
use crossfoot_calc::Model;
use crossfoot_workbook::Cell;

use super::Monitor;
use crate::error::{Error, ProblemCode, Result};
use crate::facts::Facts;
use crate::formats::{TestsFile, tests_file};
use crate::input::BookFile;
use crate::live::{Header, Session, headlines};
use crate::present;
use crate::wire::Host;

/// A workbook, and its tests if it has any.
pub struct Subject {
    pub book: BookFile,
    pub tests: Option<TestsFile>,
}

impl Subject {
    /// What the tests file says of `model`, with the headlines that the command names.
    pub(crate) fn facts(&self, model: &Model, monitor: &impl Monitor) -> Result<Facts> {
        let (mut facts, note) = tests_file::facts_of(self.tests.as_ref(), model)?;
        note.iter().for_each(|note| monitor.tell(note));
        headlines::name_by_address(&mut facts, model.workbook(), &self.book.headlines)?;
        monitor.lead_with(present::headlines::worded(
            model,
            &facts,
            &Vec::from_iter(facts.headlines()),
        ));
        Ok(facts)
    }

    /// For a command that runs no test, and so can do without a tests file that does not fit.
    pub(crate) fn named_headlines(
        &self,
        model: &Model,
        monitor: &impl Monitor,
    ) -> Result<Vec<Cell>> {
        let wanted = self.tests.as_ref().filter(|_| self.book.headlines.is_empty());
        let mut facts =
            tests_file::facts_of(wanted, model).map(|(facts, _)| facts).unwrap_or_else(|error| {
                monitor.tell(&format!("No headlines were read: {error}"));
                Facts::default()
            });
        headlines::name_by_address(&mut facts, model.workbook(), &self.book.headlines)?;
        Ok(facts.headlines().collect())
    }

    /// A session that is stored nowhere, with its tests run.
    pub(crate) fn open(self, monitor: &impl Monitor) -> Result<Session> {
        self.open_counting(false, monitor)
    }

    /// With `per_cell`, every copy of a formula is tested on its own.
    pub(crate) fn open_counting(self, per_cell: bool, monitor: &impl Monitor) -> Result<Session> {
        let model = self.book.model()?;
        let sharing = if per_cell { Sharing::PerCell } else { Sharing::Regions };
        if per_cell && !sharing.suits(&model) {
            let message =
                "this workbook has too many references to count per cell; leave out --per-cell";
            return Err(Error::new(ProblemCode::TooLarge, message));
        }
        self.open_on(model, sharing, monitor)
    }

    /// `model` is that of its workbook.
    pub(crate) fn open_on(
        self,
        model: Model,
        sharing: Sharing,
        monitor: &impl Monitor,
    ) -> Result<Session> {
        let (facts, book) = (self.facts(&model, monitor)?, self.book);
        let mut session = Session::new(
            Header::new(book.name, Host::Browser, book.locale),
            book.bytes,
            model,
            sharing,
        );
        session.facts = facts;
        session.update();
        Ok(session)
    }
}
