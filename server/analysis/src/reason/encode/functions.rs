//! The functions whose meaning is linear, and what is known of some others.

use crossfoot_calc::symbolic::{Term, TermId};
use crossfoot_formula::BinaryOp;
use crossfoot_workbook::Value;

use super::{Encoder, Failures, GUESS_COST, MAX_MEMBERS, Symbol};
use crate::reason::solver::{Linear, Prop, Variable};

const ANY: f64 = f64::INFINITY;

/// Functions that give an error or a number: its bounds, and whether it is whole.
const NUMERIC: [(&str, f64, f64, bool); 8] = [
    ("COUNT COUNTA COUNTBLANK COUNTIF COUNTIFS LEN WEEKDAY YEAR DATE EDATE EOMONTH", 0., ANY, true),
    ("FIND MATCH RANK SEARCH WEEKNUM", 1.0, ANY, true),
    ("MONTH", 1.0, 12.0, true),
    ("DAY", 0.0, 31.0, true),
    ("HOUR", 0.0, 24.0, true),
    ("MINUTE SECOND", 0.0, 60.0, true),
    ("NOW RAND SQRT STDEV TODAY", 0.0, ANY, false),
    ("AVERAGE MAX MIN MOD POWER ROUND SUM SUMIF SUMIFS SUMPRODUCT YEARFRAC", -ANY, ANY, false),
];

impl Encoder<'_, '_> {
    pub(super) fn call(&mut self, id: TermId, name: &str, args: &[TermId]) -> Option<Symbol> {
        let mut failures = Failures::new();
        let exact = match (name, args) {
            ("TRUE" | "FALSE", _) => Some(Prop::from(name == "TRUE").into()),
            ("AND" | "OR", _) => self.connective(name == "AND", args, &mut failures),
            ("NOT", &[arg]) => {
                let arg = self.symbol(arg);
                Some((!self.as_truth(&arg, &mut failures)).into())
            }
            ("SUM" | "MIN" | "MAX" | "AVERAGE" | "COUNT" | "COUNTA", _) => {
                self.aggregate(id, name, args, &mut failures)
            }
            ("VLOOKUP" | "HLOOKUP" | "MATCH", _) => self.lookup(id, name, args),
            ("SINGLE", &[arg]) => self.indexed(id, arg),
            (_, &[arg]) if name.starts_with("IS") => self.information(name, arg).map(Symbol::from),
            (_, [number, rest @ ..]) => {
                self.rounded(name, *number, rest, &mut failures).map(Symbol::from)
            }
            _ => None,
        };
        match exact {
            Some(symbol) => Some(self.unless(&failures, symbol)),
            None => self.some_number(id, name),
        }
    }

    fn some_number(&mut self, id: TermId, name: &str) -> Option<Symbol> {
        let lists = |row: &&(&str, _, _, _)| row.0.split(' ').any(|listed| listed == name);
        let (&(_, low, high, is_integer), now) = (NUMERIC.iter().find(lists)?, self.now(id));
        let origin = now.as_number().unwrap_or(0.0).clamp(low, high);
        let variable =
            Variable { range: (low, high), is_integer, ..Variable::at(origin, GUESS_COST) };
        let number = self.logic.variable(variable);
        Some(self.fallible(number.into(), &now))
    }

    /// Some text, which is empty exactly when both parts are.
    pub(super) fn joined(&mut self, id: TermId, parts: [&Symbol; 2]) -> Symbol {
        let now = Some(self.now(id)).filter(|now| now.as_text().is_some()).unwrap_or("?".into());
        let kinds = [Prop::TRUE, Prop::FALSE, Prop::FALSE];
        let joined = self.varying(&now, kinds, Variable::at(0.0, GUESS_COST));
        let empty = self.constant(&Value::from(""));
        let [a, b, whole] =
            [parts[0], parts[1], &joined].map(|part| self.compare(BinaryOp::Equal, part, &empty));
        let both = self.logic.all([a, b]);
        let agrees = !self.logic.differ(both, whole);
        self.logic.state(agrees);
        joined
    }

    fn information(&mut self, name: &str, arg: TermId) -> Option<Prop> {
        let value = self.symbol(arg);
        let needs = match name {
            "ISBLANK" => [!value.error, value.blank],
            "ISTEXT" | "ISNONTEXT" => [!value.error, value.text],
            "ISLOGICAL" => [!value.error, value.boolean],
            "ISNUMBER" => [self.is_number(&value); 2],
            "ISERROR" => [value.error; 2],
            "ISNA" => [value.error, value.missing],
            "ISERR" => [value.error, !value.missing],
            _ => return None,
        };
        Some(self.logic.all(needs).negated_if(name == "ISNONTEXT"))
    }

    /// The values of a list of arguments, each with whether it is surely read from a cell.
    fn members(&mut self, args: &[TermId]) -> Option<Vec<(Symbol, bool)>> {
        let mut members = Vec::new();
        for &arg in args {
            match self.terms[arg] {
                Term::Range(area) if area.cell_count() <= MAX_MEMBERS => {
                    members.extend(area.cells().map(|cell| (self.cell(cell), true)));
                }
                Term::Cell(_) => members.push((self.symbol(arg), true)),
                _ if self.terms.may_be_array(arg) => return None,
                _ => members.push((self.symbol(arg), false)),
            }
        }
        Some(members)
    }

