//! Typed numbers that are the sum, or some other result, of the numbers around them.

use crossfoot_workbook::{Area, Content};

use crate::arithmetic::{self, Law, Subjects};
use crate::audit::survey::Survey;
use crate::audit::{Finding, Level};
use crate::blocks;

pub fn find(survey: &Survey) -> Vec<Finding> {
    let laws = arithmetic::laws(survey.model, &blocks::find(survey.model), Subjects::Typed);
    laws.iter()
        .filter(|law| !law.has_one_operand())
        .filter_map(|law| finding(survey, law))
        .collect()
}

fn finding(survey: &Survey, law: &Law) -> Option<Finding> {
    let (model, book) = (survey.model, survey.book);
    // A part that is worked out from a typed total does not make the total a result.
    let is_source = |&cell: &_| {
        let mut parts =
            law.operands(cell).into_iter().flat_map(|area| model.computed().within(area).take(32));
        parts.any(|part| model.precedents(part).any(|read| read.contains(cell)))
    };
    let typed = law.cells.iter().copied().filter(|&cell| book.is_input(cell) && !is_source(&cell));
    let areas = law.axis.strips(typed);
    let first = areas.first()?.first();
    // A sheet of pasted values has no formulas to miss.
    let is_live = model.computed().any_in(Area::whole_sheet(first.sheet));
    let why = format!(
        "{} is typed in, and is what {} gives. It will not follow a change.",
        survey.shown(first, book.value(first)),
        law.formula(book, first)
    );
    let level = if is_live { Level::Warning } else { Level::Note };
    let fix = areas
        .iter()
        .map(|&area| (area, Content::Formula(law.formula(book, area.first()))))
        .collect();
    Some(Finding { areas, fix, ..Finding::new(level, first, 0.2, why) })
}
