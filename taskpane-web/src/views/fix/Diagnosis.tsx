import { Link } from "@fluentui/react-components";
import type { Cause, Fix, Job } from "../../api/types";
import { sameCell } from "../../cells/address";
import { nextStep } from "../../state/fixes";
import { usePane, useRun, useSlice } from "../../state/hooks";
import { proposalKey } from "../../state/proposals";
import { isRunning } from "../../state/search";
import { ChangeButton } from "../parts/ChangeButton";
import { Difference } from "../parts/Difference";
import { Fold, Remarks } from "../parts/lists";
import { ProposalCard } from "../parts/ProposalCard";
import { RunStatus } from "../parts/RunStatus";
import { Causes } from "./Causes";
import { FixCard } from "./FixCard";
import { groupsOf, type Group } from "./groups";
import { OwnIdea } from "./OwnIdea";

/** What the search for fixes has found, and how far it can be believed. */
export function Diagnosis() {
  const { fixes } = usePane();
  const run = useRun(fixes.search);
  const cell = useSlice(fixes, (state) => state.cell);
  const job = run?.job;
  const ended = job?.state === "done" || job?.state === "cancelled";
  const again = () => fixes.findAgain();
  const { believable, coincidences } = groupsOf(job?.fixes ?? []);
  const isUnconvinced = job?.verdict === "nothing_convincing";
  const [first, ...others] = isUnconvinced ? [] : believable;
  const folded = isUnconvinced ? [...believable, ...coincidences] : coincidences;
  // The first fix says the same, with the change to make.
  const isMended = ({ kind, cell }: Cause) =>
    kind === "data" && first?.fix.steps.some((it) => sameCell(cell, it.changes[0]?.cell));
  return (
    <section className="stack" aria-label={cell ? `Fixes for ${cell.title}` : "Suggested fixes"}>
      {cell && <h2>Fixes for {cell.title}</h2>}
      <RunStatus search={fixes.search} onRetry={again} />
      {ended && <Conclusion job={job} />}
      {job && <Causes causes={job.causes.filter((cause) => !isMended(cause))} />}
      {first && <Cards groups={[first]} />}
      {job && !isRunning(run) && <Question job={job} />}
      {job && job.drivers.length > 0 && (
        <div>
          <h3>What drives this figure</h3>
          <Remarks remarks={job.drivers} />
        </div>
      )}
      {others.length > 0 && job?.verdict === "likely" ? (
        <Fold title="Less likely fixes" note={others.length}>
          <Cards groups={others} />
        </Fold>
      ) : (
        <Cards groups={others} />
      )}
      <div>
        {folded.length > 0 && (
          <Fold title="Changes that only happen to fit" note={folded.length}>
            <small className="muted">
              Many changes can force one figure. These give yours, but little else speaks for them.
            </small>
            <Cards groups={folded} />
          </Fold>
        )}
        {job && job.rejected.length > 0 && <Rejected fixes={job.rejected} />}
        <Fold title="Try your own idea">
          <OwnIdea />
        </Fold>
      </div>
      <div className="row wrap">
        {ended && job.more_fixes && <Link onClick={() => fixes.findMore()}>More fixes</Link>}
        {job?.state === "cancelled" && <Link onClick={again}>Search again</Link>}
        {cell && <Link onClick={() => fixes.find()}>Fixes in any cell</Link>}
      </div>
    </section>
  );
}

function Conclusion({ job: { verdict, sentence } }: { job: Job }) {
  return (
    <p className={verdict === "likely" ? "conclusion likely" : "conclusion"} role="status">
      {sentence}
    </p>
  );
}

function Cards({ groups }: { groups: Group[] }) {
  return groups.map((group) => (
    <FixCard key={group.fix.key} name={`Fix ${group.rank}`} {...group} />
  ));
}

function Question({ job: { question, steps, verdict } }: { job: Job }) {
  const { fixes, proposals } = usePane();
  const answered = useSlice(proposals, (state) => state.answered);
  const step = nextStep(
    steps,
    useSlice(fixes, (state) => state.unsure),
  );
  const title = verdict === "likely" ? "One question to be sure" : "One question to narrow it down";
  if (step)
    return <ProposalCard title={title} proposal={step} onPass={() => fixes.passOver(step)} />;
  if (!question || answered.includes(proposalKey(question))) return null;
  return <ProposalCard title={title} proposal={question} />;
}

function Rejected({ fixes }: { fixes: Fix[] }) {
  const { api } = usePane();
  return (
    <Fold title="Fixes that you rejected" note={fixes.length}>
      <ul className="list">
        {fixes.map(({ key, title, steps }) => (
          <li key={key} className="stack">
            <span>{title}</span>
            {steps.map((step, index) => (
              <Difference key={index} step={step} />
            ))}
            <div className="row">
              <ChangeButton request={api.restoreFix(key)}>Restore</ChangeButton>
            </div>
          </li>
        ))}
      </ul>
    </Fold>
  );
}
