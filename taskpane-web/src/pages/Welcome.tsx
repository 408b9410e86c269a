import { Button } from "@fluentui/react-components";
import { FolderOpenRegular } from "@fluentui/react-icons";
import { useQuery } from "@tanstack/react-query";
import { useStore } from "zustand";
import { DEMO, type Service } from "../api/service";
import logo from "../logo.svg";
import { chooseFile, WORKBOOK_ENDINGS } from "../views/parts/files";
import { Failure, Stopped } from "../views/parts/Messages";
import { Workbooks } from "./Workbooks";

interface Props {
  service: Service;
  error?: string;
  onOpen: (id: string) => void;
  onUpload: (file: File) => void;
  onFreshDemo: () => void;
}

export function Welcome({ service, error, onOpen, onUpload, onFreshDemo }: Props) {
  const sessions = useQuery({
    queryKey: ["sessions"],
    queryFn: () => service.connection.patiently(() => service.sessions()),
    gcTime: 0,
  });
  const online = useStore(service.connection.store, (state) => state.online);
  const entries = sessions.data ?? [];
  const demo = entries.find(({ name, host }) => name === DEMO && host === "browser");
  return (
    <main className="welcome">
      <img src={logo} alt="" width={56} height={56} />
      <h1>Is your spreadsheet right?</h1>
      <p className="muted">
        Tick the values you know are right and cross the ones that are wrong. Crossfoot shows what
        is still untested, where the fault probably is, and how to fix it.
      </p>
      {online ? <Failure error={error ?? sessions.error} /> : <Stopped />}
      <div className="drop-zone">
        <span>Drop a workbook here</span>
        <div className="row wrap">
          <Button
            appearance="primary"
            icon={<FolderOpenRegular />}
            onClick={() => chooseFile(WORKBOOK_ENDINGS, onUpload)}
          >
            Choose a file
          </Button>
          {demo && <Button onClick={() => onOpen(demo.id)}>Continue the demo</Button>}
          <Button onClick={onFreshDemo}>{demo ? "Start it afresh" : "Try the demo"}</Button>
        </div>
        <small className="muted">It stays on this computer, and your file is never changed.</small>
      </div>
      {entries.length > 0 && (
        <Workbooks {...{ service, entries, onOpen }} onChanged={() => sessions.refetch()} />
      )}
    </main>
  );
}
