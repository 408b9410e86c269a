//! One cell's formula with its references bound to slots, for what-ifs that come back to it.
//!
//! It knows only numbers and blanks. On meeting anything else (text, an error, a function that
//! it lacks) it gives no answer, and the machine evaluates the formula as usual.

use std::ops::Range;

use crossfoot_formula::{BinaryOp, UnaryOp};
use crossfoot_workbook::{Area, Cell, Layout, Value};

use crate::functions::{Tally, Toward, round};
use crate::operators::{arithmetic, holds, without_dust};
use crate::{
    Call, Choice, ChoiceKind, Code, Node, Op, Operand, Semantics, Special, Target, Turn, coerce,
    interpret,
};

/// Longer formulas and ranges gain little, and long ranges are added up in stages.
const MAX_NODES: usize = 200;
const MAX_RANGE: u64 = 128;

pub(crate) struct Numeric {
    root: Step,
    gives_truth: bool,
}

#[derive(Clone)]
enum Step {
    Number(f64),
    Slot(usize),
    Arithmetic(BinaryOp, Box<[Step; 2]>),
    FinalSum(BinaryOp, Box<[Step; 2]>),
    Comparison(BinaryOp, Box<[Step; 2]>),
    If(Box<[Step; 3]>),
    Round(Box<Step>, i64, Toward),
    Total(Total, Box<[Term]>),
    GiveUp,
}

#[derive(Clone, Copy)]
enum Total {
    Sum,
    Min,
    Max,
    Average,
}

#[derive(Clone)]
enum Term {
    Slots(Range<usize>),
    Number(Step),
}

impl Numeric {
    /// `None` if it could never answer.
    pub fn bind(code: &Code, cell: Cell, layout: &Layout) -> Option<Self> {
        let mut nodes = code.root.walk().enumerate();
        if code.reaches_out || nodes.any(|(n, node)| n > MAX_NODES || matches!(node.op, Op::Let(_)))
        {
            return None;
        }
        let mut binder = Binder { code, cell, layout, variables: Vec::new() };
        let bound = interpret(&mut binder, &code.root);
        let gives_truth = matches!(bound, Bound::Truth(_));
        let root = binder.step(bound);
        (!matches!(root, Step::GiveUp)).then_some(Self { root, gives_truth })
    }

    /// The result, and how many values of ranges it passed over.
    #[inline]
    pub fn evaluate(&self, values: &[Value]) -> Option<(Value, u64)> {
        let mut reader = Reader { values, scanned: 0 };
        let number = reader.number(&self.root)?;
        let value = if self.gives_truth { Value::Bool(number != 0.0) } else { number.into() };
        Some((value, reader.scanned))
    }
}

struct Reader<'a> {
    values: &'a [Value],
    scanned: u64,
}

impl Reader<'_> {
    #[inline(always)]
    fn number(&mut self, step: &Step) -> Option<f64> {
        match step {
            Step::Number(number) => Some(*number),
            Step::Slot(slot) => match self.values[*slot] {
                Value::Number(number) => Some(number),
                Value::Blank => Some(0.0),
                _ => None,
            },
            _ => self.compound(step),
        }
    }

    fn compound(&mut self, step: &Step) -> Option<f64> {
        let number = match step {
            Step::Arithmetic(op, pair) => {
                arithmetic(*op, self.number(&pair[0])?, self.number(&pair[1])?).ok()?
            }
            Step::FinalSum(op, pair) => {
                let left = self.number(&pair[0])?;
                without_dust(arithmetic(*op, left, self.number(&pair[1])?).ok()?, left)
            }
            Step::Comparison(op, pair) => {
                let order = coerce::compare_numbers(self.number(&pair[0])?, self.number(&pair[1])?);
                holds(*op, order).into()
            }
            Step::If(parts) => {
                let arm = if self.number(&parts[0])? != 0.0 { &parts[1] } else { &parts[2] };
                self.number(arm)?
            }
            Step::Round(number, digits, toward) => round(self.number(number)?, *digits, *toward),
            Step::Total(total, terms) => self.total(*total, terms)?,
            _ => return None,
        };
        number.is_finite().then_some(number + 0.0)
    }

    fn total(&mut self, total: Total, terms: &[Term]) -> Option<f64> {
        let mut tally = Tally::EMPTY;
        for term in terms {
            match term {
                Term::Number(step) => tally.add_number(self.number(step)?),
                Term::Slots(slots) => {
                    self.scanned += slots.len() as u64;
                    self.values[slots.clone()].iter().for_each(|value| tally.add(value));
                }
            }
        }
        let result = match total {
            Total::Sum => tally.sum(),
            Total::Min => tally.min(),
            Total::Max => tally.max(),
            Total::Average => tally.average(),
        };
        result.ok()
    }
}

/// What a part of a formula comes to before any value is known.
#[derive(Clone)]
enum Bound {
    Number(Step),
    /// One for TRUE, zero for FALSE.
    Truth(Step),
    Reference(Area),
    /// A number that may be a reference, which SUM and its kin would read in their own way.
    Chosen(Step),
}

const UNBOUND: Bound = Bound::Number(Step::GiveUp);

