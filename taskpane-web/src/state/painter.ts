import { messageOf } from "../api/service";
import { areaAt } from "../cells/address";
import type { Host, Paint } from "../host/host";
import { isRunning, tell, type State, type Store } from "./store";

function topFix({ runs, confirming }: State) {
  return confirming?.fix ?? (isRunning(runs.repair) ? undefined : runs.repair?.job?.fixes[0]);
}

/** What the sheet should show. Later entries lie over earlier ones. */
export function paintOf(state: State): Paint[] {
  const { shadingMode, session } = state;
  if (shadingMode === "off") return [];
  const shades = session.shading
    .filter(({ layer }) => layer === shadingMode || layer === "marks")
    .map(({ shade, area }): Paint => ({ tint: shade, area }));
  const steps = shadingMode === "suspects" ? (topFix(state)?.steps ?? []) : [];
  const changes = steps.flatMap((step) => step.changes);
  return shades.concat(changes.map(({ cell }) => ({ tint: "fix", area: areaAt(cell) })));
}

/**
 * Repaints the host whenever the shading changes, skipping states that were overtaken. Where that
 * costs an undo step, the user's own edit is not followed by one, so that Ctrl+Z takes it back.
 */
export function keepPainted(store: Store, host: Host): () => void {
  let painting = false;
  let wanted = true;
  let refused = "";

  async function paint() {
    if (painting) return;
    painting = true;
    while (wanted) {
      wanted = false;
      try {
        const sheets = (await host.shade(paintOf(store.getState()))).join(", ");
        if (sheets && sheets !== refused) {
          const sentence = `Excel does not let Crossfoot change the shading on ${sheets}, probably because of sheet protection. The map under More shows the same.`;
          tell(store, { tone: "warning", sentence });
        }
        refused = sheets;
      } catch (error) {
        tell(store, { tone: "error", sentence: `Shading failed: ${messageOf(error)}` });
      }
    }
    painting = false;
  }

  // With shading off, this removes whatever a crash left behind.
  void paint();
  return store.subscribe((now, before) => {
    const changed =
      now.session.shading !== before.session.shading || topFix(now) !== topFix(before);
    const isDue =
      now.shadingMode !== before.shadingMode ||
      (before.shadingBehind && !now.shadingBehind) ||
      (changed && now.shadingMode !== "off");
    if (!isDue) return;
    if (host.shadingWarning !== undefined && (now.followingEdit || now.shadingBehind)) {
      store.setState({ shadingBehind: true });
      return;
    }
    wanted = true;
    // Once the rest of this change is in the store, as each repaint costs an undo step in Excel.
    queueMicrotask(() => void paint());
  });
}
