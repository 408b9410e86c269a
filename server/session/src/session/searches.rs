//! Placeholders until the searches exist.

use crossfoot_workbook::{Area, Cell};

use super::Session;
use crate::jobs::Task;
use crate::wire::{self, JobRequest, Level, Shade, Suspect, SuspectList};
use crate::{Error, Result};

#[derive(Default)]
pub struct Suspicion(());

#[derive(Default)]
pub struct Findings(());

impl Suspicion {
    pub fn shades(&self) -> Vec<(Shade, Area)> {
        Vec::new()
    }
}

impl Findings {
    pub fn expire(&mut self) {}

    pub fn caught(&self) -> Option<Level> {
        None
    }
}

impl Session {
    pub(super) fn review_findings(&mut self) {}

    pub(super) fn suspect(&self) -> Suspicion {
        Suspicion(())
    }

    pub(super) fn suspect_at(&self, _: Cell) -> Option<Suspect> {
        None
    }

    pub fn suspects(&self, _: std::ops::Range<usize>) -> SuspectList {
        SuspectList { total: 0, suspects: Vec::new(), contradictions: Vec::new() }
    }

    pub fn refresh(&mut self) -> Result<()> {
        Ok(())
    }

    pub fn explain(&self, _: &wire::At) -> Result<wire::Explanation> {
        Err(Error::invalid("Not available yet."))
    }

    pub(crate) fn task(&self, _: &JobRequest) -> Result<Task> {
        Err(Error::invalid("Not available yet."))
    }
}
