//! From the bytes of a tests file to facts.

use std::collections::BTreeSet;
use std::sync::Arc;

use crossfoot_workbook::{Cell, Workbook};
use rustc_hash::FxHashSet;

use super::{Clock, File, Orphan, Pairs, Test, VERSION, expectation};
use crate::error::{Error, Result};
use crate::facts::rules::spread;
use crate::facts::{self, Check, Fact, Input, NamedCell};
use crate::formats::json_file;
use crate::stored::{self, CellValue};

pub(super) fn facts(file: File, book: &Workbook) -> Result<Vec<Fact>> {
    let mut facts = Vec::new();
    for (kind, list) in [("test", &file.tests), ("rule", &file.rules)] {
        for (number, test) in (1..).zip(list) {
            let place = format!("{kind} {number}");
            let found =
                checks(test, &place, kind == "rule", book).map_err(|error| match &test.name {
                    Some(name) => error.at(format!("{place} (\"{name}\")")),
                    None => error.at(&place),
                })?;
            facts.extend(found.into_iter().map(Fact::Check));
        }
    }
    for address in &file.headlines {
        let cell = book
            .parse_cell(address)
            .map_err(|error| Error::from(error).at(format!("headline \"{address}\"")))?;
        let headline = Fact::Headline(NamedCell(cell));
        if !facts.contains(&headline) {
            facts.push(headline);
        }
    }
    for (address, range) in file.ranges.0 {
        let area =
            stored::bounds(range.min, range.max).and_then(|()| Ok(book.parse_area(&address)?));
        let area = area.map_err(|error| error.at(format!("range \"{address}\"")))?;
        facts.push(Fact::Range { area, range });
    }
    for (number, waiver) in (1..).zip(file.waivers) {
        let cell = book.parse_cell(&waiver.cell);
        let cell = cell.map_err(|error| Error::from(error).at(format!("waiver {number}")))?;
        let super::Waiver { case, reason, by, .. } = waiver;
        facts.push(Fact::Waiver(facts::Waiver { cell, case, reason, by }));
    }
    for (number, written) in (1..).zip(&file.invariants) {
        let invariant =
            written.read(book).map_err(|error| error.at(format!("invariant {number}")))?;
        facts.push(Fact::Invariant(invariant));
    }
    for (number, super::Dismissal { rule, cells, formula, by }) in (1..).zip(file.dismissals) {
        let area = book
            .parse_area(&cells)
            .map_err(|error| Error::from(error).at(format!("dismissal {number}")))?;
        facts.push(Fact::Dismissal(facts::Dismissal { rule, area, formula, by }));
    }
    if let Some(signed) = file.sign_off {
        signed.workbook.workbook().map_err(|error| error.at("sign_off"))?;
        facts.push(Fact::SignOff(Arc::new(signed)));
    }
    facts.extend(file.records.into_iter().map(Fact::Record));
    facts.extend((!file.known.is_empty()).then(|| Fact::Known(file.known.into_iter().collect())));
    facts.extend(file.rejected_fixes.into_iter().map(Fact::Rejection));
    for (number, entry) in (1..).zip(file.orphans) {
        facts.push(orphan(entry, book).map_err(|error| error.at(format!("orphan {number}")))?);
    }
    Ok(facts)
}

pub(super) fn parse(bytes: &[u8]) -> Result<File> {
    json_file::parse(bytes, VERSION)
}

