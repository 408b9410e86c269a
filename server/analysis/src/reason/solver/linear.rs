//! Linear expressions over the solver's variables.

use std::hash::{Hash, Hasher};
use std::ops::{Add, Mul, Neg, Sub};

pub type Var = usize;

/// A sum this small beside its terms is what binary fractions left of zero.
const DUST: f64 = 1e-14;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Linear {
    /// Sorted by variable, with no factor of zero.
    pub terms: Vec<(Var, f64)>,
    pub constant: f64,
}

impl Linear {
    pub fn of(var: Var) -> Self {
        Self { terms: vec![(var, 1.0)], constant: 0.0 }
    }

    pub fn as_constant(&self) -> Option<f64> {
        self.terms.is_empty().then_some(self.constant)
    }

    pub fn is_finite(&self) -> bool {
        self.constant.is_finite() && self.terms.iter().all(|(_, factor)| factor.is_finite())
    }

    pub fn value(&self, value_of: impl Fn(Var) -> f64) -> f64 {
        self.terms.iter().fold(self.constant, |sum, &(var, factor)| sum + factor * value_of(var))
    }

    /// The value, or zero if it is no further from that than the simplex method's errors.
    pub fn rounded_value(&self, value_of: impl Fn(Var) -> f64) -> f64 {
        let (mut sum, mut size) = (self.constant, self.constant.abs());
        for &(var, factor) in &self.terms {
            let part = factor * value_of(var);
            (sum, size) = (sum + part, size + part.abs());
        }
        if sum.abs() <= 1e-12 * size + 1e-11 { 0.0 } else { sum }
    }
}

pub fn sum_without_dust(a: f64, b: f64) -> f64 {
    if (a + b).abs() < DUST * a.abs() { 0.0 } else { a + b }
}

impl From<f64> for Linear {
    fn from(constant: f64) -> Self {
        Self { terms: Vec::new(), constant }
    }
}

impl Add for Linear {
    type Output = Self;

    fn add(mut self, other: Self) -> Self {
        for (var, factor) in other.terms {
            match self.terms.binary_search_by_key(&var, |&(own, _)| own) {
                Ok(at) => self.terms[at].1 = sum_without_dust(self.terms[at].1, factor),
                Err(at) => self.terms.insert(at, (var, factor)),
            }
        }
        self.terms.retain(|&(_, factor)| factor != 0.0);
        self.constant = sum_without_dust(self.constant, other.constant);
        self
    }
}

impl Mul<f64> for Linear {
    type Output = Self;

    fn mul(mut self, by: f64) -> Self {
        self.terms.iter_mut().for_each(|(_, factor)| *factor *= by);
        self.terms.retain(|&(_, factor)| factor != 0.0);
        self.constant *= by;
        self
    }
}

impl Neg for Linear {
    type Output = Self;

    fn neg(self) -> Self {
        self * -1.0
    }
}

impl Sub for Linear {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        self + -other
    }
}

// One that holds a NaN equals nothing, which only costs sharing.
impl Eq for Linear {}

impl Hash for Linear {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.terms.iter().for_each(|&(var, factor)| (var, factor.to_bits()).hash(state));
        (self.constant + 0.0).to_bits().hash(state);
    }
}
