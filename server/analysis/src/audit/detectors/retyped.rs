//! Assumptions that feed nothing, because what rests on them was typed in again.
//!
//! It catches a "Beta" that nothing reads, with a second "Beta" that formulas do read, and a typed
//! "WACC" under the unused costs of equity and debt that nearly give it. It spares last year's
//! figure under the same label, which differs, and a lone input that nothing uses.

use crossfoot_workbook::Cell;
use rustc_hash::FxHashMap;

use crate::arithmetic::significant_digits;
use crate::audit::Finding;
use crate::audit::survey::Survey;
use crate::layout::Axis;
use crate::layout::neighbours::is_typed_number;

const MAX_SETTINGS: usize = 3_000;
/// A typed result lies within so many rows under its inputs, and within this share of what they give.
const REACH: usize = 5;
const NEAR: f64 = 0.1;

pub fn twins(survey: &Survey) -> Vec<Finding> {
    let (book, idle) = (survey.book, survey.idle_settings());
    let mut by_label = FxHashMap::<_, Vec<Cell>>::default();
    let used = book
        .cells()
        .filter(|&cell| !idle.is_empty() && is_typed_number(book, cell) && survey.is_setting(cell));
    for cell in used.take(MAX_SETTINGS).filter(|&cell| survey.model.has_dependents(cell)) {
        by_label.entry(own_words(survey, cell)).or_default().push(cell);
    }
    let twin = |&cell: &Cell| match by_label.get(&own_words(survey, cell)).map(Vec::as_slice) {
        Some(&[twin]) if !own_words(survey, cell).is_empty() => Some((cell, twin)),
        _ => None,
    };
    let pairs: Vec<(Cell, Cell)> = idle.iter().filter_map(twin).collect();
    let is_same = |&(cell, twin): &(Cell, Cell)| survey.value(cell).agrees_with(survey.value(twin));
    let same = pairs.iter().filter(|pair| is_same(pair)).count();
    let finding = |&(cell, twin): &(Cell, Cell)| {
        let (number, typed) = survey.number(cell).zip(survey.number(twin))?;
        let is_twin = match is_same(&(cell, twin)) {
            true => same > 1 || significant_digits(number) > 1 || number.fract() != 0.0,
            false => same > 1 || !book.is_input(cell) && (typed / number - 1.0).abs() <= NEAR,
        };
        let why = format!(
            "{} is typed in here again. {} is {} and feeds nothing, so to change it changes nothing.",
            survey.shown(twin, survey.value(twin)),
            book.describe(cell),
            survey.shown(cell, survey.value(cell))
        );
        let finding =
            Finding::warning(twin, 0.55, why).fixed_by(format!("={}", survey.address(cell, twin)));
        is_twin.then(|| Finding { explains: vec![cell], ..finding })
    };
    pairs.iter().filter_map(finding).collect()
}

/// Its label without the title of its block, which is just what differs between twins.
fn own_words(survey: &Survey, cell: Cell) -> Vec<String> {
    let label = survey.book.short_label(cell).unwrap_or_default();
    crate::formulas::words(label.rsplit(": ").next().unwrap_or_default())
}

pub fn stale_results(survey: &Survey) -> Vec<Finding> {
    let typed = survey.idle_settings().iter().copied().filter(|&cell| survey.book.is_input(cell));
    let finding = |inputs: crossfoot_workbook::Area| {
        let (cells, book): (Vec<Cell>, _) = (inputs.cells().collect(), survey.book);
        let formulas = formulas_of(
            &cells
                .iter()
                .filter_map(|&cell| Some((cell, survey.number(cell)?)))
                .collect::<Vec<_>>(),
        );
        let below = Axis::Down.from(inputs.last(), 1).take(REACH);
        let used =
            below.filter(|&cell| is_typed_number(book, cell) && survey.model.has_dependents(cell));
        let gaps = used.flat_map(|cell| {
            formulas
                .iter()
                .filter_map(move |it| Some(((it.1 / survey.number(cell)? - 1.0).abs(), cell, it)))
        });
        let (_, cell, (text, number)) =
            gaps.filter(|(gap, ..)| *gap <= NEAR).min_by(|a, b| a.0.total_cmp(&b.0))?;
        let why = format!(
            "{} is typed in, while the inputs above it in {} feed nothing. ={text} would give {}.",
            survey.shown(cell, survey.value(cell)),
            inputs.to_a1(),
            survey.shown(cell, &(*number).into())
        );
        Some(Finding {
            explains: cells,
            ..Finding::warning(cell, 0.45, why).fixed_by(format!("={text}"))
        })
    };
    Axis::Down.strips(typed).into_iter().filter_map(finding).collect()
}

/// What is commonly made of two or three inputs, using them all: a product, a ratio, a blend, a premium.
fn formulas_of(inputs: &[(Cell, f64)]) -> Vec<(String, f64)> {
    let named: Vec<(String, f64)> =
        inputs.iter().map(|(cell, number)| (cell.position().to_string(), *number)).collect();
    let is_share = |number: f64| (0.0..1.0).contains(&number);
    match &named[..] {
        [(a, x), (b, y)] if !(0.5..2.0).contains(&(x / y)) => {
            vec![(format!("{a}*{b}"), x * y), (format!("{a}/{b}"), x / y)]
        }
        [(a, x), (b, y), (c, z)] if is_share(*x) && is_share(*z) => vec![
            (format!("{a}*(1-{c})+{b}*{c}"), x * (1.0 - z) + y * z),
            (format!("{a}*{c}+{b}*(1-{c})"), x * z + y * (1.0 - z)),
            (format!("{a}+{b}*({c}-{a})"), x + y * (z - x)),
            (format!("{a}+{b}*{c}"), x + y * z),
        ],
        [(a, x), (b, y), (c, z)] => vec![(format!("{a}*{b}*{c}"), x * y * z)],
        _ => Vec::new(),
    }
}
