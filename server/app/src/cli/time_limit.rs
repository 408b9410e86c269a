//! The time limit of a long search, and its progress bar.

use std::sync::OnceLock;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use clap::Args;
use crossfoot_session::Progress;
use crossfoot_session::commands::Monitor;
use crossfoot_session::wire::Headlines;
use indicatif::{ProgressBar, ProgressStyle};

/// Work that takes less than this shows no bar.
const TICK: Duration = Duration::from_millis(250);

#[derive(Args)]
pub struct TimeLimit {
    /// Stop after this long, and report what has been found
    #[arg(long, value_name = "SECONDS", default_value = "300", value_parser = seconds)]
    time_limit: Duration,
    #[arg(skip)]
    headlines: OnceLock<Headlines>,
}

impl Default for TimeLimit {
    /// For a command that makes no search.
    fn default() -> Self {
        Self { time_limit: Duration::MAX, headlines: OnceLock::new() }
    }
}

impl TimeLimit {
    pub fn start(&self) -> Progress {
        Progress::with_time_limit(self.time_limit)
    }

    /// Those that the command has found named.
    pub fn headlines(&self) -> &Headlines {
        self.headlines.get_or_init(Headlines::default)
    }
}

fn seconds(text: &str) -> Result<Duration, String> {
    let limit = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    limit.ok_or("give a number of seconds".into())
}

impl Monitor for TimeLimit {
    fn tell(&self, note: &str) {
        crate::tell(note);
    }

    fn lead_with(&self, headlines: Headlines) {
        self.headlines.get_or_init(|| headlines);
    }

    /// Runs `work` with a bar on standard error, if that is a terminal.
    fn watch<T>(&self, what: &'static str, work: impl FnOnce(&Progress) -> T) -> T {
        let progress = &self.start();
        let (working, ended) = mpsc::channel::<()>();
        std::thread::scope(|scope| {
            scope.spawn(move || {
                let style = ProgressStyle::with_template("{msg} {wide_bar} {percent:>3}%");
                let style = style.unwrap_or_else(|_| ProgressStyle::default_bar());
                let bar = ProgressBar::new(1).with_style(style).with_message(what);
                while ended.recv_timeout(TICK) == Err(RecvTimeoutError::Timeout) {
                    let (done, total) = progress.steps();
                    bar.set_length(total.max(1));
                    bar.set_position(done);
                }
                bar.finish_and_clear();
            });
            let _until_done = working;
            work(progress)
        })
    }
}
