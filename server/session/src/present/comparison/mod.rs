//! The differences between two versions of a workbook.

mod bridge;

use std::collections::BTreeSet;

use crossfoot_analysis::diff::changes::Kind;
use crossfoot_analysis::diff::compare::{self, Comparison, Difference, Line, Pair, What};
use crossfoot_formula::column_name;
use crossfoot_workbook::{Area, Cell, Content, Value, Workbook};

use super::{pieces_of, words};
use crate::english::{counted, grouped};
use crate::wire::{self, ChangeKind, VersionChange};

pub const NOT_TRACED: &str = "A result moved for a reason that was not traced, such as a link, a macro, a setting or a name that is gone.";

/// `earlier` is what to call the old version, and `moved` how many results have moved.
pub fn worded(
    comparison: &Comparison,
    bridges: &[compare::Bridge],
    earlier: &str,
    moved: usize,
) -> wire::Comparison {
    let changes: Vec<_> =
        comparison.differences.iter().map(|found| change(comparison, found)).collect();
    let kinds = [
        (ChangeKind::Formula, "to formulas"),
        (ChangeKind::Definition, "to names and tables"),
        (ChangeKind::Input, "to inputs"),
        (ChangeKind::Structure, "to the structure"),
    ];
    let counts = kinds.into_iter().filter_map(|(kind, subject)| {
        let count = changes.iter().filter(|change| change.kind == kind).count();
        (count > 0).then(|| format!("{} {subject}", counted(count, "change")))
    });
    let counts = Some(counts.collect::<Vec<_>>().join(", ")).filter(|all| !all.is_empty());
    let results = if moved == 0 { "No result".to_owned() } else { counted(moved, "result") };
    wire::Comparison {
        sentence: format!(
            "Compared with {earlier}: {}. {results} moved.",
            counts.as_deref().unwrap_or("no changes")
        ),
        bridges: bridges
            .iter()
            .map(|found| bridge::worded(comparison.new.workbook(), found, &changes))
            .collect(),
        changes,
        cut_short: false,
    }
}

/// What the first cell of a difference held and holds, or what a definition stood and stands for.
pub fn contents(comparison: &Comparison, difference: &Difference) -> [Content; 2] {
    let [before, after] = contents_of(
        comparison,
        difference.cells.first().copied().unwrap_or(Pair { new: None, old: None }),
    );
    let target =
        |text: &Option<String>| text.clone().map_or(Content::Value(Value::Blank), Content::Formula);
    match &difference.what {
        What::Formula(_, from) => [from.clone(), after],
        What::Definition { from, to, .. } => [target(from), target(to)],
        What::Renamed { from, to } => [from, comparison.new.workbook().sheet_name(*to)]
            .map(|name| Content::Value(name.into())),
        _ => [before, after],
    }
}

pub fn contents_of(comparison: &Comparison, pair: Pair) -> [Content; 2] {
    let content = |(model, cell): (&crossfoot_calc::Model, Option<Cell>)| {
        cell.map_or(Content::Value(Value::Blank), |cell| model.workbook().content(cell))
    };
    [(comparison.old, pair.old), (comparison.new, pair.new)].map(content)
}

