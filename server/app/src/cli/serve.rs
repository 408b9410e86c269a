//! `serve`, `demo` and `manifest`.

use std::net::{IpAddr, Ipv4Addr, SocketAddr, TcpListener};
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use axum_server::tls_rustls::RustlsConfig;
use clap::Args;
use crossfoot_session::{Hub, STACK_SIZE, wire};
use serde_json::json;

use super::{Output, Status};
use crate::files::{self, Visibility};
use crate::home::Home;
use crate::http::{self, Access};
use crate::{Outcome, demo, logging};

/// The manifest holds the port, so the service keeps to one.
const PORT: u16 = 7310;

const GRACE: Duration = Duration::from_secs(5);

/// A session that nobody has used for this long leaves memory.
const IDLE: Duration = Duration::from_mins(30);

/// Requests beyond this many wait their turn. Each thread reserves a large stack.
const MOST_AT_WORK: usize = 64;

#[derive(Args)]
pub struct DataDir {
    /// The folder for sessions, the token and the certificate [default: the system's]
    #[arg(long, value_name = "DIR", env = "CROSSFOOT_DATA_DIR")]
    data_dir: Option<PathBuf>,
}

impl DataDir {
    pub fn open(&self) -> Outcome<Home> {
        Home::open(self.data_dir.as_deref())
    }
}

#[derive(Args)]
pub struct Serve {
    /// A workbook to open in the browser
    book: Option<PathBuf>,
    /// The port; 0 picks a free one
    #[arg(long, default_value_t = PORT)]
    port: u16,
    /// Use plain HTTP, which browsers accept and Excel does not
    #[arg(long)]
    http: bool,
    /// The address to listen on
    #[arg(long, value_name = "ADDR", default_value_t = Ipv4Addr::LOCALHOST.into())]
    bind: IpAddr,
    /// Do not open a browser
    #[arg(long)]
    no_open: bool,
    /// Leave the token out of the output, for when that goes to a log
    #[arg(long)]
    hide_token: bool,
    #[command(flatten)]
    home: DataDir,
}

#[derive(Args)]
pub struct Demo {
    /// The port; 0 picks a free one
    #[arg(long, default_value_t = 0)]
    port: u16,
    /// Do not open a browser
    #[arg(long)]
    no_open: bool,
    /// Write the demo workbook to this file instead, for Excel or the other commands
    #[arg(long, value_name = "FILE")]
    output: Option<PathBuf>,
    #[command(flatten)]
    home: DataDir,
}

#[derive(Args)]
pub struct Manifest {
    /// The port that `serve` will use
    #[arg(long, default_value_t = PORT, value_parser = clap::value_parser!(u16).range(1..))]
    port: u16,
    /// Where to write it [default: manifest.xml in the data folder]
    #[arg(long, value_name = "FILE")]
    output: Option<PathBuf>,
    #[command(flatten)]
    home: DataDir,
}

impl Serve {
    pub fn run(self, output: Output) -> Outcome<Status> {
        let read = |path| files::read(path).map(|bytes| (files::name(path), bytes));
        let book = self.book.as_deref().map(read).transpose()?;
        self.listen(output, |hub| {
            book.map(|(name, bytes)| hub.open_file(name, bytes, None, true)).transpose()
        })
    }

