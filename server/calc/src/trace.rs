//! What one evaluation of one formula did.

use crossfoot_formula::Span;
use crossfoot_workbook::{Area, Value};

use crate::{Node, NodeId, Operand};

/// A LAMBDA over a long range evaluates its parts without end; the first ones tell the story.
const MAX_STEPS: usize = 20_000;
/// How many of the latest references are searched for a repeat.
const RECENT_REFERENCES: usize = 64;

#[derive(Clone, Debug, Default)]
pub struct Trace {
    /// `None` if the result is unknown.
    pub value: Option<Value>,
    /// Each choice that was made and its outcome, sorted. A test on an array can have several.
    pub decisions: Vec<(NodeId, usize)>,
    /// The references that were evaluated, and what they stood for.
    pub references: Vec<(NodeId, Area)>,
    /// The cells that made the result. For a lookup these are the ones that decided it.
    pub reads: Vec<Area>,
    /// Ranges that were searched, of which only the part in `reads` made the result.
    pub searched: Vec<Area>,
    /// Every part's value, parts before wholes; only from [`crate::Evaluator::steps`].
    pub steps: Vec<Step>,
    pub(crate) keeps_steps: bool,
    /// Where in `reads` the running function began.
    pub(crate) call_start: usize,
}

#[derive(Clone, Debug)]
pub struct Step {
    pub node: NodeId,
    pub span: Span,
    /// References are not read yet; [`crate::View::value_of`] does that.
    pub value: Operand,
}

impl Trace {
    /// The value of the part at `span`, if it was evaluated.
    pub fn step_at(&self, span: Span) -> Option<&Operand> {
        self.steps.iter().rfind(|step| step.span == span).map(|step| &step.value)
    }

    pub(crate) fn restart(&mut self, keeps_steps: bool) {
        self.decisions.clear();
        self.references.clear();
        self.reads.clear();
        self.searched.clear();
        self.steps.clear();
        (self.keeps_steps, self.call_start) = (keeps_steps, 0);
    }

    pub(crate) fn decide(&mut self, node: NodeId, outcome: usize) {
        if let Err(place) = self.decisions.binary_search(&(node, outcome)) {
            self.decisions.insert(place, (node, outcome));
        }
    }

    pub(crate) fn refer(&mut self, node: NodeId, area: Area) {
        if !self.references.iter().rev().take(RECENT_REFERENCES).any(|&seen| seen == (node, area)) {
            self.references.push((node, area));
        }
    }

    pub(crate) fn step(&mut self, node: &Node, value: &Operand) {
        if self.keeps_steps && self.steps.len() < MAX_STEPS {
            self.steps.push(Step { node: node.id, span: node.span, value: value.clone() });
        }
    }

    pub(crate) fn narrow(&mut self, searched: Area, decisive: &[Area]) {
        let during_call = self.reads.split_off(self.call_start.min(self.reads.len()));
        let elsewhere =
            during_call.into_iter().filter(|&read| searched.intersection(read) != Some(read));
        // What is decisive moves before the mark, where a second search cannot take it away.
        self.reads.extend_from_slice(decisive);
        self.call_start = self.reads.len();
        self.reads.extend(elsewhere);
        if !self.searched.contains(&searched) {
            self.searched.push(searched);
        }
    }
}
