//! A formula that differs from the copies around it.
//!
//! It catches `=B4+C4` in a column of `=B2*C2`. It spares `=C4*B4` there, a total under the column,
//! and the first formula of a running balance. Where the odd one alone reads a line that nothing else
//! uses, as `=B2-B3` does beside copies of `=C2`, it is the many that are reported.

use crossfoot_formula::{Expr, ExprKind, Role, UnaryOp, canonical, changed_spans, parse};
use crossfoot_workbook::{Area, Cell, ShapeId};

use crate::audit::survey::{Region, Survey};
use crate::audit::{Finding, Level};
use crate::formulas::{Mention, calculate_alike, mentions};
use crate::layout::Axis;
use crate::layout::blocks::is_period;
use crate::layout::neighbours::{agreement, differences, own_agreement, runs_through};

/// The agreement of two copies in a line beside a cell, across a blank.
const TWO_COPIES: f64 = 4.5;
/// How many formulas each way tell how regular a line is.
const LINE: usize = 12;
/// A line goes on after so many blanks.
const MAX_GAP: usize = 3;
const MAX_QUOTED: usize = 60;
/// The agreement at which a formula has copies of its own nearby.
const HAS_COPIES: f64 = 3.0;
/// The oddness at which a formula looks wrong in itself.
const ODD: f64 = 1.0;

pub fn find(survey: &Survey) -> Vec<Finding> {
    let best = |region| {
        let found = Axis::WAYS.into_iter().flat_map(|(axis, sign)| {
            line(survey, region, axis, sign).take(2).map(move |m| (axis, m))
        });
        let found = found.filter_map(|(axis, model)| against(survey, region, axis, model));
        found.reduce(|a, b| if (b.level, a.confidence) < (a.level, b.confidence) { b } else { a })
    };
    survey.regions.iter().filter_map(best).collect()
}

/// The filled cells beyond one end of the region, up to a wide gap.
fn line(survey: &Survey, region: &Region, axis: Axis, sign: i32) -> impl Iterator<Item = Cell> {
    let (along, beside) = (axis.edge(region.area, sign), axis.other().place(region.first()));
    survey.filled_beyond(axis.cell(region.area.sheet, along, beside), (axis, sign), MAX_GAP)
}

/// How two formulas for one cell differ.
#[derive(Clone, Copy, PartialEq)]
enum Difference {
    /// In `$` signs alone.
    None,
    RangeEnds,
    References,
    Constants,
    /// In one operator, function or term.
    OneSlip,
    Much,
}

