use std::collections::BTreeMap;
use std::path::Path;

use super::*;
use crate::Machine;

fn setup(system: System, folder: &str, program: &str) -> Setup {
    let separator = if system == System::Windows { '\\' } else { '/' };
    Setup {
        system,
        program: program.to_owned(),
        data_folder: folder.to_owned(),
        manifest_path: format!("{folder}{separator}manifest.xml"),
        manifest: "<OfficeApp/>".to_owned(),
        authority_path: format!("{folder}{separator}authority.crt"),
        thumbprint: "AB12".to_owned(),
    }
}

fn windows() -> Setup {
    setup(System::Windows, r"C:\Users\A B\data", r"C:\Program Files\crossfoot.exe")
}

fn mac() -> Setup {
    setup(System::Mac { home: "/Users/a".into() }, "/Users/a/P&L data", "/opt/crossfoot")
}

fn linux() -> Setup {
    let (config, certificates) = ("/home/a/.config".into(), vec!["/home/a/.pki/nssdb".into()]);
    setup(System::Linux { config, certificates }, "/home/a/$5 100%", "/opt/crossfoot")
}

fn described(setup: &Setup, how: fn(&Change) -> String) -> Vec<String> {
    setup.steps().iter().map(|step| how(&step.change)).collect()
}

fn text(step: Step) -> String {
    let Change::File { text, .. } = step.change else { panic!("{step:?} writes no file") };
    text
}

#[test]
fn windows_is_changed_for_the_current_user_only() {
    assert_eq!(
        described(&windows(), Change::making),
        [
            r#"certutil -user -addstore Root "C:\Users\A B\data\authority.crt""#,
            &format!(
                r#"reg add HKCU\SOFTWARE\Microsoft\Office\16.0\Wef\Developer /v {ADDIN_ID} /t REG_SZ /d "C:\Users\A B\data\manifest.xml" /f"#
            ),
            r#"reg add HKCU\SOFTWARE\Microsoft\Windows\CurrentVersion\Run /v Crossfoot /t REG_SZ /d "\"C:\Program Files\crossfoot.exe\" start --data-dir \"C:\Users\A B\data\"" /f"#,
        ]
    );
    assert_eq!(described(&windows(), Change::unmaking)[0], "certutil -user -delstore Root AB12");
    assert_eq!(Command::new("a", &[r"C:\A B\"]).to_string(), r#"a "C:\A B\\""#);
}

#[test]
#[cfg(unix)]
fn a_mac_gets_the_login_keychain_a_copy_of_the_manifest_and_an_agent() {
    assert_eq!(
        described(&mac(), Change::making),
        [
            r#"security add-trusted-cert -r trustRoot -k /Users/a/Library/Keychains/login.keychain-db "/Users/a/P&L data/authority.crt""#,
            &format!(
                "write /Users/a/Library/Containers/com.microsoft.Excel/Data/Documents/wef/{ADDIN_ID}.crossfoot.xml"
            ),
            "write /Users/a/Library/LaunchAgents/crossfoot.service.plist",
        ]
    );
    assert_eq!(text(mac().registration().unwrap()), "<OfficeApp/>");
    assert!(text(mac().login()).contains("<string>/Users/a/P&amp;L data</string>"));
}

#[test]
fn linux_has_no_excel_to_register_with_and_its_paths_survive_autostart() {
    let links: Vec<Link> = linux().steps().iter().map(|step| step.link).collect();
    assert_eq!(links, [Link::Trust, Link::Login]);
    assert!(text(linux().login()).contains(r#""--data-dir" "/home/a/\\$5 100%%""#));
}

/// Files, and settings that know which commands make, see and remove them.
#[derive(Default)]
struct Fake {
    files: BTreeMap<PathBuf, String>,
    settings: Vec<(Change, bool)>,
    changes: usize,
    refuses: bool,
}

impl Fake {
    fn knowing(steps: &[Step]) -> Self {
        let settings = steps.iter().map(|step| (step.change.clone(), false)).collect();
        Self { settings, ..Self::default() }
    }
}

impl Machine for Fake {
    fn run(&mut self, command: &Command) -> Result<(), String> {
        for (change, is_set) in &mut self.settings {
            let Change::Setting { make, check, unmake, .. } = change else { continue };
            if command == check {
                return is_set.then_some(()).ok_or("not found".to_owned());
            }
            if (command == make || (command == unmake && *is_set)) && !self.refuses {
                (*is_set, self.changes) = (command == make, self.changes + 1);
                return Ok(());
            }
        }
        Err("refused".to_owned())
    }

    fn read(&self, path: &Path) -> Option<String> {
        self.files.get(path).cloned()
    }

    fn create_folder(&mut self, _: &Path) -> Result<(), String> {
        Ok(())
    }

    fn write(&mut self, path: &Path, text: &str) -> Result<(), String> {
        self.changes += 1;
        self.files.insert(path.to_owned(), text.to_owned());
        Ok(())
    }

    fn remove(&mut self, path: &Path) -> Result<(), String> {
        self.files.remove(path);
        Ok(())
    }
}

#[test]
fn on_every_system_each_step_is_made_once_and_leaves_nothing_behind() {
    for steps in [windows(), mac(), linux()].map(|setup| setup.steps()) {
        let mut machine = Fake::knowing(&steps);
        for Step { change, .. } in steps.iter().chain(&steps) {
            change.make(&mut machine).unwrap();
            assert!(change.is_made(&mut machine));
        }
        assert_eq!(machine.changes, steps.len());
        for Step { change, .. } in steps.iter().chain(&steps) {
            change.unmake(&mut machine).unwrap();
        }
        assert!(machine.files.is_empty() && machine.settings.iter().all(|(_, is_set)| !is_set));
    }
}

#[test]
fn a_refusal_to_remove_trust_is_reported() {
    let trust = windows().trust().remove(0);
    let mut machine = Fake::knowing(std::slice::from_ref(&trust));
    trust.change.make(&mut machine).unwrap();
    machine.refuses = true;
    assert_eq!(trust.change.unmake(&mut machine), Err("refused".to_owned()));
}
