//! Who is let in, and what a bad request is told.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::Stdio;
use std::sync::Arc;

use crossfoot_tests::{Folder, SERVE, Service, area, at, rows};
use rustls::pki_types::CertificateDer;
use rustls::pki_types::pem::PemObject;
use serde_json::{Value, json};

use crate::assert_mentions;

#[test]
fn the_api_needs_the_token_and_its_own_host_and_origin() {
    let folder = Folder::empty();
    let service = Service::start(&folder);
    let status =
        |headers: &[(&str, &str)]| service.raw("GET /api/v1/sessions", headers, b"").status();
    let bearer = format!("Bearer {}", service.token);
    let token = ("authorization", bearer.as_str());
    assert_eq!(status(&[token]), 200);
    assert_eq!(status(&[token, ("origin", &service.url)]), 200);
    assert_eq!(status(&[]), 401);
    assert_eq!(status(&[("authorization", &bearer[..bearer.len() - 1])]), 401);
    assert_eq!(status(&[token, ("origin", "https://example.com")]), 403);
    assert_eq!(status(&[token, ("origin", "http://localhost:1")]), 403);
    assert_eq!(status(&[token, ("host", "localhost.example.com")]), 403);
}

#[test]
fn pages_and_icons_are_public_and_hold_no_token() {
    let folder = Folder::empty();
    let service = Service::start(&folder);
    for path in ["/", "/health", "/api/v1/openapi.json", "/icons/icon-32.png"] {
        let response = service.raw(&format!("GET {path}"), &[], b"");
        assert_eq!(response.status(), 200, "{path}");
        assert!(!String::from_utf8_lossy(response.body()).contains(&service.token));
    }
    assert!(service.raw("GET /", &[], b"").headers().contains_key("content-security-policy"));
    assert!(
        !service.raw("GET /icons/icon-32.png", &[], b"").headers().contains_key("cache-control")
    );
}

#[test]
fn only_the_excel_page_takes_scripts_and_frames_from_microsofts_hosts() {
    let folder = Folder::empty();
    let service = Service::start(&folder);
    let sources = |page: &str, directive: &str| -> Vec<String> {
        let response = service.raw(&format!("GET {page}"), &[], b"");
        let policy = response.headers()["content-security-policy"].to_str().unwrap();
        let mut lists = policy.split(';').filter_map(|it| it.trim().strip_prefix(directive));
        let list = lists.next().unwrap_or_default().split_whitespace();
        list.map(|source| source.trim_start_matches("https://").to_owned()).collect()
    };
    let cdns = ["appsforoffice.microsoft.com", "officeapis.public.onecdn.static.microsoft"];
    assert_eq!(
        sources("/excel.html", "script-src"),
        ["'self'", cdns[0], cdns[1], "ajax.aspnetcdn.com"]
    );

    let ancestors = sources("/excel.html", "frame-ancestors");
    let may_frame = |host: &str| {
        let covers =
            |it: &String| it.strip_prefix('*').map_or(it == host, |end| host.ends_with(end));
        ancestors.iter().any(covers)
    };
    let microsofts = "excel.officeapps.live.com a.sharepoint.com onedrive.live.com \
        excel.cloud.microsoft www.office.com www.microsoft365.com teams.microsoft.com \
        gov.teams.microsoft.com excel.gov.online.office365.us excel.dod.online.office365.us \
        excel.partner.officewebapps.cn";
    microsofts.split(' ').for_each(|host| assert!(may_frame(host), "{host}"));
    for host in ["example.com", "notoffice.com", "office.com.example.com", "a.live.com"] {
        assert!(!may_frame(host), "{host}");
    }
    assert_eq!(sources("/", "frame-ancestors"), ["'none'"]);
    assert_eq!(
        (sources("/", "default-src"), sources("/", "script-src")),
        (vec!["'self'".to_owned()], vec![])
    );
}

