//! What data validations and the user's own limits let an input hold.

use std::sync::Arc;

use crossfoot_calc::{Code, Model, Operand, View, coerce, operators};
use crossfoot_formula::BinaryOp;
use crossfoot_workbook::{Allowed, Area, Cell, Formula, Mode, Relation, Validation, Value};

const MAX_LIST_ITEMS: usize = 500;

/// What the user has said about the values of some inputs.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Limit {
    pub area: Area,
    pub min: Option<f64>,
    pub max: Option<f64>,
    /// They keep the values that they have.
    pub locked: bool,
    /// Present if it is only what the inputs have held so far. Tests obey it; proofs cannot.
    pub usual: Option<Usual>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Usual {
    /// Within the bounds.
    Within,
    Whole,
    /// One of the values that the area holds now.
    Listed,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Authority {
    User,
    Validation,
    /// An invariant, or a validation that only warns or whose bounds can change.
    /// Tests obey it; proofs cannot.
    Advice,
}

/// Comparisons with constants, of which all must hold, or any one.
#[derive(Clone, Debug)]
pub struct Bounds {
    pub each: Vec<(BinaryOp, f64)>,
    pub needs_all: bool,
}

#[derive(Clone, Debug)]
pub enum Demand {
    Unchanged,
    Number { bounds: Bounds, whole: bool },
    Length(Bounds),
    OneOf(Vec<Value>),
    Formula(Arc<Code>),
}

#[derive(Clone, Debug)]
pub struct Rule {
    pub demand: Demand,
    pub authority: Authority,
    pub allows_blank: bool,
}

impl Bounds {
    fn admit(&self, number: f64) -> bool {
        let holds = |&(op, bound): &_| operators::holds(op, coerce::compare_numbers(number, bound));
        if self.needs_all { self.each.iter().all(holds) } else { self.each.iter().any(holds) }
    }
}

impl Rule {
    /// As far as the value alone tells; see [`Rule::holds_in`].
    pub fn admits(&self, value: &Value) -> bool {
        match &self.demand {
            _ if value.is_blank() => self.allows_blank,
            Demand::Unchanged => false,
            Demand::Number { bounds, whole } => {
                value.as_number().is_some_and(|n| bounds.admit(n) && (!whole || n.fract() == 0.0))
            }
            Demand::Length(bounds) => {
                coerce::text(value).is_ok_and(|text| bounds.admit(text.chars().count() as f64))
            }
            Demand::OneOf(items) => items.contains(value),
            Demand::Formula(_) => true,
        }
    }

    /// Whether a custom validation's formula holds among the values of `view`.
    pub fn holds_in(&self, view: View, cell: Cell) -> bool {
        let Demand::Formula(code) = &self.demand else { return true };
        let result = view.evaluator().evaluate(code, cell);
        view.value(cell).is_some_and(Value::is_blank)
            || result.is_some_and(|result| coerce::truth(&result) == Ok(true))
    }
}

pub fn rules_of(model: &Model, limits: &[Limit], cell: Cell) -> Vec<Rule> {
    let mut rules = Vec::new();
    for limit in limits.iter().filter(|limit| limit.area.contains(cell)) {
        let sides = [(BinaryOp::GreaterOrEqual, limit.min), (BinaryOp::LessOrEqual, limit.max)];
        let each: Vec<_> = sides.into_iter().filter_map(|(op, at)| Some((op, at?))).collect();
        let whole = limit.usual == Some(Usual::Whole);
        let demand = match limit.locked {
            true => Demand::Unchanged,
            false if limit.usual == Some(Usual::Listed) => {
                let mut items = Vec::new();
                for (_, value) in model.view().values_in(limit.area).take(MAX_LIST_ITEMS) {
                    items.extend((!items.contains(value)).then(|| value.clone()));
                }
                Demand::OneOf(items)
            }
            false if each.is_empty() && !whole => continue,
            false => Demand::Number { bounds: Bounds { each, needs_all: true }, whole },
        };
        let authority = if limit.usual.is_some() { Authority::Advice } else { Authority::User };
        rules.push(Rule { demand, authority, allows_blank: limit.usual.is_some() });
    }
    let covers = |validation: &&Validation| validation.areas.iter().any(|area| area.contains(cell));
    for validation in model.workbook().validations.iter().filter(covers) {
        let origin = validation.areas.first().map_or(cell, |area| area.first());
        let mut reader = Reader { model, origin, cell, is_firm: validation.enforced };
        // What a validation that we cannot read allows is unknown, so the cell is left alone.
        let demand = reader.demand(&validation.allowed);
        let is_firm = reader.is_firm && demand.is_some();
        rules.push(Rule {
            demand: demand.unwrap_or(Demand::Unchanged),
            authority: if is_firm { Authority::Validation } else { Authority::Advice },
            allows_blank: validation.allows_blank,
        });
    }
    rules
}

/// Evaluates a validation's formulas for one cell.
struct Reader<'a> {
    model: &'a Model,
    origin: Cell,
    cell: Cell,
    is_firm: bool,
}

