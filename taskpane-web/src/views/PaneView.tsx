import { CounterBadge, Tab, TabList } from "@fluentui/react-components";
import { useEffect, useRef } from "react";
import { usePane, usePaneState, useSummary } from "../state/hooks";
import type { Tab as TabName } from "../state/store";
import { CheckTab } from "./check/CheckTab";
import { FixTab } from "./fix/FixTab";
import { Footer } from "./Footer";
import { Levels } from "./Levels";
import { NextTab } from "./next/NextTab";
import "./pane.css";
import { Messages } from "./parts/Messages";
import { ResultsTab } from "./results/ResultsTab";

const TABS = {
  check: { title: "Check", View: CheckTab },
  next: { title: "Test next", View: NextTab },
  fix: { title: "Fix", View: FixTab },
  results: { title: "Results", View: ResultsTab },
} satisfies Record<TabName, unknown>;

export function PaneView() {
  const pane = usePane();
  const tab = usePaneState((state) => state.tab);
  const busy = usePaneState((state) => state.pending > 0);
  const confirming = usePaneState((state) => state.confirming);
  const { failing } = useSummary();
  const body = useRef<HTMLDivElement>(null);
  useEffect(() => {
    body.current?.scrollTo(0, 0);
  }, [tab, confirming]);

  const { title, View } = TABS[tab];
  return (
    <aside className="pane" aria-label="Crossfoot" aria-busy={busy}>
      <Levels />
      <TabList
        className="tabs"
        selectedValue={tab}
        onTabSelect={(_, { value }) => pane.show(value as TabName)}
      >
        {Object.entries(TABS).map(([name, { title }]) => (
          <Tab key={name} value={name}>
            {title}
            {name === "fix" && failing > 0 && (
              <CounterBadge size="small" color="danger" count={failing} className="counter" />
            )}
          </Tab>
        ))}
      </TabList>
      <Messages />
      <div className="body" role="tabpanel" aria-label={title} ref={body}>
        <View />
      </div>
      <Footer />
    </aside>
  );
}
