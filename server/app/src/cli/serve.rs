//! `serve` and `demo`.

use std::io::{self, IsTerminal};
use std::net::{IpAddr, Ipv4Addr, SocketAddr, TcpListener};
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use axum_server::tls_rustls::RustlsConfig;
use clap::Args;
use crossfoot_session::{Hub, STACK_SIZE, wire};
use serde_json::{Value, json};

use super::outputs::{self, Force, Inputs, Kind};
use super::{DataDir, Output, Status};
use crate::addin;
use crate::addin::pairing::Pairing;
use crate::addin::running::Running;
use crate::browser::RedirectFile;
use crate::files;
use crate::home::Home;
use crate::http::{self, Access, Local};
use crate::{Outcome, demo, logging};

/// How long requests in hand may take once the service is told to stop.
const GRACE: Duration = Duration::from_secs(5);

/// A session that nobody has used for this long leaves memory.
const IDLE: Duration = Duration::from_mins(30);

/// Requests beyond this many wait their turn. Each thread reserves a large stack.
const MOST_AT_WORK: usize = 64;

const NO_BROWSER: &str = "no browser could be started; open the address yourself";

#[derive(Args)]
pub struct Serve {
    /// A workbook to open in the browser
    book: Option<PathBuf>,
    /// The port; 0 picks a free one [default: the one that install chose, or 7310]
    #[arg(long)]
    port: Option<u16>,
    /// Use plain HTTP, which browsers accept and Excel does not
    #[arg(long)]
    http: bool,
    /// The address to listen on
    #[arg(long, value_name = "ADDR", default_value_t = Ipv4Addr::LOCALHOST.into())]
    bind: IpAddr,
    /// Do not open a browser
    #[arg(long)]
    no_open: bool,
    /// Leave the token out even on a terminal and under --json
    #[arg(long)]
    hide_token: bool,
    #[command(flatten)]
    home: DataDir,
}

#[derive(Args)]
pub struct Demo {
    /// The port; 0 picks a free one [default: that of the last demo, if it is free]
    #[arg(long)]
    port: Option<u16>,
    /// Do not open a browser
    #[arg(long)]
    no_open: bool,
    /// Start with a new copy of the demo. The one that you worked on stays in the list
    #[arg(long, conflicts_with = "output")]
    fresh: bool,
    /// Write the demo workbook to this file instead, for Excel or the other commands
    #[arg(long, value_name = "FILE")]
    output: Option<PathBuf>,
    #[command(flatten)]
    force: Force,
    #[command(flatten)]
    home: DataDir,
}

impl Serve {
    pub fn run(self, output: Output) -> Outcome<Status> {
        let read = |path| files::read(path).map(|bytes| (files::name(path), bytes));
        let book = self.book.as_deref().map(read).transpose()?;
        if let Some((running, home)) = self.already_running()? {
            let upload = |(name, bytes): (String, Vec<u8>)| {
                let name: String = name.bytes().map(|byte| format!("%{byte:02X}")).collect();
                running.post(&home, &format!("/api/v1/uploads?name={name}"), &bytes)
            };
            return show_in(running, &home, book.map(upload).transpose()?.as_ref(), output);
        }
        self.listen(output, |hub| {
            book.map(|(name, bytes)| hub.open_file(name, bytes, None, true)).transpose()
        })
    }

    /// Once installed, the service is always there, and a browser need only be pointed at it.
    fn already_running(&self) -> Outcome<Option<(Running, Home)>> {
        let home = self.home.open()?;
        let only_wants_a_browser = !self.no_open && !self.hide_token;
        Ok(Running::find(&home).filter(|_| only_wants_a_browser).map(|running| (running, home)))
    }

