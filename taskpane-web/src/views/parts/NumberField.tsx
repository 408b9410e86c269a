import { Field, Input } from "@fluentui/react-components";

interface Props {
  label: string;
  value: string;
  disabled?: boolean;
  onChange: (value: string) => void;
}

export function NumberField({ label, onChange, ...input }: Props) {
  return (
    <Field label={label} size="small" className="grow">
      <Input
        type="number"
        step="any"
        className="narrow"
        onChange={(_, { value }) => onChange(value)}
        {...input}
      />
    </Field>
  );
}

export function numberIn(text: string): number | null {
  return text === "" ? null : Number(text);
}
