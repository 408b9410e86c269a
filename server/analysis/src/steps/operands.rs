//! The cells that a step must hold, and those of them that a person is shown.

use crossfoot_calc::{CellSet, Model, Node, Op};
use crossfoot_formula::BinaryOp;
use crossfoot_workbook::{Area, Cell, Value};

/// A range with more figures than this is shown by three of them.
const SHORT_RANGE: usize = 10;
const MAX_HELD: usize = 2_000;

#[derive(Default)]
pub(super) struct Operands {
    /// In the order in which the formulas name them.
    pub shown: Vec<Cell>,
    pub long_ranges: Vec<LongRange>,
    /// Every formula that is read, shown or not.
    pub formulas: Vec<Cell>,
}

/// The figures of a long range that make the result: three that stand for it, and the rest.
pub(super) struct LongRange {
    pub few: [Cell; 3],
    pub rest: Vec<Cell>,
}

impl Operands {
    /// `None` if there are too many to hold, or one has no known value.
    pub fn of(model: &Model, worked: &[Cell]) -> Option<Self> {
        let (view, book, mut found) = (model.view(), model.workbook(), Self::default());
        let (mut evaluator, mut is_shown) =
            (view.evaluator(), worked.iter().copied().collect::<CellSet>());
        let mut is_held = is_shown.clone();
        for &cell in worked {
            let trace = evaluator.trace(cell)?;
            for area in model.precedents(cell) {
                let formulas = model.computed().within(area).take(MAX_HELD + 1);
                found.formulas.extend(formulas.filter(|&at| is_held.insert(at)));
                let is_read = trace.reads.iter().any(|read| read.intersection(area).is_some());
                let decisive: Vec<Area> = match is_read {
                    true => trace.reads.iter().filter_map(|read| read.intersection(area)).collect(),
                    false => vec![area],
                };
                let values = decisive.into_iter().flat_map(|part| view.values_in(part));
                let mut cells: Vec<Cell> = values.map(|(at, _)| at).take(MAX_HELD + 1).collect();
                cells.sort_unstable();
                cells.dedup();
                let is_figure = |at: &Cell| matches!(view.value(*at), Some(Value::Number(_)));
                if area.is_cell() {
                    cells = vec![area.first()];
                } else if trace.searched.is_empty() && cells.iter().any(is_figure) {
                    cells.retain(is_figure);
                }
                if cells.len() <= SHORT_RANGE {
                    found.shown.extend(cells.into_iter().filter(|&at| is_shown.insert(at)));
                    continue;
                }
                cells.retain(|at| {
                    is_figure(at) && !book.format_of(*at).is_date() && !is_shown.contains(*at)
                });
                if (3..=MAX_HELD).contains(&cells.len()) {
                    is_shown.extend(cells.iter().copied());
                    let few =
                        [cells.len() - 1, cells.len() / 2, 0].map(|place| cells.remove(place));
                    found
                        .long_ranges
                        .push(LongRange { few: [few[2], few[1], few[0]], rest: cells });
                }
            }
        }
        let is_known = found.formulas.iter().all(|&at| view.value(at).is_some());
        (is_known && found.formulas.len() <= MAX_HELD).then_some(found)
    }
}

/// What a formula does with an operand that is zero, which says what else it might be.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Use {
    Term,
    Factor,
    Other,
}

pub(super) fn use_of(model: &Model, worked: &[Cell], operand: Cell) -> Use {
    let in_formula = |&cell: &Cell| {
        let names_it = |node: &Node| {
            let Op::Reference(targets) = &node.op else { return false };
            targets
                .iter()
                .any(|target| target.area(cell).is_some_and(|area| area.contains(operand)))
        };
        let root = &model.code(cell)?.root;
        let parent = root.walk().find(|node| node.children().any(names_it));
        Some(match &parent.or(names_it(root).then_some(root))?.op {
            Op::Binary(BinaryOp::Add | BinaryOp::Subtract, _)
            | Op::Reference(_)
            | Op::Unary(..) => Use::Term,
            Op::Call(call) if call.function.role().is_some_and(|role| role.aggregates()) => {
                Use::Term
            }
            Op::Binary(BinaryOp::Multiply, _) => Use::Factor,
            _ => Use::Other,
        })
    };
    worked.iter().find_map(in_formula).unwrap_or(Use::Other)
}
