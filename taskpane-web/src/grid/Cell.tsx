import { memo } from "react";
import type { GridCell, MarkState } from "../api/types";
import { pointName, type Point } from "../cells/address";
import type { Tint } from "../host/host";
import { borderOf, INK, LOOKS } from "../host/tints";
import { MarkSign } from "../views/parts/MarkSign";
import { neededWidth } from "./sizes";

interface Props extends Point {
  cell?: GridCell;
  left: number;
  width: number;
  /** Of merged cells that reach below their row. */
  height?: number;
  /** How much of it is under the row headers or the frozen columns. */
  hidden: number;
  /** The width that the text may take, which can reach into blank neighbours. */
  room: number;
  selected: boolean;
  tint?: Tint;
  mark?: MarkState;
}

export const Cell = memo(function Cell(props: Props) {
  const { row, column, cell, left, width, height, hidden, room, selected, tint, mark } = props;
  const look = tint && LOOKS[tint];
  const outline = look && borderOf(look);
  // A number that does not fit must never pass for a shorter one.
  const isCut = typeof cell?.value === "number" && neededWidth(cell) > width;
  const flow =
    cell?.wraps && typeof cell.value === "string" ? "wraps" : room > width && !look && "long";
  return (
    <div
      id={`cell-${pointName({ row, column })}`}
      role="gridcell"
      aria-colindex={column + 2}
      aria-selected={selected}
      aria-label={isCut ? cell.text : undefined}
      className="cell"
      data-tint={tint}
      title={[cell?.text, look?.name].filter(Boolean).join("\n")}
      style={{
        left,
        width,
        height,
        background: look?.fill,
        color: look && INK,
        clipPath: clipped(0, hidden),
      }}
    >
      {outline && <div className="outline" style={{ border: outline }} />}
      {(cell ?? mark) && (
        <div className={`content ${flow || ""}`} style={{ width: room }}>
          {mark && <MarkSign mark={mark} />}
          <span style={{ textAlign: cell?.align, fontWeight: cell?.bold ? 600 : undefined }}>
            {isCut ? "#".repeat(Math.max(Math.floor((width - 27) / 8), 1)) : cell?.text}
          </span>
        </div>
      )}
    </div>
  );
});

/** Cuts off the top and the left of an element, and nothing that reaches out of it elsewhere. */
export function clipped(top: number, left: number): string | undefined {
  return top + left > 0 ? `inset(${top}px -100vw -100vh ${left}px)` : undefined;
}
