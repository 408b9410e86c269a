//! Builds the pane with npm into `$OUT_DIR/pane`, leaving the source folder untouched.

#![allow(clippy::print_stdout, reason = "a build script talks to Cargo on standard output")]

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs, io};

const PREBUILT: &str = "CROSSFOOT_PANE_DIR";
const LOCKFILE: &str = "package-lock.json";
const SOURCES: [&str; 7] = [
    "src",
    "index.html",
    "excel.html",
    "package.json",
    LOCKFILE,
    "tsconfig.json",
    "vite.config.ts",
];
const NPM: &str = if cfg!(windows) { "npm.cmd" } else { "npm" };

fn main() {
    if let Err(message) = build() {
        for line in message.lines() {
            println!("cargo::error={line}");
        }
    }
}

fn build() -> Result<(), String> {
    println!("cargo::rerun-if-env-changed={PREBUILT}");
    let out = PathBuf::from(env::var_os("OUT_DIR").ok_or("Cargo did not set OUT_DIR")?);
    let built = match env::var_os(PREBUILT).filter(|dir| !dir.is_empty()) {
        Some(dir) => prebuilt(dir.into())?,
        None => bundle(&out.join("npm"))?,
    };
    replace(&built, &out.join("pane"))
}

fn prebuilt(dir: PathBuf) -> Result<PathBuf, String> {
    println!("cargo::rerun-if-changed={}", dir.display());
    if dir.join("index.html").is_file() {
        return Ok(dir);
    }
    Err(format!(
        "{PREBUILT} is {}, which holds no index.html. Give the absolute path of a built pane \
         (taskpane-web/dist after `npm run build`), or unset it.",
        dir.display()
    ))
}

fn bundle(work: &Path) -> Result<PathBuf, String> {
    for source in SOURCES {
        println!("cargo::rerun-if-changed={source}");
    }
    require_node()?;
    fs::create_dir_all(work).map_err(|error| format!("{}: {error}", work.display()))?;
    for source in SOURCES {
        replace(Path::new(source), &work.join(source))?;
    }
    // The stamp is written last, so an interrupted install is repeated.
    let stamp = work.join("node_modules").join(".installed-lock");
    if fs::read(&stamp).ok() != fs::read(LOCKFILE).ok() {
        npm(work, &["ci", "--omit=dev", "--ignore-scripts", "--no-audit", "--no-fund"])?;
        replace(Path::new(LOCKFILE), &stamp)?;
    }
    npm(work, &["run", "build"])?;
    Ok(work.join("dist"))
}

fn require_node() -> Result<(), String> {
    let version = |program| {
        let output = Command::new(program).arg("--version").output().ok()?;
        output.status.success().then(|| String::from_utf8_lossy(&output.stdout).trim().to_owned())
    };
    let problem = match (version("node"), version(NPM)) {
        (None, _) => "Node.js was not found".to_owned(),
        (Some(node), _) if !is_supported(&node) => format!("this is Node.js {node}"),
        (_, None) => "npm was not found".to_owned(),
        _ => return Ok(()),
    };
    Err(format!(
        "Building Crossfoot's pane needs Node.js (20.19 or 22.12, or later) with npm, but \
         {problem}. Install it from https://nodejs.org, or set {PREBUILT} to a built pane."
    ))
}

/// Whether Vite runs on a Node.js version such as `v20.19.1`.
fn is_supported(version: &str) -> bool {
    let mut parts = version.trim_start_matches('v').split('.').map(|part| part.parse::<u32>());
    match (parts.next(), parts.next()) {
        (Some(Ok(major)), Some(Ok(minor))) => {
            (major == 20 && minor >= 19) || (major, minor) >= (22, 12)
        }
        _ => true,
    }
}

fn npm(dir: &Path, arguments: &[&str]) -> Result<(), String> {
    let command = format!("npm {}", arguments.join(" "));
    let output = Command::new(NPM)
        .args(arguments)
        .current_dir(dir)
        .output()
        .map_err(|error| format!("`{command}` could not start: {error}"))?;
    if output.status.success() {
        return Ok(());
    }
    Err(format!(
        "`{command}` failed in {}:\n{}{}",
        dir.display(),
        String::from_utf8_lossy(&output.stdout),
        String::from_utf8_lossy(&output.stderr)
    ))
}

/// Makes `to` a copy of the file or folder `from`, with nothing left of an earlier copy.
fn replace(from: &Path, to: &Path) -> Result<(), String> {
    let cleared = if to.is_dir() { fs::remove_dir_all(to) } else { Ok(()) };
    cleared
        .and_then(|()| copy(from, to))
        .map_err(|error| format!("Could not copy {} to {}: {error}", from.display(), to.display()))
}

fn copy(from: &Path, to: &Path) -> io::Result<()> {
    if !from.is_dir() {
        // Not `fs::copy`, which would carry over a read-only flag and block the next build.
        return fs::write(to, fs::read(from)?);
    }
    fs::create_dir_all(to)?;
    fs::read_dir(from)?.try_for_each(|entry| {
        let entry = entry?;
        copy(&entry.path(), &to.join(entry.file_name()))
    })
}
