import { Button } from "@fluentui/react-components";
import { CheckmarkFilled, DismissFilled } from "@fluentui/react-icons";
import { useState, type ReactNode } from "react";
import type { At } from "../../api/types";
import { useBusy, usePane } from "../../state/hooks";
import type { Judgement } from "../../state/pane";
import { Expectation } from "./Expectation";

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
