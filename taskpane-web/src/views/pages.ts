import {
  CalendarSyncRegular,
  EyeRegular,
  MapRegular,
  QuestionCircleRegular,
  ScalesRegular,
  ShieldCheckmarkRegular,
  SignatureRegular,
  StethoscopeRegular,
  type FluentIcon,
} from "@fluentui/react-icons";
import type { ComponentType } from "react";
import type { Host } from "../api/types";
import type { PageName } from "../state/store";
import { FirstLook } from "./audit/FirstLook";
import { Invariants } from "./audit/Invariants";
import { Help } from "./help/Help";
import { SelfCheck } from "./help/SelfCheck";
import { SheetMap } from "./map/SheetMap";
import { HandOver } from "./review/HandOver";
import { Period } from "./review/Period";
import { Rules } from "./rules/Rules";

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
  "first-look": {
    title: "First look",
    summary: "What is probably wrong, found with no marks at all.",
    Icon: EyeRegular,
    View: FirstLook,
  },
  rules: {
    title: "Rules",
    summary: "What must hold for any inputs, and inputs that break it.",
    Icon: ScalesRegular,
    View: Rules,
  },
  invariants: {
    title: "Invariants",
    summary: "What is true of the data, checked after every edit.",
    Icon: ShieldCheckmarkRegular,
    View: Invariants,
  },
  period: {
    title: "New period",
    summary: "What still holds with new data, and what has moved.",
    Icon: CalendarSyncRegular,
    View: Period,
  },
  "hand-over": {
    title: "Hand-over",
    summary: "Pass the review to a colleague, and sign the workbook off.",
    Icon: SignatureRegular,
    View: HandOver,
  },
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
