//! Twenty clients on twenty sessions for a minute, while a long repair runs again and again.
//!
//! `cargo build --release && cargo bench -p crossfoot-tests --bench clients [-- SECONDS]`
//!
//! Any answer but a success stops it.

#![allow(clippy::unwrap_used, clippy::print_stdout, reason = "a benchmark prints, or stops")]

use std::time::{Duration, Instant};

use crossfoot_tests::{Folder, Service, area, large_payroll, usage};
use serde_json::{Value, json};

const CLIENTS: u64 = 20;
const SAMPLES: u32 = 6;

/// Between a client's actions. A person takes twenty times as long.
const PAUSE: Duration = Duration::from_millis(100);

/// Returns how long each mark took.
fn client(service: &Service, seed: u64, end: Instant) -> Vec<Duration> {
    let (mut pane, mut random, mut marks) =
        (service.demo(), fastrand::Rng::with_seed(seed), Vec::new());
    while Instant::now() < end {
        let (row, start) = (random.u32(5..15), Instant::now());
        pane.mark(&format!("Payroll!I{row}"), random.choice(["right", "right", "wrong"]).unwrap());
        marks.push(start.elapsed());
        pane.cell(&format!("Payroll!F{row}"));
        match random.u8(..4) {
            0 => _ = pane.enter(&format!("Payroll!C{row}"), random.choice(["35", "45"]).unwrap()),
            1 => _ = pane.change("POST /undo", Value::Null),
            _ => _ = pane.mark(&format!("Payroll!I{row}"), "clear"),
        }
        std::thread::sleep(PAUSE);
    }
    marks
}

/// Searches for fixes to a total that none gives. Returns the count of searches, and the times of
/// the marks made on the same session meanwhile.
fn repairer(service: &Service, end: Instant) -> (u32, Vec<Duration>) {
    let [staff, rates] = large_payroll(1_000);
    let mut pane = service.excel(&[("Pay", &staff), ("Rates", &rates)], json!({}));
    pane.expect("Pay!M1002", "123,456.78");
    let (mut searches, mut marks) = (0, Vec::new());
    while Instant::now() < end {
        let mut job = pane.ask("POST /jobs", &json!({"kind": "repair"}));
        searches += 1;
        while job["state"] == "running" && Instant::now() < end {
            let start = Instant::now();
            pane.change("POST /marks", json!({"areas": [area("Pay!M9")], "verdict": "right"}));
            marks.push(start.elapsed());
            let (id, version) = (job["id"].as_str().unwrap(), &job["version"]);
            job = pane.get(&format!("/jobs/{id}?after={version}"));
        }
        assert_ne!(job["state"], "failed");
    }
    (searches, marks)
}

fn report(whose: &str, mut marks: Vec<Duration>) {
    marks.sort_unstable();
    let [median, most, worst] = [50, 99, 100].map(|share| marks[(marks.len() - 1) * share / 100]);
    let count = marks.len();
    println!(
        "{count} marks {whose}: median {median:.1?}, 99% within {most:.1?}, worst {worst:.1?}"
    );
}

fn main() {
    let seconds = std::env::args().find_map(|argument| argument.parse().ok()).unwrap_or(60);
    let (folder, length) = (Folder::empty(), Duration::from_secs(seconds));
    let (service, end) = (&Service::start(&folder), Instant::now() + length);
    std::thread::scope(|scope| {
        let clients: Vec<_> =
            (0..CLIENTS).map(|seed| scope.spawn(move || client(service, seed, end))).collect();
        let repairs = scope.spawn(move || repairer(service, end));
        for sample in 1..=SAMPLES {
            std::thread::sleep(length / SAMPLES);
            if let Some(memory) = usage::resident_mb(service.process_id()) {
                println!("after {:.0?}: {memory:.0} MB in memory", length / SAMPLES * sample);
            }
        }
        report("by the clients", clients.into_iter().flat_map(|c| c.join().unwrap()).collect());
        let (searches, marks) = repairs.join().unwrap();
        report("on the session under repair, which has a crossed grand total", marks);
        println!("{searches} searches for fixes; no errors");
    });
}