    fn listen(
        &self,
        output: Output,
        first_session: impl FnOnce(&Hub) -> crossfoot_session::Result<Option<wire::Session>>,
    ) -> Outcome<Status> {
        logging::start();
        let home = self.home.open()?;
        let _only_instance = home.lock()?;
        let address = SocketAddr::new(self.bind, self.port.map_or_else(|| addin::port(&home), Ok)?);
        let listener = TcpListener::bind(address).map_err(|error| {
            format!("cannot listen on {address}: {error}; choose another port with --port")
        })?;
        listener.set_nonblocking(true)?;
        let running = Running::new(listener.local_addr()?, !self.http);
        running.announce(&home)?;
        if !self.bind.is_loopback() {
            let risk = if self.http { ", and the token travels unencrypted" } else { "" };
            tracing::warn!("other machines can reach {}{risk}", self.bind);
        }
        let hub = Arc::new(Hub::open(&home.database()?)?);
        let session = first_session(&hub)?.map(|session| session.id);
        let pem = (!self.http).then(|| home.certificate()).transpose()?;

        let link = Link::new(running, &home, session.as_deref())?;
        let redirect = Arc::new(RedirectFile::of(&home, running.address.port()));
        let access = Access { token: link.token.clone(), bound: self.bind, https: !self.http };
        let handle = axum_server::Handle::new();
        let stopper = handle.clone();
        let local = Local {
            certificate: home.certificate_particulars().filter(|_| !self.http),
            pairing: Pairing::new(home.folder()).into(),
            stop: Box::new(move || stopper.graceful_shutdown(Some(GRACE))),
        };
        let router = http::router(hub.clone(), access, local).into_make_service();

        let mut runtime = tokio::runtime::Builder::new_multi_thread();
        runtime.thread_stack_size(STACK_SIZE).max_blocking_threads(MOST_AT_WORK);
        let runtime = runtime.enable_all().build()?;
        let outcome = runtime.block_on(async {
            tokio::spawn(stop_on_signal(handle.clone()));
            tokio::spawn(tidy_up(hub, redirect.clone()));
            let server = axum_server::from_tcp(listener)?.handle(handle);
            let plain = axum_server::accept::NoDelayAcceptor;
            let tls = match pem {
                Some(pem) => Some(RustlsConfig::from_pem(pem.clone(), pem).await?),
                None => None,
            };
            output
                .say(&link.json(self.hide_token), || self.greeting(&link.text(self.hide_token)))?;
            if !self.no_open && redirect.open(&link.page(&link.token)).is_err() {
                tracing::warn!("{NO_BROWSER}");
            }
            match tls {
                Some(tls) => {
                    let acceptor =
                        axum_server::tls_rustls::RustlsAcceptor::new(tls).acceptor(plain);
                    server.acceptor(acceptor).serve(router).await?;
                }
                None => server.acceptor(plain).serve(router).await?,
            }
            Ok(Status::Done)
        });
        // Work that outlasts the grace period has acknowledged nothing.
        runtime.shutdown_timeout(GRACE);
        redirect.remove();
        outcome
    }

    fn greeting(&self, page: &str) -> String {
        let trust = "Excel and browsers must trust its certificate: `crossfoot install` sees to that. \
                     For a browser alone, --http needs none.\n";
        let trust = if self.http { "" } else { trust };
        format!("Crossfoot is running. Open\n\n  {page}\n\n{trust}Press Ctrl+C to stop.\n")
    }
}

/// The way to a page of the service.
struct Link {
    url: String,
    token: String,
    token_file: PathBuf,
    /// The end of the fragment.
    session: String,
}

impl Link {
    fn new(running: Running, home: &Home, session: Option<&str>) -> Outcome<Self> {
        let session = session.map(|id| format!("&session={id}")).unwrap_or_default();
        Ok(Self {
            url: running.url(),
            token: home.token()?,
            token_file: home.token_path(),
            session,
        })
    }

    /// The token goes in the fragment, which a browser never sends.
    fn page(&self, token: &str) -> String {
        format!("{}/#token={token}{}", self.url, self.session)
    }

