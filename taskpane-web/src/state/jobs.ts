import { messageOf } from "../api/service";
import type { SessionApi } from "../api/session-api";
import type { Job, JobRequest } from "../api/types";
import type { Changes } from "./changes";
import { isRunning, type JobKind, type Run, type Store } from "./store";

/** Starts long work in the service and follows it into the store, one run of each kind. */
export class Jobs {
  constructor(
    private readonly api: SessionApi,
    private readonly store: Store,
    private readonly changes: Changes,
  ) {}

  async start(request: JobRequest): Promise<void> {
    const { kind } = request;
    const isCurrent = () => this.run(kind)?.request === request;
    const show = (job: Job) => {
      if (isCurrent()) this.set(kind, { request, job });
    };
    this.drop(kind);
    this.set(kind, { request });
    if (kind === "generate") this.store.setState({ answered: [] });
    try {
      let job = await this.changes.inTurn(async () => {
        if (!isCurrent()) return undefined;
        const started = await this.api.startJob(request);
        show(started);
        return started;
      });
      while (job?.state === "running" && isCurrent()) {
        job = await this.api.job(job.id, job.version);
        show(job);
      }
      if (job?.state === "running") this.stop(job);
      // A job learns things for the session: impossible paths, faults caught, sharper suspects.
      if (job && isCurrent()) {
        await this.changes.inTurn(() => this.changes.send(this.api.refresh(), { quiet: true }));
      }
    } catch (error) {
      if (isCurrent()) this.set(kind, { request, error: messageOf(error) });
    }
  }

  /** Stops a run and keeps what it has found. */
  cancel(kind: JobKind): void {
    const job = this.run(kind)?.job;
    if (job) this.stop(job);
  }

  /** Forgets the runs that failed, so that their views start them again. */
  dropFailed(): void {
    for (const run of Object.values<Run | undefined>(this.store.getState().runs)) {
      if (run?.error) this.drop(run.request.kind);
    }
  }

  dropAll(): void {
    for (const kind of Object.keys(this.store.getState().runs)) this.drop(kind as JobKind);
  }

  /** Stops a run and forgets it. One that has not begun will see the latest state, and stays. */
  drop(kind: JobKind): void {
    const run = this.run(kind);
    if (!run || (isRunning(run) && !run.job)) return;
    if (run.job?.state === "running") this.stop(run.job);
    this.set(kind, undefined);
  }

  private stop(job: Job): void {
    // If this fails the job runs on to its budget, and whoever follows it hears of the failure.
    this.api.cancelJob(job.id).catch(() => undefined);
  }

  private run(kind: JobKind): Run | undefined {
    return this.store.getState().runs[kind];
  }

  private set(kind: JobKind, run: Run | undefined): void {
    this.store.setState(({ runs }) => ({ runs: { ...runs, [kind]: run } }));
  }
}
