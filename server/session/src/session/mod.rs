//! One workbook with all that its user has said about it, and what follows from the two.
//!
//! An action only changes the model or the facts. [`Session::settle`] then brings verdicts,
//! coverage, suspects and shading up to date, at the cost of what the action touched.

mod cells;
mod commands;
mod edits;
mod findings;
mod first_look;
mod fixes;
mod invariants;
mod marks;

mod period;
mod review;
mod rules;
mod shading;
mod suite;
mod summary;
mod trial;
mod watch;

use std::sync::Arc;

use crossfoot_analysis::coverage::Coverage;
use crossfoot_analysis::graph::Sharing;
use crossfoot_calc::{CellSet, Edited, Model};
use crossfoot_workbook::{Area, Cell, Content, Workbook};

pub use commands::Hints;
pub(crate) use edits::Edit;
use findings::Findings;
use shading::Shading;
use watch::Watch;

use crate::credit::Credit;
use crate::facts::{Entry, FactId, Facts};
use crate::store::Saved;
use crate::typed::{Locale, Reader};
use crate::verdicts::{Affected, Verdicts};
use crate::wire::{self, Host, Notice, TestState, Tone, Update, Write};
use crate::{Error, Result, convert, opening, posted, words};

pub struct Session {
    pub(crate) header: Header,
    /// The uploaded file; empty for a workbook in Excel.
    file: Vec<u8>,
    /// Cells have been changed since `file` was read.
    is_edited: bool,
    /// Shared with running jobs, and copied only if it is edited meanwhile.
    model: Arc<Model>,
    facts: Facts,
    verdicts: Verdicts,
    coverage: Coverage,
    credit: Credit,

    findings: Findings,
    watch: Watch,
    shading: Shading,
    /// For each sheet, a rectangle from A1 around its cells.
    extents: Vec<Option<Area>>,
    /// The cells that depend on the clock or on random numbers.
    volatile: CellSet,
    /// The cells that a fix is about to change, with their new content.
    corrections: Vec<(Cell, Content)>,
    pending: Pending,
}

pub(crate) struct Header {
    pub id: String,
    pub name: String,
    pub host: Host,
    pub location: Option<String>,
    pub locale: Option<String>,
    pub revision: u64,
    /// Of the shading at that revision, which answers are differences from.
    pub shading_digest: i64,
}

/// What the action under way has done.
#[derive(Default)]
struct Pending {
    source: Option<Vec<u8>>,
    edits: Vec<Edit>,
    affected: Affected,
    /// Inputs changed without the checks keeping the old ones.
    corrected: bool,
    /// The revision has risen.
    header: bool,
    notices: Vec<Notice>,
    writes: Vec<Write>,
    reread: Vec<Area>,
}

/// What has to reach the database before an action is acknowledged.
pub(crate) struct Unsaved<'a> {
    pub header: &'a Header,
    pub source: Option<Vec<u8>>,
    pub edits: Vec<Edit>,
    pub last_fact: FactId,
    pub facts: Vec<(FactId, Option<&'a Entry>)>,
}

impl Header {
    pub fn new(name: String, host: Host, locale: Option<String>) -> Self {
        let id = uuid::Uuid::new_v4().to_string();
        Self { id, name, host, location: None, locale, revision: 0, shading_digest: 0 }
    }
}

impl Session {
    fn new(header: Header, file: Vec<u8>, model: Model, sharing: Sharing) -> Self {
        let mut session = Self {
            header,
            file,
            is_edited: false,
            coverage: Coverage::new(&model, sharing),
            model: Arc::new(model),
            facts: Facts::default(),
            verdicts: Verdicts::default(),
            credit: Credit::default(),

            findings: Findings::default(),
            watch: Watch::default(),
            shading: Shading::default(),
            extents: Vec::new(),
            volatile: CellSet::default(),
            corrections: Vec::new(),
            pending: Pending::default(),
        };
        session.survey();
        session
    }

    /// A new session of the service. `source` is a file, or the JSON that Excel posted.
    pub(crate) fn open(header: Header, source: Vec<u8>, book: Workbook) -> Self {
        let file = if header.host == Host::Browser { source.clone() } else { Vec::new() };
        let mut session =
            Self::new(header, file, Model::new(book, opening::today()), Sharing::Regions);
        session.pending.source = Some(source);
        session
    }

    /// It leaves nothing to save, so that a session can be read and exported on a full disk. If
    /// the shading has changed, the revision rises, and does so alike at each loading.
    pub(crate) fn restore(Saved { header, source, edits, facts }: Saved) -> Result<Self> {
        let (book, file) = match header.host {
            Host::Browser => (opening::read(&header.name, &source)?, source),
            Host::Excel => {
                let posted = serde_json::from_slice(&source).map_err(Error::storage)?;
                (posted::workbook(&posted)?, Vec::new())
            }
        };
        let mut model = Model::new(book, opening::today());
        edits.iter().for_each(|edit| drop(edit.apply_to(&mut model)));
        let is_edited = !edits.is_empty();
        let mut session =
            Self { facts, is_edited, ..Self::new(header, file, model, Sharing::Regions) };
        session.settle();
        session.pending = Pending::default();
        Ok(session)
    }

    fn book(&self) -> &Workbook {
        self.model.workbook()
    }

