//! Answers about single cells, windows of cells and untested cases.

use std::ops::Range;

use crossfoot_analysis::coverage;
use crossfoot_analysis::explain::explain;
use crossfoot_calc::{CellSet, Opaque};
use crossfoot_workbook::{Area, Cell, Value};
use rustc_hash::FxHashMap;

use super::Session;
use super::shading::shade;
use crate::wire::{
    self, Align, Arrow, Branch, CaseList, CellDetails, CellKind, Copies, Explanation, Grid,
    GridCell, InputRange, MarkState, OpaqueList, ProblemCode, Step,
};
use crate::words::tested;
use crate::{Error, Result, convert, words};

const LARGEST_WINDOW: u64 = 50_000;

/// How many arrows, cases or tests the details of a cell hold.
const LISTED: usize = 100;

/// Excel's default, in characters.
const COLUMN_WIDTH: f64 = 8.43;

fn mark_state(cell: Cell, marks: &FxHashMap<Cell, MarkState>, worthwhile: &CellSet) -> MarkState {
    let unmarked = if worthwhile.contains(cell) { MarkState::Question } else { MarkState::Blank };
    marks.get(&cell).copied().unwrap_or(unmarked)
}

impl Session {
    pub fn cell(&self, at: &wire::At) -> Result<CellDetails> {
        let (model, book) = (&*self.model, self.book());
        let cell = convert::cell(book, at)?;
        let (kind, counts) = (self.kind(cell), self.coverage.of_cell(cell));
        let mark = mark_state(cell, &self.marks(), &self.coverage.worth_checking(model, [cell]));
        let checks =
            self.facts.checks().filter(|(_, check)| check.orphan.is_none() && check.cell == cell);
        let range = self.facts.ranges().filter(|(area, _)| area.contains(cell)).last();
        let arrows = |arrows: Vec<coverage::Arrow>| {
            arrows.into_iter().take(LISTED).map(|a| self.arrow(a)).collect()
        };
        let unknown =
            || wire::Shown { value: wire::CellValue::Blank, text: "(unknown)".to_owned() };
        Ok(CellDetails {
            cell: words::place(book, cell),
            kind,
            value: model.value(cell).map_or_else(unknown, |value| words::shown(book, cell, value)),
            formula: book.formula_text(cell),
            entry: self.entry_text(cell),
            mark,
            mark_sentence: mark_sentence(mark, kind).to_owned(),
            tested: counts.map(tested),
            shade: counts.map(shade),
            copies: self.copies(cell),
            cases: self
                .coverage
                .cases(model, cell)
                .into_iter()
                .take(LISTED)
                .map(|found| self.case(found))
                .collect(),
            precedents: arrows(self.coverage.precedents(model, cell)),
            dependents: arrows(self.coverage.dependents(model, cell)),
            suspect: self.suspect_at(cell),
            opaque: model.opaque(cell).map(|why| self.why_opaque(cell, why)),
            range: range
                .map(|(_, range)| range.clone())
                .filter(|range| *range != InputRange::default()),
            tests: checks.take(LISTED).map(|(id, check)| self.entry(id, check)).collect(),
        })
    }

    pub fn explain(&self, at: &wire::At) -> Result<Explanation> {
        let (book, cell) = (self.book(), convert::cell(self.book(), at)?);
        let found = explain(&self.model, cell, &self.facts.suite());
        let formula = found.formula.as_deref().unwrap_or_default();
        let offset =
            |byte: u32| formula.get(..byte as usize).map_or(0, |s| s.encode_utf16().count());
        let steps = found.steps.into_iter().map(|step| Step {
            text: step.text,
            start: offset(step.span.start),
            end: offset(step.span.end),
            value: step.value,
            cell: step.cell.map(|cell| words::place(book, cell)),
        });
        Ok(Explanation {
            cell: words::place(book, cell),
            steps: steps.collect(),
            formula: found.formula,
            value: found.value.map(|value| words::shown(book, cell, &value)),
            expression: found.expression,
            conditions: found.conditions,
            trail: found
                .trail
                .into_iter()
                .map(|(cell, why)| words::remark(book, cell, why))
                .collect(),
        })
    }

    pub(super) fn case(&self, case: coverage::Case) -> wire::Case {
        let region = |cell| self.coverage.graph().region_at(cell);
        let mut waivers = self.facts.waivers();
        let waiver = waivers.find(|w| w.case == case.key && region(w.cell) == region(case.cell));
        let by = waiver
            .filter(|_| case.state == coverage::State::Waived)
            .and_then(|waiver| waiver.by.as_ref());
        wire::Case { by: by.map(ToString::to_string), ..words::case(self.book(), case) }
    }

    fn kind(&self, cell: Cell) -> CellKind {
        match (self.book().is_input(cell), self.book().value(cell)) {
            (true, Value::Blank) => CellKind::Blank,
            (true, _) => CellKind::Constant,
            (false, _) => CellKind::Formula,
        }
    }

    /// A cell that an array fills holds nothing of its own.
    fn entry_text(&self, cell: Cell) -> String {
        match self.book().is_input(cell) {
            true => self.reader(cell).entry(&self.book().content(cell)),
            false => self.book().formula_text(cell).unwrap_or_default(),
        }
    }