impl Reader<'_> {
    fn demand(&mut self, allowed: &Allowed) -> Option<Demand> {
        Some(match allowed {
            Allowed::Whole(limit) => Demand::Number { bounds: self.bounds(limit)?, whole: true },
            Allowed::Decimal(limit) => Demand::Number { bounds: self.bounds(limit)?, whole: false },
            Allowed::TextLength(limit) => Demand::Length(self.bounds(limit)?),
            Allowed::List(source) => Demand::OneOf(self.items(source)?),
            Allowed::Custom(formula) => Demand::Formula(self.compile(formula).into()),
        })
    }

    fn compile(&self, text: &str) -> Code {
        Code::compile(self.model.workbook(), &Formula::new(text, self.origin, Mode::Dynamic))
    }

    fn bounds(&mut self, relation: &Relation) -> Option<Bounds> {
        let each = match relation {
            Relation::Between(low, high) => {
                vec![(BinaryOp::GreaterOrEqual, low), (BinaryOp::LessOrEqual, high)]
            }
            Relation::NotBetween(low, high) => {
                vec![(BinaryOp::Less, low), (BinaryOp::Greater, high)]
            }
            Relation::Compare(op, bound) => vec![(*op, bound)],
        };
        let each = each.into_iter().map(|(op, text)| Some((op, self.number(text)?)));
        let each = each.collect::<Option<_>>()?;
        Some(Bounds { each, needs_all: !matches!(relation, Relation::NotBetween(..)) })
    }

    fn number(&mut self, text: &str) -> Option<f64> {
        let (code, mut terms) = (self.compile(text), crossfoot_calc::symbolic::Terms::default());
        let term = terms.read(&code, self.cell, &[]).value;
        self.is_firm &= terms.is_constant(term);
        let value = self.model.view().evaluator().evaluate(&code, self.cell)?;
        coerce::number(&value, self.model.workbook().settings.dates).ok()
    }

    fn items(&mut self, source: &str) -> Option<Vec<Value>> {
        let (code, view) = (self.compile(source), self.model.view());
        let result = view.evaluator().steps(&code, self.cell).steps.last()?.value.clone();
        let areas = || code.targets.iter().filter_map(|target| target.area(self.cell));
        let is_named = matches!(code.root.op, crossfoot_calc::Op::Reference(_));
        self.is_firm &= areas().all(|area| is_named && !self.model.computed().any_in(area));
        self.is_firm &= !code.reaches_out;
        let mut items: Vec<Value> = match result {
            Operand::Area(area) => view.values_in(area).map(|(_, value)| value.clone()).collect(),
            Operand::Value(Value::Text(list)) => {
                list.split(',').map(|item| self.typed(item)).collect()
            }
            _ => return None,
        };
        self.is_firm &= items.len() <= MAX_LIST_ITEMS;
        items.truncate(MAX_LIST_ITEMS);
        Some(items)
    }

    /// What picking this item from a list puts in the cell.
    fn typed(&self, item: &str) -> Value {
        let text = Value::from(item.trim());
        let number = coerce::number(&text, self.model.workbook().settings.dates).map(Value::from);
        number.or_else(|_| coerce::truth(&text).map(Value::from)).unwrap_or(text)
    }
}
