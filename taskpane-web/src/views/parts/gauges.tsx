import { Button, ProgressBar } from "@fluentui/react-components";
import type { Tint } from "../../host/host";
import { LOOKS } from "../../host/tints";
import { usePane } from "../../state/hooks";
import { isRunning, type Run } from "../../state/store";
import { Failure } from "./Messages";

export function Swatch({ tint }: { tint: Tint }) {
  const { name, fill, outline } = LOOKS[tint];
  const border = outline && `1px ${outline.style} ${outline.color}`;
  return (
    <span
      className="swatch"
      role="img"
      aria-label={name}
      title={name}
      style={{ background: fill, border }}
    />
  );
}

/** A job's progress with its Cancel button, or why it failed. */
export function RunStatus({ run, onRetry }: { run: Run; onRetry: () => void }) {
  const { jobs } = usePane();
  const { job, request } = run;
  const failure = run.error ?? (job?.state === "failed" ? job.sentence : undefined);
  if (failure) {
    return (
      <>
        <Failure error={failure} />
        <Button onClick={onRetry}>Try again</Button>
      </>
    );
  }
  if (!isRunning(run)) return null;
  return (
    <div className="row" role="status">
      <div className="stack grow">
        <small className="muted">{job?.sentence ?? "Starting…"}</small>
        <ProgressBar aria-label="Progress" value={job?.total ? job.done / job.total : undefined} />
      </div>
      <Button size="small" disabled={!job} onClick={() => jobs.cancel(request.kind)}>
        Cancel
      </Button>
    </div>
  );
}