    fn copies(&self, cell: Cell) -> Option<Copies> {
        let (book, graph) = (self.book(), self.coverage.graph());
        let region =
            graph.region(graph.region_at(cell)?).filter(|region| region.copy_count() > 1)?;
        let hull = region.areas().iter().copied().reduce(Area::hull)?;
        let (count, within) = (words::grouped(region.copy_count()), hull.reference());
        Some(Copies {
            areas: region.areas().iter().map(|&area| convert::wire_area(book, area)).collect(),
            sentence: format!("One of {count} copies in {within}, which are tested together."),
        })
    }

    fn arrow(&self, arrow: coverage::Arrow) -> Arrow {
        let branch = |branch: coverage::Branch| Branch {
            tested: branch.counts.percent() == 100,
            sentence: branch.sentence,
        };
        Arrow {
            area: convert::wire_area(self.book(), arrow.area),
            title: self.book().describe(arrow.area),
            tested: tested(arrow.counts),
            shade: shade(arrow.counts),
            branches: arrow.branches.into_iter().map(branch).collect(),
        }
    }

    fn why_opaque(&self, cell: Cell, why: &Opaque) -> String {
        let Opaque::Mismatch { saved, computed } = why else {
            return words::capitalised(&format!("{why}."));
        };
        let (saved, computed) = words::contrast(self.book(), cell, saved, computed);
        format!(
            "Excel has {saved} and Crossfoot gets {computed}, so it keeps Excel's value and tries nothing here."
        )
    }

    pub fn opaque(&self, page: Range<usize>) -> OpaqueList {
        let all = self.model.opaque_cells();
        let remark = |&(cell, why): &(Cell, &Opaque)| {
            words::remark(self.book(), cell, self.why_opaque(cell, why))
        };
        OpaqueList {
            total: all.len(),
            cells: all.iter().take(page.end).skip(page.start).map(remark).collect(),
        }
    }

    /// The cases of the whole workbook, region by region, those with open cases first.
    pub fn cases(&self, page: Range<usize>) -> CaseList {
        let mut list = CaseList { total: 0, cases: Vec::new() };
        for cell in self.coverage.cells_with_cases() {
            let own = list.total..list.total + self.coverage.case_count(cell);
            if own.start < page.end && page.start < own.end {
                let numbered = own.clone().zip(self.coverage.cases(&self.model, cell));
                let wanted = numbered.filter(|(number, _)| page.contains(number));
                list.cases.extend(wanted.map(|(_, found)| self.case(found)));
            }
            list.total = own.end;
        }
        list
    }

    pub fn grid(&self, window: &wire::Area) -> Result<Grid> {
        let window = convert::area(self.book(), window)?;
        if window.cell_count() > LARGEST_WINDOW {
            let message =
                format!("A window holds at most {} cells.", words::grouped(LARGEST_WINDOW));
            return Err(Error::new(ProblemCode::TooLarge, message));
        }
        let widths = &self.book().sheets[window.sheet as usize].column_widths;
        let columns = 0..self.extents[window.sheet as usize].map_or(0, Area::cols);
        let column_widths = columns.map(|col| *widths.get(&col).unwrap_or(&COLUMN_WIDTH)).collect();
        let worthwhile =
            self.coverage.worth_checking(&self.model, self.model.computed().within(window));
        Ok(Grid { cells: self.grid_cells(window, &worthwhile), column_widths })
    }

    /// Whether the cell looks like one of a row of headings, over a column of numbers.
    fn heads_numbers(&self, cell: Cell) -> bool {
        let near = |rows, cols| cell.moved(rows, cols).and_then(|near| self.model.value(near));
        let is_number = |rows| near(rows, 0).and_then(Value::as_number).is_some();
        is_number(1) && !is_number(-1) && near(0, -1).and_then(Value::as_text).is_some()
    }

    pub(super) fn grid_cells(&self, window: Area, worthwhile: &CellSet) -> Vec<GridCell> {
        let (book, marks) = (self.book(), self.marks());
        let grid_cell = |cell: Cell| {
            let (value, kind) = (self.model.value(cell), self.kind(cell));
            GridCell {
                row: cell.row,
                column: cell.col,
                value: value.unwrap_or(&Value::Blank).into(),
                format: Some(book.number_format(cell))
                    .filter(|&code| code != "General")
                    .map(str::to_owned),
                text: value.map_or("(unknown)".to_owned(), |value| book.display(cell, value)),
                entry: self.entry_text(cell),
                kind,
                align: match value {
                    Some(Value::Number(_)) => Align::Right,
                    Some(Value::Text(_)) if self.heads_numbers(cell) => Align::Right,
                    Some(Value::Text(_)) => Align::Left,
                    _ => Align::Center,
                },
                bold: book.sheets[cell.sheet as usize].bold.contains(&cell.position()),
                mark: (kind == CellKind::Formula).then(|| mark_state(cell, &marks, worthwhile)),
            }
        };
        book.cells_in(window).map(grid_cell).collect()
    }
}

const fn mark_sentence(mark: MarkState, kind: CellKind) -> &'static str {
    match (mark, kind) {
        (MarkState::Right, _) => "Checked and right, with these inputs.",
        (MarkState::Wrong, _) => "Wrong, with these inputs.",
        (MarkState::Question, _) => "Checking this value would test something new.",
        (MarkState::Blank, CellKind::Formula) => "Checking this value would test no new path.",
        (MarkState::Blank, CellKind::Constant) => "This value is typed in.",
        (MarkState::Blank, CellKind::Blank) => "This cell is empty.",
    }
}
