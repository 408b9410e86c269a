//! Checks each link between Excel and the service, and says how to mend a broken one.

use crossfoot_manifest::{Link, Machine, Step};
use serde::Serialize;

use super::machine::ThisComputer;
use super::running::Running;
use super::{MANIFEST, Record, authority, is_free, setup};
use crate::Outcome;
use crate::home::Home;

const INSTALL: &str = "Run `crossfoot install`.";

#[derive(Serialize)]
pub struct Finding {
    pub link: &'static str,
    pub ok: bool,
    pub found: String,
    pub mend: Option<String>,
}

fn sound(link: &'static str, found: impl Into<String>) -> Finding {
    Finding { link, ok: true, found: found.into(), mend: None }
}

fn broken(link: &'static str, found: impl Into<String>, mend: impl Into<String>) -> Finding {
    Finding { link, ok: false, found: found.into(), mend: Some(mend.into()) }
}

pub fn examine(home: &Home) -> Outcome<Vec<Finding>> {
    let folder = home.folder().display();
    let Some(record) = Record::load(home)? else {
        return Ok(vec![broken("install", format!("Nothing is installed in {folder}"), INSTALL)]);
    };
    let manifest = match home.token() {
        Ok(token) => crossfoot_manifest::manifest(record.port, &token),
        Err(error) => {
            return Ok(vec![broken("token", error.to_string(), "Then run `crossfoot install`.")]);
        }
    };
    let mut findings = vec![sound("install", format!("Installed in {folder}")), certificate(home)];
    findings.push(match ThisComputer.read(&home.path(MANIFEST)) {
        Some(found) if found == manifest => sound("manifest", "The manifest is up to date"),
        Some(_) => broken("manifest", "The manifest has another token, port or version", INSTALL),
        None => broken("manifest", "The manifest is missing", INSTALL),
    });
    let thumbprint = authority(home).map_or(record.thumbprint, |it| it.thumbprint);
    let steps = setup(home, manifest, thumbprint)?.steps();
    findings.extend(steps.iter().map(|step| system_link(step, record.at_login)));
    // A system can have several stores of certificates, and one that lacks ours breaks the link.
    findings.dedup_by(|next, kept| {
        if next.link == kept.link && kept.ok {
            std::mem::swap(next, kept);
        }
        next.link == kept.link
    });
    findings.push(service(home, record.port));
    Ok(findings)
}

fn certificate(home: &Home) -> Finding {
    let link = "certificate";
    let Some(found) = authority(home).and(home.certificate_particulars()) else {
        return broken(link, "The certificate is missing or damaged", INSTALL);
    };
    match found.days_left() {
        ..=0 => broken(link, "The certificate has run out", INSTALL),
        days if found.is_due() => {
            broken(link, format!("The certificate ends in {days} days"), INSTALL)
        }
        days => sound(link, format!("The certificate lasts {days} more days")),
    }
}

fn system_link(step: &Step, at_login: bool) -> Finding {
    let (link, if_made, if_not) = match step.link {
        Link::Login if !at_login => {
            return sound("login", "Crossfoot does not start at login, as you chose");
        }
        Link::Login => {
            ("login", "Crossfoot starts at login", "This Crossfoot does not start at login")
        }
        Link::Trust => ("trust", "The certificate is trusted", "The certificate is not trusted"),
        Link::Registration => {
            ("registration", "Excel has the manifest", "Excel does not have this manifest")
        }
    };
    match step.change.is_made(&mut ThisComputer) {
        true => sound(link, if_made),
        false => broken(link, if_not, format!("{INSTALL} {}", step.advice)),
    }
}

fn service(home: &Home, port: u16) -> Finding {
    let (link, restart) = ("service", "Run `crossfoot stop`, then `crossfoot start`.");
    let Some(running) = Running::find(home) else {
        return match is_free(port) {
            true => broken(link, "Crossfoot is not running", "Run `crossfoot start`."),
            false => broken(
                "port",
                format!("Another program has port {port}"),
                "Close that program, or run `crossfoot install`, which moves to a free port.",
            ),
        };
    };
    let url = running.url();
    if url != format!("https://localhost:{port}") {
        let found = format!("Crossfoot runs at {url}, but Excel looks at https://localhost:{port}");
        return broken(link, found, restart);
    }
    let health = running.get(home, "/api/v1/sessions");
    match health.and_then(|_| running.get(home, "/health")) {
        Ok(health) if health["version"] == env!("CARGO_PKG_VERSION") => {
            sound(link, format!("Crossfoot answers at {url}, and takes the token"))
        }
        Ok(_) => broken(link, "Another version of Crossfoot is running", restart),
        Err(error) => broken(
            link,
            format!("Crossfoot runs at {url}, but: {error}"),
            "End that process, then run `crossfoot install`.",
        ),
    }
}
