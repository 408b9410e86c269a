//! A value of unknown type, and Excel's conversions and comparisons on it.

use crossfoot_calc::coerce;
use crossfoot_formula::BinaryOp;
use crossfoot_workbook::{ErrorKind, Value};

use super::{Encoder, GUESS_COST};
use crate::reason::solver::{Linear, Prop, Variable};

/// Unless it is an error, at most one of `text`, `boolean` and `blank` holds; with none it is a
/// number.
#[derive(Clone, Debug, PartialEq)]
pub struct Symbol {
    pub error: Prop,
    /// Whether the error is `#N/A`.
    pub missing: Prop,
    pub text: Prop,
    pub boolean: Prop,
    pub blank: Prop,
    /// Whether the text reads as a number.
    pub numeric: Prop,
    /// What arithmetic takes it for; see [`Encoder::number`].
    pub number: Linear,
    /// For one that is surely a truth value, in place of `number`.
    pub truth: Option<Prop>,
    /// Equal for equal texts, and zero for empty text and for a blank.
    pub word: Linear,
}

impl From<Linear> for Symbol {
    fn from(number: Linear) -> Self {
        let [error, missing, text, boolean, blank, numeric] = [Prop::FALSE; 6];
        let word = Linear::default();
        Self { error, missing, text, boolean, blank, numeric, number, truth: None, word }
    }
}

impl From<Prop> for Symbol {
    fn from(truth: Prop) -> Self {
        Self { boolean: Prop::TRUE, truth: Some(truth), ..Linear::default().into() }
    }
}

/// Why a calculation may fail: when, and whether then with `#N/A`. The first that applies counts.
pub type Failures = Vec<(Prop, Prop)>;

impl Encoder<'_, '_> {
    pub(super) fn constant(&mut self, value: &Value) -> Symbol {
        let number = coerce::number(value, self.model.workbook().settings.dates);
        let plain = Symbol::from(Linear::from(number.unwrap_or(0.0)));
        match value {
            Value::Number(_) => plain,
            Value::Blank => Symbol { blank: Prop::TRUE, ..plain },
            Value::Bool(truth) => Prop::from(*truth).into(),
            Value::Error(kind) => {
                Symbol { error: Prop::TRUE, missing: (*kind == ErrorKind::NA).into(), ..plain }
            }
            Value::Text(text) => {
                let word = self.word(text).into();
                Symbol { text: Prop::TRUE, numeric: number.is_ok().into(), word, ..plain }
            }
        }
    }

    /// The number that stands for this text and for all that Excel finds equal to it.
    pub(super) fn word(&mut self, text: &str) -> f64 {
        let known = self.words.iter().position(|word| coerce::equal_text(word, text));
        self.has_spellings |= known.is_some_and(|known| self.words[known] != text);
        known.unwrap_or_else(|| {
            self.words.push(text.to_owned());
            self.words.len() - 1
        }) as f64
    }

    pub(super) fn guess(&mut self, origin: bool) -> Prop {
        self.logic.flag(origin, GUESS_COST as f32)
    }

    /// Any value at all, which is `now` at the origin.
    pub(super) fn anything(&mut self, now: &Value) -> Symbol {
        let kinds = [now.as_text().is_some(), matches!(now, Value::Bool(_)), now.is_blank()];
        let kinds = kinds.map(|origin| self.guess(origin));
        let variable = Variable::at(0.0, GUESS_COST);
        let symbol = self.varying(now, kinds, variable);
        self.fallible(symbol, now)
    }

    /// The symbol, or else any error.
    pub(super) fn fallible(&mut self, symbol: Symbol, now: &Value) -> Symbol {
        let error = self.guess(now.as_error().is_some());
        let missing = self.guess(now.as_error() == Some(ErrorKind::NA));
        Symbol { error, missing, ..symbol }
    }

    /// A value that is text, a truth value or blank as the flags say, and else a number.
    pub(super) fn varying(&mut self, now: &Value, kinds: [Prop; 3], like: Variable) -> Symbol {
        let [text, boolean, blank] = kinds;
        let text = self.logic.all([text, !blank]);
        let boolean = self.logic.all([boolean, !text, !blank]);
        let number = coerce::number(now, self.model.workbook().settings.dates);
        let variable = Variable { origin: number.unwrap_or(0.0), ..like };
        let mut symbol = Symbol { text, boolean, blank, ..self.logic.variable(variable).into() };
        if text != Prop::FALSE {
            let origin = self.word(now.as_text().unwrap_or_default());
            symbol.word = self.logic.variable(Variable::at(origin, like.cost));
            symbol.numeric = self.guess(now.as_text().is_some() && number.is_ok());
            self.has_spellings = true;
        }
        let zeros = [self.logic.is_zero(&symbol.number), self.logic.is_zero(&symbol.word)];
        zeros.into_iter().for_each(|is_zero| self.logic.state_if(blank, is_zero));
        if boolean != Prop::FALSE {
            let is_one = self.logic.equal(&symbol.number, &1.0.into());
            let is_bit = self.logic.any([zeros[0], is_one]);
            self.logic.state_if(boolean, is_bit);
        }
        symbol
    }

    pub(super) fn is_number(&mut self, symbol: &Symbol) -> Prop {
        self.logic.all([!symbol.error, !symbol.text, !symbol.boolean, !symbol.blank])
    }

    pub(super) fn number(&mut self, symbol: &Symbol) -> Linear {
        match symbol.truth {
            Some(truth) => self.logic.pick(truth, &1.0.into(), &0.0.into()),
            None => symbol.number.clone(),
        }
    }

