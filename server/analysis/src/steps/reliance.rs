//! How much each output rests on each formula, and so how much of it has been checked.

use crossfoot_calc::Model;
use crossfoot_workbook::{Cell, Value};
use rustc_hash::FxHashMap;

use crate::coverage::Coverage;
use crate::graph::{Graph, RegionId};
use crate::localise::Slopes;

const MAX_OUTPUTS: usize = 8;
/// The least weight of a formula behind an output. One that decides a branch, or that is zero just
/// now, moves nothing by a small change and may still be what is wrong.
const LEAST: f64 = 0.05;

#[derive(Clone, Debug, Default)]
pub struct Reliance {
    outputs: Vec<(Cell, FxHashMap<RegionId, f64>)>,
    inputs: FxHashMap<Cell, f64>,
}

impl Reliance {
    /// A weight is the share of the output that goes through a formula and its copies, up to all of it.
    pub fn of(model: &Model, graph: &Graph, outputs: &[Cell]) -> Self {
        let mut found = Self::default();
        for &output in outputs.iter().take(MAX_OUTPUTS) {
            let number = |cell| model.value(cell).and_then(Value::as_number).unwrap_or(0.0).abs();
            let (slopes, size) = (Slopes::of_cell(model, output), number(output).max(1e-9));
            let share =
                |cell| slopes.at(cell).map_or(0.0, |slope| slope.abs() * number(cell) / size);
            let mut weights = FxHashMap::<RegionId, f64>::default();
            for (cell, region) in
                model.upstream([output]).iter().filter_map(|at| Some((at, graph.region_at(at)?)))
            {
                *weights.entry(region).or_default() += share(cell);
            }
            weights.values_mut().for_each(|weight| *weight = weight.clamp(LEAST, 1.0));
            for (cell, _) in slopes.iter().filter(|&(cell, _)| model.workbook().is_input(cell)) {
                let weight = found.inputs.entry(cell).or_default();
                *weight = weight.max(share(cell).clamp(LEAST, 1.0));
            }
            // An input that only decides a branch has no slope.
            let regions = weights.keys().filter_map(|&id| graph.region(id));
            for area in regions.flat_map(|region| model.precedents(region.first())) {
                if area.is_cell() && model.workbook().is_input(area.first()) {
                    found.inputs.entry(area.first()).or_insert(LEAST);
                }
            }
            found.outputs.push((output, weights));
        }
        found
    }

    /// The output that rests most on the region, with its weight there.
    pub(super) fn on_region(&self, region: RegionId) -> Option<(Cell, f64)> {
        let weights = self
            .outputs
            .iter()
            .rev()
            .filter_map(|(output, all)| Some((*output, *all.get(&region)?)));
        weights.max_by(|a, b| a.1.total_cmp(&b.1))
    }

    pub(super) fn on_input(&self, cell: Cell) -> Option<f64> {
        self.inputs.get(&cell).copied()
    }

    /// For each output, the weighted share of the formulas behind it that is tested, from 0 to 1.
    pub fn shares(&self, coverage: &Coverage) -> Vec<(Cell, f64)> {
        let share = |(output, weights): &(Cell, FxHashMap<RegionId, f64>)| {
            let tested = weights
                .iter()
                .map(|(&region, weight)| weight * coverage.of_region(region).testedness());
            (!weights.is_empty())
                .then(|| (*output, tested.sum::<f64>() / weights.values().sum::<f64>()))
        };
        self.outputs.iter().filter_map(share).collect()
    }
}
