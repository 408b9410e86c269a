import { Button } from "@fluentui/react-components";
import { areaName, rectName, size } from "../../cells/address";
import type { Selection } from "../../host/host";
import { usePane, usePaneState } from "../../state/hooks";
import { FirstLookPreview } from "../audit/FirstLook";
import { Judge } from "../parts/Judge";
import { Fold } from "../parts/lists";
import { CellView } from "./CellView";
import { InputLimits } from "./InputLimits";
import { NextStep } from "./NextStep";

export function CheckTab() {
  const selection = usePaneState((state) => state.selection);
  const touring = usePaneState((state) => state.tour !== undefined);
  const opening = usePaneState((state) => state.opening);
  const [first, second] = selection?.areas ?? [];
  const several = second !== undefined || (first !== undefined && size(first) > 1);
  return (
    <>
      {!touring && <NextStep />}
      {!touring && opening && <FirstLookPreview />}
      {!selection && <p className="muted">Select a cell to check it.</p>}
      {selection &&
        (several ? <SeveralCells {...selection} /> : <CellView at={selection.active} />)}
    </>
  );
}

function SeveralCells({ areas }: Selection) {
  const pane = usePane();
  const [only, second] = areas;
  return (
    <>
      <section className="card" aria-label="Selection">
        <h2 className="clipped">{areas.map(rectName).join(", ")}</h2>
        <p>Are all the calculated values in this selection right?</p>
        <Judge onJudge={(judgement) => pane.mark(areas, judgement)}>
          <Button appearance="subtle" onClick={() => void pane.mark(areas, { verdict: "clear" })}>
            Clear
          </Button>
        </Judge>
      </section>
      <Button onClick={() => pane.propose("du", areas)}>Find tests for this selection</Button>
      {only && !second && (
        <Fold title="Limit these inputs in tests">
          <InputLimits key={areaName(only)} area={only} />
        </Fold>
      )}
    </>
  );
}
