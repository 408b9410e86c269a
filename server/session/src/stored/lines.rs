//! Rows or columns that are inserted into an uploaded workbook, or deleted from it.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::posted::Along;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct LinesEdit {
    pub kind: LinesEditKind,
    pub sheet: String,
    pub along: Along,
    /// Counted from zero. Inserted lines come before the one that is there now.
    pub first: u32,
    pub count: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum LinesEditKind {
    Insert,
    Delete,
}
