// The widths that the user has given columns. They are kept in this browser, and are no change to
// the workbook.

import { createStore } from "zustand";
import { keep, recall } from "../api/memory";
import type { LinesEdit } from "../api/types";

/** Pixels by column. */
export type Widths = Partial<Record<number, number>>;
type BySheet = Partial<Record<string, Widths>>;

const NARROWEST = 24;
const WIDEST = 1200;

/** Its number rises with each change. */
export const widthChanges = createStore(() => 0);

/** Where storage is blocked, they last as long as the page. */
const known = new Map<string, BySheet>();

function allOf(review: string): BySheet {
  const all = known.get(review) ?? (JSON.parse(recall(`widths.${review}`) ?? "{}") as BySheet);
  known.set(review, all);
  return all;
}

const NONE: Widths = {};

export function widthsOf(review: string, sheet: string): Widths {
  return allOf(review)[sheet] ?? NONE;
}

function store(review: string, sheet: string, widths: Widths): void {
  known.set(review, { ...allOf(review), [sheet]: widths });
  keep(`widths.${review}`, JSON.stringify(known.get(review)));
  widthChanges.setState((count) => count + 1);
}

export function setWidth(review: string, sheet: string, column: number, pixels: number): void {
  const width = Math.round(Math.max(NARROWEST, Math.min(pixels, WIDEST)));
  store(review, sheet, { ...widthsOf(review, sheet), [column]: width });
}

export function shiftWidths(review: string, { sheet, along, kind, first, count }: LinesEdit): void {
  if (along === "rows") return;
  const moved: Widths = {};
  for (const [key, width] of Object.entries(widthsOf(review, sheet))) {
    const column = Number(key);
    const now = column < first ? column : column + (kind === "insert" ? count : -count);
    if (column < first || now >= first) moved[now] = width;
  }
  store(review, sheet, moved);
}

export function forgetWidths(review: string): void {
  keep(`widths.${review}`, null);
}