#[test]
fn only_the_pane_offers_a_download_and_it_is_given_once_as_a_file() {
    let folder = Folder::empty();
    let service = Service::start(&folder);
    let offer = "POST /downloads?name=Caf%C3%A9%22%0A.html";
    assert_eq!(service.raw(offer, &[], b"<p>").status(), 401);
    let bearer = format!("Bearer {}", service.token);
    let offered = service.raw(offer, &[("Authorization", &bearer)], b"<p>");
    let offered: Value = serde_json::from_slice(offered.body()).unwrap();
    let take = || service.raw(&format!("GET {}", offered["path"].as_str().unwrap()), &[], b"");
    let file = take();
    assert_eq!(file.body(), b"<p>");
    let disposition = "attachment; filename*=UTF-8''Caf%C3%A9%22%0A.html";
    assert_eq!(file.headers()["content-disposition"], disposition);
    assert_eq!(take().status(), 404);
}

#[test]
fn a_bad_request_is_told_its_cause() {
    let folder = Folder::empty();
    let service = Service::start(&folder);
    let pane = service.demo();
    let mark = |address| json!({"areas": [area(address)], "verdict": "right"}).to_string();
    let entry = json!({"cell": at("Payroll!F5"), "text": "=SUM(("}).to_string();
    let cases = [
        ("POST /marks", "{\"areas\": [", 400, "line 1 column 11"),
        ("POST /marks", r#"{"areas": [], "verdikt": "right"}"#, 400, "verdikt"),
        ("POST /marks", &mark("Pya!A1"), 400, "no sheet \"Pya\""),
        ("POST /marks", &mark("Payroll!A1:B3"), 400, "no formula in the selection"),
        ("POST /marks", &mark("Payroll!A9999999"), 400, "outside a sheet"),
        ("POST /entries", &entry, 400, "the formula ends where a value should follow"),
        ("POST /edits", r#"{"edits": []}"#, 400, "not in Excel"),
        ("POST /undo", "", 400, "nothing to undo"),
        ("POST /tests-file", "{\"version\": 1, \"test\": []}", 400, "`test`"),
        ("GET /cell?sheet=Payroll&row=x&column=1", "", 400, "row"),
        ("GET /grid?sheet=Rates&top=0&left=0&bottom=99999&right=9", "", 413, "50,000 cells"),
        ("DELETE /tests/77", "", 404, "no such test"),
        ("GET /jobs/none", "", 404, "no such job"),
        ("GET /nothing", "", 404, "no such route"),
    ];
    for (route, body, status, cause) in cases {
        let (got, answer) = pane.bytes(route, body.as_bytes());
        let problem: Value = serde_json::from_slice(&answer).unwrap();
        assert_eq!(got, status, "{route}: {problem}");
        assert_mentions(problem["message"].as_str().unwrap(), cause);
    }
    let (status, answer) = service.send("POST /uploads?name=a.csv", b"a,b\n1,2\n");
    assert_eq!(status, 422);
    assert_mentions(String::from_utf8(answer).unwrap(), "CSV");
}

#[test]
#[expect(deprecated, reason = "ring is the provider that the service uses")]
fn https_works_for_a_client_that_trusts_the_authority_of_the_manifest_command() {
    let folder = Folder::empty();
    let written = folder.json("manifest --port 4455", 0);
    let service = Service::run(&folder, "serve");
    let source = format!("https://localhost:4455/excel.html#token={}", service.token);
    assert_mentions(folder.text(written["manifest"].as_str().unwrap()), &source);

    let mut roots = rustls::RootCertStore::empty();
    roots
        .add(CertificateDer::from_pem_file(written["authority"].as_str().unwrap()).unwrap())
        .unwrap();
    let config = rustls::ClientConfig::builder_with_provider(
        rustls::crypto::ring::default_provider().into(),
    );
    let config = config
        .with_safe_default_protocol_versions()
        .unwrap()
        .with_root_certificates(roots)
        .with_no_client_auth();
    let client = rustls::ClientConnection::new(Arc::new(config), "localhost".try_into().unwrap());
    let socket = TcpStream::connect(service.url.strip_prefix("https://").unwrap()).unwrap();
    let mut stream = rustls::StreamOwned::new(client.unwrap(), socket);
    stream.write_all(b"GET /health HTTP/1.1\r\nHost: localhost\r\n\r\n").unwrap();
    let mut status = [0; 12];
    stream.read_exact(&mut status).unwrap();
    assert_eq!(&status, b"HTTP/1.1 200");
}

#[cfg(unix)]
#[test]
fn secrets_and_sessions_are_readable_by_the_user_alone() {
    use std::os::unix::fs::PermissionsExt;
    let folder = Folder::empty();
    folder.json("manifest", 0);
    let _service = Service::run(&folder, "serve");
    for name in
        ["", "token", "localhost.pem", "manifest.xml", "sessions.sqlite", "sessions.sqlite-wal"]
    {
        let mode = folder.path("data").join(name).metadata().unwrap().permissions().mode();
        assert_eq!(mode & 0o077, 0, "{name}");
    }
}

#[test]
fn the_fullest_log_holds_no_token_and_no_cell() {
    let folder = Folder::empty();
    let log = std::fs::File::create(folder.path("log")).unwrap();
    let service = Service::spawn(folder.command(SERVE).env("CROSSFOOT_LOG", "trace").stderr(log));
    let sheet = rows("Secret name | 987654 | =B1*2");
    let mut pane = service.excel(&[("SecretSheet", &sheet)], json!({}));
    pane.expect("SecretSheet!C1", "\"Secret figure\"");
    pane.cell("SecretSheet!C1");
    pane.job(json!({"kind": "repair"}));
    assert_eq!(pane.attempt("POST /marks", &json!({"areas": "Secret mistake"})).0, 400);

    let log = folder.text("log");
    assert_mentions(&log, "/marks");
    assert!(!log.contains("Secret") && !log.contains(&service.token), "{log}");
}

#[cfg(target_os = "linux")]
#[test]
fn the_token_is_neither_in_piped_output_nor_among_the_browsers_arguments() {
    use std::os::unix::fs::PermissionsExt;

    let folder = Folder::empty();
    let opener = folder.path("xdg-open");
    folder.write("xdg-open", "#!/bin/sh\necho \"$@\" > draft && /bin/mv draft arguments\n");
    std::fs::set_permissions(&opener, PermissionsExt::from_mode(0o700)).unwrap();
    let mut command = folder.command("serve --http --port 0 --data-dir .hidden");
    command.env("PATH", folder.path("")).env("HOME", folder.path(""));
    let mut process = command.stdout(Stdio::piped()).spawn().unwrap();
    let lines = BufReader::new(process.stdout.take().unwrap()).lines().map(Result::unwrap);
    let greeting: String = lines.take_while(|line| !line.contains("Ctrl+C")).collect();
    for _ in (0..600).take_while(|_| !folder.path("arguments").exists()) {
        std::thread::sleep(std::time::Duration::from_millis(50));
    }
    process.kill().unwrap();
    process.wait().unwrap();

    let (token, arguments) = (folder.text(".hidden/token"), folder.text("arguments"));
    assert_mentions(&greeting, "with the TOKEN in");
    assert!(!greeting.contains(&token) && !arguments.contains(&token));
    let redirect = std::path::Path::new(arguments.trim());
    assert_eq!(redirect.parent(), opener.parent(), "a snap cannot read the hidden folder");
    assert_eq!(redirect.metadata().unwrap().permissions().mode() & 0o777, 0o600);
    assert_mentions(std::fs::read_to_string(redirect).unwrap(), &format!("/#token={token}"));
}

#[test]
fn names_are_never_taken_for_paths_or_for_sql() {
    let folder = Folder::with_demo();
    let service = Service::start(&folder);
    for path in ["/pay.xlsx", "/data/token", "/assets/../data/token", "/icons/..%2Fdata%2Ftoken"] {
        assert_eq!(service.raw(&format!("GET {path}"), &[], b"").status(), 404, "{path}");
    }
    assert_eq!(service.send("POST /uploads?name=pay.xlsx", b"").0, 422, "only the body is read");
    service.open("POST /uploads?name=../copy.xlsx", &folder.read("pay.xlsx"));
    assert!(!folder.path("copy.xlsx").exists());

    let name = "x'); DROP TABLE facts; --";
    let mut pane = service.excel(&[(name, &rows("=1"))], json!({"location": name}));
    pane.mark(&format!("{name}!A1"), "right");
    assert_eq!(pane.get("/tests")["tests"][0]["cell"]["sheet"], name);
    assert_eq!(service.send("DELETE /sessions/'OR'1'='1", b"").0, 404);
    assert_eq!(folder.json("sessions", 0)["sessions"].as_array().unwrap().len(), 2);
}
