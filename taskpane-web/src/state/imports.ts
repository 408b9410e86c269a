import type { Conflict } from "../api/types";
import type { Navigation } from "./navigation";
import type { Review } from "./review";
import { Slice } from "./slice";

export type Whose = "mine" | "theirs";

/** Importing a tests file, which waits for the user's answers where the two reviews conflict. */
export class Imports extends Slice<{ waiting?: { file: File; conflicts: Conflict[] } }> {
  constructor(
    private readonly review: Review,
    private readonly navigation: Navigation,
  ) {
    super({});
  }

  start(file: File): Promise<boolean> {
    const { review } = this;
    this.cancel();
    return review.act(async () => {
      const conflicts = await review.api.conflicts(file);
      if (conflicts.length === 0) return review.send(review.api.importTests(file, []), "inputs");
      this.set({ waiting: { file, conflicts } });
      this.navigation.show("hand-over");
    });
  }

  async finish(answers: Whose[]): Promise<void> {
    const { review, state } = this;
    this.cancel();
    if (state.waiting)
      await review.change(review.api.importTests(state.waiting.file, answers), "inputs");
  }

  cancel(): void {
    this.set({ waiting: undefined });
  }
}
