//! How many items are tested.

use std::iter::Sum;
use std::ops::{Add, Sub};

/// An observed item counts as observed, even if it is also waived or infeasible. One that is only
/// exercised is still open.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum State {
    Open,
    Waived,
    Infeasible,
    Observed,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Counts {
    /// Includes the others.
    pub total: u64,
    /// Those that ran in a passing test, as the paper counts them.
    pub exercised: u64,
    /// Those of them where another value would have made the test fail.
    pub observed: u64,
    pub infeasible: u64,
    pub waived: u64,
}

impl Counts {
    /// The items that tests are expected to exercise.
    pub const fn owed(self) -> u64 {
        self.total - self.infeasible - self.waived
    }

    pub const fn open(self) -> u64 {
        self.owed() - self.observed
    }

    /// From 0 to 1. It is 0 until something is observed, however much is waived or infeasible.
    pub fn testedness(self) -> f64 {
        if self.observed == 0 { 0.0 } else { self.observed as f64 / self.owed() as f64 }
    }

    /// 0 only when nothing is observed, and 100 only when nothing is open.
    pub fn percent(self) -> u8 {
        match (self.observed, self.open()) {
            (0, _) => 0,
            (_, 0) => 100,
            _ => (self.observed * 100 / self.owed()).clamp(1, 99) as u8,
        }
    }

    fn zip(self, other: Self, join: fn(u64, u64) -> u64) -> Self {
        Self {
            total: join(self.total, other.total),
            exercised: join(self.exercised, other.exercised),
            observed: join(self.observed, other.observed),
            infeasible: join(self.infeasible, other.infeasible),
            waived: join(self.waived, other.waived),
        }
    }
}

impl From<State> for Counts {
    fn from(state: State) -> Self {
        let is = |other| u64::from(state == other);
        Self {
            total: 1,
            exercised: is(State::Observed),
            observed: is(State::Observed),
            infeasible: is(State::Infeasible),
            waived: is(State::Waived),
        }
    }
}

impl Add for Counts {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        self.zip(other, u64::add)
    }
}

impl Sub for Counts {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        self.zip(other, u64::sub)
    }
}

impl Sum for Counts {
    fn sum<I: Iterator<Item = Self>>(all: I) -> Self {
        all.fold(Self::default(), Self::add)
    }
}
