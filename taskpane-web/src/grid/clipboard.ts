// Copy and paste. Other programs get values; a paste of our own copy keeps formulas and formats.

import { height, LAST_COLUMN, LAST_ROW, width, type Area, type Rect } from "../cells/address";
import { selectionOf } from "../host/host";
import type { Control } from "./control";
import { inserted } from "./edit";
import type { Outcome } from "./input-queue";

/** A field in quotes, which may hold tabs and line breaks, or else all up to the next of those. */
const FIELD = /"((?:[^"]|"")*)"(?=[\t\n]|$)|[^\t\n]*/y;

const withUnixBreaks = (text: string) => text.replace(/\r\n?/g, "\n");

/** Reads what Excel puts on the clipboard. It quotes only a field with a tab or a line break. */
export function rowsOf(clipboard: string): string[][] {
  const text = withUnixBreaks(clipboard).replace(/\n$/, "");
  const rows: string[][] = [[]];
  for (let at = 0; at <= text.length; at++) {
    FIELD.lastIndex = at;
    const [whole = "", quoted] = FIELD.exec(text) ?? [];
    rows
      .at(-1)
      ?.push(quoted !== undefined && /[\t\n"]/.test(quoted) ? quoted.replaceAll('""', '"') : whole);
    at += whole.length;
    if (text[at] === "\n") rows.push([]);
  }
  return rows;
}

/** A block is repeated where it fits the selection a whole number of times, and else pasted once. */
export function pasteArea<T extends Rect>(selected: T, rows: number, columns: number): T {
  const length = (room: number, own: number) => (room % own === 0 ? room : own);
  const fits = [height(selected) % rows, width(selected) % columns].every(
    (rest, axis) => rest === 0 || [height(selected), width(selected)][axis] === 1,
  );
  const [down, across] = fits
    ? [length(height(selected), rows), length(width(selected), columns)]
    : [rows, columns];
  // Whoever selects a whole column for a short list wants it there once.
  const bottom = selected.top + (down > LAST_ROW ? rows : down) - 1;
  const right = selected.left + (across > LAST_COLUMN ? columns : across) - 1;
  return { ...selected, bottom, right };
}

export function copy(control: Control): Outcome {
  const { area, pane } = control;
  return pane.messages.reporting(async () => {
    if (control.selection.areas.length > 1) throw new Error("Select one block of cells to copy.");
    const clip = pane.review.inTurn(() => pane.api.clip(area));
    const part = (type: string, key: "text" | "html") =>
      clip.then((it) => new Blob([it[key]], { type }));
    // Safari lets a page write only at once, so the clipboard is given promises.
    const parts = {
      "text/plain": part("text/plain", "text"),
      "text/html": part("text/html", "html"),
    };
    const written = navigator.clipboard.write([new ClipboardItem(parts)]);
    const [{ text }] = await Promise.all([clip, written, ...Object.values(parts)]);
    control.setCopied({ area, text });
  });
}

/** Takes the clipboard's text at the moment of the paste, and pastes it in its turn. */
export function paste(control: Control, text: string, valuesOnly: boolean): void {
  const copiedBefore = control.state.copied;
  control.queue.run(() => {
    const { copied, edit } = control.state;
    // A copy that was still under way had not reached the clipboard.
    const isOurs =
      copied !== copiedBefore || withUnixBreaks(copied?.text ?? "") === withUnixBreaks(text);
    if (!edit) return pasteBlock(control, isOurs && copied ? copied.area : text, valuesOnly);
    control.setEdit(inserted(edit, text));
    return undefined;
  });
}

function pasteBlock(control: Control, from: Area | string, valuesOnly: boolean): Outcome {
  if (from === "") return undefined;
  const rows = typeof from === "string" ? rowsOf(from) : [];
  const to =
    typeof from === "string"
      ? pasteArea(
          control.area,
          rows.length,
          rows.reduce((most, row) => Math.max(most, row.length), 0),
        )
      : pasteArea(control.area, height(from), width(from));
  const { api, messages } = control.pane;
  if (to.bottom > LAST_ROW || to.right > LAST_COLUMN) {
    messages.tell({
      tone: "error",
      sentence: "Nothing was pasted, since it would not fit on the sheet there.",
    });
    return Promise.resolve(false);
  }
  const request = api.editBlock(
    typeof from === "string"
      ? { kind: "paste", rows, to }
      : { kind: "copy", from, to, values_only: valuesOnly },
  );
  return control.change(request).then((taken) => {
    if (taken) control.host.choose(selectionOf(to), {});
    return taken;
  });
}
