//! `serve`, `demo` and `manifest`.

use std::io::IsTerminal;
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
use crate::{Outcome, demo};

/// The manifest holds the port, so the service keeps to one.
const PORT: u16 = 7310;

const GRACE: Duration = Duration::from_secs(5);

#[derive(Args)]
pub struct DataDir {
    /// The folder for sessions, the token and the certificate [default: the system's]
    #[arg(long, value_name = "DIR", env = "CROSSFOOT_DATA_DIR")]
    data_dir: Option<PathBuf>,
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
        start_logging();
        let home = Home::open(self.home.data_dir.as_deref())?;
        let _only_instance = home.lock()?;
        let address = SocketAddr::new(self.bind, self.port);
        let listener = TcpListener::bind(address).map_err(|error| {
            format!("cannot listen on {address}: {error}; choose another port with --port")
        })?;
        listener.set_nonblocking(true)?;
        let (hub, token) = (Hub::open(&home.database()?)?, home.token()?);
        let session = first_session(&hub)?.map(|session| format!("&session={}", session.id));
        let pem = (!self.http).then(|| home.certificate()).transpose()?;

        let url = self.url(listener.local_addr()?.port());
        let page = format!("{url}/#token={token}{}", session.unwrap_or_default());
        let started = json!({"url": url, "token": token, "page": page});
        let access = Access { token, bound: self.bind, https: !self.http };
        let router = http::router(Arc::new(hub), access).into_make_service();

        let mut runtime = tokio::runtime::Builder::new_multi_thread();
        runtime.thread_stack_size(STACK_SIZE).enable_all().build()?.block_on(async {
            let handle = axum_server::Handle::new();
            tokio::spawn(stop_on_signal(handle.clone()));
            let server = axum_server::from_tcp(listener)?.handle(handle);
            let plain = axum_server::accept::NoDelayAcceptor;
            let tls = match pem {
                Some(pem) => Some(RustlsConfig::from_pem(pem.clone(), pem).await?),
                None => None,
            };
            output.say(&started, || self.greeting(&page))?;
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
        })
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

/// Warnings go to standard error. `CROSSFOOT_LOG=debug` adds every request, but no cell contents.
fn start_logging() {
    let level = std::env::var("CROSSFOOT_LOG").ok().and_then(|level| level.parse().ok());
    tracing_subscriber::fmt()
        .with_max_level(level.unwrap_or(tracing::Level::WARN))
        .with_ansi(std::io::stderr().is_terminal())
        .with_writer(std::io::stderr)
        .init();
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
        let serve =
            Serve { book: None, port, http: true, bind: Ipv4Addr::LOCALHOST.into(), no_open, home };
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
