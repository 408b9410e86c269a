//! Terms as propositions. Whatever is not modelled may have any value, so a refutation holds for
//! the workbook, while a solution is only a candidate.

mod functions;
mod input;
mod lookups;
mod symbol;

use std::collections::VecDeque;

use crossfoot_calc::symbolic::{Expression, Term, TermId, Terms};
use crossfoot_calc::{ChoiceKind, Code, Evaluator, Model};
use crossfoot_formula::{BinaryOp, UnaryOp};
use crossfoot_workbook::{Cell, Value};
use rustc_hash::{FxHashMap, FxHashSet};

use super::Condition;
use super::inputs::Inputs;
use super::solver::{Linear, Logic, Prop};
pub(super) use input::Assumption;
use symbol::{Failures, Symbol};

/// A longer range is not spelt out cell by cell.
const MAX_MEMBERS: u64 = 48;
/// Past this size, further formulas are left unmodelled.
const MAX_NODES: usize = 12_000;
/// The cost of changing what is not modelled, which no input can be relied on to do.
const GUESS_COST: f64 = 60.0;

/// What the inputs are taken to be able to hold.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Premise {
    /// What a test may give them, and preferably what is usual.
    Plausible,
    /// What their types and firm rules allow.
    Allowed,
    /// What their firm rules allow, of any type.
    AnyType,
}

pub(super) struct Encoder<'r, 'm> {
    pub logic: Logic,
    /// The rules on the inputs that were met.
    pub assumptions: Vec<Assumption>,
    /// Formulas that are not modelled keep their present values, so a refutation proves nothing.
    pub holds_rest: bool,
    model: &'m Model,
    inputs: &'r mut Inputs<'m>,
    evaluator: &'r mut Evaluator<'m>,
    premise: Premise,
    /// The formulas to model; any other may have any value.
    modelled: FxHashSet<Cell>,
    terms: Terms,
    formulas: FxHashMap<Cell, Expression>,
    symbols: FxHashMap<TermId, Symbol>,
    /// The present values of terms, where evaluation has met them.
    concrete: FxHashMap<TermId, Value>,
    settable: Vec<(Cell, Symbol)>,
    /// The texts that [`Symbol::word`] counts.
    words: Vec<String>,
    /// Two equal texts may differ in their capitals.
    has_spellings: bool,
    /// What is met now is part of a lookup table, which a test should leave alone.
    in_table: bool,
}

impl<'r, 'm> Encoder<'r, 'm> {
    pub fn new(
        model: &'m Model,
        inputs: &'r mut Inputs<'m>,
        evaluator: &'r mut Evaluator<'m>,
        premise: Premise,
    ) -> Self {
        Self {
            logic: Logic::new(),
            assumptions: Vec::new(),
            holds_rest: false,
            model,
            inputs,
            evaluator,
            premise,
            modelled: FxHashSet::default(),
            terms: Terms::default(),
            formulas: FxHashMap::default(),
            symbols: FxHashMap::default(),
            concrete: FxHashMap::default(),
            settable: Vec::new(),
            words: vec![String::new()],
            has_spellings: false,
            in_table: false,
        }
    }

    /// A proposition for each condition, over their own formulas and the `reach` nearest others.
    /// Also says whether that left no formula out.
    pub fn encode(&mut self, conditions: &[Condition], reach: usize) -> (Vec<Prop>, bool) {
        // A path's last decision is the one that the earlier ones may rule out.
        let mut open: VecDeque<Cell> = conditions.iter().rev().map(Condition::cell).collect();
        for condition in conditions {
            if let Condition::Fails(cell, code) = condition {
                let read =
                    code.targets.iter().filter_map(|target| Some(target.area(*cell)?.first()));
                open.extend(read.filter(|other| other != cell));
            }
        }
        self.modelled.extend(&open);
        let (limit, mut is_whole) = (self.modelled.len() + reach, true);
        while let Some(cell) = open.pop_front() {
            for area in self.model.precedents(cell).filter(|area| area.cell_count() <= MAX_MEMBERS)
            {
                for used in self.model.computed().within(area) {
                    if self.modelled.len() >= limit {
                        is_whole &= self.modelled.contains(&used);
                    } else if self.modelled.insert(used) {
                        open.push_back(used);
                    }
                }
            }
        }
        (conditions.iter().map(|condition| self.condition(condition)).collect(), is_whole)
    }

