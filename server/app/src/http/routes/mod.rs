//! The routes under `/api/v1` and their OpenAPI description.

mod audit;
mod cells;
mod comparison;
mod grid;
mod jobs;
mod marks;
mod overview;
mod review;
mod rules;
mod sessions;
mod versions;

use axum::http::header;
use axum::response::{IntoResponse, Response};
use serde::Deserialize;
use utoipa::openapi::security::{Http, HttpAuthScheme, SecurityRequirement, SecurityScheme};
use utoipa::openapi::{self, Content, Ref, ResponseBuilder};
use utoipa::{IntoParams, OpenApi, ToSchema};
use utoipa_axum::router::OpenApiRouter;

use super::Api;

/// The session that a route is about.
#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Path)]
struct Id {
    /// The session's id.
    id: String,
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct Seen {
    /// The revision that the client last saw. If the session has moved on, the answer is `stale`
    /// and nothing changes, so a retried request applies once.
    revision: Option<u64>,
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct Page {
    /// How many entries to skip.
    offset: Option<usize>,
    /// How many entries to give; 100 by default.
    limit: Option<usize>,
}

impl Page {
    fn range(&self) -> std::ops::Range<usize> {
        let start = self.offset.unwrap_or(0);
        start..start.saturating_add(self.limit.unwrap_or(100))
    }
}

/// The bytes of a file.
#[derive(ToSchema)]
#[schema(value_type = String, format = Binary)]
struct File(#[expect(dead_code, reason = "only describes a body")] Vec<u8>);

fn workbook_file(bytes: Vec<u8>) -> Response {
    ([(header::CONTENT_TYPE, "application/octet-stream")], bytes).into_response()
}

fn tests_file(text: String) -> Response {
    ([(header::CONTENT_TYPE, "application/json")], text).into_response()
}

#[derive(OpenApi)]
#[openapi(
    info(
        title = "Crossfoot",
        version = "1",
        description = "Tests and debugs Excel workbooks. Send a session's changes one at a time, \
                       each with the revision of the answer before it."
    ),
    components(schemas(crossfoot_session::wire::Problem))
)]
struct Description;

pub fn api() -> (axum::Router<Api>, openapi::OpenApi) {
    let routes = sessions::routes()
        .merge(cells::routes())
        .merge(grid::routes())
        .merge(marks::routes())
        .merge(overview::routes())
        .merge(audit::routes())
        .merge(rules::routes())
        .merge(review::routes())
        .merge(comparison::routes())
        .merge(versions::routes())
        .merge(jobs::routes());
    let (router, mut description) = OpenApiRouter::with_openapi(Description::openapi())
        .nest("/api/v1", routes)
        .split_for_parts();
    describe_what_all_share(&mut description);
    (router, description)
}

/// Every route takes the token and may answer with a `Problem`.
fn describe_what_all_share(description: &mut openapi::OpenApi) {
    let bearer = SecurityScheme::Http(Http::new(HttpAuthScheme::Bearer));
    description.components.get_or_insert_default().add_security_scheme("token", bearer);
    description.security = Some(vec![SecurityRequirement::new("token", [""; 0])]);
    let problem = ResponseBuilder::new()
        .description("What went wrong")
        .content("application/json", Content::new(Some(Ref::from_schema_name("Problem"))))
        .build();
    for path in description.paths.paths.values_mut() {
        let methods =
            [&mut path.get, &mut path.post, &mut path.put, &mut path.patch, &mut path.delete];
        for operation in methods.into_iter().flatten() {
            operation.tags = None;
            operation.responses.responses.insert("default".into(), problem.clone().into());
        }
    }
}
