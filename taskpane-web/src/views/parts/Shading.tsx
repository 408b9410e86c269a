import { Button, Link } from "@fluentui/react-components";
import { usePane, usePaneState } from "../../state/hooks";
import { usefulShading } from "../../state/store";
import { Legend } from "./Legend";

/** What there is to say about the shading: what it would cost, that it is behind, or its key. */
export function ShadingStatus() {
  const pane = usePane();
  const mode = usePaneState((state) => state.shadingMode);
  const useful = usePaneState(usefulShading);
  const offered = usePaneState((state) => state.shadingOffered);
  const behind = usePaneState((state) => state.shadingBehind);
  if (!offered) {
    return (
      <section className="stack offer" aria-label="About shading">
        <small>
          <b>See on the sheet what is tested?</b>{" "}
          <span className="muted">{pane.host.shadingWarning}</span>
        </small>
        <div className="row">
          <Button size="small" onClick={() => pane.shade(useful)}>
            Shade the sheet
          </Button>
          <Button size="small" appearance="subtle" onClick={() => pane.shade("off")}>
            Not now
          </Button>
        </div>
      </section>
    );
  }
  if (behind) {
    return (
      <small className="row spread" role="status">
        The shading is from before your edit.
        <Link onClick={() => pane.shade(mode)}>Repaint</Link>
      </small>
    );
  }
  return <Legend mode={mode} />;
}
