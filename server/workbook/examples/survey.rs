//! Reads the workbooks named on the command line, and says what each holds and how long it took.

use std::io::Write;
use std::time::Instant;

fn main() -> std::io::Result<()> {
    let mut out = std::io::stdout().lock();
    for path in std::env::args().skip(1) {
        let start = Instant::now();
        match crossfoot_workbook::open(path.as_ref()) {
            Ok((book, _)) => {
                let time = start.elapsed();
                let (cells, formulas) = (book.cells().count(), book.formula_cells().count());
                writeln!(out, "{path}: {cells} cells, {formulas} formulas, {time:.0?}")?;
            }
            Err(error) => writeln!(out, "{error}")?,
        }
    }
    Ok(())
}
