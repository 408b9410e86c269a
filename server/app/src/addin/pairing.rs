//! A short code that a pane trades for the token, where its host drops the URL's fragment.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use subtle::ConstantTimeEq;

use crate::Outcome;
use crate::files::{self, Visibility};
use crate::home::Home;

pub const FILE: &str = "pairing";
pub const MINUTES: u64 = 10;

/// Thirty-two characters, without those that are mistaken for each other.
const ALPHABET: &[u8; 32] = b"23456789ABCDEFGHJKLMNPQRSTUVWXYZ";
const LENGTH: usize = 8;
const MOST_GUESSES: u8 = 5;

/// A new code, such as `7KQM-2XHD`. It replaces any earlier one.
pub fn issue(home: &Home) -> Outcome<String> {
    let mut bytes = [0u8; LENGTH];
    getrandom::fill(&mut bytes).map_err(|error| format!("cannot make a code: {error}"))?;
    let code: String = bytes.iter().map(|&byte| char::from(ALPHABET[byte as usize % 32])).collect();
    files::write(&home.path(FILE), code.as_bytes(), Visibility::Private)?;
    Ok(format!("{}-{}", &code[..LENGTH / 2], &code[LENGTH / 2..]))
}

/// The service's side. A code works once, for a few minutes and a few guesses.
pub struct Pairing {
    file: PathBuf,
    /// The code that `guesses` were made at.
    code: String,
    guesses: u8,
}

impl Pairing {
    pub fn new(folder: &Path) -> Self {
        Self { file: folder.join(FILE), code: String::new(), guesses: 0 }
    }

    pub fn redeem(&mut self, typed: &str) -> bool {
        let age = fs::metadata(&self.file).and_then(|file| file.modified()).map(|at| at.elapsed());
        let is_fresh = matches!(age, Ok(Ok(age)) if age < Duration::from_mins(MINUTES));
        let code = fs::read_to_string(&self.file).unwrap_or_default();
        if code != self.code {
            (self.code, self.guesses) = (code.clone(), 0);
        }
        if !is_fresh || code.len() != LENGTH || self.guesses >= MOST_GUESSES {
            return false;
        }
        let typed = typed.replace([' ', '-'], "").to_ascii_uppercase();
        let matches = bool::from(typed.as_bytes().ct_eq(code.as_bytes()));
        self.guesses = if matches { MOST_GUESSES } else { self.guesses + 1 };
        matches && fs::remove_file(&self.file).is_ok()
    }
}
