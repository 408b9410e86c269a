//! Calculating from scratch, and one changed input. Doubling a size should double its time.

#![expect(clippy::unwrap_used, reason = "a benchmark has no user's data")]

use crossfoot_benches::Fallible;
use crossfoot_benches::books::{self, Payroll};
use crossfoot_calc::{Model, Overlay, Pins};
use crossfoot_workbook::{Cell, Workbook};
use divan::Bencher;

fn main() {
    divan::main();
}

fn calculate(bencher: Bencher<'_, '_>, book: Fallible<Workbook>) {
    let book = book.unwrap();
    bencher
        .with_inputs(|| book.clone())
        .bench_local_values(|book| Model::new(book, Pins::default()));
}

fn what_if(bencher: Bencher<'_, '_>, book: Fallible<Workbook>, input: Cell) {
    let model = Model::new(book.unwrap(), Pins::default());
    let (mut scenario, overlay) =
        (model.scenario(), Overlay { values: vec![(input, 47.5.into())], ..Overlay::default() });
    bencher.bench_local(|| scenario.apply(&overlay));
}

#[divan::bench(args = [50, 10_000, 100_000, 1_000_000], max_time = 2)]
fn payroll(bencher: Bencher<'_, '_>, formulas: u32) {
    calculate(bencher, Payroll::of_formulas(formulas).workbook());
}

#[divan::bench(args = [50, 10_000, 100_000, 1_000_000], max_time = 2)]
fn payroll_what_if(bencher: Bencher<'_, '_>, formulas: u32) {
    let payroll = Payroll::of_formulas(formulas);
    what_if(bencher, payroll.workbook(), payroll.change(1).0);
}

#[divan::bench(args = [50_000, 100_000], max_time = 1)]
fn chain(bencher: Bencher<'_, '_>, cells: u32) {
    calculate(bencher, books::chain(cells));
}

#[divan::bench(args = [50_000, 100_000], max_time = 1)]
fn chain_what_if(bencher: Bencher<'_, '_>, cells: u32) {
    what_if(bencher, books::chain(cells), Cell::new(0, cells - 1, 0));
}

#[divan::bench(args = [50_000, 100_000], max_time = 1)]
fn running_totals(bencher: Bencher<'_, '_>, rows: u32) {
    calculate(bencher, books::running_totals(rows));
}

#[divan::bench(args = [50_000, 100_000], max_time = 1)]
fn running_totals_what_if(bencher: Bencher<'_, '_>, rows: u32) {
    what_if(bencher, books::running_totals(rows), Cell::new(0, 0, 2));
}

#[divan::bench(args = [10_000, 20_000], max_time = 1)]
fn lookups(bencher: Bencher<'_, '_>, rows: u32) {
    calculate(bencher, books::lookups(rows));
}

#[divan::bench(args = [10_000, 20_000], max_time = 1)]
fn lookups_what_if(bencher: Bencher<'_, '_>, rows: u32) {
    what_if(bencher, books::lookups(rows), Cell::new(0, 0, 6));
}
