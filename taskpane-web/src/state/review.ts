import { failedWith, unreachable } from "../api/errors";
import type { Request, SessionApi } from "../api/session-api";
import type { Patch, Session, Update } from "../api/types";
import { areaAt, areaName, type Area } from "../cells/address";
import type { Edit, Host, Reread } from "../host/host";
import type { Messages } from "./messages";
import { Outbox } from "./outbox";
import { Slice } from "./slice";
import { Turns } from "./turns";

/** Counters that a result is stamped with. It stands for as long as its counter does. */
export interface Basis {
  /** Rises when cells or the limits of inputs change. */
  inputs: number;
  /** Rises with those, and with all that the user says. */
  everything: number;
}

/** Which results a change overturns, where the service's answer does not tell. */
export type Reach = "nothing" | "inputs";

/** The new name of each sheet that was renamed. */
export type Renames = ReadonlyMap<string, string>;

export interface ReviewState {
  session: Session;
  basis: Basis;
  /** Actions of the user that are not finished. */
  pending: number;
  online: boolean;
  /** The host is not answering, most likely because a cell is being edited. */
  hostWaiting: boolean;
  /** The workbook has edits that the service has not taken in. */
  behind: boolean;
}

/** The workbook has changed, and the service cannot say for now what follows from that. */
export function isOutOfDate({ behind, online, hostWaiting }: ReviewState): boolean {
  return behind && (!online || hostWaiting);
}

/** Whether a check fails. One that could not run shows no fault. */
export function showsFault({ session }: ReviewState): boolean {
  return session.summary.tally.failed > 0;
}

/** The review as the service has it, kept in step with the workbook in the host. */
export class Review extends Slice<ReviewState> {
  readonly close: () => void;
  private readonly turns = new Turns();
  /** Reading the host has turns of its own, so that it goes on while the service is away. */
  private readonly reads = new Turns();
  private readonly outbox = new Outbox();
  private readonly toReread: Area[] = [];
  private hasUnreadEdits = false;

  constructor(
    readonly api: SessionApi,
    private readonly host: Host,
    private readonly messages: Messages,
    session: Session,
  ) {
    super({
      session,
      basis: { inputs: 0, everything: 0 },
      pending: 0,
      online: api.connection.online,
      hostWaiting: false,
      behind: false,
    });
    this.close = api.connection.store.subscribe(({ online }) => {
      if (online) messages.clear();
      this.set({ online });
      if (online) void messages.reporting(() => this.inTurn(() => this.catchUp()));
    });
  }

  /** Makes a change, and answers whether it was made. If not, the user has been told why. */
  change(request: Request, reach?: Reach): Promise<boolean> {
    return this.act(() => this.send(request, reach));
  }

  /** It may take back a limit or an answer to a proposal, which no cell shows. */
  undo(): Promise<boolean> {
    return this.change(this.api.undo(), "inputs");
  }

  reread(): Promise<boolean> {
    return this.act(() => Promise.resolve(), "everything");
  }

  /** Runs an action of the user in its turn. Only marks wait for a service that is away. */
  act(task: () => Promise<void>, also?: Reread): Promise<boolean> {
    return this.working(() =>
      this.messages.reporting(() =>
        this.state.online ? this.inTurn(task, also) : Promise.reject(unreachable()),
      ),
    );
  }

  /** Counts `task` as an action of the user, which ends the messages of the last one. */
  async working<T>(task: () => Promise<T>): Promise<T> {
    if (this.state.pending === 0) this.messages.clear();
    this.set({ pending: this.state.pending + 1 });
    try {
      return await task();
    } finally {
      this.set({ pending: this.state.pending - 1 });
    }
  }

  /** Runs `task` after all earlier ones, once the service has seen the user's latest edits. */
  inTurn<T>(task: () => Promise<T>, also: Reread = []): Promise<T> {
    return this.turns.take(async () => {
      await this.synchronise(also);
      return task();
    });
  }

  /** Makes a change from within a turn, and writes to the workbook what follows from it. */
  async send(request: Request, reach?: Reach): Promise<void> {
    const { writes, definitions } = await this.post(request, reach).catch((error: unknown) => {
      if (!failedWith(error, "stale")) throw error;
      throw new Error("This workbook was changed in another window. Look again, then retry.");
    });
    if (writes.length + definitions.length + this.toReread.length === 0) return;
    try {
      if (writes.length + definitions.length > 0) await this.host.write(writes, definitions);
    } finally {
      // Also after a failure, which may mean that the service's copy is behind.
      const written = writes.map(({ cell }) => areaAt(cell));
      await this.synchronise(written, reach);
    }
  }

