import { Button, Field, Input } from "@fluentui/react-components";
import { useState } from "react";

interface Props {
  label: string;
  action: string;
  initial?: string;
  /** No text is an answer too, which removes what was there. */
  isOptional?: boolean;
  /** Answers whether the text was taken. If not, it stays for the user to mend. */
  onSubmit: (text: string) => Promise<boolean>;
  onClose: () => void;
}

/** Asks for one line of text, in place. */
export function TextPrompt({ label, action, initial = "", isOptional, onSubmit, onClose }: Props) {
  const [text, setText] = useState(initial);
  return (
    <form
      className="stack"
      onKeyDown={({ key }) => key === "Escape" && onClose()}
      onSubmit={(event) => {
        event.preventDefault();
        void onSubmit(text.trim()).then((taken) => taken && onClose());
      }}
    >
      <Field label={label} size="small">
        <Input autoFocus value={text} onChange={(_, { value }) => setText(value)} />
      </Field>
      <div className="row">
        <Button
          type="submit"
          size="small"
          appearance="primary"
          disabled={!isOptional && !text.trim()}
        >
          {action}
        </Button>
        <Button size="small" onClick={onClose}>
          Cancel
        </Button>
      </div>
    </form>
  );
}
