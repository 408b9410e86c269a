import { Button, Link } from "@fluentui/react-components";
import { useEffect } from "react";
import { rectName, size, WHOLE_SHEET, type Area } from "../../cells/address";
import { useList, usePane, usePaneState, useSummary } from "../../state/hooks";
import { isRunning, proposalKey, type Run } from "../../state/store";
import { Cases } from "../parts/Cases";
import { Fold, More } from "../parts/lists";
import { Loading } from "../parts/Messages";
import { ProposalCard } from "../parts/ProposalCard";
import { RunStatus } from "../parts/RunStatus";

export function NextTab() {
  const pane = usePane();
  const run = usePaneState((state) => state.runs.generate);
  useEffect(() => {
    if (!run) pane.propose();
  }, [pane, run]);

  const unreached = run?.job?.unreached ?? [];
  return (
    <>
      {run && <Proposals run={run} />}
      <div>
        {unreached.length > 0 && (
          <Fold title="No test was found for" note={unreached.length}>
            <Cases cases={unreached} named />
          </Fold>
        )}
        <Fold title="All untested cases">
          <AllCases />
        </Fold>
      </div>
    </>
  );
}

function Proposals({ run }: { run: Run }) {
  const pane = usePane();
  const answered = usePaneState((state) => state.answered);
  const { tested } = useSummary();
  const { goal = "du", areas = [] } = run.request.kind === "generate" ? run.request : {};
  const proposals = run.job?.proposals ?? [];
  const left = proposals.filter((it) => !answered.includes(proposalKey(it)));
  const [current] = left;
  const ended = !isRunning(run) && !run.error && run.job?.state !== "failed";
  const again = () => pane.propose(goal, areas);
  return (
    <>
      <RunStatus run={run} onRetry={again} />
      {current && (
        <ProposalCard
          title={`Test ${proposals.length - left.length + 1} of ${proposals.length}`}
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
            <Button size="small" appearance="primary" onClick={() => pane.seedFaults()}>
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

function Scope({ goal, areas }: { goal: "du" | "mutation"; areas: Area[] }) {
  const pane = usePane();
  const sheet = usePaneState((state) => state.selection?.active.sheet);
  const { sheets } = useSummary();
  const isSheet = (area: Area) => size(area) === size(WHOLE_SHEET);
  const scope = areas.map((area) => (isSheet(area) ? area.sheet : rectName(area))).join(", ");
  return (
    <small className="row wrap">
      <span className="muted">
        {goal === "mutation" ? "Tests that catch more faults in" : "Tests for"}{" "}
        {scope || "the whole workbook"}.
      </span>
      {scope && <Link onClick={() => pane.propose(goal)}>Whole workbook</Link>}
      {sheet && sheets.length > 1 && scope !== sheet && (
        <Link onClick={() => pane.propose(goal, [{ sheet, ...WHOLE_SHEET }])}>This sheet only</Link>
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
