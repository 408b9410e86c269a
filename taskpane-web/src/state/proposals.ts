import type { Goal, Proposal } from "../api/types";
import { areaAt, type Area } from "../cells/address";
import type { Host } from "../host/host";
import type { Judgement, Marks } from "./marks";
import type { Navigation } from "./navigation";
import type { Review } from "./review";
import { Search } from "./search";
import { Slice } from "./slice";

interface ProposalsState {
  /** The proposals and questions that were answered or skipped, by `proposalKey`. */
  answered: string[];
  /** The proposal whose inputs are on the sheet, by `proposalKey`. */
  trying?: string;
  /** What was last asked for, which is asked for again when the workbook changes. */
  goal: Goal;
  areas: Area[];
}

/** Tells proposals apart while a job is still adding to and reordering its list. */
export function proposalKey({ cell, inputs }: Proposal): string {
  return JSON.stringify([cell.address, inputs.map((input) => [input.cell.address, input.value])]);
}

/** Values that Crossfoot asks the user to judge, and trying their inputs in the sheet. */
export class Proposals extends Slice<ProposalsState> {
  readonly search: Search<"generate">;

  constructor(
    private readonly review: Review,
    private readonly host: Host,
    private readonly navigation: Navigation,
    private readonly marks: Marks,
  ) {
    super({ answered: [], goal: "steps", areas: [] });
    this.search = new Search(review, "inputs");
    review.watch(
      ({ basis }) => basis.inputs,
      () => this.set({ answered: [], trying: undefined }),
    );
  }

  /** Proposes tests for some formulas, or for all. */
  propose(goal: Goal, areas: Area[] = []): void {
    this.set({ answered: [], trying: undefined, goal, areas });
    this.navigation.show("next");
    void this.search.start({ kind: "generate", goal, areas });
  }

  proposeAgain(): void {
    this.propose(this.state.goal, this.state.areas);
  }

  /** Judges a proposed test or a question; without a judgement, skips it. */
  answer(proposal: Proposal, judgement?: Judgement): Promise<boolean> {
    const { cell, inputs, value } = proposal;
    const key = proposalKey(proposal);
    const seen = [{ cell, value: value.value }];
    const mark = { areas: [areaAt(cell)], inputs, step: Boolean(proposal.step), seen };
    return this.review.working(async () => {
      if (judgement && !(await this.marks.mark({ ...mark, ...judgement }))) return false;
      if (this.state.trying === key && this.review.state.online) await this.restoreTrial();
      this.set({ answered: [...this.state.answered, key] });
      return true;
    });
  }

  tryInSheet(proposal: Proposal): Promise<boolean> {
    const { review } = this;
    return review.act(async () => {
      if (this.state.trying) await this.endTrial();
      // Only a trial that a restore takes back to the proposals' own inputs leaves them standing.
      const undisturbed = !review.state.session.summary.trial;
      const reach = undisturbed ? "nothing" : undefined;
      await review.send(review.api.startTrial(proposal.inputs), reach);
      if (undisturbed) this.set({ trying: proposalKey(proposal) });
      await this.host.select(areaAt(proposal.cell));
    });
  }

  restoreTrial(): Promise<boolean> {
    return this.review.act(() => this.endTrial());
  }

  keepTrial(): Promise<boolean> {
    return this.review.change(this.review.api.keepTrial(), "inputs");
  }

  private async endTrial(): Promise<void> {
    const reach = this.state.trying === undefined ? undefined : "nothing";
    await this.review.send(this.review.api.restoreTrial(), reach);
    this.set({ trying: undefined });
  }
}