    fn listen(
        &self,
        output: Output,
        first_session: impl FnOnce(&Hub) -> crossfoot_session::Result<Option<wire::Session>>,
    ) -> Outcome<Status> {
        logging::start();
        let home = self.home.open()?;
        let _only_instance = home.lock()?;
        let address = SocketAddr::new(self.bind, self.port);
        let listener = TcpListener::bind(address).map_err(|error| {
            format!("cannot listen on {address}: {error}; choose another port with --port")
        })?;
        listener.set_nonblocking(true)?;
        if !self.bind.is_loopback() {
            let risk = if self.http { ", and the token travels unencrypted" } else { "" };
            tracing::warn!("other machines can reach {}{risk}", self.bind);
        }
        let (hub, token) = (Arc::new(Hub::open(&home.database()?)?), home.token()?);
        let session = first_session(&hub)?.map(|session| format!("&session={}", session.id));
        let pem = (!self.http).then(|| home.certificate()).transpose()?;

        let url = self.url(listener.local_addr()?.port());
        let page = format!("{url}/#token={token}{}", session.unwrap_or_default());
        let (started, shown) = if self.hide_token {
            let file = home.path("token");
            let shown = format!("{url}/#token=TOKEN, with the TOKEN in {}", file.display());
            (json!({"url": url, "token_file": file.to_string_lossy()}), shown)
        } else {
            (json!({"url": url, "token": token, "page": page}), page.clone())
        };
        let access = Access { token, bound: self.bind, https: !self.http };
        let router = http::router(hub.clone(), access).into_make_service();

        let mut runtime = tokio::runtime::Builder::new_multi_thread();
        runtime.thread_stack_size(STACK_SIZE).max_blocking_threads(MOST_AT_WORK);
        let runtime = runtime.enable_all().build()?;
        let outcome = runtime.block_on(async {
            let handle = axum_server::Handle::new();
            tokio::spawn(stop_on_signal(handle.clone()));
            tokio::spawn(release_idle_sessions(hub));
            let server = axum_server::from_tcp(listener)?.handle(handle);
            let plain = axum_server::accept::NoDelayAcceptor;
            let tls = match pem {
                Some(pem) => Some(RustlsConfig::from_pem(pem.clone(), pem).await?),
                None => None,
            };
            output.say(&started, || self.greeting(&shown))?;
            if !self.no_open && open::that_detached(&page).is_err() {
                tracing::warn!("no browser could be started; open the address yourself");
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
        outcome
    }

    fn url(&self, port: u16) -> String {
        let scheme = if self.http { "http" } else { "https" };
        match self.bind {
            ip if ip == Ipv4Addr::LOCALHOST || ip.is_unspecified() => {
                format!("{scheme}://localhost:{port}")
            }
            ip => format!("{scheme}://{}", SocketAddr::new(ip, port)),
        }
    }

    fn greeting(&self, page: &str) -> String {
        let trust = "Excel and browsers must trust its certificate: `crossfoot manifest` says how. \
                     For a browser alone, --http needs none.\n";
        let trust = if self.http { "" } else { trust };
        format!("Crossfoot is running. Open\n\n  {page}\n\n{trust}Press Ctrl+C to stop.\n")
    }
}

async fn release_idle_sessions(hub: Arc<Hub>) {
    let mut minutes = tokio::time::interval(Duration::from_mins(1));
    loop {
        minutes.tick().await;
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
        let Self { port, no_open, home, output: file } = self;
        if let Some(path) = file {
            files::write(&path, &demo::bytes()?, Visibility::Usual)?;
            output.say(&json!({"output": path.to_string_lossy()}), || {
                format!("Wrote {}\n", path.display())
            })?;
            return Ok(Status::Done);
        }
        let bind = Ipv4Addr::LOCALHOST.into();
        let serve = Serve { book: None, port, http: true, bind, no_open, hide_token: false, home };
        serve.listen(output, |hub| demo::open(hub).map(Some))
    }
}

impl Manifest {
    pub fn run(self, output: Output) -> Outcome<Status> {
        let home = Home::open(self.home.data_dir.as_deref())?;
        let xml = crossfoot_manifest::manifest(self.port, &home.token()?);
        if let Some(problem) = crossfoot_manifest::check(&xml).first() {
            return Err(format!("Excel would refuse the manifest: {problem}").into());
        }
        home.certificate()?;
        let path = std::path::absolute(self.output.unwrap_or_else(|| home.path("manifest.xml")))?;
        files::write(&path, xml.as_bytes(), Visibility::Private)?;
        let authority = std::path::absolute(home.authority_path())?;
        let written =
            json!({"manifest": path.to_string_lossy(), "authority": authority.to_string_lossy()});
        output.say(&written, || {
            let data_dir =
                self.home.data_dir.map(|dir| format!(" --data-dir \"{}\"", dir.display()));
            let port = (self.port != PORT).then(|| format!(" --port {}", self.port));
            let serve = format!(
                "crossfoot serve --no-open{}{}",
                port.unwrap_or_default(),
                data_dir.unwrap_or_default()
            );
            crossfoot_manifest::sideloading_steps(&path, &authority, &serve)
        })?;
        Ok(Status::Done)
    }
}
