// The place in a workbook, as the address bar holds it.

import { linkedPlace, linkTo } from "../api/link";
import type { Summary } from "../api/types";
import { parseArea, rectName, type Area } from "../cells/address";
import type { BrowserHost } from "../host/browser/browser-host";

/** Safari throws when a page rewrites its address more than 100 times in 30 seconds. */
const PAUSE_MS = 350;

/** The cells that the address names, if the workbook still has their sheet. */
export function linkedArea({ sheets }: Summary): Area | undefined {
  const area = parseArea(linkedPlace() ?? "");
  return sheets.some(({ name }) => name === area?.sheet) ? area : undefined;
}

export function placeOf(host: BrowserHost): string {
  const area = host.store.getState().selection.areas.at(-1);
  if (!area) return "";
  const sheet = /^\w+$/.test(area.sheet) ? area.sheet : `'${area.sheet.replaceAll("'", "''")}'`;
  return `${sheet}!${rectName(area)}`;
}

/**
 * Keeps the address bar on the selection, and the selection on the address after Back. Another
 * sheet and a jump from the Name box are steps that Back retraces. Answers with how to stop.
 */
export function followPlace(
  host: BrowserHost,
  session: string,
  summary: () => Summary,
): () => void {
  let [place, written] = [placeOf(host), placeOf(host)];
  let pause: ReturnType<typeof setTimeout> | undefined;
  let isRetracing = false;
  const write = () => {
    if (place !== written) linkTo(session, (written = place));
  };
  const unsubscribe = host.store.subscribe((now, before) => {
    if (now.selection === before.selection || isRetracing) return;
    if (
      now.jumps !== before.jumps ||
      now.selection.active.sheet !== before.selection.active.sheet
    ) {
      write();
      place = placeOf(host);
      if (place !== written) linkTo(session, (written = place), "step");
      return;
    }
    place = placeOf(host);
    if (pause) return;
    write();
    pause = setTimeout(() => {
      pause = undefined;
      write();
    }, PAUSE_MS);
  });
  const retrace = () => {
    const area = linkedArea(summary());
    isRetracing = true;
    if (area) void host.select(area);
    isRetracing = false;
    place = written = placeOf(host);
  };
  addEventListener("popstate", retrace);
  return () => {
    unsubscribe();
    clearTimeout(pause);
    removeEventListener("popstate", retrace);
  };
}
