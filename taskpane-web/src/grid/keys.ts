// What each key does, as in Microsoft's "Keyboard shortcuts in Excel". Ctrl is also the Mac's Cmd.

import { LAST_COLUMN, LAST_ROW, WHOLE_SHEET, type Point } from "../cells/address";
import { shortcutOf } from "../state/commands";
import { clear, editLines, fillFromFirst, retrace } from "./changes";
import { copy } from "./clipboard";
import type { Control, Reach } from "./control";
import { afterKey, inserted, withNextAnchors, type Edit } from "./edit";
import { isWholeColumns, isWholeRows } from "./moves";

export type KeyPress = Pick<
  KeyboardEvent,
  "key" | "code" | "ctrlKey" | "altKey" | "metaKey" | "shiftKey"
>;
type Action = () => unknown;
type Keys = Partial<Record<string, Action | false>>;

const DOWN = { row: 1, column: 0 };
const RIGHT = { row: 0, column: 1 };
const ARROWS: Partial<Record<string, Point>> = {
  ArrowUp: { row: -1, column: 0 },
  ArrowDown: DOWN,
  ArrowLeft: { row: 0, column: -1 },
  ArrowRight: RIGHT,
};
const ADVANCES: Partial<Record<string, Point>> = {
  Enter: DOWN,
  "Shift+Enter": ARROWS.ArrowUp,
  Tab: RIGHT,
  "Shift+Tab": ARROWS.ArrowLeft,
};

/** Takes a key for the grid or one of its fields. Answers whether the browser should leave it be. */
export function press(
  control: Control,
  { key, code, ctrlKey, altKey, metaKey, shiftKey }: KeyPress,
): boolean {
  const pressed = { key, code, ctrlKey, altKey, metaKey, shiftKey };
  if (shortcutOf(pressed)) return false;
  const actionNow = () => {
    const { edit } = control.state;
    return edit ? whileEditing(control, edit, pressed) : whileReady(control, pressed);
  };
  if (!control.queue.isBlocked) {
    const action = actionNow();
    if (action) control.queue.run(action);
    return action !== undefined;
  }
  if (!whileReady(control, pressed) && !/^(F4|Enter|\+|-)$/.test(key)) return false;
  control.queue.run(() => {
    const [action, { edit }] = [actionNow(), control.state];
    const isForField = edit && (isCharacter(pressed) || !(ctrlKey || metaKey));
    if (!action && isForField) control.setEdit(afterKey(edit, key));
    return action?.();
  });
  return true;
}

/** AltGr arrives as Ctrl+Alt, and types characters such as @ and €. */
function isCharacter({ key, ctrlKey, altKey, metaKey }: KeyPress): boolean {
  return key.length === 1 && !metaKey && (!ctrlKey || altKey);
}

/** `Ctrl+Shift+Z`. A letter of another alphabet is known by its place on the keyboard. */
function nameOf({ key, code, ctrlKey, altKey, metaKey, shiftKey }: KeyPress): string {
  const letter = /^[ -~]$/.test(key) ? key.toUpperCase() : /^Key(.)$/.exec(code)?.[1];
  const held = [(ctrlKey || metaKey) && "Ctrl", altKey && "Alt", shiftKey && "Shift"];
  return [...held.filter(Boolean), letter ?? key].join("+");
}

/** The keys that move. With Shift they extend the selection, or the reference that is pointed at. */
function moving(control: Control, pressed: KeyPress): Action | undefined {
  const reach: Reach = pressed.shiftKey ? "extend" : "move";
  const name = nameOf({ ...pressed, shiftKey: false });
  const arrow = ARROWS[pressed.key];
  if (arrow && name === pressed.key) return () => control.step(arrow, reach);
  if (arrow && name === `Ctrl+${pressed.key}`) return () => control.jump(arrow, reach);
  const { frozen, page } = control.view;
  const keys: Keys = {
    PageDown: () => control.step({ row: page.row, column: 0 }, reach),
    PageUp: () => control.step({ row: -page.row, column: 0 }, reach),
    "Alt+PageDown": () => control.step({ row: 0, column: page.column }, reach),
    "Alt+PageUp": () => control.step({ row: 0, column: -page.column }, reach),
    Home: () => control.go({ ...control.cursor(reach), column: frozen.column }, reach),
    "Ctrl+Home": () => control.go(frozen, reach),
    "Ctrl+End": () => control.go(control.end(), reach),
  };
  return keys[name] || undefined;
}

