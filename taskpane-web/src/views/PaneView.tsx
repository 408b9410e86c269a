import { CounterBadge, Tab, TabList } from "@fluentui/react-components";
import { useEffect, useRef } from "react";
import { areaName } from "../cells/address";
import { useBusy, usePane, usePaneState, useSummary } from "../state/hooks";
import { isTab, showsFault, type Tab as TabName } from "../state/store";
import { CheckTab } from "./check/CheckTab";
import { FixTab } from "./fix/FixTab";
import { Footer } from "./Footer";
import { Tour } from "./help/Tour";
import { Levels } from "./Levels";
import { MoreTab, PageFrame } from "./MoreTab";
import { NextTab } from "./next/NextTab";
import { PAGES } from "./pages";
import "./pane.css";
import { Messages } from "./parts/Messages";
import { useKeptFocus } from "./parts/use-kept-focus";
import { ResultsTab } from "./results/ResultsTab";

const TABS = {
  check: { title: "Check", View: CheckTab },
  next: { title: "Test next", View: NextTab },
  fix: { title: "Fix", View: FixTab },
  results: { title: "Results", View: ResultsTab },
  more: { title: "More", View: MoreTab },
} satisfies Record<TabName, unknown>;

export function PaneView() {
  const pane = usePane();
  const tab = usePaneState((state) => state.tab);
  const busy = useBusy();
  const step = usePaneState((state) => state.confirming?.applied);
  const selection = usePaneState((state) => state.selection?.areas.map(areaName).join());
  const tour = usePaneState((state) => state.tour);
  const summary = useSummary();
  const body = useRef<HTMLDivElement>(null);
  useEffect(() => {
    body.current?.scrollTo(0, 0);
  }, [tab, step]);
  useKeptFocus(body);

  const { title, View } = isTab(tab) ? TABS[tab] : PAGES[tab];
  return (
    <aside className="pane" aria-label="Crossfoot" aria-busy={busy} data-selection={selection}>
      <Levels />
      <TabList size="small" className="tabs" selectedValue={isTab(tab) ? tab : "more"}>
        {Object.entries(TABS).map(([name, { title }]) => (
          <Tab key={name} value={name} onClick={() => pane.show(name as TabName)}>
            {title}
            {name === "fix" && showsFault(summary) && (
              <CounterBadge
                size="small"
                color="danger"
                count={summary.failing + summary.broken}
                className="counter"
              />
            )}
          </Tab>
        ))}
      </TabList>
      <Messages />
      {tour !== undefined && <Tour step={tour} />}
      <div className="body" role="tabpanel" aria-label={title} tabIndex={0} ref={body}>
        {isTab(tab) ? <View /> : <PageFrame name={tab} />}
      </div>
      <Footer />
    </aside>
  );
}