    /// Functions of lists pass over text in a cell and convert text that is given to them. For an
    /// argument that could be either, this holds when the difference matters.
    fn is_unclear(&mut self, members: &[(Symbol, bool)], odd: fn(&Symbol) -> Vec<Prop>) -> Prop {
        let given = members.iter().filter(|(_, is_cell)| !is_cell);
        self.logic.any(given.flat_map(|(member, _)| odd(member)))
    }

    /// `exact`, but anything where `unclear` holds.
    pub(super) fn unless_unclear(&mut self, id: TermId, unclear: Prop, exact: Symbol) -> Symbol {
        if unclear == Prop::FALSE {
            return exact;
        }
        let anything = self.anything(&self.now(id));
        self.pick(unclear, &anything, &exact)
    }

    fn connective(
        &mut self,
        needs_all: bool,
        args: &[TermId],
        failures: &mut Failures,
    ) -> Option<Symbol> {
        let (mut deciding, mut voting) = (Vec::new(), Vec::new());
        for (member, is_cell) in self.members(args)? {
            failures.push((member.error, member.missing));
            let mut truth = member.truth.unwrap_or_else(|| !self.logic.is_zero(&member.number));
            let mut votes = self.logic.all([!member.text, !member.blank]);
            if !is_cell && votes != Prop::TRUE {
                let guesses = [self.guess(false), self.guess(false)];
                truth = self.logic.either(votes, truth, guesses[0]);
                votes = self.logic.any([votes, guesses[1]]);
            }
            deciding.push(self.logic.all([votes, truth.negated_if(needs_all)]));
            voting.push(votes);
        }
        failures.push((!self.logic.any(voting), Prop::FALSE));
        Some(self.logic.any(deciding).negated_if(needs_all).into())
    }

    fn aggregate(
        &mut self,
        id: TermId,
        name: &str,
        args: &[TermId],
        outer: &mut Failures,
    ) -> Option<Symbol> {
        let members = self.members(args)?;
        let unclear = match name {
            "SUM" => self.is_unclear(&members, |member| vec![member.text, member.boolean]),
            _ => {
                self.is_unclear(&members, |member| vec![member.text, member.boolean, member.blank])
            }
        };
        let (zero, one) = (Linear::default(), Linear::from(1.0));
        let (mut result, mut count, mut has_any) = (zero.clone(), zero.clone(), Prop::FALSE);
        let mut failures = Failures::new();
        for (member, _) in &members {
            let (number, counts) = (self.number(member), self.is_number(member));
            let logic = &mut self.logic;
            match name {
                "COUNT" => result = result + logic.pick(counts, &one, &zero),
                "COUNTA" => {
                    let is_empty = logic.all([member.blank, !member.error]);
                    result = result + logic.pick(is_empty, &zero, &one);
                }
                "MIN" | "MAX" => {
                    let op = if name == "MIN" { BinaryOp::Less } else { BinaryOp::Greater };
                    let reasons = [!has_any, logic.compare(op, &number, &result)];
                    let is_better = logic.any(reasons);
                    let wins = logic.all([counts, is_better]);
                    result = logic.pick(wins, &number, &result);
                }
                _ => {
                    let is_ignored = logic.any([member.text, member.boolean]);
                    result = result + logic.pick(is_ignored, &zero, &number);
                }
            }
            if name == "AVERAGE" {
                count = count + logic.pick(counts, &one, &zero);
            }
            has_any = logic.any([has_any, counts]);
            failures.push((member.error, member.missing));
        }
        if name == "AVERAGE" {
            failures.push((!has_any, Prop::FALSE));
            result = self.logic.quotient(&result, &count);
        }
        failures.retain(|_| !name.starts_with("COUNT"));
        if unclear == Prop::FALSE {
            outer.extend(failures);
            return Some(result.into());
        }
        let exact = self.unless(&failures, result.into());
        Some(self.unless_unclear(id, unclear, exact))
    }

    /// ABS, MOD and rounding, where the second argument is a constant.
    fn rounded(
        &mut self,
        name: &str,
        number: TermId,
        rest: &[TermId],
        failures: &mut Failures,
    ) -> Option<Linear> {
        let by_digits = matches!(name, "ROUND" | "ROUNDUP" | "ROUNDDOWN" | "TRUNC");
        let by_step = matches!(name, "MOD" | "FLOOR" | "CEILING");
        if !(by_digits || by_step || matches!(name, "ABS" | "INT")) {
            return None;
        }
        let x = self.operand(number, failures);
        let second =
            rest.first().map_or(Some(0.0), |&arg| self.operand(arg, failures).as_constant())?;
        let logic = &mut self.logic;
        if name == "INT" {
            return Some(logic.floor(&x));
        }
        if by_step {
            let sign = if name == "CEILING" { -1.0 } else { 1.0 };
            let steps = (second > 0.0).then(|| logic.floor(&(x.clone() * (sign / second))))?;
            let multiple = steps * (sign * second);
            return Some(if name == "MOD" { x - multiple } else { multiple });
        }
        let is_negative = logic.compare(BinaryOp::Less, &x, &0.0.into());
        let size = logic.pick(is_negative, &-x.clone(), &x);
        let scale = (second.abs() < 10.0).then(|| 10f64.powi(second as i32))?;
        let units = match name {
            "ABS" => return Some(size),
            "ROUND" => logic.floor(&(size * scale + 0.5.into())),
            "ROUNDUP" => -logic.floor(&(size * -scale)),
            _ => logic.floor(&(size * scale)),
        };
        Some(logic.pick(is_negative, &-units.clone(), &units) * scale.recip())
    }
}
