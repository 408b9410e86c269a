//! The detectors of the audit, one unit each.

mod approximate_lookup;
mod blank_reference;
mod broken_pattern;
mod cycle;
mod dead_branch;
mod double_count;
mod error_source;
mod in_data;
mod left_out_line;
mod long_range;
mod missing_anchor;
mod off_line;
mod other_line;
mod out_of_step;
mod own_checks;
mod pasted_row;
mod rates;
mod retyped;
mod short_range;
mod signs;
mod stale_values;
mod typed_number;
mod typed_over;
mod typed_result;
mod uneven_ranges;
mod unfilled;
mod unused_input;
mod wrapped_time;
mod wrong_function;

use super::{Finding, Survey};
use crate::data::Kind;

pub struct Detector {
    pub name: &'static str,
    /// A heading for its findings.
    pub title: &'static str,
    pub(super) find: fn(&Survey) -> Vec<Finding>,
}

const fn detector(
    name: &'static str,
    title: &'static str,
    find: fn(&Survey) -> Vec<Finding>,
) -> Detector {
    Detector { name, title, find }
}

/// Where two detectors report one cell, only the earlier finding is listed.
pub const DETECTORS: &[Detector] = &[
    detector("cycle", "Circular reference", cycle::find),
    detector("broken-pattern", "Formula unlike its neighbours", broken_pattern::find),
    detector("typed-over", "Value typed over a formula", typed_over::find),
    detector("missing-anchor", "Reference drifts for want of a $", missing_anchor::find),
    detector("uneven-ranges", "Ranges that do not line up", uneven_ranges::find),
    detector("short-range", "Range misses some of its data", short_range::find),
    detector("double-count", "Counted twice", double_count::find),
    detector("long-range", "Range takes in what is not data", long_range::find),
    detector("off-line", "Reference to the wrong row or column", off_line::find),
    detector("left-out-line", "Total leaves out a line", left_out_line::find),
    detector("out-of-step", "Period out of step", out_of_step::find),
    detector("other-line", "Reads another line's figure", other_line::find),
    detector("unfilled", "Formula not filled to the end", unfilled::find),
    detector("misused-rate", "Rate used in the wrong way", rates::find),
    detector("odd-term", "Sign against its neighbours", signs::against_neighbours),
    detector("negative-duration", "Negative duration", signs::negative_durations),
    detector("retyped", "Assumption typed in twice", retyped::twins),
    detector("stale-result", "Typed in, while its inputs feed nothing", retyped::stale_results),
    detector("pasted-row", "Values pasted over a row", pasted_row::find),
    detector("number-as-text", "Number stored as text", |it| in_data::find(it, Kind::NumberAsText)),
    detector("date-as-text", "Date stored as text", |it| in_data::find(it, Kind::DateAsText)),
    detector("near-key", "Key that just fails to match", |it| in_data::find(it, Kind::NearKey)),
    detector("duplicate-key", "Key listed twice under a lookup", |it| {
        in_data::find(it, Kind::DuplicateKey)
    }),
    detector("duplicate-row", "Row entered twice", |it| in_data::find(it, Kind::DuplicateRow)),
    detector("outside-table", "Rows just outside their table", |it| {
        in_data::find(it, Kind::OutsideTable)
    }),
    detector("time-of-day", "Time of day among dates", |it| in_data::find(it, Kind::TimeOfDay)),
    detector("day-month-swapped", "Day and month swapped", |it| {
        in_data::find(it, Kind::DayMonthSwapped)
    }),
    detector("other-unit", "Number in another unit", |it| in_data::find(it, Kind::Scale)),
    detector("odd-sign", "Sign unlike all the others", |it| in_data::find(it, Kind::Sign)),
    detector("wrapped-time", "Hours shown as a time of day", wrapped_time::find),
    detector("approximate-lookup", "Approximate lookup in unsorted data", approximate_lookup::find),
    detector("wrong-function", "Function at odds with its label", wrong_function::find),
    detector("dead-branch", "Branch that can never run", dead_branch::find),
    detector("error-source", "An error starts here", error_source::find),
    detector("failing-check", "The workbook's own check fails", own_checks::failing),
    detector("idle-check", "Check that cannot fail", own_checks::idle),
    detector("stale-values", "Saved values out of date", stale_values::find),
    detector("typed-result", "Result typed in, not calculated", typed_result::find),
    detector("typed-number", "Number typed into a formula", typed_number::find),
    detector("blank-reference", "Reference to a blank cell", blank_reference::find),
    detector("unused-input", "Input that feeds nothing", unused_input::find),
];
