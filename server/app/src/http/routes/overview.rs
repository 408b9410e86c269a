//! The overview, and the headlines.

use axum::Json;
use axum::extract::{Path, Query, State};
use crossfoot_session::commands::overview;
use crossfoot_session::wire::{Headlines, HeadlinesRequest, Overview, Update};
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;

use super::{Id, Seen};
use crate::http::{Answer, Api};

pub fn routes() -> OpenApiRouter<Api> {
    OpenApiRouter::new()
        .routes(routes!(get_overview))
        .routes(routes!(list_headlines, name_headlines))
}

/// Gives the inputs, the check cells, which sheet feeds which, and what moves each headline.
#[utoipa::path(
    get, path = "/sessions/{id}/overview", params(Id),
    responses((status = 200, description = "Success", body = Overview))
)]
async fn get_overview(State(api): State<Api>, Path(Id { id }): Path<Id>) -> Answer<Json<Overview>> {
    api.read(id, |session| Ok(overview::of(session))).await.map(Json)
}

/// Lists the figures that matter: those that were named, or else those that are proposed.
#[utoipa::path(
    get, path = "/sessions/{id}/headlines", params(Id),
    responses((status = 200, description = "Success", body = Headlines))
)]
async fn list_headlines(
    State(api): State<Api>,
    Path(Id { id }): Path<Id>,
) -> Answer<Json<Headlines>> {
    api.read(id, |session| Ok(overview::list_headlines(session))).await.map(Json)
}

/// Names the figures that matter.
#[utoipa::path(
    put, path = "/sessions/{id}/headlines", params(Id, Seen), request_body = HeadlinesRequest,
    responses((status = 200, description = "What changed", body = Update))
)]
async fn name_headlines(
    State(api): State<Api>,
    Path(Id { id }): Path<Id>,
    Query(Seen { revision }): Query<Seen>,
    Json(request): Json<HeadlinesRequest>,
) -> Answer<Json<Update>> {
    api.change(id, revision, move |session| overview::name_headlines(session, &request)).await
}
