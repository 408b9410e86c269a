import type { Tint } from "../../host/host";
import { borderOf, LOOKS } from "../../host/tints";

export function Swatch({ tint }: { tint: Tint }) {
  const { name, fill } = LOOKS[tint];
  return (
    <span
      className="swatch"
      role="img"
      aria-label={name}
      title={name}
      style={{ background: fill, border: borderOf(LOOKS[tint]) }}
    />
  );
}
