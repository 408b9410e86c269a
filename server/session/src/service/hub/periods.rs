//! Takes a review on to the workbook of the next period, whatever that is called.

use crossfoot_analysis::diff::Fingerprint;

use super::Hub;
use crate::commands::period;
use crate::error::{Error, Result};
use crate::input;
use crate::live::{Header, Session};
use crate::lock;
use crate::wire::{CarryOverRequest, Host, Predecessor, Update};

const MOST_OFFERED: usize = 3;

impl Hub {
    /// The reviews that could be carried over to this session, the latest first. One that has a review has none.
    pub fn predecessors(&self, id: &str) -> Result<Vec<Predecessor>> {
        let of_own = |session: &Session| {
            // A second upload of one name is on purpose a fresh start.
            let namesake =
                Some(session.header.name.clone()).filter(|_| session.header.host == Host::Browser);
            Ok((!session.facts.has_statements())
                .then(|| (Fingerprint::of(session.book()), namesake)))
        };
        let Some((own, namesake)) = self.read(id, of_own)? else { return Ok(Vec::new()) };
        let others = lock(&self.store).reviewed()?.into_iter();
        let others =
            others.filter(|(other, _)| other.id != id && Some(&other.name) != namesake.as_ref());
        let is_like = |(other, stored): &(Predecessor, Option<Fingerprint>)| {
            stored
                .clone()
                .or_else(|| self.fingerprint(&other.id).ok())
                .is_some_and(|it| it.is_like(&own))
        };
        Ok(others.filter(is_like).map(|(other, _)| other).take(MOST_OFFERED).collect())
    }

    fn fingerprint(&self, id: &str) -> Result<Fingerprint> {
        self.read(id, |session| {
            let fingerprint = Fingerprint::of(session.book());
            // It only saves time, so a full disk is no reason to do without the answer.
            lock(&self.store).keep_fingerprint(id, &fingerprint).ok();
            Ok(fingerprint)
        })
    }

    pub fn carry_over(
        &self,
        id: &str,
        revision: Option<u64>,
        request: &CarryOverRequest,
    ) -> Result<Update> {
        if request.from == id {
            return Err(Error::invalid("A review cannot follow itself."));
        }
        let earlier = self.read(&request.from, Session::as_earlier)?;
        self.change(id, revision, |session| period::carry_over(session, earlier))
    }

    /// Makes the next period's file the next version of an uploaded workbook.
    pub fn open_period(
        &self,
        id: &str,
        revision: Option<u64>,
        name: String,
        bytes: Vec<u8>,
    ) -> Result<Update> {
        let book = input::read_workbook(&name, &bytes)?;
        self.change(id, revision, |session| {
            session.require(Host::Browser)?;
            let fresh = Session::open(
                Header::new(name, Host::Browser, session.header.locale.clone()),
                bytes,
                book,
            );
            let earlier = session.as_earlier()?;
            earlier.ensure_precedes(&fresh)?;
            // The version that is put aside has the facts as they were, with all that undo needs.
            let all: Vec<_> = session.facts.entries().map(|(id, _)| id).collect();
            all.into_iter().for_each(|id| session.facts.remove(id));
            self.add_version(session, fresh, "Start a new period")?;
            period::brought(session, earlier)
                .into_iter()
                .for_each(|fact| _ = session.facts.add(fact));
            Ok(())
        })
    }
}