struct Binder<'a> {
    code: &'a Code,
    cell: Cell,
    layout: &'a Layout,
    variables: Vec<Bound>,
}

impl Binder<'_> {
    fn step(&self, bound: Bound) -> Step {
        match bound {
            Bound::Number(step) | Bound::Truth(step) | Bound::Chosen(step) => step,
            Bound::Reference(area) => (self.layout.slot(area.first()))
                .filter(|_| area.is_cell())
                .map_or(Step::GiveUp, Step::Slot),
        }
    }

    fn terms(&self, args: &[Bound]) -> Option<Box<[Term]>> {
        let mut terms = Vec::new();
        for arg in args {
            match arg {
                Bound::Number(step) => terms.push(Term::Number(step.clone())),
                Bound::Reference(area) => {
                    // A cell without a slot may get one in a later what-if.
                    let runs = || self.layout.runs(*area).map(|run| run.slots);
                    let is_line = area.rows() == 1 || area.cols() == 1;
                    if !is_line
                        || area.cell_count() > MAX_RANGE
                        || runs().map(|slots| slots.len() as u64).sum::<u64>() != area.cell_count()
                    {
                        return None;
                    }
                    terms.extend(runs().map(Term::Slots));
                }
                Bound::Truth(_) | Bound::Chosen(_) => return None,
            }
        }
        Some(terms.into())
    }

    fn function(&self, name: &str, args: &[Bound]) -> Option<Step> {
        let total = |total| Some(Step::Total(total, self.terms(args)?));
        let rounded = |toward| match args {
            [number, Bound::Number(Step::Number(digits))] if digits.fract() == 0.0 => {
                Some(Step::Round(self.step(number.clone()).into(), *digits as i64, toward))
            }
            _ => None,
        };
        match name {
            "SUM" => total(Total::Sum),
            "MIN" => total(Total::Min),
            "MAX" => total(Total::Max),
            "AVERAGE" => total(Total::Average),
            "ROUND" => rounded(Toward::Nearest),
            "ROUNDDOWN" => rounded(Toward::Zero),
            "ROUNDUP" => rounded(Toward::Away),
            _ => None,
        }
    }
}

impl Semantics for Binder<'_> {
    type Value = Bound;

    fn constant(&mut self, constant: &Operand) -> Bound {
        match constant {
            Operand::Value(Value::Number(number)) => Bound::Number(Step::Number(*number)),
            _ => UNBOUND,
        }
    }

    fn reference(&mut self, _: &Node, targets: &[Target]) -> Bound {
        let [target] = targets else { return UNBOUND };
        target.area(self.cell).map_or(UNBOUND, Bound::Reference)
    }

    fn unary(&mut self, op: UnaryOp, operand: Bound) -> Bound {
        let (op, by) = match op {
            UnaryOp::Minus => (BinaryOp::Multiply, -1.0),
            UnaryOp::Percent => (BinaryOp::Divide, 100.0),
            _ => return UNBOUND,
        };
        Bound::Number(Step::Arithmetic(op, [self.step(operand), Step::Number(by)].into()))
    }

    fn binary(&mut self, node: &Node, op: BinaryOp, left: Bound, right: Bound) -> Bound {
        let has_truth = matches!(left, Bound::Truth(_)) || matches!(right, Bound::Truth(_));
        let is_final = self.code.final_sum == Some(node.id);
        let pair = Box::new([self.step(left), self.step(right)]);
        if op == BinaryOp::Concat
            || op.joins_references()
            || (has_truth && (is_final || op.is_comparison()))
            || pair.iter().any(|step| matches!(step, Step::GiveUp))
        {
            UNBOUND
        } else if op.is_comparison() {
            Bound::Truth(Step::Comparison(op, pair))
        } else if is_final {
            Bound::Number(Step::FinalSum(op, pair))
        } else {
            Bound::Number(Step::Arithmetic(op, pair))
        }
    }

    fn call(&mut self, call: &Call, args: &mut [Bound]) -> Bound {
        self.function(call.function.name, args).map_or(UNBOUND, Bound::Number)
    }

    fn decide(&mut self, _: &Node, choice: &Choice, test: Bound) -> Turn<Bound> {
        if choice.kind == ChoiceKind::If { Turn::Fork(test) } else { Turn::Finish(UNBOUND) }
    }

    fn merge(&mut self, _: &Node, _: &Choice, test: Bound, arms: Vec<Bound>) -> Bound {
        let Ok([yes, no]) = <[Bound; 2]>::try_from(arms) else { return UNBOUND };
        let is_number = matches!((&yes, &no), (Bound::Number(_), Bound::Number(_)));
        let arm = |arm| if let Bound::Truth(_) = arm { Step::GiveUp } else { self.step(arm) };
        match [self.step(test), arm(yes), arm(no)] {
            [Step::GiveUp, ..] => UNBOUND,
            parts if is_number => Bound::Number(Step::If(parts.into())),
            parts => Bound::Chosen(Step::If(parts.into())),
        }
    }

    fn special(&mut self, _: &Special) -> Bound {
        UNBOUND
    }

    fn variables(&mut self) -> &mut Vec<Bound> {
        &mut self.variables
    }
}
