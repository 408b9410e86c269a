//! The service that runs on a data folder, as another command sees it.

use std::fs::{self, File};
use std::io::{BufRead, BufReader};
use std::net::{Ipv4Addr, SocketAddr};
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};
use serde_json::Value;
use ureq::Agent;
use ureq::config::Config;
use ureq::http::{Method, Request, Uri};
use ureq::tls::{Certificate, RootCerts, TlsConfig};
use ureq::unversioned::resolver::{ResolvedSocketAddrs, Resolver};
use ureq::unversioned::transport::{DefaultConnector, NextTimeout};

use crate::files::{self, Visibility};
use crate::home::Home;
use crate::{Context, Outcome};

pub const LOG: &str = "service.log";

/// Set, to the program's path, for a `start` that holds none of its caller's pipes.
const DETACHED: &str = "CROSSFOOT_DETACHED";

#[cfg(windows)]
const CREATE_NO_WINDOW: u32 = 0x0800_0000;

const TIMEOUT: Duration = Duration::from_mins(2);

/// Where a service listens. It is believed only while a service holds the folder's lock.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Running {
    pub address: SocketAddr,
    pub https: bool,
}

impl Running {
    pub const FILE: &str = "address.json";

    pub fn new(mut address: SocketAddr, https: bool) -> Self {
        if address.ip().is_unspecified() {
            address.set_ip(Ipv4Addr::LOCALHOST.into());
        }
        Self { address, https }
    }

    pub fn announce(self, home: &Home) -> Outcome<()> {
        files::write(&home.path(Self::FILE), &serde_json::to_vec(&self)?, Visibility::Usual)
    }

    /// Where the last service on this folder listened, or still does.
    pub fn announced(home: &Home) -> Option<Self> {
        serde_json::from_slice(&fs::read(home.path(Self::FILE)).ok()?).ok()
    }

    pub fn find(home: &Home) -> Option<Self> {
        Self::announced(home).filter(|_| home.lock().is_err())
    }

    pub fn url(self) -> String {
        let scheme = if self.https { "https" } else { "http" };
        match self.address.ip() == Ipv4Addr::LOCALHOST {
            true => format!("{scheme}://localhost:{}", self.address.port()),
            false => format!("{scheme}://{}", self.address),
        }
    }

    pub fn get(self, home: &Home, path: &str) -> Outcome<Value> {
        self.call(home, Method::GET, path, b"")
    }

    pub fn post(self, home: &Home, path: &str, body: &[u8]) -> Outcome<Value> {
        self.call(home, Method::POST, path, body)
    }

    fn call(self, home: &Home, method: Method, path: &str, body: &[u8]) -> Outcome<Value> {
        let scheme = if self.https { "https" } else { "http" };
        let request = Request::builder()
            .method(method)
            .uri(format!("{scheme}://localhost:{}{path}", self.address.port()))
            .header("authorization", format!("Bearer {}", home.token()?));
        let mut answer = self.client(home)?.run(request.body(body)?)?;
        let body: Value =
            serde_json::from_reader(answer.body_mut().as_reader()).unwrap_or_default();
        match answer.status().is_success() {
            true => Ok(body),
            false => Err(body["message"].as_str().unwrap_or("the service refused").into()),
        }
    }

    /// It can reach this service alone, and over HTTPS it trusts this install alone.
    fn client(self, home: &Home) -> Outcome<Agent> {
        let mut config = Agent::config_builder()
            .proxy(None)
            .max_redirects(0)
            .http_status_as_error(false)
            .timeout_global(Some(TIMEOUT));
        if self.https {
            let authority = Certificate::from_pem(&files::read(&home.authority_path())?)?;
            #[expect(
                deprecated,
                reason = "it lacks post-quantum key exchange, which loopback does not need"
            )]
            let provider = rustls::crypto::ring::default_provider();
            let tls = TlsConfig::builder()
                .root_certs(RootCerts::new_with_certs(&[authority]))
                .unversioned_rustls_crypto_provider(provider.into());
            config = config.tls_config(tls.build());
        }
        Ok(Agent::with_parts(config.build(), DefaultConnector::new(), self))
    }

    pub fn stop(self, home: &Home) -> Outcome<()> {
        let stuck = |why| format!("cannot stop the running Crossfoot ({why}); end it yourself");
        self.post(home, "/stop", b"").map_err(|error| stuck(error.to_string()))?;
        let asked = Instant::now();
        while home.lock().is_err() {
            if asked.elapsed() > TIMEOUT {
                return Err(stuck("it goes on".to_owned()).into());
            }
            std::thread::sleep(Duration::from_millis(50));
        }
        Ok(())
    }
}

