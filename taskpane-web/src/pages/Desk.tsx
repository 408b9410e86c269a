import { Button } from "@fluentui/react-components";
import { ArrowDownloadRegular, ArrowResetRegular, FolderOpenRegular } from "@fluentui/react-icons";
import { useEffect, type ReactElement } from "react";
import { DEMO } from "../api/service";
import type { Control } from "../grid/control";
import { Workbook } from "../grid/Workbook";
import logo from "../logo.svg";
import { runShortcut } from "../state/commands";
import { PaneContext, useSlice } from "../state/hooks";
import { PaneView } from "../views/PaneView";
import { download } from "../views/parts/files";
import { followPlace } from "./place";

interface Props {
  control: Control;
  onClose: () => void;
  onFreshDemo: () => void;
}

/** An open workbook: the grid, with the pane beside it. */
export function Desk({ control, onClose, onFreshDemo }: Props) {
  const { pane, host } = control;
  const name = useSlice(pane.review, (state) => state.session.name);
  const copy = `${name.replace(/\.\w+$/, "")}-fixed.${/\.xlsm$/i.test(name) ? "xlsm" : "xlsx"}`;
  useEffect(() => {
    const pressed = (event: KeyboardEvent) => runShortcut(pane, event);
    addEventListener("keydown", pressed);
    const stopFollowing = followPlace(host, pane.api.id, () => pane.review.state.session.summary);
    return () => {
      removeEventListener("keydown", pressed);
      stopFollowing();
      pane.close();
    };
  }, [pane, host]);

  /** What is being typed is entered first. */
  const button = (label: string, icon: ReactElement, action: () => void, subtle = true) => (
    <Button
      appearance={subtle ? "subtle" : "secondary"}
      icon={icon}
      aria-label={label}
      onClick={() => control.afterEntering(action)}
    >
      <span className="roomy">{label}</span>
    </Button>
  );
  return (
    <PaneContext value={pane}>
      <header className="app-bar">
        <img src={logo} alt="" width={24} height={24} />
        <h1>Crossfoot</h1>
        <span className="grow clipped">{name}</span>
        {name === DEMO && button("Start afresh", <ArrowResetRegular />, onFreshDemo)}
        {button("Open another", <FolderOpenRegular />, onClose)}
        {button(
          "Download a copy",
          <ArrowDownloadRegular />,
          () => download(pane, "file", copy),
          false,
        )}
      </header>
      <div className="desk">
        <Workbook control={control} />
        <PaneView />
      </div>
    </PaneContext>
  );
}
