//! `--data-dir`, for the commands that use the service's folder.

use std::path::PathBuf;

use clap::Args;

use crate::Outcome;
use crate::home::Home;

#[derive(Args)]
pub struct DataDir {
    /// The folder for sessions, the token and the certificate [default: the system's]
    #[arg(long, value_name = "DIR", env = "CROSSFOOT_DATA_DIR")]
    pub(super) data_dir: Option<PathBuf>,
}

impl DataDir {
    pub fn open(&self) -> Outcome<Home> {
        Home::open(self.data_dir.as_deref())
    }
}
