import { Button, ProgressBar } from "@fluentui/react-components";
import { useCallback, useEffect, useState } from "react";
import { messageOf, type Service } from "../api/service";
import { SessionApi } from "../api/session-api";
import type { ExcelHost } from "../host/excel/excel-host";
import { PaneContext } from "../state/hooks";
import { Pane } from "../state/pane";
import { PaneView } from "../views/PaneView";
import { Splash } from "../views/parts/Splash";

export function ExcelPage({ service, host }: { service: Service; host: ExcelHost }) {
  const [pane, setPane] = useState<Pane>();
  const [progress, setProgress] = useState<number>();
  const [error, setError] = useState<string>();

  const open = useCallback(() => {
    setError(undefined);
    setProgress(undefined);
    host
      .open(
        (request) => service.open(request),
        (done, total) => setProgress(done / total),
      )
      .then((session) => setPane(new Pane(new SessionApi(service, session.id), host, session)))
      .catch((failure: unknown) => setError(messageOf(failure)));
  }, [service, host]);
  useEffect(open, [open]);

  if (pane) {
    return (
      <PaneContext value={pane}>
        <PaneView />
      </PaneContext>
    );
  }
  if (error) {
    const retry = (
      <Button appearance="primary" onClick={open}>
        Try again
      </Button>
    );
    return (
      <Splash title="The workbook could not be opened" action={retry}>
        {error}
      </Splash>
    );
  }
  const bar = <ProgressBar aria-label="Reading" value={progress === 1 ? undefined : progress} />;
  return (
    <Splash
      title={progress === 1 ? "Studying the formulas…" : "Reading the workbook…"}
      action={bar}
    >
      {progress === undefined && "If you are editing a cell, press Enter or Esc."}
    </Splash>
  );
}
