//! The hand-over: who reviews, the sign-off, and the record of it.

use std::sync::Arc;

use crossfoot_analysis::audit::{self, Finding};
use crossfoot_calc::CellSet;
use crossfoot_workbook::{Area, Cell};

use super::Session;
use crate::facts::Fact;
use crate::invariants::{changed, tracker::Tracker};
use crate::period::Differences;
use crate::recorded::{self, Recorded};
use crate::results::{self, HeatMap};
use crate::signature::{self, SignOff, Signature};
use crate::wire::{
    CaseState, ProblemCode, Review, ReviewState, ReviewerRequest, SheetSummary, SignOffRequest,
};
use crate::words::{counted, grouped};
use crate::{Error, Result, first_look, follow};

/// The top left part of a sheet that a heat map shows cell by cell.
const MAP_SIZE: (u32, u32) = (200, 40);
const LONGEST_NAME: usize = 100;

impl Session {
    pub(super) fn signature(&self) -> Signature {
        Signature::now(self.facts.reviewer().map_or_else(signature::account, str::to_owned))
    }

    pub fn set_reviewer(&mut self, ReviewerRequest { name }: &ReviewerRequest) -> Result<()> {
        if !(1..=LONGEST_NAME).contains(&name.trim().chars().count()) {
            return Err(Error::invalid(format!("Give a name of 1 to {LONGEST_NAME} characters.")));
        }
        self.facts.remove_where(|fact| matches!(fact, Fact::Reviewer(_)));
        self.facts.add(Fact::Reviewer(name.trim().to_owned()));
        Ok(())
    }

    pub fn review(&self) -> Result<Review> {
        let contents_sha256 = recorded::contents_hash(self.book());
        let is_the_file = !self.is_edited && !self.file.is_empty();
        let unsigned = Review {
            reviewer: self.signature().who,
            state: ReviewState::Unsigned,
            sentence: "Not signed off.".to_owned(),
            note: None,
            file_sha256: is_the_file.then(|| recorded::file_hash(&self.file)),
            contents_sha256,
            outstanding: self.outstanding(),
            since: None,
            changes: Vec::new(),
        };
        Ok(match self.facts.sign_off() {
            None => unsigned,
            Some(signed) if self.is_as_signed(signed, &unsigned.contents_sha256)? => Review {
                state: ReviewState::Signed,
                sentence: format!("Signed off by {}.", signed.by),
                note: signed.note.clone(),
                since: signed.after.as_ref().map(ToString::to_string),
                changes: signed.changes.clone(),
                ..unsigned
            },
            Some(signed) => Review {
                state: ReviewState::Changed,
                sentence: format!("Changed since it was signed off by {}.", signed.by),
                since: Some(signed.by.to_string()),
                changes: self.changes_since(signed)?,
                ..unsigned
            },
        })
    }

    /// The hash is of the cells alone, and a defined name can change results as well.
    fn is_as_signed(&self, signed: &SignOff, contents_sha256: &str) -> Result<bool> {
        if signed.contents_sha256 != contents_sha256 {
            return Ok(false);
        }
        if signed.workbook.names == recorded::names(self.book()) {
            return Ok(true);
        }
        let old = signed.workbook.workbook()?;
        let alignment = follow::align_saved(&old, &self.model);
        let tracker = Tracker::new(&alignment, &old, self.book());
        Ok(!changed(&tracker, &old, &self.model).iter().any(|change| change.kind == "name"))
    }

    fn changes_since(&self, signed: &SignOff) -> Result<Vec<String>> {
        let mut changes =
            Differences::between(signed.workbook.workbook()?, &self.model).into_sentences();
        if changes.is_empty() {
            changes.push(
                "Cells were added or moved. No formula and no earlier value differs.".to_owned(),
            );
        }
        Ok(changes)
    }

    fn outstanding(&self) -> Vec<String> {
        let summary = self.summary();
        let open = first_look::open(self.audited(), &self.facts);
        let tallies = [
            (summary.failing, "failing test"),
            (summary.orphaned, "orphaned test"),
            (summary.broken, "broken invariant"),
            (
                open.iter().filter(|finding| finding.level == audit::Level::Warning).count(),
                "open warning",
            ),
            (self.coverage.counts().open() as usize, "untested path"),
        ];
        let tallies = tallies
            .into_iter()
            .filter(|(count, _)| *count > 0)
            .map(|(count, noun)| counted(count, noun));
        let opaque = (summary.opaque > 0).then(|| {
            format!("{} of the formulas cannot be computed", grouped(summary.opaque as u64))
        });
        tallies.chain(opaque).collect()
    }

