import { useStore } from "zustand";
import { columnName, contains, corner, pointKey, type Rect } from "../cells/address";
import { useSlice } from "../state/hooks";
import { Cell, clipped } from "./Cell";
import type { Control } from "./control";
import { HEADER_HEIGHT, type Axis, type Layout, type Line } from "./geometry";
import { tintsIn, type Loaded } from "./use-cells";

interface Props {
  control: Control;
  sheet: string;
  layout: Layout;
  /** The width of the row headers. */
  gutter: number;
  loaded?: Loaded;
  selected: Rect[];
}

/** The frozen lines, and those that scroll. */
function runsOf({ frozen, first, last }: Axis): [number, number][] {
  return frozen > 0
    ? [
        [0, frozen - 1],
        [first, last],
      ]
    : [[first, last]];
}

/** The headers and the cells in view. */
export function Rows({
  control,
  sheet,
  layout: { rows, columns },
  gutter,
  loaded,
  selected,
}: Props) {
  const paint = useStore(control.host.store, (state) => state.paint);
  const showsQuestions = useSlice(control.pane.shading, (state) => state.mode === "tested");
  const views = runsOf(rows).flatMap(([top, bottom]) =>
    runsOf(columns).map(([left, right]) => ({ top, left, bottom, right })),
  );
  const { shades, marks } = tintsIn(paint, sheet, views);

  function cellsOf(row: Line, rowPlace: number) {
    const merges =
      loaded?.merges.filter(({ top, bottom }) => top <= row.index && row.index <= bottom) ?? [];
    const mergeAt = (column: number) =>
      merges.find(({ left, right }) => left <= column && column <= right);
    const isTaken = (column: number) =>
      loaded?.cells.has(pointKey({ row: row.index, column })) === true ||
      mergeAt(column) !== undefined;

    /** How far a cell's text may run, across the blank cells to its right. */
    const roomFrom = (place: number, { index, size }: Line) => {
      let room = size;
      for (const [n, next] of columns.lines.slice(place + 1).entries()) {
        if (next.index !== index + n + 1 || next.hidden > 0 || isTaken(next.index)) break;
        room += next.size;
      }
      return room;
    };

    return columns.lines.map((column, place) => {
      const merge = mergeAt(column.index);
      // Merged cells are drawn once, from the first of them that is in view.
      const [above, before] = [rows.lines[rowPlace - 1], columns.lines[place - 1]];
      if (merge && ((above?.index ?? -1) >= merge.top || (before?.index ?? -1) >= merge.left))
        return null;
      const point = merge ? corner(merge) : { row: row.index, column: column.index };
      const key = pointKey(point);
      const cell = loaded?.cells.get(key);
      const width =
        (merge && (columns.seen(merge.left, merge.right)?.size ?? 0) + column.hidden) ??
        column.size;
      const runsOn = !merge && cell?.align === "left" && !cell.wraps;
      const asks = showsQuestions && cell?.mark === "question";
      return (
        <Cell
          key={column.index}
          {...point}
          cell={cell}
          left={column.start}
          width={width}
          height={merge && (rows.seen(merge.top, merge.bottom)?.size ?? 0) + row.hidden}
          hidden={column.hidden}
          room={runsOn ? roomFrom(place, column) : width}
          selected={selected.some((area) => contains(area, point))}
          tint={shades.get(key)}
          mark={marks.get(key) ?? (asks ? "question" : undefined)}
        />
      );
    });
  }

  const header = (isLit: boolean) => (isLit ? "header lit" : "header");
  return (
    <>
      <div role="row" aria-rowindex={1} style={{ height: HEADER_HEIGHT }}>
        <div className="header" data-part="corner" style={{ width: gutter }} />
        {columns.lines.map(({ index, start, size, hidden }) => (
          <div
            key={index}
            role="columnheader"
            aria-colindex={index + 2}
            data-part="column"
            className={header(selected.some(({ left, right }) => left <= index && index <= right))}
            style={{ left: start, width: size, clipPath: clipped(0, hidden) }}
          >
            {columnName(index)}
            <div className="edge" data-part="edge" data-column={index} />
          </div>
        ))}
      </div>
      {rows.lines.map((row, place) => (
        <div
          key={row.index}
          role="row"
          aria-rowindex={row.index + 2}
          style={{
            transform: `translateY(${row.start}px)`,
            height: row.size,
            clipPath: clipped(row.hidden, 0),
          }}
        >
          <div
            role="rowheader"
            aria-colindex={1}
            data-part="row"
            className={header(
              selected.some(({ top, bottom }) => top <= row.index && row.index <= bottom),
            )}
            style={{ width: gutter }}
          >
            {row.index + 1}
          </div>
          {cellsOf(row, place)}
        </div>
      ))}
    </>
  );
}
