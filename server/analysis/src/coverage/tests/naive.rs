//! The definitions of Rothermel et al., followed to the letter on a tiny language of its own:
//! conditionals are hoisted by rewriting, and associations are listed one by one.

use std::collections::BTreeSet;

use proptest::prelude::*;

use super::{Bench, seeded};
use crate::graph::Sharing;

/// Cell n is A(n+1). The first three are inputs.
const INPUTS: usize = 3;

#[derive(Clone, Debug)]
enum Expr {
    Constant(i64),
    Cell(usize),
    Sum(usize, usize),
    Minus(Box<[Expr; 2]>),
    /// If the first is positive.
    If(Box<[Expr; 3]>),
}

/// A node of a formula graph, by the turns that lead to it.
type Place = Vec<bool>;

/// The defining cell and node, whether the use is a predicate's edge, and that edge or node.
type Association = (usize, Place, bool, Place);

impl Expr {
    fn text(&self) -> String {
        match self {
            Self::Constant(number) => number.to_string(),
            Self::Cell(n) => format!("A{}", n + 1),
            Self::Sum(from, to) => format!("SUM(A{}:$A{})", from + 1, to + 1),
            Self::Minus(e) => format!("({}-{})", e[0].text(), e[1].text()),
            Self::If(e) => format!("IF({}>0,{},{})", e[0].text(), e[1].text(), e[2].text()),
        }
    }

    /// The same function, with conditionals only at the top and in each other's arms.
    fn hoisted(&self) -> Self {
        match self {
            Self::Minus(e) => e[0].hoisted().at_leaves(&|left| {
                e[1].hoisted().at_leaves(&|right| Self::Minus([left.clone(), right.clone()].into()))
            }),
            Self::If(e) => e[0]
                .hoisted()
                .at_leaves(&|test| Self::If([test.clone(), e[1].hoisted(), e[2].hoisted()].into())),
            plain => plain.clone(),
        }
    }

    fn at_leaves(&self, replace: &dyn Fn(&Self) -> Self) -> Self {
        match self {
            Self::If(e) => {
                Self::If([e[0].clone(), e[1].at_leaves(replace), e[2].at_leaves(replace)].into())
            }
            leaf => replace(leaf),
        }
    }

    fn cells(&self) -> Vec<usize> {
        match self {
            Self::Cell(n) => vec![*n],
            Self::Sum(from, to) => (*from.min(to)..=*from.max(to)).collect(),
            Self::Minus(e) => e.iter().flat_map(Self::cells).collect(),
            Self::Constant(_) | Self::If(_) => Vec::new(),
        }
    }

    /// Each computation node and each edge out of a predicate, with the cells that it uses.
    fn uses(&self, place: Place) -> Vec<(bool, Place, Vec<usize>)> {
        let Self::If(e) = self else { return vec![(false, place, self.cells())] };
        let arm = |turn: bool, arm: &Self| {
            let edge = [&place[..], &[turn]].concat();
            [vec![(true, edge.clone(), e[0].cells())], arm.uses(edge)].concat()
        };
        [arm(true, &e[1]), arm(false, &e[2])].concat()
    }

    fn definitions(&self) -> Vec<Place> {
        self.uses(Vec::new()).into_iter().filter(|node| !node.0).map(|node| node.1).collect()
    }

    fn run(&self, values: &[i64], trace: &mut Place) -> i64 {
        match self {
            Self::Constant(number) => *number,
            Self::Cell(_) | Self::Sum(..) => self.cells().iter().map(|&n| values[n]).sum(),
            Self::Minus(e) => e[0].run(values, trace) - e[1].run(values, trace),
            Self::If(e) => {
                let turn = e[0].run(values, trace) > 0;
                trace.push(turn);
                e[if turn { 1 } else { 2 }].run(values, trace)
            }
        }
    }
}

fn associations(sheet: &[Expr], user: usize) -> BTreeSet<Association> {
    let mut all = BTreeSet::new();
    for (is_edge, place, cells) in sheet[user].uses(Vec::new()) {
        for cell in cells {
            all.extend(
                sheet[cell].definitions().into_iter().map(|d| (cell, d, is_edge, place.clone())),
            );
        }
    }
    all
}

/// `None` stands for the one item of a formula without references.
fn validate(
    sheet: &[Expr],
    traces: &[Place],
    user: usize,
    exercised: &mut [BTreeSet<Option<Association>>],
) {
    let all = associations(sheet, user);
    exercised[user].extend(all.is_empty().then_some(None));
    for association in all {
        let (cell, definition, _, place) = &association;
        if traces[*cell] == *definition && traces[user].starts_with(place) {
            validate(sheet, traces, *cell, exercised);
            exercised[user].insert(Some(association));
        }
    }
}

fn formula(earlier: usize) -> impl Strategy<Value = Expr> {
    let leaf = prop_oneof![
        1 => (0..4i64).prop_map(Expr::Constant),
        4 => (0..earlier).prop_map(Expr::Cell),
        1 => (0..earlier, 0..earlier).prop_map(|(from, to)| Expr::Sum(from, to)),
    ];
    let tree = leaf.prop_recursive(3, 12, 3, |inner| {
        prop_oneof![
            prop::array::uniform2(inner.clone()).prop_map(|e| Expr::Minus(e.into())),
            prop::array::uniform3(inner).prop_map(|e| Expr::If(e.into())),
        ]
    });
    tree.prop_filter("within the limit on paths", |e| e.hoisted().definitions().len() <= 32)
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn per_cell_counts_are_those_of_the_definitions(
        formulas in (INPUTS..INPUTS + 4).map(formula).collect::<Vec<_>>(),
        ticks in prop::collection::vec((prop::array::uniform3(-3..4i64), INPUTS..INPUTS + 4), 0..5),
    ) {
        let lines = formulas.iter().enumerate().map(|(n, e)| format!("\nA{}: ={}", INPUTS + n + 1, e.text()));
        let mut bench = Bench::new(&format!("A1:A3: 1{}", lines.collect::<String>()), Sharing::PerCell);
        let mut sheet = vec![Expr::Constant(1); INPUTS];
        sheet.extend(formulas.iter().map(Expr::hoisted));
        let mut exercised = vec![BTreeSet::new(); sheet.len()];
        for (inputs, cell) in ticks {
            let (mut values, mut traces) = (inputs.to_vec(), vec![Place::new(); sheet.len()]);
            for n in INPUTS..sheet.len() {
                values.push(sheet[n].run(&values, &mut traces[n]));
            }
            validate(&sheet, &traces, cell, &mut exercised);
            let [a, b, c] = inputs.map(|value| value.to_string());
            bench.tick(&format!("A{}", cell + 1), &[("A1", &a), ("A2", &b), ("A3", &c)]);
        }
        for (n, exercised) in exercised.iter().enumerate().skip(INPUTS) {
            let expected = (exercised.len() as u64, associations(&sheet, n).len().max(1) as u64);
            prop_assert_eq!(bench.score(&format!("A{}", n + 1)), expected);
        }
    }
}
