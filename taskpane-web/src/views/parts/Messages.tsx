import {
  Button,
  MessageBar,
  MessageBarActions,
  MessageBarBody,
  Skeleton,
  SkeletonItem,
} from "@fluentui/react-components";
import { DismissRegular } from "@fluentui/react-icons";
import { messageOf } from "../../api/service";
import { useOnline, usePane, usePaneState, useSummary } from "../../state/hooks";
import { CellLink } from "./lists";

/** What the user must know whichever tab is open. */
export function Messages() {
  const pane = usePane();
  const messages = usePaneState((state) => state.messages);
  const waiting = usePaneState((state) => state.hostWaiting);
  const online = useOnline();
  const holdsMark = usePaneState((state) => state.pendingMarks > 0);
  return (
    <div className="messages">
      {!online && (
        <MessageBar intent="warning" role="alert" layout="multiline">
          <MessageBarBody>
            <b>Crossfoot has stopped.</b> Run <code>crossfoot start</code>, and this pane carries
            on. Your tests are saved{holdsMark && ", and your last mark is waiting here"}.
          </MessageBarBody>
        </MessageBar>
      )}
      {waiting && (
        <MessageBar role="status" layout="multiline">
          <MessageBarBody>
            Waiting for Excel. If you are editing a cell, press Enter or Esc.
          </MessageBarBody>
        </MessageBar>
      )}
      <Trial />
      {messages.map((message) => (
        <MessageBar
          key={message.sentence}
          intent={message.tone}
          role={message.tone === "error" ? "alert" : "status"}
          layout="singleline"
          className="message"
        >
          <MessageBarBody>
            {message.sentence} {message.cell && <CellLink cell={message.cell}>Show</CellLink>}
          </MessageBarBody>
          <Button
            appearance="transparent"
            size="small"
            aria-label="Dismiss"
            icon={<DismissRegular />}
            onClick={() => pane.dismiss(message)}
          />
        </MessageBar>
      ))}
    </div>
  );
}

function Trial() {
  const pane = usePane();
  const { trial } = useSummary();
  if (!trial) return null;
  return (
    <MessageBar intent="warning" layout="multiline">
      <MessageBarBody>{trial.sentence}</MessageBarBody>
      <MessageBarActions>
        <Button size="small" onClick={() => void pane.restoreTrial()}>
          Restore my inputs
        </Button>
        <Button size="small" appearance="subtle" onClick={() => void pane.keepTrial()}>
          Keep these
        </Button>
      </MessageBarActions>
    </MessageBar>
  );
}

export function Failure({ error }: { error: unknown }) {
  if (!error) return null;
  return (
    <MessageBar intent="error" role="alert" layout="multiline">
      <MessageBarBody>{messageOf(error)}</MessageBarBody>
    </MessageBar>
  );
}

/** Stands in for an answer that has not come, or says why it will not. */
export function Loading({ error }: { error?: unknown }) {
  if (error) return <Failure error={error} />;
  return (
    <Skeleton className="stack loading" aria-label="Loading">
      <SkeletonItem size={12} />
      <SkeletonItem size={12} />
    </Skeleton>
  );
}
