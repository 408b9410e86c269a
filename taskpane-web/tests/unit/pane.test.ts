import { expect, test, vi } from "vitest";
import { Connection } from "../../src/api/connection";
import { ServiceError } from "../../src/api/service";
import type { Request, SessionApi } from "../../src/api/session-api";
import type { Job, Patch, Proposal, Session, Summary, Update } from "../../src/api/types";
import type { Host } from "../../src/host/host";
import { Pane, type SeenCell } from "../../src/state/pane";
import { failingState } from "../../src/state/store";
import { area } from "./excel";

const cell = { sheet: "Pay", row: 1, column: 0, address: "Pay!A2", title: "A2" };
const proposal: Proposal = { cell, inputs: [], value: { value: 20, text: "20" }, why: "" };
const untested: Patch = { layer: "tested", shade: "untested", area: area("A2") };
const summaryOf = (action: Summary["next"]["action"], failing = 0, broken = 0) =>
  ({ failing, broken, next: { action }, sheets: [] as unknown }) as Summary;
const summary = summaryOf("check");
const session: Session = {
  id: "s",
  name: "Pay",
  host: "excel",
  revision: 1,
  summary,
  shading: [untested],
  notices: [],
};

const job = (parts: Partial<Job>) =>
  ({ id: "j", version: 1, proposals: [proposal], ...parts }) as Job;

const seen = (text: string, revision: number) => ({ cell, value: { text }, revision }) as SeenCell;

/** A change that succeeds and raises the revision. */
function change(parts: Partial<Update> = {}) {
  const nothing = { removed: [], added: [], writes: [], reread: [], notices: [] };
  return vi.fn<Request>((revision) =>
    Promise.resolve({
      revision: revision + 1,
      summary,
      cells_changed: false,
      ...nothing,
      ...parts,
    }),
  );
}

function open(api: Partial<SessionApi>) {
  const host = {
    watch: vi.fn(),
    select: vi.fn(),
    selection: vi.fn(),
    openDemo: vi.fn(),
    write: vi.fn<Host["write"]>(),
    report: vi.fn<Host["report"]>(),
    shade: vi.fn<Host["shade"]>(() => Promise.resolve([])),
  };
  const routes = Object.assign(
    Object.create(null) as SessionApi,
    { refresh: () => change(), connection: Object.assign(new Connection(""), { health: vi.fn() }) },
    api,
  );
  const pane = new Pane(routes, host, session);
  const errors = () => pane.store.getState().messages.map(({ sentence }) => sentence);
  return { pane, host, errors, runs: () => pane.store.getState().runs };
}

test("changes go one at a time, and each paints what it changed", async () => {
  const mark = change({ removed: [{ ...untested }], added: [{ ...untested, shade: "tested" }] });
  const other = change();
  const { pane, host } = open({});
  await Promise.all([pane.change(mark), pane.change(other)]);
  expect([mark.mock.calls, other.mock.calls]).toEqual([[[1]], [[2]]]);
  expect(host.shade).toHaveBeenLastCalledWith([{ tint: "tested", area: area("A2") }]);
});

test("a change that another window overtook is not made blindly", async () => {
  const mark = change().mockRejectedValueOnce(new ServiceError("stale", ""));
  const { pane, errors } = open({ session: () => Promise.resolve({ ...session, revision: 7 }) });
  expect(await pane.change(mark)).toBe(false);
  expect(errors()).toEqual([expect.stringContaining("another window")]);
  expect(await pane.change(mark)).toBe(true);
  expect(mark.mock.calls).toEqual([[1], [7]]);
});

test("a proposal cannot be ticked once an edit may have changed its value", async () => {
  const mark = change();
  const { pane, host, errors, runs } = open({
    startJob: () => Promise.resolve(job({ state: "done" })),
    edit: () => change({ cells_changed: true }),
    mark: () => mark,
  });
  await pane.jobs.start({ kind: "generate" });
  host.report.mockImplementationOnce((_, post) => post({ cells: [] }));
  expect(await pane.answer(proposal, { verdict: "right" })).toBe(false);
  expect(mark).not.toHaveBeenCalled();
  expect(errors()).toEqual([expect.stringContaining("has changed")]);
  expect(runs().generate).toBeUndefined();
});

