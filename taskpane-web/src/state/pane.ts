import { messageOf } from "../api/service";
import type { Request, SessionApi } from "../api/session-api";
import type {
  AcceptedChange,
  At,
  Expected,
  Fix,
  InputRange,
  Proposal,
  Session,
  Verdict,
} from "../api/types";
import { areaAt, size, type Area } from "../cells/address";
import type { Host } from "../host/host";
import { Changes, type Outdated } from "./changes";
import { Jobs } from "./jobs";
import { keepPainted } from "./painter";
import {
  FIXES_AT_A_TIME,
  isTab,
  newStore,
  proposalKey,
  tell,
  type Message,
  type ShadingMode,
  type State,
  type Store,
  type Tab,
} from "./store";

const REREAD_LIMIT = 10_000;

export interface Judgement {
  verdict: Verdict;
  expected?: Expected;
}

/** Everything that a user can do with an open workbook. The views only draw `store`. */
export class Pane {
  readonly store: Store;
  readonly jobs: Jobs;
  private readonly changes: Changes;
  private lastTab: Tab = "check";

  constructor(
    readonly api: SessionApi,
    readonly host: Host,
    session: Session,
  ) {
    this.store = newStore(session, host.shadingWarning === undefined);
    this.changes = new Changes(api, host, this.store, (what) => this.outdate(what));
    this.jobs = new Jobs(api, this.store, this.changes);
    this.store.subscribe((now, before) => this.followFailures(now, before));
    keepPainted(this.store, host);
    host.watch({
      selected: (selection) => this.store.setState({ selection }),
      edited: () => void this.reporting(() => this.changes.inTurn(() => Promise.resolve())),
      waiting: (hostWaiting) => this.store.setState({ hostWaiting }),
    });
  }

  show(tab: State["tab"]): void {
    if (isTab(this.state.tab)) this.lastTab = this.state.tab;
    this.store.setState({ tab });
  }

  /** Leaves a page for the tab that it was opened from. */
  back(): void {
    this.show(this.lastTab);
  }

  shade(shadingMode: ShadingMode): void {
    this.store.setState({ shadingMode, shadingOffered: true });
  }

  dismiss(message: Message): void {
    this.store.setState(({ messages }) => ({ messages: messages.filter((it) => it !== message) }));
  }

  goTo(where: At | Area): void {
    void this.reporting(() => this.host.select("row" in where ? areaAt(where) : where));
  }

  /** Makes a change, and answers whether it was made. If not, the user has been told why. */
  change(request: Request): Promise<boolean> {
    return this.act(() => this.changes.send(request));
  }

  reread(): Promise<boolean> {
    return this.act(() => Promise.resolve(), "everything");
  }

  mark(areas: Area[], judgement: Judgement): Promise<boolean> {
    // Values can change without an event, and the mark must be of those that the user sees.
    const reread = areas.filter((area) => size(area) <= REREAD_LIMIT);
    return this.act(async () => {
      await this.changes.send(this.api.mark({ areas, ...judgement }));
      this.showFixesAfter(judgement);
    }, reread);
  }

  /** Judges a proposed test or a question; without a judgement, skips it. */
  answer(proposal: Proposal, judgement?: Judgement): Promise<boolean> {
    const key = proposalKey(proposal);
    return this.act(async () => {
      if (judgement) {
        // A mark records the value as it is now, which must be the value that the user saw.
        if (!this.isOnOffer(key)) throw new Error("The workbook has changed, so look again.");
        const { cell, inputs } = proposal;
        await this.changes.send(this.api.mark({ areas: [areaAt(cell)], inputs, ...judgement }));
      }
      if (this.state.trying === key) await this.endTrial();
      this.store.setState(({ answered }) => ({ answered: [...answered, key] }));
      if (judgement) this.showFixesAfter(judgement);
    });
  }

  tryInSheet(proposal: Proposal): Promise<boolean> {
    return this.act(async () => {
      if (this.state.trying) await this.endTrial();
      // Only a trial that a restore takes back to the proposals' own inputs leaves them standing.
      const undisturbed = !this.state.session.summary.trial;
      await this.changes.send(this.api.startTrial(proposal.inputs), undisturbed);
      if (undisturbed) this.store.setState({ trying: proposalKey(proposal) });
      await this.host.select(areaAt(proposal.cell));
    });
  }

