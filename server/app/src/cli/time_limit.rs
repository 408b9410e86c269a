//! The time limit of a command, and the progress bar of its searches.

use std::sync::OnceLock;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};

use clap::Args;
use crossfoot_session::Progress;
use crossfoot_session::commands::Monitor;
use crossfoot_session::wire::Headlines;
use indicatif::{ProgressBar, ProgressStyle};

/// Work that takes less than this shows no bar.
const TICK: Duration = Duration::from_millis(250);

/// The time that a command gets beyond its limit, to word what it has found.
const GRACE: Duration = Duration::from_secs(5);

#[derive(PartialEq)]
enum Ending {
    Reporting,
    OutOfTime,
}

static OUTCOME: OnceLock<Ending> = OnceLock::new();

/// From here on the command writes its results, and is not ended halfway through that.
pub fn begin_writing() {
    while *OUTCOME.get_or_init(|| Ending::Reporting) == Ending::OutOfTime {
        std::thread::park();
    }
}

#[derive(Args)]
pub struct TimeLimit {
    /// Stop after this long, and report what has been found
    #[arg(long, value_name = "SECONDS", default_value = "300", value_parser = seconds)]
    time_limit: Duration,
    #[arg(skip = Instant::now())]
    began: Instant,
    #[arg(skip)]
    headlines: OnceLock<Headlines>,
}

impl TimeLimit {
    /// For a search, which gets what is left of the time since `began`.
    pub fn left_since(&self, began: Instant) -> Progress {
        Progress::with_time_limit(self.time_limit.saturating_sub(began.elapsed()))
    }

    /// Ends the process if it has no report soon after the limit. A search stops by itself, but
    /// half a calculation is worth nothing.
    pub fn enforce(&self) {
        let limit = self.time_limit;
        let wait = limit.saturating_add(GRACE).saturating_sub(self.began.elapsed());
        std::thread::spawn(move || {
            std::thread::sleep(wait);
            if *OUTCOME.get_or_init(|| Ending::OutOfTime) == Ending::OutOfTime {
                crate::tell(&format!(
                    "the time limit of {} s passed before there was anything to report; raise --time-limit",
                    limit.as_secs_f64()
                ));
                std::process::exit(2);
            }
        });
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
        let progress = &self.left_since(self.began);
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
