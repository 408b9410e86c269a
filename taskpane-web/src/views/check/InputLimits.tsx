import { Button, Checkbox } from "@fluentui/react-components";
import { useState } from "react";
import type { InputRange } from "../../api/types";
import type { Area } from "../../cells/address";
import { usePane } from "../../state/hooks";
import { NumberField, numberIn } from "../parts/NumberField";

/** What proposed tests may put in some inputs. */
export function InputLimits({ area, range }: { area: Area; range?: InputRange | null }) {
  const pane = usePane();
  const [min, setMin] = useState(String(range?.min ?? ""));
  const [max, setMax] = useState(String(range?.max ?? ""));
  const [locked, setLocked] = useState(range?.locked ?? false);
  const bound = (text: string) => (locked ? null : numberIn(text));
  return (
    <form
      className="stack"
      onSubmit={(event) => {
        event.preventDefault();
        void pane.limit(area, { min: bound(min), max: bound(max), locked });
      }}
    >
      <div className="row">
        <NumberField label="At least" value={min} disabled={locked} onChange={setMin} />
        <NumberField label="At most" value={max} disabled={locked} onChange={setMax} />
      </div>
      <div className="row spread">
        <Checkbox
          label="Never change it"
          checked={locked}
          onChange={(_, { checked }) => setLocked(checked === true)}
        />
        <Button type="submit" size="small">
          Save limits
        </Button>
      </div>
    </form>
  );
}
