//! The conditions of COUNTIF and its kin, such as `">=10"` and `"North*"`.

use std::cmp::Ordering;

use crossfoot_workbook::{DateSystem, ErrorKind, Value};

use super::{Key, Pattern};
use crate::coerce::{self, compare_text, equal_text, parse_number};

#[derive(Clone, Copy)]
pub struct Criterion<'a> {
    relation: Relation,
    target: Target<'a>,
    dates: DateSystem,
}

#[derive(Clone, Copy, PartialEq)]
enum Relation {
    Equal,
    Unequal,
    Beyond { side: Ordering, or_equal: bool },
}

#[derive(Clone, Copy)]
enum Target<'a> {
    Number(f64),
    Text(&'a str),
    Wild(Pattern<'a>),
    Start(Pattern<'a>),
    Bool(bool),
    Error(ErrorKind),
    Blank,
    BlankOrEmpty,
}

const OPERATORS: [(&str, Relation); 6] = [
    ("<>", Relation::Unequal),
    ("<=", Relation::Beyond { side: Ordering::Less, or_equal: true }),
    (">=", Relation::Beyond { side: Ordering::Greater, or_equal: true }),
    ("<", Relation::Beyond { side: Ordering::Less, or_equal: false }),
    (">", Relation::Beyond { side: Ordering::Greater, or_equal: false }),
    ("=", Relation::Equal),
];

impl<'a> Criterion<'a> {
    pub fn new(value: &'a Value, dates: DateSystem) -> Self {
        let target = match value {
            Value::Number(number) => Target::Number(*number),
            Value::Blank => Target::Number(0.0),
            Value::Bool(truth) => Target::Bool(*truth),
            Value::Error(error) => Target::Error(*error),
            Value::Text(text) if text.is_empty() => Target::BlankOrEmpty,
            Value::Text(text) => return Self::parse(text, dates),
        };
        Self { relation: Relation::Equal, target, dates }
    }

    /// In a range of criteria, text without an operator need only match the start.
    pub fn for_database(value: &'a Value, dates: DateSystem) -> Self {
        let criterion = Self::new(value, dates);
        match (criterion.target, value.as_text()) {
            (Target::Text(text) | Target::Wild(Pattern(text)), Some(all)) if text == all => {
                Self { target: Target::Start(Pattern(text)), ..criterion }
            }
            _ => criterion,
        }
    }

    fn parse(text: &'a str, dates: DateSystem) -> Self {
        let (text, relation) = (OPERATORS.iter())
            .find_map(|&(sign, relation)| Some((text.strip_prefix(sign)?, relation)))
            .unwrap_or((text, Relation::Equal));
        let ordered = matches!(relation, Relation::Beyond { .. });
        let target = if let Some(number) = parse_number(text, dates) {
            Target::Number(number)
        } else if let Some(truth) = coerce::parse_truth(text) {
            Target::Bool(truth)
        } else if let Some(error) = text.starts_with('#').then(|| ErrorKind::parse(text)).flatten()
        {
            Target::Error(error)
        } else if text.is_empty() {
            Target::Blank
        } else if !ordered && Pattern(text).is_wild() {
            Target::Wild(Pattern(text))
        } else {
            Target::Text(text)
        };
        Self { relation, target, dates }
    }

    #[inline]
    pub fn accepts(&self, value: &Value) -> bool {
        match self.relation {
            // Text that spells the number is equal to it, and yet also unequal.
            Relation::Equal => match (self.target, value) {
                (Target::Number(number), Value::Text(text)) => {
                    parse_number(text, self.dates) == Some(number)
                }
                _ => self.is_target(value),
            },
            Relation::Unequal => !self.is_target(value),
            Relation::Beyond { side, or_equal } => {
                let order = match (value, self.target) {
                    (Value::Number(a), Target::Number(b)) => a.partial_cmp(&b),
                    (Value::Text(a), Target::Text(b)) => Some(compare_text(a, b)),
                    (Value::Bool(a), Target::Bool(b)) => Some(a.cmp(&b)),
                    (Value::Error(a), Target::Error(b)) => Some(a.cmp(&b)),
                    _ => None,
                };
                order.is_some_and(|order| order == side || (or_equal && order.is_eq()))
            }
        }
    }

    #[inline]
    fn is_target(&self, value: &Value) -> bool {
        match (self.target, value) {
            (Target::Number(a), Value::Number(b)) => a == *b,
            (Target::Text(a), Value::Text(b)) => equal_text(a, b),
            (Target::Wild(pattern), Value::Text(text)) => pattern.matches(text),
            (Target::Start(pattern), Value::Text(text)) => pattern.matches_start(text),
            (Target::Bool(a), Value::Bool(b)) => a == *b,
            (Target::Error(a), Value::Error(b)) => a == *b,
            (Target::Blank | Target::BlankOrEmpty, Value::Blank) => true,
            (Target::BlankOrEmpty, Value::Text(text)) => text.is_empty(),
            _ => false,
        }
    }

    /// The key that all accepted values share, if there is one.
    pub fn key(&self) -> Option<Key> {
        match (self.relation, self.target) {
            (Relation::Equal, Target::Number(number)) => Some(Key::of_number(number)),
            (Relation::Equal, Target::Text(text)) => Some(Key::of_text(text, self.dates)),
            (Relation::Equal, Target::Bool(truth)) => Some(Key::of_number(truth.into())),
            _ => None,
        }
    }
}
