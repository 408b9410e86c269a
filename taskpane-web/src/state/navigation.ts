import type { At } from "../api/types";
import { areaAt, sameCell, type Area } from "../cells/address";
import type { Host, Selection } from "../host/host";
import type { Messages } from "./messages";
import { Slice } from "./slice";

const TABS = ["check", "next", "fix", "results", "more"] as const;

export type Tab = (typeof TABS)[number];
/** A view that the More tab lists. */
export type PageName =
  | "overview"
  | "first-look"
  | "figures"
  | "rules"
  | "invariants"
  | "period"
  | "compare"
  | "versions"
  | "hand-over"
  | "map"
  | "help"
  | "self-check";

export function isTab(name: Tab | PageName): name is Tab {
  return TABS.some((tab) => tab === name);
}

export interface NavigationState {
  tab: Tab | PageName;
  selection?: Selection;
  /** The selection is where it was on opening. */
  opening: boolean;
}

/** Where the user is, in the pane and in the workbook. */
export class Navigation extends Slice<NavigationState> {
  private lastTab: Tab = "check";

  constructor(
    private readonly host: Host,
    private readonly messages: Messages,
    /** Nothing was tested on opening. */
    readonly openedUntested: boolean,
  ) {
    super({ tab: "check", opening: true });
  }

  show(tab: Tab | PageName): void {
    if (isTab(this.state.tab)) this.lastTab = this.state.tab;
    this.set({ tab });
  }

  /** Leaves a page for the tab that it was opened from. */
  back(): void {
    this.show(this.lastTab);
  }

  goTo(where: At | Area): void {
    void this.messages.reporting(() => this.host.select("row" in where ? areaAt(where) : where));
  }

  /** The host says what is selected. */
  selected(selection: Selection): void {
    const { opening, selection: before } = this.state;
    if (JSON.stringify(selection) === JSON.stringify(before)) return;
    const stayed = !before || sameCell(selection.active, before.active);
    this.set({ selection, opening: opening && stayed });
  }
}
