import {
  BranchCompareRegular,
  CalendarSyncRegular,
  DataBarHorizontalRegular,
  EyeRegular,
  HistoryRegular,
  MapRegular,
  QuestionCircleRegular,
  ScalesRegular,
  ShieldCheckmarkRegular,
  SignatureRegular,
  StethoscopeRegular,
  TaskListLtrRegular,
  type FluentIcon,
} from "@fluentui/react-icons";
import type { ComponentType } from "react";
import type { Abilities } from "../host/host";
import type { PageName } from "../state/navigation";
import { FirstLook } from "./audit/FirstLook";
import { Invariants } from "./audit/Invariants";
import { Figures } from "./check/Figures";
import { Help } from "./help/Help";
import { SelfCheck } from "./help/SelfCheck";
import { SheetMap } from "./map/SheetMap";
import { Overview } from "./overview/Overview";
import { Compare } from "./review/Compare";
import { HandOver } from "./review/HandOver";
import { Period } from "./review/Period";
import { Versions } from "./review/Versions";
import { Rules } from "./rules/Rules";

export interface Page {
  title: string;
  /** What it is for, in one line. */
  summary: string;
  Icon: FluentIcon;
  View: ComponentType;
  /** What the host must be able to do for the page to be listed. */
  needs?: keyof Abilities;
}

/** The views under More, in the order in which they are listed. */
export const PAGES: Record<PageName, Page> = {
  overview: {
    title: "Overview",
    summary: "The figures that matter, what moves them, and which sheet feeds which.",
    Icon: DataBarHorizontalRegular,
    View: Overview,
  },
  "first-look": {
    title: "First look",
    summary: "What is probably wrong, found with no marks at all.",
    Icon: EyeRegular,
    View: FirstLook,
  },
  figures: {
    title: "Right figures",
    summary: "Compare the workbook with a list, such as the payslips.",
    Icon: TaskListLtrRegular,
    View: Figures,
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
  compare: {
    title: "Compare",
    summary: "What changed since an earlier file or the sign-off, and why the results moved.",
    Icon: BranchCompareRegular,
    View: Compare,
  },
  versions: {
    title: "Versions",
    summary: "Earlier files of this review, to download or go back to.",
    Icon: HistoryRegular,
    View: Versions,
    needs: "keepsVersions",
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
    needs: "selfCheck",
  },
};