/** Browsers keep Ctrl+PageDown for their tabs, so Excel on the web adds Alt, and so may the user. */
function turning(control: Control, name: string): Action | undefined {
  const way = /^Ctrl\+(?:Alt\+)?Page(Up|Down)$/.exec(name)?.[1];
  return way ? () => control.turnSheet(way === "Up" ? -1 : 1) : undefined;
}

function whileReady(control: Control, pressed: KeyPress): Action | undefined {
  const name = nameOf(pressed);
  const advance = ADVANCES[name];
  if (advance) return () => control.advance(advance);
  // Without whole rows or columns, these keys go on zooming the page.
  const lines = isWholeRows(control.area) ? "rows" : isWholeColumns(control.area) && "columns";
  const insert = lines && (() => editLines(control, "insert", lines));
  const keys: Keys = {
    F2: () => control.amend(),
    Backspace: () => control.type(""),
    Delete: () => clear(control),
    Escape: () => control.setCopied(undefined),
    "Ctrl+A": () => control.selectAll(),
    "Ctrl+ ": () => control.widen({ top: 0, bottom: LAST_ROW }),
    "Shift+ ": () => control.widen({ left: 0, right: LAST_COLUMN }),
    "Ctrl+Shift+ ": () => control.widen(WHOLE_SHEET),
    "Ctrl+C": () => copy(control),
    "Ctrl+X": () => control.pane.messages.tell({ tone: "info", sentence: NO_CUT }),
    "Ctrl+D": () => fillFromFirst(control, "rows"),
    "Ctrl+R": () => fillFromFirst(control, "columns"),
    "Ctrl+Z": () => retrace(control, "undo"),
    "Ctrl+Y": () => retrace(control, "redo"),
    "Ctrl+Shift+Z": () => retrace(control, "redo"),
    "Ctrl+;": () => control.type(new Date().toLocaleDateString("sv")),
    "Ctrl++": insert,
    "Ctrl+Shift++": insert,
    "Ctrl+Shift+=": insert,
    "Ctrl+-": lines && (() => editLines(control, "delete", lines)),
  };
  const typing = isCharacter(pressed) ? () => control.type(pressed.key) : undefined;
  return keys[name] || (turning(control, name) ?? moving(control, pressed) ?? typing);
}

const NO_CUT =
  "Cells cannot be cut here, since the formulas that read them would not follow. Copy them, or insert and delete rows or columns.";

function whileEditing(control: Control, edit: Edit, pressed: KeyPress): Action | undefined {
  const name = nameOf(pressed);
  const enter = (move?: () => void, into?: "selection") => {
    control.focus();
    return control.enter(move, into);
  };
  const advance = ADVANCES[name];
  if (advance) return () => enter(() => control.advance(advance));
  const keys: Keys = {
    Escape: () => control.cancel(),
    F2: () =>
      control.setEdit({
        ...edit,
        mode: edit.mode === "edit" ? "enter" : "edit",
        pointed: undefined,
      }),
    F4: () => control.setEdit(withNextAnchors(edit)),
    "Alt+Enter": () => control.setEdit(inserted(edit, "\n")),
    "Ctrl+Enter": () => enter(undefined, "selection"),
  };
  const own = keys[name] || turning(control, name);
  const move = edit.mode === "enter" ? moving(control, pressed) : undefined;
  if (own !== undefined || !move) return own;
  if (control.isPointing) return move;
  if (!pressed.ctrlKey && !pressed.metaKey) return () => enter(move);
  // A jump depends on what has just been entered.
  return async () => (await enter()) !== false && (await move()) !== false;
}
