//! Inputs as variables under their rules, and solutions as values again.

use crossfoot_calc::coerce;
use crossfoot_formula::BinaryOp;
use crossfoot_workbook::{Cell, Value};

use super::{Encoder, Premise, Symbol};
use crate::reason::Changes;
use crate::reason::inputs::{Authority, Bounds, Demand, Input, Rule};
use crate::reason::solver::{Linear, Point, Prop, Variable};

const TABLE_COST: f64 = 8.0;
const CLEARING_COST: f32 = 3.0;
const UNUSUAL_COST: f32 = 6.0;
const OTHER_TYPE_COST: f32 = 12.0;

/// A rule on an input that a proof may rest on.
pub(crate) struct Assumption {
    pub holds: Prop,
    pub cell: Cell,
    pub rule: Rule,
}

impl Encoder<'_, '_> {
    pub(super) fn input(&mut self, cell: Cell) -> Symbol {
        let input = self.inputs.get(cell);
        let (now, is_free) = (&input.value, self.premise == Premise::AnyType);
        if self.premise == Premise::Plausible && input.is_covered {
            return self.constant(now);
        }
        let habit = (self.premise == Premise::Plausible).then(|| input.habit());
        let is_text = habit.map_or(now.as_text().is_some(), |habit| habit.is_text);
        let weight = if self.in_table { TABLE_COST } else { 1.0 };
        let mut flag = |is_possible: bool, origin, cost: f32| match is_possible || is_free {
            true => self.logic.flag(origin, cost * weight as f32),
            false => Prop::FALSE,
        };
        let retyping = if now.is_blank() { 1.0 } else { OTHER_TYPE_COST };
        let kinds = [
            flag(input.may_be_text, is_text, retyping),
            flag(input.may_be_boolean, matches!(now, Value::Bool(_)), OTHER_TYPE_COST),
            flag(true, now.is_blank(), if now.is_blank() { 0.5 } else { CLEARING_COST }),
        ];
        let like =
            Variable { step: habit.map_or(1.0, |habit| habit.step), ..Variable::at(0.0, weight) };
        let symbol = self.varying(now, kinds, like);
        for rule in &input.rules {
            if self.premise == Premise::Plausible || rule.authority != Authority::Advice {
                let cases = [self.meets(&symbol, rule), self.is_exactly(&symbol, now)];
                let holds = self.logic.any(cases);
                self.assumptions.push(Assumption { holds, cell, rule: rule.clone() });
            }
        }
        if self.premise == Premise::Plausible {
            self.prefer_the_usual(&symbol, &input);
        }
        self.settable.push((cell, symbol.clone()));
        symbol
    }

    fn prefer_the_usual(&mut self, symbol: &Symbol, input: &Input) {
        let (low, high) = input.habit().usual;
        let each = [(BinaryOp::GreaterOrEqual, low), (BinaryOp::LessOrEqual, high)];
        let each = each.into_iter().filter(|(_, edge)| edge.is_finite()).collect();
        let is_usual = self.within(&symbol.number, &Bounds { each, needs_all: true });
        let is_number = self.is_number(symbol);
        let ways = [is_usual, self.logic.flag(false, UNUSUAL_COST)];
        let is_fine = self.logic.any(ways);
        // Leaving the usual range is cheaper than emptying the cell or making it text.
        let applies = if self.logic.holds_at_origin(is_number) { Prop::TRUE } else { is_number };
        self.logic.state_if(applies, is_fine);
    }

    fn is_exactly(&mut self, symbol: &Symbol, value: &Value) -> Prop {
        let value = self.constant(value);
        if value.blank == Prop::TRUE { symbol.blank } else { self.matches(symbol, &value) }
    }

    fn within(&mut self, number: &Linear, bounds: &Bounds) -> Prop {
        let each =
            bounds.each.iter().map(|&(op, edge)| self.logic.compare(op, number, &edge.into()));
        let each: Vec<Prop> = each.collect();
        if bounds.needs_all { self.logic.all(each) } else { self.logic.any(each) }
    }

    fn meets(&mut self, symbol: &Symbol, rule: &Rule) -> Prop {
        let mut ways = vec![if rule.allows_blank { symbol.blank } else { Prop::FALSE }];
        match &rule.demand {
            Demand::Unchanged => {}
            Demand::Number { bounds, whole } => {
                let mut needs = vec![self.is_number(symbol), self.within(&symbol.number, bounds)];
                if *whole {
                    let floor = self.logic.floor(&symbol.number);
                    needs.push(self.logic.equal(&floor, &symbol.number));
                }
                ways.push(self.logic.all(needs));
            }
            Demand::OneOf(items) => {
                ways.extend(items.iter().map(|item| self.is_exactly(symbol, item)))
            }
            Demand::Length(_) | Demand::Formula(_) => return Prop::TRUE,
        }
        self.logic.any(ways)
    }

    /// The inputs that differ at `point`.
    pub fn changes(&mut self, point: &Point) -> Changes {
        let mut changes = Changes::new();
        for (cell, symbol) in &self.settable {
            let (input, number) = (self.inputs.get(*cell), point.number(&symbol.number));
            let value = if point.holds(symbol.blank) {
                Value::Blank
            } else if point.holds(symbol.text) {
                self.text(point.number(&symbol.word), &input)
            } else if point.holds(symbol.boolean) {
                Value::Bool(number > 0.5)
            } else {
                coerce::to_15_digits(number).into()
            };
            if !value.agrees_with(&input.value) {
                changes.insert(*cell, value);
            }
        }
        changes
    }

    /// The text that a word stands for, or one that no formula has named.
    fn text(&self, word: f64, input: &Input) -> Value {
        let is_whole = word > -0.5 && (word - word.round()).abs() < 1e-9;
        let Some(known) = self.words.get(word.round() as usize).filter(|_| is_whole) else {
            let is_named =
                |text: &str| self.words.iter().any(|word| coerce::equal_text(word, text));
            let is_other = |sample: &&Value| sample.as_text().is_some_and(|text| !is_named(text));
            return input.habit().samples.iter().find(is_other).cloned().unwrap_or("Other".into());
        };
        let mut spellings = std::iter::once(input.value.clone()).chain(input.landmarks());
        let own =
            spellings.find(|value| value.as_text().is_some_and(|t| coerce::equal_text(t, known)));
        own.unwrap_or_else(|| if known.is_empty() { Value::Blank } else { known.as_str().into() })
    }
}
