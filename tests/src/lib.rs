//! Drives the real `crossfoot` binary as its users do: on the command line and over HTTP.
//!
//! `cargo test --workspace` builds the binary. To run these tests alone, run `cargo build` first.

#![allow(clippy::unwrap_used, clippy::panic, reason = "a panic is how a test fails")]

mod books;
mod command;
mod service;
pub mod usage;

pub use books::{Sheet, area, at, large_payroll, posted, rows, xlsx};
pub use command::{Folder, Ran};
pub use service::{Pane, SERVE, Service};

use std::path::PathBuf;

/// `CROSSFOOT_BIN`, or else the binary of the profile that the tests were built in.
fn binary() -> PathBuf {
    let built = || {
        let profile = std::env::current_exe().unwrap().ancestors().nth(2).unwrap().to_owned();
        profile.join("crossfoot").with_extension(std::env::consts::EXE_EXTENSION)
    };
    let path = std::env::var_os("CROSSFOOT_BIN").map_or_else(built, PathBuf::from);
    assert!(path.exists(), "there is no {}; build it first", path.display());
    path
}
