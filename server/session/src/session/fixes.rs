//! Accepting and rejecting fixes, and the fixed copy.

use crossfoot_calc::Model;
use crossfoot_formula::{canonical, parse, shift};
use crossfoot_workbook::{Cell, Content, write_copy};

use super::{Edit, Session};
use crate::facts::{Action, Fact, Rewrite};
use crate::wire::{AcceptRequest, AcceptedChange, Change, Fix, Host, ProblemCode, RejectRequest};
use crate::{Error, Result, convert, typed, words};

impl Session {
    /// Applies all the changes, or none if one of their cells has changed meanwhile.
    pub fn accept(&mut self, request: &AcceptRequest) -> Result<()> {
        let rewrites = request.changes.iter().map(|change| self.checked(change));
        let mut rewrites = rewrites.collect::<Result<Vec<_>>>()?;
        rewrites.retain(|rewrite| rewrite.before != rewrite.after);
        let label = match &rewrites[..] {
            [] => return Err(Error::invalid("That would change nothing.")),
            [only] => format!("Fix {}", self.book().describe(only.cell)),
            all => format!("Fix {}", words::counted(all.len(), "cell")),
        };
        self.apply_fix(label, rewrites);
        Ok(())
    }

    pub(super) fn apply_fix(&mut self, label: String, rewrites: Vec<Rewrite>) {
        self.expect_corrections(&rewrites);
        self.rewrite(&rewrites);
        self.facts.record(Action { label, rewrites, is_fix: true, ..Action::default() });
    }

    fn checked(&self, change: &AcceptedChange) -> Result<Rewrite> {
        let (book, cell) = (self.book(), convert::cell(self.book(), &change.cell)?);
        if !self.holds(cell, &convert::content(&change.before)?) {
            let title = book.describe(cell);
            let message =
                format!("{title} has changed since this fix was found. Nothing was changed.");
            return Err(Error::new(ProblemCode::CellChanged, message));
        }
        self.ensure_editable(cell)?;
        let origin = change.edited_at.as_ref().map_or(Ok(cell), |at| convert::cell(book, at))?;
        let after = match &change.edited {
            Some(text) => match self.reader(origin).content(text)? {
                Content::Formula(text) => Content::Formula(shift(&text, origin.offset_to(cell))),
                value => value,
            },
            None => match convert::content(&change.after)? {
                Content::Formula(text) => typed::formula(&text)?,
                value => value,
            },
        };
        Ok(Rewrite { cell, before: book.content(cell), after })
    }

    /// Whether the cell has this content. Excel respells a formula that is written to it.
    pub(super) fn holds(&self, cell: Cell, content: &Content) -> bool {
        let meaning = |text: &str| parse(text).ok().map(|tree| canonical(&tree, None));
        match (&self.book().content(cell), content) {
            (Content::Formula(a), Content::Formula(b)) if a != b => {
                meaning(a).is_some_and(|a| Some(a) == meaning(b))
            }
            (now, content) => now == content,
        }
    }

    /// Notes that the next edit, if it is this one, mends inputs rather than varies them.
    pub(super) fn expect_corrections(&mut self, rewrites: &[Rewrite]) {
        self.corrections = rewrites.iter().map(|r| (r.cell, r.after.clone())).collect();
    }

    pub fn reject(&mut self, RejectRequest { key }: RejectRequest) -> Result<()> {
        if !self.facts.rejections().any(|known| *known == key) {
            self.facts.act("Reject a fix".to_owned(), vec![Fact::Rejection(key)], Vec::new());
        }
        Ok(())
    }

    /// The uploaded file with every edit since.
    pub fn file(&self) -> Result<Vec<u8>> {
        self.require(Host::Browser)?;
        self.write(&self.model)
    }

    /// The file as it would be with this fix.
    pub fn file_with(&self, fix: &Fix) -> Result<Vec<u8>> {
        let cell = |Change { cell, after, .. }: &Change| {
            let sheet = convert::sheet(self.book(), &cell.sheet)?;
            Ok((Cell::new(sheet, cell.row, cell.column), convert::content(after)?))
        };
        let cells = fix.steps.iter().flat_map(|step| &step.changes).map(cell);
        let mut model = Model::clone(&self.model);
        Edit::of(cells.collect::<Result<Vec<_>>>()?).apply_to(&mut model);
        self.write(&model)
    }

    fn write(&self, model: &Model) -> Result<Vec<u8>> {
        let book = crate::opening::with_results(model);
        write_copy(&self.file, &book).map_err(|error| Error::invalid(error.to_string()))
    }
}
