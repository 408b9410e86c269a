import { useLayoutEffect, useRef, type CSSProperties, type FocusEvent } from "react";
import { useSlice } from "../state/hooks";
import type { Control } from "./control";
import { started, type Edit } from "./edit";
import { press } from "./keys";

interface Props {
  control: Control;
  where: Edit["where"];
  /** What it shows while nothing is being typed. */
  entry?: string;
  /** A change may have overtaken `entry`, so typing must wait. */
  isStale?: boolean;
  style?: CSSProperties;
}

const NAMES = { cell: "Cell editor", bar: "Formula bar" };

/** The formula bar, or the editor in a cell. Both show the one edit. */
export function Field({ control, where, entry, isStale, style }: Props) {
  const edit = useSlice(control, (state) => state.edit);
  const field = useRef<HTMLTextAreaElement>(null);
  const placed = edit?.where === where ? edit.placed : undefined;
  useLayoutEffect(() => {
    const caret = control.state.edit?.caret;
    if (placed === undefined || !caret) return;
    field.current?.focus({ preventScroll: true });
    field.current?.setSelectionRange(...caret);
  }, [control, placed]);

  /** Takes in the field's text and caret. A click into it changes to Excel's Edit mode. */
  function read({ value: text, selectionStart, selectionEnd }: HTMLTextAreaElement) {
    const { edit: now } = control.state;
    if (!now && text === entry) return;
    const caret: Edit["caret"] = [selectionStart, selectionEnd];
    if (text === now?.text && caret.join() === now.caret.join() && where === now.where) return;
    const base = now ?? { ...started(control.selection.active, text, "edit"), original: entry };
    const mode = text === base.text || where !== base.where ? "edit" : base.mode;
    control.setEdit({ ...base, text, caret, where, mode, pointed: undefined });
  }

  /** Leaving for the pane or a button enters the text. Leaving for another window does not. */
  function onBlur({ relatedTarget }: FocusEvent) {
    const staysInWorkbook = relatedTarget?.closest(".field, .sheet, .sheet-tabs");
    if (!staysInWorkbook && document.hasFocus() && control.state.edit)
      control.queue.run(() => control.enter());
  }

  return (
    <textarea
      ref={field}
      className={`field in-${where}`}
      aria-label={NAMES[where]}
      rows={1}
      spellCheck={false}
      autoCapitalize="off"
      style={style}
      readOnly={!edit && isStale}
      value={edit?.text ?? entry ?? ""}
      onChange={({ currentTarget }) => read(currentTarget)}
      onSelect={({ currentTarget }) =>
        currentTarget.value === control.state.edit?.text && read(currentTarget)
      }
      onBlur={onBlur}
      onKeyDown={(event) => {
        event.stopPropagation();
        if (event.nativeEvent.isComposing) return;
        // Tab passes through a formula bar in which nothing has been typed.
        if (!edit && !/^(Enter|Escape)$/.test(event.key)) return;
        if (!edit) control.focus();
        if (press(control, event.nativeEvent)) event.preventDefault();
      }}
    />
  );
}
