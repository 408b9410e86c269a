import {
  Button,
  Menu,
  MenuItem,
  MenuList,
  MenuPopover,
  MenuTrigger,
} from "@fluentui/react-components";
import { MoreHorizontalRegular } from "@fluentui/react-icons";
import { useState } from "react";
import type { TestEntry } from "../../api/types";
import { pointName } from "../../cells/address";
import { usePane, useSelection } from "../../state/hooks";
import { CellLink, Inputs } from "../parts/lists";
import { MarkSign, TEST_STATES } from "../parts/MarkSign";
import { TextPrompt } from "../parts/TextPrompt";
import { outcome, toleranceIn } from "./test-text";

/** What can be changed in a test, each with its item in the menu. */
const EDITS = {
  name: { item: "Rename", label: "Name", action: "Rename" },
  note: { item: "Note", label: "Note", action: "Save" },
  tolerance: { item: "Tolerance", label: "Give or take", action: "Save" },
};
type Edited = keyof typeof EDITS;

export function Tests({ tests }: { tests: TestEntry[] }) {
  return (
    <ul className="list">
      {tests.map((test, index) => (
        <Test key={`${test.id} ${test.cell?.address ?? index}`} test={test} />
      ))}
    </ul>
  );
}

function Test({ test }: { test: TestEntry }) {
  const pane = usePane();
  const active = useSelection()?.active;
  const [editing, setEditing] = useState<Edited>();
  const { id, name, cell, state, inputs, more_inputs, note, by, tolerance } = test;
  const edits: Edited[] = tolerance == null ? ["name", "note"] : ["name", "note", "tolerance"];
  const save = (field: Edited, text: string) => {
    if (field !== "tolerance")
      return pane.review.change(pane.api.changeTest(id, { [field]: text }));
    const typed = toleranceIn(text);
    if (typed !== undefined)
      return pane.review.change(pane.api.changeTest(id, { tolerance: typed }));
    return pane.messages.reporting(() =>
      Promise.reject(new Error("A tolerance is a number, such as 0.01 or 1000.")),
    );
  };
  const remarks = [note, tolerance ? `± ${tolerance}` : "", by].filter(Boolean).join(" · ");
  return (
    <li className="row top">
      <MarkSign {...TEST_STATES[state]} />
      <div className="stack tight grow">
        {cell ? <CellLink cell={cell}>{name}</CellLink> : <span>{name}</span>}
        <small>{outcome(test)}</small>
        {remarks && <small className="muted">{remarks}</small>}
        {inputs.length > 0 && <Inputs inputs={inputs} />}
        {more_inputs > 0 && <small className="muted">and {more_inputs} more inputs</small>}
        {state === "orphaned" && active && (
          <Button
            size="small"
            onClick={() => void pane.review.change(pane.api.changeTest(id, { cell: active }))}
          >
            Attach to the selected cell ({pointName(active)})
          </Button>
        )}
        {editing && (
          <TextPrompt
            key={editing}
            label={EDITS[editing].label}
            action={EDITS[editing].action}
            initial={String(test[editing] ?? "")}
            isOptional={editing === "note"}
            onSubmit={(text) => save(editing, text)}
            onClose={() => setEditing(undefined)}
          />
        )}
      </div>
      <Menu>
        <MenuTrigger disableButtonEnhancement>
          <Button
            size="small"
            appearance="subtle"
            aria-label={`Actions for ${name}`}
            icon={<MoreHorizontalRegular />}
          />
        </MenuTrigger>
        <MenuPopover>
          <MenuList>
            {cell && inputs.length > 0 && (
              <MenuItem onClick={() => void pane.results.replay(test)}>
                Replay in the sheet
              </MenuItem>
            )}
            {edits.map((field) => (
              <MenuItem key={field} onClick={() => setEditing(field)}>
                {EDITS[field].item}
              </MenuItem>
            ))}
            <MenuItem onClick={() => void pane.review.change(pane.api.deleteTest(id))}>
              Delete
            </MenuItem>
          </MenuList>
        </MenuPopover>
      </Menu>
    </li>
  );
}
