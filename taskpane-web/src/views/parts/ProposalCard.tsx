import { Button, Link } from "@fluentui/react-components";
import { useState, type KeyboardEvent, type Ref } from "react";
import type { Proposal } from "../../api/types";
import { useBusy, usePane, useSlice, useSummary } from "../../state/hooks";
import { proposalKey } from "../../state/proposals";
import { Judge } from "./Judge";
import { CellLink, Inputs } from "./lists";
import "./proposal.css";

interface Props {
  title: string;
  proposal: Proposal;
  /** What "I don't know" does, if it is more than going on to the next. */
  onPass?: () => void;
  ref?: Ref<HTMLElement>;
}

const KEYS = { R: "right", W: "wrong", D: "don't know", F: "formula", U: "take back" };

/** One value for the user to judge, with all that it takes to judge it. */
export function ProposalCard({ title, proposal, onPass, ref }: Props) {
  const pane = usePane();
  const key = proposalKey(proposal);
  const trying = useSlice(pane.proposals, (state) => state.trying === key);
  const busy = useBusy();
  const lastAction = useSummary().undo;
  const [asked, setAsked] = useState<string>();
  const [revealed, setRevealed] = useState<string>();
  const { inputs, cell, value, step, caution, why } = proposal;
  const pass = onPass ?? (() => void pane.proposals.answer(proposal));
  const reveal = () => setRevealed(revealed === key ? undefined : key);
  const canTakeBack = lastAction?.startsWith("Mark ");
  const actions: Record<string, (() => unknown) | false | undefined> = {
    r: () => pane.proposals.answer(proposal, { verdict: "right" }),
    w: () => setAsked(key),
    d: pass,
    f: reveal,
    u: canTakeBack && (() => pane.review.undo()),
  };
  const onKeyDown = (event: KeyboardEvent) => {
    const action = actions[event.key.toLowerCase()];
    const isPlain = !(event.ctrlKey || event.metaKey || event.altKey || event.repeat);
    if (!action || !isPlain || busy || asked === key) return;
    event.preventDefault();
    void action();
  };
  return (
    <section
      className="card lead proposal"
      aria-label={title}
      tabIndex={-1}
      ref={ref}
      onKeyDown={onKeyDown}
    >
      <div className="row spread">
        <h2>{title}</h2>
        {!step && inputs.length > 0 && !trying && (
          <small className="aside">
            <Link onClick={() => void pane.proposals.tryInSheet(proposal)}>Try in the sheet</Link>
          </small>
        )}
      </div>
      <div className="stack" aria-live="polite">
        <Given proposal={proposal} />
        <div className="stack tight">
          <span>
            <CellLink cell={cell} /> {inputs.length > 0 ? "would be" : "is"}
          </span>
          <output className="value">{value.text}</output>
        </div>
      </div>
      {caution && <small className="caution">{caution}</small>}
      <Judge
        cell={cell}
        asking={[asked === key, (asks) => setAsked(asks ? key : undefined)]}
        numeric={typeof value.value === "number"}
        onJudge={(judgement) => pane.proposals.answer(proposal, judgement)}
      >
        <Button appearance="subtle" disabledFocusable={busy} onClick={pass}>
          {step ? "I don't know" : "Skip"}
        </Button>
      </Judge>
      {step && step.workings.length > 0 && (
        <small>
          <Link aria-expanded={revealed === key} onClick={reveal}>
            {revealed === key ? "Hide the formula" : "Show the formula"}
          </Link>
        </small>
      )}
      {step && revealed === key && <Workings step={step} />}
      <small className="muted">{why}</small>
      <small className="muted keys row wrap">
        {Object.entries(KEYS)
          .filter(([key]) => step || key !== "F")
          .map(([key, meaning]) => (
            <span key={key}>
              <kbd>{key}</kbd> {meaning}
            </span>
          ))}
      </small>
    </section>
  );
}

function Given({ proposal: { inputs, operands, step } }: { proposal: Proposal }) {
  const between = step?.workings.slice(0, -1) ?? [];
  const isChanged = !step && inputs.length > 0;
  return (
    <>
      <small className="muted">
        {inputs.length === 0
          ? "With the sheet as it stands"
          : step
            ? "Suppose that"
            : "With these inputs"}
      </small>
      {isChanged && <Inputs inputs={inputs} />}
      {isChanged && operands.length > 0 && <small className="muted">and so with</small>}
      {operands.length > 0 && (
        <ul className="pairs" aria-label="Figures">
          {operands.map(({ cell, text }) => (
            <li key={cell.address}>
              <CellLink cell={cell} />
              <b>{text}</b>
            </li>
          ))}
        </ul>
      )}
      {step?.rest && <small className="muted">{step.rest}</small>}
      {between.length > 0 && (
        <small className="muted">
          By way of {between.map(({ cell }) => cell.title).join(" and ")},
        </small>
      )}
    </>
  );
}

function Workings({ step }: { step: NonNullable<Proposal["step"]> }) {
  return (
    <div className="stack tight workings">
      {step.workings.map(({ cell, words, formula }) => (
        <div key={cell.address} className="stack tight">
          <span>
            {cell.label ?? cell.address} = {words}
          </span>
          <code>{formula}</code>
        </div>
      ))}
      {step.unused && <span>{step.unused}</span>}
    </div>
  );
}
