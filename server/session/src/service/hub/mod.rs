//! The service's sessions: which are in memory, and the rule that a change is saved or undone.

mod history;
mod periods;
#[cfg(test)]
mod tests;
mod versions;

use std::collections::HashMap;
use std::path::Path;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use super::jobs::Jobs;
use super::store::Store;
use super::tasks;
use crate::error::{Error, ProblemCode, Result};
use crate::input::{self, posted};
use crate::live::{Header, Session};
use crate::wire::{
    self, Host, Job, JobRequest, OpenRequest, SessionChange, SessionEntry, Tone, Update,
};
use crate::{lock, present};

/// Beyond this many sessions, the one that has gone unused the longest leaves memory.
const MOST_IN_MEMORY: usize = 32;

/// Empty until the session is loaded, and again after a failure has left it in doubt.
type Slot = Arc<Mutex<Option<Session>>>;

/// Every call blocks. Calls on one session take turns; those on different sessions do not.
pub struct Hub {
    store: Mutex<Store>,
    slots: Mutex<HashMap<String, (Slot, Instant)>>,
    jobs: Jobs,
}

impl Hub {
    pub fn open(database: &Path) -> Result<Self> {
        let store = Mutex::new(Store::open(database)?);
        Ok(Self { store, slots: Mutex::default(), jobs: Jobs::default() })
    }

    pub fn list(&self) -> Result<Vec<SessionEntry>> {
        lock(&self.store).list()
    }

    /// Opens the workbook that Excel shows: its own session, a copy of one, or a new one.
    pub fn open_posted(&self, request: OpenRequest) -> Result<wire::Session> {
        let OpenRequest { name, session: claimed, location, locale, workbook } = request;
        let location = location.filter(|location| !location.is_empty());
        let header =
            Header { location: location.clone(), ..Header::new(name, Host::Excel, locale) };
        let source = serde_json::to_vec(&workbook).map_err(Error::storage)?;
        let fresh = Session::open(header, source, posted::workbook(&workbook)?);

        // Were a failure to read taken for an unknown id, the pane would store a new one over it.
        let stored = self.list()?;
        let is_stored = |id: &String| stored.iter().any(|e| e.id == *id && e.host == Host::Excel);
        let claimed = claimed.filter(is_stored);
        let original = claimed.as_ref().map(|id| self.read(id, |s| Ok(s.header.location.clone())));
        let original = original.transpose()?.flatten();
        // A workbook that has never been saved has no location, and is no copy when it gets one.
        let is_copy = original.is_some() && location.is_some() && original != location;
        if let Some(id) = claimed.as_ref().filter(|_| !is_copy) {
            return self.resume(id, fresh);
        }
        // The workbook may have been closed without saving the id that we gave it.
        let neighbour =
            location.map(|at| lock(&self.store).at_location(&at)).transpose()?.flatten();
        if let Some(id) = neighbour.filter(|id| self.precedes(id, &fresh)) {
            return self.resume(&id, fresh);
        }
        match claimed {
            Some(id) => self.admit(self.read(&id, |original| Ok(fresh.inheriting(original)))?),
            None => self.admit(fresh),
        }
    }

    /// With `resume`, a file that has a session goes on with it, edits and all, and another version of
    /// a file of the same name becomes that session's next version.
    pub fn open_file(
        &self,
        name: String,
        bytes: Vec<u8>,
        locale: Option<String>,
        resume: bool,
    ) -> Result<wire::Session> {
        let book = input::read_workbook(&name, &bytes)?;
        let fresh = Session::open(Header::new(name, Host::Browser, locale), bytes, book);
        let is_namesake = |entry: &SessionEntry| {
            resume && entry.host == Host::Browser && entry.name == fresh.header.name
        };
        let namesakes: Vec<_> =
            self.list()?.into_iter().filter(is_namesake).map(|entry| entry.id).collect();
        let is_same_file = |id: &&String| {
            self.read(id, |session| Ok(session.is_of_same_upload(&fresh))).unwrap_or(false)
        };
        match (
            namesakes.iter().find(is_same_file),
            namesakes.iter().find(|id| self.precedes(id, &fresh)),
        ) {
            (Some(id), _) => self.reopen(id, |session| {
                if session.is_edited {
                    let sentence =
                        "You have opened this file before, so it has the edits that you made here.";
                    session.notify(Tone::Info, sentence.to_owned(), None);
                }
                Ok(())
            }),
            (None, Some(id)) => {
                self.reopen(id, |session| self.add_version(session, fresh, "Open another version"))
            }
            (None, None) => self.admit(fresh),
        }
    }

    pub fn session(&self, id: &str) -> Result<wire::Session> {
        self.read(id, |session| Ok(present::view(session, Vec::new())))
    }

    /// A workbook in Excel has its name and its language from there, and keeps them.
    pub fn amend(
        &self,
        id: &str,
        SessionChange { name, locale }: SessionChange,
    ) -> Result<wire::Session> {
        self.reopen(id, |session| {
            if name.is_some() {
                session.require(Host::Browser)?;
            }
            let name =
                name.map(|name| input::file_name(&name, &session.header.name)).transpose()?;
            session.amend_header(name, locale.filter(|_| session.header.host == Host::Browser));
            Ok(())
        })
    }

