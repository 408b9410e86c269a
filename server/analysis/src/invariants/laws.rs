//! The equations and totals that have a reason to hold.

use crossfoot_calc::{CellSet, Model};
use crossfoot_workbook::{Area, Cell};

use super::Invariant;
use super::kinds::{Equation, Rule, Total};
use super::trials::Trials;
use crate::arithmetic::{self, Law, Subjects};
use crate::layout::blocks::{Block, says_total};

/// Typed numbers that follow a law in so many lines were worked out by it.
const MIN_TYPED_LINES: usize = 4;
/// A result's operands are looked for among so many of the references behind it.
const MOST_TRACED: usize = 200;
/// Of a law's cells, and of each range that it reads, so many are looked at.
const SAMPLE: usize = 40;

pub(super) fn lasting(model: &Model, blocks: &[Block], trials: &Trials) -> Vec<Invariant> {
    let lasting = |law: Law| {
        let invariant = Some(of_law(model, &law)).filter(|_| has_reason(model, trials, &law))?;
        (!trials.refute(&invariant)).then_some(invariant)
    };
    let on_sheet = [Subjects::Calculated, Subjects::Typed]
        .into_iter()
        .flat_map(|of| arithmetic::laws(model, blocks, of));
    let mut found: Vec<Invariant> = on_sheet.filter_map(lasting).collect();
    // That 4 is 1 + 3 may be chance, but not that 4.1873 is 1.0452 + 3.1421.
    let explained: CellSet =
        found.iter().flat_map(|it| &it.cells).flat_map(|area| area.cells()).collect();
    let mut more = arithmetic::laws(trials.with_more_digits(), blocks, Subjects::Calculated);
    more.retain(|law| law.cells.iter().all(|&cell| !explained.contains(cell)));
    found.extend(
        more.into_iter().filter_map(lasting).filter(|it| it.check(model).breaches.is_empty()),
    );
    found
}

fn has_reason(model: &Model, trials: &Trials, law: &Law) -> bool {
    let (typed, calculated): (Vec<Cell>, Vec<Cell>) =
        law.cells.iter().partition(|&&cell| model.workbook().is_input(cell));
    if typed.len() >= calculated.len() {
        return was_worked_out(model, law);
    }
    // Either the result comes from the operands, or it kept in step with them when all moved. One
    // salary that is twice another does neither, though both may be 0 in a trial.
    rests_on(model, calculated[0], &law.operands(calculated[0]))
        || calculated.iter().take(SAMPLE).any(|&cell| trials.move_off(model, cell))
}

/// Nothing can try typed numbers, so they must be a total that says so, or follow the law in line
/// after line: "Amount" as Price × Units, but not a date that happens to be the latest of three
/// others, or a list that repeats another.
fn was_worked_out(model: &Model, law: &Law) -> bool {
    let book = model.workbook();
    let is_labelled_total = |&cell: &Cell| book.label(cell).as_deref().is_some_and(says_total);
    !law.has_one_operand()
        && !law.is_extreme()
        && !law.cells.iter().any(|&cell| book.format_of(cell).is_date())
        && (law.cells.len() >= MIN_TYPED_LINES || law.cells.iter().any(is_labelled_total))
}

/// Whether each of the operands that is not zero lies behind the cell.
fn rests_on(model: &Model, cell: Cell, operands: &[Area]) -> bool {
    let (mut behind, mut next) = (Vec::from_iter(model.precedents(cell)), 0);
    while let Some(&area) = behind.get(next).filter(|_| behind.len() < MOST_TRACED) {
        behind.extend(
            model
                .computed()
                .within(area)
                .take(SAMPLE)
                .flat_map(|formula| model.precedents(formula)),
        );
        next += 1;
    }
    let amounts = operands.iter().flat_map(|&area| model.view().values_in(area).take(SAMPLE));
    amounts
        .filter(|(_, value)| value.as_number().is_some_and(|number| number != 0.0))
        .all(|(at, _)| behind.iter().any(|area| area.contains(at)))
}

fn of_law(model: &Model, law: &Law) -> Invariant {
    let formula = law.formula(model.workbook(), law.cells[0]);
    let sizes = law.cells.iter().filter_map(|&cell| model.value(cell)?.as_number());
    let equation = Equation::new(formula, law.rounding, sizes.map(f64::abs).fold(0.0, f64::max));
    Invariant {
        cells: law.axis.strips(law.cells.iter().copied()),
        grows: (law.cells.len() > 1).then_some(law.axis),
        rule: if law.is_total() { Rule::Total(Total(equation)) } else { Rule::Equation(equation) },
    }
}
