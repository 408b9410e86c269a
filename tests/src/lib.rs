//! End-to-end tests of Crossfoot.
