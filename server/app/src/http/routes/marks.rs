//! What the user tells a session: marks, tests, waivers, ranges, trials and verdicts on fixes.

use axum::Json;
use axum::body::Bytes;
use axum::extract::{Path, Query, State};
use axum::response::Response;
use crossfoot_session::commands::{
    accept, against, import, limit, mark, tests, transfer, trial, waive,
};
use crossfoot_session::wire::{
    AcceptRequest, Conflict, MarkRequest, ProblemCode, RangeRequest, RejectRequest, TestChange,
    TestList, TrialRequest, Update, WaiverRequest,
};
use serde::Deserialize;
use utoipa::IntoParams;
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;

use super::{File, Id, Page, Seen, tests_file};
use crate::http::{Answer, Api, refuse};

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Path)]
struct TestId {
    /// The session's id.
    id: String,
    /// The test's id.
    test: u64,
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct ListName {
    /// What to call the list, such as its file's name.
    name: String,
}

pub fn routes() -> OpenApiRouter<Api> {
    OpenApiRouter::new()
        .routes(routes!(mark))
        .routes(routes!(compare_with_figures))
        .routes(routes!(undo))
        .routes(routes!(list_tests))
        .routes(routes!(change_test, delete_test))
        .routes(routes!(export_tests, import_tests))
        .routes(routes!(list_conflicts))
        .routes(routes!(waive))
        .routes(routes!(set_range))
        .routes(routes!(start_trial, keep_trial))
        .routes(routes!(restore_trial))
        .routes(routes!(accept_fix))
        .routes(routes!(reject_fix))
        .routes(routes!(restore_fix))
}

/// Marks cells right or wrong, or clears their marks.
#[utoipa::path(
    post, path = "/sessions/{id}/marks", params(Id, Seen), request_body = MarkRequest,
    responses((status = 200, description = "What changed", body = Update))
)]
async fn mark(
    State(api): State<Api>,
    Path(Id { id }): Path<Id>,
    Query(Seen { revision }): Query<Seen>,
    Json(request): Json<MarkRequest>,
) -> Answer<Json<Update>> {
    api.change(id, revision, move |session| mark::mark(session, &request)).await
}

/// Marks cells by a list of right figures: a CSV file, cells pasted as text, or a workbook.
#[utoipa::path(
    post, path = "/sessions/{id}/figures", params(Id, Seen, ListName),
    request_body(content = File, content_type = "application/octet-stream"),
    responses((status = 200, description = "What changed", body = Update))
)]
async fn compare_with_figures(
    State(api): State<Api>,
    Path(Id { id }): Path<Id>,
    Query(Seen { revision }): Query<Seen>,
    Query(ListName { name }): Query<ListName>,
    bytes: Bytes,
) -> Answer<Json<Update>> {
    let list = against::FigureList { name, bytes: bytes.into() };
    api.change(id, revision, move |session| against::mark(session, &list)).await
}

/// Takes back the action that `summary.undo` names.
#[utoipa::path(
    post, path = "/sessions/{id}/undo", params(Id, Seen),
    responses((status = 200, description = "What changed", body = Update))
)]
async fn undo(
    State(api): State<Api>,
    Path(Id { id }): Path<Id>,
    Query(Seen { revision }): Query<Seen>,
) -> Answer<Json<Update>> {
    api.run(move |hub| hub.undo(&id, revision)).await.map(Json)
}

/// Lists the stored tests with their verdicts.
#[utoipa::path(
    get, path = "/sessions/{id}/tests", params(Id, Page),
    responses((status = 200, description = "Success", body = TestList))
)]
async fn list_tests(
    State(api): State<Api>,
    Path(Id { id }): Path<Id>,
    Query(page): Query<Page>,
) -> Answer<Json<TestList>> {
    api.read(id, move |session| Ok(tests::list(session, page.range()))).await.map(Json)
}

/// Renames a test, or attaches an orphaned one to a cell.
#[utoipa::path(
    patch, path = "/sessions/{id}/tests/{test}", params(TestId, Seen), request_body = TestChange,
    responses((status = 200, description = "What changed", body = Update))
)]
async fn change_test(
    State(api): State<Api>,
    Path(TestId { id, test }): Path<TestId>,
    Query(Seen { revision }): Query<Seen>,
    Json(request): Json<TestChange>,
) -> Answer<Json<Update>> {
    api.change(id, revision, move |session| tests::change(session, test, request)).await
}

/// Deletes a test.
#[utoipa::path(
    delete, path = "/sessions/{id}/tests/{test}", params(TestId, Seen),
    responses((status = 200, description = "What changed", body = Update))
)]
async fn delete_test(
    State(api): State<Api>,
    Path(TestId { id, test }): Path<TestId>,
    Query(Seen { revision }): Query<Seen>,
) -> Answer<Json<Update>> {
    api.change(id, revision, move |session| tests::delete(session, test)).await
}

/// Downloads the tests file, which the command line reads.
#[utoipa::path(
    get, path = "/sessions/{id}/tests-file", params(Id),
    responses((status = 200, description = "The file", body = Object))
)]
async fn export_tests(State(api): State<Api>, Path(Id { id }): Path<Id>) -> Answer<Response> {
    api.read(id, transfer::export).await.map(tests_file)
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct Answers {
    /// For each conflict in order, `mine` or `theirs`, with commas between. Without it, the session's own stay.
    keep: Option<String>,
}

/// Lists what importing this tests file would have to ask. Nothing is changed.
#[utoipa::path(
    post,
    path = "/sessions/{id}/tests-file/conflicts",
    params(Id),
    request_body(content = File, content_type = "application/octet-stream"),
    responses((status = 200, description = "Success", body = Vec<Conflict>))
)]
async fn list_conflicts(
    State(api): State<Api>,
    Path(Id { id }): Path<Id>,
    bytes: Bytes,
) -> Answer<Json<Vec<Conflict>>> {
    api.read(id, move |session| import::conflicts(session, &bytes)).await.map(Json)
}

