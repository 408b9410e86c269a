//! "Date rises from each record to the next."

use crossfoot_calc::{coerce, operators};
use crossfoot_formula::BinaryOp;
use crossfoot_workbook::Value;

use super::{Field, Judge, Kind, Rule, Scope, Words};

/// Eight different values fall into order by chance once in 20,000 times.
const MIN_DISTINCT: usize = 8;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Ordered {
    pub rising: bool,
    pub strictly: bool,
}

impl Ordered {
    pub(super) fn infer(field: &Field) -> Option<Self> {
        field.numbers.as_ref().filter(|_| field.distinct() >= MIN_DISTINCT)?;
        // Equal neighbours are a surprise only in a key.
        let ways = [(true, true), (false, true), (true, false), (false, false)];
        let mut ways = ways.map(|(rising, strictly)| Self { rising, strictly }).into_iter();
        ways.find(|way| {
            let pairs = || field.versions.iter().flat_map(|values| values.windows(2));
            let steps = pairs()
                .filter(|pair| pair[0] != pair[1] && pair.iter().all(|v| v.as_number().is_some()));
            (field.is_key || !way.strictly)
                && pairs().all(|pair| way.admits(pair[0], pair[1]))
                && steps.take(MIN_DISTINCT).count() + 1 >= MIN_DISTINCT
        })
    }

    fn operator(self) -> BinaryOp {
        match (self.rising, self.strictly) {
            (true, true) => BinaryOp::Greater,
            (true, false) => BinaryOp::GreaterOrEqual,
            (false, true) => BinaryOp::Less,
            (false, false) => BinaryOp::LessOrEqual,
        }
    }

    fn admits(self, previous: &Value, value: &Value) -> bool {
        let pair = value.as_number().zip(previous.as_number());
        pair.is_none_or(|(a, b)| operators::holds(self.operator(), coerce::compare_numbers(a, b)))
    }
}

impl Kind for Ordered {
    fn predicate(&self, _: &Words) -> String {
        let verb = match (self.rising, self.strictly) {
            (true, true) => "rises",
            (true, false) => "never falls",
            (false, true) => "falls",
            (false, false) => "never rises",
        };
        format!("{verb} from one to the next")
    }

    fn judge<'a>(&'a self, scope: &'a Scope) -> Judge<'a> {
        Box::new(|n, value| match n.checked_sub(1) {
            Some(previous) => Some(self.admits(scope.model.value(scope.cells[previous])?, value)),
            None => Some(true),
        })
    }

    fn condition(&self, scope: &Scope, n: usize) -> String {
        let Some(previous) = n.checked_sub(1).map(|n| scope.address(n)) else {
            return "TRUE".to_owned();
        };
        let (cell, op) = (scope.address(n), self.operator().symbol());
        format!("IF(AND(ISNUMBER({cell}),ISNUMBER({previous})),{cell}{op}{previous},TRUE)")
    }

    fn loosened(&self, _: &Scope) -> Option<Rule> {
        Some(Rule::Ordered(Self { strictly: false, ..*self }))
    }
}
