import {
  Button,
  Menu,
  MenuDivider,
  MenuItem,
  MenuList,
  MenuPopover,
  MenuTrigger,
} from "@fluentui/react-components";
import { TableEditRegular } from "@fluentui/react-icons";
import { useMemo } from "react";
import { useStore } from "zustand";
import { height, width } from "../cells/address";
import { useSummary } from "../state/hooks";
import { count } from "../words";
import { clear, editLines, fillFromFirst, retrace } from "./changes";
import { copy, paste } from "./clipboard";
import type { Control } from "./control";
import { isWholeColumns, isWholeRows } from "./moves";
import { fittingWidth } from "./sizes";
import { setWidth } from "./widths";

export function EditMenu({ control }: { control: Control }) {
  return (
    <Menu>
      <MenuTrigger disableButtonEnhancement>
        <Button size="small" appearance="subtle" aria-label="Edit" icon={<TableEditRegular />}>
          <span className="roomy">Edit</span>
        </Button>
      </MenuTrigger>
      <Items control={control} />
    </Menu>
  );
}

/** The same menu, for the right button and the menu key. */
export function CellMenu({
  control,
  at,
  onClose,
}: {
  control: Control;
  at: DOMRect;
  onClose: () => void;
}) {
  const target = useMemo(() => ({ getBoundingClientRect: () => at }), [at]);
  const onOpenChange = () => {
    onClose();
    control.focus();
  };
  return (
    <Menu
      open
      positioning={{ target, position: "below", align: "start" }}
      onOpenChange={onOpenChange}
    >
      <Items control={control} />
    </Menu>
  );
}

function Items({ control }: { control: Control }) {
  useStore(control.host.store, (state) => state.selection);
  const { undo, redo } = useSummary();
  const { area, pane } = control;
  const item = (name: string, action: () => unknown, keys?: string, disabled = false) => {
    const onClick = () => {
      control.afterEntering(action);
      // The menu first hands the focus back to its button.
      setTimeout(() => control.focus());
    };
    return (
      <MenuItem {...{ disabled, onClick }} secondaryContent={keys}>
        {name}
      </MenuItem>
    );
  };
  const pasteItem = (valuesOnly: boolean) => () => {
    const sentence = "The browser does not let a menu read the clipboard. Press Ctrl+V.";
    navigator.clipboard.readText().then(
      (text) => paste(control, text, valuesOnly),
      () => pane.messages.tell({ tone: "error", sentence }),
    );
  };
  const fit = () => {
    const last = Math.min(area.right, control.end().column);
    for (let column = area.left; column <= last; column++) {
      setWidth(pane.api.id, area.sheet, column, fittingWidth(control.view.loaded, column));
    }
  };
  const [rows, columns] = [count(height(area), "row"), count(width(area), "column")];
  return (
    <MenuPopover>
      <MenuList>
        {item("Undo", () => retrace(control, "undo"), "Ctrl+Z", !undo)}
        {item("Redo", () => retrace(control, "redo"), "Ctrl+Y", !redo)}
        <MenuDivider />
        {item("Copy", () => copy(control), "Ctrl+C")}
        {item("Paste", pasteItem(false), "Ctrl+V")}
        {item("Paste values", pasteItem(true), "Ctrl+Shift+V")}
        {item("Fill down", () => fillFromFirst(control, "rows"), "Ctrl+D")}
        {item("Fill right", () => fillFromFirst(control, "columns"), "Ctrl+R")}
        {item("Clear contents", () => clear(control), "Delete")}
        <MenuDivider />
        {!isWholeColumns(area) &&
          item(`Insert ${rows} above`, () => editLines(control, "insert", "rows"))}
        {!isWholeRows(area) &&
          item(`Insert ${columns} to the left`, () => editLines(control, "insert", "columns"))}
        {!isWholeColumns(area) &&
          item(`Delete ${rows}`, () => editLines(control, "delete", "rows"))}
        {!isWholeRows(area) &&
          item(`Delete ${columns}`, () => editLines(control, "delete", "columns"))}
        {item("Fit column width", fit)}
      </MenuList>
    </MenuPopover>
  );
}
