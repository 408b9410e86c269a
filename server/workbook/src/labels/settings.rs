//! Tells a text that is the value of a setting from one that heads a column.
//!
//! "Status | Single" above "Salary | 4200" is laid out just as "Product | Sold" above "Nuts | 42".
//! Only what the workbook does with the text tells them apart.

use crossfoot_formula::{Argument, Expr, ExprKind, Position, Role};
use rustc_hash::FxHashSet;

use crate::{Cell, FormulaId, SheetId, Workbook};

/// The cells that a formula compares with something or looks up, with their sheet if it is the
/// formula's own.
pub(crate) type ComparedCells = FxHashSet<(Option<SheetId>, Position)>;

impl Workbook {
    /// Whether a formula chooses the text or acts on it, or the user picks it from a list.
    pub(super) fn is_setting(&self, cell: Cell) -> bool {
        let chooses = |expr: &Expr| matches!(expr.role(), Some(Role::Choice | Role::Lookup(_)));
        if let Some(formula) = self.formula(cell) {
            return formula.syntax.iter().flat_map(Expr::walk).any(chooses);
        }
        let compared = self.compared_cells.get_or_init(|| self.find_compared_cells());
        [Some(cell.sheet), None]
            .into_iter()
            .any(|sheet| compared.contains(&(sheet, cell.position())))
            || self.validations.iter().flat_map(|it| &it.areas).any(|area| area.first() == cell)
    }

    fn find_compared_cells(&self) -> ComparedCells {
        let mut found = ComparedCells::default();
        for formula in
            (0..self.formula_id_count() as u32).map(|id| self.formula_by_id(FormulaId(id)))
        {
            for (expr, parent) in formula.syntax.iter().flat_map(Expr::walk_with_parents) {
                let (ExprKind::Reference { qualifier, reference, .. }, Some(parent)) =
                    (&expr.kind, parent)
                else {
                    continue;
                };
                let is_compared = match &parent.kind {
                    ExprKind::Binary { op, .. } => op.is_comparison(),
                    _ => matches!(parent.part_played_by(expr), Argument::Key | Argument::Criterion),
                };
                if is_compared && reference.last.is_none() {
                    found.insert((
                        qualifier.is_none().then_some(formula.origin.sheet),
                        reference.bounds().0,
                    ));
                }
            }
        }
        found
    }
}
