//! Formulas that need their own results.
//!
//! It catches `=F3+D8` in F2 with `=F2/2` in F3. It spares circular interest that settles in a
//! workbook with iteration turned on.

use crossfoot_calc::{CellSet, Opaque};
use crossfoot_workbook::Cell;

use crate::audit::Finding;
use crate::audit::survey::Survey;
use crate::formulas::first_few;
use crate::layout::Axis;

const MAX_CYCLES: usize = 50;
const MAX_NAMED: usize = 4;

pub fn find(survey: &Survey) -> Vec<Finding> {
    let model = survey.model;
    let stuck = model
        .opaque_cells()
        .into_iter()
        .filter(|(_, why)| matches!(why, Opaque::Cycle | Opaque::NotConverged));
    let (mut seen, mut findings) = (CellSet::default(), Vec::new());
    for (cell, why) in stuck {
        if seen.contains(cell) || findings.len() == MAX_CYCLES {
            continue;
        }
        let after = model.downstream([cell]);
        let circle: Vec<Cell> =
            model.upstream([cell]).iter().filter(|&other| after.contains(other)).collect();
        seen.extend(circle.iter().copied());
        let others = circle.iter().filter(|&&other| other != cell).take(MAX_NAMED);
        let names: Vec<_> = others.map(|&other| survey.address(other, cell)).collect();
        let through = match circle.len() - 1 {
            0 => String::new(),
            count => format!(", through {}", first_few(&names, ", ", count)),
        };
        let outcome = match why {
            Opaque::Cycle => "Excel cannot calculate it",
            _ => "It does not settle within the workbook's iteration limit",
        };
        let why = format!("{} depends on itself{through}. {outcome}.", cell.position());
        findings.push(Finding {
            areas: Axis::Down.strips(circle),
            ..Finding::warning(cell, 1.0, why).urgent()
        });
    }
    findings
}
