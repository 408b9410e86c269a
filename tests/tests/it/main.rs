#![allow(clippy::unwrap_used, reason = "a panic is how a test fails")]

mod against;
mod audit;
mod cli;
#[cfg(unix)]
mod crashes;
mod definitions;
mod diff;
mod examples;
mod following;
mod gates;
mod grid;
mod guards;
mod hand_over;
// Elsewhere there is no way to keep it from the real trust store.
#[cfg(target_os = "linux")]
mod install;
mod kept;
mod layers;
#[cfg(target_os = "linux")]
mod limits;
mod marks;
mod mcp;
mod model;
mod outputs;
mod overview;
mod periods;
mod review;
mod rules;
mod samples;
mod snapshots;
mod storage;
mod story;

use crossfoot_tests::rows;

/// Pay for each of `staff` from row 2 down, with overtime at one and a half, and a total.
fn payroll(staff: &[&str]) -> Vec<String> {
    let line = |cells: &&str| format!("{cells} | =IF(B#>40,40+(B#-40)*1.5,B#)*C#\n");
    let lines: String = staff.iter().map(line).collect();
    rows(&format!(
        "Employee | Hours | Rate | Pay\n{lines}Total | | | =SUM(D2:D{})",
        staff.len() + 1
    ))
}

/// Paid 400, 552, 450 and 220, which makes 1,622.
const STAFF: [&str; 4] = ["E-1|40|10", "E-2|44|12", "E-3|30|15", "E-4|20|11"];

#[track_caller]
fn assert_mentions(text: impl ToString, part: &str) {
    assert!(text.to_string().contains(part), "no \"{part}\" in: {}", text.to_string());
}
