import type { Service } from "../../api/service";
import type { ChecksSheet, OpenRequest, PostedWorkbook, Session, Write } from "../../api/types";
import {
  areaName,
  corner,
  height,
  intersection,
  parseAreas,
  size,
  width,
  type Area,
} from "../../cells/address";
import {
  selectionOf,
  type Edit,
  type Host,
  type HostListener,
  type Observation,
  type Paint,
  type Selection,
} from "../host";
import { areaOf, errorCode, patientRun, rangeOf, supports } from "./batch";
import { identify, locate, remember } from "./identity";
import { readOutline, type Outline } from "./outline";
import { CELL_BUDGET, isBlank, readBlocks, readWorkbook, type Progress } from "./reading";
import { selfCheck } from "./self-check";
import { Shading } from "./shading";
import { addSheet, writeCells } from "./writing";

const SETTLE_MS = 200;

/** Where events say that the workbook changed. They are hints: the cells are always read again. */
interface Hints {
  edited: { sheetId: string; address: string }[];
  everything: boolean;
}

/** The workbook that is open in Excel, through Office.js. */
export class ExcelHost implements Host {
  readonly shadingWarning = `It adds conditional formats, which are saved with the workbook until you turn it off. ${
    supports("1.20")
      ? "Each repaint is a step in Excel's Undo."
      : "In this version of Excel each repaint may clear Undo."
  }`;

  private listener?: HostListener;
  private readonly run = patientRun((waiting) => this.listener?.waiting(waiting));
  private readonly shading = new Shading(this.run);
  private hints: Hints = { edited: [], everything: false };
  private outline?: Outline;
  private listening = false;
  private settling?: ReturnType<typeof setTimeout>;
  /** Counts reads of the selection, so that one that was overtaken is ignored. */
  private selectionReads = 0;
  private opened?: { location?: string | null; post: (request: OpenRequest) => Promise<Session> };
  private disguisedSpills: Area[] = [];
  private hidingFormulas: string[] = [];

  /** Reads the whole workbook for `post`, and remembers in it which session that opened. */
  async open(
    post: (request: OpenRequest) => Promise<Session>,
    progress?: Progress,
  ): Promise<Session> {
    if (!supports("1.14")) {
      throw new Error("Crossfoot needs Excel 2021, Microsoft 365 or Excel on the web.");
    }
    // Listening starts first, so that an edit during the read is not lost.
    if (!this.listening) await this.listen();
    const identity = await identify(this.run);
    const outline = await readOutline(this.run);
    const session = await post({ ...identity, workbook: await this.read(outline, progress) });
    this.outline = outline;
    this.opened = { location: identity.location, post };
    if (session.id !== identity.session) await remember(this.run, session.id);
    return session;
  }

  watch(listener: HostListener): void {
    this.listener = listener;
    void this.readSelection();
    this.warnOfHiddenFormulas(this.hidingFormulas);
    if (this.hints.everything || this.hints.edited.length > 0) listener.edited();
  }

  async report(also: Area[] | "everything", post: (edit: Edit) => Promise<void>): Promise<void> {
    // This waits for a cell that is being edited, so that its edit is among the hints.
    await this.run((context) => {
      context.workbook.application.load("calculationMode");
      return context.sync();
    });
    const { edited, everything } = this.hints;
    this.hints = { edited: [], everything: false };
    // Pasting spreads our rules, and undoing brings old ones back.
    if (edited.length > 0 || everything) this.shading.forget();
    try {
      // Save As raises no event. Without this, the original would get the copy's marks.
      const location = await locate();
      if (this.opened && location && location !== this.opened.location) {
        const session = await this.open(this.opened.post);
        this.listener?.copied(session);
        return;
      }
      const outline = await readOutline(this.run);
      const restructured = everything || JSON.stringify(outline) !== JSON.stringify(this.outline);
      const cells =
        restructured || also === "everything"
          ? undefined
          : await this.readEdits(editedAreas(edited, outline), also);
      if (!cells) {
        this.shading.forget();
        await post({ workbook: await this.read(outline) });
        this.outline = outline;
        await this.readSelection();
      } else if (cells.length > 0) {
        await post({ cells });
      }
    } catch (error) {
      this.hints.everything = true;
      throw error;
    }
  }

  selection(): Promise<Selection> {
    return this.run(async (context) => {
      // Only the address: loading the areas of a whole-sheet selection has hung Excel.
      const ranges = context.workbook.getSelectedRanges().load("address");
      const cell = context.workbook.getActiveCell().load("address");
      await context.sync().catch((error: unknown) => {
        throw Object.assign(new Error("Select a cell of this workbook first."), {
          code: errorCode(error),
        });
      });
      const { sheet, ...rect } = areaOf(cell);
      return { areas: parseAreas(ranges.address, sheet), active: { sheet, ...corner(rect) } };
    });
  }

