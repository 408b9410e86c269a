//! Standard output.

use std::io::{self, BufWriter, Write};
use std::path::Path;

use serde::Serialize;

use super::time_limit::TimeLimit;
use crate::Outcome;

#[derive(Clone, Copy)]
pub struct Output {
    pub json: bool,
}

impl Output {
    /// The same as [`Output::say`], after the headlines that the user has named.
    pub fn lead(
        self,
        command: &TimeLimit,
        json: &impl Serialize,
        text: impl FnOnce() -> String,
    ) -> Outcome<()> {
        let headlines = command.headlines();
        self.say(&crossfoot_report::json::led_by(headlines, json), || {
            crossfoot_report::text::led_by(headlines, &text())
        })
    }

    /// Prints the JSON or the text. Colours reach a terminal only.
    pub fn say(self, json: &impl Serialize, text: impl FnOnce() -> String) -> Outcome<()> {
        super::begin_writing();
        let written = if self.json {
            let mut out = BufWriter::with_capacity(1 << 16, io::stdout().lock());
            let json = serde_json::to_writer(&mut out, json).map_err(io::Error::from);
            json.and_then(|()| writeln!(out)).and_then(|()| out.flush())
        } else {
            anstream::stdout().write_all(text().as_bytes())
        };
        match written {
            // A reader such as `head` has seen enough.
            Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
                Err(format!("cannot write to standard output: {error}").into())
            }
            _ => Ok(()),
        }
    }
}

/// The line that ends a report for each file that was written.
pub fn wrote(path: &Path) -> String {
    format!("Wrote {}.\n", path.display())
}
