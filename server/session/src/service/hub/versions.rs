//! The versions of an uploaded workbook. Choosing a file adds one, and never replaces what was there.

use crossfoot_workbook::Content;

use super::Hub;
use crate::commands::download;
use crate::english::counted;
use crate::error::Result;
use crate::facts::{Input, Signature};
use crate::live::{Edit, Session};
use crate::lock;
use crate::service::store::StoredVersion;
use crate::wire::{Tone, Update, Version, VersionList};

impl Hub {
    pub fn versions(&self, id: &str) -> Result<VersionList> {
        self.read(id, |_| Ok(()))?;
        let version = |StoredVersion { number, ended, edits }| {
            let until = Signature { who: String::new(), when: ended }.moment();
            let edits =
                if edits == 0 { "no edits".to_owned() } else { counted(edits as usize, "edit") };
            Version { number, sentence: format!("Version {number}, with {edits}, until {until}") }
        };
        Ok(VersionList {
            versions: lock(&self.store).versions(id)?.into_iter().map(version).collect(),
        })
    }

    /// The file of an earlier version, with the edits that it had.
    pub fn version_file(&self, id: &str, number: u32) -> Result<Vec<u8>> {
        let saved = lock(&self.store).load_version(id, number)?;
        download::workbook(&Session::restore(saved)?)
    }

    /// Makes the workbook of an earlier version the next one. All that was said since follows it.
    pub fn restore_version(&self, id: &str, revision: Option<u64>, number: u32) -> Result<Update> {
        self.change(id, revision, |session| {
            let mut saved = lock(&self.store).load_version(id, number)?;
            // It comes back with the user's own inputs, also if others were being tried.
            let originals: Vec<Input> = saved.facts.originals().cloned().collect();

            if !originals.is_empty() {
                saved.edits.push(Edit::of(
                    originals.into_iter().map(|input| (input.cell, Content::Value(input.value))),
                ));
            }
            self.add_version(
                session,
                Session::reopen(saved)?,
                &format!("Go back to version {number}"),
            )
        })
    }

    pub(super) fn add_version(
        &self,
        session: &mut Session,
        fresh: Session,
        label: &str,
    ) -> Result<()> {
        let latest =
            lock(&self.store).versions(&session.header.id)?.first().map(|version| version.number);
        let number = latest.unwrap_or(0) + 1;
        let edits = if session.is_edited { ", with your edits," } else { "" };
        let sentence = format!(
            "This is now version {} of {}. Version {number}{edits} is kept under More, and Undo goes back to it.",
            number + 1,
            session.header.name
        );
        session.notify(Tone::Info, sentence, None);
        session.add_version(fresh, number, label.to_owned());
        Ok(())
    }
}
