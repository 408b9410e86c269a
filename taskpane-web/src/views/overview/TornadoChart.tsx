import { Link } from "@fluentui/react-components";
import type { Driver, Tornado } from "../../api/types";
import { usePane } from "../../state/hooks";

/** A bar to each side for every input: where the headline goes when that is lower, and when higher. */
export function TornadoChart({ drivers, sentence }: Tornado) {
  const { navigation } = usePane();
  const bar = (way: "lowered" | "raised", { share }: Driver["raised"]) => (
    <i
      className={way}
      style={{ left: `${50 + 50 * Math.min(share, 0)}%`, width: `${50 * Math.abs(share)}%` }}
    />
  );
  return (
    <>
      {drivers.length > 0 && (
        <>
          <small className="tornado-key">
            <i className="lowered" /> Input lower <i className="raised" /> Input higher
          </small>
          <ol className="tornado" aria-label="Drivers">
            {drivers.map(({ input, lowered, raised }) => (
              <li key={input.address}>
                <span>
                  <Link onClick={() => navigation.goTo(input.area)}>{input.title}</Link>
                </span>
                <span>
                  {lowered.text} / {raised.text}
                </span>
                <div>
                  {bar("lowered", lowered)}
                  {bar("raised", raised)}
                </div>
              </li>
            ))}
          </ol>
        </>
      )}
      <small className="muted">{sentence}</small>
    </>
  );
}
