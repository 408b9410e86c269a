import { LOOKS } from "../../host/tints";
import { useList } from "../../state/hooks";
import { CellLink, More, Remarks, Section } from "../parts/lists";
import { Loading } from "../parts/Messages";
import { Swatch } from "../parts/Swatch";

export function Suspects() {
  const { data, error, more } = useList("suspects", 5, (api, limit) => api.suspects(0, limit));
  if (!data) return <Loading error={error} />;
  const { suspects, contradictions, total } = data;
  return (
    <>
      {contradictions.length > 0 && (
        <Section title="Marks that contradict each other">
          <Remarks remarks={contradictions} />
        </Section>
      )}
      <Section title="Where the fault may be">
        <ul className="list">
          {suspects.map(({ cell, shade, why }) => (
            <li key={cell.address} className="stack tight">
              <div className="row">
                <Swatch tint={shade} />
                <span className="grow">
                  <CellLink cell={cell} />
                </span>
                <small className="muted aside">{LOOKS[shade].name}</small>
              </div>
              <small>{why}</small>
            </li>
          ))}
        </ul>
        <More left={total - suspects.length} onMore={more} />
      </Section>
    </>
  );
}
