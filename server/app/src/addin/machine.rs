//! The computer that Crossfoot runs on.

use std::path::Path;
use std::{fs, io, process};

use crossfoot_manifest::{Command, Machine, System};

use crate::files::{self, Visibility};
use crate::{Context, Outcome};

pub fn system() -> Outcome<System> {
    if cfg!(windows) {
        return Ok(System::Windows);
    }
    let folders = directories::BaseDirs::new().ok_or("cannot find your home folder")?;
    if cfg!(target_os = "macos") {
        return Ok(System::Mac { home: folders.home_dir().into() });
    }
    // Chromium reads the older database if there is one, so making it could hide the newer. A
    // Chromium from a snap has a home folder of its own.
    let (older, snap) =
        (folders.home_dir().join(".pki/nssdb"), folders.home_dir().join("snap/chromium/current"));
    let newer = folders.data_dir().join("pki/nssdb");
    let known =
        [older.clone(), newer, snap.join(".pki/nssdb"), snap.join(".local/share/pki/nssdb")];
    let mut certificates: Vec<_> = known.into_iter().filter(|folder| folder.exists()).collect();
    if certificates.is_empty() {
        certificates.push(older);
    }
    Ok(System::Linux { config: folders.config_dir().into(), certificates })
}

pub struct ThisComputer;

impl Machine for ThisComputer {
    fn run(&mut self, Command { program, arguments }: &Command) -> Result<(), String> {
        let ran = process::Command::new(program).args(arguments).output();
        let ran = ran.map_err(|error| match error.kind() {
            io::ErrorKind::NotFound => format!("{program} is not installed"),
            _ => format!("{program} could not start: {error}"),
        })?;
        if ran.status.success() {
            return Ok(());
        }
        let said = String::from_utf8_lossy(&[ran.stdout, ran.stderr].concat()).into_owned();
        let last = said.lines().map(str::trim).rfind(|line| !line.is_empty());
        Err(format!("{program} failed: {}", last.map_or(ran.status.to_string(), str::to_owned)))
    }

    fn read(&self, path: &Path) -> Option<String> {
        fs::read_to_string(path).ok()
    }

    fn create_folder(&mut self, path: &Path) -> Result<(), String> {
        fs::create_dir_all(path).context("create", path).map_err(|error| error.to_string())
    }

    fn write(&mut self, path: &Path, text: &str) -> Result<(), String> {
        files::write(path, text.as_bytes(), Visibility::Private).map_err(|error| error.to_string())
    }

    fn remove(&mut self, path: &Path) -> Result<(), String> {
        match fs::remove_file(path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(()),
            removed => removed.context("delete", path).map_err(|error| error.to_string()),
        }
    }
}
