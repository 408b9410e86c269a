import { Button, Field, Input, Link, MessageBar, MessageBarBody } from "@fluentui/react-components";
import { useState } from "react";
import type { SignOffState } from "../../api/types";
import { usePane, useReview } from "../../state/hooks";
import { ChangeButton } from "../parts/ChangeButton";
import { save } from "../parts/files";
import { Fold, Mention, More, Sentences } from "../parts/lists";
import { TextPrompt } from "../parts/TextPrompt";

const SHOWN_AT_FIRST = 10;

export function SignOff(review: SignOffState) {
  const { state, sentence, note, outstanding, later_changes, later_statements, since, changes } =
    review;
  // Signed is not passed, so it is green only while no check fails.
  const tone =
    state === "changed"
      ? "warning"
      : state === "signed" && !review.needs_reason
        ? "success"
        : "info";
  return (
    <>
      <MessageBar intent={tone} layout="multiline">
        <MessageBarBody>
          {sentence} {note}
        </MessageBarBody>
      </MessageBar>
      {state === "changed" && (
        <Fold title="Changed since the last sign-off" note={later_changes.length} startOpen>
          <LaterChanges changes={later_changes} />
        </Fold>
      )}
      {state === "signed" && changes.length > 0 && (
        <Fold title="Changes that were signed for" note={changes.length}>
          <small className="muted">The sign-off before was by {since}.</small>
          <Sentences lines={changes} />
        </Fold>
      )}
      {later_statements.length > 0 && (
        <Fold
          title="Checks changed since the last sign-off"
          note={later_statements.length}
          startOpen={later_statements.length <= SHOWN_AT_FIRST}
        >
          <Sentences lines={later_statements} />
        </Fold>
      )}
      {outstanding.length > 0 && (
        <div>
          <h3>Still open</h3>
          <Sentences lines={outstanding} />
        </div>
      )}
      <Signing key={review.records.length} {...review} />
      <Records records={review.records} />
    </>
  );
}

function LaterChanges({ changes }: { changes: SignOffState["later_changes"] }) {
  const [shown, setShown] = useState(SHOWN_AT_FIRST);
  return (
    <>
      <ul className="list">
        {changes.slice(0, shown).map(({ cell, sentence, effect }, index) => (
          <li key={index} className="stack tight">
            <span>{cell ? <Mention cell={cell} sentence={sentence} /> : sentence}</span>
            {effect && <small className="muted">{effect}</small>}
          </li>
        ))}
      </ul>
      <More left={changes.length - shown} onMore={() => setShown(2 * shown)} />
    </>
  );
}

function Signing({ reviewer, state, needs_reason, contents_sha256 }: SignOffState) {
  const { api } = usePane();
  const [note, setNote] = useState("");
  const [reason, setReason] = useState("");
  const as = (role: "preparer" | "reviewer") =>
    api.signOff({ role, note, reason: needs_reason ? reason : null, contents_sha256 });
  return (
    <>
      <Signer name={reviewer} />
      {needs_reason && (
        <Field label="Reason for signing though a check fails" size="small" required>
          <Input value={reason} onChange={(_, { value }) => setReason(value)} />
        </Field>
      )}
      <Field label="Note" size="small">
        <Input value={note} onChange={(_, { value }) => setNote(value)} />
      </Field>
      <div className="row wrap">
        <ChangeButton
          appearance={state === "signed" ? "secondary" : "primary"}
          request={as("preparer")}
        >
          Sign as preparer
        </ChangeButton>
        {state === "signed" && (
          <ChangeButton request={as("reviewer")}>Sign as reviewer</ChangeButton>
        )}
      </div>
    </>
  );
}

function Records({ records: [latest, ...earlier] }: Pick<SignOffState, "records">) {
  const pane = usePane();
  const name = useReview((state) => state.session.name);
  if (!latest) return null;
  const download = (number: number) =>
    save(pane, () => pane.api.downloadRecord(number), `${name}.record ${number}.html`);
  return (
    <>
      <Button size="small" onClick={() => download(latest.number)}>
        Download the record
      </Button>
      <small className="muted">Of {latest.title}.</small>
      {earlier.length > 0 && (
        <Fold title="Earlier records" note={earlier.length}>
          {earlier.map(({ number, title }) => (
            <Link key={number} onClick={() => download(number)}>
              {title}
            </Link>
          ))}
        </Fold>
      )}
    </>
  );
}

function Signer({ name }: { name: string }) {
  const pane = usePane();
  const [editing, setEditing] = useState(false);
  if (editing) {
    const rename = (text: string) => pane.review.change(pane.api.setReviewer(text));
    return (
      <TextPrompt
        label="Your name"
        action="Save"
        initial={name}
        onSubmit={rename}
        onClose={() => setEditing(false)}
      />
    );
  }
  return (
    <p>
      Your marks and sign-off carry the name <b>{name}</b>.{" "}
      <Link onClick={() => setEditing(true)}>Change</Link>
    </p>
  );
}
