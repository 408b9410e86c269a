//! Mutants as edits, for experiments that open each as a workbook of its own.

use crossfoot_calc::Model;
use crossfoot_formula::shift;
use crossfoot_workbook::{Cell, Content, Value};

use super::{Effect, Operator, is_equivalent, seed};
use crate::graph::{Graph, Sharing};
use crate::reason::Reasoner;

#[derive(Clone, Debug, PartialEq)]
pub struct Mutant {
    pub operator: Operator,
    /// Never empty.
    pub edits: Vec<(Cell, Content)>,
    /// Proved to change no value, whatever the inputs are.
    pub is_equivalent: bool,
}

/// Every first-order mutant. Each mistyped input is one of its own.
pub fn mutants(model: &Model, sharing: Sharing) -> Vec<Mutant> {
    let (graph, mut reasoner, mut all) =
        (Graph::new(model, sharing), Reasoner::new(model, &[]), Vec::new());
    for (operator, fault) in seed(model, &graph, graph.regions().map(|(id, _)| id), |_| true) {
        if let Effect::Mistyped(typos) = &fault.effect {
            let edits =
                typos.iter().map(|(cell, typo)| vec![(*cell, Content::Value(typo.clone()))]);
            all.extend(edits.map(|edits| Mutant { operator, edits, is_equivalent: false }));
            continue;
        }
        let text = fault.text(model);
        let content = |copy| match fault.effect {
            Effect::Edited(_) => Content::Formula(shift(&text, fault.block.first.offset_to(copy))),
            Effect::Frozen => Content::Value(model.value(copy).cloned().unwrap_or_default()),
            _ => Content::Value(Value::Blank),
        };
        let edits = fault.block.copies.iter().map(|&copy| (copy, content(copy))).collect();
        all.push(Mutant { operator, edits, is_equivalent: is_equivalent(&mut reasoner, &fault) });
    }
    all
}
