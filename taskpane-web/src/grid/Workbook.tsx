import { Input, Tab, TabList, ToggleButton } from "@fluentui/react-components";
import { ArrowRoutingRegular } from "@fluentui/react-icons";
import { useEffect, useRef, useState } from "react";
import { useStore } from "zustand";
import { parseArea, pointName, sameCell } from "../cells/address";
import type { BrowserHost } from "../host/browser/browser-host";
import { useCell, useSummary } from "../state/hooks";
import "./grid.css";
import { Sheet } from "./Sheet";
import { useEditing } from "./use-editing";

/** An uploaded workbook: formula bar, grid and sheet tabs. */
export function Workbook({ host }: { host: BrowserHost }) {
  const { active } = useStore(host.store, (state) => state.selection);
  const { sheets } = useSummary();
  const [arrows, setArrows] = useState(false);
  const editing = useEditing(host);
  const { data, isPlaceholderData } = useCell(active);
  const details = data && sameCell(data.cell, active) ? data : undefined;
  const sheet = sheets.find(({ name }) => name === active.sheet);
  const tabs = useRef<HTMLDivElement>(null);
  useEffect(() => {
    const tab = tabs.current?.querySelector('[aria-selected="true"]');
    tab?.scrollIntoView({ block: "nearest", inline: "center" });
  }, [active.sheet]);
  return (
    <main className="workbook">
      <div className="formula-bar">
        <NameBox host={host} />
        <i aria-hidden>fx</i>
        <Input
          size="small"
          className="grow"
          aria-label="Formula bar"
          spellCheck={false}
          readOnly={isPlaceholderData && !editing.edit}
          value={editing.edit?.text ?? details?.entry ?? ""}
          onChange={(_, { value }) => editing.type(value, "bar")}
          onKeyDown={editing.onKeyDown}
        />
        <ToggleButton
          size="small"
          appearance="subtle"
          icon={<ArrowRoutingRegular />}
          title="Draw what the selected cell uses and what uses it"
          checked={arrows}
          onClick={() => setArrows(!arrows)}
        >
          Arrows
        </ToggleButton>
      </div>
      {sheet && (
        <Sheet
          key={sheet.name}
          host={host}
          sheet={sheet}
          editing={editing}
          details={details}
          showsArrows={arrows}
        />
      )}
      <TabList
        size="small"
        ref={tabs}
        className="sheet-tabs"
        aria-label="Sheets"
        selectedValue={active.sheet}
        onTabSelect={(_, { value }) => host.activate(String(value))}
      >
        {sheets.map(({ name, hidden }) => (
          <Tab key={name} value={name}>
            {hidden ? `${name} (hidden)` : name}
          </Tab>
        ))}
      </TabList>
    </main>
  );
}

/** Shows the active cell's address, and goes to one that is typed. */
function NameBox({ host }: { host: BrowserHost }) {
  const { active } = useStore(host.store, (state) => state.selection);
  const { sheets } = useSummary();
  const [typed, setTyped] = useState<string>();
  const area = typed === undefined ? undefined : parseArea(typed, active.sheet);
  const sheet = sheets.find(({ name }) => name.toLowerCase() === area?.sheet.toLowerCase());
  return (
    <Input
      size="small"
      className="name-box"
      aria-label="Name box"
      aria-invalid={typed !== undefined && !sheet}
      value={typed ?? pointName(active)}
      onFocus={({ target }) => target.select()}
      onChange={(_, { value }) => setTyped(value)}
      onBlur={() => setTyped(undefined)}
      onKeyDown={({ key }) => {
        if (key !== "Enter" || !area || !sheet) return;
        void host.select({ ...area, sheet: sheet.name });
        setTyped(undefined);
      }}
    />
  );
}
