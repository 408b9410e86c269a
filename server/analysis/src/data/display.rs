//! A figure that is right, and looks wrong for what the sheet shows or hides.

use crossfoot_calc::{Model, Overlay};
use crossfoot_formula::{Expr, ExprKind, Role, Statistic};
use crossfoot_workbook::{Area, Cell, FormatKind, Value, Workbook, format_value};

use super::causes::{Cause, CauseKind, Figure};
use super::shown;
use crate::formulas::{first_few, literal};
use crate::suite::Expectation;

/// A longer time is a moment with its date left out, and no duration.
const MAX_DAYS: f64 = 3_650.0;
/// Nobody adds up more figures than this by hand.
const MAX_PARTS: usize = 2_000;
const MAX_NAMED: usize = 4;

/// Says so if the cell's format drops the whole days of a duration.
///
/// It catches 34:30 hours shown as 10:30. It spares a timestamp shown as its time of day.
pub(crate) fn wrapped_time(book: &Workbook, cell: Cell, value: &Value) -> Option<String> {
    value.as_number().filter(|days| (1.0..MAX_DAYS).contains(days))?;
    let code = book.number_format(cell).to_lowercase();
    let is_elapsed = ["[h", "[m", "[s"].iter().any(|unit| code.contains(unit));
    (code.contains('h') && !is_elapsed && book.format_of(cell).kind == FormatKind::Time).then(|| {
        format!(
            "The value is {} hours, but its format starts again at every 24 and shows {}. Give it the format [h]:mm.",
            format_value(value, "[h]:mm", book.settings.dates),
            shown(book, cell, value)
        )
    })
}

/// The checked cell's own format, which may mislead even where the expectation holds.
pub(super) fn of_own_format(
    model: &Model,
    cell: Cell,
    actual: &Value,
    expectation: &Expectation,
) -> Option<Cause> {
    let (book, number) = (model.workbook(), actual.as_number()?);
    let meets = |number: f64| expectation.is_met(&number.into(), None);
    let cause = |explains_all, why| Cause {
        lies_in_test: false,
        kind: CauseKind::Format,
        area: cell.into(),
        figure: cell,
        amount: None,
        explains_all,
        why,
    };
    if let Some(why) = wrapped_time(book, cell, actual) {
        return Some(cause(meets(number) || meets(number.fract()), why));
    }
    // `#,##0,` shows thousands, and a user may take the figure as it is shown.
    book.number_format(cell).contains(',').then_some(())?;
    let text = shown(book, cell, actual);
    let as_shown =
        text.replace(|c: char| !c.is_ascii_digit() && c != '.', "").parse::<f64>().ok()?;
    let is_scaled = as_shown > 0.0 && number.abs() > 100.0 * as_shown;
    (is_scaled && expectation.vouches() && !meets(number) && meets(as_shown.copysign(number))).then(
        || {
            cause(
                true,
                format!("The value is {}, which its format scales to {text}.", literal(actual)),
            )
        },
    )
}

