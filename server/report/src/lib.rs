//! Crossfoot results as terminal text, HTML and JUnit.
