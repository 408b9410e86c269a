//! Keeping what was worked out from an area, for as long as it is unchanged.

use std::sync::Arc;

use crossfoot_workbook::Area;

use crate::Context;

/// Areas with fewer rows are quicker to read again than to remember.
pub const MEMO_ROWS: u32 = 128;

/// [`Context::recall`] for a memo of a known type.
pub fn recall<T: Send + Sync + 'static>(
    cx: &mut dyn Context,
    area: Area,
    tag: &'static str,
) -> Option<Arc<T>> {
    cx.recall(area, tag)?.downcast().ok()
}

/// For a memo that fills itself in: the first to ask gets none, and leaves an empty one.
pub fn recall_or_start<T: Default + Send + Sync + 'static>(
    cx: &mut dyn Context,
    area: Area,
    tag: &'static str,
) -> Option<Arc<T>> {
    let found = recall(cx, area, tag);
    if found.is_none() {
        // A memo is only kept of an area that has been read.
        cx.scan(area, &mut |_, _| {});
        cx.remember(area, tag, Arc::new(T::default()));
    }
    found
}
