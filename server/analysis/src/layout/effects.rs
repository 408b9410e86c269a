//! What a change does to the workbook's outputs: its headlines, and the calculated cells that nothing
//! else uses.

use crossfoot_calc::{Model, Overlay, Scenario};
use crossfoot_workbook::{Cell, Value};

const MAX_LISTED: usize = 5;
/// The work for all the what-ifs of a list, besides twice that of calculating everything.
const BUDGET: u64 = 400_000;
/// What the move of another output counts beside that of a headline.
const BESIDE_A_HEADLINE: f64 = 0.05;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Effect {
    /// The headlines that move, and then the outputs that move most, from their present values.
    pub moves: Vec<Movement>,
    pub more_moves: usize,
    /// The greatest move, as a share of the value: from 0 to 1.
    pub size: f64,
    /// Some cell begins to show an error value.
    pub makes_error: bool,
}

/// `None` stands for a value that we cannot compute.
#[derive(Clone, Debug, PartialEq)]
pub struct Movement {
    pub cell: Cell,
    pub from: Option<Value>,
    pub to: Option<Value>,
}

/// Tries one change after another, until its budget is spent.
pub(crate) struct Effects<'m> {
    model: &'m Model,
    headlines: &'m [Cell],
    scenario: Option<Scenario<'m>>,
    looked_at: u64,
}

fn size(movement: &Movement) -> f64 {
    match (&movement.from, &movement.to) {
        (Some(Value::Number(a)), Some(Value::Number(b))) => {
            ((a - b).abs() / a.abs().max(b.abs())).min(1.0)
        }
        _ => 1.0,
    }
}

impl<'m> Effects<'m> {
    pub fn new(model: &'m Model, headlines: &'m [Cell]) -> Self {
        Self { model, headlines, scenario: None, looked_at: 0 }
    }

    pub fn is_spent(&self) -> bool {
        let effort = self.scenario.as_ref().map_or(0, Scenario::effort);
        effort + self.looked_at > BUDGET + 2 * self.model.computed().len() as u64
    }

    /// `None` once the budget is spent.
    pub fn of(&mut self, overlay: &Overlay) -> Option<Effect> {
        if self.is_spent() {
            return None;
        }
        let (model, is_headline) = (self.model, |cell: Cell| self.headlines.contains(&cell));
        let scenario = self.scenario.get_or_insert_with(|| model.scenario());
        self.looked_at += 20;
        scenario.apply(overlay);
        let has_formula = |cell: Cell| scenario.view().code(cell).or(model.code(cell)).is_some();
        let movement = |cell| {
            let (from, to) = (model.value(cell), scenario.value(cell));
            let is_same = from.zip(to).is_some_and(|(from, to)| from.agrees_with(to));
            (!is_same && has_formula(cell) && (is_headline(cell) || !model.has_dependents(cell)))
                .then(|| Movement { cell, from: from.cloned(), to: to.cloned() })
        };
        let is_error = |value: Option<&Value>| value.is_some_and(|it| it.as_error().is_some());
        let makes_error = scenario
            .changed()
            .any(|cell| is_error(scenario.value(cell)) && !is_error(model.value(cell)));
        let changed = scenario.changed().inspect(|_| self.looked_at += 1);
        let mut moves: Vec<_> = changed.filter_map(movement).collect();
        // Outputs downstream are listed before the changed cells themselves.
        let changed: crossfoot_calc::CellSet =
            (overlay.formulas.iter().map(|f| f.0).chain(overlay.values.iter().map(|v| v.0)))
                .collect();
        moves.sort_by(|a, b| {
            let own = changed.contains(a.cell).cmp(&changed.contains(b.cell));
            is_headline(b.cell)
                .cmp(&is_headline(a.cell))
                .then(own)
                .then(size(b).total_cmp(&size(a)))
                .then(a.cell.cmp(&b.cell))
        });
        moves.dedup_by_key(|movement| movement.cell);
        let weight = |cell| {
            if self.headlines.is_empty() || is_headline(cell) { 1.0 } else { BESIDE_A_HEADLINE }
        };
        let (size, all) =
            (moves.iter().map(|it| weight(it.cell) * size(it)).fold(0.0, f64::max), moves.len());
        moves.truncate(MAX_LISTED);
        Some(Effect { more_moves: all - moves.len(), moves, size, makes_error })
    }

    /// Under the last change that was tried.
    pub fn value(&self, cell: Cell) -> Option<&Value> {
        self.scenario.as_ref()?.value(cell)
    }
}