  async select(area: Area): Promise<void> {
    if (this.outline?.sheets.some(({ name, hidden }) => name === area.sheet && hidden)) {
      // Excel cannot go to a hidden sheet, but the pane can still describe the cell.
      this.listener?.selected(selectionOf(area));
      return;
    }
    await this.run((context) => {
      rangeOf(context, area).select();
      return context.sync();
    });
    await this.readSelection();
  }

  shade(paint: Paint[]): Promise<string[]> {
    // Pasting and undoing bring rules back unseen, so removal trusts no record of them.
    if (paint.length === 0) this.shading.forget();
    return this.shading.apply(paint);
  }

  write(writes: Write[]): Promise<void> {
    return writeCells(this.run, writes);
  }

  addSheet(sheet: ChecksSheet): Promise<void> {
    return addSheet(this.run, sheet);
  }

  async openDemo(service: Service): Promise<void> {
    const bytes = new Uint8Array(await (await service.demoFile()).arrayBuffer());
    await Excel.createWorkbook(btoa(Array.from(bytes, (it) => String.fromCharCode(it)).join("")));
  }

  selfCheck(): Promise<Observation[]> {
    return selfCheck(this.run);
  }

  private async read(outline: Outline, progress?: Progress): Promise<PostedWorkbook> {
    const { workbook, disguisedSpills, hidingFormulas } = await readWorkbook(
      this.run,
      outline,
      progress,
    );
    this.warnOfHiddenFormulas(
      hidingFormulas.filter((sheet) => !this.hidingFormulas.includes(sheet)),
    );
    this.disguisedSpills = disguisedSpills;
    this.hidingFormulas = hidingFormulas;
    return workbook;
  }

  private warnOfHiddenFormulas(sheets: string[]): void {
    if (sheets.length === 0) return;
    this.listener?.warned(
      `Formulas are hidden on ${sheets.join(", ")}. If Excel keeps them from Crossfoot too, they count as inputs and are not tested.`,
    );
  }

  /** Answers `undefined` when only reading the whole workbook will do. */
  private async readEdits(edited: Area[], also: Area[]) {
    const areas = [...new Map([...edited, ...also].map((it) => [areaName(it), it])).values()];
    if (areas.reduce((cells, area) => cells + size(area), 0) > CELL_BUDGET) return undefined;
    const touches = (spill: Area) =>
      areas.some((it) => it.sheet === spill.sheet && intersection(it, spill));
    if (this.disguisedSpills.some(touches)) return undefined;
    const cells = await readBlocks(this.run, areas);
    // Cut and paste looks like two edits, and rewrites references to the cells without an event.
    const emptied = edited.filter((area) =>
      cells.some(({ sheet, block }) => {
        const here = sheet === area.sheet && block.top === area.top && block.left === area.left;
        return here && isBlank(block);
      }),
    );
    return emptied.some((from) => edited.some((to) => couldBeMove(from, to))) ? undefined : cells;
  }

  private async listen(): Promise<void> {
    const restructured = () => this.hint(() => (this.hints.everything = true));
    const changed = (event: Excel.WorksheetChangedEventArgs) => {
      if (event.changeType !== "RangeEdited") return restructured();
      // Whoever writes through `write` has those cells read back.
      if (event.triggerSource === "ThisLocalAddin") return Promise.resolve();
      return this.hint(() =>
        this.hints.edited.push({ sheetId: event.worksheetId, address: event.address }),
      );
    };
    const selected = () => this.readSelection();
    await this.run((context) => {
      const sheets = context.workbook.worksheets;
      sheets.onChanged.add(changed);
      sheets.onSelectionChanged.add(selected);
      sheets.onActivated.add(selected);
      sheets.onAdded.add(restructured);
      sheets.onDeleted.add(restructured);
      sheets.onRowSorted.add(restructured);
      sheets.onColumnSorted.add(restructured);
      sheets.onRowHiddenChanged.add(restructured);
      if (supports("1.17")) sheets.onNameChanged.add(restructured);
      return context.sync();
    });
    this.listening = true;
  }

  private hint(note: () => void): Promise<void> {
    note();
    clearTimeout(this.settling);
    this.settling = setTimeout(() => this.listener?.edited(), SETTLE_MS);
    return Promise.resolve();
  }

  private async readSelection(): Promise<void> {
    const turn = ++this.selectionReads;
    try {
      const selection = await this.selection();
      if (turn !== this.selectionReads) return;
      this.listener?.selected(selection);
      // A sheet that was renamed without an event first shows up here.
      if (!this.outline?.sheets.some(({ name }) => name === selection.active.sheet)) {
        this.listener?.edited();
      }
    } catch (error) {
      // A chart is selected, or another workbook has the focus. The last selection stands.
      if (errorCode(error) === undefined) throw error;
    }
  }
}

function editedAreas(edited: Hints["edited"], outline: Outline): Area[] {
  return edited.flatMap(({ sheetId, address }) =>
    parseAreas(address, outline.sheets.find(({ id }) => id === sheetId)?.name),
  );
}

function couldBeMove(from: Area, to: Area): boolean {
  return (
    areaName(from) !== areaName(to) && height(from) === height(to) && width(from) === width(to)
  );
}
