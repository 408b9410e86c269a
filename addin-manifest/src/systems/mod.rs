//! What installing changes on each system. Nothing here needs an administrator, and nothing here
//! touches a computer, so the steps of every system can be tested on any.

use std::path::PathBuf;

use quick_xml::escape::escape;

use crate::change::{Change, Command};
use crate::manifest::ADDIN_ID;

const DEVELOPER_KEY: &str = r"HKCU\SOFTWARE\Microsoft\Office\16.0\Wef\Developer";
const RUN_KEY: &str = r"HKCU\SOFTWARE\Microsoft\Windows\CurrentVersion\Run";
const MAC_ADDINS: &str = "Library/Containers/com.microsoft.Excel/Data/Documents/wef";
const MAC_AGENT: &str = "crossfoot.service";

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum System {
    Windows,
    Mac {
        home: PathBuf,
    },
    /// For Excel on the web. `certificates` are the folders of the browsers' NSS databases.
    Linux {
        config: PathBuf,
        certificates: Vec<PathBuf>,
    },
}

/// The links between the service and Excel that lie outside the data folder.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Link {
    Trust,
    Registration,
    Login,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Step {
    pub link: Link,
    /// What it is for, as an order: `Register the add-in with Excel`.
    pub purpose: &'static str,
    /// The same for taking it back.
    pub reversal: &'static str,
    /// What to try when it fails.
    pub advice: &'static str,
    pub change: Change,
}

/// One install on one system. Paths are absolute.
#[derive(Clone)]
pub struct Setup {
    pub system: System,
    pub program: String,
    pub data_folder: String,
    pub manifest_path: String,
    pub manifest: String,
    pub authority_path: String,
    pub thumbprint: String,
}

impl Setup {
    pub fn steps(&self) -> Vec<Step> {
        self.trust().into_iter().chain(self.registration()).chain([self.login()]).collect()
    }

    /// One step for each store of certificates.
    pub fn trust(&self) -> Vec<Step> {
        let (file, thumbprint) = (self.authority_path.as_str(), self.thumbprint.as_str());
        let (changes, advice) = match &self.system {
            System::Windows => {
                let certutil =
                    |verb, what| Command::new("certutil", &["-user", verb, "Root", what]);
                let change = Change::Setting {
                    folder: None,
                    make: certutil("-addstore", file),
                    check: certutil("-store", thumbprint),
                    unmake: certutil("-delstore", thumbprint),
                };
                (
                    vec![change],
                    "Answer Yes when Windows asks. If a policy forbids it, ask who manages this computer.",
                )
            }
            System::Mac { home } => {
                let keychain = home.join("Library/Keychains/login.keychain-db");
                let keychain = &*keychain.to_string_lossy();
                let security = |arguments: &[&str]| Command::new("security", arguments);
                let change = Change::Setting {
                    folder: None,
                    make: security(&["add-trusted-cert", "-r", "trustRoot", "-k", keychain, file]),
                    check: security(&["verify-cert", "-L", "-l", "-c", file]),
                    unmake: security(&["delete-certificate", "-t", "-Z", thumbprint, keychain]),
                };
                (vec![change], "Give your login password when macOS asks.")
            }
            System::Linux { certificates, .. } => {
                let name = format!("Crossfoot {thumbprint}");
                let change = |folder: &PathBuf| {
                    let database = format!("sql:{}", folder.display());
                    let certutil = |rest: &[&str]| {
                        Command::new("certutil", &[&["-d", &database, "-n", &name], rest].concat())
                    };
                    Change::Setting {
                        folder: Some(folder.clone()),
                        make: certutil(&["-A", "-t", "C,,", "-i", file]),
                        check: certutil(&["-L"]),
                        unmake: certutil(&["-D"]),
                    }
                };
                (
                    certificates.iter().map(change).collect(),
                    "certutil comes with libnss3-tools or nss-tools. Firefox needs authority.crt imported in its own settings.",
                )
            }
        };
        let step = |change| Step {
            link: Link::Trust,
            purpose: "Have your account trust Crossfoot's certificate for localhost",
            reversal: "Stop trusting Crossfoot's certificate",
            advice,
            change,
        };
        changes.into_iter().map(step).collect()
    }

    fn registration(&self) -> Option<Step> {
        let change = match &self.system {
            System::Windows => registry_value(DEVELOPER_KEY, ADDIN_ID, &self.manifest_path),
            System::Mac { home } => Change::File {
                path: home.join(MAC_ADDINS).join(format!("{ADDIN_ID}.crossfoot.xml")),
                text: self.manifest.clone(),
            },
            System::Linux { .. } => return None,
        };
        Some(Step {
            link: Link::Registration,
            purpose: "Register the add-in with Excel",
            reversal: "Remove the add-in from Excel",
            advice: "If the system asks whether Crossfoot may reach Excel's data, allow it.",
            change,
        })
    }

    fn login(&self) -> Step {
        let command = |words: &[&str]| {
            Command::new(&self.program, &[words, &["--data-dir", &self.data_folder]].concat())
        };
        let serve = command(&["serve", "--no-open", "--hide-token"]);
        let change = match &self.system {
            // `start` leaves no console window open, as `serve` would.
            System::Windows => {
                registry_value(RUN_KEY, "Crossfoot", &command(&["start"]).to_string())
            }
            System::Mac { home } => Change::File {
                path: home.join(format!("Library/LaunchAgents/{MAC_AGENT}.plist")),
                text: launch_agent(&serve),
            },
            System::Linux { config, .. } => Change::File {
                path: config.join("autostart/crossfoot.desktop"),
                text: desktop_entry(&serve),
            },
        };
        Step {
            link: Link::Login,
            purpose: "Start Crossfoot when you log in",
            reversal: "Stop starting Crossfoot when you log in",
            advice: "Run `crossfoot start` yourself after logging in.",
            change,
        }
    }
}

fn registry_value(key: &str, name: &str, data: &str) -> Change {
    Change::Setting {
        folder: None,
        make: Command::new("reg", &["add", key, "/v", name, "/t", "REG_SZ", "/d", data, "/f"]),
        // A search, since what `reg` prints is in the console's code page.
        check: Command::new("reg", &["query", key, "/f", data, "/d", "/e"]),
        unmake: Command::new("reg", &["delete", key, "/v", name, "/f"]),
    }
}

fn launch_agent(command: &Command) -> String {
    let words: String =
        command.words().map(|word| format!("    <string>{}</string>\n", escape(word))).collect();
    format!(
        r#"<?xml version="1.0" encoding="UTF-8"?>
<plist version="1.0">
<dict>
  <key>Label</key>
  <string>{MAC_AGENT}</string>
  <key>ProgramArguments</key>
  <array>
{words}  </array>
  <key>RunAtLoad</key>
  <true/>
</dict>
</plist>
"#
    )
}

/// The Desktop Entry Specification unescapes `Exec` twice: as a string, then as arguments.
fn desktop_entry(command: &Command) -> String {
    let escaped = |c| match c {
        '\\' => r"\\\\".to_owned(),
        '"' | '`' | '$' => format!(r"\\{c}"),
        '%' => "%%".to_owned(),
        '\n' => r"\n".to_owned(),
        c => c.to_string(),
    };
    let quoted = |word: &str| format!("\"{}\"", word.chars().map(escaped).collect::<String>());
    let exec = command.words().map(quoted).collect::<Vec<_>>().join(" ");
    format!("[Desktop Entry]\nType=Application\nName=Crossfoot\nExec={exec}\nTerminal=false\n")
}

#[cfg(test)]
mod tests;
