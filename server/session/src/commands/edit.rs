//! Changes to the workbook itself: typed in the browser, or posted from Excel.

use crossfoot_workbook::{Value, Workbook};
use rustc_hash::FxHashSet;

use super::entries;
use crate::error::{Error, Result};
use crate::input::posted;
use crate::live::{CellEdit, Edit, FormatEdit, Session};
use crate::wire::{EditsRequest, Host, PostedWorkbook, Typed, convert};

/// Types into a cell of an uploaded workbook.
pub fn enter(session: &mut Session, typed: &Typed) -> Result<()> {
    session.require(Host::Browser)?;
    let cell = convert::cell(session.book(), &typed.cell)?;
    let entered = session.reader(cell).typed(&typed.text)?;
    let label = format!("Edit {}", session.book().describe(cell));
    entries::put(session, label, [(cell, entered)].into())
}

/// Takes in ranges that Excel has read again.
pub fn post_cells(session: &mut Session, request: EditsRequest) -> Result<()> {
    session.require(Host::Excel)?;
    let (model, book, mut edit) = (&session.model, session.book(), Edit::default());
    let (mut spilled_over, mut cells) = (Vec::new(), FxHashSet::default());
    for range in &request.edits {
        posted::each_cell(convert::sheet(book, &range.sheet)?, &range.block, |posted| {
            let (cell, content) = (posted.cell, posted.content());
            cells.insert(cell);
            if let Some(code) = posted.format.filter(|&code| code != book.number_format(cell)) {
                edit.formats.push(FormatEdit(cell, code.to_owned()));
            }
            let in_array = book.array_around(cell).is_some_and(|array| array.first() != cell);
            let holds_its_own = book.formula_id(cell).is_some()
                || (book.is_input(cell) && !book.value(cell).is_blank());
            if posted.spilled && holds_its_own {
                spilled_over.push((cell, posted.value.clone()));
            }
            let is_filled =
                posted.spilled || posted.in_data_table() || (in_array && posted.formula.is_some());
            // Excel's value is news only where we have none of our own.
            let is_news = model.opaque(cell).is_some() && model.value(cell) != Some(&posted.value);
            if !is_filled && (content != book.content(cell) || is_news) {
                let comparable = is_news
                    || (book.settings.stale_because.is_none()
                        && !session.derived.survey.volatile.contains(cell));
                let saved = if comparable { posted.value } else { Value::Blank };
                edit.cells.push(CellEdit { cell, content, saved });
            }
        })?;
    }
    if !edit.fits(book) {
        return Err(posted::too_many_cells());
    }
    edit.make_way(model, spilled_over);
    if !edit.cells.is_empty() || !edit.formats.is_empty() {
        session.apply(edit);
    }
    super::undo::keep_if_refused(session, |cell| cells.contains(&cell));
    Ok(())
}

/// Takes in the whole workbook again, after its structure changed in Excel.
pub fn post_workbook(session: &mut Session, mut workbook: PostedWorkbook) -> Result<()> {
    session.require(Host::Excel)?;
    let book = posted::workbook(&workbook)?;
    let moves = workbook.moves.take();
    // Among identical rows, one can be deleted and another inserted and leave every cell as it was.
    if moves.iter().flatten().next().is_none() && has_already(session, &book) {
        return Ok(());
    }
    let source = serde_json::to_vec(&workbook).map_err(Error::storage)?;
    session.replace(source, book, moves.as_deref());
    Ok(())
}

fn has_already(session: &Session, posted: &Workbook) -> bool {
    let book = session.book();
    let is_same = |cell| {
        let form = |book: &Workbook| (book.content(cell), book.array_around(cell));
        form(book) == form(posted)
            && book.number_format(cell) == posted.number_format(cell)
            && (session.model.opaque(cell).is_none() || book.value(cell) == posted.value(cell))
    };
    (&book.sheets, &book.names, &book.tables) == (&posted.sheets, &posted.names, &posted.tables)
        && (&book.validations, &book.settings) == (&posted.validations, &posted.settings)
        && book.cells().eq(posted.cells())
        && book.cells().all(is_same)
}

#[cfg(test)]
mod tests {
    use crossfoot_workbook::{Cell, fixture};
    use serde_json::json;

    use super::*;
    use crate::live::Header;

    /// The total, after Excel reports that a 2 spills into A2, which held a 7.
    fn total_after_spill(anchor: &str) -> Option<Value> {
        let text = format!("A1: {anchor}\nA2: 7\nB1: =SUM(A2:A3)\nC1:C3: 1|2|3");
        let header = Header::new(String::new(), Host::Excel, None);
        let mut session = Session::open(header, Vec::new(), fixture::workbook(&text).unwrap());
        let block = json!({"top": 1, "left": 0, "formulas": [[""]], "values": [[2]]});
        let request = json!({"edits": [{"sheet": "Sheet1", "block": block}]});
        session.update();
        post_cells(&mut session, serde_json::from_value(request).unwrap()).unwrap();
        session.model.value(Cell::new(0, 0, 1)).cloned()
    }

    #[test]
    fn clearing_what_blocked_a_spill_lets_it_spill() {
        assert_eq!(total_after_spill("=C1:C3"), Some(Value::from(5.0)));
    }

    #[test]
    fn a_spill_that_we_do_not_compute_replaces_the_constant_with_its_value() {
        assert_eq!(total_after_spill("=MACRO(C1:C3)"), Some(Value::from(2.0)));
    }
}
