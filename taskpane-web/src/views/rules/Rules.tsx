import { Button } from "@fluentui/react-components";
import type { Challenge, Rule, RuleOffer } from "../../api/types";
import { useAnswer, usePane, useRun } from "../../state/hooks";
import { isRunning } from "../../state/search";
import { ChangeButton } from "../parts/ChangeButton";
import { CellLink, Fold, Inputs, Section } from "../parts/lists";
import { MarkSign, TEST_STATES } from "../parts/MarkSign";
import { Loading } from "../parts/Messages";
import { RunStatus } from "../parts/RunStatus";
import { GapView } from "./GapView";
import { NewRule } from "./NewRule";

export function Rules() {
  const pane = usePane();
  const { data, error } = useAnswer(["rules"], (api) => api.rules());
  const run = useRun(pane.rules.search);
  if (!data) return <Loading error={error} />;
  const challenge = () => pane.rules.challenge();
  return (
    <>
      <p className="muted">
        A rule needs no right answer. It should hold whatever the inputs, as a balance sheet must
        balance.
      </p>
      {data.rules.length > 0 && !isRunning(run) && (
        <Button appearance="primary" onClick={challenge}>
          {data.rules.length === 1 ? "Try to break it" : "Try to break them"}
        </Button>
      )}
      <RunStatus search={pane.rules.search} onRetry={challenge} />
      {data.rules.map((rule) => (
        <RuleCard
          key={rule.name}
          rule={rule}
          tried={run?.job?.challenges.find((it) => it.rule === rule.name)}
        />
      ))}
      <Offers title="The workbook's check cells" offers={data.offers} />
      <Offers title="Standard ties" offers={data.ties} />
      <NewRule />
    </>
  );
}

function Offers({ title, offers }: { title: string; offers: RuleOffer[] }) {
  if (offers.length === 0) return null;
  return (
    <Section title={title}>
      <ul className="list">
        {offers.map((offer) => (
          <Offer key={offer.cell.address} offer={offer} />
        ))}
      </ul>
    </Section>
  );
}

function Offer({ offer: { name, area, cell, sentence, holds } }: { offer: RuleOffer }) {
  const { api } = usePane();
  return (
    <li className="stack tight">
      <CellLink cell={cell}>{name}</CellLink>
      <small>
        {sentence} {!holds && <b>It does not hold now.</b>}
      </small>
      <div className="row">
        <ChangeButton request={api.addRule({ area, demand: { kind: "offered" } })}>
          Make it a rule
        </ChangeButton>
      </div>
    </li>
  );
}

function RuleCard({ rule, tried }: { rule: Rule; tried?: Challenge }) {
  const pane = usePane();
  const { name, cell, sentence, state, outcome, inputs, gap, note, by } = rule;
  const breakable = state === "passed" && tried?.outcome === "broken";
  return (
    <article className="card" aria-label={name}>
      <div className="row top">
        <MarkSign
          {...(breakable ? { mark: "wrong", name: "Can be broken" } : TEST_STATES[state])}
        />
        <h3 className="grow">{cell ? <CellLink cell={cell}>{name}</CellLink> : name}</h3>
      </div>
      <div className="stack tight">
        <span>{sentence}</span>
        <small>{outcome}</small>
        <small className="muted">{[note, by].filter(Boolean).join(" · ")}</small>
      </div>
      {inputs.length > 0 && <Inputs inputs={inputs} />}
      {gap && <GapView gap={gap} />}
      {state === "passed" && tried && <Attempt {...tried} />}
      <div className="row">
        {state === "failed" && (
          <Button size="small" appearance="primary" onClick={() => pane.navigation.show("fix")}>
            Find the fault
          </Button>
        )}
        <ChangeButton appearance="subtle" request={pane.api.deleteRule(name)}>
          Delete
        </ChangeButton>
      </div>
    </article>
  );
}

function Attempt({ rule, sentence, counterexamples }: Challenge) {
  const pane = usePane();
  const [first, ...others] = counterexamples.map(({ inputs, sentence: effect, gap }, index) => (
    <div key={index} className="stack">
      <Inputs inputs={inputs} />
      {gap && index === 0 ? <GapView gap={gap} /> : <small>{effect}</small>}
      <Button
        size="small"
        appearance={index === 0 ? "primary" : "secondary"}
        onClick={() => void pane.rules.trace(rule, inputs)}
      >
        Find out why
      </Button>
    </div>
  ));
  return (
    <>
      <b role="status">{first ? "It can be broken:" : sentence}</b>
      {first}
      {others.length > 0 && (
        <Fold title="Other inputs that break it" note={others.length}>
          {others}
        </Fold>
      )}
    </>
  );
}
