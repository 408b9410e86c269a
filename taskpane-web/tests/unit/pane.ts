// A pane between a host and a service that do only what each test says.

import { vi } from "vitest";
import { Connection } from "../../src/api/connection";
import type { Request, SessionApi } from "../../src/api/session-api";
import type { Job, Patch, Proposal, Session, Summary, Update } from "../../src/api/types";
import type { Edit, Host, HostListener } from "../../src/host/host";
import { openPane } from "../../src/state/pane";
import { area } from "./excel";

export const cell = { sheet: "Pay", row: 1, column: 0, address: "Pay!A2", title: "A2" };
export const proposal: Proposal = {
  cell,
  inputs: [],
  operands: [],
  value: { value: 20, text: "20" },
  why: "",
};
export const untested: Patch = { layer: "tested", shade: "untested", area: area("A2") };

export function summaryOf(tally: Partial<Summary["tally"]> = {}) {
  return { tally: { failed: 0, ...tally }, sheets: [] as unknown } as Summary;
}

export const session: Session = {
  id: "s",
  name: "Pay",
  host: "excel",
  revision: 1,
  summary: summaryOf(),
  shading: [untested],
  notices: [],
};

export function job(parts: Partial<Job> = {}) {
  return { id: "j", version: 1, state: "done", proposals: [proposal], fixes: [], ...parts } as Job;
}

/** A change that succeeds and raises the revision. */
export function change(parts: Partial<Update> = {}) {
  const nothing = { removed: [], added: [], writes: [], definitions: [], reread: [], notices: [] };
  const { name, summary } = session;
  const update = { name, summary, cells_changed: false, ...nothing, ...parts };
  return vi.fn<Request>((revision) => Promise.resolve({ revision: revision + 1, ...update }));
}

export function edit(parts: Partial<Edit> = {}): Edit {
  return { content: { cells: [] }, renames: new Map(), taken: vi.fn(), refused: vi.fn(), ...parts };
}

/** Gives the page a storage that outlives a pane, and answers with what is in it. */
export function stubStorage(): Map<string, string> {
  const kept = new Map<string, string>();
  const localStorage = {
    getItem: (key: string) => kept.get(key) ?? null,
    setItem: (key: string, value: string) => kept.set(key, value),
    removeItem: (key: string) => kept.delete(key),
  };
  vi.stubGlobal("window", { localStorage });
  return kept;
}

export function open(routes: Partial<SessionApi>, shadingCost: string | null = null) {
  const host = {
    abilities: {
      shadingCost,
      holdsWorkbook: true,
      keepsVersions: false,
      addSheet: null,
      selfCheck: null,
    },
    watch: vi.fn<Host["watch"]>(),
    select: vi.fn(),
    selection: vi.fn(),
    openDemo: vi.fn(),
    save: vi.fn(),
    shown: vi.fn<Host["shown"]>(),
    write: vi.fn<Host["write"]>(),
    changes: vi.fn<Host["changes"]>(),
    shade: vi.fn<Host["shade"]>(() => Promise.resolve([])),
  };
  const service = { isUp: true };
  const health = () => Promise.resolve(service.isUp ? {} : undefined);
  const usual: Partial<SessionApi> = {
    id: session.id,
    connection: Object.assign(new Connection(""), { health }),
    session: () => Promise.resolve(pane.review.state.session),
    startJob: () => Promise.resolve(job()),
    refresh: () => change(),
    edit: () => change({ cells_changed: true }),
    mark: () => change(),
  };
  const pane = openPane(Object.assign({}, usual, routes) as SessionApi, host, session);
  const [[listener]] = host.watch.mock.calls as [[HostListener]];
  const told = () => pane.messages.state.messages.map(({ sentence }) => sentence);
  return { pane, host, listener, service, told };
}
