//! Opening workbooks, and keeping the service's copy in step with them.

use axum::Json;
use axum::body::Bytes;
use axum::extract::{Path, Query, State};
use axum::http::StatusCode;
use axum::response::{Html, Response};
use crossfoot_session::commands::{download, edit, report};
use crossfoot_session::wire::{
    EditsRequest, OpenRequest, PostedWorkbook, Session, SessionChange, SessionEntry, Typed, Update,
};
use serde::Deserialize;
use utoipa::IntoParams;
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;

use super::{File, Id, Seen, workbook_file};
use crate::demo;
use crate::http::{Answer, Api};

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct Upload {
    /// The file's name.
    name: String,
    /// A language tag such as `de-DE`, which decides how typed numbers and dates are read.
    locale: Option<String>,
    /// Start a new session even if this workbook has one.
    fresh: Option<bool>,
}

pub fn routes() -> OpenApiRouter<Api> {
    OpenApiRouter::new()
        .routes(routes!(list_sessions, open_workbook))
        .routes(routes!(upload_workbook))
        .routes(routes!(open_demo))
        .routes(routes!(get_session, change_session, delete_session))
        .routes(routes!(refresh))
        .routes(routes!(replace_workbook))
        .routes(routes!(post_edits))
        .routes(routes!(enter_cell))
        .routes(routes!(download_workbook))
        .routes(routes!(download_report))
}

/// Lists the stored sessions, the latest first.
#[utoipa::path(
    get, path = "/sessions",
    responses((status = 200, description = "Success", body = Vec<SessionEntry>))
)]
async fn list_sessions(State(api): State<Api>) -> Answer<Json<Vec<SessionEntry>>> {
    api.run(|hub| hub.list()).await.map(Json)
}

/// Opens the workbook that Excel shows.
///
/// When the session is known, its tests follow their cells through whatever happened meanwhile.
#[utoipa::path(
    post, path = "/sessions", request_body = OpenRequest,
    responses((status = 200, description = "The session", body = Session))
)]
async fn open_workbook(
    State(api): State<Api>,
    Json(request): Json<OpenRequest>,
) -> Answer<Json<Session>> {
    api.run(|hub| hub.open_posted(request)).await.map(Json)
}

/// Opens a workbook file.
///
/// The same file again resumes its session, with the edits. Another version of a file of that name
/// becomes the next version of the session, and its tests follow their cells.
#[utoipa::path(
    post,
    path = "/uploads",
    params(Upload),
    request_body(content = File, content_type = "application/octet-stream"),
    responses((status = 200, description = "The session", body = Session))
)]
async fn upload_workbook(
    State(api): State<Api>,
    Query(Upload { name, locale, fresh }): Query<Upload>,
    bytes: Bytes,
) -> Answer<Json<Session>> {
    let resume = fresh != Some(true);
    api.run(move |hub| hub.open_file(name, bytes.into(), locale, resume)).await.map(Json)
}

/// Opens a new copy of the demo, a payroll with a fault in it.
#[utoipa::path(
    post, path = "/demo",
    responses((status = 200, description = "The session", body = Session))
)]
async fn open_demo(State(api): State<Api>) -> Answer<Json<Session>> {
    api.run(demo::open).await.map(Json)
}

/// Gives the whole state of a session, to start from or to catch up with.
#[utoipa::path(
    get, path = "/sessions/{id}", params(Id),
    responses((status = 200, description = "The session", body = Session))
)]
async fn get_session(State(api): State<Api>, Path(Id { id }): Path<Id>) -> Answer<Json<Session>> {
    api.run(move |hub| hub.session(&id)).await.map(Json)
}

/// Renames an uploaded workbook or says which language its user types in, and gives the session.
#[utoipa::path(
    patch, path = "/sessions/{id}", params(Id), request_body = SessionChange,
    responses((status = 200, description = "The session", body = Session))
)]
async fn change_session(
    State(api): State<Api>,
    Path(Id { id }): Path<Id>,
    Json(request): Json<SessionChange>,
) -> Answer<Json<Session>> {
    api.run(move |hub| hub.amend(&id, request)).await.map(Json)
}

