import { useState } from "react";
import type { SheetNode } from "../../api/types";
import { count } from "../../words";
import { CellLink } from "../parts/lists";

const ROW = 44;
const ARCS = 72;

/** The sheets in a column, with an arc from each to those that read it. */
export function SheetFlow({ sheets }: { sheets: SheetNode[] }) {
  const [pointed, setPointed] = useState<number>();
  const arcs = sheets.flatMap(({ reads }, to) =>
    reads.map(({ name }) => ({ from: sheets.findIndex((it) => it.name === name), to })),
  );
  return (
    <div className="sheet-flow">
      <svg width={ARCS} height={ROW * sheets.length} aria-hidden>
        {arcs.map(({ from, to }) => {
          const [start, end] = [ROW * from + 16, ROW * to + 8];
          const bulge = (ARCS - 24) * (1 - (1.4 * Math.abs(to - from)) / sheets.length);
          return (
            <path
              key={`${from} ${to}`}
              data-faint={pointed !== undefined && pointed !== from && pointed !== to}
              d={`M${ARCS} ${start}C${bulge} ${start} ${bulge} ${end} ${ARCS} ${end}l-6 -3v6l6 -3`}
            />
          );
        })}
      </svg>
      <ul onPointerLeave={() => setPointed(undefined)}>
        {sheets.map(({ name, hidden, formulas, cell, reads }, place) => (
          <li
            key={name}
            style={{ height: ROW }}
            onPointerEnter={() => setPointed(place)}
            onFocus={() => setPointed(place)}
          >
            <div className="clipped">
              <CellLink cell={cell}>{name}</CellLink>{" "}
              <small className="muted">
                {count(formulas, "formula")}
                {hidden && ", hidden"}
              </small>
            </div>
            <small className="clipped" title={reads.map((it) => it.name).join(", ")}>
              {reads.map((link, index) => (
                <span key={link.name}>
                  {index === 0 ? "reads " : ", "}
                  <CellLink cell={link.cell}>{link.name}</CellLink>
                </span>
              ))}
            </small>
          </li>
        ))}
      </ul>
    </div>
  );
}