    fn reader(&self, cell: Cell) -> Reader<'_> {
        Reader { book: self.book(), cell, locale: self.locale() }
    }

    fn locale(&self) -> Locale {
        Locale::from_tag(self.header.locale.as_deref())
    }

    fn require(&self, host: Host) -> Result<()> {
        match self.header.host {
            own if own == host => Ok(()),
            Host::Excel => {
                Err(Error::invalid("This workbook is in Excel; edit and save it there."))
            }
            Host::Browser => Err(Error::invalid("This workbook was uploaded; it is not in Excel.")),
        }
    }

    fn notify(&mut self, tone: Tone, sentence: String, cell: Option<Cell>) {
        let cell = cell.map(|cell| words::place(self.book(), cell));
        self.pending.notices.push(Notice { tone, sentence, cell });
    }

    fn is_volatile(&self, cell: Cell) -> bool {
        self.volatile.contains(cell)
    }

    /// Notes what takes a pass over a whole model to find out.
    fn survey(&mut self) {
        let book = self.model.workbook();
        let from_a1 = |area: Area| Area { top: 0, left: 0, ..area };
        self.extents = book.sheet_ids().map(|sheet| book.used_area(sheet).map(from_a1)).collect();
        self.volatile = self.model.downstream(self.model.volatile_cells());
        self.pending.affected = Affected::All;
    }

    fn note_new_model(&mut self) {
        self.coverage = Coverage::new(&self.model, Sharing::Regions);
        self.credit = Credit::default();
        self.findings.note_edit(true);
        self.watch.note_edit();
        self.survey();
    }

    fn note_edit(&mut self, cells: Vec<Cell>, edited: &Edited, corrected: bool) {
        self.credit.forget(self.coverage.edit(&self.model, edited));
        for &cell in &cells {
            let extent = &mut self.extents[cell.sheet as usize];
            let reach = Area::spanning(Cell::new(cell.sheet, 0, 0), cell);
            *extent = Some(extent.map_or(reach, |extent| extent.hull(reach)));
        }
        if !edited.formulas.is_empty() {
            self.volatile = self.model.downstream(self.model.volatile_cells());
        }
        self.findings.note_edit(corrected || !edited.formulas.is_empty());
        self.watch.note_edit();
        self.pending.affected.add(self.model.downstream(cells));
        self.pending.corrected |= corrected;
    }

    /// Brings verdicts and coverage up to date. Returns the checks whose state changed.
    fn replay(&mut self) -> Vec<(FactId, TestState)> {
        let affected = std::mem::take(&mut self.pending.affected);
        let corrected = std::mem::take(&mut self.pending.corrected);
        let changed = self.verdicts.replay(&self.model, &self.facts, &affected);
        let state = (&*self.model, &self.facts, &self.verdicts);
        self.credit
            .update(&mut self.coverage, state, |check| corrected && affected.includes(check));
        self.check_invariants(&affected);
        self.review_findings();
        changed
    }

    /// Finishes an action, and says what it changed.
    pub(crate) fn settle(&mut self) -> Update {
        let cells_changed = self.pending.source.is_some() || !self.pending.edits.is_empty();
        let acted = cells_changed || !self.facts.unsaved().is_empty();
        let is_new = matches!(self.pending.affected, Affected::All);
        let changed = self.replay();
        self.announce(&changed);
        self.update_suspects();
        let (removed, added) = self.reshade(is_new);
        let digest = self.shading.digest();
        if acted || digest != self.header.shading_digest {
            self.header.revision += 1;
            self.header.shading_digest = digest;
            self.pending.header = true;
        }
        let reread = std::mem::take(&mut self.pending.reread);
        Update {
            revision: self.header.revision,
            summary: self.summary(),
            removed,
            added,
            cells_changed,
            writes: std::mem::take(&mut self.pending.writes),
            reread: reread.into_iter().map(|area| convert::wire_area(self.book(), area)).collect(),
            notices: std::mem::take(&mut self.pending.notices),
        }
    }

    pub(crate) fn view(&self, mut notices: Vec<Notice>) -> wire::Session {
        let Header { id, name, host, revision, .. } = &self.header;
        let book = self.book();
        let differs =
            |cell| self.model.value(cell).is_some_and(|ours| !ours.agrees_with(book.value(cell)));
        let stale = book
            .settings
            .stale_because
            .as_ref()
            .filter(|_| self.model.computed().iter().any(differs));
        notices.extend(stale.map(|why| Notice {
            tone: Tone::Info,
            sentence: format!(
                "Crossfoot goes by its own results and not the saved ones, because {why}."
            ),
            cell: None,
        }));
        let (summary, shading) = (self.summary(), self.shading.patches());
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

    pub(crate) fn is_unsaved(&self) -> bool {
        let Pending { source, edits, header, .. } = &self.pending;
        *header || source.is_some() || !edits.is_empty() || !self.facts.unsaved().is_empty()
    }

    pub(crate) fn take_unsaved(&mut self) -> Option<Unsaved<'_>> {
        if !self.is_unsaved() {
            return None;
        }
        let Pending { source, edits, .. } = std::mem::take(&mut self.pending);
        let last_fact = self.facts.last_id();
        Some(Unsaved {
            header: &self.header,
            source,
            edits,
            last_fact,
            facts: self.facts.take_unsaved(),
        })
    }
}
