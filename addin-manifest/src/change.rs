//! One change to a user's computer, as data: how to make it, see it and take it back.

use std::fmt;
use std::path::{Path, PathBuf};

/// A program with its arguments. No shell ever reads them.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Command {
    pub program: String,
    pub arguments: Vec<String>,
}

impl Command {
    pub fn new(program: &str, arguments: &[&str]) -> Self {
        let arguments = arguments.iter().map(|&argument| argument.to_owned()).collect();
        Self { program: program.to_owned(), arguments }
    }

    pub(crate) fn words(&self) -> impl Iterator<Item = &str> {
        std::iter::once(&self.program).chain(&self.arguments).map(String::as_str)
    }
}

/// As Windows reads a command line, which a person can also paste into a Unix shell.
impl fmt::Display for Command {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.words().map(quoted).collect::<Vec<_>>().join(" "))
    }
}

fn quoted(word: &str) -> String {
    if !word.is_empty() && !word.contains([' ', '\t', '"']) {
        return word.to_owned();
    }
    // Backslashes are doubled only where a quote follows them.
    let piece = |text: &str| text.to_owned() + &text[text.trim_end_matches('\\').len()..];
    format!("\"{}\"", word.split('"').map(piece).collect::<Vec<_>>().join("\\\""))
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Change {
    /// A file that the user alone can read.
    File { path: PathBuf, text: String },
    /// Something that a program of the system keeps. `check` succeeds while it is in place.
    Setting { folder: Option<PathBuf>, make: Command, check: Command, unmake: Command },
}

/// The computer that changes are made to. Errors are sentences for the user.
pub trait Machine {
    fn run(&mut self, command: &Command) -> Result<(), String>;
    fn read(&self, path: &Path) -> Option<String>;
    fn create_folder(&mut self, path: &Path) -> Result<(), String>;
    fn write(&mut self, path: &Path, text: &str) -> Result<(), String>;
    /// Succeeds if there is no such file.
    fn remove(&mut self, path: &Path) -> Result<(), String>;
}

impl Change {
    pub fn is_made(&self, machine: &mut impl Machine) -> bool {
        match self {
            Self::File { path, text } => machine.read(path).as_ref() == Some(text),
            Self::Setting { check, .. } => machine.run(check).is_ok(),
        }
    }

    /// Leaves alone what is in place, so that the system asks for no password twice.
    pub fn make(&self, machine: &mut impl Machine) -> Result<(), String> {
        if self.is_made(machine) {
            return Ok(());
        }
        match self {
            Self::File { path, text } => {
                path.parent().map_or(Ok(()), |folder| machine.create_folder(folder))?;
                machine.write(path, text)
            }
            Self::Setting { folder, make, .. } => {
                folder.as_ref().map_or(Ok(()), |folder| machine.create_folder(folder))?;
                machine.run(make)
            }
        }
    }

    pub fn unmake(&self, machine: &mut impl Machine) -> Result<(), String> {
        match self {
            Self::File { path, .. } => machine.remove(path),
            // Removing what is not there fails too, and is no failure.
            Self::Setting { unmake, .. } => match machine.run(unmake) {
                Err(why) if self.is_made(machine) => Err(why),
                _ => Ok(()),
            },
        }
    }

    /// What making it does, exactly.
    pub fn making(&self) -> String {
        match self {
            Self::File { path, .. } => format!("write {}", path.display()),
            Self::Setting { make, .. } => make.to_string(),
        }
    }

    pub fn unmaking(&self) -> String {
        match self {
            Self::File { path, .. } => format!("delete {}", path.display()),
            Self::Setting { unmake, .. } => unmake.to_string(),
        }
    }
}
