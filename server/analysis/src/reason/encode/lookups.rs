//! Lookups in short tables: by key, by band and by place.

use crossfoot_calc::symbolic::{Term, TermId};
use crossfoot_formula::BinaryOp;
use crossfoot_workbook::{Area, ErrorKind, Value};

use super::{Encoder, Failures, MAX_MEMBERS, Symbol};
use crate::reason::solver::{Linear, Prop};

impl Encoder<'_, '_> {
    fn range(&self, id: TermId) -> Option<Area> {
        if let Term::Range(area) = self.terms[id] { Some(area) } else { None }
    }

    /// The number that an argument comes to, if it always does.
    fn fixed(&mut self, id: TermId) -> Option<f64> {
        let symbol = self.symbol(id);
        let is_plain = symbol.error == Prop::FALSE && symbol.text == Prop::FALSE;
        self.number(&symbol).as_constant().filter(|_| is_plain)
    }

    fn table(&mut self, line: Area) -> Option<Vec<Symbol>> {
        let is_short_line = line.cell_count() <= MAX_MEMBERS && line.rows().min(line.cols()) == 1;
        let outer = std::mem::replace(&mut self.in_table, true);
        let symbols = is_short_line.then(|| line.cells().map(|cell| self.cell(cell)).collect());
        self.in_table = outer;
        symbols
    }

    pub(super) fn lookup(&mut self, id: TermId, name: &str, args: &[TermId]) -> Option<Symbol> {
        let (wanted, table) = (self.symbol(*args.first()?), self.range(*args.get(1)?)?);
        let mode = args.get(if name == "MATCH" { 2 } else { 3 });
        let mode = mode.map_or(Some(1.0), |&mode| self.fixed(mode)).filter(|&mode| mode >= 0.0)?;
        let (keys, results) = if name == "MATCH" {
            let keys = self.table(table)?;
            let places = (1..=keys.len()).map(|place| Linear::from(place as f64).into()).collect();
            (keys, places)
        } else {
            let index = (self.fixed(*args.get(2)?)? as u32).checked_sub(1)?;
            let lines = match name {
                "VLOOKUP" if index < table.cols() => [table.column(0), table.column(index)],
                "HLOOKUP" if index < table.rows() => [table.row(0), table.row(index)],
                _ => return None,
            };
            (self.table(lines[0])?, self.table(lines[1])?)
        };
        let (hits, unclear) = match mode == 0.0 {
            true => self.equal_keys(&wanted, &keys),
            false => self.bands(&wanted, &keys),
        };
        let missing = self.constant(&Value::Error(ErrorKind::NA));
        let found = self.first_of(hits.into_iter().zip(results).collect(), missing);
        let found = self.unless_unclear(id, unclear, found);
        Some(self.unless(&vec![(wanted.error, wanted.missing)], found))
    }

    /// When each key matches, and when wildcards make that unclear.
    fn equal_keys(&mut self, wanted: &Symbol, keys: &[Symbol]) -> (Vec<Prop>, Prop) {
        let spelling = wanted.word.as_constant().and_then(|word| self.words.get(word as usize));
        let is_wild = match spelling {
            Some(text) => text.contains(['*', '?', '~']).into(),
            None => self.guess(false),
        };
        let hits = keys.iter().map(|key| self.matches(wanted, key)).collect();
        (hits, self.logic.all([wanted.text, is_wild]))
    }

    /// When the number falls in each key's band. That is unclear unless the keys are sorted numbers.
    fn bands(&mut self, wanted: &Symbol, keys: &[Symbol]) -> (Vec<Prop>, Prop) {
        let mut is_clear = vec![!wanted.text, !wanted.boolean];
        let mut reached = Vec::new();
        for (n, key) in keys.iter().enumerate() {
            is_clear.push(self.is_number(key));
            let before = &keys[n.saturating_sub(1)].number;
            is_clear.push(self.logic.compare(BinaryOp::LessOrEqual, before, &key.number));
            reached.push(self.logic.compare(BinaryOp::LessOrEqual, &key.number, &wanted.number));
        }
        reached.push(Prop::FALSE);
        let hits = reached.windows(2).map(|pair| self.logic.all([pair[0], !pair[1]])).collect();
        (hits, !self.logic.all(is_clear))
    }

    /// One value of `INDEX(line, place)`.
    pub(super) fn indexed(&mut self, id: TermId, call: TermId) -> Option<Symbol> {
        let Term::Call { name: "INDEX", args, .. } = self.terms[call].clone() else { return None };
        let [line, place] = *args else { return None };
        let values = self.table(self.range(line)?).filter(|_| !self.terms.may_be_array(place))?;
        let mut failures = Failures::new();
        let place = self.operand(place, &mut failures);
        let hits = self.places(&place, values.len());
        let anything = self.anything(&self.now(id));
        let found = self.first_of(hits.into_iter().zip(values).collect(), anything);
        Some(self.unless(&failures, found))
    }
}
