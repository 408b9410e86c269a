//! Times repair: `repair FOLDER` on cases that each hold a `book.xlsx` and a `tests.json`, and
//! `repair BOOK` on faults that it seeds into a sound workbook.

#![expect(clippy::print_stdout, reason = "a measurement is read from the terminal")]

use std::path::Path;
use std::process::Command;
use std::time::Instant;

use crossfoot_analysis::Progress;
use crossfoot_analysis::repair::{Options, repair};
use crossfoot_analysis::suite::{Expectation, Test};
use crossfoot_benches::{Fallible, best_of, crossfoot_binary};
use crossfoot_calc::{Edit, Model, Pins};
use crossfoot_workbook::{Cell, Content, Value};

const FAULTS: usize = 12;
const SWAPS: [(&str, &str); 4] = [("*", "/"), ("+", "-"), ("SUM(", "AVERAGE("), ("-", "+")];

fn main() -> Fallible<()> {
    let path = std::env::args().nth(1).ok_or("name a folder of cases, or a workbook")?;
    let path = Path::new(&path);
    if path.is_dir() { time_cases(path) } else { time_seeded_faults(path) }
}

fn time_cases(folder: &Path) -> Fallible<()> {
    let mut cases: Vec<_> =
        folder.read_dir()?.map(|entry| Ok(entry?.path())).collect::<Fallible<_>>()?;
    cases.sort();
    let (mut times, mut counts) = (Vec::new(), Vec::new());
    for case in cases {
        let start = Instant::now();
        let mut command = Command::new(crossfoot_binary()?);
        let output = command
            .arg("debug")
            .arg(case.join("book.xlsx"))
            .arg("--tests")
            .arg(case.join("tests.json"))
            .arg("--json")
            .output()?;
        let seconds = start.elapsed().as_secs_f64();
        let answer: serde_json::Value = serde_json::from_slice(&output.stdout)?;
        let what_ifs = answer["what_ifs"].as_f64().ok_or("the answer has no what_ifs")?;
        println!(
            "{seconds:7.3} s {what_ifs:8} what-ifs  {}",
            case.file_name().unwrap_or_default().display()
        );
        times.push(seconds);
        counts.push(what_ifs);
    }
    println!("median {:.3} s and {} what-ifs", median(times), median(counts));
    Ok(())
}

fn time_seeded_faults(path: &Path) -> Fallible<()> {
    let open = || -> Fallible<Model> {
        Ok(Model::new(crossfoot_workbook::open(path)?.0, Pins::default()))
    };
    let (sound, opening) = (open()?, best_of(3, || open().map(drop))?);
    let cells: Vec<Cell> = sound.workbook().formula_cells().collect();
    // A large prime stride scatters the faults over the workbook.
    let scattered = (0..cells.len()).map(|n| cells[n * 7919 % cells.len()]);
    let mut ratios = Vec::new();
    for (cell, faulty, tests) in scattered.filter_map(|cell| seed(&sound, cell)).take(FAULTS) {
        let (start, mut first) = (Instant::now(), None);
        let found = repair(&faulty, &tests, &Options::default(), &Progress::default(), &mut |_| {
            first = Some(start.elapsed())
        });
        let (all, first) =
            (start.elapsed().as_secs_f64(), first.unwrap_or(start.elapsed()).as_secs_f64());
        let right = sound.workbook().content(cell);
        let rank = found
            .fixes
            .iter()
            .position(|fix| fix.changes().all(|change| change.cell == cell && change.to == right));
        let rank =
            rank.map_or("not in the top five".to_owned(), |rank| format!("at rank {}", rank + 1));
        println!(
            "first fix {first:6.3} s, all {all:6.3} s, {:7} what-ifs, right fix {rank}: {}",
            found.what_ifs,
            sound.workbook().address(cell)
        );
        ratios.push(first / opening);
    }
    let worst = ratios.iter().copied().fold(0.0, f64::max);
    println!(
        "opening {opening:.3} s; first fix in {:.1} times that at the median, {worst:.1} at worst",
        median(ratios)
    );
    Ok(())
}

/// The model with one operator of `cell` swapped, and a cross on the last result that it spoils.
fn seed(sound: &Model, cell: Cell) -> Option<(Cell, Model, Vec<Test>)> {
    let text =
        sound.workbook().formula_text(cell).filter(|text| !text.contains(['"', '\'', '[']))?;
    let (old, new) = SWAPS.into_iter().find(|(old, _)| text[2..].contains(old))?;
    let mut faulty = sound.clone();
    let edited = faulty.edit(&[Edit::new(
        cell,
        Content::Formula(format!("{}{}", &text[..2], text[2..].replacen(old, new, 1))),
    )]);
    let is_spoilt = |&result: &Cell| match (sound.value(result), faulty.value(result)) {
        (Some(&Value::Number(right)), Some(&Value::Number(wrong))) => {
            (right - wrong).abs() > 1e-4 * right.abs().max(1e-3)
        }
        _ => false,
    };
    let result = edited
        .values
        .into_iter()
        .filter(is_spoilt)
        .max_by_key(|&result| sound.upstream([result]).len())
        .filter(|&result| result != cell)?;
    let expect = vec![(result, Expectation::exactly(sound.value(result)?.clone()))];
    Some((cell, faulty, vec![Test { expect, ..Test::default() }]))
}

fn median(mut numbers: Vec<f64>) -> f64 {
    numbers.sort_by(f64::total_cmp);
    numbers.get(numbers.len() / 2).copied().unwrap_or(f64::NAN)
}
