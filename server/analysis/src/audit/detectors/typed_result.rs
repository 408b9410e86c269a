//! Typed numbers that are the sum, or some other result, of the numbers around them.
//!
//! They are right today, and are as often pasted on purpose, so they are notes.
//!
//! It catches 1,418.25 typed under the five amounts that add up to it. It spares 5 beside 2 and 3,
//! which is chance.

use crossfoot_workbook::{Area, Content};

use crate::arithmetic::{self, Law, Subjects};
use crate::audit::Finding;
use crate::audit::survey::Survey;
use crate::layout::blocks::{self, is_period};
use crate::layout::{Axis, ChangeSet};

/// In bits. A sheet has many typed numbers, and some add up by chance.
const SURE: f64 = 16.0;

pub fn find(survey: &Survey) -> Vec<Finding> {
    let laws = arithmetic::laws(survey.model, &blocks::find(survey.model), Subjects::Typed);
    laws.iter()
        .filter(|law| !law.has_one_operand() && law.margin >= SURE)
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
    // Figures of one series follow from each other in many ways, and only their total is a result.
    let is_in_series = |area: Area| {
        Axis::BOTH.into_iter().any(|axis| {
            axis.span(area) == axis.span(first.into())
                && book.short_label(area.first()) == book.short_label(first)
        })
    };
    if is_period(model, first)
        || !law.is_total() && law.operands(first).into_iter().any(is_in_series)
    {
        return None;
    }

    let why = format!(
        "{} is typed in, and is what {} gives. It will not follow a change.",
        survey.shown(first, book.value(first)),
        law.formula(book, first)
    );

    let contents = areas
        .iter()
        .map(|&area| (area, Content::Formula(law.formula(book, area.first()))))
        .collect();
    let fix = ChangeSet { contents, ..ChangeSet::default() };
    Some(Finding { areas, fix, ..Finding::note(first, why) })
}