    fn condition(&mut self, condition: &Condition) -> Prop {
        let known = match condition {
            Condition::Takes(cell, (node, outcome)) => self.formula(*cell).and_then(|formula| {
                let &(_, choice) = formula.choices.iter().find(|(id, _)| id == node)?;
                self.outcomes(choice, &mut Failures::new())?.get(*outcome).copied()
            }),
            Condition::Differs(cell, code) => self.formula(*cell).and_then(|own| {
                let other = self.read(code, *cell).value;
                let (own, other) = (self.result(own.value)?, self.result(other)?);
                Some(self.differs(&own, &other))
            }),
            Condition::Fails(cell, code) => {
                let claim = self.read(code, *cell).value;
                self.result(claim).map(|claim| {
                    let truth = self.constant(&true.into());
                    !self.matches(&claim, &truth)
                })
            }
        };
        known.unwrap_or(Prop::TRUE)
    }

    fn formula(&mut self, cell: Cell) -> Option<Expression> {
        if !self.formulas.contains_key(&cell) {
            let code = self
                .model
                .code(cell)
                .filter(|_| self.model.workbook().array_around(cell).is_none())?;
            let read = self.read(code, cell);
            self.formulas.insert(cell, read);
        }
        self.formulas.get(&cell).cloned()
    }

    fn read(&mut self, code: &Code, cell: Cell) -> Expression {
        let read = self.terms.read(code, cell, &[]);
        let needs_values = |&(_, part): &(_, TermId)| {
            matches!(
                self.terms[part],
                Term::Call { .. } | Term::Binary(BinaryOp::Concat | BinaryOp::Power, ..)
            )
        };
        if read.parts.iter().any(needs_values) {
            let (view, terms) =
                (self.model.view(), FxHashMap::from_iter(read.parts.iter().copied()));
            let trace = self.evaluator.steps(code, cell);
            for step in trace.steps.iter().filter(|_| trace.value.is_some()) {
                self.concrete
                    .extend(terms.get(&step.node).copied().zip(view.value_of(&step.value)));
            }
        }
        read
    }

    /// What a cell shows whose formula comes to this term; `None` if it may spill.
    fn result(&mut self, id: TermId) -> Option<Symbol> {
        (!self.terms.may_be_array(id)).then(|| Symbol { blank: Prop::FALSE, ..self.symbol(id) })
    }

    fn cell(&mut self, cell: Cell) -> Symbol {
        let id = self.terms.add(Term::Cell(cell));
        self.symbol(id)
    }

    fn content(&mut self, cell: Cell) -> Symbol {
        let model = self.model;
        let now = model.value(cell).unwrap_or(&Value::Blank);
        if model.code(cell).is_none() && now.as_error().is_none() {
            return self.input(cell);
        }
        let is_plain = model.opaque(cell).is_none() && !model.is_tangled(cell);
        let is_wanted = is_plain && self.modelled.contains(&cell) && self.logic.size() < MAX_NODES;
        let formula = is_wanted.then(|| self.formula(cell)).flatten();
        let rounds = model.workbook().settings.precision_as_displayed;
        let result = formula.filter(|_| !rounds).and_then(|formula| self.result(formula.value));
        result.unwrap_or_else(|| self.unmodelled(cell, now))
    }

    fn unmodelled(&mut self, cell: Cell, now: &Value) -> Symbol {
        if self.holds_rest {
            return self.constant(now);
        }
        let symbol = self.anything(now);
        // A formula that reads a blank shows 0.
        if self.model.workbook().formula_id(cell).is_some()
            && self.model.opaque(cell).is_none()
            && !now.is_blank()
        {
            self.logic.state(!symbol.blank);
        }
        symbol
    }

    /// The present value of a term, or a stand-in where its branch is not taken now.
    fn now(&self, id: TermId) -> Value {
        self.concrete.get(&id).cloned().unwrap_or(Value::Number(0.0))
    }

    fn symbol(&mut self, id: TermId) -> Symbol {
        if let Some(known) = self.symbols.get(&id) {
            return known.clone();
        }
        let modelled = match self.terms[id].clone() {
            _ if self.terms.may_be_array(id) => None,
            Term::Value(value) => Some(self.constant(&value)),
            _ if self.terms.is_constant(id) && self.concrete.contains_key(&id) => {
                Some(self.constant(&self.now(id)))
            }
            Term::Missing => Some(self.constant(&Value::Blank)),
            Term::Cell(cell) => Some(self.content(cell)),
            Term::Unary(op, operand) => Some(self.unary(op, operand)),
            Term::Binary(op, left, right) => self.binary(id, op, left, right),
            Term::Call { name, args, .. } => self.call(id, name, &args),
            Term::Choice { kind, test, arms } => self.choice(id, kind, test, &arms),
            Term::Array(..) | Term::Range(_) | Term::Unknown(_) => None,
        };
        let symbol = modelled.unwrap_or_else(|| self.anything(&self.now(id)));
        self.symbols.insert(id, symbol.clone());
        symbol
    }