    pub fn delete(&self, id: &str) -> Result<()> {
        let slot = self.slot(id);
        let mut session = lock(&slot);
        self.jobs.forget(id);
        *session = None;
        lock(&self.store).delete(id)?.then_some(()).ok_or_else(|| Error::not_found("session"))
    }

    pub fn read<T>(&self, id: &str, question: impl FnOnce(&Session) -> Result<T>) -> Result<T> {
        self.with(id, |session| question(session))
    }

    /// Runs `action` and saves its effects, unless the session has moved on from `revision`.
    pub fn change(
        &self,
        id: &str,
        revision: Option<u64>,
        action: impl FnOnce(&mut Session) -> Result<()>,
    ) -> Result<Update> {
        self.with(id, |session| {
            if revision.is_some_and(|seen| seen != session.header.revision) {
                let message = "The session has changed since this pane last saw it.";
                return Err(Error::new(ProblemCode::Stale, message));
            }
            action(session)?;
            self.commit(session)
        })
    }

    /// Takes in what finished jobs have found.
    pub fn refresh(&self, id: &str, revision: Option<u64>) -> Result<Update> {
        self.change(id, revision, |session| {
            tasks::take_in_results(session);
            Ok(())
        })
    }

    pub fn start_job(&self, id: &str, request: &JobRequest) -> Result<Job> {
        let task = self.read(id, |session| tasks::task(session, request))?;
        self.jobs.start(id, task)
    }

    /// With `after`, waits a moment for a version of the job later than that one.
    pub fn job(&self, id: &str, job: &str, after: Option<u64>) -> Result<Job> {
        Ok(self.jobs.find(id, job)?.state(after))
    }

    pub fn cancel_job(&self, id: &str, job: &str) -> Result<Job> {
        Ok(self.jobs.find(id, job)?.cancel())
    }

    /// Frees the memory of sessions that nobody has used for `idle`. They are loaded again on
    /// demand. Returns how many there were.
    pub fn release_idle(&self, idle: Duration) -> usize {
        let mut slots = lock(&self.slots);
        let released: Vec<_> =
            slots.extract_if(|_, (slot, used)| is_free(slot) && used.elapsed() >= idle).collect();
        // Freeing a large workbook takes a while, and need not hold up the others.
        drop(slots);
        released.len()
    }

    fn precedes(&self, id: &str, fresh: &Session) -> bool {
        self.read(id, |session| Ok(session.precedes(fresh))).unwrap_or(false)
    }

    fn resume(&self, id: &str, fresh: Session) -> Result<wire::Session> {
        self.reopen(id, |session| {
            session.take_over(fresh);
            Ok(())
        })
    }

    fn reopen(
        &self,
        id: &str,
        action: impl FnOnce(&mut Session) -> Result<()>,
    ) -> Result<wire::Session> {
        self.with(id, |session| {
            action(session)?;
            let update = self.commit(session)?;
            Ok(present::view(session, update.notices))
        })
    }

    fn admit(&self, mut session: Session) -> Result<wire::Session> {
        let update = self.commit(&mut session)?;
        let view = present::view(&session, update.notices);
        *lock(&self.slot(&view.id)) = Some(session);
        Ok(view)
    }

    fn commit(&self, session: &mut Session) -> Result<Update> {
        let settled = session.settle();
        let update = present::update(session, settled);
        if let Some(unsaved) = session.take_unsaved() {
            lock(&self.store).save(unsaved)?;
        }
        Ok(update)
    }

    /// The session leaves its slot while in use. After a panic or a failed save it does not come
    /// back, so the next call starts from what is on disk.
    fn with<T>(&self, id: &str, work: impl FnOnce(&mut Session) -> Result<T>) -> Result<T> {
        let slot = self.slot(id);
        let mut slot = lock(&slot);
        let mut session = match slot.take() {
            Some(session) => session,
            None => {
                let saved = lock(&self.store).load(id)?;
                Session::restore(saved.ok_or_else(|| Error::not_found("session"))?)?
            }
        };
        let outcome = work(&mut session);
        let in_doubt = |error: &Error| error.code() == ProblemCode::Storage || session.is_unsaved();
        if !outcome.as_ref().is_err_and(in_doubt) {
            *slot = Some(session);
        }
        outcome
    }

    fn slot(&self, id: &str) -> Slot {
        let mut slots = lock(&self.slots);
        slots.retain(|_, (slot, _)| !is_free(slot) || lock(slot).is_some());
        if slots.len() >= MOST_IN_MEMORY && !slots.contains_key(id) {
            let free = slots.iter().filter(|(_, (slot, _))| is_free(slot));
            let oldest = free.min_by_key(|(_, (_, used))| *used).map(|(id, _)| id.clone());
            oldest.and_then(|id| slots.remove(&id));
        }
        let (slot, used) = slots.entry(id.to_owned()).or_insert((Slot::default(), Instant::now()));
        *used = Instant::now();
        slot.clone()
    }
}

/// Whether no call is using the slot or waiting for it.
fn is_free(slot: &Slot) -> bool {
    Arc::strong_count(slot) == 1
}
