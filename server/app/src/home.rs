//! The user's data folder: the database, the token and the certificate.

use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};

use crossfoot_manifest::{Certificate, Particulars};

use crate::files::{self, Visibility};
use crate::{Context, Outcome};

const TOKEN: &str = "token";
const CERTIFICATE: &str = "localhost.pem";
const TOKEN_BYTES: usize = 32;

pub struct Home(PathBuf);

impl Home {
    /// The given folder or the system's usual one, created if need be.
    pub fn open(folder: Option<&Path>) -> Outcome<Self> {
        let usual =
            || Some(directories::ProjectDirs::from("", "", "Crossfoot")?.data_local_dir().into());
        let folder: PathBuf = folder
            .map(Path::to_owned)
            .or_else(usual)
            .ok_or("cannot find a folder for your data; name one with --data-dir")?;
        let mut builder = fs::DirBuilder::new();
        #[cfg(unix)]
        std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
        builder.recursive(true).create(&folder).context("create", &folder)?;
        Ok(Self(folder))
    }

    pub fn folder(&self) -> &Path {
        &self.0
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.join(name)
    }

    /// Keeps a second service out for as long as the file stays open.
    pub fn lock(&self) -> Outcome<File> {
        let path = self.path("lock");
        let file = File::create(&path).context("create", &path)?;
        match file.try_lock() {
            Ok(()) => Ok(file),
            Err(TryLockError::Error(error)) => Err(error).context("lock", &path),
            Err(TryLockError::WouldBlock) => Err(format!(
                "Crossfoot is already running on {}; run `crossfoot stop`, or name another folder with --data-dir",
                self.0.display()
            )
            .into()),
        }
    }

    /// The database's path. SQLite would create the file readable by everyone.
    pub fn database(&self) -> Outcome<PathBuf> {
        let path = self.path("sessions.sqlite");
        if !path.exists() {
            files::write(&path, b"", Visibility::Private)?;
        }
        Ok(path)
    }

    pub fn token_path(&self) -> PathBuf {
        self.path(TOKEN)
    }

    /// This install's token, made on first use.
    pub fn token(&self) -> Outcome<String> {
        let path = self.token_path();
        if !path.exists() {
            let mut bytes = [0; TOKEN_BYTES];
            getrandom::fill(&mut bytes).map_err(|e| format!("cannot make a token: {e}"))?;
            let token: String = bytes.iter().map(|byte| format!("{byte:02x}")).collect();
            files::write(&path, token.as_bytes(), Visibility::Private)?;
        }
        let token = fs::read_to_string(&path).context("read", &path)?.trim().to_owned();
        if token.len() < TOKEN_BYTES || !token.bytes().all(|b| b.is_ascii_alphanumeric()) {
            return Err(
                format!("{} is damaged; delete it to get a new token", path.display()).into()
            );
        }
        Ok(token)
    }

    pub fn authority_path(&self) -> PathBuf {
        self.path("authority.crt")
    }

    /// The server's certificate and key in one PEM text, made on first use and when it runs out.
    pub fn certificate(&self) -> Outcome<Vec<u8>> {
        let is_valid = self.certificate_particulars().is_some_and(|it| it.days_left() > 0);
        if !is_valid || !self.authority_path().exists() {
            self.replace_certificate(&new_certificate()?)?;
        }
        files::read(&self.path(CERTIFICATE))
    }

    pub fn certificate_particulars(&self) -> Option<Particulars> {
        Particulars::read(&fs::read(self.path(CERTIFICATE)).ok()?)
    }

    pub fn replace_certificate(&self, new: &Certificate) -> Outcome<()> {
        files::write(&self.authority_path(), new.authority.as_bytes(), Visibility::Usual)?;
        let pem = [new.certificate.as_bytes(), new.key.as_bytes()].concat();
        files::write(&self.path(CERTIFICATE), &pem, Visibility::Private)
    }

    /// The files that let a pane reach the service.
    pub fn secrets(&self) -> [PathBuf; 3] {
        [self.token_path(), self.path(CERTIFICATE), self.authority_path()]
    }
}

pub fn new_certificate() -> Outcome<Certificate> {
    Certificate::generate().map_err(|error| format!("cannot make a certificate: {error}").into())
}
