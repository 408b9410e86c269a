// What keys, the menu and the fill handle do to the selected cells.

import type { LinesEdit } from "../api/types";
import { corner, height, width, type Area } from "../cells/address";
import { cut } from "../cells/rectangles";
import type { Control } from "./control";
import type { Outcome } from "./input-queue";
import { shiftWidths } from "./widths";

export function clear(control: Control): Outcome {
  return control.change(
    control.pane.api.editBlock({ kind: "clear", areas: control.selection.areas }),
  );
}

/** Ctrl+D and Ctrl+R copy the first line of the selection, or into a single line the one before. */
export function fillFromFirst(control: Control, along: LinesEdit["along"]): Outcome {
  const { area } = control;
  const [first, last] =
    along === "rows" ? (["top", "bottom"] as const) : (["left", "right"] as const);
  const start = area[first] === area[last] ? area[first] - 1 : area[first];
  if (start < 0) return undefined;
  const to = { ...area, [first]: start };
  const from = { ...to, [last]: start };
  return control.change(control.pane.api.editBlock({ kind: "fill", from, to, series: false }));
}

/** The fill handle carries a series on. */
export async function fill(control: Control, to: Area): Promise<boolean> {
  const request = control.pane.api.editBlock({
    kind: "fill",
    from: control.area,
    to,
    series: true,
  });
  const taken = await control.change(request);
  if (taken) control.widen(to);
  return taken;
}

/** A double click on the handle fills the empty cells below, as far as the block beside them goes. */
export async function fillDown(control: Control): Promise<boolean> {
  const { area, pane } = control;
  let bottom = area.bottom;
  const asked = await control.ask(async () => {
    const { block } = await pane.api.surroundings({ sheet: area.sheet, ...corner(area) });
    const below = { ...area, top: area.bottom + 1, bottom: block.bottom };
    // Only the first filled cell matters, and a window has its limit.
    for (const band of below.top <= below.bottom ? cut(below, 50_000) : []) {
      const { cells } = await pane.api.grid({ ...band, sheet: area.sheet });
      bottom = cells.reduce((last, { row }) => Math.min(last, row - 1), band.bottom);
      if (cells.length > 0) return;
    }
  });
  return asked && bottom > area.bottom ? fill(control, { ...area, bottom }) : asked;
}

export async function editLines(
  control: Control,
  kind: LinesEdit["kind"],
  along: LinesEdit["along"],
): Promise<boolean> {
  const { area, pane } = control;
  if (control.selection.areas.length > 1) {
    pane.messages.tell({ tone: "error", sentence: `Select one block of ${along} at a time.` });
    return false;
  }
  const [first, count] = along === "rows" ? [area.top, height(area)] : [area.left, width(area)];
  const edit = { kind, along, sheet: area.sheet, first, count };
  const taken = await control.change(pane.api.editLines(edit));
  if (!taken) return false;
  control.setCopied(undefined);
  shiftWidths(pane.api.id, edit);
  return true;
}

export function retrace(control: Control, way: "undo" | "redo"): Outcome {
  const { api, review } = control.pane;
  if (!review.state.session.summary[way]) return undefined;
  control.setCopied(undefined);
  return review.change(api[way](), "inputs");
}
