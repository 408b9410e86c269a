//! The overview of a workbook.

use crossfoot_analysis::graph::Graph;
use crossfoot_analysis::layout::headlines::outputs;
use crossfoot_analysis::overview::{self, NUDGE, Sensitivity};
use crossfoot_analysis::rules::{self, Offer};
use crossfoot_calc::{CellSet, Model};
use crossfoot_workbook::{Area, Cell, Value};

use super::headlines::{self, figure};
use super::words;
use crate::english::{counted, grouped};
use crate::facts::{Facts, TestState};
use crate::wire::{
    CheckCell, Driver, InputLine, Overview, SheetLink, SheetNode, Swing, Tornado, convert,
};

const INPUTS_LISTED: usize = 200;
const OUTPUTS_LISTED: usize = 20;
const MOST_BARS: usize = 10;

pub fn of(model: &Model, graph: &Graph, facts: &Facts, leading: &[Cell]) -> Overview {
    let mut inputs = overview::inputs(model);
    let found = overview::sensitivity(model, &inputs, leading);
    let drivers: Vec<Area> = found.drivers.iter().flatten().map(|driver| driver.input).collect();
    let places: rustc_hash::FxHashMap<Area, usize> =
        drivers.into_iter().enumerate().rev().map(|(n, input)| (input, n)).collect();
    inputs.sort_by_key(|input| places.get(input).copied().unwrap_or(usize::MAX));
    let is_figure =
        |&cell: &Cell| matches!(model.value(cell), Some(Value::Number(_) | Value::Error(_)));
    let mut others =
        outputs(model, &model.computed().iter().filter(is_figure).collect::<CellSet>());
    others.retain(|cell| !leading.contains(cell));
    Overview {
        headlines: headlines::worded(model, facts, leading),
        outputs: others.iter().take(OUTPUTS_LISTED).map(|&cell| figure(model, cell)).collect(),
        more_outputs: others.len().saturating_sub(OUTPUTS_LISTED),
        inputs: inputs.iter().take(INPUTS_LISTED).map(|&area| input(model, area)).collect(),
        more_inputs: inputs.len().saturating_sub(INPUTS_LISTED),
        checks: check_cells(model, graph),
        sheets: sheets(model),
        tornadoes: (0..leading.len()).map(|n| tornado(model, leading[n], &found, n)).collect(),
    }
}

fn input(model: &Model, area: Area) -> InputLine {
    let book = model.workbook();
    let numbers = || area.cells().filter_map(|cell| book.value(cell).as_number());
    let [least, most] = [numbers().reduce(f64::min), numbers().reduce(f64::max)]
        .map(|end| words::amount(book, area.first(), &end.unwrap_or_default().into()));
    let text = match area.cell_count() {
        1 => least,
        count if least == most => format!("{} values, all {least}", grouped(count)),
        count => format!("{} values, {least} to {most}", grouped(count)),
    };
    InputLine {
        first: figure(model, area.first()),
        area: convert::wire_area(book, area),
        address: book.address(area),
        label: book.area_label(area),
        title: book.describe(area),
        text,
    }
}

/// Those that do not pass first.
pub fn check_cells(model: &Model, graph: &Graph) -> Vec<CheckCell> {
    let check = |Offer { cells, expectation, sentence, .. }: Offer| {
        let fails = |cell: &&Cell| expectation.judge(**cell, |at| model.value(at)) != Some(true);
        let failing: Vec<Cell> = cells.iter().filter(fails).copied().collect();
        let figure = figure(model, *failing.first().or(cells.first())?);
        let shown = figure.value.as_ref().map_or("", |shown| &shown.text);
        let (state, outcome) = match (failing.len(), cells.len()) {
            (0, _) => (TestState::Passed, "It passes.".to_owned()),
            (_, 1) => (TestState::Failed, format!("It fails, and shows {shown}.")),
            (count, all) => (
                TestState::Failed,
                format!("It fails in {} of {}.", grouped(count as u64), counted(all, "cell")),
            ),
        };
        Some(CheckCell { figure, state, sentence: format!("{sentence} {outcome}") })
    };
    let mut all: Vec<_> = rules::offers(model, graph).into_iter().filter_map(check).collect();
    all.sort_by_key(|check| check.state);
    all
}

fn sheets(model: &Model) -> Vec<SheetNode> {
    let (book, feeds) = (model.workbook(), overview::feeds(model));
    let feeds_of = |sheet| {
        let start = feeds.partition_point(|feed| feed.reader.sheet < sheet);
        feeds[start..].iter().take_while(move |feed| feed.reader.sheet == sheet)
    };
    let node = |sheet| {
        let formulas = || model.computed().within(Area::whole_sheet(sheet));
        let link = |feed: &overview::Feed| SheetLink {
            name: book.sheet_name(feed.from).to_owned(),
            cell: words::place(book, feed.reader),
            formulas: feed.formulas,
        };
        SheetNode {
            name: book.sheet_name(sheet).to_owned(),
            hidden: book.sheets[sheet as usize].hidden,
            formulas: formulas().count(),
            cell: words::place(book, formulas().min().unwrap_or(Cell::new(sheet, 0, 0))),
            reads: feeds_of(sheet).map(link).collect(),
        }
    };
    // Next is the sheet with the fewest formulas that read one which is still to come.
    let (mut is_placed, mut order) = (vec![false; book.sheets.len()], Vec::new());
    loop {
        let waits = |&sheet: &u32| -> usize {
            feeds_of(sheet)
                .filter(|feed| !is_placed[feed.from as usize])
                .map(|feed| feed.formulas)
                .sum()
        };
        let Some(next) =
            book.sheet_ids().filter(|&sheet| !is_placed[sheet as usize]).min_by_key(waits)
        else {
            return order;
        };
        is_placed[next as usize] = true;
        order.push(node(next));
    }
}

fn tornado(model: &Model, cell: Cell, found: &Sensitivity, number: usize) -> Tornado {
    let (all, now) = (&found.drivers[number], model.value(cell).and_then(Value::as_number));
    let widest = all.first().zip(now).map_or(1.0, |(driver, now)| driver.swing(now));
    let swing = |to: f64| {
        let amount = to - now.unwrap_or_default();
        let text =
            words::movement(model.workbook(), cell, Some(&0.0.into()), Some(&amount.into())).by;
        Swing {
            amount,
            text: text.unwrap_or_else(|| format!("{amount:+.0} days")),
            share: amount / widest,
        }
    };
    let driver = |it: &overview::Driver| Driver {
        input: input(model, it.input),
        lowered: swing(it.lowered),
        raised: swing(it.raised),
    };
    let percent = 100.0 * NUDGE;
    let mut sentence = match (now, all.len()) {
        (None, _) => "It is no number, so nothing can be said of what moves it.".to_owned(),
        (_, 0) => format!("No input that was tried moves it when that changes by {percent}%."),
        _ => format!(
            "Each input in turn is {percent}% lower and {percent}% higher. Dates, switches and zeros stay as they are."
        ),
    };
    if all.len() > MOST_BARS {
        sentence +=
            &format!(" Not shown: {} with less effect.", counted(all.len() - MOST_BARS, "input"));
    }
    if found.untried > 0 && now.is_some() {
        sentence += &format!(
            " Not tried, since the workbook is large: {}.",
            counted(found.untried, "input")
        );
    }
    Tornado {
        headline: figure(model, cell),
        drivers: all.iter().take(MOST_BARS).map(driver).collect(),
        sentence,
    }
}
