import { areaAt, size } from "../cells/address";
import type { Selection } from "../host/host";
import type { Pane } from "./pane";
import { showsFault, tell, usefulShading } from "./store";

interface Command {
  /** With Ctrl+Alt+Shift, as in the add-in's `shortcuts.json`. */
  key: string;
  /** Answers whether there is something to see in the pane. */
  run(pane: Pane, selection: Selection): boolean | Promise<boolean>;
}

function isOneCell({ areas }: Selection): boolean {
  return areas.reduce((cells, area) => cells + size(area), 0) === 1;
}

/** What the ribbon, the cell menu and the shortcuts do, under the names in the manifest. */
export const COMMANDS = {
  showPane: { key: "C", run: () => true },
  markRight: {
    key: "R",
    async run(pane, { areas }) {
      await pane.mark(areas, { verdict: "right" });
      const { messages, shadingMode } = pane.store.getState();
      // With neither the pane nor shading, a tick would leave no trace.
      return messages.length > 0 || shadingMode === "off";
    },
  },
  markWrong: {
    key: "W",
    async run(pane, selection) {
      if (isOneCell(selection)) pane.askExpected(selection.active);
      else await pane.mark(selection.areas, { verdict: "wrong" });
      return true;
    },
  },
  suggestFixes: {
    key: "F",
    async run(pane, { active }) {
      const { cell, mark } = await pane.api.cell(active);
      if (!showsFault(pane.store.getState().session.summary)) {
        const sentence = "To suggest a fix, Crossfoot needs to know of a value that is wrong.";
        tell(pane.store, { tone: "info", sentence });
        pane.askExpected(active);
      } else {
        // On the wrong value itself, the user wants its cause, wherever that lies.
        pane.searchFixes(mark === "wrong" ? {} : { cell });
      }
      return true;
    },
  },
  testCell: {
    key: "T",
    run(pane, selection) {
      pane.propose("du", isOneCell(selection) ? [areaAt(selection.active)] : selection.areas);
      return true;
    },
  },
  toggleShading: {
    key: "S",
    run(pane) {
      const state = pane.store.getState();
      // The pane first says what shading does to the workbook.
      if (!state.shadingOffered) return true;
      pane.shade(state.shadingMode === "off" ? usefulShading(state) : "off");
      return false;
    },
  },
} satisfies Record<string, Command>;

export type CommandName = keyof typeof COMMANDS;

/** Answers whether there is something to see in the pane. */
export async function runCommand(pane: Pane, name: CommandName): Promise<boolean> {
  let isWorthSeeing = true;
  await pane.reporting(async () => {
    // It would wait its turn, and by then be about other values than those that the user saw.
    if (!pane.api.connection.store.getState().online) return;
    const command: Command = COMMANDS[name];
    isWorthSeeing = await command.run(pane, await pane.host.selection());
  });
  return isWorthSeeing;
}

type KeyPress = Pick<KeyboardEvent, "ctrlKey" | "metaKey" | "altKey" | "shiftKey" | "code">;

export function shortcutOf(event: KeyPress): CommandName | undefined {
  if (!(event.ctrlKey || event.metaKey) || !event.altKey || !event.shiftKey) return undefined;
  const names = Object.keys(COMMANDS) as CommandName[];
  return names.find((it) => event.code === `Key${COMMANDS[it].key}`);
}

/** Runs the command of a key press, for a host that has no shortcuts of its own. */
export function runShortcut(pane: Pane, event: KeyboardEvent): void {
  const name = shortcutOf(event);
  if (!name) return;
  event.preventDefault();
  void runCommand(pane, name);
}