fn change(comparison: &Comparison, difference: &Difference) -> VersionChange {
    let (old, new) = (comparison.old.workbook(), comparison.new.workbook());
    let here: Vec<Cell> = difference.cells.iter().filter_map(|pair| pair.new).collect();
    let gone: Vec<Cell> = difference.cells.iter().filter_map(|pair| pair.old).collect();
    let several =
        |book, cells: &[Cell]| words::several(book, cells.iter().copied().map(Area::from));
    let [from, to] = contents(comparison, difference);
    let first = here.first().copied().unwrap_or_default();
    let with_logic =
        if difference.changes_logic { ", with formulas that no other line has" } else { "" };
    let structure = |title: String| (ChangeKind::Structure, format!("{title}{with_logic}."), title);
    let (kind, sentence, title) = match &difference.what {
        What::Formula(kind, _) => {
            let title =
                if *kind == Kind::Deleted { several(old, &gone) } else { several(new, &here) };
            (ChangeKind::Formula, format!("{title} {}.", super::changes::wording(*kind).1), title)
        }
        What::Definition { name, from, to } => {
            let verb = if from.is_none() {
                "is new"
            } else if to.is_none() {
                "is gone"
            } else {
                "stands for something else"
            };
            let noun = if old.table(name).or(new.table(name)).is_some() { "table" } else { "name" };
            (
                ChangeKind::Definition,
                format!("The {noun} {name} {verb}."),
                format!("The {noun} {name}"),
            )
        }
        What::Inputs => {
            let title = if here.len() == 1 { new.describe(first) } else { field(new, &here) };
            let sentence = match (&from, &to, here.len()) {
                (Content::Value(from), Content::Value(to), 1) => {
                    let (from, to) = words::contrast(new, first, from, to);
                    format!("{title} went from {} to {}.", from.trim(), to.trim())
                }
                _ => format!("{title} changed."),
            };
            (ChangeKind::Input, sentence, title)
        }
        What::NewData { old_rows, new_rows } => {
            let (sheet, rows) = (new.sheet_name(first.sheet), counted(*new_rows, "row"));
            (
                ChangeKind::Input,
                format!(
                    "{sheet} has {rows} of new data in place of {}.",
                    grouped(*old_rows as u64)
                ),
                format!("New data on {sheet}"),
            )
        }
        What::Added(line) => structure(lines(new, *line, &here, "added")),
        What::Removed(line) => structure(lines(old, *line, &gone, "removed")),
        What::Hidden(sheet) => {
            structure(format!("Rows hidden or shown on {}", new.sheet_name(*sheet)))
        }
        What::Sorted(sheet) => {
            structure(format!("Rows put in another order on {}", new.sheet_name(*sheet)))
        }
        What::Moved(sheet) => structure(format!("Cells moved on {}", new.sheet_name(*sheet))),
        What::Renamed { from, to } => {
            structure(format!("Sheet {from} renamed to {}", new.sheet_name(*to)))
        }
        What::Unexplained => {
            (ChangeKind::Structure, NOT_TRACED.to_owned(), "Not traced".to_owned())
        }
    };
    let text = |content: &Content| match content {
        Content::Formula(text) => text.clone(),
        Content::Value(value) => words::display(new, first, value),
    };
    let is_logic = matches!(kind, ChangeKind::Formula | ChangeKind::Definition);
    let (before, after) = if is_logic {
        pieces_of((&from, &text(&from)), (&to, &text(&to)))
    } else {
        Default::default()
    };
    VersionChange {
        kind,
        title,
        sentence,
        cell: here.first().map(|&cell| words::place(new, cell)),
        before,
        after,
    }
}

/// "Hours, 12 values in C5:C24".
fn field(book: &Workbook, cells: &[Cell]) -> String {
    let hull =
        cells.iter().copied().map(Area::from).reduce(Area::hull).unwrap_or(Cell::default().into());
    let label = cells
        .first()
        .and_then(|&cell| book.short_label(cell))
        .filter(|_| hull.rows() == 1 || hull.cols() == 1);
    format!(
        "{}{} in {}",
        label.map(|label| label + ", ").unwrap_or_default(),
        counted(cells.len(), "value"),
        book.short_address(hull)
    )
}

/// "Row 25 (E-120) added on Pay", "3 columns removed on Plan", "Sheet Notes added".
fn lines(book: &Workbook, line: Line, cells: &[Cell], verb: &str) -> String {
    let Some(&first) = cells.first() else { return format!("An empty sheet {verb}") };
    let sheet = book.sheet_name(first.sheet);
    let (noun, name, count) = match line {
        Line::Sheet => return format!("Sheet {sheet} {verb}"),
        Line::Rows => (
            "Row",
            (first.row + 1).to_string(),
            cells.iter().map(|cell| cell.row).collect::<BTreeSet<_>>().len(),
        ),
        Line::Columns => (
            "Column",
            column_name(first.col),
            cells.iter().map(|cell| cell.col).collect::<BTreeSet<_>>().len(),
        ),
    };
    let label = Some(book.display(first, book.value(first)))
        .filter(|text| book.is_input(first) && text.chars().count() <= 40);
    let label = label.map(|text| format!(" ({})", text.trim())).unwrap_or_default();
    match count {
        1 => format!("{noun} {name}{label} {verb} on {sheet}"),
        _ => format!(
            "{} {verb} on {sheet}, from {name}{label}",
            counted(count, &noun.to_lowercase())
        ),
    }
}
