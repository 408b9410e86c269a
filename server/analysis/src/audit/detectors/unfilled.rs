//! A run of copies that stops a cell or two before the lines beside it do.
//!
//! It catches a row of costs that is filled across four years of five, while the total adds up all
//! five. It spares a row of growth rates that has nothing to read in its first year, and a line whose
//! blanks no formula reads.

use crossfoot_workbook::{Area, Cell};

use crate::audit::Finding;
use crate::audit::survey::{Region, Survey};
use crate::layout::Axis;

const MIN_COPIES: u32 = 3;
const MAX_BLANKS: usize = 3;

pub fn find(survey: &Survey) -> Vec<Finding> {
    let mut evaluator = survey.model.view().evaluator();
    let finding = |region: &Region| {
        let axis = Axis::of(region.area).filter(|axis| axis.length(region.area) >= MIN_COPIES)?;
        let (last, code) = (region.area.last(), survey.model.code(region.area.last())?);
        let is_due = |&cell: &Cell| {
            survey.is_blank(cell)
                && is_expected(survey, last, cell)
                && !survey.misfits(last, cell)
                && has_operands(survey, region, cell)
        };
        let blanks: Vec<Cell> =
            axis.from(last, 1).take(MAX_BLANKS + 1).take_while(is_due).collect();
        let (&first, &end) =
            blanks.first().zip(blanks.last()).filter(|_| blanks.len() <= MAX_BLANKS)?;
        let given = evaluator
            .evaluate(code, first)
            .filter(|given| given.as_number().is_some_and(|it| it != 0.0))?;
        let why = format!(
            "The formula of {} stops before this cell, though what it reads and what reads it go on. It would give {}.",
            last.position(),
            survey.shown(last, &given)
        );
        Some(
            Finding::warning(Area::spanning(first, end), 0.55, why)
                .fixed_by(region.formula.text_at(first)),
        )
    };
    survey.regions.iter().filter_map(finding).collect()
}

/// Whether the blank is read by a copy of a formula that reads the last cell in the same way.
fn is_expected(survey: &Survey, last: Cell, blank: Cell) -> bool {
    let (book, by) = (survey.book, last.offset_to(blank));
    let is_continued = |reader: Cell| {
        reader.moved(by.rows, by.cols).is_some_and(|next| {
            book.shape(next) == book.shape(reader)
                && survey
                    .model
                    .precedents(next)
                    .any(|area| area.contains(blank) && !area.contains(last))
        })
    };
    survey.model.dependents(last).into_iter().take(8).any(is_continued)
}

/// Whether each reference that moves finds a figure, and one that is not the line's own.
fn has_operands(survey: &Survey, region: &Region, cell: Cell) -> bool {
    let moving = region
        .mentions
        .iter()
        .map(|it| region.area_in(it, cell))
        .zip(&region.mentions)
        .filter(|(area, it)| *area != it.area);
    let mut others = moving
        .map(|(area, _)| area)
        .filter(|area| area.intersection(region.area.hull(cell.into())).is_none())
        .peekable();
    others.peek().is_some()
        && others.all(|area| {
            survey.model.view().values_in(area).any(|(_, value)| value.as_number().is_some())
        })
}
