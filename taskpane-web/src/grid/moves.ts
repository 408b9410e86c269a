// Where keys take the selection.

import {
  contains,
  corner,
  height,
  intersection,
  LAST_COLUMN,
  LAST_ROW,
  rectAt,
  spanning,
  width,
  type Point,
  type Rect,
} from "../cells/address";
import type { Selection } from "../host/host";

export function isWholeRows(rect: Rect): boolean {
  return width(rect) > LAST_COLUMN;
}

export function isWholeColumns(rect: Rect): boolean {
  return height(rect) > LAST_ROW;
}

/** The merged cells that `point` is one of, or else just that. */
export function mergeAt(merges: Rect[], point: Point): Rect {
  return merges.find((merge) => contains(merge, point)) ?? rectAt(point);
}

export function hull(a: Rect, b: Rect): Rect {
  return {
    top: Math.min(a.top, b.top),
    left: Math.min(a.left, b.left),
    bottom: Math.max(a.bottom, b.bottom),
    right: Math.max(a.right, b.right),
  };
}

export function withMerges(rect: Rect, merges: Rect[]): Rect {
  return merges.filter((merge) => intersection(merge, rect)).reduce(hull, rect);
}

/** Merged cells count as one, and the sheet's edges stop the move. */
export function stepped(from: Point, by: Point, merges: Rect[]): Point {
  const own = mergeAt(merges, from);
  const along = (at: number, step: number, low: number, high: number, last: number) =>
    Math.max(0, Math.min((step > 0 ? high : step < 0 ? low : at) + step, last));
  return {
    row: along(from.row, by.row, own.top, own.bottom, LAST_ROW),
    column: along(from.column, by.column, own.left, own.right, LAST_COLUMN),
  };
}

/** The point on the edge of `rect` that lies from `from` in the direction `by`. */
export function toEdge(from: Point, by: Point, rect: Rect): Point {
  return {
    row: by.row === 0 ? from.row : by.row > 0 ? rect.bottom : rect.top,
    column: by.column === 0 ? from.column : by.column > 0 ? rect.right : rect.left,
  };
}

/** The corners of the last area: the one that stays while it is extended, and the one that moves. */
export function cornersOf({ areas, active }: Selection): { anchor: Point; far: Point } {
  const { top, left, bottom, right } = areas.at(-1) ?? rectAt(active);
  const [row, farRow] = active.row === bottom ? [bottom, top] : [top, bottom];
  const [column, farColumn] = active.column === right ? [right, left] : [left, right];
  return { anchor: { row, column }, far: { row: farRow, column: farColumn } };
}

export function extended(selection: Selection, far: Point): Selection {
  const { areas, active } = selection;
  const area = { sheet: active.sheet, ...spanning(cornersOf(selection).anchor, far) };
  const inside = contains(area, active) ? active : { ...active, ...corner(area) };
  return { areas: [...areas.slice(0, -1), area], active: inside };
}

/** Enter and Tab go round the cells of a selection, and leave it standing. */
export function cycled({ areas, active }: Selection, by: Point): Selection {
  const index = areas.findIndex((area) => contains(area, active));
  const area = areas[index] ?? rectAt(active);
  const step = by.row + by.column;
  const [down, across] = [active.row - area.top, active.column - area.left];
  const length = by.row === 0 ? width(area) : height(area);
  const place = (by.row === 0 ? down * length + across : across * length + down) + step;
  if (place < 0 || place >= height(area) * width(area)) {
    const next = areas.at((index + step) % areas.length) ?? area;
    const point = step > 0 ? corner(next) : { row: next.bottom, column: next.right };
    return { areas, active: { ...active, ...point } };
  }
  const [line, within] = [Math.floor(place / length), place % length];
  const [row, column] = by.row === 0 ? [line, within] : [within, line];
  return { areas, active: { ...active, row: area.top + row, column: area.left + column } };
}

/** How far dragging the fill handle of `from` to `point` reaches: along rows or along columns. */
export function fillReach(from: Rect, point: Point): Rect {
  const rows = Math.max(from.top - point.row, point.row - from.bottom, 0);
  const columns = Math.max(from.left - point.column, point.column - from.right, 0);
  const end = rows >= columns ? { ...point, column: from.left } : { ...point, row: from.top };
  return hull(from, rectAt(end));
}
