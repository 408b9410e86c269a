//! Keeps out everyone but the user: the browser beside this service visits the whole web.

use std::net::IpAddr;
use std::sync::Arc;

use axum::extract::{Request, State};
use axum::http::uri::Authority;
use axum::http::{HeaderName, HeaderValue, header};
use axum::middleware::Next;
use axum::response::Response;
use crossfoot_session::wire::ProblemCode;
use subtle::ConstantTimeEq;

use super::{Answer, pages, problem, refuse};
use crate::files::LARGEST_BYTES;

/// For all that is not one of the pane's pages. The styles are the report's.
const INERT: &str = "default-src 'none'; style-src 'unsafe-inline'; frame-ancestors 'none'";

/// Who may use the service.
pub struct Access {
    pub token: String,
    /// The address that it listens on.
    pub bound: IpAddr,
    pub https: bool,
}

impl Access {
    /// Names other than `localhost` are refused, since anyone can point one at this machine.
    fn is_own_host(&self, host: &str) -> bool {
        match host.trim_matches(['[', ']']).parse::<IpAddr>() {
            Ok(ip) => ip.is_loopback() || ip == self.bound || self.bound.is_unspecified(),
            Err(_) => host.eq_ignore_ascii_case("localhost"),
        }
    }
}

fn text(request: &Request, name: HeaderName) -> Option<&str> {
    request.headers().get(name).map(|value| value.to_str().unwrap_or_default())
}

/// Refuses a foreign `Host` or `Origin`.
pub async fn site(
    State(access): State<Arc<Access>>,
    request: Request,
    next: Next,
) -> Answer<Response> {
    // HTTP/2 has the host in the URI.
    let authority = request.uri().authority().cloned();
    let authority = authority.or_else(|| text(&request, header::HOST)?.parse::<Authority>().ok());
    let Some(authority) = authority.filter(|a| access.is_own_host(a.host())) else {
        return Err(refuse(ProblemCode::Forbidden, "Crossfoot answers only as localhost."));
    };
    let own = format!("{}://{authority}", if access.https { "https" } else { "http" });
    let origin =
        text(&request, header::ORIGIN).filter(|_| request.uri().path() != pages::SHORTCUTS);
    if origin.is_some_and(|origin| !origin.eq_ignore_ascii_case(&own)) {
        return Err(refuse(ProblemCode::Forbidden, "Crossfoot answers only its own pages."));
    }
    let mut response = next.run(request).await;
    let headers = response.headers_mut();
    headers.insert(header::X_CONTENT_TYPE_OPTIONS, HeaderValue::from_static("nosniff"));
    headers.insert(header::REFERRER_POLICY, HeaderValue::from_static("no-referrer"));
    headers.entry(header::CONTENT_SECURITY_POLICY).or_insert(HeaderValue::from_static(INERT));
    Ok(response)
}

/// Turns away a body that says it is too large, before reading any of it.
pub async fn size(request: Request, next: Next) -> Answer<Response> {
    let stated = text(&request, header::CONTENT_LENGTH).and_then(|n| n.parse::<u64>().ok());
    if stated.is_some_and(|bytes| bytes > LARGEST_BYTES) {
        return Err(problem::too_large().into());
    }
    Ok(next.run(request).await)
}

/// Demands the bearer token.
pub async fn token(
    State(access): State<Arc<Access>>,
    request: Request,
    next: Next,
) -> Answer<Response> {
    let given = text(&request, header::AUTHORIZATION)
        .and_then(|value| value.split_once(' '))
        .filter(|(scheme, _)| scheme.eq_ignore_ascii_case("bearer"));
    if !given.is_some_and(|(_, token)| token.as_bytes().ct_eq(access.token.as_bytes()).into()) {
        let message = "The token is missing or wrong. Open the address that Crossfoot printed.";
        return Err(refuse(ProblemCode::Unauthorized, message));
    }
    let mut response = next.run(request).await;
    response.headers_mut().insert(header::CACHE_CONTROL, HeaderValue::from_static("no-store"));
    Ok(response)
}
