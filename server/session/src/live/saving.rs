//! What of a session is stored, and how it comes back.

use std::time::Duration;

use crossfoot_analysis::Progress;
use crossfoot_analysis::graph::Sharing;
use crossfoot_calc::Model;
use crossfoot_workbook::Workbook;

use super::tracking::Tracking;
use super::{Edit, Header, News, Now, Session};
use crate::error::{Error, Result};
use crate::facts::{Entry, FactId, Facts, NamedCell};
use crate::input::{self, posted};
use crate::wire::{Host, Patch};

/// How long loading may spend on proving again what had been proved.
const TIME_TO_PROVE: Duration = Duration::from_secs(5);

/// A session as it was last saved.
pub struct Saved {
    pub header: Header,
    /// The uploaded file, or the JSON that Excel posted.
    pub source: Vec<u8>,
    /// What has happened to `source` since.
    pub edits: Vec<Edit>,
    pub facts: Facts,
}

/// What has happened to the workbook since it was last saved.
#[derive(Default)]
pub(super) struct Pending {
    pub source: Option<Vec<u8>>,
    pub edits: Vec<Edit>,
    pub archived: Option<Archived>,
    /// The revision has risen.
    pub header: bool,
}

pub enum Archived {
    /// What is stored now becomes this version.
    Kept { number: u32, ended: String },
    /// This version takes the place of what is stored.
    Reinstated { number: u32 },
}

/// What has to reach the database before an action is acknowledged.
pub struct Unsaved<'a> {
    pub header: &'a Header,
    pub archived: Option<Archived>,
    pub source: Option<Vec<u8>>,
    pub edits: Vec<Edit>,
    pub last_fact: FactId,
    pub facts: Vec<(FactId, Option<&'a Entry>)>,
}

impl Session {
    /// A new session of the service. `source` is a file, or the JSON that Excel posted.
    pub(crate) fn open(header: Header, source: Vec<u8>, book: Workbook) -> Self {
        let file = if header.host == Host::Browser { source.clone() } else { Vec::new() };
        let mut session =
            Self::new(header, file, Model::new(book, input::today()), Sharing::Regions);
        session.tracking = Tracking::of(&source);
        session.unsaved.source = Some(source);
        session
    }

    /// A stored workbook with its edits, as if it had just been opened, and without its facts.
    pub(crate) fn reopen(Saved { header, source, edits, .. }: Saved) -> Result<Self> {
        let (model, file) = stored_model(&header, source.clone(), &edits)?;
        let mut session = Self {
            is_edited: !edits.is_empty(),
            upload: edits.iter().find_map(|edit| edit.upload.clone()),
            ..Self::new(header, file, model, Sharing::Regions)
        };
        session.unsaved = Pending { source: Some(source), edits, ..Pending::default() };
        Ok(session)
    }

    /// It leaves nothing to save, so that a session can be read and exported on a full disk. If
    /// the shading has changed, the revision rises, and does so alike at each loading.
    pub(crate) fn restore(Saved { header, source, edits, facts }: Saved) -> Result<Self> {
        let tracking = Tracking::of(&source);
        let (model, file) = stored_model(&header, source, &edits)?;
        let mut session = Self {
            tracking,
            facts,
            is_edited: !edits.is_empty(),
            upload: edits.iter().find_map(|edit| edit.upload.clone()),
            ..Self::new(header, file, model, Sharing::Regions)
        };
        session.update();
        let proved = session.header.proved.iter().map(|cell| cell.0).collect::<Vec<_>>();
        let now = Now { model: &session.model, facts: &session.facts };
        session.derived.paths.prove_again(now, &proved, &Progress::with_time_limit(TIME_TO_PROVE));
        session.settle();
        session.unsaved = Pending::default();
        Ok(session)
    }

    /// Finishes an action of the service: all derived state is up to date, and the revision has risen if anything changed.
    pub(crate) fn settle(&mut self) -> Settled {
        let Pending { source, edits, archived, .. } = &self.unsaved;
        let cells_changed = source.is_some() || archived.is_some() || !edits.is_empty();
        let news = self.update();
        let (removed, added) = self.derived.reshade(Now { model: &self.model, facts: &self.facts });
        let (digest, proved) = (self.derived.shading.digest(), self.derived.paths.proved_cells());
        let proved: Vec<_> = proved.into_iter().map(NamedCell).collect();
        if cells_changed || self.facts.is_unsaved() || digest != self.header.shading_digest {
            self.header.revision += 1;
            self.header.shading_digest = digest;
            self.unsaved.header = true;
        }
        self.unsaved.header |= proved != self.header.proved;
        self.header.proved = proved;
        Settled { news, removed, added, cells_changed }
    }

    /// Changes how the workbook is known, which is no change to the review.
    pub(crate) fn amend_header(&mut self, name: Option<String>, locale: Option<String>) {
        let Header { name: old_name, locale: old_locale, .. } = &self.header;
        let (name, locale) = (name.unwrap_or(old_name.clone()), locale.or(old_locale.clone()));
        self.unsaved.header |= (&name, &locale) != (old_name, old_locale);
        (self.header.name, self.header.locale) = (name, locale);
    }

    pub(crate) fn is_unsaved(&self) -> bool {
        let Pending { source, edits, archived, header } = &self.unsaved;
        *header
            || source.is_some()
            || archived.is_some()
            || !edits.is_empty()
            || self.facts.is_unsaved()
    }

    pub(crate) fn take_unsaved(&mut self) -> Option<Unsaved<'_>> {
        if !self.is_unsaved() {
            return None;
        }
        let Pending { source, edits, archived, .. } = std::mem::take(&mut self.unsaved);
        let last_fact = self.facts.last_id();
        Some(Unsaved {
            header: &self.header,
            archived,
            source,
            edits,
            last_fact,
            facts: self.facts.take_unsaved(),
        })
    }
}

/// What an action has changed.
pub struct Settled {
    pub news: News,
    /// Of the shading.
    pub removed: Vec<Patch>,
    pub added: Vec<Patch>,
    pub cells_changed: bool,
}

/// The calculated workbook, and its file if it has one.
fn stored_model(header: &Header, source: Vec<u8>, edits: &[Edit]) -> Result<(Model, Vec<u8>)> {
    let (book, file) = match header.host {
        Host::Browser => (input::read_workbook(&header.name, &source)?, source),
        Host::Excel => {
            let posted = serde_json::from_slice(&source).map_err(Error::storage)?;
            (posted::workbook(&posted)?, Vec::new())
        }
    };
    let mut model = Model::new(book, input::today());
    edits.iter().for_each(|edit| drop(edit.apply_to(&mut model)));
    Ok((model, file))
}
