import { useLayoutEffect, useRef, useState, type MouseEvent } from "react";
import {
  contains,
  isOneCell,
  LAST_COLUMN,
  LAST_ROW,
  size,
  WHOLE_SHEET,
  type Point,
  type Rect,
} from "../cells/address";
import { fill, fillDown } from "./changes";
import type { Control, Reach } from "./control";
import { pointAt, type Layout } from "./geometry";
import { cornersOf, fillReach } from "./moves";
import { fittingWidth } from "./sizes";
import { setWidth } from "./widths";

/** How often a drag that has left the view scrolls on. */
const SCROLL_MS = 50;

type Place = Pick<MouseEvent, "clientX" | "clientY">;

/** Follows the pointer until its button is let go, also while it rests outside the window. */
function drag(start: Place, moved: (place: Place) => void, ended?: () => void): void {
  const listening = new AbortController();
  const { signal } = listening;
  let last: Place | undefined;
  const timer = setInterval(() => last && moved(last), SCROLL_MS);
  const onMove = (event: Place) => {
    const distance = Math.hypot(event.clientX - start.clientX, event.clientY - start.clientY);
    if (last ?? distance > 3) moved((last = event));
  };
  const onUp = () => {
    listening.abort();
    clearInterval(timer);
    ended?.();
  };
  addEventListener("mousemove", onMove, { signal });
  addEventListener("mouseup", onUp, { signal });
}

/** What the mouse does on the cells, the headers and the fill handle. */
export function usePointer(control: Control, layout: Layout) {
  const frame = useRef<HTMLDivElement>(null);
  const latest = useRef(layout);
  useLayoutEffect(() => {
    latest.current = layout;
  });
  const [filling, setFilling] = useState<Rect>();
  const { queue } = control;

  function pointOf({ clientX, clientY }: Place): Point {
    const { left = 0, top = 0 } = frame.current?.getBoundingClientRect() ?? {};
    return pointAt(latest.current, clientX - left, clientY - top);
  }

  /** Calls `reached` for each other cell that a drag comes to. */
  function dragOverCells(event: Place, reached: (point: Point) => void, ended?: () => void) {
    let last = pointOf(event);
    const moved = (place: Place) => {
      const point = pointOf(place);
      if (point.row !== last.row || point.column !== last.column) reached((last = point));
    };
    drag(event, moved, ended);
  }

  function selectCells(event: MouseEvent, reach: Reach) {
    const point = pointOf(event);
    queue.run(() => {
      if (control.isPointing) {
        control.go(point, reach);
        return undefined;
      }
      control.focus();
      return control.enter(() => control.go(point, reach));
    });
    if (event.button === 0) dragOverCells(event, (to) => queue.run(() => control.go(to, "extend")));
  }

  function selectLines(event: MouseEvent, axis: keyof Point, reach: Reach) {
    const end = (point: Point) =>
      axis === "row" ? { ...point, column: LAST_COLUMN } : { ...point, row: LAST_ROW };
    const [point, isDragged] = [pointOf(event), event.button === 0];
    control.focus();
    control.afterEntering(() => {
      const [{ areas }, { sheet }] = [control.selection, control];
      const from = reach === "extend" ? cornersOf(control.selection).anchor[axis] : point[axis];
      const [low, high] = [Math.min(from, point[axis]), Math.max(from, point[axis])];
      const edges = axis === "row" ? { top: low, bottom: high } : { left: low, right: high };
      const area = { sheet, ...WHOLE_SHEET, ...edges };
      const active = { sheet, row: 0, column: 0, [axis]: from };
      control.host.choose({ areas: [...(reach === "add" ? areas : []), area], active }, {});
    });
    if (isDragged) dragOverCells(event, (to) => queue.run(() => control.go(end(to), "extend")));
  }

  function dragFill(event: MouseEvent) {
    const from = control.area;
    let to: Rect = from;
    const reached = (point: Point) => {
      setFilling((to = fillReach(from, point)));
      control.host.reveal(point);
    };
    dragOverCells(event, reached, () => {
      setFilling(undefined);
      if (size(to) > size(from)) queue.run(() => fill(control, { ...from, ...to }));
    });
  }

  function resize(event: MouseEvent, column: number) {
    const width = latest.current.columns.lines.find(({ index }) => index === column)?.size ?? 0;
    const start = event.clientX;
    drag(event, ({ clientX }) =>
      setWidth(control.pane.api.id, control.sheet, column, width + clientX - start),
    );
  }

  const partOf = ({ target }: MouseEvent) =>
    (target as Element).closest<HTMLElement>("[data-part]")?.dataset ?? {};

  function onMouseDown(event: MouseEvent) {
    // The focus stays in a formula that is being pointed for.
    event.preventDefault();
    const { part, column } = partOf(event);
    const reach = event.shiftKey ? "extend" : event.ctrlKey || event.metaKey ? "add" : "move";
    const isInSelection = control.selection.areas.some((it) => contains(it, pointOf(event)));
    if (event.button === 2 && isInSelection && !isOneCell(control.selection.areas)) return;
    if (part === "edge") resize(event, Number(column));
    else if (part === "handle") dragFill(event);
    else if (part === "row" || part === "column") selectLines(event, part, reach);
    else if (part === "corner") control.afterEntering(() => control.widen(WHOLE_SHEET));
    else selectCells(event, reach);
  }

  function onDoubleClick(event: MouseEvent) {
    const { part, column } = partOf(event);
    const { api } = control.pane;
    if (part === "edge")
      setWidth(
        api.id,
        control.sheet,
        Number(column),
        fittingWidth(control.view.loaded, Number(column)),
      );
    else if (part === "handle") queue.run(() => fillDown(control));
    else if (!part) queue.run(() => (control.state.edit ? undefined : control.amend()));
  }

  return { frame, filling, onMouseDown, onDoubleClick };
}
