import { messageOf } from "../api/errors";
import { keep, recall } from "../api/memory";
import type { Request } from "../api/session-api";
import type { Expected, Input, Seen, Verdict } from "../api/types";
import { areaName, corner, rectName, size, type Area } from "../cells/address";
import type { Host } from "../host/host";
import { count } from "../words";
import type { Messages } from "./messages";
import type { Navigation } from "./navigation";
import type { Renames, Review } from "./review";
import { Slice } from "./slice";

/** The most cells of an area that are read again before it is marked. */
const REREAD_LIMIT = 10_000;

export interface Judgement {
  verdict: Verdict;
  expected?: Expected;
  /** What the value should be, as typed while the service was not there to read it. */
  typed?: string;
}

/** What the user said, and of which values. The service takes it only while those are so. */
export interface Mark extends Judgement {
  areas: Area[];
  seen: Seen[];
  /** The inputs of a proposal. */
  inputs?: Input[];
  /** It answers a step check. */
  step?: boolean;
}

interface Waiting extends Mark {
  id: string;
}

interface MarksState {
  /** Marks that the service has not answered. They outlive the page. */
  waiting: Waiting[];
  /** The selection about which the user has chosen Wrong, and is asked more. */
  asking?: string;
  /** Rises whenever a cross has just been taken. */
  crosses: number;
}

export function selectionKey(areas: Area[]): string {
  return areas.map(areaName).join();
}

/** Ticks and crosses, on their way from the user to the service. */
export class Marks extends Slice<MarksState> {
  private keptLate = 0;

  constructor(
    private readonly review: Review,
    private readonly host: Host,
    private readonly messages: Messages,
    private readonly navigation: Navigation,
  ) {
    super({ waiting: [], crosses: 0 });
    navigation.watch(
      ({ selection }) => selection && selectionKey(selection.areas),
      (key) => key !== this.state.asking && this.stopAsking(),
    );
    for (const mark of stored(review.api.id)) void this.deliver(mark, () => true);
  }

  /** Asks what a cell should be, or which of several is wrong. */
  ask(areas: Area[]): void {
    this.set({ asking: selectionKey(areas) });
    this.navigation.show("check");
  }

  stopAsking(): void {
    this.set({ asking: undefined });
  }

  /** Answers whether the mark was taken, or waits for the service. If neither, the user is told. */
  mark(mark: Mark): Promise<boolean> {
    const { connection } = this.review.api;
    let isLate = false;
    const waits = connection.lost().then(() => (isLate = true));
    return this.review.working(async () => {
      const waiting = { ...mark, id: `${Date.now()} ${Math.random()}` };
      store(this.review.api.id, (marks) => [...marks, waiting]);
      const taken = await Promise.race([this.deliver(waiting, () => isLate), waits]);
      if (taken && this.state.asking === selectionKey(mark.areas)) this.stopAsking();
      const isCross = mark.verdict !== "right" && mark.verdict !== "clear";
      if (taken && isCross && !isLate) this.set({ crosses: this.state.crosses + 1 });
      return taken;
    });
  }

  /** Judges the values as the sheet shows them now. */
  markAsShown(areas: Area[], judgement: Judgement): Promise<boolean> {
    return this.review.working(async () => {
      let seen: Seen[] = [];
      const read = await this.messages.reporting(async () => (seen = await this.host.shown(areas)));
      return read && this.mark({ areas, seen, ...judgement });
    });
  }

  clear(areas: Area[]): Promise<boolean> {
    return this.mark({ areas, verdict: "clear", seen: [] });
  }

  private async deliver(mark: Waiting, isLate: () => boolean): Promise<boolean> {
    const review = this.review.api.id;
    this.set({ waiting: [...this.state.waiting, mark] });
    try {
      // A cell can change without an event.
      const reread = mark.areas.filter((area) => size(area) <= REREAD_LIMIT);
      await this.review.queue(reread, (renames) => this.request(renamed(mark, renames)));
      if (isLate()) this.keptLate++;
      return true;
    } catch (error) {
      const lost = isLate() ? `${describe(mark)} could not be kept. ` : "";
      this.messages.tell({ tone: "error", sentence: lost + messageOf(error), lasting: isLate() });
      return false;
    } finally {
      store(review, (marks) => marks.filter(({ id }) => id !== mark.id));
      this.set({ waiting: this.state.waiting.filter((it) => it !== mark) });
      if (this.state.waiting.length === 0) this.tellOfKept();
    }
  }

  private async request({
    areas,
    verdict,
    expected,
    typed,
    inputs,
    step,
    seen,
  }: Mark): Promise<Request> {
    const { api } = this.review;
    const [area] = areas;
    if (typed !== undefined && area) {
      const { readings } = await api.readings({ sheet: area.sheet, ...corner(area) }, typed);
      const meanings = readings.map(({ sentence }) => sentence).join(" or ");
      if (readings.length !== 1) throw new Error(`"${typed}" can mean ${meanings}.`);
      expected = readings[0]?.expected;
    }
    return api.mark({ areas, verdict, expected, inputs, step, seen });
  }

  private tellOfKept(): void {
    if (this.keptLate === 0) return;
    const marks = count(this.keptLate, "mark that waited is", "marks that waited are");
    this.messages.tell({ tone: "success", sentence: `${marks} saved.` });
    this.keptLate = 0;
  }
}

function describe({ areas, verdict }: Mark): string {
  const cells = areas.map((area) => `${area.sheet}!${rectName(area)}`).join(", ");
  if (verdict === "clear") return `Clearing ${cells}`;
  return `Your ${verdict === "right" ? "tick" : "cross"} on ${cells}`;
}

/** An older Excel has no event for a renamed sheet, so the pane may learn of it with the mark. */
function renamed(mark: Mark, renames: Renames): Mark {
  const on = <T extends { sheet: string }>(it: T) => ({
    ...it,
    sheet: renames.get(it.sheet) ?? it.sheet,
  });
  const moved = (it: Input) => ({ ...it, cell: on(it.cell) });
  const { areas, seen, inputs } = mark;
  return { ...mark, areas: areas.map(on), seen: seen.map(moved), inputs: inputs?.map(moved) };
}

function stored(review: string): Waiting[] {
  return JSON.parse(recall(`waiting.${review}`) ?? "[]") as Waiting[];
}

/** Reads before it writes, since another tab may have marks of the same review. */
function store(review: string, change: (marks: Waiting[]) => Waiting[]): void {
  const marks = change(stored(review));
  keep(`waiting.${review}`, marks.length > 0 ? JSON.stringify(marks) : null);
}
