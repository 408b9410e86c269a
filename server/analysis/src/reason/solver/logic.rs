//! Propositions over flags and linear inequalities.
//!
//! Every variable and flag has an origin, its value on the present inputs, and a cost of leaving
//! it. The search starts there, so its solutions change little.

use std::ops::Not;

use crossfoot_formula::BinaryOp;
use rustc_hash::FxHashMap;

use super::derived::{Derived, NONLINEAR_COST};
use super::linear::{Linear, Var, sum_without_dust};

const UNBOUNDED: (f64, f64) = (f64::NEG_INFINITY, f64::INFINITY);

/// A node, or its negation.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Prop(u32);

impl Prop {
    pub const TRUE: Self = Self(0);
    pub const FALSE: Self = Self(1);

    pub(super) fn node(self) -> usize {
        self.0 as usize / 2
    }

    pub(super) fn is_negated(self) -> bool {
        self.0 & 1 == 1
    }

    pub fn negated_if(self, condition: bool) -> Self {
        Self(self.0 ^ u32::from(condition))
    }
}

impl Not for Prop {
    type Output = Self;

    fn not(self) -> Self {
        self.negated_if(true)
    }
}

impl From<bool> for Prop {
    fn from(truth: bool) -> Self {
        Self::FALSE.negated_if(truth)
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum Node {
    /// An index of [`Logic::flag_costs`].
    Flag(usize),
    AtMostZero(Linear),
    All(Vec<Prop>),
}

#[derive(Clone, Copy, Debug)]
pub struct Variable {
    pub origin: f64,
    /// Of a move by its own size.
    pub cost: f64,
    /// By how much it likes to clear a strict bound.
    pub step: f64,
    pub is_integer: bool,
    /// Bounds that hold whatever the inputs are.
    pub range: (f64, f64),
}

impl Variable {
    pub fn at(origin: f64, cost: f64) -> Self {
        let origin = if origin.is_finite() { origin } else { 0.0 };
        Self { origin, cost, step: 1.0, is_integer: false, range: UNBOUNDED }
    }
}

/// All that decides whether some demands can be met. Copies of a formula tend to share one.
#[derive(PartialEq, Eq, Hash)]
pub struct Outline {
    nodes: Vec<Node>,
    facts: Vec<Prop>,
    demands: Vec<Prop>,
    integers: Vec<bool>,
}

pub struct Logic {
    /// Parts before wholes.
    pub(super) nodes: Vec<Node>,
    pub(super) variables: Vec<Variable>,
    pub(super) flag_costs: Vec<f32>,
    /// What holds for any inputs.
    pub(super) facts: Vec<Prop>,
    pub(super) at_origin: Vec<bool>,
    ids: FxHashMap<Node, Prop>,
    pub(super) derived: Derived,
}

impl Logic {
    pub fn new() -> Self {
        let (nodes, variables, flag_costs, facts, at_origin, ids, derived) = Default::default();
        let mut logic = Self { nodes, variables, flag_costs, facts, at_origin, ids, derived };
        logic.node(Node::All(Vec::new()), true);
        logic
    }

    pub fn size(&self) -> usize {
        self.nodes.len()
    }

    pub fn outline(&self, demands: &[Prop]) -> Outline {
        let integers = self.variables.iter().map(|variable| variable.is_integer).collect();
        Outline {
            nodes: self.nodes.clone(),
            facts: self.facts.clone(),
            demands: demands.to_vec(),
            integers,
        }
    }

    fn node(&mut self, node: Node, at_origin: bool) -> Prop {
        *self.ids.entry(node).or_insert_with_key(|node| {
            self.nodes.push(node.clone());
            self.at_origin.push(at_origin);
            Prop(2 * (self.nodes.len() as u32 - 1))
        })
    }

    pub fn holds_at_origin(&self, prop: Prop) -> bool {
        self.at_origin[prop.node()] != prop.is_negated()
    }

    pub fn origin(&self, linear: &Linear) -> f64 {
        linear.value(|var| self.variables[var].origin)
    }

    pub fn flag(&mut self, origin: bool, cost: f32) -> Prop {
        self.flag_costs.push(cost);
        self.node(Node::Flag(self.flag_costs.len() - 1), origin)
    }

    pub fn variable(&mut self, variable: Variable) -> Linear {
        self.variables.push(variable);
        self.state_range(self.variables.len() - 1);
        Linear::of(self.variables.len() - 1)
    }

    pub(super) fn state_range(&mut self, var: Var) {
        // While the bounds are known, inequalities that repeat them are folded away.
        let (low, high) = std::mem::replace(&mut self.variables[var].range, UNBOUNDED);
        for (op, bound) in [(BinaryOp::GreaterOrEqual, low), (BinaryOp::LessOrEqual, high)] {
            if bound.is_finite() {
                let within = self.compare(op, &Linear::of(var), &bound.into());
                self.state(within);
            }
        }
        self.variables[var].range = (low, high);
    }

    /// The nodes that these are made of, parts first.
    pub(super) fn nodes_under(&self, roots: &[Prop]) -> Vec<usize> {
        let mut is_used = vec![false; self.size()];
        roots.iter().for_each(|root| is_used[root.node()] = true);
        for (index, node) in self.nodes.iter().enumerate().rev() {
            if let (true, Node::All(parts)) = (is_used[index], node) {
                parts.iter().for_each(|part| is_used[part.node()] = true);
            }
        }
        (0..self.size()).filter(|&index| is_used[index]).collect()
    }

    /// Adds something that holds for any inputs.
    pub fn state(&mut self, fact: Prop) {
        self.facts.extend((fact != Prop::TRUE).then_some(fact));
    }

    pub fn state_if(&mut self, condition: Prop, fact: Prop) {
        let implication = self.any([!condition, fact]);
        self.state(implication);
    }

    pub fn all(&mut self, parts: impl IntoIterator<Item = Prop>) -> Prop {
        let mut parts: Vec<Prop> = parts.into_iter().filter(|&part| part != Prop::TRUE).collect();
        parts.sort_unstable();
        parts.dedup();
        let clashes = parts.windows(2).any(|pair| pair[0] == !pair[1]);
        match parts[..] {
            [Prop::FALSE, ..] => Prop::FALSE,
            _ if clashes => Prop::FALSE,
            [only] => only,
            _ => {
                let at_origin = parts.iter().all(|&part| self.holds_at_origin(part));
                self.node(Node::All(parts), at_origin)
            }
        }
    }

    pub fn any(&mut self, parts: impl IntoIterator<Item = Prop>) -> Prop {
        !self.all(parts.into_iter().map(Prop::not))
    }

    /// `then` where `condition` holds, and `otherwise` where it does not.
    pub fn either(&mut self, condition: Prop, then: Prop, otherwise: Prop) -> Prop {
        if then == otherwise {
            return then;
        }
        // Where one side is settled, the other need not hang on the condition.
        let cases = match (then, otherwise) {
            (Prop::TRUE, _) => [condition, otherwise],
            (_, Prop::TRUE) => [!condition, then],
            _ => [self.all([condition, then]), self.all([!condition, otherwise])],
        };
        self.any(cases)
    }

    pub fn differ(&mut self, a: Prop, b: Prop) -> Prop {
        if a == b { Prop::FALSE } else { self.either(a, !b, b) }
    }

    pub(super) fn range(&self, linear: &Linear) -> (f64, f64) {
        linear.terms.iter().fold((linear.constant, linear.constant), |sum, &(var, factor)| {
            let (low, high) = self.variables[var].range;
            let (a, b) = (low * factor, high * factor);
            (sum_without_dust(sum.0, a.min(b)), sum_without_dust(sum.1, a.max(b)))
        })
    }

    pub(super) fn at_most_zero(&mut self, linear: Linear) -> Prop {
        if !linear.is_finite() {
            return self.flag(false, NONLINEAR_COST);
        }
        let (low, high) = self.range(&linear);
        let Some(&(_, first)) = linear.terms.first().filter(|_| low <= 0.0 && high > 0.0) else {
            return (high <= 0.0).into();
        };
        if let Some(cases) = self.by_cases(&linear) {
            return cases;
        }
        let scaled = linear * first.abs().recip();
        let at_origin = scaled.rounded_value(|var| self.variables[var].origin) <= 0.0;
        self.node(Node::AtMostZero(scaled), at_origin)
    }

    pub fn compare(&mut self, op: BinaryOp, a: &Linear, b: &Linear) -> Prop {
        let gap = a.clone() - b.clone();
        match op {
            BinaryOp::LessOrEqual => self.at_most_zero(gap),
            BinaryOp::Greater => !self.at_most_zero(gap),
            BinaryOp::GreaterOrEqual => self.at_most_zero(-gap),
            BinaryOp::Less => !self.at_most_zero(-gap),
            _ => {
                let sides = [self.at_most_zero(gap.clone()), self.at_most_zero(-gap)];
                self.all(sides).negated_if(op == BinaryOp::NotEqual)
            }
        }
    }

    pub fn equal(&mut self, a: &Linear, b: &Linear) -> Prop {
        self.compare(BinaryOp::Equal, a, b)
    }

    pub fn is_zero(&mut self, linear: &Linear) -> Prop {
        self.equal(linear, &Linear::default())
    }
}
