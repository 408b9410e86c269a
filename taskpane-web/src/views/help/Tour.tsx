import { Button, Link } from "@fluentui/react-components";
import { useEffect } from "react";
import { sameCell } from "../../cells/address";
import { usePane, usePaneState } from "../../state/hooks";
import { TOUR } from "../../state/tour";

/** Stays above whichever tab is open, and moves on when the user has done what it asks. */
export function Tour({ step }: { step: number }) {
  const pane = usePane();
  const { text, cell, isDone } = TOUR[step] ?? {};
  const done = usePaneState((state) => state.pending === 0 && (isDone?.(state) ?? false));
  const isThere = usePaneState(
    ({ selection, tab }) => !cell || (tab === "check" && sameCell(cell, selection?.active)),
  );
  useEffect(() => pane.tour(done ? step + 1 : step), [pane, step, done]);

  const isLast = step === TOUR.length - 1;
  return (
    <section className="next-step tour" aria-label="Tour">
      <p aria-live="polite">{text}</p>
      <small className="row">
        <span className="grow muted">
          Step {step + 1} of {TOUR.length}
        </span>
        {!isThere && <Link onClick={() => pane.tour(step)}>Show me</Link>}
        {!isLast && <Link onClick={() => pane.tour(TOUR.length)}>End the tour</Link>}
        {!isDone && (
          <Button size="small" appearance="primary" onClick={() => pane.tour(step + 1)}>
            {isLast ? "Done" : "Next"}
          </Button>
        )}
      </small>
    </section>
  );
}
