// The text that is being typed into a cell, and what keys and pointing do to it.

import type { At } from "../api/types";
import { rectName, spanning, type Point } from "../cells/address";

export interface Edit {
  cell: At;
  text: string;
  /** What the cell held, if the edit started from that. */
  original?: string;
  /** The ends of the selected text. */
  caret: [number, number];
  /** Rises when the caret was moved by anything but the field itself. */
  placed: number;
  /** Excel's modes: arrow keys leave the cell in `enter`, and move the caret in `edit`. */
  mode: "enter" | "edit";
  /** Which field has the caret. */
  where: "cell" | "bar";
  /** The sheet on show, which is another than the cell's while pointing there. */
  sheet: string;
  /** The reference before the caret, while it follows the pointer or the arrow keys. */
  pointed?: { start: number; anchor: Point; far: Point };
}

export function started(cell: At, text: string, mode: Edit["mode"]): Edit {
  const caret: Edit["caret"] = [text.length, text.length];
  return { cell, text, caret, placed: 0, mode, where: "cell", sheet: cell.sheet };
}

function replaced(edit: Edit, start: number, end: number, piece: string): Edit {
  const text = edit.text.slice(0, start) + piece + edit.text.slice(end);
  const at = start + piece.length;
  return { ...edit, text, caret: [at, at], placed: edit.placed + 1, pointed: undefined };
}

export function inserted(edit: Edit, piece: string): Edit {
  return replaced(edit, ...edit.caret, piece);
}

/** Whether a reference can come next: after `=SUM(` or `=A1+`, and not after `=A1` or `="a,`. */
export function canPoint({ text, caret, pointed }: Edit): boolean {
  const before = text.slice(0, caret[0]);
  const isInText = before.split('"').length % 2 === 0;
  return (
    pointed !== undefined || (/^[=+-]/.test(text) && /[-=+*/^&<>(,:]\s*$/.test(before) && !isInText)
  );
}

export function pointedAt(edit: Edit, anchor: Point, far: Point): Edit {
  const start = edit.pointed?.start ?? edit.caret[0];
  const isPlain = /^[A-Za-z_]{4,}\d*$/.test(edit.sheet);
  const sheet = isPlain ? edit.sheet : `'${edit.sheet.replaceAll("'", "''")}'`;
  const address =
    (edit.sheet === edit.cell.sheet ? "" : `${sheet}!`) + rectName(spanning(anchor, far));
  return { ...replaced(edit, start, edit.caret[1], address), pointed: { start, anchor, far } };
}

const REFERENCE = /(?<![\w.$])\$?[A-Z]{1,3}\$?\d+(:\$?[A-Z]{1,3}\$?\d+)?(?![\w(!])/gi;

/** F4: the reference at the caret goes from A1 to $A$1, A$1, $A1 and back. */
export function withNextAnchors(edit: Edit): Edit {
  const [at] = edit.caret;
  const references = [...edit.text.matchAll(REFERENCE)];
  const found = references.find(({ index, 0: text }) => index <= at && at <= index + text.length);
  if (!found) return edit;
  const [hasColumn, hasRow] = [found[0].startsWith("$"), /^\$?[A-Z]+\$/i.test(found[0])];
  const [column, row] = [!hasColumn, hasColumn === hasRow];
  const anchored = found[0]
    .replaceAll("$", "")
    .replace(/([A-Z]+)(\d+)/gi, (_, letters: string, digits: string) =>
      [column ? "$" : "", letters, row ? "$" : "", digits].join(""),
    );
  return replaced(edit, found.index, found.index + found[0].length, anchored);
}

/** What the field would have made of a key that had to wait. */
export function afterKey(edit: Edit, key: string): Edit {
  const [start, end] = edit.caret;
  const [back, forth] =
    start < end ? [start, end] : [Math.max(start - 1, 0), Math.min(end + 1, edit.text.length)];
  const places: Partial<Record<string, number>> = {
    ArrowLeft: back,
    ArrowRight: forth,
    Home: 0,
    End: edit.text.length,
  };
  const place = places[key];
  if (place !== undefined) return replaced(edit, place, place, "");
  if (key === "Backspace") return replaced(edit, back, end, "");
  if (key === "Delete") return replaced(edit, start, forth, "");
  return key.length === 1 ? inserted(edit, key) : edit;
}