pub(super) fn checks(
    test: &Test,
    unnamed: &str,
    rule: bool,
    book: &Workbook,
) -> Result<Vec<Check>> {
    if rule && !test.inputs.is_empty() {
        return Err(Error::invalid("a rule holds for any inputs, so it takes none"));
    }
    if test.expect.is_empty() {
        return Err(Error::invalid("it expects nothing"));
    }
    let inputs = inputs(&test.inputs, book)?;
    let named = (!rule && !test.is_mark()).then(|| named(&inputs));
    let name = test.name.as_deref().unwrap_or(unnamed);
    let clock = test.clock.map(Clock::stored);
    let check = |address: &str, json: &serde_json::Value| -> Result<Vec<Check>> {
        let demand = expectation::read(json, book)?;
        // A rule on a row covers every period.
        let area = if rule { book.parse_area(address)? } else { book.parse_cell(address)?.into() };
        let one = |(cell, partner)| {
            let (expectation, response) = demand.with_partner(partner);
            let check = Check::new(name.to_owned(), cell, expectation, inputs.clone());
            Check {
                note: test.note.clone(),
                by: test.by.clone(),
                clock,
                rule,
                response,
                named: named.clone(),
                ..check
            }
        };
        let mut found: Vec<Check> =
            spread(book, area, demand.other, &demand.expectation)?.into_iter().map(one).collect();
        // A row may be told to equal its own first cell.
        found.retain(|check| !check.is_vacuous());
        if found.is_empty() {
            return Err(Error::invalid("a cell always equals itself; name another"));
        }
        Ok(found)
    };
    let placed = |(address, json): &(String, _)| {
        check(address, json).map_err(|error| error.at(format!("expect \"{address}\"")))
    };
    Ok(test.expect.0.iter().map(placed).collect::<Result<Vec<_>>>()?.concat())
}

fn inputs(pairs: &Pairs<CellValue>, book: &Workbook) -> Result<Arc<[Input]>> {
    let mut seen = FxHashSet::default();
    let mut input = |address: &str, value: &CellValue| {
        let cell = book.parse_cell(address)?;
        if !seen.insert(cell) {
            return Err(Error::invalid("the cell is set twice"));
        }
        Ok(Input { cell, value: stored::value(value)? })
    };
    let placed = |(address, value): &(String, _)| {
        input(address, value).map_err(|error| error.at(format!("input \"{address}\"")))
    };
    pairs.0.iter().map(placed).collect()
}

fn named(inputs: &[Input]) -> Arc<[NamedCell]> {
    let cells: BTreeSet<_> = inputs.iter().map(|input| NamedCell(input.cell)).collect();
    cells.into_iter().collect()
}

fn orphan(entry: Orphan, book: &Workbook) -> Result<Fact> {
    let demand = expectation::read(&entry.expect, book)?;
    let (expectation, response) = demand.with_partner(demand.other.map(|other| other.first()));
    let check = Check::new(entry.name, Cell::default(), expectation, inputs(&entry.inputs, book)?);
    let orphan =
        Some(facts::Orphan { was: entry.was, why: entry.why, is_invariant: entry.invariant });
    let named = (!entry.rule && !entry.mark && !entry.invariant).then(|| named(&check.inputs));
    let (note, by, clock, rule) =
        (entry.note, entry.by, entry.clock.map(Clock::stored), entry.rule);
    Ok(Fact::Check(Check { note, by, clock, rule, orphan, response, named, ..check }))
}

#[cfg(test)]
mod tests {
    use crossfoot_workbook::fixture;

    use super::super::write;
    use super::*;

    fn read(bytes: &[u8], book: &Workbook) -> Result<Vec<Fact>> {
        facts(parse(bytes)?, book)
    }

    fn book() -> Workbook {
        fixture::workbook("Pay!B2: 40\nF2:J2: =$B2*2\nLedger!C9: 1").unwrap()
    }

