import { Link, ProgressBar } from "@fluentui/react-components";
import { useList, usePane, usePaneState, useSummary } from "../../state/hooks";
import { failingState } from "../../state/store";
import { Fold, More, Remarks } from "../parts/lists";
import { Loading } from "../parts/Messages";
import { FaultsCaught } from "./FaultsCaught";
import { Tests } from "./Tests";

export function ResultsTab() {
  const summary = useSummary();
  const { checked, tested, tests, failing, orphaned, opaque } = summary;
  const measuring = usePaneState((state) => state.runs.mutate !== undefined);
  const tally = [
    `${tests} in all`,
    failing && `${failing} ${failingState(summary)}`,
    orphaned && `${orphaned} orphaned`,
  ];
  return (
    <>
      <FaultsCaught />
      <div>
        <Fold title="Your tests" note={tally.filter(Boolean).join(", ")} startOpen={!measuring}>
          <AllTests />
        </Fold>
        <Fold title="Sheet by sheet">
          <small className="muted">
            {checked.sentence}. {tested.sentence}. Tested is not the same as correct: it means that
            a value you judged depends on it.
          </small>
          <Sheets />
        </Fold>
        {opaque > 0 && (
          <Fold title="Cells that cannot be computed" note={opaque}>
            <small className="muted">
              These keep the value that Excel gave them. You can mark them, but a fix or a test that
              would change them cannot be verified.
            </small>
            <Opaque />
          </Fold>
        )}
      </div>
    </>
  );
}

function AllTests() {
  const pane = usePane();
  const { data, error, more } = useList("tests", 20, (api, limit) => api.tests(0, limit));
  if (!data) return <Loading error={error} />;
  if (data.total === 0) {
    return (
      <p className="muted">
        Each value that you mark becomes a test, and runs again whenever a formula changes.
      </p>
    );
  }
  return (
    <>
      <small>
        <Link onClick={() => void pane.rerun()}>Replay all</Link>
      </small>
      <Tests tests={data.tests} />
      <More left={data.total - data.tests.length} onMore={more} />
    </>
  );
}

function Sheets() {
  const pane = usePane();
  const { sheets } = useSummary();
  return (
    <ul className="list">
      {sheets.map(({ name, hidden, tested }) => (
        <li key={name} className="stack tight">
          <div className="row spread">
            <Link onClick={() => pane.goTo({ sheet: name, row: 0, column: 0 })}>
              {name}
              {hidden && " (hidden)"}
            </Link>
            <small className="muted aside">{tested?.sentence ?? "No formulas"}</small>
          </div>
          {tested && <ProgressBar aria-label={name} value={tested.percent} max={100} />}
        </li>
      ))}
    </ul>
  );
}

function Opaque() {
  const { data, error, more } = useList("opaque", 20, (api, limit) => api.opaque(0, limit));
  if (!data) return <Loading error={error} />;
  return (
    <>
      <Remarks remarks={data.cells} />
      <More left={data.total - data.cells.length} onMore={more} />
    </>
  );
}
