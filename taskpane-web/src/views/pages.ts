import {
  MapRegular,
  QuestionCircleRegular,
  StethoscopeRegular,
  type FluentIcon,
} from "@fluentui/react-icons";
import type { ComponentType } from "react";
import type { Host } from "../api/types";
import type { PageName } from "../state/store";
import { Help } from "./help/Help";
import { SelfCheck } from "./help/SelfCheck";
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
  help: {
    title: "Help",
    summary: "A one-minute tour, what the figures mean, and shortcuts.",
    Icon: QuestionCircleRegular,
    View: Help,
  },
  "self-check": {
    title: "Self-check",
    summary: "Does this Excel behave as Crossfoot expects?",
    Icon: StethoscopeRegular,
    View: SelfCheck,
    host: "excel",
  },
};
