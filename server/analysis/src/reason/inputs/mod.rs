//! The inputs of a workbook: what each may hold, and what it usually does.

mod habit;
mod rules;

use std::cell::OnceCell;
use std::rc::Rc;

use crossfoot_calc::{CellSet, Model, Node, Op, Operand, Target};
use crossfoot_formula::{Predicate, Role};
use crossfoot_workbook::{Cell, Value};
use rustc_hash::FxHashMap;

use super::Changes;
use habit::Habit;
pub(crate) use rules::{Authority, Bounds, Demand, Rule};
pub use rules::{Limit, Usual};

pub(crate) struct Input<'a> {
    model: &'a Model,
    cell: Cell,
    pub value: Value,
    pub rules: Vec<Rule>,
    habit: OnceCell<Habit>,
    /// Any input may be a number or blank. These say what else its type allows.
    pub may_be_text: bool,
    pub may_be_boolean: bool,
    /// A merged cell hides it, so nobody could type there.
    pub is_covered: bool,
}

impl Input<'_> {
    pub fn habit(&self) -> &Habit {
        self.habit.get_or_init(|| Habit::of(self.model, self.cell))
    }

    /// The value that it has is always allowed, even against its rules.
    pub fn admits(&self, value: &Value) -> bool {
        let suits = match value {
            Value::Text(_) => self.may_be_text,
            Value::Bool(_) => self.may_be_boolean,
            Value::Error(_) => false,
            Value::Number(_) | Value::Blank => true,
        };
        *value == self.value
            || (suits && !self.is_covered && self.rules.iter().all(|rule| rule.admits(value)))
    }

    /// Whether someone might put this value there on purpose: no text among numbers, say.
    pub fn is_of_its_kind(&self, value: &Value) -> bool {
        value.is_blank()
            || self.habit().is_unknown
            || value.as_text().is_some() == self.habit().is_text
            || self.landmarks().any(|listed| listed == *value)
    }

    /// Whether a person might really have it there, given the values that other inputs then have.
    pub fn is_plausible(&self, value: &Value, other: impl Fn(Cell) -> Option<f64>) -> bool {
        let Some(number) = value.as_number().filter(|_| *value != self.value) else {
            return *value == self.value || self.is_of_its_kind(value);
        };
        let habit = self.habit();
        let is_listed =
            |rule: &Rule| matches!(&rule.demand, Demand::OneOf(items) if items.contains(value));
        // "At least 0" does not say that anything above it is usual.
        let is_asked_for = |rule: &Rule| {
            let is_open_ended =
                matches!(&rule.demand, Demand::Number { bounds, .. } if bounds.each.len() < 2);
            rule.authority == Authority::User && !(is_open_ended && self.admits(&self.value))
        };
        let is_in_order =
            habit.earlier.iter().filter_map(|&at| other(at)).all(|date| date <= number)
                && habit.later.iter().filter_map(|&at| other(at)).all(|date| date >= number);
        self.rules.iter().any(|rule| is_listed(rule) || is_asked_for(rule))
            || (!habit.is_text && habit.is_usual(number) && is_in_order)
    }

    /// The items of its list and the edges of its range.
    pub fn landmarks(&self) -> impl Iterator<Item = Value> {
        self.rules.iter().flat_map(|rule| match &rule.demand {
            Demand::OneOf(items) => items.clone(),
            Demand::Number { bounds, .. } => {
                let around = |&(_, edge): &(_, f64)| {
                    [0.0, 1.0, -1.0].map(|by| edge + by * self.habit().step)
                };
                bounds.each.iter().flat_map(around).map(Value::from).collect()
            }
            _ => Vec::new(),
        })
    }

    /// The `n`th of a series of admitted values that are neither blank, zero nor the present one.
    pub fn fresh(&self, n: usize) -> Option<Value> {
        if let Value::Bool(truth) = self.value {
            return Some(Value::Bool(!truth)).filter(|value| self.admits(value));
        }
        let series = (n..n + 12).map(|n| self.habit().fresh(n));
        let is_new = |value: &Value| *value != self.value && *value != Value::Number(0.0);
        series.chain(self.landmarks()).find(|value| is_new(value) && self.admits(value))
    }
}

pub(crate) struct Inputs<'a> {
    model: &'a Model,
    limits: &'a [Limit],
    known: FxHashMap<Cell, Rc<Input<'a>>>,
    asked_for_text: OnceCell<CellSet>,
}

impl<'a> Inputs<'a> {
    pub fn new(model: &'a Model, limits: &'a [Limit]) -> Self {
        Self { model, limits, known: FxHashMap::default(), asked_for_text: OnceCell::new() }
    }

    /// Those of the changed inputs that nobody would really have so.
    pub fn implausible(&mut self, changes: &Changes) -> Vec<Cell> {
        let book = self.model.workbook();
        let number = |cell| changes.get(&cell).unwrap_or(book.value(cell)).as_number();
        let odd =
            changes.iter().filter(|&(&cell, value)| !self.get(cell).is_plausible(value, number));
        odd.map(|(&cell, _)| cell).collect()
    }

    pub fn get(&mut self, cell: Cell) -> Rc<Input<'a>> {
        if let Some(input) = self.known.get(&cell) {
            return input.clone();
        }
        let (book, rules) = (self.model.workbook(), rules::rules_of(self.model, self.limits, cell));
        let value = book.value(cell).clone();
        let offers = |is_kind: fn(&Value) -> bool| {
            let lists =
                |rule: &Rule| matches!(&rule.demand, Demand::OneOf(all) if all.iter().any(is_kind));
            value.is_blank() || is_kind(&value) || rules.iter().any(lists)
        };
        let asked = self.asked_for_text.get_or_init(|| asked_for_text(self.model));
        let mut merges =
            book.sheets.get(cell.sheet as usize).into_iter().flat_map(|sheet| &sheet.merges);
        let input = Input {
            model: self.model,
            cell,
            habit: OnceCell::new(),
            may_be_text: offers(|value| value.as_text().is_some()) || asked.contains(cell),
            may_be_boolean: offers(|value| matches!(value, Value::Bool(_))),
            is_covered: merges.any(|merge| merge.contains(cell) && merge.first() != cell),
            value,
            rules,
        };
        self.known.entry(cell).or_insert(input.into()).clone()
    }
}

/// A formula that asks whether a cell holds text expects that it may, whatever it holds now.
fn asked_for_text(model: &Model) -> CellSet {
    let (mut by_code, mut asked) = (FxHashMap::default(), CellSet::default());
    for cell in model.computed().iter() {
        let Some(code) = model.code(cell) else { continue };
        let find = || code.root.walk().filter_map(tested_for_text).collect::<Vec<_>>();
        let targets = by_code.entry(std::sync::Arc::as_ptr(code)).or_insert_with(find);
        asked.extend(targets.iter().filter_map(|target| Some(target.area(cell)?.first())));
    }
    asked
}

fn tested_for_text(node: &Node) -> Option<Target> {
    let is_word = |node: &Node| matches!(&node.op, Op::Constant(Operand::Value(Value::Text(text))) if !text.is_empty());
    let asks = match &node.op {
        Op::Binary(op, pair) => op.is_comparison() && pair.iter().any(is_word),
        Op::Call(call) => call.function.role() == Some(Role::Predicate(Predicate::Type)),
        _ => false,
    };
    node.children().filter(|_| asks).find_map(|part| match &part.op {
        Op::Reference(targets) => targets.first().copied(),
        _ => None,
    })
}
