//! Reading and writing the files that a command names.

use std::fs::{self, File, OpenOptions};
use std::io::{self, Read, Write};
use std::path::Path;

use crate::{Context, Outcome};

/// The most that a file or a request may hold.
pub const LARGEST_MB: u64 = 256;
pub const LARGEST_BYTES: u64 = LARGEST_MB << 20;

#[derive(Clone, Copy, PartialEq)]
pub enum Visibility {
    Usual,
    /// Readable by the user alone.
    Private,
}

#[cfg(unix)]
impl Visibility {
    /// Before the user's umask.
    fn mode(self) -> u32 {
        if self == Self::Private { 0o600 } else { 0o666 }
    }
}

pub fn read(path: &Path) -> Outcome<Vec<u8>> {
    let read = || {
        let (file, limit) = (File::open(path)?, LARGEST_BYTES);
        let (stated, mut bytes) = (file.metadata()?.len(), Vec::new());
        if stated <= limit {
            bytes.reserve(stated as usize);
            // A pipe or a device states no size.
            if file.take(limit + 1).read_to_end(&mut bytes)? as u64 <= limit {
                return Ok(bytes);
            }
        }
        Err(io::Error::other(format!("it is over the limit of {LARGEST_MB} MB")))
    };
    read().context("read", path)
}

pub fn name(path: &Path) -> String {
    path.file_name().unwrap_or(path.as_os_str()).to_string_lossy().into_owned()
}

/// Writes the whole file, or leaves it as it was. A link, a device or a pipe is written through.
pub fn write(path: &Path, bytes: &[u8], visibility: Visibility) -> Outcome<()> {
    crate::cli::begin_writing();
    if fs::symlink_metadata(path).is_ok_and(|old| !old.is_file()) {
        let mut options = OpenOptions::new();
        #[cfg(unix)]
        std::os::unix::fs::OpenOptionsExt::mode(&mut options, visibility.mode());
        let file = options.write(true).create(true).truncate(true).open(path);
        return file.and_then(|mut file| file.write_all(bytes)).context("write", path);
    }
    replace(path, bytes, visibility)
}

/// Puts a whole new file at `path`, whatever was there.
pub fn replace(path: &Path, bytes: &[u8], visibility: Visibility) -> Outcome<()> {
    let replace = || {
        let mut draft = tempfile::Builder::new();
        #[cfg(unix)]
        draft.permissions(std::os::unix::fs::PermissionsExt::from_mode(visibility.mode()));
        let mut draft = draft.tempfile_in(path.parent().unwrap_or(path))?;
        // A file that its owner has made private stays so.
        if let (Ok(old), Visibility::Usual) = (fs::metadata(path), visibility) {
            draft.as_file().set_permissions(old.permissions())?;
        }
        draft.as_file_mut().write_all(bytes)?;
        draft.as_file().sync_all()?;
        draft.persist(path).map(drop).map_err(io::Error::from)
    };
    replace().context("write", path)
}
