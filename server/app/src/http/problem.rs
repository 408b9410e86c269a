//! Every failure leaves as a `Problem` with the status that belongs to its code.

use axum::Json;
use axum::http::{HeaderValue, StatusCode, header};
use axum::response::{IntoResponse, Response};
use crossfoot_session::Error;
use crossfoot_session::wire::{Problem, ProblemCode};

use crate::files::LARGEST_MB;

pub struct Refusal(Error);

impl From<Error> for Refusal {
    fn from(error: Error) -> Self {
        Self(error)
    }
}

impl IntoResponse for Refusal {
    fn into_response(self) -> Response {
        response(&self.0)
    }
}

pub fn response(error: &Error) -> Response {
    let status = match error.code() {
        ProblemCode::Invalid => StatusCode::BAD_REQUEST,
        ProblemCode::Unauthorized => StatusCode::UNAUTHORIZED,
        ProblemCode::Forbidden => StatusCode::FORBIDDEN,
        ProblemCode::NotFound => StatusCode::NOT_FOUND,
        ProblemCode::Stale | ProblemCode::CellChanged => StatusCode::CONFLICT,
        ProblemCode::TooLarge => StatusCode::PAYLOAD_TOO_LARGE,
        ProblemCode::Unreadable => StatusCode::UNPROCESSABLE_ENTITY,
        ProblemCode::Busy => StatusCode::TOO_MANY_REQUESTS,
        ProblemCode::Storage | ProblemCode::Internal => StatusCode::INTERNAL_SERVER_ERROR,
    };
    let problem = Problem { code: error.code(), message: error.to_string() };
    let mut response = (status, Json(problem)).into_response();
    if status == StatusCode::UNAUTHORIZED {
        response.headers_mut().insert(header::WWW_AUTHENTICATE, HeaderValue::from_static("Bearer"));
    }
    response
}

pub fn too_large() -> Error {
    Error::new(ProblemCode::TooLarge, format!("The request is over the limit of {LARGEST_MB} MB."))
}

/// Rewrites the plain text with which axum turns away a malformed request.
pub async fn from_rejection(answer: Response) -> Response {
    let status = answer.status();
    let is_json =
        answer.headers().get(header::CONTENT_TYPE).is_some_and(|t| t == "application/json");
    if !status.is_client_error() || is_json {
        return answer;
    }
    let text = axum::body::to_bytes(answer.into_body(), 1 << 16).await.unwrap_or_default();
    match status {
        StatusCode::PAYLOAD_TOO_LARGE => response(&too_large()),
        StatusCode::METHOD_NOT_ALLOWED => {
            let error = Error::new(ProblemCode::Invalid, "This route does not take that method.");
            (status, response(&error)).into_response()
        }
        _ => response(&Error::new(ProblemCode::Invalid, String::from_utf8_lossy(&text))),
    }
}