    pub(super) fn as_number(&mut self, symbol: &Symbol, failures: &mut Failures) -> Linear {
        let is_word = self.logic.all([symbol.text, !symbol.numeric]);
        failures.extend([(symbol.error, symbol.missing), (is_word, Prop::FALSE)]);
        self.number(symbol)
    }

    pub(super) fn as_truth(&mut self, symbol: &Symbol, failures: &mut Failures) -> Prop {
        failures.push((symbol.error, symbol.missing));
        let truth = symbol.truth.unwrap_or_else(|| !self.logic.is_zero(&symbol.number));
        if symbol.text == Prop::FALSE {
            return truth;
        }
        let spellings = ["TRUE", "FALSE"].map(|spelling| {
            let word = self.word(spelling).into();
            self.logic.equal(&symbol.word, &word)
        });
        failures.push((self.logic.all([symbol.text, !spellings[0], !spellings[1]]), Prop::FALSE));
        self.logic.either(symbol.text, spellings[0], truth)
    }

    pub(super) fn unless(&mut self, failures: &Failures, mut symbol: Symbol) -> Symbol {
        for &(fails, missing) in failures.iter().rev().filter(|(fails, _)| *fails != Prop::FALSE) {
            symbol.error = self.logic.any([fails, symbol.error]);
            symbol.missing = self.logic.either(fails, missing, symbol.missing);
        }
        symbol
    }

    pub(super) fn pick(&mut self, condition: Prop, a: &Symbol, b: &Symbol) -> Symbol {
        let mut either =
            |field: fn(&Symbol) -> Prop| self.logic.either(condition, field(a), field(b));
        let (error, missing) = (either(|s| s.error), either(|s| s.missing));
        let (text, numeric) = (either(|s| s.text), either(|s| s.numeric));
        let (boolean, blank) = (either(|s| s.boolean), either(|s| s.blank));
        let truth = a.truth.zip(b.truth).map(|(a, b)| self.logic.either(condition, a, b));
        let number = truth.map(|_| Linear::default()).unwrap_or_else(|| {
            let (a, b) = (self.number(a), self.number(b));
            self.logic.pick(condition, &a, &b)
        });
        let word = self.logic.pick(condition, &a.word, &b.word);
        Symbol { error, missing, text, boolean, blank, numeric, number, truth, word }
    }

    /// Numbers come before text and text before truth values; a blank takes the other's type.
    pub(super) fn compare(&mut self, op: BinaryOp, a: &Symbol, b: &Symbol) -> Prop {
        let logic = &mut self.logic;
        let same_type = !logic.differ(a.boolean, b.boolean);
        let alike = logic.any([same_type, a.blank, b.blank]);
        let as_numbers = logic.all([!a.text, !b.text, alike]);
        let wordy = [logic.any([a.text, a.blank]), logic.any([b.text, b.blank])];
        let as_texts = logic.all([wordy[0], wordy[1], !as_numbers]);
        let mut cases = Vec::new();
        if as_numbers != Prop::FALSE {
            let (x, y) = (self.number(a), self.number(b));
            cases.push((as_numbers, self.logic.compare(op, &x, &y)));
        }
        let holds = |order| Prop::from(crossfoot_calc::operators::holds(op, order));
        let [less, equal, greater] = [-1, 0, 1].map(|side: i32| holds(side.cmp(&0)));
        if a.text != Prop::FALSE || b.text != Prop::FALSE {
            let is_same = self.logic.equal(&a.word, &b.word);
            let comes_first = if less == greater { less } else { self.precedes(&a.word, &b.word) };
            let unequal = self.logic.either(comes_first, less, greater);
            cases.push((as_texts, self.logic.either(is_same, equal, unequal)));
        }
        let is_number = self.logic.all([!a.text, !a.boolean]);
        let comes_first = self.logic.any([is_number, b.boolean]);
        let mixed = self.logic.either(comes_first, less, greater);
        cases
            .into_iter()
            .rfold(mixed, |rest, (applies, then)| self.logic.either(applies, then, rest))
    }

    /// Of the order of two different texts we know only that the empty one comes first.
    fn precedes(&mut self, a: &Linear, b: &Linear) -> Prop {
        let (empty, guess) = ([self.logic.is_zero(a), self.logic.is_zero(b)], self.guess(false));
        let by_letters = self.logic.all([!empty[1], guess]);
        self.logic.any([empty[0], by_letters])
    }

    /// Whether both are numbers, both text or both truth values, and equal: a lookup's match.
    pub(super) fn matches(&mut self, a: &Symbol, b: &Symbol) -> Prop {
        let equal = self.compare(BinaryOp::Equal, a, b);
        self.logic.all([!a.error, !b.error, !a.blank, !b.blank, equal])
    }

    /// Whether a test could tell the results of two formulas apart. Errors other than `#N/A`
    /// count as one.
    pub(super) fn differs(&mut self, a: &Symbol, b: &Symbol) -> Prop {
        if a == b && (a.text == Prop::FALSE || a.word.as_constant().is_none()) {
            return Prop::FALSE;
        }
        let equal = self.compare(BinaryOp::Equal, a, b);
        let spelt_otherwise = if self.has_spellings { self.guess(false) } else { Prop::FALSE };
        let logic = &mut self.logic;
        let in_case = logic.all([a.text, spelt_otherwise]);
        let (in_value, in_kind) =
            (logic.any([!equal, in_case]), logic.differ(a.missing, b.missing));
        let (in_failing, otherwise) =
            (logic.differ(a.error, b.error), logic.either(a.error, in_kind, in_value));
        logic.any([in_failing, otherwise])
    }
}
