//! What a workbook holds besides its cells.

use std::collections::{BTreeMap, BTreeSet};

use crossfoot_formula::Position;
use rustc_hash::FxHashSet;

use crate::{Area, Cell};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Sheet {
    pub name: String,
    pub hidden: bool,
    /// Rows hidden by hand or by a filter.
    pub hidden_rows: BTreeSet<u32>,
    /// Those of `hidden_rows` that a filter hides.
    pub filtered_rows: BTreeSet<u32>,
    /// Widths in characters, where they are not the default; 0 for a hidden column.
    pub column_widths: BTreeMap<u32, f64>,
    pub merges: Vec<Area>,
    /// The filled cells that are set in bold.
    pub bold: FxHashSet<Position>,
    /// The cells whose text wraps.
    pub wrapped: FxHashSet<Position>,
    /// The first cell that scrolls. The rows above it and the columns before it are frozen.
    pub frozen: Position,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Table {
    pub name: String,
    /// The whole table, with its header and totals rows.
    pub area: Area,
    pub has_header: bool,
    pub has_totals: bool,
    pub columns: Vec<String>,
}

impl Table {
    /// Without the header and totals rows.
    pub fn data(&self) -> Option<Area> {
        let top = self.area.top + u32::from(self.has_header);
        let bottom = self.area.bottom.checked_sub(u32::from(self.has_totals))?;
        (top <= bottom).then_some(Area { top, bottom, ..self.area })
    }
}

/// A block of results, each for other values of one or two input cells (Data > What-If Analysis).
/// An input cell is `None` where the table has none along that edge.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct DataTable {
    /// The results, without the row above and the column to the left.
    pub area: Area,
    /// Takes the values in the row above.
    pub row_input: Option<Cell>,
    /// Takes the values in the column to the left.
    pub column_input: Option<Cell>,
}

impl DataTable {
    /// As all formats store it: a table of one input says along which edge its values run, and
    /// one of two gives the row's input first. `None` if an input cell was deleted.
    pub(crate) fn from_file(
        area: Area,
        [first, second]: [Option<Cell>; 2],
        has_two_inputs: bool,
        values_in_row: bool,
    ) -> Option<Self> {
        let (row_input, column_input) = match (has_two_inputs, values_in_row) {
            (true, _) => (Some(first?), Some(second?)),
            (false, true) => (Some(first?), None),
            (false, false) => (None, Some(first?)),
        };
        Some(Self { area, row_input, column_input })
    }
}

/// A data validation. Its formulas are written for the top left cell of the first area.
#[derive(Clone, Debug, PartialEq)]
pub struct Validation {
    pub areas: Vec<Area>,
    pub allowed: Allowed,
    pub allows_blank: bool,
    /// Whether Excel refuses other values, rather than warning of them.
    pub enforced: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Allowed {
    Whole(Relation),
    /// Dates and times too.
    Decimal(Relation),
    TextLength(Relation),
    /// A formula: a reference, or the items between commas in one text.
    List(String),
    /// A formula that must hold.
    Custom(String),
}

/// A limit on a number; each bound is a formula.
#[derive(Clone, Debug, PartialEq)]
pub enum Relation {
    Between(String, String),
    NotBetween(String, String),
    Compare(crossfoot_formula::BinaryOp, String),
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum DateSystem {
    #[default]
    From1900,
    From1904,
}

/// How circular references are calculated, in a workbook that allows them.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Iteration {
    pub max_rounds: u32,
    pub max_change: f64,
}

impl Iteration {
    /// With Excel's defaults for what a file leaves out, and Excel's limit on the rounds.
    pub(crate) fn from_file(max_rounds: Option<u32>, max_change: Option<f64>) -> Self {
        Self {
            max_rounds: max_rounds.unwrap_or(100).min(32_767),
            max_change: max_change.unwrap_or(0.001),
        }
    }
}

/// The one cause of stale values that a user can put right.
pub const MANUAL_CALCULATION: &str = "the workbook is set to manual calculation";

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Settings {
    pub dates: DateSystem,
    /// Text such as 3/4/2025 means the 3rd of April. Files do not say; the evaluator works it out.
    pub day_first: bool,
    pub iteration: Option<Iteration>,
    /// Results are rounded to what their number format shows.
    pub precision_as_displayed: bool,
    /// Why the saved values may be out of date, as the end of a sentence for the user:
    /// "the workbook is set to manual calculation".
    pub stale_because: Option<String>,
}
