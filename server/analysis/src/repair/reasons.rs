//! Words the reason for a change.

use crossfoot_formula::{changed_spans, quote_sheet};
use crossfoot_workbook::{Content, Workbook};

use super::Change;

/// Longer pieces of a formula are left to the before and after.
const MAX_QUOTED: usize = 48;

/// `reason` with the part that changes in place of `{old}` and `{new}`; or only its gist, where
/// that part is too long or is not there.
pub(super) fn filled_in(book: &Workbook, reason: &str, change: &Change) -> String {
    let text = |content: &Content| match content {
        Content::Formula(text) => text.clone(),
        Content::Value(value) => book.display(change.cell, value),
    };
    let (from, to) = (text(&change.from), text(&change.to));
    let (old, new) = match change.to {
        Content::Formula(_) => {
            let (old, new) = changed_spans(&from, &to);
            (old.of(&from), new.of(&to))
        }
        Content::Value(_) => (from.as_str(), to.as_str()),
    };
    let lacks_a_side = reason.contains("{old} ") && (old.is_empty() || new.is_empty());
    match reason.split_once(": ") {
        Some((gist, _)) if lacks_a_side || old.len().max(new.len()) > MAX_QUOTED => {
            format!("{gist}.")
        }
        _ => {
            let [old, new] = [old, new].map(|piece| labelled(book, change, piece, &to));
            let parts: Vec<_> =
                reason.split("{old}").map(|part| part.replace("{new}", &new)).collect();
            parts.join(&old)
        }
    }
}

/// `K3 (Rebate)` for a piece that names one cell with a label.
fn labelled(book: &Workbook, change: &Change, piece: &str, formula: &str) -> String {
    let bare = piece.trim_start_matches(['+', '-', '*', '/', ',']);
    let address = match bare.contains('!') {
        true => bare.to_owned(),
        // The name of its sheet lies outside the piece.
        false if formula.contains(&format!("!{bare}")) => return piece.to_owned(),
        false => format!("{}!{bare}", quote_sheet(book.sheet_name(change.cell.sheet))),
    };
    let cell = book.parse_area(&address).ok().filter(|area| area.is_cell());
    match cell.and_then(|area| book.label(area.first())) {
        Some(label) => format!("{piece} ({label})"),
        None => piece.to_owned(),
    }
}
