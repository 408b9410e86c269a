//! Times the graph and coverage against opening, for each workbook named on the command line.

use std::error::Error;
use std::io::Write;
use std::time::Instant;

use crossfoot_analysis::coverage::Coverage;
use crossfoot_analysis::graph::Sharing;
use crossfoot_calc::{Edit, Model, Pins};
use crossfoot_workbook::Content;

fn timed<T>(work: impl FnOnce() -> T) -> (T, f64) {
    let start = Instant::now();
    (work(), start.elapsed().as_secs_f64() * 1000.0)
}

fn main() -> Result<(), Box<dyn Error>> {
    let mut out = std::io::stdout().lock();
    for path in std::env::args().skip(1) {
        let (opened, reading) = timed(|| crossfoot_workbook::open(path.as_ref()));
        let (book, _) = opened?;
        let (mut model, calculating) = timed(|| Model::new(book, Pins::default()));
        let (mut coverage, building) = timed(|| Coverage::new(&model, Sharing::Regions));
        let mut cells: Vec<_> = model.workbook().formula_cells().collect();
        cells.sort_by_key(|&cell| (model.rank(cell), cell));
        let Some(&last) = cells.last() else { continue };
        let middle = cells[cells.len() * 11 / 20];
        let tick = |coverage: &mut Coverage, model: &Model, id, cell| {
            timed(|| coverage.record(id, coverage.graph().evidence(model.view(), &[cell]))).1
        };
        let ticking = tick(&mut coverage, &model, 0, middle);
        let (_, advising) = timed(|| coverage.next_to_check(&model));
        let formula = model.workbook().formula_text(middle).unwrap_or_default() + "+0";
        let edited = model.edit(&[Edit::new(middle, Content::Formula(formula))]);
        let (_, editing) = timed(|| coverage.edit(&model, &edited));
        let (_, asking) = timed(|| coverage.worth_checking(&model, [middle, last]));
        let ticking_last = tick(&mut coverage, &model, 1, last);
        writeln!(
            out,
            "{path}: {} formulas, {} items; ms: read {reading:.1}, calculate {calculating:.1}, \
             graph {building:.1}, tick {ticking:.2}, edit {editing:.2}, next {advising:.2}, \
             question marks {asking:.2}, tick on the last output {ticking_last:.1}",
            cells.len(),
            coverage.counts().total,
        )?;
    }
    Ok(())
}
