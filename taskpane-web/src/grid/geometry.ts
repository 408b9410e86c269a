import type { Rect } from "../cells/address";

export const ROW_HEIGHT = 24;
export const HEADER_HEIGHT = 24;
export const GUTTER_WIDTH = 52;
const DEFAULT_WIDTH = 88;
const CHARACTER_WIDTH = 7;
const CHECK_BOX_WIDTH = 16;
const MOST_CHARACTERS = 80;

/** Where each column starts, in pixels from the first; one entry more than there are columns. */
export function columnEdges(count: number, characters: readonly number[]): number[] {
  const edges = [0];
  for (let column = 0, x = 0; column < count; column++) {
    const width = characters[column];
    // Wider than in Excel, for the check box. Hidden columns are shown, as faults hide there too.
    x += width
      ? Math.round(Math.min(width, MOST_CHARACTERS) * CHARACTER_WIDTH + CHECK_BOX_WIDTH)
      : DEFAULT_WIDTH;
    edges.push(x);
  }
  return edges;
}

export interface Box {
  left: number;
  top: number;
  width: number;
  height: number;
}

/** The pixels that `rect` covers, cut off where the grid ends. */
export function boxOf(rect: Rect, edges: readonly number[], rows: number): Box {
  const edge = (column: number) => edges[Math.min(column, edges.length - 1)] ?? 0;
  return {
    left: GUTTER_WIDTH + edge(rect.left),
    top: HEADER_HEIGHT + rect.top * ROW_HEIGHT,
    width: edge(rect.right + 1) - edge(rect.left),
    height: (Math.min(rect.bottom + 1, rows) - rect.top) * ROW_HEIGHT,
  };
}

/** Brings `box` into view: by as little as it takes if it is near, and to the middle if not. */
export function reveal(scroller: HTMLElement | null, box: Box): void {
  if (!scroller) return;
  const along = (offset: number, view: number, header: number, start: number, length: number) => {
    const least = Math.min(Math.max(offset, start + length - view), start - header);
    const isNear = Math.abs(least - offset) <= 2 * length;
    return isNear ? least : Math.min(start + (length - view - header) / 2, start - header);
  };
  scroller.scrollTo(
    along(scroller.scrollLeft, scroller.clientWidth, GUTTER_WIDTH, box.left, box.width),
    along(scroller.scrollTop, scroller.clientHeight, HEADER_HEIGHT, box.top, box.height),
  );
}
