//! What a grid needs of an uploaded workbook, beside windows of cells and single entries.

use axum::Json;
use axum::extract::{Path, Query, State};
use crossfoot_session::commands::{blocks, places};
use crossfoot_session::wire::{
    Area, AreaName, At, BlockEdit, Clip, LinesEdit, Surroundings, Update,
};
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;

use super::{Id, Seen};
use crate::http::{Answer, Api};

pub fn routes() -> OpenApiRouter<Api> {
    OpenApiRouter::new()
        .routes(routes!(edit_block))
        .routes(routes!(edit_lines))
        .routes(routes!(redo))
        .routes(routes!(find_area))
        .routes(routes!(get_surroundings))
        .routes(routes!(get_clip))
}

/// Pastes, copies, fills or clears up to 250,000 cells, as one action.
#[utoipa::path(
    post, path = "/sessions/{id}/blocks", params(Id, Seen), request_body = BlockEdit,
    responses((status = 200, description = "What changed", body = Update))
)]
async fn edit_block(
    State(api): State<Api>,
    Path(Id { id }): Path<Id>,
    Query(Seen { revision }): Query<Seen>,
    Json(request): Json<BlockEdit>,
) -> Answer<Json<Update>> {
    api.change(id, revision, move |session| blocks::edit(session, &request)).await
}

/// Inserts or deletes rows or columns. References and tests follow their cells.
#[utoipa::path(
    post, path = "/sessions/{id}/lines", params(Id, Seen), request_body = LinesEdit,
    responses((status = 200, description = "What changed", body = Update))
)]
async fn edit_lines(
    State(api): State<Api>,
    Path(Id { id }): Path<Id>,
    Query(Seen { revision }): Query<Seen>,
    Json(request): Json<LinesEdit>,
) -> Answer<Json<Update>> {
    api.run(move |hub| hub.edit_lines(&id, revision, &request)).await.map(Json)
}

/// Makes the action that `summary.redo` names again.
#[utoipa::path(
    post, path = "/sessions/{id}/redo", params(Id, Seen),
    responses((status = 200, description = "What changed", body = Update))
)]
async fn redo(
    State(api): State<Api>,
    Path(Id { id }): Path<Id>,
    Query(Seen { revision }): Query<Seen>,
) -> Answer<Json<Update>> {
    api.run(move |hub| hub.redo(&id, revision)).await.map(Json)
}

/// Finds the cells of an address, a defined name or a table.
#[utoipa::path(
    get, path = "/sessions/{id}/area", params(Id, AreaName),
    responses((status = 200, description = "Success", body = Area))
)]
async fn find_area(
    State(api): State<Api>,
    Path(Id { id }): Path<Id>,
    Query(name): Query<AreaName>,
) -> Answer<Json<Area>> {
    api.read(id, move |session| places::named(session, &name)).await.map(Json)
}

/// Says how far the filled cells around one reach.
#[utoipa::path(
    get, path = "/sessions/{id}/surroundings", params(Id, At),
    responses((status = 200, description = "Success", body = Surroundings))
)]
async fn get_surroundings(
    State(api): State<Api>,
    Path(Id { id }): Path<Id>,
    Query(at): Query<At>,
) -> Answer<Json<Surroundings>> {
    api.read(id, move |session| places::surroundings(session, &at)).await.map(Json)
}

/// Gives up to 250,000 cells as other programs take them from the clipboard.
#[utoipa::path(
    get, path = "/sessions/{id}/clip", params(Id, Area),
    responses((status = 200, description = "Success", body = Clip))
)]
async fn get_clip(
    State(api): State<Api>,
    Path(Id { id }): Path<Id>,
    Query(area): Query<Area>,
) -> Answer<Json<Clip>> {
    api.read(id, move |session| places::clip(session, &area)).await.map(Json)
}
