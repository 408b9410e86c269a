import { MapRegular, type FluentIcon } from "@fluentui/react-icons";
import type { ComponentType } from "react";
import type { Host } from "../api/types";
import type { PageName } from "../state/store";
import { SheetMap } from "./map/SheetMap";

export interface Page {
  title: string;
  /** What it is for, in one line. */
  summary: string;
  Icon: FluentIcon;
  View: ComponentType;
  /** Set for a page that makes sense in one host only. */
  host?: Host;
}

/** The views under More, in the order in which they are listed. */
export const PAGES: Record<PageName, Page> = {
  map: {
    title: "Map of the sheet",
    summary: "What is tested and what is suspect, without touching the workbook.",
    Icon: MapRegular,
    View: SheetMap,
  },
};