fn difference(survey: &Survey, cell: Cell, own: &Expr, meant: &Expr) -> Difference {
    let parts = |tree| -> Vec<&Expr> {
        Expr::walk(tree)
            .filter(|e| {
                !matches!(e.kind, ExprKind::Parens(_) | ExprKind::Unary { op: UnaryOp::Plus, .. })
            })
            .collect()
    };
    let (a, b) = (parts(own), parts(meant));
    let [were, are] = [own, meant].map(|tree| mentions(survey.book, tree, cell, cell));
    let is_among =
        |expr: &Expr, all: &[Mention<'_>]| all.iter().any(|it| it.expr.span.contains(expr.span));
    let (mut unresolved, mut constants, mut others) = (0, 0, usize::from(a.len() != b.len()));
    for (a, b) in a.iter().zip(&b) {
        match (&a.kind, &b.kind) {
            _ if is_among(a, &were) && is_among(b, &are) => {}
            (ExprKind::Reference { .. }, ExprKind::Reference { .. }) => unresolved += 1,
            (ExprKind::Binary { op: x, .. }, ExprKind::Binary { op: y, .. }) => {
                others += usize::from(x != y)
            }
            (ExprKind::Unary { op: x, .. }, ExprKind::Unary { op: y, .. }) => {
                others += usize::from(x != y)
            }
            (ExprKind::Call { name: x, .. }, ExprKind::Call { name: y, .. }) => {
                others += usize::from(x != y)
            }
            (ExprKind::Array(_), ExprKind::Array(_)) => {}
            (x, y) if std::mem::discriminant(x) == std::mem::discriminant(y) => {
                constants += usize::from(x != y)
            }
            _ => others += 1,
        }
    }
    let moved: Vec<_> =
        were.iter().zip(&are).map(|(a, b)| (a.area, b.area)).filter(|(a, b)| a != b).collect();
    match (others, constants, &moved[..]) {
        (0, 0, []) if unresolved == 0 => Difference::None,
        (0, 0, _)
            if !moved.is_empty() && moved.iter().all(|(a, b)| a.intersection(*b).is_some()) =>
        {
            Difference::RangeEnds
        }
        (0, 0, _) => Difference::References,
        (0, _, []) => Difference::Constants,
        _ if differences(own, meant) <= 1 || is_part_of(&were, &are) || is_part_of(&are, &were) => {
            Difference::OneSlip
        }
        _ => Difference::Much,
    }
}

/// Whether one formula has the references of the other, but for one at most.
fn is_part_of(some: &[Mention<'_>], all: &[Mention<'_>]) -> bool {
    !some.is_empty()
        && some.len() + 1 >= all.len()
        && some.iter().all(|a| all.iter().any(|b| a.area == b.area))
}

/// What the formulas in line with a region are like.
struct Company {
    /// Copies of the neighbour's formula, before and after.
    copies: [usize; 2],
    /// Whether the very next filled cell is one, before and after.
    touches: [bool; 2],
    /// Different formulas among the rest that are built like it.
    variants: usize,
}

fn company(survey: &Survey, region: &Region, axis: Axis, model: Cell) -> Company {
    let book = survey.book;
    let build = |cell: Cell| {
        let tree = book.formula(cell)?.syntax.as_ref().ok()?;
        Some(tree.walk().map(|expr| std::mem::discriminant(&expr.kind)).collect::<Vec<_>>())
    };
    let (shape, wanted, mut variants) = (book.shape(model), build(model), Vec::<ShapeId>::new());
    let sides = [-1, 1].map(|sign| {
        let cells: Vec<Cell> = line(survey, region, axis, sign).take(LINE).collect();
        let copies = cells.iter().filter(|&&cell| book.shape(cell) == shape).count();
        for (cell, other) in cells.iter().filter_map(|&cell| Some((cell, book.shape(cell)?))) {
            if Some(other) != shape
                && other != region.shape
                && !variants.contains(&other)
                && build(cell) == wanted
            {
                variants.push(other);
            }
        }
        (copies, cells.first().is_some_and(|&next| book.shape(next) == shape))
    });
    Company {
        copies: sides.map(|side| side.0),
        touches: sides.map(|side| side.1),
        variants: variants.len(),
    }
}

fn against(survey: &Survey, region: &Region, axis: Axis, model: Cell) -> Option<Finding> {
    let (book, cell, area) = (survey.book, region.first(), region.area);
    let shape = book.shape(model).filter(|&shape| shape != region.shape)?;
    // A row of totals under columns of copies is a pattern of its own.
    if axis.other().length(area) > 1 || agreement(book, shape, cell, area) < TWO_COPIES {
        return None;
    }
    let Company { copies, touches, variants } = company(survey, region, axis, model);
    let (count, length) = (copies[0] + copies[1], axis.length(area) as usize);
    let (is_between, has_copies) =
        (touches == [true; 2], own_agreement(book, cell, area) > HAS_COPIES);
    if count < 2 || count <= length || 3 * variants >= count + 2 * usize::from(is_between) {
        return None;
    }
    let (own, meant) = (book.formula_text(cell)?, book.formula(model)?.text_at(cell));
    let (own_tree, meant_tree) = (parse(&own).ok()?, parse(&meant).ok()?);
    let difference = difference(survey, cell, &own_tree, &meant_tree);
    let reads_model = region
        .mentions
        .iter()
        .any(|mention| mention.area.contains(model) && !mention.area.is_cell());
    let is_odd = || crate::layout::oddness::of_cell(survey.model, cell) > ODD;
    let is_start = copies[0] == 0
        && survey.model.precedents(model).any(|read| read.intersection(area).is_some());
    if meant.contains("#REF!")
        || calculate_alike(&survey.model.code(cell)?.root, &survey.model.code(model)?.root, cell)
        || (survey.misfits(model, cell)
            && !(is_between && touches_closely(survey, region, axis, shape) && is_odd()))
    {
        return None;
    }
    if let Some(finding) =
        against_the_many(survey, region, axis, model).filter(|_| difference != Difference::Much)
    {
        return Some(finding);
    }
    let is_alone = length == 1 && !has_copies;
    let (level, confidence) = match difference {
        Difference::None => return None,
        // Where the constant differs from row to row, it is data that is kept in formulas.
        Difference::Constants if variants > 0 => (Level::Note, 0.2),
        _ if is_unguarded_copy(survey, cell, &own_tree) => (Level::Note, 0.1),
        Difference::RangeEnds if !has_copies || is_between => (Level::Warning, 0.7),
        _ if reads_model || (has_copies && !is_between) => return None,
        Difference::Much if is_between && is_alone && count >= 4 => (Level::Warning, 0.5),
        Difference::Much => return None,
        _ if is_alone && is_between => (Level::Warning, 0.8),
        _ if is_alone && is_start && difference == Difference::References => (Level::Note, 0.2),
        _ if is_alone && (touches[0] || touches[1] || count >= 3) => (Level::Warning, 0.6),
        Difference::Constants => return None,
        _ => (Level::Note, 0.2),
    };
    let (old, new) = changed_spans(&own, &meant);
    let (old, new) = (old.of(&own).trim(), new.of(&meant).trim());
    let detail = match (old.len(), new.len()) {
        (1..=MAX_QUOTED, 1..=MAX_QUOTED) => format!(": it has {old} where a copy would have {new}"),
        (0, 1..=MAX_QUOTED) => format!(": it lacks {new}"),
        (1..=MAX_QUOTED, 0) => format!(": it has {old} besides"),
        _ => String::new(),
    };
    let place = if axis == Axis::Down { "column" } else { "row" };
    let why = format!("It differs from the copies of {} in its {place}{detail}.", model.position());
    let confidence = confidence + 0.01 * count.min(15) as f64;
    Some(
        Finding::new(level, area, confidence, why).fixed_by(meant).caused_by((region.shape, shape)),
    )
}

/// The run of copies through `model`, if the region's formula would add to each of them a figure that
/// nothing uses, and take none away.
fn against_the_many(survey: &Survey, region: &Region, axis: Axis, model: Cell) -> Option<Finding> {
    let run = runs_through(survey.book, model)[usize::from(axis == Axis::Across)];
    let code = survey.model.code(region.first()).filter(|_| axis.length(run) > 1)?;
    let left_out = |copy: Cell| {
        let meant: Vec<Area> = code.targets.iter().filter_map(|target| target.area(copy)).collect();
        let is_kept = survey
            .model
            .precedents(copy)
            .all(|read| meant.iter().any(|area| area.intersection(read) == Some(read)));
        let figures = meant
            .into_iter()
            .flat_map(|area| survey.model.view().values_in(area).take(LINE * LINE));
        let is_new = |cell: &Cell| {
            !survey.model.precedents(copy).any(|read| read.contains(*cell)) && !run.contains(*cell)
        };
        let is_unused = |cell: &Cell| {
            let is_own_line =
                |reader: &Cell| axis.other().place(*reader) == axis.other().place(*cell);
            survey.number(*cell).is_some_and(|it| it != 0.0)
                && !is_period(survey.model, *cell)
                && survey.model.dependents(*cell).iter().all(is_own_line)
        };
        figures
            .map(|(cell, _)| cell)
            .filter(|cell| is_kept && axis.place(*cell) == axis.place(copy))
            .filter(is_new)
            .find(is_unused)
    };
    let line = left_out(run.first()).filter(|_| left_out(run.last()).is_some())?;
    let why = format!(
        "They leave out {}, which nothing uses, while {} takes its like in.",
        survey.book.describe(line),
        region.first().position()
    );
    let finding = Finding::warning(run, 0.75, why).fixed_by(region.formula.text_at(run.first()));
    Some(Finding { explains: vec![line], ..finding })
}

/// Whether it is an adjacent formula without that one's IFERROR, and needs none: `=F16/E16` in a
/// row of totals under copies of `=IFERROR(F7/E7,"n/a")`.
fn is_unguarded_copy(survey: &Survey, cell: Cell, own: &Expr) -> bool {
    let guards_it = |other: Cell| {
        let theirs = parse(&survey.book.formula(other)?.text_at(cell)).ok()?;
        let guarded = theirs.children().first().map(|first| canonical(first, None))?;
        Some(theirs.role() == Some(Role::Fallback) && guarded == canonical(own, None))
    };
    let mut adjacent = Axis::WAYS.into_iter().filter_map(|(axis, sign)| axis.step(cell, sign));
    survey.value(cell).as_error().is_none() && adjacent.any(|other| guards_it(other) == Some(true))
}

/// Whether copies stand right at both ends, with no blank between.
fn touches_closely(survey: &Survey, region: &Region, axis: Axis, shape: ShapeId) -> bool {
    let ends = [axis.step(region.first(), -1), axis.step(region.area.last(), 1)];
    ends.into_iter().all(|end| end.is_some_and(|end| survey.book.shape(end) == Some(shape)))
}
