import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { createContext, use, useState } from "react";
import { useStore } from "zustand";
import { failedWith } from "../api/service";
import type { SessionApi } from "../api/session-api";
import type { At } from "../api/types";
import type { Pane, SeenCell } from "./pane";
import type { State } from "./store";

export const PaneContext = createContext<Pane | undefined>(undefined);

export function usePane(): Pane {
  const pane = use(PaneContext);
  if (!pane) throw new Error("A view was drawn outside the pane.");
  return pane;
}

export function usePaneState<T>(select: (state: State) => T): T {
  return useStore(usePane().store, select);
}

export function useSummary() {
  return usePaneState((state) => state.session.summary);
}

/** Whether an action of the user is under way. */
export function useBusy(): boolean {
  return usePaneState((state) => state.pending > 0);
}

export function useOnline(): boolean {
  return useStore(usePane().api.connection.store, (state) => state.online);
}

async function patiently<T>(api: SessionApi, ask: () => Promise<T>): Promise<T> {
  try {
    return await ask();
  } catch (error) {
    if (!failedWith(error, "unreachable")) throw error;
    await api.connection.restored();
    return ask();
  }
}

/** Asks the service, and again after every change. The last answer stays up meanwhile. */
export function useAnswer<T>(
  key: unknown[],
  ask: (api: SessionApi, revision: number) => Promise<T>,
) {
  const { api } = usePane();
  const id = usePaneState((state) => state.session.id);
  const revision = usePaneState((state) => state.session.revision);
  return useQuery({
    queryKey: [id, revision, ...key],
    queryFn: () => patiently(api, () => ask(api, revision)),
    placeholderData: keepPreviousData,
  });
}

/** The start of a long list, and a way to get more of it. */
export function useList<T>(
  name: string,
  step: number,
  ask: (api: SessionApi, limit: number) => Promise<T>,
) {
  const [limit, setLimit] = useState(step);
  const { data, error } = useAnswer([name, limit], (api) => ask(api, limit));
  return { data, error, more: () => setLimit(limit + Math.max(step, limit)) };
}

export function useCell(cell: At) {
  return useAnswer(
    ["cell", cell.sheet, cell.row, cell.column],
    async (api, revision): Promise<SeenCell> => ({ ...(await api.cell(cell)), revision }),
  );
}
