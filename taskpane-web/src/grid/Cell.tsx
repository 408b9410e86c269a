import { memo } from "react";
import type { GridCell, MarkState } from "../api/types";
import { pointName, type Point } from "../cells/address";
import type { Tint } from "../host/host";
import { borderOf, INK, LOOKS } from "../host/tints";
import { MarkSign } from "../views/parts/MarkSign";

interface Props extends Point {
  cell?: GridCell;
  left: number;
  width: number;
  /** The width that the text may take, which can reach into blank neighbours. */
  room: number;
  tint?: Tint;
  mark?: MarkState;
}

export const Cell = memo(function Cell(props: Props) {
  const { row, column, cell, left, width, room, tint, mark } = props;
  const look = tint && LOOKS[tint];
  const outline = look && borderOf(look);
  return (
    <div
      id={`cell-${pointName({ row, column })}`}
      role="gridcell"
      aria-colindex={column + 2}
      className="cell"
      data-row={row}
      data-column={column}
      data-tint={tint}
      title={[cell?.text, look?.name].filter(Boolean).join("\n")}
      style={{ left, width, background: look?.fill, color: look && INK }}
    >
      {outline && <div className="outline" style={{ border: outline }} />}
      {(cell ?? mark) && (
        <div className={room > width && !look ? "content long" : "content"} style={{ width: room }}>
          {mark && <MarkSign mark={mark} />}
          <span style={{ textAlign: cell?.align, fontWeight: cell?.bold ? 600 : undefined }}>
            {cell?.text}
          </span>
        </div>
      )}
    </div>
  );
});
