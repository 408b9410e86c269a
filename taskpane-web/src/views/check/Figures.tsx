import { Button, Field, Textarea } from "@fluentui/react-components";
import { useState } from "react";
import { useBusy, usePane } from "../../state/hooks";
import { showsFault } from "../../state/review";
import { chooseFile, WORKBOOK_ENDINGS } from "../parts/files";

const LISTS = `.csv,.tsv,.txt,${WORKBOOK_ENDINGS}`;

/** Takes many right figures at once, and makes a test of each that finds its cell. */
export function Figures() {
  const { review, api, navigation } = usePane();
  const busy = useBusy();
  const [text, setText] = useState("");
  const compare = async (list: Blob, name: string) => {
    if (!(await review.change(api.addFigures(list, name)))) return;
    navigation.show(showsFault(review.state) ? "fix" : "results");
  };
  return (
    <>
      <p>
        If you have the right figures from elsewhere, such as payslips or the bank's schedule,
        Crossfoot finds their cells by row and column labels, and makes a test of each.
      </p>
      <Field label="Paste them, with their labels and headings" size="small">
        <Textarea
          className="editor"
          rows={8}
          resize="vertical"
          spellCheck={false}
          placeholder={"Employee\tNet pay\nE-101\t527.25\nE-102\t534.37"}
          value={text}
          onChange={(_, { value }) => setText(value)}
        />
      </Field>
      <div className="row wrap">
        <Button
          appearance="primary"
          disabledFocusable={busy || !text.trim()}
          onClick={() => void compare(new Blob([text]), "the pasted list")}
        >
          Compare
        </Button>
        <Button onClick={() => chooseFile(LISTS, (file) => void compare(file, file.name))}>
          Choose a file instead
        </Button>
      </div>
      <small className="muted">
        A CSV file or a workbook will do. Undo takes the whole list back.
      </small>
    </>
  );
}