    fn json(&self, hide_token: bool) -> Value {
        match hide_token {
            true => json!({"url": self.url, "token_file": self.token_file.to_string_lossy()}),
            false => json!({"url": self.url, "token": self.token, "page": self.page(&self.token)}),
        }
    }

    /// Text that does not go to a terminal is likely to end up in a log.
    fn text(&self, hide_token: bool) -> String {
        match hide_token || !io::stdout().is_terminal() {
            true => {
                format!("{}, with the TOKEN in {}", self.page("TOKEN"), self.token_file.display())
            }
            false => self.page(&self.token),
        }
    }
}

/// Opens a browser on a session of the service that is running, or on its welcome page.
fn show_in(
    running: Running,
    home: &Home,
    session: Option<&Value>,
    output: Output,
) -> Outcome<Status> {
    let link = Link::new(running, home, session.and_then(|it| it["id"].as_str()))?;
    output.say(&link.json(false), || {
        format!("Crossfoot is running already. Open\n\n  {}\n", link.text(false))
    })?;
    if RedirectFile::of(home, running.address.port()).open(&link.page(&link.token)).is_err() {
        crate::tell(NO_BROWSER);
    }
    Ok(Status::Done)
}

async fn tidy_up(hub: Arc<Hub>, redirect: Arc<RedirectFile>) {
    let mut minutes = tokio::time::interval(Duration::from_mins(1));
    loop {
        minutes.tick().await;
        redirect.remove_if_old();
        let hub = hub.clone();
        if let Ok(count @ 1..) = tokio::task::spawn_blocking(move || hub.release_idle(IDLE)).await {
            tracing::debug!("{count} idle sessions left memory");
        }
    }
}

async fn stop_on_signal(handle: axum_server::Handle<SocketAddr>) {
    #[cfg(unix)]
    let terminated = async {
        use tokio::signal::unix::{SignalKind, signal};
        signal(SignalKind::terminate()).ok()?.recv().await
    };
    #[cfg(not(unix))]
    let terminated = std::future::pending::<Option<()>>();
    tokio::select! {
        Ok(()) = tokio::signal::ctrl_c() => {}
        Some(()) = terminated => {}
        else => return,
    }
    handle.graceful_shutdown(Some(GRACE));
}

impl Demo {
    pub fn run(self, output: Output) -> Outcome<Status> {
        let Self { port, no_open, fresh, home, output: file, force } = self;
        if let Some(path) = file {
            Inputs::default().check(&[("--output", Some(&path), Kind::Workbook)], force)?;
            outputs::write_workbook(&path, &demo::bytes()?)?;
            output.say(&json!({"output": path.to_string_lossy()}), || {
                format!("Wrote {}\n", path.display())
            })?;
            return Ok(Status::Done);
        }
        // A tab that is still open on the last demo then finds it again.
        let last = Running::announced(&home.open()?).filter(|last| !last.https);
        let last = last.map(|last| last.address.port()).filter(|&port| addin::is_free(port));
        let (bind, port) = (Ipv4Addr::LOCALHOST.into(), port.or(last).unwrap_or(0));
        let serve = Serve {
            book: None,
            port: Some(port),
            http: true,
            bind,
            no_open,
            hide_token: false,
            home,
        };
        if let Some((running, home)) = serve.already_running()? {
            let list = running.get(&home, "/api/v1/sessions")?;
            let mut sessions = list.as_array().into_iter().flatten().filter(|_| !fresh);
            let session =
                match sessions.find(|it| it["name"] == demo::NAME && it["host"] == "browser") {
                    Some(earlier) => earlier.clone(),
                    None => running.post(&home, "/api/v1/demo", b"")?,
                };
            return show_in(running, &home, Some(&session), output);
        }
        serve
            .listen(output, |hub| if fresh { demo::open(hub) } else { demo::resume(hub) }.map(Some))
    }
}
