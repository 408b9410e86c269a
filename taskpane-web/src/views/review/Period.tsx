import { Button } from "@fluentui/react-components";
import { useState, type ReactNode } from "react";
import type { Level, PeriodComparison, PeriodReview } from "../../api/types";
import { useAnswer, usePane } from "../../state/hooks";
import { Headlines } from "../overview/Headlines";
import { ChangeButton } from "../parts/ChangeButton";
import { chooseFile, WORKBOOK_ENDINGS } from "../parts/files";
import { AndMore, CellLink, Inputs, Mention, More, Movements, Section } from "../parts/lists";
import { MarkSign } from "../parts/MarkSign";
import { Loading } from "../parts/Messages";
import { CarryOver } from "./CarryOver";
import { Bridges, Changes } from "./Compare";

const SHOWN_AT_FIRST = 5;

export function Period() {
  const { data, error } = useAnswer(["period"], (api) => api.period());
  if (!data) return <Loading error={error} />;
  const { comparison, untested, more_untested } = data;
  return (
    <>
      <CarryOver />
      <Start />
      {comparison ? <Movement {...comparison} /> : <Headlines />}
      <Faults {...data} />
      {comparison && <Rows {...comparison} />}
      <Listed
        title="On a path never tested"
        more={more_untested}
        items={untested.map((it, n) => (
          <Mention key={n} {...it} />
        ))}
      />
      <Standing {...data} />
    </>
  );
}

function Start() {
  const { api, host, review } = usePane();
  const choose = () =>
    chooseFile(WORKBOOK_ENDINGS, (file) => void review.change(api.openPeriod(file), "inputs"));
  return (
    <div className="stack tight">
      <div className="row wrap">
        <ChangeButton request={api.startPeriod()}>Start a new period here</ChangeButton>
        {host.abilities.keepsVersions && (
          <Button size="small" onClick={choose}>
            Choose its file
          </Button>
        )}
      </div>
      <small className="muted">
        Start one and paste or type its data, or {host.abilities.keepsVersions ? "choose" : "open"}{" "}
        the next period&apos;s file under any name.
      </small>
    </div>
  );
}

function Movement(found: PeriodComparison) {
  return (
    <>
      <p>{found.sentence}</p>
      <Bridges {...found} />
      <Changes title="Formulas that changed" changes={found.logic_changes} />
      <AndMore left={found.more_formula_changes} />
    </>
  );
}

function Faults({ bad_values, more_bad_values, other_failing, tally }: PeriodReview) {
  const { navigation } = usePane();
  const failing = other_failing.map(({ id, cell, sentence, inputs }) => (
    <div key={id} className="stack tight">
      <span>{cell ? <Mention cell={cell} sentence={sentence} /> : sentence}</span>
      {inputs.length > 0 && <Inputs inputs={inputs} />}
    </div>
  ));
  return (
    <>
      <Listed
        title="Bad values"
        atFirst={20}
        more={more_bad_values}
        items={bad_values.map((it, n) => (
          <Mention key={n} {...it} />
        ))}
      />
      <Listed title="Failing, or could not run" items={failing} />
      {tally.failed > 0 && (
        <Button size="small" onClick={() => navigation.show("fix")}>
          Find the fault
        </Button>
      )}
    </>
  );
}

function Rows(found: PeriodComparison) {
  const arrivals = found.new_rows.map(({ cell, sentence }) => (
    <CellLink key={cell.address} cell={cell}>
      {sentence}
    </CellLink>
  ));
  const others = found.movements.filter(
    ({ cell }) => !found.bridges.some((it) => it.cell.address === cell.address),
  );
  return (
    <>
      <Listed title="New rows" items={arrivals} more={found.more_new_rows} />
      <Listed title="Missing rows" items={found.missing_rows} more={found.more_missing_rows} />
      {others.length > 0 && (
        <Section title="Largest other movements">
          <Movements moves={others} />
        </Section>
      )}
    </>
  );
}

interface ListedProps {
  title: string;
  items: ReactNode[];
  /** How many more there are than the service sent. */
  more?: number;
  atFirst?: number;
}

function Listed({ title, items, more = 0, atFirst = SHOWN_AT_FIRST }: ListedProps) {
  const [shown, setShown] = useState(atFirst);
  if (items.length === 0) return null;
  return (
    <Section title={title}>
      <ul className="bullets">
        {items.slice(0, shown).map((item, index) => (
          <li key={index}>{item}</li>
        ))}
      </ul>
      <More left={items.length - shown} onMore={() => setShown(5 * shown)} />
      {shown >= items.length && <AndMore left={more} />}
    </Section>
  );
}

function Standing({ logic, figures, reruns, tally }: PeriodReview) {
  const { results } = usePane();
  return (
    <Section title="Checks">
      {reruns.length === 0 && <p>{tally.sentence}</p>}
      {reruns.map(({ done, total, sentence }) => (
        <div key={sentence} className="row">
          <MarkSign
            mark={done === total ? "right" : "wrong"}
            name={done === total ? "All hold" : "Not all hold"}
          />
          {sentence}
        </div>
      ))}
      <div className="halves">
        <Share name="Logic tested" level={logic} />
        <Share name="These figures checked" level={figures} />
      </div>
      <Button size="small" onClick={() => void results.rerun()}>
        Rerun on this data
      </Button>
    </Section>
  );
}

function Share({ name, level }: { name: string; level: Level }) {
  return (
    <section className="card" aria-label={name}>
      <div className="stack tight">
        <small>{name}</small>
        <span className="value">{level.percent}%</span>
        <small className="muted">{level.sentence}</small>
      </div>
    </section>
  );
}