/// It catches a total that the user checks against the rows in sight. It spares hidden rows whose
/// amounts are not what the figure is out by.
pub(super) fn of_hidden_cells(figure: &mut Figure<'_, '_>) -> Option<Cause> {
    let (model, book) = (figure.model, figure.model.workbook());
    if book
        .sheets
        .iter()
        .all(|it| it.hidden_rows.is_empty() && it.column_widths.values().all(|&w| w > 0.0))
    {
        return None;
    }
    let (mut counted, mut left_out, mut ranges) = (Vec::new(), Vec::new(), Vec::new());
    for cell in figure.behind.iter() {
        let read = model.precedents(cell).filter(|area| !area.is_cell());
        ranges.extend(read.map(|area| (area, is_sum_of_visible(book, cell).then_some(cell))));
    }
    ranges.sort_unstable();
    ranges.dedup();
    let mut with_all = Overlay::default();
    for (range, subtotal) in ranges.into_iter().take(MAX_PARTS) {
        let values = model.view().values_in(range).filter(|&(cell, _)| is_hidden(book, cell));
        let hidden: Vec<_> =
            values.filter_map(|(cell, it)| Some((cell, it.as_number()?))).collect();
        let now = subtotal.and_then(|cell| Some((cell, model.value(cell)?.as_number()?)));
        if let Some((cell, now)) = now.filter(|_| !hidden.is_empty()) {
            with_all.values.push((cell, (now + hidden.iter().map(|it| it.1).sum::<f64>()).into()));
        }
        if subtotal.is_some() { &mut left_out } else { &mut counted }
            .extend(hidden.iter().map(|it| it.0));
    }
    let blanks = counted.iter().map(|&cell| (cell, Value::Blank)).collect();
    let without = Overlay { values: blanks, ..Overlay::default() };
    let ways =
        [(counted, without, "takes in", "Without"), (left_out, with_all, "leaves out", "With")];
    ways.into_iter().find_map(|(mut cells, overlay, does, preposition)| {
        cells.sort_unstable();
        cells.dedup();
        let first = *cells.first()?;
        let then = figure.with(overlay).filter(|then| then.1)?;
        let named = |&cell: &Cell| {
            let amount = model.value(cell).map(|it| shown(book, cell, it)).unwrap_or_default();
            format!("{amount} in {}", book.describe(cell))
        };
        let names: Vec<_> = cells.iter().take(MAX_NAMED).map(named).collect();
        let is_row = book.sheets[first.sheet as usize].hidden_rows.contains(&first.row);
        let (place, them) = match (cells.len(), is_row) {
            (1, true) => (format!("row {}, which is hidden", first.row + 1), "it"),
            (1, false) => ("a hidden column".to_owned(), "it"),
            _ => ("cells that are hidden".to_owned(), "them"),
        };
        let why = format!(
            "{} {does} {place}: {}. {preposition} {them}, the result is {}, as you expect.",
            book.describe(figure.cell),
            first_few(&names, "; ", cells.len()),
            figure.shown(&then.0)
        );
        Some(figure.cause(CauseKind::Hidden, first.into(), &then, why))
    })
}

fn is_hidden(book: &Workbook, cell: Cell) -> bool {
    let sheet = &book.sheets[cell.sheet as usize];
    sheet.hidden_rows.contains(&cell.row) || sheet.column_widths.get(&cell.col) == Some(&0.0)
}

/// Whether the formula is a SUBTOTAL that adds up only the rows in sight.
fn is_sum_of_visible(book: &Workbook, cell: Cell) -> bool {
    let tree = book.formula(cell).and_then(|formula| formula.syntax.as_ref().ok());
    let Some(call @ Expr { kind: ExprKind::Call { args, .. }, .. }) = tree else { return false };
    let Some(&ExprKind::Number(number)) = args.first().map(|arg| &arg.kind) else { return false };
    let is_filtered = !book.sheets[cell.sheet as usize].filtered_rows.is_empty();
    matches!(call.role(), Some(Role::Subtotal { .. }))
        && Statistic::numbered(number as u32) == Some(Statistic::Sum)
        && (number > 100.0 || is_filtered)
}

/// It catches 3 × 33.33 shown above a total of 100.00. It spares a gap that the rounding of what is
/// shown does not account for.
pub(super) fn of_hidden_decimals(figure: &mut Figure<'_, '_>) -> Option<Cause> {
    let (model, book) = (figure.model, figure.model.workbook());
    let read: Vec<Area> = model.precedents(figure.cell).collect();
    let view = figure.under(Overlay::default()).view();
    let rounded = |(cell, value): (Cell, &Value)| {
        let (number, scale) = (value.as_number()?, 10_f64.powi(book.format_of(cell).decimals?));
        let as_shown = Value::from((number * scale).round() / scale);
        (!as_shown.agrees_with(value)).then_some((cell, as_shown))
    };
    let parts = read.into_iter().flat_map(|area| view.values_in(area)).take(MAX_PARTS);
    let values: Vec<(Cell, Value)> = parts.filter_map(rounded).collect();
    let (first, as_shown) = values.first()?.clone();
    let held = literal(view.value(first)?);
    let then = figure.with(Overlay { values, ..Overlay::default() }).filter(|then| then.1)?;
    let why = format!(
        "The figures as they are shown give {}, as you expect, but the cells hold more decimals: {} shows {} and holds {held}.",
        figure.shown(&then.0),
        book.describe(first),
        shown(book, first, &as_shown),
    );
    Some(figure.cause(CauseKind::Format, first.into(), &then, why))
}
