//! Why we cannot vouch for a cell.

use std::fmt;
use std::sync::Arc;

use crossfoot_workbook::Value;

/// An opaque cell keeps Excel's value while its precedents are unchanged, and is unknown when
/// they change or when the file saved no value.
#[derive(Clone, Debug, PartialEq)]
pub enum Opaque {
    /// A macro, an external link, an unknown function or the like.
    Unsupported(Arc<str>),
    /// It reads a cell whose value is unknown.
    RestsOnUnknown,
    /// Part of a circular reference, in a workbook that does not iterate.
    Cycle,
    NotConverged,
    /// Our value is not the one that Excel saved.
    Mismatch {
        saved: Value,
        computed: Value,
    },
}

/// The end of a sentence such as "F12 cannot be recalculated because …".
impl fmt::Display for Opaque {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Unsupported(reason) => reason,
            Self::RestsOnUnknown => "it uses a cell whose value is unknown",
            Self::Cycle => "it is part of a circular reference",
            Self::NotConverged => {
                "it is part of a circular reference that does not settle within the workbook's iteration limit"
            }
            Self::Mismatch { .. } => "Crossfoot's result differs from the value that Excel saved",
        })
    }
}
