//! "Try in the sheet": inputs go on the sheet only after the old ones are on disk.

use crossfoot_workbook::Content;

use super::Session;
use crate::facts::{Fact, Input, Rewrite};
use crate::wire::{Trial, TrialRequest};
use crate::{Error, Result, words};

impl Session {
    /// Puts the inputs on the sheet. A cell that an earlier trial changed keeps its first record.
    pub fn start_trial(&mut self, request: &TrialRequest) -> Result<()> {
        let inputs = match request.test {
            Some(id) => {
                self.facts.check(id).ok_or_else(|| Error::not_found("test"))?.inputs.clone()
            }
            None => self.inputs(&request.inputs)?,
        };
        if let Some(input) = inputs.iter().find(|input| !self.book().is_input(input.cell)) {
            let title = self.book().describe(input.cell);
            return Err(Error::invalid(format!("{title} has a formula, so it is not an input.")));
        }
        for &Input { cell, .. } in inputs.iter() {
            if !self.facts.originals().any(|original| original.cell == cell) {
                let value = self.book().value(cell).clone();
                self.facts.add(Fact::Original(Input { cell, value }));
            }
        }
        self.put_on_sheet(&inputs);
        Ok(())
    }

    pub fn restore_trial(&mut self) -> Result<()> {
        self.put_on_sheet(&self.facts.originals().cloned().collect::<Vec<_>>());
        self.forget_restored_originals();
        Ok(())
    }

    pub fn keep_trial(&mut self) -> Result<()> {
        self.facts.remove_where(|fact| matches!(fact, Fact::Original(_)));
        Ok(())
    }

    pub(super) fn ensure_no_trial(&self) -> Result<()> {
        match self.facts.originals().next() {
            Some(_) => {
                Err(Error::invalid("Trial inputs are on the sheet. Restore or keep them first."))
            }
            None => Ok(()),
        }
    }

    fn put_on_sheet(&mut self, inputs: &[Input]) {
        let rewrite = |input: &Input| Rewrite {
            cell: input.cell,
            before: self.book().content(input.cell),
            after: Content::Value(input.value.clone()),
        };
        let rewrites: Vec<_> = inputs.iter().map(rewrite).filter(|r| r.before != r.after).collect();
        if !rewrites.is_empty() {
            self.rewrite(&rewrites);
        }
    }

    pub(super) fn trial(&self) -> Option<Trial> {
        let originals = self.facts.originals();
        let originals: Vec<_> =
            originals.map(|i| words::input(&self.model, i.cell, &i.value)).collect();
        let sentence = match &originals[..] {
            [] => return None,
            [only] => format!("{} holds a trial value. Yours was {}.", only.cell.title, only.text),
            all => format!("{} cells hold trial values. Yours are recorded.", all.len()),
        };
        Some(Trial { sentence, originals })
    }
}