    fn operand(&mut self, id: TermId, failures: &mut Failures) -> Linear {
        let symbol = self.symbol(id);
        self.as_number(&symbol, failures)
    }

    fn unary(&mut self, op: UnaryOp, operand: TermId) -> Symbol {
        let factor = match op {
            UnaryOp::Minus => -1.0,
            UnaryOp::Percent => 0.01,
            _ => return self.symbol(operand),
        };
        let mut failures = Failures::new();
        let number = self.operand(operand, &mut failures) * factor;
        self.unless(&failures, number.into())
    }

    fn binary(&mut self, id: TermId, op: BinaryOp, left: TermId, right: TermId) -> Option<Symbol> {
        let (a, b) = (self.symbol(left), self.symbol(right));
        if !op.is_arithmetic() {
            let result = match op {
                BinaryOp::Concat => self.joined(id, [&a, &b]),
                _ => self.compare(op, &a, &b).into(),
            };
            return Some(self.unless(&vec![(a.error, a.missing), (b.error, b.missing)], result));
        }
        let mut failures = Failures::new();
        let (x, y) = (self.as_number(&a, &mut failures), self.as_number(&b, &mut failures));
        let number = match op {
            BinaryOp::Add => x + y,
            BinaryOp::Subtract => x - y,
            BinaryOp::Multiply => self.logic.product(&x, &y),
            BinaryOp::Divide => {
                failures.push((self.logic.is_zero(&y), Prop::FALSE));
                self.logic.quotient(&x, &y)
            }
            _ if y.as_constant() == Some(1.0) => x,
            _ if y.as_constant() == Some(2.0) => self.logic.product(&x, &x),
            _ => return self.call(id, "POWER", &[]),
        };
        Some(self.unless(&failures, number.into()))
    }

    /// When each outcome of a choice comes about. `None` for a test on an array, which can have
    /// several outcomes at once.
    fn outcomes(&mut self, choice: TermId, failures: &mut Failures) -> Option<Vec<Prop>> {
        let Term::Choice { kind, test, arms } = self.terms[choice].clone() else { return None };
        let test = (!self.terms.may_be_array(test)).then(|| self.symbol(test))?;
        let mut outcomes = match kind {
            ChoiceKind::If => {
                let truth = self.as_truth(&test, failures);
                vec![truth, !truth]
            }
            ChoiceKind::IfError => vec![!test.error, test.error],
            ChoiceKind::IfNa => {
                let is_missing = self.logic.all([test.error, test.missing]);
                vec![!is_missing, is_missing]
            }
            ChoiceKind::Choose => {
                let number = self.as_number(&test, failures);
                let outcomes = self.places(&number, arms.len());
                failures.push((!self.logic.any(outcomes.clone()), Prop::FALSE));
                outcomes
            }
        };
        let fails = self.logic.any(failures.iter().map(|failure| failure.0));
        outcomes.iter_mut().for_each(|outcome| *outcome = self.logic.all([*outcome, !fails]));
        Some(outcomes)
    }

    /// When a number, without its fraction, is 1, 2 and so on up to `count`.
    fn places(&mut self, number: &Linear, count: usize) -> Vec<Prop> {
        let place = |n: usize| {
            let [from, to] =
                [n, n + 1].map(|n| self.logic.compare(BinaryOp::Less, number, &(n as f64).into()));
            self.logic.all([!from, to])
        };
        (1..=count).map(place).collect()
    }

    fn choice(
        &mut self,
        id: TermId,
        kind: ChoiceKind,
        test: TermId,
        arms: &[TermId],
    ) -> Option<Symbol> {
        let mut failures = Failures::new();
        let outcomes = self.outcomes(id, &mut failures)?;
        let passed_on = matches!(kind, ChoiceKind::IfError | ChoiceKind::IfNa).then_some(test);
        let values = passed_on.iter().chain(arms).map(|&arm| self.symbol(arm));
        let mut cases: Vec<_> = outcomes.into_iter().zip(values).collect();
        let (_, last) = cases.pop()?;
        let result = self.first_of(cases, last);
        Some(self.unless(&failures, result))
    }

    fn first_of(&mut self, cases: Vec<(Prop, Symbol)>, otherwise: Symbol) -> Symbol {
        cases.into_iter().rfold(otherwise, |rest, (applies, then)| self.pick(applies, &then, &rest))
    }
}
