//! Excel formula text to syntax trees with spans, and edits that keep the spelling.
