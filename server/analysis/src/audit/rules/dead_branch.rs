//! A branch of an IF that no inputs can reach.

use crossfoot_calc::{ChoiceKind, Evaluator, Op};

use crate::audit::survey::{Region, Survey};
use crate::audit::{Finding, Level};
use crate::graph::{Decision, FormulaGraph};
use crate::reason::{Condition, Effort, Reasoner};
use crate::wording::Wording;

/// For all the proofs, in the reasoner's unit.
const BUDGET: u64 = 400_000;
/// So many copies are run, to see which branches need no proof.
const TRACED: usize = 40;
const MAX_BRANCHES: usize = 64;

pub fn find(survey: &Survey) -> Vec<Finding> {
    let (mut reasoner, mut evaluator) =
        (Reasoner::new(survey.model, &[]), survey.model.view().evaluator());
    let mut tried = rustc_hash::FxHashSet::default();
    let mut regions: Vec<&Region> = survey.regions.iter().collect();
    regions.sort_by_key(|region| std::cmp::Reverse(region.area.cell_count()));
    let of_region = |region: &Region| {
        let has_budget = reasoner.work + evaluator.effort() < BUDGET;
        (has_budget && tried.insert(region.shape))
            .then(|| finding(survey, region, &mut reasoner, &mut evaluator))?
    };
    regions.into_iter().filter_map(of_region).collect()
}

fn finding(
    survey: &Survey,
    region: &Region,
    reasoner: &mut Reasoner,
    evaluator: &mut Evaluator,
) -> Option<Finding> {
    let (cell, code) = (region.first(), survey.model.code(region.first())?);
    code.root.walk().find(|node| matches!(node.op, Op::Choice(_)))?;
    let mut taken: Vec<Decision> = Vec::new();
    for copy in region.area.cells().take(TRACED) {
        taken.extend(&evaluator.steps(code, copy).decisions);
    }
    let graph = FormulaGraph::of(code);
    let untaken =
        (1..graph.branches.len().min(MAX_BRANCHES) as u32).map(|branch| graph.decisions(branch));
    untaken.filter(|path| path.last().is_some_and(|last| !taken.contains(last))).find_map(|path| {
        let (id, outcome) = *path.last()?;
        let Op::Choice(choice) = &code.root.walk().find(|node| node.id == id)?.op else {
            return None;
        };
        // Only the conditions on the way to the branch count, not those that stand beside it.
        let leads_to_it = |&(outer, taken): &Decision| {
            let Some(Op::Choice(outer_choice)) =
                code.root.walk().find(|node| node.id == outer).map(|node| &node.op)
            else {
                return false;
            };
            outer == id
                || outer_choice.arm(taken).is_some_and(|arm| arm.walk().any(|node| node.id == id))
        };
        let path: Vec<Decision> = path.into_iter().filter(leads_to_it).collect();
        let conditions = |cell| {
            path.iter().map(|&decision| Condition::Takes(cell, decision)).collect::<Vec<_>>()
        };
        (choice.kind == ChoiceKind::If)
            .then(|| reasoner.refute(&conditions(cell), Effort::Glance))??;
        let is_proved = |copy| {
            survey.book.formula_id(copy) == survey.book.formula_id(cell)
                && reasoner.refutes_for_any_type(&conditions(copy))
        };
        region.samples().into_iter().all(is_proved).then_some(())?;
        // A last "otherwise" after conditions that cover everything is only caution.
        let is_caution = outcome == 1
            && path.len() > 1
            && choice.arm(1).is_none_or(|arm| matches!(arm.op, Op::Constant(_)));
        let why = format!(
            "It never happens that {}, whatever the inputs are.",
            Wording::new(survey.model, cell).conditions(&path)
        );
        Some(if is_caution {
            Finding::note(region.area, why)
        } else {
            Finding::new(Level::Warning, region.area, 0.6, why)
        })
    })
}
