import { failedWith } from "../api/errors";
import type { AcceptRequest, At, Attempt, Fix, Job, Proposal } from "../api/types";
import { areaAt, parseArea, sameCell } from "../cells/address";
import type { Host } from "../host/host";
import type { Marks } from "./marks";
import type { Messages } from "./messages";
import type { Navigation } from "./navigation";
import { showsFault, type Review } from "./review";
import { Search } from "./search";
import { Slice } from "./slice";

const FIXES_AT_A_TIME = 5;

/** A fix that awaits confirmation, and how many of its steps are already applied. */
export interface Confirming {
  fix: Fix;
  applied: number;
}

interface FixesState {
  /** The one cell in which fixes are looked for. */
  cell?: At & { title: string };
  limit: number;
  /** A change of the user's own, which each search judges beside its fixes. */
  idea: Attempt[];
  /** The cells whose steps the user could not answer. */
  unsure: At[];
  confirming?: Confirming;
}

/** From a failing check to an applied fix. */
export class Fixes extends Slice<FixesState> {
  readonly search: Search<"repair">;

  constructor(
    private readonly review: Review,
    private readonly host: Host,
    private readonly messages: Messages,
    private readonly navigation: Navigation,
    marks: Marks,
  ) {
    super({ limit: FIXES_AT_A_TIME, idea: [], unsure: [] });
    this.search = new Search(review, "everything");
    marks.watch(
      ({ crosses }) => crosses,
      () => {
        if (!showsFault(review.state)) return;
        this.reset();
        navigation.show("fix");
      },
    );
  }

  /** Looks for fixes in one cell, or in any. */
  find(cell?: FixesState["cell"]): void {
    this.reset();
    this.set({ cell });
    this.navigation.show("fix");
    this.findAgain();
  }

  findMore(): void {
    this.set({ limit: this.state.limit + FIXES_AT_A_TIME });
    this.findAgain();
  }

  findAgain(): void {
    const { cell, limit, idea, unsure } = this.state;
    void this.search.start({ kind: "repair", cell, limit, try: idea, unsure });
  }

  /** Asks no more about this step. Once none is left of those that were found, looks for others. */
  passOver(step: Proposal): void {
    this.set({ unsure: [...this.state.unsure, step.cell] });
    const steps = this.search.state.run?.job?.steps ?? [];
    if (!nextStep(steps, this.state.unsure)) this.findAgain();
  }

  /** Has a change of the user's own judged. One that the service cannot read is handed back. */
  async tryOut(idea: Attempt[]): Promise<void> {
    const { cell, limit, unsure } = this.state;
    this.messages.clear();
    this.set({ idea });
    await this.search.start({ kind: "repair", cell, limit, try: idea, unsure });
    const { run } = this.search.state;
    const refusal = run?.error ?? (run?.job?.state === "failed" ? run.job.sentence : undefined);
    if (refusal === undefined || this.state.idea !== idea) return;
    this.messages.tell({ tone: "error", sentence: refusal });
    this.set({ idea: [] });
    this.findAgain();
  }

  /** Opens the confirmation of a fix, or closes it. */
  confirm(fix: Fix | undefined): void {
    this.set({ confirming: fix && { fix, applied: 0 } });
    const [step] = fix?.steps ?? [];
    const place = step?.changes[0]?.cell ?? parseArea(step?.definitions[0]?.after.slice(1) ?? "");
    if (place) this.navigation.goTo(place);
  }

  /** Applies the next `steps` steps of the fix that is being confirmed. */
  accept(request: AcceptRequest, steps: number): Promise<boolean> {
    const { review } = this;
    const { confirming } = this.state;
    return review.act(async () => {
      await review.send(review.api.accept(request)).catch((error: unknown) => {
        if (failedWith(error, "cell_changed")) this.confirm(undefined);
        throw error;
      });
      this.set({ idea: [] });
      if (!confirming) return;
      const applied = confirming.applied + steps;
      if (applied < confirming.fix.steps.length) {
        this.set({ confirming: { ...confirming, applied } });
        return;
      }
      this.reset();
      this.set({ unsure: [] });
      if (showsFault(review.state)) return;
      this.navigation.show("check");
      const crossed = confirming.fix.satisfies[0]?.cell;
      if (crossed) await this.host.select(areaAt(crossed));
    });
  }

  private reset(): void {
    this.set({ cell: undefined, limit: FIXES_AT_A_TIME, idea: [], confirming: undefined });
  }
}

export function nextStep(steps: Proposal[], unsure: At[]): Proposal | undefined {
  return steps.find((step) => !unsure.some((cell) => sameCell(cell, step.cell)));
}

/** The same changes among those that `job` has judged on the review as it is now. */
export function asTriedNow(fix: Fix, job: Job | undefined): Fix | undefined {
  const changesOf = ({ steps }: Fix) =>
    JSON.stringify(steps.map(({ changes, definitions }) => [changes, definitions]));
  const judged = [...(job?.fixes ?? []), job?.tried];
  return judged.find((it) => it && changesOf(it) === changesOf(fix)) ?? undefined;
}
