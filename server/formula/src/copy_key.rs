//! Recognises copies of a formula without parsing them.

use crate::Position;
use crate::lexer::{Kind, tokens};

/// Appends a key that two formulas share exactly when one is a copy of the other, spaces and all.
pub fn write_copy_key(text: &str, at: Position, key: &mut String) {
    let mut written = usize::from(text.starts_with('='));
    for token in tokens(text) {
        if let Kind::Reference(reference) = token.kind {
            key.push_str(&text[written..token.span.start as usize]);
            // Without the mark, a name or a table spelt like R1C1 would pass for a reference.
            key.push('\0');
            reference.write_r1c1(at, key);
            written = token.span.end as usize;
        }
    }
    key.push_str(&text[written..]);
}
