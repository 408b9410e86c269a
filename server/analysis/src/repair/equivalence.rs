//! Tells when two changes are the same but for their spelling.

use std::hash::BuildHasher;

use crossfoot_calc::{Model, Node, Op, Operand, operators};
use crossfoot_formula::{UnaryOp, canonical, parse};
use crossfoot_workbook::{Cell, Content, Value};
use rustc_hash::FxBuildHasher;

use super::candidate::{Candidate, New};

const MAX_CELLS: u64 = 5_000;

/// Equal for changes to the same cells that always calculate alike.
pub(super) fn fingerprint(model: &Model, candidate: &Candidate) -> u64 {
    let meaning = |cell: Cell| {
        let sampled = match &candidate.new {
            New::Formula { code, .. } => {
                at_random_point(&code.root, cell).filter(|number| number.is_finite())
            }
            New::Value(_) => None,
        };
        match (sampled, candidate.content(cell)) {
            (Some(number), _) => format!("{number:.10e}"),
            (None, Content::Formula(text)) => parse(&text)
                .map_or(text, |tree| canonical(&tree, None).replace('$', "").replace("FALSE", "0")),
            (None, Content::Value(value)) => {
                format!("{:?}", (value, model.workbook().is_input(cell)))
            }
        }
    };
    let meanings: Vec<String> = candidate.scope.samples().into_iter().map(meaning).collect();
    FxBuildHasher.hash_one((candidate.scope.hull, candidate.scope.cells.len(), meanings))
}

/// The value of plain arithmetic when each cell holds an arbitrary number of its own. Two such
/// formulas that agree there agree everywhere, but for a chance too small to matter.
fn at_random_point(node: &Node, here: Cell) -> Option<f64> {
    let arbitrary = |cell: Cell| 1.0 + fastrand::Rng::with_seed(FxBuildHasher.hash_one(cell)).f64();
    let total = |node: &Node| match &node.op {
        Op::Reference(targets) => {
            let areas = targets
                .iter()
                .map(|target| target.area(here).filter(|area| area.cell_count() <= MAX_CELLS));
            areas.map(|area| Some(area?.cells().map(arbitrary).sum::<f64>())).sum()
        }
        _ => at_random_point(node, here),
    };
    match &node.op {
        Op::Constant(Operand::Value(Value::Number(number))) => Some(*number),
        Op::Reference(targets) if targets.len() == 1 && targets[0].is_cell() => total(node),
        Op::Unary(UnaryOp::Plus, operand) => at_random_point(operand, here),
        Op::Unary(UnaryOp::Minus, operand) => Some(-at_random_point(operand, here)?),
        Op::Unary(UnaryOp::Percent, operand) => Some(at_random_point(operand, here)? / 100.0),
        Op::Binary(op, pair) => operators::arithmetic(
            *op,
            at_random_point(&pair[0], here)?,
            at_random_point(&pair[1], here)?,
        )
        .ok(),
        Op::Call(call) if call.function.name == "SUM" => call.args.iter().map(total).sum(),
        _ => None,
    }
}
