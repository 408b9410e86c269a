import { Button, Checkbox, Field, Input } from "@fluentui/react-components";
import { useState } from "react";
import type { InputRange } from "../../api/types";
import type { Area } from "../../cells/address";
import { usePane } from "../../state/hooks";

/** What proposed tests may put in some inputs. */
export function InputLimits({ area, range }: { area: Area; range?: InputRange | null }) {
  const pane = usePane();
  const [min, setMin] = useState(String(range?.min ?? ""));
  const [max, setMax] = useState(String(range?.max ?? ""));
  const [locked, setLocked] = useState(range?.locked ?? false);
  const bound = (text: string) => (text === "" || locked ? null : Number(text));
  const field = (label: string, value: string, set: (value: string) => void) => (
    <Field label={label} size="small" className="grow">
      <Input
        type="number"
        step="any"
        className="narrow"
        disabled={locked}
        value={value}
        onChange={(_, data) => set(data.value)}
      />
    </Field>
  );
  return (
    <form
      className="stack"
      onSubmit={(event) => {
        event.preventDefault();
        void pane.limit(area, { min: bound(min), max: bound(max), locked });
      }}
    >
      <div className="row">
        {field("At least", min, setMin)}
        {field("At most", max, setMax)}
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
