//! `install`, `uninstall`, `doctor`, `start`, `stop` and `pair`.

use std::io::{self, IsTerminal, Write};

use clap::Args;
use crossfoot_manifest::WEB_STEPS;
use serde_json::json;

use super::{DataDir, Output, Status};
use crate::Outcome;
use crate::addin::doctor::{self, Finding};
use crate::addin::install::{Choices, Item, Plan, starts_at_login};
use crate::addin::running::{self, Running};
use crate::addin::{MANIFEST, pairing};

#[derive(Args)]
pub struct Consent {
    /// Go ahead without asking
    #[arg(long, short)]
    yes: bool,
    /// Only say what would change
    #[arg(long, conflicts_with = "yes")]
    dry_run: bool,
}

#[derive(Args)]
pub struct Install {
    /// The port [default: the last install's, or the first free one from 7310]
    #[arg(long, value_parser = clap::value_parser!(u16).range(1..))]
    port: Option<u16>,
    /// Start Crossfoot whenever you log in
    #[arg(long)]
    at_login: bool,
    /// Do not start it at login
    #[arg(long, conflicts_with = "at_login")]
    no_login: bool,
    /// Do not start it now
    #[arg(long)]
    no_start: bool,
    #[command(flatten)]
    consent: Consent,
    #[command(flatten)]
    home: DataDir,
}

#[derive(Args)]
pub struct Uninstall {
    #[command(flatten)]
    consent: Consent,
    #[command(flatten)]
    home: DataDir,
}

impl Install {
    pub fn run(self, output: Output) -> Outcome<Status> {
        let home = self.home.open()?;
        let chosen = (self.at_login || self.no_login).then_some(self.at_login);
        let at_login = match chosen.or(starts_at_login(&home)?) {
            Some(at_login) => at_login,
            None if self.consent.yes || self.consent.dry_run || !io::stdin().is_terminal() => false,
            None => ask("Excel needs Crossfoot running. Start it whenever you log in?")?,
        };
        let plan =
            Plan::install(&home, Choices { port: self.port, at_login, start: !self.no_start });
        let manifest = std::path::absolute(home.path(MANIFEST))?;
        let desktop = match cfg!(any(windows, target_os = "macos")) {
            true => {
                "In Excel: restart it, choose Crossfoot under Home > Add-ins, then \"Test workbook\" \
                 on the Home tab.\n\n"
            }
            false => "",
        };
        let web: String =
            (1..).zip(WEB_STEPS).map(|(n, step)| format!("  {n}. {step}\n")).collect();
        let later = if at_login { "" } else { "After logging in, run `crossfoot start`. " };
        let next = format!(
            "{desktop}In Excel on the web, with the manifest {}:\n{web}\n\
             {later}If the pane does not load, run `crossfoot doctor`.\n",
            manifest.display()
        );
        self.consent.carry_out(&plan?, output, &next)
    }
}

impl Uninstall {
    pub fn run(self, output: Output) -> Outcome<Status> {
        let home = self.home.open()?;
        let Some(plan) = Plan::uninstall(&home)? else {
            output.say(&json!({"changed": false, "steps": []}), || {
                format!("Nothing is installed in {}.\n", home.folder().display())
            })?;
            return Ok(Status::Done);
        };
        let next = "Your tests are kept. In Excel on the web, remove Crossfoot under My Add-ins.\n";
        self.consent.carry_out(&plan, output, next)
    }
}

impl Consent {
    fn carry_out(&self, plan: &Plan, output: Output, next: &str) -> Outcome<Status> {
        let planned = plan.items();
        let line = |Item { what, how, .. }: &Item| match how {
            Some(how) => format!("  • {what}\n      {how}\n"),
            None => format!("  • {what}\n"),
        };
        let lines: String = planned.iter().map(line).collect();
        let text = format!("Crossfoot will, for your account only:\n\n{lines}\n");
        if self.dry_run {
            output.say(&json!({"changed": false, "steps": planned}), || text)?;
            return Ok(Status::Done);
        }
        write!(io::stderr(), "{text}")?;
        if !self.yes && !io::stdin().is_terminal() {
            return Err("nothing was changed; add --yes to go ahead without a terminal".into());
        }
        if !self.yes && !ask("Go ahead?")? {
            return Err("nothing was changed".into());
        }
        let done = plan.carry_out()?;
        let failures = done.iter().filter(|item| item.problem.is_some()).count();
        output.say(&json!({"changed": true, "steps": done}), || {
            let lines = done.iter().map(|item| judged(&item.what, item.problem.as_deref()));
            lines.collect::<String>() + "\n" + if failures == 0 { next } else { "" }
        })?;
        match failures {
            0 => Ok(Status::Done),
            _ => Err("not every step worked; mend what is marked, and run this again".into()),
        }
    }
}

fn ask(question: &str) -> Outcome<bool> {
    loop {
        write!(io::stderr(), "{question} [y/n] ")?;
        let mut answer = String::new();
        let has_ended = io::stdin().read_line(&mut answer)? == 0;
        match answer.trim().to_lowercase().as_str() {
            "y" | "yes" => return Ok(true),
            "n" | "no" => return Ok(false),
            _ if has_ended => return Ok(false),
            _ => {}
        }
    }
}

fn judged(what: &str, problem: Option<&str>) -> String {
    let printable = crossfoot_report::text::printable;
    match problem {
        None => format!("✓ {}\n", printable(what)),
        Some(problem) => format!("✗ {}\n    {}\n", printable(what), printable(problem)),
    }
}

pub fn doctor(home: &DataDir, output: Output) -> Outcome<Status> {
    let findings = doctor::examine(&home.open()?)?;
    let ok = findings.iter().all(|finding| finding.ok);
    output.say(&json!({"ok": ok, "links": findings}), || {
        let line = |Finding { found, mend, .. }: &Finding| judged(found, mend.as_deref());
        let last = "\nIf Excel still shows no pane, restart it; then clear the Office cache.\n";
        findings.iter().map(line).collect::<String>() + if ok { last } else { "" }
    })?;
    Ok(Status::of_verdict(ok))
}

pub fn start(home: &DataDir, output: Output) -> Outcome<Status> {
    let url = running::start(&home.open()?)?.url();
    output.say(&json!({"url": url}), || {
        format!("Crossfoot is running at {url}. `crossfoot stop` ends it.\n")
    })?;
    Ok(Status::Done)
}

pub fn stop(home: &DataDir, output: Output) -> Outcome<Status> {
    let home = home.open()?;
    let stopped = Running::find(&home).map(|running| running.stop(&home)).transpose()?.is_some();
    let text = if stopped { "Crossfoot has stopped.\n" } else { "Crossfoot was not running.\n" };
    output.say(&json!({"stopped": stopped}), || text.to_owned())?;
    Ok(Status::Done)
}

pub fn pair(home: &DataDir, output: Output) -> Outcome<Status> {
    let code = pairing::issue(&home.open()?)?;
    output.say(&json!({"code": code}), || {
        format!("Type this code into the pane within {} minutes:\n\n  {code}\n", pairing::MINUTES)
    })?;
    Ok(Status::Done)
}
