import { Button, Link } from "@fluentui/react-components";
import { useEffect } from "react";
import type { Job } from "../../api/types";
import { useAnswer, useBusy, usePane, usePaneState, useSummary } from "../../state/hooks";
import { FIXES_AT_A_TIME, isRunning, proposalKey, showsFault } from "../../state/store";
import { count } from "../../words";
import { CellLink, Section } from "../parts/lists";
import { ProposalCard } from "../parts/ProposalCard";
import { RunStatus } from "../parts/RunStatus";
import { Confirmation } from "./Confirmation";
import { FixCard } from "./FixCard";
import { Suspects } from "./Suspects";

export function FixTab() {
  const pane = usePane();
  const summary = useSummary();
  const confirming = usePaneState((state) => state.confirming);
  if (confirming) return <Confirmation key={confirming.fix.key} {...confirming} />;
  if (showsFault(summary)) {
    return (
      <>
        {summary.failing > 0 ? <Failing /> : <Broken />}
        <Search />
        <Suspects />
      </>
    );
  }
  return (
    <section className="empty">
      <h2>No test is failing</h2>
      {summary.failing > 0 && (
        <Link onClick={() => pane.show("results")}>
          {count(summary.failing, "test")} cannot be computed
        </Link>
      )}
      <p className="muted">
        When a value looks wrong, select it and choose Wrong. Crossfoot then shows where the fault
        probably is, and changes that give the value you expect.
      </p>
      <Button onClick={() => pane.show("check")}>Check a value</Button>
      <Link onClick={() => pane.show("first-look")}>See what the first look finds</Link>
    </section>
  );
}

/** The first failing test, as the problem that the fixes below are to solve. */
function Failing() {
  const pane = usePane();
  const { failing, broken } = useSummary();
  const first = useAnswer(["tests", 1], (api) => api.tests(0, 1)).data?.tests[0];
  if (!first?.cell) return null;
  // Tests that fail are listed before those that cannot be computed.
  if (first.state !== "failed") return broken > 0 ? <Broken /> : null;
  const { cell, inputs } = first;
  const verdict = first.sentence.replace(/\.$/, inputs.length > 0 ? ", with other inputs." : ".");
  return (
    <p className="problem">
      <CellLink cell={cell} />
      {verdict.startsWith(cell.title) ? verdict.slice(cell.title.length) : `: ${verdict}`}{" "}
      {failing > 1 && (
        <Link onClick={() => pane.show("results")}>
          {count(failing - 1, "more test does", "more tests do")} not pass
        </Link>
      )}
    </p>
  );
}

function Broken() {
  const pane = usePane();
  const first = useAnswer(["invariants", 0], (api) => api.invariants(0)).data?.kept[0];
  if (!first) return null;
  return (
    <p className="problem">
      This no longer holds: {first.sentence} {first.breaches[0]?.sentence}{" "}
      <Link onClick={() => pane.show("invariants")}>Loosen or dismiss it</Link>
    </p>
  );
}

function Search() {
  const pane = usePane();
  const run = usePaneState((state) => state.runs.repair);
  const search = usePaneState((state) => state.search);
  const busy = useBusy();
  useEffect(() => {
    if (!run && !busy) pane.searchFixes(search);
  }, [pane, run, busy, search]);
  if (!run) return null;

  const { job } = run;
  const ended = job?.state === "done" || job?.state === "cancelled";
  const again = () => pane.searchFixes(search);
  const more = () => pane.searchFixes({ ...search, limit: search.limit + FIXES_AT_A_TIME });
  return (
    <Section title={search.cell ? `Fixes for ${search.cell.title}` : "Suggested fixes"}>
      <RunStatus run={run} onRetry={again} />
      {job && <Fixes job={job} settled={!isRunning(run)} />}
      {ended && job.fixes.length === 0 && <p>{job.sentence}</p>}
      <div className="row wrap">
        {ended && job.more_fixes && <Link onClick={more}>More fixes</Link>}
        {job?.state === "cancelled" && <Link onClick={again}>Search again</Link>}
        {search.cell && <Link onClick={() => pane.searchFixes()}>Fixes in any cell</Link>}
      </div>
    </Section>
  );
}

function Fixes({ job, settled }: { job: Job; settled: boolean }) {
  const answered = usePaneState((state) => state.answered);
  const { fixes, question } = job;
  const [first, ...others] = fixes;
  const asks = settled && question && !answered.includes(proposalKey(question));
  return (
    <>
      {first && <FixCard key={first.key} fix={first} rank={1} />}
      {asks && <ProposalCard title="One question to be sure" proposal={question} />}
      {others.map((fix, index) => (
        <FixCard key={fix.key} fix={fix} rank={index + 2} />
      ))}
    </>
  );
}
