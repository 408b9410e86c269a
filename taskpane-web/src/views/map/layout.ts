import type { Point, Rect } from "../../cells/address";

const WIDEST_COLUMN = 34;
const TALLEST_ROW = 12;
const TALLEST_MAP = 300;

/** Where the cells of a sheet lie on a map of it. A cell can be much smaller than a pixel. */
export class MapLayout {
  readonly height: number;
  readonly width: number;
  private readonly across: number;
  private readonly down: number;

  constructor(
    private readonly rows: number,
    private readonly columns: number,
    room: number,
  ) {
    this.across = Math.min(room / columns, WIDEST_COLUMN);
    this.down = Math.min(TALLEST_MAP / rows, TALLEST_ROW);
    this.width = this.across * columns;
    this.height = this.down * rows;
  }

  /** The pixels of `rect`: never so few that one cell of a long sheet would vanish. */
  box({ top, left, bottom, right }: Rect, least = 2) {
    const width = Math.max((Math.min(right + 1, this.columns) - left) * this.across, least);
    const height = Math.max((Math.min(bottom + 1, this.rows) - top) * this.down, least);
    const x = Math.min(left * this.across, this.width - width);
    return { x, y: Math.min(top * this.down, this.height - height), width, height };
  }

  cellAt(x: number, y: number): Point {
    const within = (at: number, count: number) => Math.max(0, Math.min(Math.floor(at), count - 1));
    return { row: within(y / this.down, this.rows), column: within(x / this.across, this.columns) };
  }
}
