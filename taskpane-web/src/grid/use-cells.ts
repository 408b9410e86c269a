import { useState } from "react";
import type { GridCell } from "../api/types";
import {
  contains,
  intersection,
  LAST_COLUMN,
  LAST_ROW,
  pointKey,
  points,
  type Area,
  type Point,
  type Rect,
} from "../cells/address";
import type { Paint, Tint } from "../host/host";
import { useAnswer } from "../state/hooks";

const ROW_STEP = 60;
const COLUMN_STEP = 20;
/** No view holds more frozen lines than this. */
const MOST_FROZEN = 60;

/** What the service said of parts of the sheet. A cell of `areas` that is not listed is blank. */
export interface Loaded {
  areas: Area[];
  revision: number;
  cells: Map<number, GridCell>;
  merges: Rect[];
  /** In characters. */
  widths: number[];
  /** The first cell that scrolls. */
  frozen: Point;
}

/** What a cell holds at `revision`, or `undefined` if `loaded` does not tell. */
export function entryAt(loaded: Loaded | undefined, revision: number, point: Point) {
  if (loaded?.revision !== revision || !loaded.areas.some((it) => contains(it, point)))
    return undefined;
  return loaded.cells.get(pointKey(point))?.entry ?? "";
}

/** The lines around those in view. The window moves in steps, so scrolling seldom has to fetch. */
function around(low: number, high: number, step: number, last: number): [number, number] {
  const start = Math.max(0, Math.floor(low / step) - 1) * step;
  return [start, Math.min((Math.floor(high / step) + 2) * step - 1, last)];
}

/** The cells in and around `view`, and the frozen ones beside them. */
export function useCells(sheet: string, view: Rect) {
  const [top, bottom] = around(view.top, view.bottom, ROW_STEP, LAST_ROW);
  const [left, right] = around(view.left, view.right, COLUMN_STEP, LAST_COLUMN);
  const wanted = { sheet, top, left, bottom, right };
  const [area, setArea] = useState(wanted);
  const { data, error, isFetching } = useAnswer(
    ["grid", area],
    async (api, revision): Promise<Loaded> => {
      const main = await api.grid(area);
      const frozen = { row: main.frozen_rows, column: main.frozen_columns };
      const rows = Math.min(frozen.row, area.top, MOST_FROZEN);
      const columns = Math.min(frozen.column, area.left, MOST_FROZEN);
      const [above, before] = [
        { top: 0, bottom: rows - 1 },
        { left: 0, right: columns - 1 },
      ];
      const strips = [above, before, { ...above, ...before }]
        .map((edges) => ({ ...area, ...edges }))
        .filter((strip) => strip.bottom >= 0 && strip.right >= 0);
      const all = [main, ...(await Promise.all(strips.map((strip) => api.grid(strip))))];
      return {
        areas: [area, ...strips],
        revision,
        cells: new Map(
          all.flatMap(({ cells }) => cells.map((cell) => [pointKey(cell), cell] as const)),
        ),
        merges: all.flatMap(({ merges }) => merges),
        widths: main.column_widths,
        frozen,
      };
    },
  );
  // One window at a time, or dragging the scroll bar would queue up hundreds.
  if (!isFetching && JSON.stringify(wanted) !== JSON.stringify(area)) setArea(wanted);
  return { loaded: data, error };
}

/** The shade and the mark of each cell in `views`. */
export function tintsIn(paint: Paint[], sheet: string, views: Rect[]) {
  const shades = new Map<number, Tint>();
  const marks = new Map<number, "right" | "wrong">();
  for (const { tint, area } of paint) {
    const parts = area.sheet === sheet ? views.flatMap((it) => intersection(area, it) ?? []) : [];
    for (const point of parts.flatMap((part) => [...points(part)])) {
      if (tint === "right" || tint === "wrong") marks.set(pointKey(point), tint);
      else shades.set(pointKey(point), tint);
    }
  }
  return { shades, marks };
}
