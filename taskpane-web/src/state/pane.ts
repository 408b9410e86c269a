import { keep } from "../api/memory";
import { failedWith, messageOf } from "../api/service";
import type { Request, SessionApi } from "../api/session-api";
import type {
  AcceptedChange,
  At,
  CellDetails,
  Expected,
  Fix,
  Input,
  InputRange,
  Proposal,
  Session,
  TestEntry,
  Verdict,
} from "../api/types";
import { areaAt, sameCell, size, type Area } from "../cells/address";
import type { Host, Observation } from "../host/host";
import { grouped } from "../words";
import { Changes, type Outdated } from "./changes";
import { Jobs } from "./jobs";
import { keepPainted } from "./painter";
import {
  FIXES_AT_A_TIME,
  isTab,
  newStore,
  proposalKey,
  showsFault,
  tell,
  usefulShading,
  type Message,
  type ShadingMode,
  type State,
  type Store,
  type Tab,
} from "./store";
import { isDemo, TOUR } from "./tour";

/** The most cells of an area that are read again before it is marked. */
const REREAD_LIMIT = 10_000;

export interface Judgement {
  verdict: Verdict;
  expected?: Expected;
}

/** A cell as the pane shows it. After a change, that is for a while as it was before. */
export interface SeenCell extends CellDetails {
  /** The revision of the session that it was fetched for. */
  revision: number;
}

/** Everything that a user can do with an open workbook. The views only draw `store`. */
export class Pane {
  readonly store: Store;
  readonly jobs: Jobs;
  private readonly changes: Changes;
  private readonly subscriptions: (() => void)[];
  private lastTab: Tab = "check";

  constructor(
    readonly api: SessionApi,
    readonly host: Host,
    session: Session,
  ) {
    this.store = newStore(session, host.shadingWarning === undefined);
    this.changes = new Changes(api, host, this.store, (what) => this.outdate(what));
    this.jobs = new Jobs(api, this.store, this.changes);
    this.subscriptions = [
      this.store.subscribe((now, before) => this.followFailures(now, before)),
      api.connection.store.subscribe(({ online }) => online && this.reconnect()),
      keepPainted(this.store, host),
    ];
    host.watch({
      selected: (selection) =>
        this.store.setState(({ asking, opening, selection: before }) => ({
          selection,
          opening: opening && (!before || sameCell(selection.active, before.active)),
          asking: sameCell(selection.active, asking) ? asking : undefined,
        })),
      edited: () => void this.followEdit(),
      waiting: (hostWaiting) => this.store.setState({ hostWaiting }),
      warned: (sentence) => tell(this.store, { tone: "warning", sentence }),
      copied: (copy) => {
        api.id = copy.id;
        this.store.setState({ session: copy });
        this.outdate("cells");
        tell(this.store, ...copy.notices);
      },
    });
    void this.checkHealth();
  }

  /** Stops all that the pane has going. */
  close(): void {
    for (const end of this.subscriptions) end();
    this.jobs.dropAll();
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
    if (!this.state.shadingOffered) keep("shading-explained");
    this.store.setState({ shadingMode, shadingOffered: true, shadingBehind: false });
  }

  /** Goes to a step of the tour. Past the last, the tour is over. */
  tour(step: number): void {
    const { cell } = TOUR[step] ?? {};
    if (step >= TOUR.length) keep("toured");
    this.store.setState({ tour: step < TOUR.length ? step : undefined });
    if (!cell) return;
    this.show("check");
    this.goTo(cell);
  }

  async takeTour(): Promise<void> {
    if (isDemo(this.state.session)) {
      this.tour(0);
      return;
    }
    keep("toured", "");
    await this.reporting(() => this.host.openDemo(this.api.service));
  }

  /** Asks what a cell should be, or without one stops asking. */
  askExpected(asking: At | undefined): void {
    this.store.setState(asking ? { asking, tab: "check" } : { asking });
  }

