import type { SessionApi } from "../../api/session-api";
import type { Pane } from "../../state/pane";

/** The kinds of workbook that the service reads, for a file chooser. */
export const WORKBOOK_ENDINGS = ".xlsx,.xlsm,.xls,.xlsb,.ods";

export function chooseFile(accept: string, chosen: (file: File) => void): void {
  const input = Object.assign(document.createElement("input"), { type: "file", accept });
  input.addEventListener("change", () => {
    const file = input.files?.[0];
    if (file) chosen(file);
  });
  input.click();
}

export function save({ review, host, api }: Pane, fetch: () => Promise<Blob>, name: string): void {
  // In its turn, so that the file has the user's latest edit.
  void review.act(async () => host.save(await fetch(), name, api.service));
}

export function download(pane: Pane, what: Parameters<SessionApi["download"]>[0], name: string) {
  save(pane, () => pane.api.download(what), name);
}

export function downloadReport(pane: Pane): void {
  download(pane, "report", `${pane.review.state.session.name}.report.html`);
}

export function importTests(pane: Pane): void {
  chooseFile(".json", (file) => void pane.imports.start(file));
}
