//! Routes about the service itself, for its own pane and commands. They are no part of the API.

use std::sync::{Arc, Mutex, PoisonError};

use axum::extract::{DefaultBodyLimit, State};
use axum::http::{StatusCode, header};
use axum::response::IntoResponse;
use axum::routing::{get, post};
use axum::{Json, Router, middleware};
use crossfoot_manifest::Particulars;
use crossfoot_session::wire::ProblemCode;
use serde::Deserialize;
use serde_json::{Value, json};

use super::{Access, Answer, guard, refuse};
use crate::addin::pairing::Pairing;

pub struct Local {
    /// Absent under plain HTTP.
    pub certificate: Option<Particulars>,
    pub pairing: Mutex<Pairing>,
    pub stop: Box<dyn Fn() + Send + Sync>,
}

type Shared = State<(Arc<Local>, Arc<Access>)>;

pub fn routes(local: Local, access: &Arc<Access>) -> Router {
    Router::new()
        .route("/stop", post(stop))
        .route_layer(middleware::from_fn_with_state(access.clone(), guard::token))
        .route("/health", get(health))
        .route("/pair", post(pair).layer(DefaultBodyLimit::max(1 << 10)))
        .with_state((Arc::new(local), access.clone()))
}

async fn health(State((local, _)): Shared) -> Json<Value> {
    let mut health = json!({"name": "crossfoot", "version": env!("CARGO_PKG_VERSION")});
    if let Some(certificate) = local.certificate.as_ref().filter(|it| it.is_due()) {
        health["warning"] = json!(format!(
            "Crossfoot's certificate ends in {} days, and Excel will then refuse this pane. Run \
             \"crossfoot install\" again to renew it. Your tests stay.",
            certificate.days_left().max(0)
        ));
    }
    Json(health)
}

async fn stop(State((local, _)): Shared) -> StatusCode {
    (local.stop)();
    StatusCode::NO_CONTENT
}

#[derive(Deserialize)]
struct Code {
    code: String,
}

async fn pair(
    State((local, access)): Shared,
    Json(given): Json<Code>,
) -> Answer<impl IntoResponse> {
    if !local.pairing.lock().unwrap_or_else(PoisonError::into_inner).redeem(&given.code) {
        let message = "That code is wrong, used or too old. Run \"crossfoot pair\" for a new one.";
        return Err(refuse(ProblemCode::Unauthorized, message));
    }
    Ok(([(header::CACHE_CONTROL, "no-store")], Json(json!({"token": access.token}))))
}
