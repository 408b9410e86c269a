//! Questions about cells. None of them changes a session.

use axum::Json;
use axum::extract::{Path, Query, State};
use crossfoot_session::commands::{cells, explain, mark, steps};
use crossfoot_session::wire::{
    Area, Assurance, At, CaseList, CellDetails, Explanation, Grid, OpaqueList, Readings,
    SuspectList, Typed,
};
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;

use super::{Id, Page};
use crate::http::{Answer, Api};

pub fn routes() -> OpenApiRouter<Api> {
    OpenApiRouter::new()
        .routes(routes!(get_cell))
        .routes(routes!(explain_cell))
        .routes(routes!(get_grid))
        .routes(routes!(read_expectation))
        .routes(routes!(list_cases))
        .routes(routes!(list_assurance))
        .routes(routes!(list_suspects))
        .routes(routes!(list_opaque))
}

/// Says all that is known about one cell.
#[utoipa::path(
    get, path = "/sessions/{id}/cell", params(Id, At),
    responses((status = 200, description = "Success", body = CellDetails))
)]
async fn get_cell(
    State(api): State<Api>,
    Path(Id { id }): Path<Id>,
    Query(at): Query<At>,
) -> Answer<Json<CellDetails>> {
    api.read(id, move |session| cells::details(session, &at)).await.map(Json)
}

/// Steps through a formula, and follows a wrong value back to where it arises.
#[utoipa::path(
    get, path = "/sessions/{id}/explanation", params(Id, At),
    responses((status = 200, description = "Success", body = Explanation))
)]
async fn explain_cell(
    State(api): State<Api>,
    Path(Id { id }): Path<Id>,
    Query(at): Query<At>,
) -> Answer<Json<Explanation>> {
    api.read(id, move |session| explain::at(session, &at)).await.map(Json)
}

/// Gives a window of at most 50,000 formatted cells.
#[utoipa::path(
    get, path = "/sessions/{id}/grid", params(Id, Area),
    responses((status = 200, description = "Success", body = Grid))
)]
async fn get_grid(
    State(api): State<Api>,
    Path(Id { id }): Path<Id>,
    Query(window): Query<Area>,
) -> Answer<Json<Grid>> {
    api.read(id, move |session| cells::grid(session, &window)).await.map(Json)
}

/// Reads a typed expectation, such as `1.234,50`, `(300)`, `15%`, `100 to 200` or `> 0`.
#[utoipa::path(
    post, path = "/sessions/{id}/readings", params(Id), request_body = Typed,
    responses((status = 200, description = "Success", body = Readings))
)]
async fn read_expectation(
    State(api): State<Api>,
    Path(Id { id }): Path<Id>,
    Json(request): Json<Typed>,
) -> Answer<Json<Readings>> {
    api.read(id, move |session| mark::readings(session, &request)).await.map(Json)
}

/// Lists the paths that no test has taken.
#[utoipa::path(
    get, path = "/sessions/{id}/cases", params(Id, Page),
    responses((status = 200, description = "Success", body = CaseList))
)]
async fn list_cases(
    State(api): State<Api>,
    Path(Id { id }): Path<Id>,
    Query(page): Query<Page>,
) -> Answer<Json<CaseList>> {
    api.read(id, move |session| Ok(cells::cases(session, page.range()))).await.map(Json)
}

/// Says how much of each headline rests on checked formulas.
#[utoipa::path(
    get, path = "/sessions/{id}/assurance", params(Id),
    responses((status = 200, description = "Success", body = Vec<Assurance>))
)]
async fn list_assurance(
    State(api): State<Api>,
    Path(Id { id }): Path<Id>,
) -> Answer<Json<Vec<Assurance>>> {
    api.read(id, move |session| Ok(steps::assurance(session))).await.map(Json)
}

/// Lists the cells that may be at fault.
#[utoipa::path(
    get, path = "/sessions/{id}/suspects", params(Id, Page),
    responses((status = 200, description = "Success", body = SuspectList))
)]
async fn list_suspects(
    State(api): State<Api>,
    Path(Id { id }): Path<Id>,
    Query(page): Query<Page>,
) -> Answer<Json<SuspectList>> {
    api.read(id, move |session| Ok(cells::suspects(session, page.range()))).await.map(Json)
}

/// Lists the formulas that Crossfoot cannot compute.
#[utoipa::path(
    get, path = "/sessions/{id}/opaque", params(Id, Page),
    responses((status = 200, description = "Success", body = OpaqueList))
)]
async fn list_opaque(
    State(api): State<Api>,
    Path(Id { id }): Path<Id>,
    Query(page): Query<Page>,
) -> Answer<Json<OpaqueList>> {
    api.read(id, move |session| Ok(cells::opaque(session, page.range()))).await.map(Json)
}
