//! Long work, which runs beside the session and leaves it free for marks.

use axum::Json;
use axum::extract::{Path, Query, State};
use crossfoot_session::wire::{Job, JobRequest};
use serde::Deserialize;
use utoipa::IntoParams;
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;

use super::Id;
use crate::http::{Answer, Api};

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Path)]
struct JobId {
    /// The session's id.
    id: String,
    /// The job's id.
    job: String,
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct After {
    /// Wait until the job's `version` is higher than this, or for half a second, so that a loop
    /// of requests needs no pause of its own.
    after: Option<u64>,
}

pub fn routes() -> OpenApiRouter<Api> {
    OpenApiRouter::new().routes(routes!(start_job)).routes(routes!(get_job, cancel_job))
}

/// Starts a job. Refresh the session when it has ended.
#[utoipa::path(
    post, path = "/sessions/{id}/jobs", params(Id), request_body = JobRequest,
    responses((status = 200, description = "The job", body = Job))
)]
async fn start_job(
    State(api): State<Api>,
    Path(Id { id }): Path<Id>,
    Json(request): Json<JobRequest>,
) -> Answer<Json<Job>> {
    api.run(move |hub| hub.start_job(&id, &request)).await.map(Json)
}

/// Gives the progress of a job and all that it has found so far.
#[utoipa::path(
    get, path = "/sessions/{id}/jobs/{job}", params(JobId, After),
    responses((status = 200, description = "The job", body = Job))
)]
async fn get_job(
    State(api): State<Api>,
    Path(JobId { id, job }): Path<JobId>,
    Query(After { after }): Query<After>,
) -> Answer<Json<Job>> {
    api.run(move |hub| hub.job(&id, &job, after)).await.map(Json)
}

/// Cancels a job.
#[utoipa::path(
    delete, path = "/sessions/{id}/jobs/{job}", params(JobId),
    responses((status = 200, description = "The job", body = Job))
)]
async fn cancel_job(
    State(api): State<Api>,
    Path(JobId { id, job }): Path<JobId>,
) -> Answer<Json<Job>> {
    api.run(move |hub| hub.cancel_job(&id, &job)).await.map(Json)
}
