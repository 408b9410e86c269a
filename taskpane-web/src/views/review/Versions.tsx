import { Button } from "@fluentui/react-components";
import { useAnswer, usePane, useReview } from "../../state/hooks";
import { ChangeButton } from "../parts/ChangeButton";
import { save } from "../parts/files";
import { Loading } from "../parts/Messages";

/** The files that this review was about before the present one. */
export function Versions() {
  const pane = usePane();
  const { api } = pane;
  const name = useReview((state) => state.session.name);
  const { data, error } = useAnswer(["versions"], (it) => it.versions());
  if (!data) return <Loading error={error} />;
  const download = (number: number) =>
    save(
      pane,
      () => api.downloadVersion(number),
      name.replace(/(\.\w+)?$/, ` version ${number}$1`),
    );
  return (
    <>
      <p className="muted">
        When you choose another file called {name}, or the file of a new period, the review goes on
        with that file. The one before it is kept here, with your edits.
      </p>
      {data.versions.length === 0 && <p>There is no earlier version.</p>}
      <ul className="list" aria-label="Earlier versions">
        {data.versions.map(({ number, sentence }) => (
          <li key={number} className="stack">
            <span>{sentence}</span>
            <div className="row">
              <Button size="small" onClick={() => download(number)}>
                Download
              </Button>
              <ChangeButton request={api.restoreVersion(number)}>Go back to it</ChangeButton>
            </div>
          </li>
        ))}
      </ul>
    </>
  );
}
