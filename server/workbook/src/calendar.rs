//! Excel's calendar, in which 1900 is a leap year and has a day zero.

use std::sync::LazyLock;
use std::time::{SystemTime, UNIX_EPOCH};

use crate::{DateSystem, ErrorKind};

pub const SECONDS_A_DAY: f64 = 86_400.0;

/// Day numbers of the 1900 system.
const FIRST_OF_1904: i64 = 1462;
const FIRST_OF_1970: i64 = 25_569;
const LAST_DAY: i64 = 2_958_465;

pub const MONTH_NAMES: [&str; 12] = [
    "January",
    "February",
    "March",
    "April",
    "May",
    "June",
    "July",
    "August",
    "September",
    "October",
    "November",
    "December",
];

const DAYS_BEFORE_MONTH: [i64; 12] = [0, 31, 59, 90, 120, 151, 181, 212, 243, 273, 304, 334];

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Date {
    pub year: i32,
    pub month: i32,
    pub day: i32,
}

impl Date {
    /// `#NUM!` for a serial number outside the calendar.
    pub fn of(serial: f64, dates: DateSystem) -> Result<Self, ErrorKind> {
        if serial < 0.0 || serial >= (LAST_DAY + 1 - origin(dates)) as f64 {
            return Err(ErrorKind::Num);
        }
        Ok(Self::of_day_number(serial as i64 + origin(dates)))
    }

    pub fn of_day_number(number: i64) -> Self {
        let before = |year, month| Self { year, month, day: 0 }.day_number();
        let mut year = 1901 + (number as f64 / 365.2425) as i32;
        while year > 1900 && before(year, 1) >= number {
            year -= 1;
        }
        let month = (2..=12).rev().find(|&month| before(year, month) < number).unwrap_or(1);
        Self { year, month, day: (number - before(year, month)) as i32 }
    }

    /// The serial number in the 1900 system. Months and days out of range carry over.
    pub fn day_number(self) -> i64 {
        let months = i64::from(self.year) * 12 + i64::from(self.month) - 1;
        let (year, month) = (months.div_euclid(12), months.rem_euclid(12));
        let leaps_to = |year: i64| year / 4 - year / 100 + year / 400 + i64::from(year >= 1900);
        let leap_days = leaps_to(if month < 2 { year - 1 } else { year }) - leaps_to(1899);
        (year - 1900) * 365 + leap_days + DAYS_BEFORE_MONTH[month as usize] + i64::from(self.day)
    }

    /// The same day of another month, or that month's last if it is shorter.
    pub fn months_later(self, months: i32) -> Self {
        let months = self.year * 12 + self.month - 1 + months;
        let (year, month) = (months.div_euclid(12), months.rem_euclid(12) + 1);
        Self { year, month, day: self.day.min(days_in_month(year, month)) }
    }

    pub fn ends_month(self) -> bool {
        self.day == days_in_month(self.year, self.month)
    }

    /// `#NUM!` for a date outside the calendar.
    pub fn serial(self, dates: DateSystem) -> Result<f64, ErrorKind> {
        let number = self.day_number();
        let within = (origin(dates)..=LAST_DAY).contains(&number);
        within.then_some((number - origin(dates)) as f64).ok_or(ErrorKind::Num)
    }
}

/// The day number of a system's serial number zero.
pub const fn origin(dates: DateSystem) -> i64 {
    match dates {
        DateSystem::From1900 => 0,
        DateSystem::From1904 => FIRST_OF_1904,
    }
}

/// From 0 for Monday.
pub fn day_of_week(day_number: i64) -> i64 {
    (day_number + 5).rem_euclid(7)
}

pub fn days_in_month(year: i32, month: i32) -> i32 {
    let start = |month| Date { year, month, day: 1 }.day_number();
    (start(month + 1) - start(month)) as i32
}

/// The year that Excel assumes for a date written without one.
pub fn this_year() -> i32 {
    static YEAR: LazyLock<i32> = LazyLock::new(|| {
        let seconds = SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default().as_secs();
        Date::of_day_number(FIRST_OF_1970 + (seconds / 86_400) as i64).year
    });
    *YEAR
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn day_numbers_and_dates_correspond() {
        for (number, year, month, day) in [
            (0, 1900, 1, 0),
            (60, 1900, 2, 29),
            (61, 1900, 3, 1),
            (FIRST_OF_1904, 1904, 1, 1),
            (36_585, 2000, 2, 29),
            (LAST_DAY, 9999, 12, 31),
        ] {
            assert_eq!(Date::of_day_number(number), Date { year, month, day });
        }
        for number in (0..LAST_DAY).step_by(97) {
            assert_eq!(Date::of_day_number(number).day_number(), number);
        }
    }
}
