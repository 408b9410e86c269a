import { Button, MessageBar, MessageBarBody } from "@fluentui/react-components";
import type { At, CellDetails } from "../../api/types";
import { areaAt, sameCell } from "../../cells/address";
import { LOOKS } from "../../host/tints";
import { useCell, usePane, usePaneState, useSummary } from "../../state/hooks";
import type { SeenCell } from "../../state/pane";
import { showsFault } from "../../state/store";
import { Cases } from "../parts/Cases";
import { Judge } from "../parts/Judge";
import { Fold } from "../parts/lists";
import { MarkSign } from "../parts/MarkSign";
import { Failure, Loading } from "../parts/Messages";
import { Swatch } from "../parts/Swatch";
import { Tests } from "../results/Tests";
import { Arrows } from "./Arrows";
import { Explain } from "./Explain";
import { Flow } from "./Flow";
import { InputLimits } from "./InputLimits";

/** The selected cell: its value to judge, and below that all that is known about it. */
export function CellView({ at }: { at: At }) {
  const pane = usePane();
  const summary = useSummary();
  const { data: details, error } = useCell(at);
  if (error) return <Failure error={error} />;
  if (!details) return <Loading />;

  const { cell, kind, cases, precedents, dependents, tests } = details;
  const area = areaAt(cell);
  const open = cases.filter(({ state }) => state === "untested").length;
  const isInput = kind !== "formula" && dependents.length > 0;
  const canFix = showsFault(summary) && (kind === "formula" || isInput);
  return (
    <>
      <CellCard details={details} outdated={!sameCell(cell, at)} />
      {(open > 0 || canFix) && (
        <div className="judge">
          {open > 0 && (
            <Button size="small" onClick={() => pane.propose("du", [area])}>
              Find tests for this cell
            </Button>
          )}
          {canFix && (
            <Button size="small" onClick={() => pane.searchFixes({ cell })}>
              Fixes for this cell
            </Button>
          )}
        </div>
      )}
      <div>
        {cases.length > 0 && (
          <Fold title="Untested cases" note={open}>
            <Cases cases={cases} />
          </Fold>
        )}
        {(kind === "formula" || isInput) && (
          <Fold title="How it is calculated">
            <Explain at={cell} />
          </Fold>
        )}
        {precedents.length + dependents.length > 0 && (
          <Fold title="Uses and used by" note={`${precedents.length} in, ${dependents.length} out`}>
            <Flow details={details} />
            <div>
              <Arrows title="Uses, branch by branch" arrows={precedents} />
              <Arrows title="Used by, branch by branch" arrows={dependents} />
            </div>
          </Fold>
        )}
        {isInput && (
          <Fold title="Limit this input in tests" note={limitsNote(details)}>
            <InputLimits key={cell.address} area={area} range={details.range} />
          </Fold>
        )}
        {tests.length > 0 && (
          <Fold title="Tests of this cell" note={tests.length}>
            <Tests tests={tests} />
          </Fold>
        )}
      </div>
    </>
  );
}

function limitsNote({ range }: CellDetails): string | undefined {
  if (range?.locked) return "Locked";
  return (range?.min ?? range?.max) == null ? undefined : "Limited";
}

function CellCard({ details, outdated }: { details: SeenCell; outdated: boolean }) {
  const pane = usePane();
  const { cell, kind, value, formula, mark, shade, tested, suspect, opaque } = details;
  const areas = [areaAt(cell)];
  const marked = mark === "right" || mark === "wrong";
  const asked = usePaneState((state) => sameCell(cell, state.asking));
  const unused = !asked && kind !== "formula" && details.dependents.length === 0 && !marked;
  return (
    <section className="card" aria-label="Selected cell">
      <div className="stack tight">
        <h2>{cell.title}</h2>
        <div className="row spread">
          <output className="value">{value.text}</output>
          {(kind === "formula" || marked) && <MarkSign mark={mark} />}
        </div>
        {formula && <code className="formula muted">{formula}</code>}
      </div>
      {unused ? (
        <small className="muted">
          No formula uses this cell. Select a calculated value to check it.
        </small>
      ) : (
        <>
          <Judge
            key={`${cell.address} ${String(asked)}`}
            cell={cell}
            asked={asked}
            numeric={typeof value.value === "number"}
            disabled={outdated}
            onJudge={(judgement) => pane.mark(areas, judgement, details)}
          >
            {marked && (
              <Button
                appearance="subtle"
                onClick={() => void pane.mark(areas, { verdict: "clear" })}
              >
                Clear
              </Button>
            )}
          </Judge>
          <small className="muted">{details.mark_sentence}</small>
        </>
      )}
      {shade && tested && (
        <div className="fact">
          <Swatch tint={shade} />
          <small>
            <b>{LOOKS[shade].name}.</b> {tested.sentence}. {details.copies?.sentence}
          </small>
        </div>
      )}
      {suspect && (
        <div className="fact">
          <Swatch tint={suspect.shade} />
          <small>
            <b>{LOOKS[suspect.shade].name} to be at fault.</b> {suspect.why}
          </small>
        </div>
      )}
      {opaque && (
        <MessageBar intent="warning" layout="multiline">
          <MessageBarBody>Crossfoot cannot compute this cell. {opaque}</MessageBarBody>
        </MessageBar>
      )}
    </section>
  );
}
