//! The hand-over: who reviews, the sign-off, and the record of it.

use std::sync::Arc;

use crossfoot_analysis::audit::{self, Finding};
use crossfoot_calc::CellSet;
use crossfoot_workbook::{Area, Cell, DefinedName, Workbook, same_name};

use super::Session;
use crate::align::Alignment;
use crate::facts::Fact;
use crate::invariants::{changed, tracker::Tracker};
use crate::period::Differences;
use crate::recorded::{self, Recorded};
use crate::results::{self, HeatMap};
use crate::signature::{self, SignOff, Signature};
use crate::wire::{
    CaseState, ProblemCode, Review, ReviewState, ReviewerRequest, SheetSummary, SignOffRequest,
    Tone,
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

    /// The hash is of the cells alone, and a defined name or a table can change results as well.
    fn is_as_signed(&self, signed: &SignOff, contents_sha256: &str) -> Result<bool> {
        if signed.contents_sha256 != contents_sha256 || !self.changed_tables(signed).is_empty() {
            return Ok(false);
        }
        if signed.workbook.names == recorded::names(self.book()) {
            return Ok(true);
        }
        let old = signed.workbook.workbook()?;
        let alignment = follow::align_saved(&old, &self.model);
        if !self.added_names(&old, &alignment).is_empty() {
            return Ok(false);
        }
        let tracker = Tracker::new(&alignment, &old, self.book());
        Ok(!changed(&tracker, &old, &self.model).iter().any(|change| change.kind == "name"))
    }

    /// A sentence for each. A new name can mend a `#NAME?`, or hide another name on its sheet.
    fn added_names(&self, old: &Workbook, alignment: &Alignment) -> Vec<String> {
        let is_new = |name: &&DefinedName| {
            !old.names.iter().any(|was| {
                same_name(&was.name, &name.name)
                    && was.scope.map(|sheet| alignment.sheet(sheet)) == name.scope.map(Some)
            })
        };
        // Excel keeps print areas and filters as names of its own.
        let is_users =
            |name: &&DefinedName| !name.name.starts_with('_') && !name.name.starts_with("Print_");
        let added = self.book().names.iter().filter(is_users).filter(is_new);
        added.map(|name| format!("The name {} was added.", name.name)).collect()
    }

    /// A sentence for each table that was signed, and is gone or has other cells.
    fn changed_tables(&self, signed: &SignOff) -> Vec<String> {
        let book = self.book();
        let change = |recorded::Table { name, cells }: &recorded::Table| {
            let Some(table) = book.table(name) else {
                return Some(format!("The table {name} is gone."));
            };
            let now = book.address(table.area);
            (now != *cells).then(|| format!("The table {name} went from {cells} to {now}."))
        };
        signed.tables.iter().filter_map(change).collect()
    }

    fn changes_since(&self, signed: &SignOff) -> Result<Vec<String>> {
        let old = signed.workbook.workbook()?;
        let added_names = match signed.workbook.names == recorded::names(self.book()) {
            true => Vec::new(),
            false => self.added_names(&old, &follow::align_saved(&old, &self.model)),
        };
        let mut changes = Differences::between(old, &self.model).into_sentences();
        changes.extend(added_names);
        changes.extend(self.changed_tables(signed));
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
            tables: recorded::tables(self.book()),
        };

        // The next period is compared with what was signed.
        let old = self.facts.ids(|fact| matches!(fact, Fact::SignOff(_) | Fact::Period(_)));
        self.facts.act("Sign off".to_owned(), vec![Fact::SignOff(Arc::new(signed))], old);
        Ok(())
    }

    /// Takes the sign-off out of what is being imported, if the session has a later one.
    pub(super) fn drop_older_sign_off(&mut self, imported: &mut Vec<Fact>) {
        let Some(own) = self.facts.sign_off() else { return };
        let count = imported.len();
        imported.retain(|fact| !matches!(fact, Fact::SignOff(signed) if signed.is_older_than(own)));
        if imported.len() < count {
            let sentence = format!("The file's sign-off is older, so that by {} stays.", own.by);
            self.notify(Tone::Info, sentence, None);
        }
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

    #[test]
    fn a_new_name_voids_the_sign_off_unless_it_is_a_print_area() {
        let book = "A1: 100\nB1: =IFERROR(A1*Rate,0)";
        let named = review(book, &format!("{book}\nname Rate: =0.2"));
        assert_eq!(named.state, ReviewState::Changed);
        assert!(named.changes.iter().any(|change| change == "The name Rate was added."));
        let printed = review(book, &format!("{book}\nname Print_Area: =Sheet1!$A$1"));
        assert_eq!(printed.state, ReviewState::Signed);
    }

    #[test]
    fn a_resized_table_voids_the_sign_off() {
        let book = |cells: &str| format!("A1:A3: Pay|1|2\nC1: =SUM(T[Pay])\ntable T: {cells}");
        assert_eq!(review(&book("A1:A3"), &book("A1:A3")).state, ReviewState::Signed);
        let cut = review(&book("A1:A3"), &book("A1:A2"));
        assert_eq!(cut.state, ReviewState::Changed);
        let sentence = "The table T went from Sheet1!A1:A3 to Sheet1!A1:A2.";
        assert!(cut.changes.iter().any(|change| change == sentence));
    }

    #[test]
    fn typed_values_that_went_with_their_sheet_are_a_change() {
        assert_eq!(review("A1: 1\nOld!A1: 5", "A1: 1").changes, ["1 typed value deleted."]);
    }

    #[test]
    fn an_import_keeps_the_later_sign_off() {
        let open = || Session::from_workbook(fixture::workbook("A1: 1").unwrap(), None);
        let file = |who: &str, when: &str| {
            let mut session = open();
            session.run_tests();
            session.sign(&SignOffRequest { note: None, contents_sha256: None }).unwrap();
            let mut file: serde_json::Value =
                serde_json::from_str(&session.export().unwrap()).unwrap();
            file["sign_off"]["by"] = serde_json::json!({"who": who, "when": when});
            file.to_string()
        };
        // Noon in London is after one o'clock in Helsinki.
        let later = file("London", "2026-01-31T12:00:00+00:00");
        let earlier = file("Helsinki", "2026-01-31T13:00:00+02:00");
        for files in [[&later, &earlier], [&earlier, &later]] {
            let mut session = open();
            files.into_iter().for_each(|file| session.import(file.as_bytes()).unwrap());
            assert_eq!(session.facts.sign_off().unwrap().by.who, "London");
        }
    }
}
