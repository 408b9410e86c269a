import { failedWith } from "../api/service";
import type { Request, SessionApi } from "../api/session-api";
import type { Patch, Update } from "../api/types";
import { areaAt, areaName, type Area } from "../cells/address";
import type { Host } from "../host/host";
import { tell, type Store } from "./store";

/** What a change has made out of date. */
export type Outdated = "marks" | "cells";

interface Manner {
  /** Leaves the results of jobs standing. */
  quiet?: boolean;
  /** Waits for a service that has stopped. Only for what does no harm if it is made twice. */
  patient?: boolean;
  /**
   * Is sent again if another window has changed the session. That suits the host's cells, which
   * are still the truth, but not a user's request, which was made while looking at older results.
   */
  retriesIfStale?: boolean;
}

/** Keeps the workbook in the host and the session in the service in step. */
export class Changes {
  private last: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly api: SessionApi,
    private readonly host: Host,
    private readonly store: Store,
    private readonly outdate: (what: Outdated) => void,
  ) {}

  /** Runs `task` after all earlier ones, once the service has seen the user's latest edits. */
  inTurn<T>(task: () => Promise<T>, also: Area[] | "everything" = []): Promise<T> {
    const result = this.last.then(async () => {
      await this.report(also, false);
      return task();
    });
    this.last = result.catch(() => undefined);
    return result;
  }

  /** Makes a change from within a turn. */
  async send(request: Request, { quiet = false, patient = false }: Manner = {}): Promise<void> {
    const { writes, reread } = await this.post(request, { quiet, patient });
    if (writes.length === 0 && reread.length === 0) return;
    try {
      if (writes.length > 0) await this.host.write(writes);
    } finally {
      // Also after a failure, which may mean that the service's copy is behind.
      await this.report([...writes.map(({ cell }) => areaAt(cell)), ...reread], quiet);
    }
  }

  /** Asks a question from within a turn, and waits for a service that has stopped. */
  async ask<T>(question: () => Promise<T>): Promise<T> {
    try {
      return await question();
    } catch (error) {
      if (!failedWith(error, "unreachable")) throw error;
      await this.awaitService();
      return question();
    }
  }

  private async report(also: Area[] | "everything", quiet: boolean): Promise<void> {
    const reread: Area[] = [];
    const report = (areas: typeof also) =>
      this.host.report(areas, async (edit) => {
        const request =
          "cells" in edit ? this.api.edit(edit.cells) : this.api.replace(edit.workbook);
        reread.push(
          ...(await this.post(request, { quiet, patient: true, retriesIfStale: true })).reread,
        );
      });
    await report(also);
    if (reread.length > 0) await report([...reread]);
  }

  /** Takes the whole session from the service, after it restarted or another window changed it. */
  async catchUp(): Promise<void> {
    this.store.setState({ session: await this.api.session() });
  }

  private async awaitService(): Promise<void> {
    await this.api.connection.restored();
    await this.catchUp();
  }

  private async post(request: Request, manner: Manner): Promise<Update> {
    const { revision } = this.store.getState().session;
    let update;
    try {
      update = await request(revision);
    } catch (error) {
      if (manner.patient && failedWith(error, "unreachable")) {
        await this.awaitService();
        return this.post(request, { ...manner, patient: false });
      }
      if (!failedWith(error, "stale")) throw error;
      await this.catchUp();
      this.outdate("cells");
      if (manner.retriesIfStale) return this.post(request, { ...manner, retriesIfStale: false });
      throw new Error("This workbook was changed in another window. Look again, then retry.", {
        cause: error,
      });
    }
    this.store.setState(({ session }) => ({
      session: {
        ...session,
        revision: update.revision,
        summary: update.summary,
        shading: patched(session.shading, update),
      },
    }));
    // News of an edit in the host replaces older news. An action of the user has cleared it already.
    if (update.notices.length > 0 && this.store.getState().pending === 0) {
      this.store.setState({ messages: [] });
    }
    tell(this.store, ...update.notices);
    if (!manner.quiet && update.revision !== revision) {
      this.outdate(update.cells_changed ? "cells" : "marks");
    }
    return update;
  }
}

function patched(shading: Patch[], { removed, added }: Update): Patch[] {
  if (removed.length === 0 && added.length === 0) return shading;
  const key = ({ shade, area }: Patch) => `${shade} ${areaName(area)}`;
  const gone = new Set(removed.map(key));
  return shading.filter((patch) => !gone.has(key(patch))).concat(added);
}