  restoreTrial(): Promise<boolean> {
    return this.act(() => this.endTrial());
  }

  keepTrial(): Promise<boolean> {
    return this.act(async () => {
      await this.changes.send(this.api.keepTrial());
      this.outdate("cells");
    });
  }

  limit(area: Area, range: InputRange): Promise<boolean> {
    return this.act(async () => {
      await this.changes.send(this.api.limit(area, range));
      this.jobs.drop("generate");
    });
  }

  /** Proposes tests for some formulas, or for all. */
  propose(goal: "du" | "mutation" = "du", areas: Area[] = []): void {
    this.store.setState({ tab: "next", trying: undefined });
    void this.jobs.start({ kind: "generate", goal, areas });
  }

  seedFaults(): void {
    this.show("results");
    void this.jobs.start({ kind: "mutate" });
  }

  searchFixes(search: Partial<State["search"]> = {}): void {
    const { cell, limit = FIXES_AT_A_TIME } = search;
    this.store.setState({ tab: "fix", search: { cell, limit } });
    void this.jobs.start({ kind: "repair", cell, limit });
  }

  /** Opens the confirmation of a fix, or closes it. */
  confirm(fix: Fix | undefined): void {
    this.store.setState({ confirming: fix && { fix, applied: 0 } });
    const cell = fix?.steps[0]?.changes[0]?.cell;
    if (cell) this.goTo(cell);
  }

  /** Applies the next `steps` steps of the fix that is being confirmed. */
  accept(changes: AcceptedChange[], steps: number): Promise<boolean> {
    const { confirming } = this.state;
    return this.act(async () => {
      await this.changes.send(this.api.accept(changes));
      if (!confirming) return;
      const applied = confirming.applied + steps;
      if (applied < confirming.fix.steps.length) {
        this.store.setState({ confirming: { ...confirming, applied } });
        return;
      }
      const mended = this.state.session.summary.failing === 0;
      const search = { limit: FIXES_AT_A_TIME };
      this.store.setState({ confirming: undefined, search, tab: mended ? "check" : "fix" });
      const crossed = confirming.fix.satisfies[0]?.cell;
      if (mended && crossed) await this.host.select(areaAt(crossed));
    });
  }

  undo(): Promise<boolean> {
    this.store.setState({ confirming: undefined });
    return this.change(this.api.undo());
  }

  /** Runs `task` and tells the user if it fails. */
  async reporting(task: () => Promise<unknown>): Promise<boolean> {
    try {
      await task();
      return true;
    } catch (error) {
      tell(this.store, { tone: "error", sentence: messageOf(error) });
      return false;
    }
  }

  private get state(): State {
    return this.store.getState();
  }

  private async act(task: () => Promise<void>, also?: Area[] | "everything"): Promise<boolean> {
    this.store.setState(({ pending }) => ({ pending: pending + 1, messages: [] }));
    const done = await this.reporting(() => this.changes.inTurn(task, also));
    this.store.setState(({ pending }) => ({ pending: pending - 1 }));
    return done;
  }

  private async endTrial(): Promise<void> {
    await this.changes.send(this.api.restoreTrial(), this.state.trying !== undefined);
    this.store.setState({ trying: undefined });
  }

  private isOnOffer(key: string): boolean {
    const { generate, repair } = this.state.runs;
    const offered = [...(generate?.job?.proposals ?? []), repair?.job?.question];
    return offered.some((proposal) => proposal && proposalKey(proposal) === key);
  }

  private showFixesAfter({ verdict }: Judgement): void {
    if (verdict !== "right" && verdict !== "clear" && this.state.session.summary.failing > 0) {
      this.store.setState({ tab: "fix", search: { limit: FIXES_AT_A_TIME } });
    }
  }

  private outdate(what: Outdated): void {
    this.jobs.drop("repair");
    this.jobs.drop("mutate");
    if (what === "cells") {
      this.jobs.drop("generate");
      this.store.setState({ trying: undefined, answered: [] });
    }
  }

  /** Shading turns to the suspects when a test starts to fail, and back when none does. */
  private followFailures(now: State, before: State): void {
    const failing = now.session.summary.failing > 0;
    if (failing !== before.session.summary.failing > 0 && now.shadingMode !== "off") {
      this.shade(failing ? "suspects" : "tested");
    }
  }
}
