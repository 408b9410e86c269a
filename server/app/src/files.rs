//! Reading and writing the files that a command names.

use std::fs::{self, File, OpenOptions};
use std::io::{self, Write};
use std::path::Path;

use crate::{Context, Outcome};

#[derive(Clone, Copy, PartialEq)]
pub enum Visibility {
    Usual,
    /// Readable by the user alone.
    Private,
}

pub fn read(path: &Path) -> Outcome<Vec<u8>> {
    fs::read(path).context("read", path)
}

pub fn name(path: &Path) -> String {
    path.file_name().unwrap_or(path.as_os_str()).to_string_lossy().into_owned()
}

/// Writes the whole file, or leaves it as it was.
pub fn write(path: &Path, bytes: &[u8], visibility: Visibility) -> Outcome<()> {
    // A link, a device or a pipe must not be replaced.
    if fs::symlink_metadata(path).is_ok_and(|found| !found.is_file()) {
        return write_new(path, bytes, visibility).map(drop).context("write", path);
    }
    let draft = path.with_added_extension(format!("{}.tmp", std::process::id()));
    let written = write_new(&draft, bytes, visibility)
        .and_then(|file| file.sync_all())
        .and_then(|()| fs::rename(&draft, path));
    if written.is_err() {
        // The first error is the one to report.
        let _ = fs::remove_file(&draft);
    }
    written.context("write", path)
}

fn write_new(path: &Path, bytes: &[u8], visibility: Visibility) -> io::Result<File> {
    let mut options = OpenOptions::new();
    if visibility == Visibility::Private {
        #[cfg(unix)]
        std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    }
    let mut file = options.write(true).create(true).truncate(true).open(path)?;
    file.write_all(bytes)?;
    Ok(file)
}

/// Refuses an output that would replace one of the command's own inputs.
pub fn ensure_distinct(output: &Path, input: &Path) -> Outcome<()> {
    match (fs::canonicalize(output), fs::canonicalize(input)) {
        (Ok(a), Ok(b)) if a == b => {
            Err(format!("{} would be overwritten; name another file", input.display()).into())
        }
        _ => Ok(()),
    }
}
