//! A new period, and the sign-off.

use axum::Json;
use axum::body::Bytes;
use axum::extract::{Path, Query, State};
use axum::response::Html;
use crossfoot_session::commands::{period, sign_off};
use crossfoot_session::wire::{
    CarryOverRequest, PeriodReview, Predecessor, Review, ReviewerRequest, SignOffRequest, Update,
};
use serde::Deserialize;
use utoipa::IntoParams;
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;

use super::{File, Id, Seen};
use crate::http::{Answer, Api};

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct NextFile {
    /// The file's name.
    name: String,
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Path)]
struct RecordId {
    /// The session's id.
    id: String,
    /// The record's number.
    number: usize,
}

pub fn routes() -> OpenApiRouter<Api> {
    OpenApiRouter::new()
        .routes(routes!(review_period, close_period))
        .routes(routes!(open_period))
        .routes(routes!(list_predecessors))
        .routes(routes!(carry_over))
        .routes(routes!(download_record))
        .routes(routes!(get_review, sign_off))
        .routes(routes!(set_reviewer))
}

/// Says how tests, rules and invariants fare on the present data, and what has moved.
#[utoipa::path(
    get, path = "/sessions/{id}/period", params(Id),
    responses((status = 200, description = "Success", body = PeriodReview))
)]
async fn review_period(
    State(api): State<Api>,
    Path(Id { id }): Path<Id>,
) -> Answer<Json<PeriodReview>> {
    api.read(id, period::review).await.map(Json)
}

/// Starts a new period, which is compared with the workbook as it stands.
#[utoipa::path(
    post, path = "/sessions/{id}/period", params(Id, Seen),
    responses((status = 200, description = "What changed", body = Update))
)]
async fn close_period(
    State(api): State<Api>,
    Path(Id { id }): Path<Id>,
    Query(Seen { revision }): Query<Seen>,
) -> Answer<Json<Update>> {
    api.change(id, revision, period::start).await
}

/// Starts a new period of an uploaded workbook with its next file. The review comes along.
#[utoipa::path(
    post, path = "/sessions/{id}/period/file", params(Id, Seen, NextFile),
    request_body(content = File, content_type = "application/octet-stream"),
    responses((status = 200, description = "What changed", body = Update))
)]
async fn open_period(
    State(api): State<Api>,
    Path(Id { id }): Path<Id>,
    Query(Seen { revision }): Query<Seen>,
    Query(NextFile { name }): Query<NextFile>,
    bytes: Bytes,
) -> Answer<Json<Update>> {
    api.run(move |hub| hub.open_period(&id, revision, name, bytes.into())).await.map(Json)
}

/// Lists the stored reviews of workbooks with the same formulas, while this one has no review.
#[utoipa::path(
    get, path = "/sessions/{id}/predecessors", params(Id),
    responses((status = 200, description = "Success", body = Vec<Predecessor>))
)]
async fn list_predecessors(
    State(api): State<Api>,
    Path(Id { id }): Path<Id>,
) -> Answer<Json<Vec<Predecessor>>> {
    api.run(move |hub| hub.predecessors(&id)).await.map(Json)
}

/// Carries the review of the period before over to this workbook.
#[utoipa::path(
    post, path = "/sessions/{id}/carry-over", params(Id, Seen), request_body = CarryOverRequest,
    responses((status = 200, description = "What changed", body = Update))
)]
async fn carry_over(
    State(api): State<Api>,
    Path(Id { id }): Path<Id>,
    Query(Seen { revision }): Query<Seen>,
    Json(request): Json<CarryOverRequest>,
) -> Answer<Json<Update>> {
    api.run(move |hub| hub.carry_over(&id, revision, &request)).await.map(Json)
}

/// Downloads the record of a sign-off, which never changes.
#[utoipa::path(
    get, path = "/sessions/{id}/records/{number}", params(RecordId),
    responses((status = 200, description = "The page", body = String, content_type = "text/html"))
)]
async fn download_record(
    State(api): State<Api>,
    Path(RecordId { id, number }): Path<RecordId>,
) -> Answer<Html<String>> {
    api.read(id, move |session| {
        Ok(crossfoot_report::record_html(&sign_off::record(session, number)?))
    })
    .await
    .map(Html)
}

/// Says whether the workbook is signed off, what is open, and what has changed.
#[utoipa::path(
    get, path = "/sessions/{id}/sign-off", params(Id),
    responses((status = 200, description = "Success", body = Review))
)]
async fn get_review(State(api): State<Api>, Path(Id { id }): Path<Id>) -> Answer<Json<Review>> {
    api.read(id, sign_off::review).await.map(Json)
}

/// Signs the workbook off as it stands.
#[utoipa::path(
    post, path = "/sessions/{id}/sign-off", params(Id, Seen), request_body = SignOffRequest,
    responses((status = 200, description = "What changed", body = Update))
)]
async fn sign_off(
    State(api): State<Api>,
    Path(Id { id }): Path<Id>,
    Query(Seen { revision }): Query<Seen>,
    Json(request): Json<SignOffRequest>,
) -> Answer<Json<Update>> {
    api.change(id, revision, move |session| sign_off::sign(session, &request)).await
}

/// Sets the name that marks, waivers, rules and sign-offs carry.
#[utoipa::path(
    put, path = "/sessions/{id}/reviewer", params(Id, Seen), request_body = ReviewerRequest,
    responses((status = 200, description = "What changed", body = Update))
)]
async fn set_reviewer(
    State(api): State<Api>,
    Path(Id { id }): Path<Id>,
    Query(Seen { revision }): Query<Seen>,
    Json(request): Json<ReviewerRequest>,
) -> Answer<Json<Update>> {
    api.change(id, revision, move |session| sign_off::set_reviewer(session, &request)).await
}