test("a value that is still on show after an edit has changed it cannot be ticked", async () => {
  const mark = change();
  const { pane, errors } = open({ cell: () => Promise.resolve(seen("22", 2)), mark: () => mark });
  await pane.change(change({ cells_changed: true }));
  expect(await pane.mark([area("A2")], { verdict: "right" }, seen("20", 1))).toBe(false);
  expect(mark).not.toHaveBeenCalled();
  expect(errors()).toEqual(["A2 is 22 now, so look again."]);
});

test("a value that an edit left alone can be ticked, even if the service stops", async () => {
  const mark = change();
  const { pane } = open({
    cell: vi
      .fn<SessionApi["cell"]>()
      .mockRejectedValueOnce(new ServiceError("unreachable", ""))
      .mockResolvedValue(seen("20", 7)),
    session: () => Promise.resolve({ ...session, revision: 7 }),
    mark: () => mark,
  });
  await pane.change(change({ cells_changed: true }));
  expect(await pane.mark([area("A2")], { verdict: "right" }, seen("20", 1))).toBe(true);
  expect(mark.mock.calls).toEqual([[7]]);
});

test("results stream in, marks go on meanwhile, and Cancel keeps what was found", async () => {
  let finish: (job: Job) => void = () => undefined;
  const cancelled = job({ state: "cancelled", version: 2 });
  const { pane, runs } = open({
    startJob: () => Promise.resolve(job({ state: "running" })),
    job: () => new Promise((resolve) => (finish = resolve)),
    cancelJob: () => (finish(cancelled), Promise.resolve(cancelled)),
    mark: () => change(),
  });
  const running = pane.jobs.start({ kind: "generate" });
  await vi.waitFor(() => expect(runs().generate?.job?.proposals).toHaveLength(1));
  expect(await pane.answer(proposal, { verdict: "right" })).toBe(true);
  pane.jobs.cancel("generate");
  await running;
  expect(runs().generate?.job).toEqual(cancelled);
});

test("a cell that could not be written is read again, so that the service learns why", async () => {
  const { pane, host, errors } = open({});
  host.write.mockRejectedValue(new Error("A2 has changed"));
  expect(await pane.change(change({ writes: [{ cell, before: {}, after: {} }] }))).toBe(false);
  expect(host.report).toHaveBeenLastCalledWith([area("A2")], expect.anything());
  expect(errors()).toEqual(["A2 has changed"]);
});

test("a test that cannot be computed leads to neither suspects nor fixes", async () => {
  const afterCross = async (summary: Summary) => {
    const { pane } = open({ mark: () => change({ summary }) });
    await pane.mark([area("A2")], { verdict: "wrong" });
    const { tab, shadingMode } = pane.store.getState();
    return [tab, shadingMode];
  };
  expect(await afterCross(summaryOf("check", 1))).toEqual(["check", "tested"]);
  expect(await afterCross(summaryOf("repair", 1))).toEqual(["fix", "suspects"]);
});

test("tests are called failing only where the summary proves it", () => {
  expect(failingState(summaryOf("check", 2))).toBe("cannot be computed");
  expect(failingState(summaryOf("repair", 1))).toBe("failing");
  expect(failingState(summaryOf("repair", 2))).toBe("not passing");
  expect(failingState(summaryOf("repair", 1, 1))).toBe("not passing");
});

test("only a mark counts as waiting for the service", async () => {
  const { pane } = open({ mark: () => change(), undo: () => change() });
  const waiting = () => pane.store.getState().pendingMarks;
  const others = [pane.undo(), pane.answer(proposal)];
  expect(waiting()).toBe(0);
  const marks = [
    pane.mark([area("A2")], { verdict: "right" }),
    pane.answer(proposal, { verdict: "right" }),
  ];
  expect(waiting()).toBe(2);
  await Promise.all([...others, ...marks]);
  expect(waiting()).toBe(0);
});
