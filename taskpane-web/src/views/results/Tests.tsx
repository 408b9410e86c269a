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
import { usePane, usePaneState } from "../../state/hooks";
import { CellLink, Inputs } from "../parts/lists";
import { MarkSign } from "../parts/MarkSign";
import { TextPrompt } from "../parts/TextPrompt";

const STATES = {
  passed: { mark: "right", name: "Passes" },
  failed: { mark: "wrong", name: "Fails" },
  unknown: { mark: "question", name: "Cannot be computed" },
  orphaned: { mark: "blank", name: "Orphaned" },
} as const;

export function Tests({ tests }: { tests: TestEntry[] }) {
  return (
    <ul className="list">
      {tests.map((test, index) => (
        <Test key={`${test.id} ${test.cell?.address ?? index}`} test={test} />
      ))}
    </ul>
  );
}

/** Without the cell's name where the line above has it already. */
function outcome({ name, cell, state, actual, expected, sentence }: TestEntry): string {
  if (!cell || !actual || !name.includes(cell.title)) return sentence;
  return state === "passed"
    ? `Is ${actual.text}, as expected.`
    : `Is ${actual.text} but ${expected}.`;
}

function Test({ test }: { test: TestEntry }) {
  const pane = usePane();
  const active = usePaneState((state) => state.selection?.active);
  const [renaming, setRenaming] = useState(false);
  const { id, name, cell, state, inputs, more_inputs } = test;
  return (
    <li className="row top">
      <MarkSign {...STATES[state]} />
      <div className="stack tight grow">
        {cell ? <CellLink cell={cell}>{name}</CellLink> : <span>{name}</span>}
        <small>{outcome(test)}</small>
        {inputs.length > 0 && <Inputs inputs={inputs} />}
        {more_inputs > 0 && <small className="muted">and {more_inputs} more inputs</small>}
        {state === "orphaned" && active && (
          <Button
            size="small"
            onClick={() => void pane.change(pane.api.changeTest(id, { cell: active }))}
          >
            Attach to the selected cell ({pointName(active)})
          </Button>
        )}
        {renaming && (
          <TextPrompt
            label="Name"
            action="Rename"
            initial={name}
            onSubmit={(text) => pane.change(pane.api.changeTest(id, { name: text }))}
            onClose={() => setRenaming(false)}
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
              <MenuItem onClick={() => void pane.replay(test)}>Replay in the sheet</MenuItem>
            )}
            <MenuItem onClick={() => setRenaming(true)}>Rename</MenuItem>
            <MenuItem onClick={() => void pane.change(pane.api.deleteTest(id))}>Delete</MenuItem>
          </MenuList>
        </MenuPopover>
      </Menu>
    </li>
  );
}
