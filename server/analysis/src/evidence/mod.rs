//! What speaks for a diagnosis, and how much.
//!
//! Each hypothesis has a [`Slip`] and some [`Feature`]s. One table of [`Weights`] turns them into
//! the logarithm of its odds, and [`Rivals`] share the belief by those odds.

mod figure;
mod looks;
mod rivals;
mod table;
pub(crate) mod typos;

use std::ops::{Add, Sub};
use std::sync::LazyLock;

pub(crate) use figure::Figure;
pub(crate) use looks::Rewriting;
pub use rivals::{LIKELY, POSSIBLE, Rival, Rivals};
pub use table::{Feature, Slip};

/// How many slips and features there are.
pub const COUNT: usize = Slip::ALL.len() + Feature::ALL.len();

/// What a slip says of one change before anything else is known of it. Adding a number makes it
/// rarer, so `Slip::Reference + 2_f64.ln()` is half as likely as the likeliest wrong reference.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Prior {
    pub slip: Slip,
    pub rarity: f64,
    /// See [`Feature::Digits`].
    pub digits: f64,
}

impl Prior {
    /// Minus the logarithm of its odds, by our estimates.
    pub fn cost(self) -> f64 {
        self.rarity + self.digits - self.slip.estimate()
    }

    /// For a change that brings in a number of so many significant digits, which nothing in the
    /// workbook suggests. There are nine numbers of one digit, and ninety of two.
    pub fn with_digits(self, digits: usize) -> Self {
        Self { digits: 9_f64.ln() + (digits as f64 - 1.0) * 10_f64.ln(), ..self }
    }
}

impl From<Slip> for Prior {
    fn from(slip: Slip) -> Self {
        Self { slip, rarity: 0.0, digits: 0.0 }
    }
}

impl Add<f64> for Prior {
    type Output = Self;

    fn add(self, rarity: f64) -> Self {
        Self { rarity: self.rarity + rarity, ..self }
    }
}

impl Sub<f64> for Prior {
    type Output = Self;

    fn sub(self, rarity: f64) -> Self {
        self + -rarity
    }
}

impl Add<f64> for Slip {
    type Output = Prior;

    fn add(self, rarity: f64) -> Prior {
        Prior::from(self) + rarity
    }
}

/// How much a hypothesis has of each slip and feature, in the order of [`names`].
#[derive(Clone, Debug, PartialEq)]
pub struct Features(pub [f64; COUNT]);

impl Default for Features {
    fn default() -> Self {
        Self([0.0; COUNT])
    }
}

impl From<Prior> for Features {
    fn from(prior: Prior) -> Self {
        let mut features = Self::default();
        features.0[prior.slip as usize] = 1.0;
        features.with(Feature::Rarity, prior.rarity).with(Feature::Digits, prior.digits)
    }
}

impl Features {
    pub fn get(&self, feature: Feature) -> f64 {
        self.0[feature.index()]
    }

    pub fn add(&mut self, feature: Feature, amount: impl Into<f64>) {
        self.0[feature.index()] += amount.into();
    }

    pub fn with(mut self, feature: Feature, amount: impl Into<f64>) -> Self {
        self.add(feature, amount);
        self
    }

    pub fn and(mut self, other: &Self) -> Self {
        self.0.iter_mut().zip(other.0).for_each(|(own, other)| *own += other);
        self
    }

    pub fn mean(all: impl ExactSizeIterator<Item = Self>) -> Self {
        let count = all.len().max(1) as f64;
        Self(all.fold(Self::default(), |sum, each| sum.and(&each)).0.map(|sum| sum / count))
    }

    /// Minus the logarithm of its odds, by our estimates.
    pub fn cost(&self) -> f64 {
        -Weights::estimated().log_odds(self)
    }
}

impl Feature {
    pub const fn index(self) -> usize {
        Slip::ALL.len() + self as usize
    }
}

/// The slips, and then the features.
pub fn names() -> impl Iterator<Item = &'static str> {
    let slips = Slip::ALL.iter().map(|slip| slip.name());
    slips.chain(Feature::ALL.iter().map(|feature| feature.name()))
}

/// In the order of [`names`].
#[derive(Clone, Debug, PartialEq)]
pub struct Weights(pub [f64; COUNT]);

impl Weights {
    pub fn estimated() -> &'static Self {
        static ESTIMATED: LazyLock<Weights> = LazyLock::new(|| {
            Weights(std::array::from_fn(|n| match Slip::ALL.get(n) {
                Some(slip) => slip.estimate(),
                None => Feature::ALL[n - Slip::ALL.len()].estimate(),
            }))
        });
        &ESTIMATED
    }

    /// Those of `weights.txt`, which the `fit` command writes. One that is new has its estimate.
    pub fn fitted() -> &'static Self {
        static FITTED: LazyLock<Weights> = LazyLock::new(|| {
            let mut weights = Weights::estimated().clone();
            for (name, weight) in names().zip(&mut weights.0) {
                let rest = |line: &'static str| line.strip_prefix(name)?.strip_prefix(' ');
                let fitted = include_str!("weights.txt").lines().find_map(rest);
                *weight = fitted.and_then(|text| text.trim().parse().ok()).unwrap_or(*weight);
            }
            weights
        });
        &FITTED
    }

    pub fn log_odds(&self, features: &Features) -> f64 {
        self.0.iter().zip(&features.0).map(|(weight, amount)| weight * amount).sum()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_fitted_table_has_every_weight_once() {
        let lines = include_str!("weights.txt").lines().filter(|line| !line.starts_with('#'));
        let listed: Vec<_> = lines.map(|line| line.split_whitespace().next().unwrap()).collect();
        assert_eq!(listed, names().collect::<Vec<_>>());
    }
}
