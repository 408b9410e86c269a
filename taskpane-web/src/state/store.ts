import { createStore, type StoreApi } from "zustand";
import { recall } from "../api/memory";
import type { At, Fix, Job, JobRequest, Notice, Proposal, Session, Summary } from "../api/types";
import type { Selection } from "../host/host";
import { isDemo } from "./tour";

const TABS = ["check", "next", "fix", "results", "more"] as const;

export type Tab = (typeof TABS)[number];
/** A view that the More tab lists. */
export type PageName =
  "first-look" | "rules" | "invariants" | "period" | "hand-over" | "map" | "help" | "self-check";
export type ShadingMode = "tested" | "suspects" | "off";
export type JobKind = JobRequest["kind"];

export interface Message extends Omit<Notice, "tone"> {
  tone: Notice["tone"] | "error";
}

/** A job from the moment it was asked for. */
export interface Run {
  request: JobRequest;
  job?: Job;
  error?: string;
}

export interface State {
  session: Session;
  selection?: Selection;
  tab: Tab | PageName;
  shadingMode: ShadingMode;
  /** Nothing is tested, and the selection is where it was on opening. */
  opening: boolean;
  /** The user has answered the host's warning about shading. */
  shadingOffered: boolean;
  /** The sheet has not been repainted since the user edited it. */
  shadingBehind: boolean;
  /** An edit that the user made in the host is being taken in. */
  followingEdit: boolean;
  /** The step of the tour, while it is on. */
  tour?: number;
  /** The cell for which a command has asked what it should be. */
  asking?: At;
  messages: Message[];
  /** Actions of the user that are not finished. */
  pending: number;
  /** Those of them that are marks, which wait for a service that has stopped. */
  pendingMarks: number;
  hostWaiting: boolean;
  runs: Partial<Record<JobKind, Run>>;
  /** The proposals of the `generate` run that were answered or skipped, by `proposalKey`. */
  answered: string[];
  /** The proposal whose inputs are on the sheet, by `proposalKey`. */
  trying?: string;
  /** What the search for fixes is asked for. */
  search: { cell?: At & { title: string }; limit: number };
  /** The fix that awaits confirmation, and how many of its steps are already applied. */
  confirming?: { fix: Fix; applied: number; outdated?: boolean };
}

export type Store = StoreApi<State>;

export const FIXES_AT_A_TIME = 5;

export function newStore(session: Session, shadingIsHarmless: boolean): Store {
  return createStore<State>(() => ({
    session,
    tab: "check",
    opening: session.summary.tests === 0,
    shadingMode: shadingIsHarmless ? usefulShading({ session }) : "off",
    shadingOffered: shadingIsHarmless || recall("shading-explained") !== undefined,
    shadingBehind: false,
    followingEdit: false,
    tour: isDemo(session) && session.summary.tests === 0 && !recall("toured") ? 0 : undefined,
    messages: session.notices,
    pending: 0,
    pendingMarks: 0,
    hostWaiting: false,
    runs: {},
    answered: [],
    search: { limit: FIXES_AT_A_TIME },
  }));
}

export function usefulShading({ session }: Pick<State, "session">): ShadingMode {
  return showsFault(session.summary) ? "suspects" : "tested";
}

/**
 * Whether a test fails or an invariant is broken. `failing` does not tell, because it also counts
 * the tests that cannot be computed.
 */
export function showsFault({ next }: Summary): boolean {
  return next.action === "repair";
}

/** The most that can be said of all the tests that `failing` counts. */
export function failingState(summary: Summary) {
  if (!showsFault(summary)) return "cannot be computed";
  return summary.failing === 1 && summary.broken === 0 ? "failing" : "not passing";
}

export function isTab(name: Tab | PageName): name is Tab {
  return TABS.some((tab) => tab === name);
}

export function isRunning(run: Run | undefined): boolean {
  return run !== undefined && !run.error && (run.job?.state ?? "running") === "running";
}

/** Tells proposals apart while a job is still adding to and reordering its list. */
export function proposalKey({ cell, inputs }: Proposal): string {
  return JSON.stringify([cell.address, inputs.map((input) => [input.cell.address, input.value])]);
}

export function tell(store: Store, ...added: Message[]): void {
  store.setState(({ messages }) => ({
    messages: [
      ...messages,
      ...added.filter((a) => !messages.some((b) => a.sentence === b.sentence)),
    ],
  }));
}
