import { Button, MessageBar, MessageBarActions, MessageBarBody } from "@fluentui/react-components";
import { DismissRegular } from "@fluentui/react-icons";
import { messageOf } from "../../api/service";
import { usePane, usePaneState, useSummary } from "../../state/hooks";
import { CellLink } from "./lists";

/** What the user must know whichever tab is open. */
export function Messages() {
  const pane = usePane();
  const messages = usePaneState((state) => state.messages);
  const waiting = usePaneState((state) => state.hostWaiting);
  return (
    <div className="messages">
      {waiting && (
        <MessageBar layout="multiline">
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
