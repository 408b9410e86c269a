//! Installing into a home folder of the test's own, where `certutil` is a script that keeps a list.

use std::fs;
use std::net::TcpListener;
use std::os::unix::fs::PermissionsExt;

use crossfoot_tests::{Folder, Ran, Service};
use serde_json::{Value, json};

use super::assert_mentions;

/// Called as `certutil -d DATABASE -n NAME VERB …`.
const CERTUTIL: &str = r#"#!/bin/sh
case $2 in */snap/*) store=" in the snap" ;; esac
entry="$HOME/trusted/$4$store"
case $5 in
  -A) [ ! -e "$HOME/refuse" ] || { echo "not allowed" >&2; exit 1; }; : > "$entry" ;;
  -L) [ -e "$entry" ] ;;
  -D) /bin/rm "$entry" ;;
esac
"#;

const AUTOSTART: &str = "home/.config/autostart/crossfoot.desktop";

struct User {
    folder: Folder,
    port: u16,
}

impl User {
    fn new() -> Self {
        let folder = Folder::empty();
        fs::create_dir_all(folder.path("home/trusted")).unwrap();
        fs::create_dir(folder.path("bin")).unwrap();
        folder.write("bin/certutil", CERTUTIL);
        fs::set_permissions(folder.path("bin/certutil"), fs::Permissions::from_mode(0o755))
            .unwrap();
        Self { folder, port: free_port() }
    }

    fn run(&self, arguments: &str) -> Ran {
        let mut command = self.folder.command(arguments);
        command.env_clear().env("CROSSFOOT_DATA_DIR", self.folder.path("data"));
        command.env("HOME", self.folder.path("home")).env("PATH", self.folder.path("bin"));
        Ran::of(command)
    }

    #[track_caller]
    fn json(&self, arguments: &str, status: i32) -> Value {
        let ran = self.run(&format!("{arguments} --json"));
        assert_eq!(ran.status, status, "{ran:?}");
        serde_json::from_str(&ran.out).unwrap()
    }

    fn install(&self, flags: &str) -> Ran {
        self.run(&format!("install --port {} {flags}", self.port))
    }

    fn trusted(&self) -> Vec<String> {
        let entries = fs::read_dir(self.folder.path("home/trusted")).unwrap();
        entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect()
    }

    /// The links that `doctor` finds broken.
    fn broken(&self) -> Vec<String> {
        let ran = self.run("doctor --json");
        let report: Value = serde_json::from_str(&ran.out).unwrap();
        let broken = report["links"].as_array().unwrap().iter().filter(|link| link["ok"] == false);
        let names: Vec<_> = broken.map(|link| link["link"].as_str().unwrap().to_owned()).collect();
        assert_eq!(ran.status, i32::from(!names.is_empty()));
        names
    }
}

impl Drop for User {
    fn drop(&mut self) {
        self.run("stop");
    }
}

/// Below the range that the system hands to other tests' services and connections.
fn free_port() -> u16 {
    let is_free = |&port: &u16| TcpListener::bind(("127.0.0.1", port)).is_ok();
    std::iter::repeat_with(|| fastrand::u16(20_000..30_000)).find(is_free).unwrap()
}

#[test]
fn install_says_what_it_will_change_and_changes_nothing_unasked() {
    let user = User::new();
    let told = user.install("--at-login --dry-run");
    assert_mentions(&told.out, "certutil -d sql:");
    assert_mentions(&told.out, AUTOSTART);
    let unasked = user.install("--at-login");
    assert_eq!((told.status, unasked.status), (0, 2));
    assert_mentions(unasked.err, "add --yes");
    assert!(user.trusted().is_empty() && !user.folder.path(AUTOSTART).exists());
    assert!(!user.folder.path("data/authority.crt").exists());
    assert_eq!(user.broken(), ["install"]);
}

#[test]
fn uninstall_takes_back_all_of_an_install_and_keeps_the_tests() {
    let user = User::new();
    let installed = user.install("--at-login --yes");
    assert_eq!(installed.status, 0, "{installed:?}");
    assert_mentions(installed.out, "Upload My Add-in");
    let page = format!("https://localhost:{}/excel.html#token=", user.port);
    let token = user.folder.text("data/token");
    assert_mentions(user.folder.text("data/manifest.xml"), &(page + &token));
    assert_eq!(user.broken(), [""; 0]);

    // With the service running, the demo opens in that one.
    let demo = user.json("demo", 0);
    assert_mentions(&demo["page"], "&session=");
    assert_eq!(user.json("demo", 0), demo);
    assert_ne!(user.json("demo --fresh", 0), demo);

    user.json("uninstall --yes", 0);
    assert!(user.trusted().is_empty() && !user.folder.path(AUTOSTART).exists());
    for name in ["token", "manifest.xml", "localhost.pem", "authority.crt", "install.json"] {
        assert!(!user.folder.path("data").join(name).exists(), "{name}");
    }
    assert_eq!(user.json("stop", 0)["stopped"], false);
    assert_mentions(user.run("sessions").out, "Payroll week 14.xlsx");
    assert_eq!(user.json("uninstall --yes", 0)["changed"], false);
}

#[test]
fn doctor_names_each_broken_link_and_install_mends_them() {
    let user = User::new();
    assert_eq!(user.install("--at-login --no-start --yes").status, 0);
    assert_eq!(user.broken(), ["service"]);
    let first = user.trusted();

    let taken = TcpListener::bind(("127.0.0.1", user.port)).unwrap();
    assert_eq!(user.broken(), ["port"]);
    assert_mentions(user.install("--yes").err, "another program has port");
    assert_mentions(user.run("start").err, "cannot listen");
    drop(taken);

    for name in [AUTOSTART, "data/token", "data/localhost.pem"] {
        fs::remove_file(user.folder.path(name)).unwrap();
    }
    assert_eq!(user.broken(), ["certificate", "manifest", "login", "service"]);
    assert_eq!(user.install("--yes").status, 0);
    assert_eq!(user.broken(), [""; 0]);
    assert!(user.trusted().len() == 1 && user.trusted() != first, "the old authority must go");

    let second = user.trusted();
    assert_eq!(user.install("--no-login --yes").status, 0);
    assert!(user.trusted() == second && !user.folder.path(AUTOSTART).exists());
}

#[test]
fn every_store_of_certificates_that_exists_is_used() {
    let user = User::new();
    fs::create_dir_all(user.folder.path("home/.pki/nssdb")).unwrap();
    assert_eq!(user.install("--no-start --yes").status, 0);
    fs::create_dir_all(user.folder.path("home/snap/chromium/current/.pki/nssdb")).unwrap();
    assert_eq!(user.broken(), ["trust", "service"]);
    assert_eq!(user.install("--no-start --yes").status, 0);
    assert_eq!((user.trusted().len(), user.broken()), (2, vec!["service".to_owned()]));
    user.json("uninstall --yes", 0);
    assert_eq!(user.trusted(), [""; 0]);
}

#[test]
fn a_step_that_the_system_refuses_is_reported_and_the_others_are_made() {
    let user = User::new();
    user.folder.write("home/refuse", "");
    let ran = user.install("--at-login --no-start --yes");
    assert_eq!(ran.status, 2);
    assert_mentions(ran.out, "certutil failed: not allowed");
    assert_eq!(user.broken(), ["trust", "service"]);
}

#[test]
fn a_pairing_code_works_once_and_not_after_five_wrong_ones() {
    let folder = Folder::empty();
    let service = Service::start(&folder);
    let redeem = |code: &Value| {
        let body = json!({"code": code}).to_string();
        service.raw("POST /pair", &[("Content-Type", "application/json")], body.as_bytes())
    };
    assert_eq!(redeem(&json!("")).status(), 401);
    let code = &folder.json("pair", 0)["code"];
    assert_mentions(String::from_utf8_lossy(redeem(code).body()), &folder.text("data/token"));
    assert_eq!(redeem(code).status(), 401);

    let code = &folder.json("pair", 0)["code"];
    (0..5).for_each(|_| assert_eq!(redeem(&json!("0000-0000")).status(), 401));
    assert_eq!(redeem(code).status(), 401);
    assert_eq!(service.raw("POST /stop", &[], b"").status(), 401);
}