  /** It takes a turn, so that the service never hears of the scratch sheet. */
  async selfCheck(): Promise<Observation[] | undefined> {
    let observations: Observation[] | undefined;
    await this.act(async () => {
      observations = await this.host.selfCheck?.();
    });
    return observations;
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

  /** `seen` is the cell as the pane showed it, when the user judged it there. */
  mark(areas: Area[], judgement: Judgement, seen?: SeenCell): Promise<boolean> {
    // Values can change without an event, and the mark must be of those that the user sees.
    const reread = areas.filter((area) => size(area) <= REREAD_LIMIT);
    return this.actOnMark(async () => {
      if (seen && seen.revision !== this.state.session.revision) {
        const { text } = (await this.changes.ask(() => this.api.cell(seen.cell))).value;
        if (text !== seen.value.text)
          throw new Error(`${seen.cell.title} is ${text} now, so look again.`);
      }
      await this.changes.send(this.api.mark({ areas, ...judgement }), { patient: true });
      this.showFixesAfter(judgement);
    }, reread);
  }

  /** Judges a proposed test or a question; without a judgement, skips it. */
  answer(proposal: Proposal, judgement?: Judgement): Promise<boolean> {
    const key = proposalKey(proposal);
    const task = async () => {
      if (judgement) {
        // A mark records the value as it is now, which must be the value that the user saw.
        if (!this.isOnOffer(key)) throw new Error("The workbook has changed, so look again.");
        const { cell, inputs } = proposal;
        await this.changes.send(this.api.mark({ areas: [areaAt(cell)], inputs, ...judgement }), {
          patient: true,
        });
      }
      if (this.state.trying === key) await this.endTrial();
      this.store.setState(({ answered }) => ({ answered: [...answered, key] }));
      if (judgement) this.showFixesAfter(judgement);
    };
    return judgement ? this.actOnMark(task) : this.act(task);
  }

  tryInSheet(proposal: Proposal): Promise<boolean> {
    return this.act(async () => {
      if (this.state.trying) await this.endTrial();
      // Only a trial that a restore takes back to the proposals' own inputs leaves them standing.
      const undisturbed = !this.state.session.summary.trial;
      await this.changes.send(this.api.startTrial(proposal.inputs), { quiet: undisturbed });
      if (undisturbed) this.store.setState({ trying: proposalKey(proposal) });
      await this.host.select(areaAt(proposal.cell));
    });
  }

  /** Puts a stored test's inputs on the sheet, and goes to the cell that it checks. */
  replay({ id, cell }: TestEntry): Promise<boolean> {
    return this.act(async () => {
      await this.changes.send(this.api.replay(id));
      if (cell) await this.host.select(areaAt(cell));
    });
  }

  /** Reads the workbook again, so that every test runs on it as it is now. */
  rerun(): Promise<boolean> {
    return this.act(async () => {
      await this.changes.send(this.api.refresh());
      const { tests, failing, orphaned } = this.state.session.summary;
      const passing = tests - failing - orphaned;
      const sentence = `${grouped(passing)} of ${grouped(tests)} tests pass on the workbook as it is now.`;
      tell(this.store, { tone: passing === tests ? "success" : "warning", sentence });
    }, "everything");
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
      this.jobs.drop("challenge");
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

  /** Keeps a counterexample as a failing test, and goes on to its cause. */
  async traceCounterexample(rule: string, inputs: Input[]): Promise<void> {
    if (await this.change(this.api.keepCounterexample(rule, inputs))) this.searchFixes();
  }

  /** In Excel only. The new sheet is then read like any other. */
  addChecksSheet(): Promise<boolean> {
    return this.act(async () => {
      const sheet = await this.api.checksSheet();
      await this.host.addSheet?.(sheet);
      tell(this.store, { tone: "success", sentence: `Added the sheet ${sheet.name}.` });
    });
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
      await this.changes.send(this.api.accept(changes)).catch((error: unknown) => {
        if (failedWith(error, "cell_changed")) this.store.setState({ confirming: undefined });
        throw error;
      });
      if (!confirming) return;
      const applied = confirming.applied + steps;
      if (applied < confirming.fix.steps.length) {
        this.store.setState({ confirming: { ...confirming, applied } });
        return;
      }
      const mended = !showsFault(this.state.session.summary);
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
    this.store.setState(({ pending }) => ({
      pending: pending + 1,
      messages: [],
      followingEdit: false,
    }));
    const done = await this.reporting(() => this.changes.inTurn(task, also));
    this.store.setState(({ pending }) => ({ pending: pending - 1, shadingBehind: false }));
    return done;
  }

  private async actOnMark(task: () => Promise<void>, also?: Area[]): Promise<boolean> {
    this.store.setState(({ pendingMarks }) => ({ pendingMarks: pendingMarks + 1 }));
    const done = await this.act(task, also);
    this.store.setState(({ pendingMarks }) => ({ pendingMarks: pendingMarks - 1 }));
    return done;
  }

  private async followEdit(): Promise<void> {
    this.store.setState({ followingEdit: this.state.pending === 0 });
    await this.reporting(() => this.changes.inTurn(() => Promise.resolve()));
    this.store.setState({ followingEdit: false });
  }

  /** A service that has restarted has every mark, but none of the jobs. */
  private reconnect(): void {
    this.store.setState({ messages: [] });
    this.jobs.dropFailed();
    void this.reporting(() => this.changes.inTurn(() => this.changes.catchUp()));
  }

  private async checkHealth(): Promise<void> {
    const sentence = (await this.api.connection.health())?.warning;
    if (sentence) tell(this.store, { tone: "warning", sentence });
  }

  private async endTrial(): Promise<void> {
    await this.changes.send(this.api.restoreTrial(), { quiet: this.state.trying !== undefined });
    this.store.setState({ trying: undefined });
  }

  private isOnOffer(key: string): boolean {
    const { generate, repair } = this.state.runs;
    const offered = [...(generate?.job?.proposals ?? []), repair?.job?.question];
    return offered.some((proposal) => proposal && proposalKey(proposal) === key);
  }

  private showFixesAfter({ verdict }: Judgement): void {
    const { summary } = this.state.session;
    if (verdict !== "right" && verdict !== "clear" && summary.failing > 0 && showsFault(summary)) {
      this.store.setState({ tab: "fix", search: { limit: FIXES_AT_A_TIME }, asking: undefined });
    }
  }

  private outdate(what: Outdated): void {
    this.jobs.drop("repair");
    this.jobs.drop("mutate");
    if (what === "cells") {
      this.jobs.drop("generate");
      this.jobs.drop("challenge");
      this.store.setState(({ confirming }) => ({
        trying: undefined,
        answered: [],
        confirming: confirming && { ...confirming, outdated: true },
      }));
    }
  }

  /** Shading turns to the suspects when a test starts to fail, and back when none does. */
  private followFailures(now: State, before: State): void {
    const shadingMode = usefulShading(now);
    if (shadingMode !== usefulShading(before) && now.shadingMode !== "off") {
      this.store.setState({ shadingMode });
    }
  }
}
