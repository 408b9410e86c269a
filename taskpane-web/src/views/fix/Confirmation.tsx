import { Button, Field, Textarea } from "@fluentui/react-components";
import { useState } from "react";
import type { AcceptedChange, FixStep } from "../../api/types";
import { useBusy, usePane } from "../../state/hooks";
import type { State } from "../../state/store";
import { count } from "../../words";
import { Difference } from "../parts/Difference";
import { Effects, Verdict } from "./FixCard";

/** The changes of a step, with what the user made of its first cell copied to the others. */
function accepted({ changes }: FixStep, text: string | undefined): AcceptedChange[] {
  const [first] = changes;
  const edit =
    text === undefined || text === first?.entry ? {} : { edited: text, edited_at: first?.cell };
  return changes.map(({ cell, before, after }) => ({ cell, before, after, ...edit }));
}

export function Confirmation({ fix, applied, outdated }: NonNullable<State["confirming"]>) {
  const pane = usePane();
  const busy = useBusy();
  const [texts, setTexts] = useState<Record<number, string>>({});
  const left = fix.steps.map((step, index) => accepted(step, texts[index])).slice(applied);
  const edited = left.flat().some((change) => change.edited !== undefined);
  const apply = (steps: number) => void pane.accept(left.slice(0, steps).flat(), steps);
  return (
    <section className="stack" aria-label="Confirm the fix">
      <h2>Change {count(left.flat().length, "cell")}?</h2>
      {fix.steps.map((step, index) => (
        <div key={index} className="card">
          <h3>
            {fix.steps.length > 1 && `Step ${index + 1}: `}
            {step.title}
            {index < applied && <span className="good"> ✓ Applied</span>}
          </h3>
          <Difference step={step} />
          {index >= applied && (
            <Field
              size="small"
              label="Edit it first, if you like"
              hint={step.changes.length > 1 ? "It is copied to the other cells." : undefined}
            >
              <Textarea
                className="editor"
                resize="vertical"
                spellCheck={false}
                value={texts[index] ?? step.changes[0]?.entry}
                onChange={(_, { value }) => setTexts({ ...texts, [index]: value })}
              />
            </Field>
          )}
        </div>
      ))}
      <div className="row wrap">
        <Button appearance="primary" disabledFocusable={busy} onClick={() => apply(left.length)}>
          {left.length > 1 ? "Apply all" : "Apply"}
        </Button>
        {left.length > 1 && (
          <Button disabledFocusable={busy} onClick={() => apply(1)}>
            Apply step {applied + 1}
          </Button>
        )}
        <Button onClick={() => pane.confirm(undefined)}>{applied > 0 ? "Stop" : "Cancel"}</Button>
      </div>
      <small className="muted">You can undo this afterwards.</small>
      {edited || (outdated && !busy) ? (
        <p>
          {edited
            ? "Your version has not been tried yet."
            : "The workbook has changed since this fix was tried."}{" "}
          Your tests run again once it is applied.
        </p>
      ) : (
        <>
          <Verdict fix={fix} />
          <Effects fix={fix} />
        </>
      )}
    </section>
  );
}