  /**
   * Sends a mark after the edits made before it and before those made after it, however long the
   * service is away. `request` is tried again after an outage, so it must do no harm twice.
   */
  async queue(also: Area[], request: (renames: Renames) => Promise<Request>): Promise<void> {
    const { sent } = await this.reads.take(async () => {
      const renames = await this.readEdits(also);
      const send = () => this.insist(async () => this.post(await request(renames)));
      return { sent: this.outbox.addMark(send) };
    });
    // Whatever fails in this turn fails the mark too.
    this.turns.take(() => this.flush()).catch(() => undefined);
    return sent;
  }

  /** The host says that the workbook may have changed. */
  edited(): void {
    this.hasUnreadEdits = true;
    this.set({ behind: true });
    void this.messages.reporting(() => this.inTurn(() => Promise.resolve()));
  }

  waitForHost(hostWaiting: boolean): void {
    this.set({ hostWaiting });
  }

  private async synchronise(also: Reread, reach?: Reach): Promise<void> {
    await this.reads.take(() => this.readEdits(also, reach));
    await this.flush(reach);
  }

  private async flush(reach?: Reach): Promise<void> {
    try {
      await this.outbox.send();
      if (this.toReread.length === 0) return;
      await this.reads.take(() => this.readEdits(this.toReread.splice(0), reach));
      await this.outbox.send();
    } finally {
      this.toReread.length = 0;
      this.set({ behind: this.hasUnreadEdits || this.outbox.holdsEdit });
    }
  }

  private async readEdits(also: Reread, reach?: Reach): Promise<Renames> {
    const edit = await this.host.changes(also);
    this.hasUnreadEdits = false;
    if (!edit) return new Map();
    const send = async () => {
      await this.insist(() => this.postEdit(edit, reach));
      await edit.taken(this.state.session);
    };
    this.outbox.addEdit(send, () => edit.refused());
    return edit.renames;
  }

  private async postEdit({ content }: Edit, reach?: Reach): Promise<void> {
    if ("cells" in content) await this.post(this.api.edit(content.cells), reach);
    else if ("copy" in content) this.adopt(await this.api.service.open(content.copy));
    else await this.post(this.api.replace(content.workbook), reach);
  }

  /** For what holds whatever happened meanwhile: the host's cells, and a mark with its values. */
  private insist(post: () => Promise<unknown>): Promise<void> {
    return this.api.connection.patiently(async () => {
      await post().catch((error: unknown) => {
        if (!failedWith(error, "stale")) throw error;
        return post();
      });
    });
  }

  private async post(request: Request, reach?: Reach): Promise<Update> {
    const update = await request(this.state.session.revision).catch(async (error: unknown) => {
      if (failedWith(error, "stale")) await this.catchUp();
      throw error;
    });
    const { session, basis, pending } = this.state;
    const { revision, name, summary, notices, cells_changed } = update;
    const overturns = reach !== "nothing" && revision !== session.revision;
    this.toReread.push(...update.reread);
    this.set({
      session: { ...session, revision, name, summary, shading: patched(session.shading, update) },
      basis: overturns ? advanced(basis, cells_changed || reach === "inputs") : basis,
    });
    // News of an edit in the host replaces older news. An action has cleared that already.
    if (notices.length > 0 && pending === 0) this.messages.clear();
    this.messages.tell(...notices);
    return update;
  }

  /** Takes the whole review from the service, after it restarted or another window changed it. */
  private async catchUp(): Promise<void> {
    const session = await this.api.session();
    const { session: known, basis } = this.state;
    this.set({ session, basis: session.revision === known.revision ? basis : advanced(basis) });
  }

  /** Goes on with the review of a copy, after Save As. */
  private adopt(session: Session): void {
    this.api.id = session.id;
    this.set({ session, basis: advanced(this.state.basis) });
    this.messages.tell(...session.notices);
  }
}

function advanced({ inputs, everything }: Basis, inputsToo = true): Basis {
  return { inputs: inputs + Number(inputsToo), everything: everything + 1 };
}

function patched(shading: Patch[], { removed, added }: Update): Patch[] {
  if (removed.length === 0 && added.length === 0) return shading;
  const key = ({ shade, area }: Patch) => `${shade} ${areaName(area)}`;
  const gone = new Set(removed.map(key));
  return shading.filter((patch) => !gone.has(key(patch))).concat(added);
}
