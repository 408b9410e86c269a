import type { FixStep, Piece } from "../../api/types";

/** A cell before and after a change, with the parts that differ set off. */
export function Difference({ step }: { step: Pick<FixStep, "before" | "after"> }) {
  const line = (name: string, pieces: Piece[], Changed: "del" | "ins") => (
    <>
      <small className="muted">{name}</small>
      <code className="formula">
        {pieces.map(({ text, changed }, index) =>
          changed ? <Changed key={index}>{text}</Changed> : text,
        )}
        {pieces.every(({ text }) => !text) && <span className="muted">(blank)</span>}
      </code>
    </>
  );
  return (
    <div className="difference boxed">
      {line("Now", step.before, "del")}
      {line("New", step.after, "ins")}
    </div>
  );
}