/// Deletes all that is stored about a workbook.
#[utoipa::path(
    delete, path = "/sessions/{id}", params(Id),
    responses((status = 204, description = "Deleted"))
)]
async fn delete_session(State(api): State<Api>, Path(Id { id }): Path<Id>) -> Answer<StatusCode> {
    api.run(move |hub| hub.delete(&id)).await.map(|()| StatusCode::NO_CONTENT)
}

/// Takes in what finished jobs have learnt: impossible paths and faults caught.
#[utoipa::path(
    post, path = "/sessions/{id}/refresh", params(Id, Seen),
    responses((status = 200, description = "What changed", body = Update))
)]
async fn refresh(
    State(api): State<Api>,
    Path(Id { id }): Path<Id>,
    Query(Seen { revision }): Query<Seen>,
) -> Answer<Json<Update>> {
    api.run(move |hub| hub.refresh(&id, revision)).await.map(Json)
}

/// Replaces the whole workbook after its structure changed in Excel.
///
/// Use it after an insert, a delete or a sort, and when a sheet, name or table changes. Tests
/// follow their cells by content.
#[utoipa::path(
    put, path = "/sessions/{id}/workbook", params(Id, Seen), request_body = PostedWorkbook,
    responses((status = 200, description = "What changed", body = Update))
)]
async fn replace_workbook(
    State(api): State<Api>,
    Path(Id { id }): Path<Id>,
    Query(Seen { revision }): Query<Seen>,
    Json(request): Json<PostedWorkbook>,
) -> Answer<Json<Update>> {
    api.change(id, revision, move |session| edit::post_workbook(session, request)).await
}

/// Reports cells that were edited in Excel. Stored tests are replayed.
#[utoipa::path(
    post, path = "/sessions/{id}/edits", params(Id, Seen), request_body = EditsRequest,
    responses((status = 200, description = "What changed", body = Update))
)]
async fn post_edits(
    State(api): State<Api>,
    Path(Id { id }): Path<Id>,
    Query(Seen { revision }): Query<Seen>,
    Json(request): Json<EditsRequest>,
) -> Answer<Json<Update>> {
    api.change(id, revision, move |session| edit::post_cells(session, request)).await
}

/// Types text into a cell of an uploaded workbook. Stored tests are replayed.
#[utoipa::path(
    post, path = "/sessions/{id}/entries", params(Id, Seen), request_body = Typed,
    responses((status = 200, description = "What changed", body = Update))
)]
async fn enter_cell(
    State(api): State<Api>,
    Path(Id { id }): Path<Id>,
    Query(Seen { revision }): Query<Seen>,
    Json(request): Json<Typed>,
) -> Answer<Json<Update>> {
    api.change(id, revision, move |session| edit::enter(session, &request)).await
}

/// Downloads an uploaded workbook with its edits and fixes.
#[utoipa::path(
    get,
    path = "/sessions/{id}/file",
    params(Id),
    responses((status = 200, description = "The file", body = File, content_type = "application/octet-stream"))
)]
async fn download_workbook(State(api): State<Api>, Path(Id { id }): Path<Id>) -> Answer<Response> {
    api.read(id, download::workbook).await.map(workbook_file)
}

/// Downloads the self-contained HTML report on the review as it stands.
#[utoipa::path(
    get, path = "/sessions/{id}/report", params(Id),
    responses((status = 200, description = "The page", body = String, content_type = "text/html"))
)]
async fn download_report(
    State(api): State<Api>,
    Path(Id { id }): Path<Id>,
) -> Answer<Html<String>> {
    api.read(id, |session| Ok(crossfoot_report::html(&report::of(session)?))).await.map(Html)
}