/// Merges a tests file into the session: what it has added, changed or withdrawn is so here too.
#[utoipa::path(
    post,
    path = "/sessions/{id}/tests-file",
    params(Id, Seen, Answers),
    request_body(content = File, content_type = "application/octet-stream"),
    responses((status = 200, description = "What changed", body = Update))
)]
async fn import_tests(
    State(api): State<Api>,
    Path(Id { id }): Path<Id>,
    Query(Seen { revision }): Query<Seen>,
    Query(Answers { keep }): Query<Answers>,
    bytes: Bytes,
) -> Answer<Json<Update>> {
    let answer = |word: &str| match word {
        "mine" | "theirs" => Ok(word == "theirs"),
        _ => Err(refuse(ProblemCode::Invalid, "Answer each conflict with mine or theirs.")),
    };
    let answers =
        keep.map(|keep| keep.split(',').map(answer).collect::<Result<Vec<_>, _>>()).transpose()?;
    api.change(id, revision, move |session| import::add(session, &bytes, answers.as_deref())).await
}

/// Waives an untested path, or withdraws a waiver.
#[utoipa::path(
    post, path = "/sessions/{id}/waivers", params(Id, Seen), request_body = WaiverRequest,
    responses((status = 200, description = "What changed", body = Update))
)]
async fn waive(
    State(api): State<Api>,
    Path(Id { id }): Path<Id>,
    Query(Seen { revision }): Query<Seen>,
    Json(request): Json<WaiverRequest>,
) -> Answer<Json<Update>> {
    api.change(id, revision, move |session| waive::waive(session, request)).await
}

/// Limits or locks inputs for generated tests.
#[utoipa::path(
    post, path = "/sessions/{id}/ranges", params(Id, Seen), request_body = RangeRequest,
    responses((status = 200, description = "What changed", body = Update))
)]
async fn set_range(
    State(api): State<Api>,
    Path(Id { id }): Path<Id>,
    Query(Seen { revision }): Query<Seen>,
    Json(request): Json<RangeRequest>,
) -> Answer<Json<Update>> {
    api.change(id, revision, move |session| limit::limit(session, &request)).await
}

/// Puts inputs on the sheet, after recording the ones that are there.
#[utoipa::path(
    post, path = "/sessions/{id}/trial", params(Id, Seen), request_body = TrialRequest,
    responses((status = 200, description = "What changed", body = Update))
)]
async fn start_trial(
    State(api): State<Api>,
    Path(Id { id }): Path<Id>,
    Query(Seen { revision }): Query<Seen>,
    Json(request): Json<TrialRequest>,
) -> Answer<Json<Update>> {
    api.change(id, revision, move |session| trial::start(session, &request)).await
}

/// Keeps the trial inputs, and forgets the recorded ones.
#[utoipa::path(
    delete, path = "/sessions/{id}/trial", params(Id, Seen),
    responses((status = 200, description = "What changed", body = Update))
)]
async fn keep_trial(
    State(api): State<Api>,
    Path(Id { id }): Path<Id>,
    Query(Seen { revision }): Query<Seen>,
) -> Answer<Json<Update>> {
    api.change(id, revision, trial::keep).await
}

/// Puts the recorded inputs back. The record stays until they are seen on the sheet.
#[utoipa::path(
    post, path = "/sessions/{id}/trial/restore", params(Id, Seen),
    responses((status = 200, description = "What changed", body = Update))
)]
async fn restore_trial(
    State(api): State<Api>,
    Path(Id { id }): Path<Id>,
    Query(Seen { revision }): Query<Seen>,
) -> Answer<Json<Update>> {
    api.change(id, revision, trial::restore).await
}

/// Applies a fix, unless one of its cells has changed meanwhile. It can be undone.
#[utoipa::path(
    post, path = "/sessions/{id}/fixes/accept", params(Id, Seen), request_body = AcceptRequest,
    responses((status = 200, description = "What changed", body = Update))
)]
async fn accept_fix(
    State(api): State<Api>,
    Path(Id { id }): Path<Id>,
    Query(Seen { revision }): Query<Seen>,
    Json(request): Json<AcceptRequest>,
) -> Answer<Json<Update>> {
    api.change(id, revision, move |session| accept::accept(session, &request)).await
}

/// Rejects a fix, so that later searches leave it out.
#[utoipa::path(
    post, path = "/sessions/{id}/fixes/reject", params(Id, Seen), request_body = RejectRequest,
    responses((status = 200, description = "What changed", body = Update))
)]
async fn reject_fix(
    State(api): State<Api>,
    Path(Id { id }): Path<Id>,
    Query(Seen { revision }): Query<Seen>,
    Json(request): Json<RejectRequest>,
) -> Answer<Json<Update>> {
    api.change(id, revision, move |session| accept::reject(session, request)).await
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Path)]
struct FixKey {
    id: String,
    /// The `key` of one of a repair job's `rejected` fixes.
    key: String,
}

/// Takes a rejection back.
#[utoipa::path(
    delete, path = "/sessions/{id}/fixes/reject/{key}", params(FixKey, Seen),
    responses((status = 200, description = "What changed", body = Update))
)]
async fn restore_fix(
    State(api): State<Api>,
    Path(FixKey { id, key }): Path<FixKey>,
    Query(Seen { revision }): Query<Seen>,
) -> Answer<Json<Update>> {
    api.change(id, revision, move |session| accept::restore(session, &key)).await
}