    pub fn sign(&mut self, request: &SignOffRequest) -> Result<()> {
        self.ensure_no_trial()?;
        let Review { file_sha256, contents_sha256, state, changes, .. } = self.review()?;
        if request.contents_sha256.as_ref().is_some_and(|seen| *seen != contents_sha256) {
            let message = "The workbook has changed since you looked. Nothing was signed.";
            return Err(Error::new(ProblemCode::CellChanged, message));
        }
        let signed = SignOff {
            by: self.signature(),
            note: request
                .note
                .as_deref()
                .map(str::trim)
                .filter(|note| !note.is_empty())
                .map(str::to_owned),
            file_sha256,
            contents_sha256,
            after: self.facts.sign_off().map(|last| last.by.clone()),
            changes: if state == ReviewState::Changed { changes } else { Vec::new() },
            workbook: Recorded::of(&self.model),
        };

        // The next period is compared with what was signed.
        let old = self.facts.ids(|fact| matches!(fact, Fact::SignOff(_) | Fact::Period(_)));
        self.facts.act("Sign off".to_owned(), vec![Fact::SignOff(Arc::new(signed))], old);
        Ok(())
    }

    pub fn sign_off(&self) -> Result<results::SignOff> {
        let (run, all) = (self.test_run(), self.audited());
        let waived = self.facts.waivers().flat_map(|waiver| {
            let cases = self.coverage.cases(&self.model, waiver.cell).into_iter();
            cases.filter(|case| case.key == waiver.case).map(|case| self.case(case))
        });
        let dismissals = self.facts.dismissals();
        let (accepted, open): (Vec<&Finding>, _) =
            all.iter().partition(|finding| finding.is_dismissed(&dismissals));
        let worded =
            |some: &[&Finding]| first_look::list(&self.model, all, some, 0..usize::MAX).findings;
        Ok(results::SignOff {
            review: self.review()?,
            rules: self.rules().rules,
            open_findings: worded(&open),
            accepted_findings: worded(&accepted),
            waived: waived.filter(|case| case.state == CaseState::Waived).collect(),
            opaque: self.opaque(0..usize::MAX),
            maps: self.heat_maps(&run.summary.sheets),
            run,
        })
    }

    fn heat_maps(&self, sheets: &[SheetSummary]) -> Vec<HeatMap> {
        let patches = self.testedness();
        let map = |(id, sheet): (u32, &SheetSummary)| {
            let (rows, columns) = (sheet.rows.min(MAP_SIZE.0), sheet.columns.min(MAP_SIZE.1));
            let window =
                Area::sized(Cell::new(id, 0, 0), rows, columns).filter(|_| sheet.formulas > 0);
            HeatMap {
                sheet: sheet.clone(),
                patches: patches
                    .iter()
                    .filter(|patch| patch.area.sheet == sheet.name)
                    .cloned()
                    .collect(),
                rows,
                columns,
                cells: window
                    .map_or(Vec::new(), |window| self.grid_cells(window, &CellSet::default())),
            }
        };
        (0..).zip(sheets).map(map).collect()
    }
}

#[cfg(test)]
mod tests {
    use crossfoot_workbook::fixture;

    use super::*;

    /// Signs `before` off, and takes the tests file to `after`.
    fn review(before: &str, after: &str) -> Review {
        let [mut signed, mut later] = [before, after]
            .map(|text| Session::from_workbook(fixture::workbook(text).unwrap(), None));
        signed.run_tests();
        signed.sign(&SignOffRequest { note: None, contents_sha256: None }).unwrap();
        later.load_tests("t", signed.export().unwrap().as_bytes()).unwrap();
        later.run_tests();
        later.review().unwrap()
    }

    #[test]
    fn a_name_with_another_meaning_voids_the_sign_off() {
        let book = |rate: &str| format!("A1: 100\nB1: =A1*Rate\nname Rate: ={rate}");
        assert_eq!(review(&book("0.2"), &book("0.2")).state, ReviewState::Signed);
        let raised = review(&book("0.2"), &book("0.25"));
        assert_eq!(raised.state, ReviewState::Changed);
        assert!(raised.changes.iter().any(|change| change == "The name Rate has changed."));
    }

    #[test]
    fn the_last_digit_of_a_long_number_is_a_change() {
        let book = |account: &str| format!("A1:B1: Account|{account}");
        let found = review(&book("123456789012"), &book("123456789013"));
        assert_eq!(found.changes, ["1 typed value changed."]);
    }
}
