//! The command line.

mod addin;
mod audit;
mod books;
mod commands;
mod data_dir;
mod diff;
mod hand_over;
mod manifest;
mod output;
mod outputs;
mod overview;
mod review;
mod serve;
mod sessions;
mod suite;
mod test;
mod time_limit;

use clap::{CommandFactory, Parser, Subcommand};
use clap_complete::Shell;

use crate::Outcome;
use data_dir::DataDir;
use output::{Output, wrote};
pub use time_limit::begin_writing;

/// Test and debug Excel workbooks.
#[derive(Parser)]
#[command(
    version,
    after_help = "Exit status: 0 done, 1 something is wrong with the workbook, 2 could not run."
)]
pub struct Cli {
    #[command(subcommand)]
    command: Command,
    /// Print one JSON object instead of a report
    #[arg(long, global = true)]
    json: bool,
}

#[derive(Subcommand)]
enum Command {
    /// Recalculate a workbook and compare with the values that Excel saved
    Calc(commands::Calc),
    /// Run a workbook's tests and measure what they cover
    Test(test::Test),
    /// Propose values to check, and inputs that reach what is untested
    Generate(commands::Generate),
    /// Find where a wrong value comes from, and rank fixes
    Debug(commands::Debug),
    /// Show step by step how a cell comes by its value
    Explain(commands::Explain),
    /// Seed faults, and count those that the tests notice
    Mutate(commands::Mutate),
    /// Show a workbook's headlines, inputs and own checks, and what moves the headlines
    Overview(overview::Overview),
    /// Take a first look: list what is probably wrong, with no tests needed
    Audit(audit::Audit),
    /// Record a workbook's formulas, and learn what holds of its values
    Baseline(audit::Baseline),
    /// Compare a workbook with its baseline: what no longer holds, and which formulas changed
    Check(audit::Check),
    /// List what changed between two versions, and how much each change moved the results
    Diff(diff::Diff),
    /// List the rules, and offer the workbook's own checks as rules
    Rules(review::Rules),
    /// Rerun everything on a new period's data, and show what moved
    Period(review::Period),
    /// Sign a workbook off, and write the record of it
    SignOff(hand_over::SignOff),
    /// Write the record of a sign-off again, just as it was
    Record(hand_over::Record),
    /// Merge a colleague's tests file into yours
    Import(hand_over::Import),
    /// Run the service for Excel and the browser
    Serve(serve::Serve),
    /// Serve the commands to an assistant, as Model Context Protocol tools
    Mcp,
    /// Open a payroll with a fault in it, in the browser
    Demo(serve::Demo),
    /// Set Crossfoot up in Excel, for your account
    Install(addin::Install),
    /// Take back all that install did, and keep your tests
    Uninstall(addin::Uninstall),
    /// Check each link between Excel and Crossfoot, and say how to mend it
    Doctor(DataDir),
    /// Start the service in the background
    Start(DataDir),
    /// Stop the service
    Stop(DataDir),
    /// Show a code for a pane that asks for one
    Pair(DataDir),
    /// Only write the add-in's manifest, and say how to load it by hand
    Manifest(manifest::Manifest),
    /// List, export or erase what the service has stored about workbooks
    Sessions(sessions::Sessions),
    /// Print a script that completes Crossfoot's commands in a shell
    Completions { shell: Shell },
}

pub enum Status {
    Done,
    /// The command judges, and the workbook fell short.
    Findings,
}

impl Status {
    fn of_verdict(passed: bool) -> Self {
        if passed { Self::Done } else { Self::Findings }
    }
}

impl Cli {
    pub fn may_serve(&self) -> bool {
        matches!(self.command, Command::Serve(_) | Command::Demo(_))
    }

    pub fn run(self) -> Outcome<Status> {
        let output = Output { json: self.json };
        match self.command {
            Command::Calc(command) => command.run(output),
            Command::Test(command) => command.run(output),
            Command::Generate(command) => command.run(output),
            Command::Debug(command) => command.run(output),
            Command::Explain(command) => command.run(output),
            Command::Mutate(command) => command.run(output),
            Command::Overview(command) => command.run(output),
            Command::Audit(command) => command.run(output),
            Command::Baseline(command) => command.run(output),
            Command::Check(command) => command.run(output),
            Command::Diff(command) => command.run(output),
            Command::Mcp => crate::mcp::serve(Self::command()).map(|()| Status::Done),
            Command::Rules(command) => command.run(output),
            Command::Period(command) => command.run(output),
            Command::SignOff(command) => command.run(output),
            Command::Record(command) => command.run(output),
            Command::Import(command) => command.run(output),
            Command::Serve(command) => command.run(output),
            Command::Demo(command) => command.run(output),
            Command::Install(command) => command.run(output),
            Command::Uninstall(command) => command.run(output),
            Command::Doctor(home) => addin::doctor(&home, output),
            Command::Start(home) => addin::start(&home, output),
            Command::Stop(home) => addin::stop(&home, output),
            Command::Pair(home) => addin::pair(&home, output),
            Command::Manifest(command) => command.run(output),
            Command::Sessions(command) => command.run(output),
            Command::Completions { shell } => completions(shell, output),
        }
    }
}

fn completions(shell: Shell, output: Output) -> Outcome<Status> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), "crossfoot", &mut script);
    let script = String::from_utf8(script)?;
    output.say(&serde_json::json!({"script": script}), || script.clone())?;
    Ok(Status::Done)
}
