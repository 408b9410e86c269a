//! Expressions over cells, stored once each so that equal ones have equal ids.

use std::ops::Index;

use crossfoot_formula::{BinaryOp, UnaryOp};
use crossfoot_workbook::{Area, Cell, Value};
use rustc_hash::FxHashMap;

use crate::ChoiceKind;
use crate::functions::{self, Param};

/// Functions that take whole ranges and still give one value.
const REDUCERS: &str = "AND AVERAGE AVERAGEIF AVERAGEIFS COLUMNS COUNT COUNTA COUNTBLANK COUNTIF \
    COUNTIFS HLOOKUP MATCH MAX MAXIFS MEDIAN MIN MINIFS OR PRODUCT RANK ROWS SINGLE STDEV SUM \
    SUMIF SUMIFS SUMPRODUCT VLOOKUP XOR";

/// Functions that make an array out of single values.
const SPREADERS: [&str; 4] = ["MUNIT", "RANDARRAY", "SEQUENCE", "TEXTSPLIT"];

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct TermId(u32);

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Term {
    Value(Value),
    /// An argument left out.
    Missing,
    /// So many columns of constants, in reading order.
    Array(u32, Box<[Value]>),
    /// Whatever the cell holds, be it an input or a formula.
    Cell(Cell),
    Range(Area),
    Unary(UnaryOp, TermId),
    Binary(BinaryOp, TermId, TermId),
    /// `site` is zero if the arguments alone decide the result. Otherwise it tells apart calls
    /// that look alike, such as two of RAND.
    Call {
        name: &'static str,
        args: Box<[TermId]>,
        site: u32,
    },
    Choice {
        kind: ChoiceKind,
        test: TermId,
        arms: Box<[TermId]>,
    },
    /// A value that only concrete evaluation can give, unlike any other.
    Unknown(u32),
}

impl Term {
    /// The direct parts, left to right.
    pub fn parts(&self) -> Vec<TermId> {
        match self {
            Self::Unary(_, operand) => vec![*operand],
            Self::Binary(_, left, right) => vec![*left, *right],
            Self::Call { args, .. } => args.to_vec(),
            Self::Choice { test, arms, .. } => [&[*test], &**arms].concat(),
            _ => Vec::new(),
        }
    }

    /// The same term with each direct part passed through `change`.
    pub fn with_parts(mut self, mut change: impl FnMut(TermId) -> TermId) -> Self {
        let parts: Vec<&mut TermId> = match &mut self {
            Self::Unary(_, operand) => vec![operand],
            Self::Binary(_, left, right) => vec![left, right],
            Self::Call { args, .. } => args.iter_mut().collect(),
            Self::Choice { test, arms, .. } => std::iter::once(test).chain(arms).collect(),
            _ => Vec::new(),
        };
        parts.into_iter().for_each(|part| *part = change(*part));
        self
    }
}

#[derive(Clone, Debug)]
struct Entry {
    term: Term,
    may_be_array: bool,
    is_constant: bool,
}

#[derive(Clone, Debug, Default)]
pub struct Terms {
    entries: Vec<Entry>,
    ids: FxHashMap<Term, TermId>,
    sites: u32,
}

impl Terms {
    pub fn add(&mut self, term: Term) -> TermId {
        if let Some(&id) = self.ids.get(&term) {
            return id;
        }
        let varies = matches!(
            term,
            Term::Cell(_) | Term::Range(_) | Term::Unknown(_) | Term::Call { site: 1.., .. }
        );
        let is_constant = !varies && term.parts().iter().all(|&part| self.is_constant(part));
        let id = TermId(self.entries.len() as u32);
        let may_be_array = self.spreads(&term);
        self.entries.push(Entry { term: term.clone(), may_be_array, is_constant });
        self.ids.insert(term, id);
        id
    }

    pub fn value(&mut self, value: impl Into<Value>) -> TermId {
        self.add(Term::Value(value.into()))
    }

    /// `false` only if the term surely stands for one value.
    pub fn may_be_array(&self, id: TermId) -> bool {
        self.entries[id.0 as usize].may_be_array
    }

    /// Whether it has the same value whatever the workbook holds.
    pub fn is_constant(&self, id: TermId) -> bool {
        self.entries[id.0 as usize].is_constant
    }

    pub(super) fn new_site(&mut self) -> u32 {
        self.sites += 1;
        self.sites
    }

    fn spreads(&self, term: &Term) -> bool {
        match term {
            Term::Array(..) | Term::Range(_) | Term::Unknown(_) => true,
            Term::Unary(UnaryOp::Spill, _) => true,
            Term::Binary(op, ..) if op.joins_references() => true,
            Term::Call { name, args, .. } => {
                let Some(function) = functions::find(name) else { return false };
                let reduces = REDUCERS.split(' ').any(|reducer| reducer == *name);
                let spreads = |(n, &arg): (usize, &TermId)| match function.param(n) {
                    Param::Value => self.may_be_array(arg),
                    _ => !reduces,
                };
                function.gives_reference
                    || SPREADERS.contains(name)
                    || args.iter().enumerate().any(spreads)
            }
            _ => term.parts().iter().any(|&part| self.may_be_array(part)),
        }
    }
}

impl Index<TermId> for Terms {
    type Output = Term;

    fn index(&self, id: TermId) -> &Term {
        &self.entries[id.0 as usize].term
    }
}
