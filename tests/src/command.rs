//! The command line, in a folder of its own.

use std::path::PathBuf;
use std::process::Command;

use serde_json::Value;
use tempfile::TempDir;

pub struct Folder(TempDir);

#[derive(Debug)]
pub struct Ran {
    pub status: i32,
    pub out: String,
    pub err: String,
}

impl Ran {
    #[track_caller]
    pub fn of(mut command: Command) -> Self {
        let done = command.output().unwrap();
        let [out, err] = [done.stdout, done.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        let Some(status) = done.status.code() else {
            panic!("{command:?}: {}: {err}", done.status)
        };
        Self { status, out, err }
    }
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
        Ran::of(self.command(arguments))
    }

    /// `crossfoot` in this folder, with its data in `data`.
    pub fn command(&self, arguments: &str) -> Command {
        self.prepared(Command::new(crate::binary()), arguments)
    }

    /// The same under the limits that a line of `bash` sets.
    pub fn limited(&self, limits: &str, arguments: &str) -> Command {
        let mut shell = Command::new("bash");
        shell.args(["-c", &format!("{limits} && exec \"$0\" \"$@\"")]).arg(crate::binary());
        self.prepared(shell, arguments)
    }

    fn prepared(&self, mut command: Command, arguments: &str) -> Command {
        command.args(arguments.split(' ')).current_dir(self.0.path());
        command.env("CROSSFOOT_DATA_DIR", self.path("data"));
        command
    }

    /// The output of `--json`, from a run that must end with `status`.
    #[track_caller]
    pub fn json(&self, arguments: &str, status: i32) -> Value {
        let ran = self.run(&format!("{arguments} --json"));
        assert_eq!(ran.status, status, "{ran:?}");
        serde_json::from_str(&ran.out).unwrap()
    }
}
