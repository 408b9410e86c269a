import { pointName, rectAt, type Point } from "../../src/cells/address";
import { entered, type Document, type Selection, type Sheet } from "./document";
import { OfficeError } from "./error";
import { respelt } from "./references";

export interface Options {
  /** The highest minor version of ExcelApi 1.x that this Excel has. */
  apiVersion: number;
  /** Bytes per request and per response, as on the web. */
  payloadLimit: number;
  platform: "PC" | "OfficeOnline";
  /** What `getRanges` wants between areas. */
  areaSeparator: "," | ";";
  locale: string;
  /** What `formulas` gives for a spilled cell, which is not documented. */
  spilledFormulas: "blank" | "value";
  /** Under a decimal comma, desktop Excel also gives the formulas of names as they are typed. */
  decimalSeparator: "." | ",";
  /** It refuses whatever the library flags as a write, some event handlers among them. */
  readOnly: boolean;
  /** It can have the system's browser open an address, which Excel on the web cannot. */
  opensBrowser: boolean;
  /** The background of Office's theme. */
  theme: string;
  /** Brings formula values up to date. The simulation has no engine of its own. */
  calculate(document: Document): Promise<void>;
}

export type EventName =
  | "changed"
  | "rowHiddenChanged"
  | "selectionChanged"
  | "activated"
  | "added"
  | "deleted"
  | "rowSorted"
  | "columnSorted"
  | "calculated"
  | "protectionChanged"
  | "nameChanged";

type Change = Excel.WorksheetChangedEventArgs;

export type Handler = (event: never) => Promise<unknown>;

/** The running Excel, which both the add-in's batches and the user's actions reach. */
export class Application {
  readonly options: Options;
  readonly handlers = new Map<Handler, Set<EventName>>();
  selection: Selection;
  /** How many batches have changed the document. Each one costs the user an undo step. */
  writingBatches = 0;
  /** What Ctrl+Z would do, the latest last. */
  readonly undoSteps: (() => void)[] = [];
  /** Events that Excel loses for now. */
  dropped: EventName[] = [];
  paneShown = false;
  /** False while another workbook has the focus. */
  focused = true;
  /** The files that the add-in has opened, in base 64. */
  readonly created: string[] = [];
  private editing?: { ended: Promise<void>; end: () => void };
  private stale = false;
  private turn: Promise<unknown> = Promise.resolve();

  constructor(
    readonly document: Document,
    options: Partial<Options> = {},
  ) {
    this.options = {
      apiVersion: 17,
      payloadLimit: Infinity,
      platform: "PC",
      areaSeparator: ",",
      locale: "en-US",
      spilledFormulas: "blank",
      decimalSeparator: ".",
      readOnly: false,
      opensBrowser: false,
      theme: "#ffffff",
      calculate: () => Promise.resolve(),
      ...options,
    };
    const [sheet] = document.sheets;
    if (!sheet) throw new Error("A workbook has at least one sheet");
    const active = { row: 0, column: 0 };
    this.selection = { sheet, rects: [rectAt(active)], active };
  }

  sheet(nameOrId: string): Sheet {
    const sheet = this.document.sheets.find(
      ({ name, id }) => id === nameOrId || name.toLowerCase() === nameOrId.toLowerCase(),
    );
    if (!sheet) throw new OfficeError("ItemNotFound");
    return sheet;
  }

  require(apiVersion: number): void {
    if (apiVersion > this.options.apiVersion) throw new OfficeError("ApiNotFound");
  }

  /** Excel does one thing at a time, and recalculates after each. */
  inTurn(action: () => void): Promise<void> {
    const done = this.turn.then(async () => {
      await new Promise((resolve) => setTimeout(resolve));
      try {
        action();
      } finally {
        await this.recalculate();
      }
    });
    this.turn = done.catch(() => undefined);
    return done;
  }

  /** Raises no event: one write to many cells is announced once. */
  enter(sheet: Sheet, point: Point, input: string | number | boolean): void {
    if (sheet.protected) throw new OfficeError("AccessDenied");
    const address = pointName(point);
    const cell = entered(input);
    if (cell.formula && !balanced(cell.formula)) throw new OfficeError("InvalidArgument");
    if (cell.formula) cell.formula = respelt(cell.formula);
    const { format = cell.format, tag } = sheet.cells[address] ?? {};
    sheet.cells[address] = { ...cell, ...(format && { format }), ...(tag && { tag }) };
  }

  changed(
    sheet: Sheet,
    address: string,
    changeType: Change["changeType"],
    origin: Partial<Pick<Change, "source" | "triggerSource">> = {},
  ): void {
    this.contentChanged();
    const local = { source: "Local", triggerSource: "Unknown" };
    this.raise("changed", { worksheetId: sheet.id, address, changeType, ...local, ...origin });
  }

  /** A sort raises its own event, and no change. */
  sorted(sheet: Sheet, rows: number[]): void {
    this.contentChanged();
    const address = rows.map((row) => `${row + 1}:${row + 1}`).join();
    if (address) this.raise("rowSorted", { worksheetId: sheet.id, address });
  }

  contentChanged(): void {
    if (this.document.calculationMode === "Automatic") this.markStale();
  }

  markStale(): void {
    this.stale = true;
  }

  select(selection: Selection, address: string): void {
    const { sheet } = selection;
    if (sheet.visibility !== "Visible") throw new OfficeError("InvalidOperation");
    if (sheet !== this.selection.sheet) this.raise("activated", { worksheetId: sheet.id });
    this.selection = selection;
    this.raise("selectionChanged", { worksheetId: sheet.id, address });
  }

  /** Events arrive later, and only at handlers that are registered by then. */
  raise(name: EventName, event: object): void {
    if (this.dropped.includes(name)) return;
    setTimeout(() => {
      for (const [handler, names] of this.handlers) {
        if (names.has(name)) void handler(event as never);
      }
    });
  }

  get editingEnded(): Promise<void> | undefined {
    return this.editing?.ended;
  }

  startEditing(): void {
    let end = () => {};
    const ended = new Promise<void>((resolve) => (end = resolve));
    this.editing = { ended, end };
  }

  stopEditing(): void {
    this.editing?.end();
    this.editing = undefined;
  }

  private async recalculate(): Promise<void> {
    if (!this.stale) return;
    this.stale = false;
    await this.options.calculate(this.document);
    this.raise("calculated", { worksheetId: this.selection.sheet.id });
  }
}

function balanced(formula: string): boolean {
  const code = formula.replace(/"[^"]*"/g, "");
  return code.split("(").length === code.split(")").length;
}
