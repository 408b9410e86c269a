import { Button, Link, ProgressBar } from "@fluentui/react-components";
import { useEffect, useRef } from "react";
import type { Goal, Proposal } from "../../api/types";
import { rectName, size, WHOLE_SHEET, type Area } from "../../cells/address";
import {
  useAnswer,
  useList,
  usePane,
  useRun,
  useSelection,
  useSlice,
  useSummary,
} from "../../state/hooks";
import { proposalKey } from "../../state/proposals";
import { isRunning, type Run } from "../../state/search";
import { Cases } from "../parts/Cases";
import { CellLink, Fold, More, Section } from "../parts/lists";
import { Loading } from "../parts/Messages";
import { ProposalCard } from "../parts/ProposalCard";
import { RunStatus } from "../parts/RunStatus";

export function NextTab() {
  const pane = usePane();
  const run = useRun(pane.proposals.search);
  useEffect(() => {
    if (!run) pane.proposals.proposeAgain();
  }, [pane, run]);

  const unreached = run?.job?.unreached ?? [];
  const lists = [
    { title: "No test was found for", cases: unreached.filter((it) => it.state !== "infeasible") },
    { title: "Can never happen", cases: unreached.filter((it) => it.state === "infeasible") },
  ].filter(({ cases }) => cases.length > 0);
  return (
    <>
      {run && <Proposals run={run} />}
      <Assurance />
      <div>
        {lists.map(({ title, cases }) => (
          <Fold key={title} title={title} note={cases.length}>
            <Cases cases={cases} named />
          </Fold>
        ))}
        <Fold title="All untested cases">
          <AllCases />
        </Fold>
      </div>
    </>
  );
}

function Proposals({ run }: { run: Run<"generate"> }) {
  const pane = usePane();
  const answered = useSlice(pane.proposals, (state) => state.answered);
  const { tested } = useSummary();
  const { goal = "du", areas = [] } = run.request;
  const proposals = run.job?.proposals ?? [];
  const left = proposals.filter((it) => !answered.includes(proposalKey(it)));
  const [current] = left;
  const ended = !isRunning(run) && !run.error && run.job?.state !== "failed";
  const again = () => pane.proposals.propose(goal, areas);
  return (
    <>
      <RunStatus search={pane.proposals.search} onRetry={again} />
      {current && (
        <Current
          title={`${goal === "steps" ? "Step" : "Test"} ${proposals.length - left.length + 1} of ${proposals.length}`}
          proposal={current}
        />
      )}
      {!current && ended && (
        <section className="next-step" aria-label="Next step">
          <p>
            {proposals.length > 0
              ? `That was the last one. ${tested.sentence}.`
              : run.job?.sentence}
          </p>
          <div className="row wrap">
            <Button
              size="small"
              appearance="primary"
              onClick={() => pane.results.measureFaultsCaught()}
            >
              Measure faults caught
            </Button>
            <Button size="small" onClick={again}>
              Look again
            </Button>
          </div>
        </section>
      )}
      <Scope goal={goal} areas={areas} />
    </>
  );
}

/** The selection follows the proposal, and the keys go to it. */
function Current({ title, proposal }: { title: string; proposal: Proposal }) {
  const { navigation } = usePane();
  const card = useRef<HTMLElement>(null);
  const { sheet, row, column } = proposal.cell;
  useEffect(() => navigation.goTo({ sheet, row, column }), [navigation, sheet, row, column]);
  useEffect(() => {
    // Never take the keyboard from a grid, or from a control of the card.
    const focused = document.activeElement;
    const isInPane = focused === document.body || focused?.matches("[role=tab], [role=tabpanel]");
    if (document.hasFocus() && isInPane) card.current?.focus({ preventScroll: true });
  }, [title]);
  return <ProposalCard ref={card} title={title} proposal={proposal} />;
}

function Assurance() {
  const { data } = useAnswer(["assurance"], (api) => api.assurance());
  if (!data?.length) return null;
  return (
    <Section title="Rests on checked steps">
      {data.map(({ cell, checked }) => (
        <div key={cell.address} className="assurance">
          <CellLink cell={cell} />
          <b>{checked.percent}%</b>
          <ProgressBar value={checked.percent / 100} aria-label={checked.sentence} />
        </div>
      ))}
    </Section>
  );
}

const GOALS: Record<Goal, string> = {
  steps: "Steps, one formula each, in",
  du: "Whole cases for",
  mutation: "Tests that catch more faults in",
};

function Scope({ goal, areas }: { goal: Goal; areas: Area[] }) {
  const pane = usePane();
  const sheet = useSelection()?.active.sheet;
  const { sheets } = useSummary();
  const isSheet = (area: Area) => size(area) === size(WHOLE_SHEET);
  const scope = areas.map((area) => (isSheet(area) ? area.sheet : rectName(area))).join(", ");
  return (
    <small className="row wrap">
      <span className="muted">
        {GOALS[goal]} {scope || "the whole workbook"}.
      </span>
      <Link onClick={() => pane.proposals.propose(goal === "steps" ? "du" : "steps", areas)}>
        {goal === "steps" ? "Whole cases instead" : "Steps instead"}
      </Link>
      {scope && <Link onClick={() => pane.proposals.propose(goal)}>Whole workbook</Link>}
      {sheet && sheets.length > 1 && scope !== sheet && (
        <Link onClick={() => pane.proposals.propose(goal, [{ sheet, ...WHOLE_SHEET }])}>
          This sheet only
        </Link>
      )}
    </small>
  );
}

function AllCases() {
  const { data, error, more } = useList("cases", 20, (api, limit) => api.cases(0, limit));
  if (!data) return <Loading error={error} />;
  if (data.total === 0) return <p className="muted">Every case has been tested.</p>;
  return (
    <>
      <Cases cases={data.cases} named />
      <More left={data.total - data.cases.length} onMore={more} />
    </>
  );
}
