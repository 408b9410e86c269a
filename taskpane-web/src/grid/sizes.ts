// How wide columns and how high rows must be for what is in them.

import { useMemo, useState } from "react";
import { useStore } from "zustand";
import type { GridCell } from "../api/types";
import { height, rectAt } from "../cells/address";
import { ROW_HEIGHT } from "./geometry";
import { mergeAt } from "./moves";
import type { Loaded } from "./use-cells";
import { widthChanges, widthsOf } from "./widths";

// These agree with grid.css.
const FONT_SIZE = 13;
const LINE_HEIGHT = 17;
const PADDING = 11;
const MARK_WIDTH = 16;

const DEFAULT_WIDTH = 88;
const CHARACTER_WIDTH = 7;
const WIDEST = 560;
const MOST_LINES = 16;

let ruler: CanvasRenderingContext2D | null | undefined;
const measured = new Map<string, number>();

function textWidth(text: string, bold: boolean): number {
  // All digits are set in one width.
  const key = Number(bold).toString() + text.replace(/\d/g, "0");
  const known = measured.get(key);
  if (known !== undefined) return known;
  ruler ??= document.createElement("canvas").getContext("2d");
  if (!ruler) return text.length * CHARACTER_WIDTH;
  const family = getComputedStyle(document.querySelector(".page") ?? document.body).fontFamily;
  ruler.font = `${bold ? 600 : 400} ${FONT_SIZE}px ${family}`;
  if (measured.size > 20_000) measured.clear();
  const { width } = ruler.measureText(key.slice(1));
  measured.set(key, width);
  return width;
}

const margins = ({ kind }: GridCell) => PADDING + (kind === "formula" ? MARK_WIDTH : 0);

/** The width that shows all of a cell on one line, beside any mark. */
export function neededWidth(cell: GridCell): number {
  return Math.ceil(textWidth(cell.text, cell.bold)) + margins(cell);
}

function lineCount(cell: GridCell, width: number): number {
  const room = Math.max(width - margins(cell), 1);
  let lines = 0;
  for (const paragraph of cell.text.slice(0, 2000).split("\n")) {
    let used = 0;
    lines++;
    for (const word of paragraph.split(/(?<=[ -])/)) {
      const own = textWidth(word.trimEnd(), cell.bold);
      if (used > 0 && used + own > room) [lines, used] = [lines + 1, 0];
      // A word that is longer than a line is broken.
      const broken = Math.max(Math.ceil(own / room) - 1, 0);
      lines += broken;
      used += textWidth(word, cell.bold) - broken * room;
    }
  }
  return Math.min(lines, MOST_LINES);
}

/** A column is as wide as in the file, or as the widest number seen in it, or as the user made it. */
export function useSizes(review: string, sheet: string, loaded: Loaded | undefined) {
  useStore(widthChanges);
  const chosen = widthsOf(review, sheet);
  const [fitted, setFitted] = useState({
    loaded: undefined as Loaded | undefined,
    widths: new Map<number, number>(),
  });
  if (loaded && loaded !== fitted.loaded) {
    // Scrolling never narrows a column, but a change may have moved them all.
    const isSameShape = loaded.widths.join() === fitted.loaded?.widths.join();
    const widths = new Map(isSameShape ? fitted.widths : []);
    for (const cell of loaded.cells.values()) {
      if (typeof cell.value === "string") continue;
      const { left, right } = mergeAt(loaded.merges, cell);
      if (left === right) widths.set(left, Math.max(widths.get(left) ?? 0, neededWidth(cell)));
    }
    setFitted({ loaded, widths });
  }

  return useMemo(() => {
    const width = (column: number) => {
      // Wider than in Excel, for the mark. Hidden columns are shown, as faults hide there too.
      const characters = fitted.loaded?.widths[column];
      const own = characters
        ? Math.round(characters * CHARACTER_WIDTH + MARK_WIDTH)
        : DEFAULT_WIDTH;
      return chosen[column] ?? Math.min(Math.max(own, fitted.widths.get(column) ?? 0), WIDEST);
    };
    const heights = new Map<number, number>();
    for (const cell of fitted.loaded?.cells.values() ?? []) {
      if (!cell.wraps || typeof cell.value !== "string") continue;
      const merge = fitted.loaded ? mergeAt(fitted.loaded.merges, cell) : rectAt(cell);
      let room = 0;
      for (let column = merge.left; column <= merge.right; column++) room += width(column);
      const all = ROW_HEIGHT + (lineCount(cell, room) - 1) * LINE_HEIGHT;
      const needed = all - (height(merge) - 1) * ROW_HEIGHT;
      heights.set(merge.bottom, Math.max(heights.get(merge.bottom) ?? ROW_HEIGHT, needed));
    }
    return { width, height: (row: number) => heights.get(row) ?? ROW_HEIGHT };
  }, [chosen, fitted]);
}

/** The width that shows every loaded cell of a column, unless it wraps or is merged. */
export function fittingWidth(loaded: Loaded | undefined, column: number): number {
  const own = [...(loaded?.cells.values() ?? [])].filter((cell) => {
    const { left, right } = mergeAt(loaded?.merges ?? [], cell);
    return left === column && right === column && !cell.wraps;
  });
  return own.length === 0 ? DEFAULT_WIDTH : Math.min(Math.max(...own.map(neededWidth)), WIDEST);
}