    const EVERYTHING: &str = r##"{"version": 1, "headlines": ["Pay!J2", "Pay!F2"],
      "tests": [{"name": "overtime", "note": "from the payslip", "clock": {"now": 46000.5, "seed": 7},
        "inputs": {"Pay!B2": 45, "Pay!B3": null, "Pay!B4": {"error": "#N/A"}},
        "expect": {"Pay!F2": 712.5, "Pay!G2": {"value": 44.18, "tolerance": 0.005},
          "Pay!H2": {"min": 0.0, "max": 200.0}, "Pay!I2": {"not": 12},
          "Pay!J2": {"equals": "Ledger!C9", "tolerance": 0.01}, "Pay!K2": {"above": 1.0},
          "Pay!L2": {"below": 2.0}, "Pay!M2": {"no_error": true}, "Pay!N2": {"error": "#REF!"},
          "Pay!O2": null, "Pay!P2": "text"}}],
      "rules": [{"name": "never negative", "by": {"who": "Payroll", "when": "2026-03-31T17:05:09+02:00"},
        "expect": {"Pay!F2": {"min": 0.0}, "Pay!G2": {"rises_with": "Pay!B2"}}}],
      "ranges": {"Pay!B2:B9": {"min": 0.0, "locked": true}},
      "waivers": [{"cell": "Pay!F2", "case": "k", "reason": "never happens"}],
      "rejected_fixes": ["abc"],
      "orphans": [{"name": "old", "was": "F9", "why": "gone", "inputs": {}, "expect": 3},
        {"name": "ties", "was": "G9", "why": "gone", "note": "audit", "rule": true, "inputs": {},
         "by": {"who": "Payroll", "when": "2026-03-31T17:05:09+02:00"},
         "clock": {"now": 46000.5, "seed": 7}, "expect": {"equals": "Pay!B2", "tolerance": 0.5}}]}"##;

    #[test]
    fn every_form_is_written_as_it_was_read() {
        let facts = read(EVERYTHING.as_bytes(), &book()).unwrap();
        let written = write(facts.iter(), &book(), |_| Vec::new()).unwrap();
        let json = |text: &str| serde_json::from_str::<serde_json::Value>(text).unwrap();
        assert_eq!(json(&written), json(EVERYTHING));
    }

    #[test]
    fn encodings_that_editors_use_read_the_same() {
        let marked =
            format!("\u{feff}{}", EVERYTHING.replace('\n', "\r\n").replace("Pay!", "pAY!$"));
        let marked = marked.replace("\"expect\"", "\"Expect\" ").replace("\"min\"", "\"MIN\"");
        let little: Vec<u8> = marked.encode_utf16().flat_map(u16::to_le_bytes).collect();
        let big: Vec<u8> = marked.encode_utf16().flat_map(u16::to_be_bytes).collect();
        let plain = read(EVERYTHING.as_bytes(), &book()).unwrap();
        for bytes in [marked.as_bytes(), &little, &big] {
            assert_eq!(read(bytes, &book()).unwrap(), plain);
        }
        let unmarked = read(&little[2..], &book()).unwrap_err();
        assert!(unmarked.to_string().contains("save it again with UTF-8"), "{unmarked}");
    }

    #[test]
    fn a_mistake_is_named_with_its_place() {
        let cases = [
            (
                "\"expect\": {\"Pay!F2\": 712",
                "\"expcet\": {\"Pay!F2\": 712",
                "`expcet`, expected one",
            ),
            ("\"inputs\": {\"Pay!B2\"", "\"input\": {\"Pay!B2\"", "at line 3 column"),
            ("Pay!G2", "Pya!G2", "test 1 (\"overtime\"): expect \"Pya!G2\": there is no sheet"),
            ("\"tolerance\": 0.005", "\"tolerence\": 0.005", "{tolerence, value} is not an"),
            ("\"tolerance\": 0.005", "\"tolerance\": -1", "cannot be negative"),
            ("\"max\": 200.0", "\"max\": -5", "the minimum, 0, is above the maximum, -5"),
            ("\"max\": 200.0", "\"max\": \"200\"", "\"max\" must be a number"),
            ("\"max\": 200.0", "\"MIN\": 9", "expect \"Pay!H2\": \"min\" is given twice at line"),
            ("Ledger!C9", "pay!$J$2", "expect \"Pay!J2\": a cell always equals itself"),
            ("Pay!B3", "pay!b2", "input \"pay!b2\": the cell is set twice"),
            ("#REF!", "#OOPS", "\"#OOPS\" is not one of Excel's errors"),
            ("\"version\": 1,", "\"version\": 2, \"new\": 1,", "format version 2"),
            ("712.5,", "712.5,,", "not valid JSON: key must be a string at line 4"),
        ];
        for (from, to, complaint) in cases {
            let error = read(EVERYTHING.replace(from, to).as_bytes(), &book()).unwrap_err();
            assert!(error.to_string().contains(complaint), "{to}: {error}");
        }
    }

    #[test]
    fn a_row_may_be_told_to_equal_its_own_first_cell() {
        let file = br#"{"version": 1, "rules": [{"expect": {"Pay!F2:J2": {"equals": "Pay!F2"}}}]}"#;
        assert_eq!(read(file, &book()).unwrap().len(), 4);
    }
}
