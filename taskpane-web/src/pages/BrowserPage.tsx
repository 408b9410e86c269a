import { Spinner } from "@fluentui/react-components";
import { useCallback, useEffect, useRef, useState, type DragEvent } from "react";
import { useStore } from "zustand";
import { messageOf } from "../api/errors";
import { linkedSession, linkTo, settleLink } from "../api/link";
import type { Service } from "../api/service";
import { SessionApi } from "../api/session-api";
import type { Session } from "../api/types";
import { areaAt } from "../cells/address";
import { Control } from "../grid/control";
import { BrowserHost, startingCell } from "../host/browser/browser-host";
import { openPane } from "../state/pane";
import { Stopped } from "../views/parts/Messages";
import { Splash } from "../views/parts/Splash";
import { Desk } from "./Desk";
import { linkedArea, placeOf } from "./place";
import { Welcome } from "./Welcome";

function opened(service: Service, session: Session): Control {
  const isLinked = linkedSession() === session.id;
  const linked = isLinked ? linkedArea(session.summary) : undefined;
  const host = new BrowserHost(linked ?? areaAt(startingCell(session.summary)));
  linkTo(session.id, placeOf(host), isLinked ? undefined : "step");
  return new Control(openPane(new SessionApi(service, session.id), host, session), host);
}

export function BrowserPage({ service }: { service: Service }) {
  const [book, setBook] = useState<Control>();
  const [opening, setOpening] = useState(linkedSession() !== undefined);
  const [error, setError] = useState<string>();
  const online = useStore(service.connection.store, (state) => state.online);
  // The review on show, and a count of what was asked for, of which only the last is wanted.
  const current = useRef<{ id?: string; turn: number }>({ turn: 0 });

  const open = useCallback(
    (ask: (() => Promise<Session>) | undefined) => {
      const turn = current.current.turn + 1;
      current.current = { turn };
      setBook(undefined);
      setOpening(ask !== undefined);
      setError(undefined);
      if (!ask) return;
      service.connection
        .patiently(ask)
        .then((session) => {
          if (current.current.turn !== turn) return;
          current.current.id = session.id;
          setBook(opened(service, session));
        })
        .catch((failure: unknown) => current.current.turn === turn && setError(messageOf(failure)))
        .finally(() => current.current.turn === turn && setOpening(false));
    },
    [service],
  );

  useEffect(() => {
    const followLink = () => {
      const id = linkedSession();
      if (!id) open(undefined);
      else if (id !== current.current.id) open(() => service.resume(id));
    };
    settleLink();
    followLink();
    addEventListener("popstate", followLink);
    return () => removeEventListener("popstate", followLink);
  }, [service, open]);

  const upload = (file: File) => open(() => service.upload(file, navigator.language));
  const freshDemo = () => open(async () => service.resume((await service.demo()).id));
  const drop = (event: DragEvent) => {
    const [file] = event.dataTransfer.files;
    if (!file) return;
    event.preventDefault();
    upload(file);
  };
  const close = () => {
    open(undefined);
    linkTo(undefined, undefined, "step");
  };

  return (
    <div className="page" onDragOver={(event) => event.preventDefault()} onDrop={drop}>
      {book && <Desk control={book} onClose={close} onFreshDemo={freshDemo} />}
      {!book && opening && (
        <Splash title="Opening the workbook…" action={online ? <Spinner /> : <Stopped />} />
      )}
      {!book && !opening && (
        <Welcome
          service={service}
          error={error}
          onOpen={(id) => open(() => service.resume(id))}
          onUpload={upload}
          onFreshDemo={freshDemo}
        />
      )}
    </div>
  );
}
