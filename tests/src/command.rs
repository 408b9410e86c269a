//! The command line, in a folder of its own.

use std::path::PathBuf;

use serde_json::Value;
use tempfile::TempDir;

pub struct Folder(TempDir);

#[derive(Debug)]
pub struct Ran {
    pub status: i32,
    pub out: String,
    pub err: String,
}

impl Folder {
    pub fn empty() -> Self {
        Self(TempDir::new().unwrap())
    }

    /// With the demo workbook as `pay.xlsx`.
    pub fn with_demo() -> Self {
        let folder = Self::empty();
        assert_eq!(folder.run("demo --output pay.xlsx").status, 0);
        folder
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        std::fs::write(self.path(name), contents).unwrap();
    }

    pub fn read(&self, name: &str) -> Vec<u8> {
        std::fs::read(self.path(name)).unwrap()
    }

    pub fn text(&self, name: &str) -> String {
        String::from_utf8(self.read(name)).unwrap()
    }

    /// Runs `crossfoot` with arguments that are separated by spaces.
    pub fn run(&self, arguments: &str) -> Ran {
        let mut command = crate::crossfoot();
        command.args(arguments.split(' ')).current_dir(self.0.path());
        let done = command.env("CROSSFOOT_DATA_DIR", self.path("data")).output().unwrap();
        let [out, err] = [done.stdout, done.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Ran { status: done.status.code().unwrap(), out, err }
    }

    /// The output of `--json`, from a run that must end with `status`.
    #[track_caller]
    pub fn json(&self, arguments: &str, status: i32) -> Value {
        let ran = self.run(&format!("{arguments} --json"));
        assert_eq!(ran.status, status, "{ran:?}");
        serde_json::from_str(&ran.out).unwrap()
    }
}
