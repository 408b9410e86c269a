import { Button, Radio, RadioGroup } from "@fluentui/react-components";
import { useState } from "react";
import type { Conflict } from "../../api/types";
import { useAnswer, usePane, useReview, useSlice } from "../../state/hooks";
import type { Whose } from "../../state/imports";
import { count } from "../../words";
import { download, importTests } from "../parts/files";
import { Section } from "../parts/lists";
import { Loading } from "../parts/Messages";
import { SignOff } from "./SignOff";

export function HandOver() {
  const { data, error } = useAnswer(["sign-off"], (api) => api.signOffState());
  const waiting = useSlice(usePane().imports, (state) => state.waiting);
  if (waiting) return <Conflicts name={waiting.file.name} conflicts={waiting.conflicts} />;
  return (
    <>
      <Section title="Sign-off">{data ? <SignOff {...data} /> : <Loading error={error} />}</Section>
      <TestsFile />
    </>
  );
}

function Conflicts({ name, conflicts }: { name: string; conflicts: Conflict[] }) {
  const { imports } = usePane();
  const [answers, setAnswers] = useState<(Whose | undefined)[]>(conflicts.map(() => undefined));
  const given = answers.filter((it) => it !== undefined);
  const all = (whose: Whose) => setAnswers(conflicts.map(() => whose));
  return (
    <Section title="Conflicts">
      <p>
        You and {name} disagree on {count(conflicts.length, "thing")}. Nothing has been imported
        yet.
      </p>
      {conflicts.length > 1 && (
        <div className="row">
          <Button size="small" onClick={() => all("mine")}>
            All mine
          </Button>
          <Button size="small" onClick={() => all("theirs")}>
            All theirs
          </Button>
        </div>
      )}
      {conflicts.map(({ mine, theirs }, index) => (
        <RadioGroup
          key={index}
          className="card"
          aria-label={`Conflict ${index + 1}`}
          value={answers[index] ?? ""}
          onChange={(_, { value }) =>
            setAnswers(answers.map((it, n) => (n === index ? (value as Whose) : it)))
          }
        >
          <Radio value="mine" label={`Mine. ${mine}`} />
          <Radio value="theirs" label={`Theirs. ${theirs}`} />
        </RadioGroup>
      ))}
      <div className="row">
        <Button
          appearance="primary"
          disabled={given.length < conflicts.length}
          onClick={() => void imports.finish(given)}
        >
          Import
        </Button>
        <Button onClick={() => imports.cancel()}>Cancel</Button>
      </div>
    </Section>
  );
}

function TestsFile() {
  const pane = usePane();
  const name = useReview((state) => state.session.name);
  return (
    <Section title="The tests file">
      <p>
        It holds the whole review, and fits any copy of this workbook.{" "}
        <b>It contains the workbook&apos;s data</b>, so share it as you would the workbook. The
        rules alone contain no figures.
      </p>
      <div className="row wrap">
        <Button size="small" onClick={() => download(pane, "tests-file", `${name}.tests.json`)}>
          Export everything
        </Button>
        <Button size="small" onClick={() => download(pane, "rules-file", `${name}.rules.json`)}>
          Export rules only
        </Button>
        <Button size="small" onClick={() => importTests(pane)}>
          Import
        </Button>
      </div>
    </Section>
  );
}