/// Every name leads to the service, so no request can go anywhere else.
impl Resolver for Running {
    fn resolve(
        &self,
        _: &Uri,
        _: &Config,
        _: NextTimeout,
    ) -> Result<ResolvedSocketAddrs, ureq::Error> {
        let mut addresses = self.empty();
        addresses.push(self.address);
        Ok(addresses)
    }
}

/// Starts the service apart from this terminal, and returns once it listens.
pub fn start(home: &Home) -> Outcome<Running> {
    if let Some(running) = Running::find(home) {
        return Ok(running);
    }
    let (program, folder) = (std::env::current_exe()?, std::path::absolute(home.folder())?);
    let log = home.path(LOG);
    let errors = File::create(&log).context("create", &log)?;
    if cfg!(windows) && std::env::var_os(DETACHED).is_none() {
        start_detached(&program, &folder).stderr(errors).status()?;
    } else {
        let mut service = serve(&program, &folder).stderr(errors).spawn()?;
        let greeting = service.stdout.take().and_then(|out| BufReader::new(out).lines().next());
        if greeting.is_none() {
            service.wait()?;
        }
    }
    Running::find(home).ok_or_else(|| {
        let said = String::from_utf8_lossy(&fs::read(&log).unwrap_or_default()).into_owned();
        let why = said.lines().rfind(|line| !line.trim().is_empty());
        why.unwrap_or("the service ended at once").trim_start_matches("crossfoot: ").into()
    })
}

/// It works in its data folder, since any other could not be deleted or ejected while it runs.
fn serve(program: &Path, folder: &Path) -> Command {
    let mut command = Command::new(program);
    command.args(["serve", "--json", "--no-open", "--hide-token", "--data-dir"]).arg(folder);
    command.current_dir(folder).stdin(Stdio::null()).stdout(Stdio::piped());
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(&mut command, 0);
    #[cfg(windows)]
    std::os::windows::process::CommandExt::creation_flags(&mut command, CREATE_NO_WINDOW);
    command
}

/// On Windows a child inherits every pipe of ours, so a script that captures our output would wait
/// until the service ends. What the shell starts inherits none. So the shell runs `start` again,
/// and that starts the service. The paths travel in the environment, where they need no quoting.
fn start_detached(program: &Path, folder: &Path) -> Command {
    let script = format!(
        "Start-Process -FilePath $env:{DETACHED} -ArgumentList start -WindowStyle Hidden -PassThru \
         | Wait-Process -ErrorAction SilentlyContinue"
    );
    let mut command = Command::new("powershell");
    command.args(["-NoProfile", "-NonInteractive", "-Command", &script]);
    command.env(DETACHED, program).env("CROSSFOOT_DATA_DIR", folder);
    command.stdin(Stdio::null()).stdout(Stdio::null());
    #[cfg(windows)]
    std::os::windows::process::CommandExt::creation_flags(&mut command, CREATE_NO_WINDOW);
    command
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_path_reaches_the_shell_as_code() {
        let (program, folder) = (Path::new(r"C:\A $b\crossfoot.exe"), Path::new(r"C:\it's; data"));
        let command = start_detached(program, folder);
        assert!(command.get_args().all(|word| !word.to_string_lossy().contains(r"C:\")));
        let values: Vec<_> = command.get_envs().map(|(_, value)| value.unwrap()).collect();
        assert_eq!(values, [folder, program]);
        assert_eq!(serve(program, folder).get_current_dir(), Some(folder));
    }
}
