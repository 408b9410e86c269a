import type { KeyboardEvent } from "react";
import type { Point } from "../cells/address";

const PAGE = 25;

/** Where a key moves from `from` in a sheet whose last used cell is `end`, if it moves at all. */
export function destination(event: KeyboardEvent, from: Point, end: Point): Point | undefined {
  const far = event.ctrlKey || event.metaKey;
  const { row, column } = from;
  const moves: Record<string, Point> = {
    ArrowUp: { row: far ? 0 : row - 1, column },
    ArrowDown: { row: far ? end.row : row + 1, column },
    ArrowLeft: { row, column: far ? 0 : column - 1 },
    ArrowRight: { row, column: far ? end.column : column + 1 },
    PageUp: { row: row - PAGE, column },
    PageDown: { row: row + PAGE, column },
    Home: { row: far ? 0 : row, column: 0 },
    End: { row: far ? end.row : row, column: end.column },
  };
  return moves[event.key];
}

type KeyPress = Pick<KeyboardEvent, "key" | "ctrlKey" | "altKey" | "metaKey">;

/**
 * The text that an edit starts with when this key begins one. An `entry` that is not known yet
 * cannot be amended: an edit that started blank would erase the cell.
 */
export function editStart(event: KeyPress, entry: string | undefined): string | undefined {
  if (event.key === "F2" || event.key === "Enter") return entry;
  if (event.key === "Backspace") return "";
  const shortcut = (event.ctrlKey && !event.altKey) || event.metaKey;
  return event.key.length === 1 && !shortcut ? event.key : undefined;
}
