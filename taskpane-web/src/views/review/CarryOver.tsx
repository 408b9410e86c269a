import { Button } from "@fluentui/react-components";
import { useAnswer, useBusy, usePane } from "../../state/hooks";

/** Offers the reviews of workbooks with the same formulas, while this one has none. */
export function CarryOver() {
  const { api, review, navigation } = usePane();
  const busy = useBusy();
  const { data } = useAnswer(["predecessors"], (it) => it.predecessors());
  if (!data?.length) return null;
  const carry = async (id: string) => {
    if (await review.change(api.carryOver(id), "inputs")) navigation.show("period");
  };
  return (
    <section className="card lead" aria-label="Earlier review">
      <h2>Is this a new period?</h2>
      <p>
        You have reviewed a workbook with these formulas. Its checks and headlines can come along.
      </p>
      {data.map(({ id, name, updated }, index) => (
        <div key={id} className="stack tight">
          <Button
            size="small"
            appearance={index === 0 ? "primary" : "secondary"}
            disabledFocusable={busy}
            onClick={() => void carry(id)}
          >
            Carry over from {name}
          </Button>
          <small className="muted">
            Last changed on {new Date(1000 * updated).toLocaleDateString()}
          </small>
        </div>
      ))}
    </section>
  );
}
