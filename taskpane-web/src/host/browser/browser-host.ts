import { createStore } from "zustand";
import type { Service } from "../../api/service";
import type { At, Summary } from "../../api/types";
import { areaAt, type Area } from "../../cells/address";
import { selectionOf, type Host, type HostListener, type Paint, type Selection } from "../host";

interface GridState {
  selection: Selection;
  paint: Paint[];
}

/**
 * The grid beside the pane. Its workbook lives in the service, which applies every change itself,
 * so there is nothing to report and nothing to write.
 */
export class BrowserHost implements Host {
  readonly store;
  private readonly lastSelections = new Map<string, Selection>();

  constructor(start: Area) {
    this.store = createStore<GridState>(() => ({ selection: selectionOf(start), paint: [] }));
  }

  watch(listener: HostListener): void {
    listener.selected(this.store.getState().selection);
    this.store.subscribe((now, before) => {
      if (now.selection !== before.selection) listener.selected(now.selection);
    });
  }

  report(): Promise<void> {
    return Promise.resolve();
  }

  selection(): Promise<Selection> {
    return Promise.resolve(this.store.getState().selection);
  }

  async openDemo(service: Service): Promise<void> {
    location.hash = `session=${(await service.demo()).id}`;
  }

  select(area: Area): Promise<void> {
    this.store.setState({ selection: selectionOf(area) });
    return Promise.resolve();
  }

  /** Goes to a sheet, where the selection is as it was left. */
  activate(sheet: string): void {
    const left = this.store.getState().selection;
    this.lastSelections.set(left.active.sheet, left);
    const home = selectionOf(areaAt({ sheet, row: 0, column: 0 }));
    this.store.setState({ selection: this.lastSelections.get(sheet) ?? home });
  }

  shade(paint: Paint[]): Promise<string[]> {
    this.store.setState({ paint });
    return Promise.resolve([]);
  }

  write(): Promise<void> {
    return Promise.reject(new Error("This workbook belongs to Excel. Open it there to change it."));
  }
}

/** Where to open: the first visible sheet with formulas, at the cell to check if it has that. */
export function startingCell({ sheets, next }: Pick<Summary, "sheets" | "next">): At {
  const visible = sheets.filter(({ hidden }) => !hidden);
  const sheet =
    (visible.find(({ formulas }) => formulas > 0) ?? visible[0] ?? sheets[0])?.name ?? "";
  return next.cell?.sheet === sheet ? next.cell : { sheet, row: 0, column: 0 };
}
