import {
  areaName,
  contains,
  corner,
  height,
  intersection,
  LAST_COLUMN,
  LAST_ROW,
  pointName,
  points,
  rectName,
  size,
  width,
  type Rect,
} from "../../src/cells/address";
import { merge } from "../../src/cells/rectangles";
import { OfficeError } from "./application";
import { ConditionalFormats } from "./conditional-formats";
import { Collection, Proxy, Scalars, type Context, type Slice, type Source } from "./context";
import type { Cell, Sheet, Value } from "./document";

export interface Block {
  sheet: Sheet;
  rect: Rect;
}

const CELL_CAP = 5_000_000;

/** Errors and blanks arrive as plain strings; only `valueTypes` tells them from text. */
function plain(value: Value) {
  return typeof value === "object" ? (value?.error ?? "") : value;
}

function valueType(value: Value): `${Excel.RangeValueType}` {
  if (typeof value === "object") return value ? "Error" : "Empty";
  if (typeof value === "number") return "Double";
  return typeof value === "string" ? "String" : "Boolean";
}

function grid(read: (cell: Cell) => unknown) {
  return ({ sheet, rect }: Block) => {
    const unbounded = height(rect) > LAST_ROW || width(rect) > LAST_COLUMN;
    if (unbounded || size(rect) > CELL_CAP) return null;
    return Array.from({ length: height(rect) }, (_, down) =>
      Array.from({ length: width(rect) }, (_, across) => {
        const address = pointName({ row: rect.top + down, column: rect.left + across });
        return read(sheet.cells[address] ?? { value: null }) ?? "";
      }),
    );
  };
}

function formulas(block: Block) {
  const spilled = (down: number, across: number) => {
    const point = { row: block.rect.top + down, column: block.rect.left + across };
    return block.sheet.spills.some(
      (spill) => contains(spill, point) && pointName(corner(spill)) !== pointName(point),
    );
  };
  const rows = grid((cell) => cell.formula ?? plain(cell.value))(block);
  return rows?.map((row, down) => row.map((it, across) => (spilled(down, across) ? "" : it)));
}

function validation({ sheet, rect }: Block) {
  const touching = sheet.validations.filter((it) => intersection(it.rect, rect));
  const [first] = touching;
  if (!first) return { type: "None", rule: {} };
  if (touching.length > 1) return { type: "MixedCriteria", rule: {} };
  const covered = intersection(first.rect, rect);
  if (!covered || size(covered) < size(rect)) return { type: "Inconsistent", rule: {} };
  const [kind = ""] = Object.keys(first.rule);
  return { type: kind.charAt(0).toUpperCase() + kind.slice(1), rule: first.rule };
}

type RangeMembers =
  | "address"
  | "values"
  | "formulas"
  | "valueTypes"
  | "numberFormat"
  | "select"
  | "conditionalFormats"
  | "dataValidation"
  | "rowHidden"
  | "getSpecialCellsOrNullObject";

export class Range extends Proxy<Block> implements Slice<Excel.Range, RangeMembers> {
  declare readonly address: string;
  declare readonly rowHidden: boolean;
  declare readonly valueTypes: Excel.RangeValueType[][];
  declare readonly numberFormat: string[][];

  constructor(context: Context, source: Source<Block>) {
    super(context, source, {
      address: ({ sheet, rect }) => areaName({ sheet: sheet.name, ...rect }),
      rowHidden: ({ sheet, rect }) => {
        const hidden = sheet.hiddenRows.filter((row) => row >= rect.top && row <= rect.bottom);
        return hidden.length > 0 && (hidden.length === height(rect) || null);
      },
      values: grid((cell) => plain(cell.value)),
      formulas: (block) => formulas(block) ?? null,
      valueTypes: grid((cell) => valueType(cell.value)),
      numberFormat: grid((cell) => cell.format ?? "General"),
    });
  }

  get values() {
    return this.property("values") as unknown[][];
  }

  set values(rows) {
    this.enter(rows);
  }

  get formulas() {
    return this.property("formulas") as unknown[][];
  }

  set formulas(rows) {
    this.enter(rows);
  }

  get conditionalFormats() {
    return new ConditionalFormats(this.context, () => ({
      sheet: this.target.sheet,
      rects: [this.target.rect],
    }));
  }

  get dataValidation() {
    return new Scalars(this.context, () => validation(this.target), ["type", "rule"]);
  }

  select() {
    this.context.queue(() => {
      const { sheet, rect } = this.target;
      this.context.excel.select({ sheet, rects: [rect], active: corner(rect) }, rectName(rect));
    });
  }

  getSpecialCellsOrNullObject(cellType: string) {
    if (cellType !== "DataValidations") throw new Error(`${cellType} is not simulated`);
    return new RangeAreas(this.context, () => {
      const { sheet, rect } = this.target;
      // Excel joins neighbouring cells into one area whatever their rules.
      const found = sheet.validations.flatMap((it) => intersection(it.rect, rect) ?? []);
      return found.length > 0 ? { sheet, rects: merge(found) } : null;
    });
  }

  private enter(rows: unknown[][]) {
    this.context.write(() => {
      const { sheet, rect } = this.target;
      if (rows.length !== height(rect) || rows.some((row) => row.length !== width(rect))) {
        throw new OfficeError("InvalidArgument");
      }
      for (const point of points(rect)) {
        const input = rows[point.row - rect.top]?.[point.column - rect.left];
        if (input !== null) this.context.excel.enter(sheet, point, input as string, true);
      }
    }, rows);
  }
}

export interface Blocks {
  sheet: Sheet;
  rects: Rect[];
}

export class RangeAreas
  extends Proxy<Blocks>
  implements Slice<Excel.RangeAreas, "address" | "areas" | "conditionalFormats">
{
  declare readonly address: string;

  constructor(context: Context, source: Source<Blocks>) {
    super(context, source, {
      address: ({ sheet, rects }) =>
        rects
          .map((rect) => areaName({ sheet: sheet.name, ...rect }))
          .join(context.excel.options.areaSeparator),
    });
  }

  get areas() {
    return new Collection<Block, Range>(
      this.context,
      () => this.target.rects.map((rect) => ({ sheet: this.target.sheet, rect })),
      (source) => new Range(this.context, source),
    );
  }

  get conditionalFormats() {
    return new ConditionalFormats(this.context, () => this.target);
  }
}
