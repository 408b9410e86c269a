//! Installing and uninstalling: first a plan to show, then the changes.

use crossfoot_manifest::{Certificate, Change, Link, Machine, Step};
use serde::Serialize;

use super::machine::ThisComputer;
use super::running::{self, Running};
use super::{MANIFEST, Record, USUAL_PORT, authority, checked_manifest, is_free, pairing, setup};
use crate::Outcome;
use crate::files::{self, Visibility};
use crate::home::{Home, new_certificate};

/// How many ports from the usual one on are tried.
const PORTS: u16 = 50;

/// One thing that will be done, or has been tried.
#[derive(Serialize)]
pub struct Item {
    pub what: String,
    /// The command that is run, or the file that changes.
    pub how: Option<String>,
    /// Why it failed, and what to try.
    pub problem: Option<String>,
}

enum Action {
    Stop(Running),
    /// Keeps what the system may have been changed for, before it is.
    Prepare {
        record: Record,
        certificate: Option<Certificate>,
        manifest: String,
    },
    Make(Step),
    Unmake(Step),
    Start,
    /// Deletes all that an install put in the data folder, but not the tests.
    Forget,
}

pub struct Plan<'a> {
    home: &'a Home,
    actions: Vec<Action>,
}

pub struct Choices {
    pub port: Option<u16>,
    pub at_login: bool,
    pub start: bool,
}

/// What the last install chose about starting at login.
pub fn starts_at_login(home: &Home) -> Outcome<Option<bool>> {
    Ok(Record::load(home)?.map(|record| record.at_login))
}

impl<'a> Plan<'a> {
    pub fn install(home: &'a Home, Choices { port, at_login, start }: Choices) -> Outcome<Self> {
        let (earlier, running) = (Record::load(home)?, Running::find(home));
        let port = choose_port(port, earlier.as_ref(), running)?;
        let manifest = checked_manifest(home, port)?;
        let (certificate, thumbprint) = certificate(home)?;
        let mut actions: Vec<Action> = running.map(Action::Stop).into_iter().collect();
        if let Some(old) = earlier.as_ref().filter(|old| old.thumbprint != thumbprint) {
            let trust = setup(home, String::new(), old.thumbprint.clone())?.trust();
            let reversal = "Stop trusting the earlier certificate";
            actions.extend(trust.into_iter().map(|step| Action::Unmake(Step { reversal, ..step })));
        }
        let steps = setup(home, manifest.clone(), thumbprint.clone())?.steps();
        let record = Record { version: Record::VERSION, port, at_login, thumbprint };
        actions.push(Action::Prepare { record, certificate, manifest });
        for step in steps {
            if step.link != Link::Login || at_login {
                actions.push(Action::Make(step));
            } else if earlier.as_ref().is_some_and(|old| old.at_login) {
                actions.push(Action::Unmake(step));
            }
        }
        actions.extend(start.then_some(Action::Start));
        Ok(Self { home, actions })
    }

    /// `None` when nothing is installed from this folder.
    pub fn uninstall(home: &'a Home) -> Outcome<Option<Self>> {
        let Some(Record { thumbprint, at_login, .. }) = Record::load(home)? else {
            return Ok(None);
        };
        let steps = setup(home, String::new(), thumbprint)?.steps().into_iter().rev();
        let made = steps.filter(|step| step.link != Link::Login || at_login).map(Action::Unmake);
        let stop = Running::find(home).map(Action::Stop);
        let actions = stop.into_iter().chain(made).chain([Action::Forget]).collect();
        Ok(Some(Self { home, actions }))
    }

    pub fn items(&self) -> Vec<Item> {
        self.actions.iter().map(|action| self.item(action)).collect()
    }

    /// A change that the system refuses is reported, and the others are still made.
    pub fn carry_out(&self) -> Outcome<Vec<Item>> {
        let mut items: Vec<Item> = Vec::new();
        for action in &self.actions {
            let is_clean = items.iter().all(|item| item.problem.is_none());
            let problem = self.perform(action, is_clean)?.err();
            items.push(Item { problem, ..self.item(action) });
        }
        Ok(items)
    }

    fn item(&self, action: &Action) -> Item {
        let folder = self.home.folder().display();
        let (what, how) = match action {
            Action::Stop(running) => (format!("Stop the Crossfoot at {}", running.url()), None),
            Action::Prepare { record: Record { port, .. }, certificate, .. } => {
                let also = if certificate.is_some() { "a certificate and " } else { "" };
                let what = format!("Write {also}the manifest for https://localhost:{port}");
                (what, Some(format!("in {folder}")))
            }
            Action::Make(step) => (step.purpose.to_owned(), Some(step.change.making())),
            Action::Unmake(step) => (step.reversal.to_owned(), Some(step.change.unmaking())),
            Action::Start => ("Start Crossfoot in the background".to_owned(), None),
            Action::Forget => (
                "Delete the manifest, the certificate and the token".to_owned(),
                Some(format!("in {folder}, where your tests stay")),
            ),
        };
        Item { what, how, problem: None }
    }

    /// The outer error ends the plan; the inner one does not.
    fn perform(&self, action: &Action, is_clean: bool) -> Outcome<Result<(), String>> {
        let home = self.home;
        let advised = |step: &Step, how: fn(&Change, &mut ThisComputer) -> Result<(), String>| {
            let advise = |why: String| format!("{}. {}", why.trim_end_matches('.'), step.advice);
            how(&step.change, &mut ThisComputer).map_err(advise)
        };
        Ok(match action {
            Action::Stop(running) => Ok(running.stop(home)?),
            Action::Prepare { record, certificate, manifest } => {
                certificate.iter().try_for_each(|new| home.replace_certificate(new))?;
                files::write(&home.path(MANIFEST), manifest.as_bytes(), Visibility::Private)?;
                Ok(record.save(home)?)
            }
            Action::Make(step) => advised(step, Change::make),
            Action::Unmake(step) => advised(step, Change::unmake),
            Action::Start => running::start(home).map(drop).map_err(|error| error.to_string()),
            Action::Forget if !is_clean => Err("They are kept for another try.".to_owned()),
            Action::Forget => {
                let ours = [MANIFEST, pairing::FILE, running::LOG, Running::FILE, Record::FILE];
                let mut paths = home.secrets().into_iter().chain(ours.map(|name| home.path(name)));
                paths.try_for_each(|path| ThisComputer.remove(&path))
            }
        })
    }
}

fn choose_port(
    asked: Option<u16>,
    earlier: Option<&Record>,
    ours: Option<Running>,
) -> Outcome<u16> {
    let is_usable = |&port: &u16| ours.is_some_and(|it| it.address.port() == port) || is_free(port);
    match asked {
        Some(port) if is_usable(&port) => Ok(port),
        Some(port) => Err(format!("another program has port {port}; choose another").into()),
        None => {
            let earlier = earlier.map(|record| record.port);
            let mut ports = earlier.into_iter().chain(USUAL_PORT..USUAL_PORT + PORTS);
            Ok(ports.find(is_usable).ok_or("no port is free; name one with --port")?)
        }
    }
}

/// A new certificate if one is needed, and the thumbprint of the authority to trust.
fn certificate(home: &Home) -> Outcome<(Option<Certificate>, String)> {
    let has_time = home.certificate_particulars().is_some_and(|it| !it.is_due());
    if let Some(authority) = authority(home).filter(|_| has_time) {
        return Ok((None, authority.thumbprint));
    }
    let new = new_certificate()?;
    let authority = crossfoot_manifest::Particulars::read(new.authority.as_bytes());
    Ok((Some(new), authority.ok_or("cannot read the new certificate")?.thumbprint))
}
