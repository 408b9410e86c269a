import { Button, MessageBar, MessageBarBody } from "@fluentui/react-components";
import { useState } from "react";
import type { At, Comparison, VersionChange } from "../../api/types";
import { useAnswer, useSelection } from "../../state/hooks";
import { Difference } from "../parts/Difference";
import { chooseFile, WORKBOOK_ENDINGS } from "../parts/files";
import { Mention, More, Section } from "../parts/lists";
import { Loading } from "../parts/Messages";
import { Waterfall } from "./Waterfall";

const SHOWN_AT_FIRST = 10;
const KINDS: [VersionChange["kind"], string][] = [
  ["formula", "Formulas"],
  ["definition", "Names and tables"],
  ["input", "Inputs"],
  ["structure", "Structure"],
];

/** What has changed since an earlier file or the sign-off, and why the results moved. */
export function Compare() {
  // Each choice has a key of its own, since a file may be chosen again after it has changed.
  const [chosen, setChosen] = useState<{ file: File; key: string }>();
  const signOff = useAnswer(["sign-off"], (api) => api.signOffState()).data;
  const signed = signOff !== undefined && (signOff.state !== "unsigned" || Boolean(signOff.since));
  const choose = () =>
    chooseFile(WORKBOOK_ENDINGS, (file) => setChosen({ file, key: crypto.randomUUID() }));
  return (
    <>
      <div className="row wrap">
        <Button appearance={chosen || signed ? "secondary" : "primary"} onClick={choose}>
          Choose an earlier file
        </Button>
        {chosen && signed && <Button onClick={() => setChosen(undefined)}>Use the sign-off</Button>}
      </div>
      {chosen && <Compared key={chosen.key} choice={chosen.key} file={chosen.file} />}
      {!chosen && signed && <Compared choice="sign-off" />}
      {!chosen && !signed && (
        <p className="muted">
          Crossfoot lists what has changed since that file, and how far each change moved the
          results. The file is only read. After a sign-off, this page compares with that.
        </p>
      )}
    </>
  );
}

function Compared({ choice, file }: { choice: string; file?: File }) {
  const active = useSelection()?.active;
  const [headline, setHeadline] = useState<At>();
  const { data, error } = useAnswer(["comparison", choice, headline], (api) =>
    api.comparison(file, headline),
  );
  if (!data || error) return <Loading error={error} />;
  return (
    <>
      <p>{data.sentence}</p>
      {data.changes.length > 0 && (
        <>
          <Bridges {...data} />
          <Button size="small" disabledFocusable={!active} onClick={() => setHeadline(active)}>
            Trace the selected formula
          </Button>
        </>
      )}
      {KINDS.map(([kind, title]) => (
        <Changes key={kind} title={title} changes={data.changes.filter((it) => it.kind === kind)} />
      ))}
    </>
  );
}

export function Bridges({ bridges, cut_short }: Pick<Comparison, "bridges" | "cut_short">) {
  return (
    <>
      {cut_short && (
        <MessageBar intent="warning" layout="multiline">
          <MessageBarBody>There was not time to trace every change.</MessageBarBody>
        </MessageBar>
      )}
      {bridges.map((bridge) => (
        <Waterfall key={bridge.cell.address} {...bridge} />
      ))}
      {bridges.length > 0 && (
        <small className="muted">
          Each bar is what its change adds to those above it. The charts do not begin at zero.
        </small>
      )}
    </>
  );
}

export function Changes({ title, changes }: { title: string; changes: VersionChange[] }) {
  const [shown, setShown] = useState(SHOWN_AT_FIRST);
  if (changes.length === 0) return null;
  return (
    <Section title={title}>
      <ul className="list">
        {changes.slice(0, shown).map((change, index) => (
          <li key={index}>
            {change.cell ? (
              <Mention cell={change.cell} sentence={change.sentence} />
            ) : (
              change.sentence
            )}
            {change.before.length + change.after.length > 0 && (
              <Difference step={change} names={["Was", "Is"]} />
            )}
          </li>
        ))}
      </ul>
      <More left={changes.length - shown} onMore={() => setShown(2 * shown)} />
    </Section>
  );
}
