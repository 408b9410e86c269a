import type { Gap } from "../../api/types";
import { AndMore, CellLink, Fold, Remarks } from "../parts/lists";

/** Two amounts that should be equal, period by period, and the lines that match their gap. */
export function GapView({ gap: { sentence, sides, periods, more_periods, lines } }: { gap: Gap }) {
  return (
    <>
      <p>{sentence}</p>
      <div className="sideways">
        <table className="figures">
          <thead>
            <tr>
              <td />
              {[...sides, "Gap"].map((side, index) => (
                <th key={index} scope="col">
                  {side}
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {periods.map(({ cell, title, amounts, gap, holds }) => (
              <tr key={cell.address}>
                <th scope="row">
                  <CellLink cell={cell}>{title}</CellLink>
                </th>
                {amounts.map((amount, index) => (
                  <td key={index}>{amount}</td>
                ))}
                <td>{holds ? "–" : <b className="bad">{gap}</b>}</td>
              </tr>
            ))}
          </tbody>
        </table>
      </div>
      <AndMore left={more_periods} />
      {lines.length > 0 && (
        <Fold title="Lines that match the gap" note={lines.length}>
          <Remarks remarks={lines} />
        </Fold>
      )}
    </>
  );
}
