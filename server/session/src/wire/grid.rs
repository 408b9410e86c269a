//! What a grid asks of an uploaded workbook, beside windows of cells and single entries.

use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};

use super::{Area, At};

/// Changes many cells, as one action. Either all of them change or none does.
#[derive(Clone, Debug, Deserialize, ToSchema)]
#[serde(tag = "kind", rename_all = "snake_case", deny_unknown_fields)]
pub enum BlockEdit {
    /// Types `text` into `cell`, and copies it to all of `areas`.
    Enter {
        areas: Vec<Area>,
        cell: At,
        text: String,
    },
    Clear {
        areas: Vec<Area>,
    },
    /// Text from another program, repeated as often as `to` has room for.
    Paste {
        rows: Vec<Vec<String>>,
        to: Area,
    },
    /// Cells with their number formats, repeated as often as `to` has room for.
    Copy {
        from: Area,
        to: Area,
        values_only: bool,
    },
    /// Carries `from` on over the rest of `to`. With `series`, 1, 2 goes on as 3, 4.
    Fill {
        from: Area,
        to: Area,
        series: bool,
    },
}

/// Cells for the clipboard, with their values unrounded.
#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct Clip {
    /// Separated by tabs and line breaks.
    pub text: String,
    /// A table in which text is marked as text.
    pub html: String,
}

/// The furthest cells that Ctrl and an arrow key reach from a cell, as the edges of an area.
#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct Surroundings {
    pub jumps: Area,
    /// The block around the cell, up to empty rows and columns.
    pub block: Area,
}

#[derive(Clone, Debug, Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct AreaName {
    /// An address, a defined name or the name of a table.
    pub text: String,
    /// The sheet that an address without one means.
    pub sheet: String,
}

/// Changes how an uploaded workbook is known. What is left out stays.
#[derive(Clone, Debug, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct SessionChange {
    /// It keeps the file's ending.
    pub name: Option<String>,
    /// A language tag such as `de-DE`, which decides how typed numbers and dates are read.
    pub locale: Option<String>,
}
