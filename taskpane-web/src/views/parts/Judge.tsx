import { Button, Field, Input, Link, Radio, RadioGroup } from "@fluentui/react-components";
import { CheckmarkFilled, DismissFilled } from "@fluentui/react-icons";
import { useEffect, useState, type ReactNode } from "react";
import { messageOf } from "../../api/service";
import type { At, Reading } from "../../api/types";
import { useBusy, usePane } from "../../state/hooks";
import type { Judgement } from "../../state/pane";

interface Props {
  /** The one cell that is being judged. Without it, a cross asks for no value. */
  cell?: At;
  /** The cell holds a number, so it can be too high or too low. */
  numeric?: boolean;
  disabled?: boolean;
  /** A command has chosen Wrong already. */
  asked?: boolean;
  onJudge: (judgement: Judgement) => Promise<boolean>;
  /** A third button. */
  children?: ReactNode;
}

/** Right and Wrong, and after Wrong the question of what the value should be. */
export function Judge({ cell, numeric, disabled, asked = false, onJudge, children }: Props) {
  const pane = usePane();
  const [asking, setAsking] = useState(asked);
  const busy = useBusy() || disabled;
  const close = () => {
    setAsking(false);
    pane.askExpected(undefined);
  };
  const judge = (judgement: Judgement) => {
    if (!busy) void onJudge(judgement).then((taken) => taken && close());
  };
  if (cell && asking)
    return <Expectation cell={cell} numeric={numeric} onJudge={judge} onClose={close} />;
  return (
    <div className="judge">
      <Button
        icon={<CheckmarkFilled className="good" />}
        disabledFocusable={busy}
        onClick={() => judge({ verdict: "right" })}
      >
        Right
      </Button>
      <Button
        icon={<DismissFilled className="bad" />}
        disabledFocusable={busy}
        onClick={() => (cell ? setAsking(true) : judge({ verdict: "wrong" }))}
      >
        Wrong
      </Button>
      {children}
    </div>
  );
}

interface Read {
  text: string;
  readings: Reading[];
  error?: string;
}

/** How the service reads `text`, once the user has paused. */
function useReadings({ sheet, row, column }: At, text: string): Read | undefined {
  const { api } = usePane();
  const [read, setRead] = useState<Read>();
  useEffect(() => {
    if (!text) return;
    let current = true;
    const timer = setTimeout(() => {
      void api
        .readings({ sheet, row, column }, text)
        .catch((error: unknown) => ({ readings: [], error: messageOf(error) }))
        .then((answer) => current && setRead({ text, ...answer }));
    }, 150);
    return () => {
      current = false;
      clearTimeout(timer);
    };
  }, [api, sheet, row, column, text]);
  return read?.text === text ? read : undefined;
}

interface ExpectationProps {
  cell: At;
  numeric?: boolean;
  onJudge: (judgement: Judgement) => void;
  onClose: () => void;
}

function Expectation({ cell, numeric, onJudge, onClose }: ExpectationProps) {
  const [text, setText] = useState("");
  const [choice, setChoice] = useState("");
  // Enter can come before the reading does.
  const [submitted, setSubmitted] = useState(false);
  const read = useReadings(cell, text.trim());
  const readings = read?.readings ?? [];
  const chosen = readings.length === 1 ? readings[0] : choice ? readings[+choice] : undefined;

  useEffect(() => {
    if (!submitted || !read) return;
    setSubmitted(false);
    if (chosen) onJudge({ verdict: "wrong", expected: chosen.expected });
  }, [submitted, read, chosen, onJudge]);

  const hint =
    readings.length === 1 ? (
      <>
        Read as <b>{chosen?.sentence}</b>
      </>
    ) : (
      "A value, or a range such as 100 to 200 or > 0"
    );
  return (
    <form
      className="stack"
      onKeyDown={({ key }) => key === "Escape" && onClose()}
      onSubmit={(event) => {
        event.preventDefault();
        setSubmitted(true);
      }}
    >
      <Field
        label="What should it be?"
        hint={readings.length > 1 || read?.error ? undefined : { children: hint }}
        validationMessage={read?.error}
      >
        <Input
          autoFocus
          autoComplete="off"
          value={text}
          onChange={(_, { value }) => {
            setText(value);
            setChoice("");
            setSubmitted(false);
          }}
        />
      </Field>
      {readings.length > 1 && (
        <Field label="Which do you mean?">
          <RadioGroup value={choice} onChange={(_, { value }) => setChoice(value)}>
            {readings.map(({ sentence }, index) => (
              <Radio key={index} value={String(index)} label={sentence} />
            ))}
          </RadioGroup>
        </Field>
      )}
      <div className="row">
        <Button type="submit" appearance="primary" disabled={!text.trim() || (read && !chosen)}>
          Mark as wrong
        </Button>
        <Button onClick={onClose}>Cancel</Button>
      </div>
      <small className="row wrap">
        <span className="muted">Not sure?</span>
        {numeric && <Link onClick={() => onJudge({ verdict: "too_high" })}>Too high</Link>}
        {numeric && <Link onClick={() => onJudge({ verdict: "too_low" })}>Too low</Link>}
        <Link onClick={() => onJudge({ verdict: "wrong" })}>Just wrong</Link>
      </small>
    </form>
  );
}
