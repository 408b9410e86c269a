//! What a tick and an edit cost over HTTP at 100,000 formulas, as shares of opening the workbook.
//!
//! `cargo build --release && cargo bench -p crossfoot-tests --bench http`

#![allow(clippy::unwrap_used, clippy::print_stdout, reason = "a benchmark prints, or stops")]

use std::time::Instant;

use crossfoot_tests::{Folder, Pane, Service, posted, rows, xlsx};
use serde_json::{Value, json};

const EMPLOYEES: u32 = 10_000;
const RUNS: u32 = 9;

const FORMULAS: &str = "=VLOOKUP(C#,Rates!$A$1:$B$3,2,FALSE) | =IF(B#>40,B#-40,0) | =(B#-E#)*D# \
    | =E#*D#*1.5 | =F#+G# | =ROUND(H#*0.05,2) | =H#-I# \
    | =ROUND(IF(J#>800,160+(J#-800)*0.4,J#*0.2),2) | =IF(C#=\"C\",25,0) | =J#-K#+L#";

/// The median of `RUNS`, in milliseconds.
fn median(mut work: impl FnMut(u32)) -> f64 {
    let time = |run| {
        let start = Instant::now();
        work(run);
        start.elapsed().as_secs_f64() * 1e3
    };
    let mut times: Vec<f64> = (0..RUNS).map(time).collect();
    times.sort_by(f64::total_cmp);
    times[times.len() / 2]
}

fn payroll() -> Vec<String> {
    let grades = ["A", "B", "C"];
    let line =
        |n: u32| format!("E-{n} | {} | {} | {FORMULAS}\n", 20 + n * 7 % 31, grades[n as usize % 3]);
    let totals: String =
        ('D'..='M').map(|c| format!("| =SUM({c}2:{c}{})", EMPLOYEES + 1)).collect();
    rows(&format!(
        "Employee|Hours|Grade|Rate|Overtime|Basic|Extra|Gross|Pension|Taxable|Tax|Allowance|Net\n{}Total||{totals}",
        (0..EMPLOYEES).map(line).collect::<String>()
    ))
}

/// Prints the time of `action` and the size of its answers.
fn measure(
    pane: &mut Pane,
    opening: f64,
    what: &str,
    target: f64,
    action: impl Fn(&mut Pane, u32),
) {
    let (mut patches, mut bytes) = (0, 0);
    let cost = median(|run| {
        action(pane, run);
        let count = |key: &str| pane.last[key].as_array().unwrap().len();
        patches = patches.max(count("added") + count("removed"));
        bytes = bytes.max(pane.last.to_string().len());
    });
    let share = cost / opening;
    println!(
        "  {what:44}{cost:8.1} ms {share:6.3} of opening (target {target}); at most {patches} patches, {bytes} bytes"
    );
}

fn actions(pane: &mut Pane, opening: f64, edit: fn(&mut Pane, &str, &str)) {
    let total = format!("Pay!M{}", EMPLOYEES + 2);
    let row = |run: u32| 100 + run * 997;
    let tick = |pane: &mut Pane, cell: &str| _ = pane.mark(cell, "right");
    measure(pane, opening, "tick in one row", 0.05, |pane, run| {
        tick(pane, &format!("Pay!M{}", row(run)))
    });
    let input = |pane: &mut Pane, run| {
        edit(pane, &format!("Pay!B{}", row(run)), &(pane.last["revision"].to_string() + ".5"))
    };
    measure(pane, opening, "edit of an input", 0.05, input);
    measure(pane, opening, "edit of a formula", 0.05, |pane, run| {
        edit(pane, &format!("Pay!H{}", row(run)), &format!("=G{0}+F{0}", row(run)));
    });
    measure(pane, opening, "tick on the grand total", 0.5, |pane, _| tick(pane, &total));
    measure(pane, opening, "edit of an input, the grand total ticked", 0.05, input);
    measure(pane, opening, "cross in one row", 0.05, |pane, run| {
        _ = pane.mark(&format!("Pay!M{}", row(run) + 1), "wrong")
    });
}

fn main() {
    let (folder, staff, rates) = (Folder::empty(), payroll(), rows("A | 14\nB | 18.5\nC | 24"));
    let sheets = [("Pay", &staff[..]), ("Rates", &rates)];
    let file = xlsx(&sheets);
    folder.write("pay.xlsx", &file);
    let calc = median(|_| assert_eq!(folder.run("calc pay.xlsx").status, 0));
    // Explaining a constant opens the workbook with its graph, and does nothing more.
    let graph = median(|_| assert_eq!(folder.run("explain pay.xlsx Rates!B1").status, 0));
    println!(
        "calc {calc:.0} ms; with the graph, {graph:.0} ms: {:.2} times (target 1.5)",
        graph / calc
    );

    let service = Service::start(&folder);
    let request: Value = json!({"name": "pay.xlsx", "workbook": posted(&sheets)});
    let request = request.to_string();
    type Edit = fn(&mut Pane, &str, &str);
    let hosts: [(&str, &str, &[u8], Edit); 2] = [
        ("uploaded", "POST /uploads?name=pay.xlsx&fresh=true", &file, |pane, at, text| {
            _ = pane.enter(at, text)
        }),
        ("posted from Excel", "POST /sessions", request.as_bytes(), |pane, at, text| {
            _ = pane.edit(at, text)
        }),
    ];
    for (host, route, body, edit) in hosts {
        let opening = median(|_| drop(service.open(route, body)));
        println!("opening, {host}: {opening:.0} ms, {:.2} times calc", opening / calc);
        actions(&mut service.open(route, body), opening, edit);
    }
}
