//! The conventions by which finance counts days and years.

use crossfoot_workbook::ErrorKind;
use crossfoot_workbook::calendar::{Date, days_in_month};

use super::support::{Args, Fallible};
use crate::{Context, Operand};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Basis {
    American360,
    Actual,
    Actual360,
    Actual365,
    European360,
}

impl Basis {
    /// The basis that an optional argument names by its number.
    pub fn at(cx: &dyn Context, args: &[Operand], index: usize) -> Fallible<Self> {
        use Basis::{Actual, Actual360, Actual365, American360, European360};
        let number = args.optional_strict_number(cx, index, 0.0)?;
        let all = [American360, Actual, Actual360, Actual365, European360];
        all.get(number as usize).copied().filter(|_| number >= 0.0).ok_or(ErrorKind::Num)
    }

    pub fn days(self, start: Date, end: Date) -> f64 {
        match self {
            Self::American360 => {
                let both_end_months = (ends_february(start) && ends_february(end))
                    || (start.day >= 30 && end.day == 31);
                let last = if both_end_months { 30 } else { end.day };
                thirty_a_month(start, day_of_thirty(start), end, last)
            }
            Self::European360 => thirty_a_month(start, start.day.min(30), end, end.day.min(30)),
            _ => (end.day_number() - start.day_number()) as f64,
        }
    }

    /// The American count between two coupon dates, in which any month's end is its 30th.
    pub fn days_between_month_ends(start: Date, end: Date) -> f64 {
        thirty_a_month(start, day_of_thirty(start), end, day_of_thirty(end))
    }

    /// The length of a year, for the time from `start` to `end`.
    pub fn year_length(self, start: Date, end: Date) -> f64 {
        match self {
            Self::Actual => actual_year_length(start, end),
            Self::Actual365 => 365.0,
            _ => 360.0,
        }
    }

    pub fn years(self, start: Date, end: Date) -> f64 {
        self.days(start, end) / self.year_length(start, end)
    }
}

/// The American count as DAYS360 has it, which differs from the basis around February's end.
pub fn days_360(start: Date, end: Date) -> f64 {
    let first = day_of_thirty(start);
    thirty_a_month(start, first, end, if first == 30 { end.day.min(30) } else { end.day })
}

/// The day of the month, where every month ends on its 30th.
fn day_of_thirty(date: Date) -> i32 {
    if ends_february(date) { 30 } else { date.day.min(30) }
}

fn ends_february(date: Date) -> bool {
    date.month == 2 && date.ends_month()
}

fn thirty_a_month(start: Date, first_day: i32, end: Date, last_day: i32) -> f64 {
    f64::from((end.year - start.year) * 360 + (end.month - start.month) * 30 + last_day - first_day)
}

/// Up to a year apart, a leap day decides; further apart, it is the mean of the years touched.
fn actual_year_length(start: Date, end: Date) -> f64 {
    if start.year != end.year && end <= (Date { year: start.year + 1, ..start }) {
        let has_leap_day = |year| {
            days_in_month(year, 2) == 29
                && (start..=end).contains(&Date { year, month: 2, day: 29 })
        };
        return 365.0 + f64::from(has_leap_day(start.year) || has_leap_day(end.year));
    }
    let new_year = |year| Date { year, month: 1, day: 1 }.day_number();
    (new_year(end.year + 1) - new_year(start.year)) as f64 / f64::from(end.year + 1 - start.year)
}
