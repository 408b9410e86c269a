//! The service's log, on standard error. It never holds the token or a cell's contents.

use std::io::{self, IsTerminal};

use tracing::Level;
use tracing_subscriber::filter::Targets;
use tracing_subscriber::prelude::*;

/// Logs warnings, and with `CROSSFOOT_LOG=debug` every request.
pub fn start() {
    let level = std::env::var("CROSSFOOT_LOG").ok().and_then(|level| level.parse().ok());
    let level = level.unwrap_or(Level::WARN);
    // Other libraries would log headers, and the parts of a request that they could not read.
    let ours = Targets::new().with_target("crossfoot", level).with_target("tower_http", level);
    let lines = tracing_subscriber::fmt::layer()
        .with_ansi(io::stderr().is_terminal())
        .log_internal_errors(false)
        .with_writer(io::stderr);
    tracing_subscriber::registry().with(lines).with(ours).init();

    // A panic's message may quote the text that caused it.
    std::panic::set_hook(Box::new(|panic| match panic.location() {
        Some(place) => tracing::error!("a fault in Crossfoot, at {place}"),
        None => tracing::error!("a fault in Crossfoot"),
    }));
}
