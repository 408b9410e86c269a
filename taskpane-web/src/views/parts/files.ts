import type { SessionApi } from "../../api/session-api";
import type { Pane } from "../../state/pane";

export function chooseFile(accept: string, chosen: (file: File) => void): void {
  const input = Object.assign(document.createElement("input"), { type: "file", accept });
  input.addEventListener("change", () => {
    const file = input.files?.[0];
    if (file) chosen(file);
  });
  input.click();
}

export function download(pane: Pane, what: Parameters<SessionApi["download"]>[0], name: string) {
  void pane.reporting(async () => {
    const href = URL.createObjectURL(await pane.api.download(what));
    Object.assign(document.createElement("a"), { href, download: name }).click();
    // Safari reads the link some time after the click.
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
  });
}

export function downloadReport(pane: Pane): void {
  download(pane, "report", `${pane.store.getState().session.name}.report.html`);
}

export function importTests(pane: Pane): void {
  chooseFile(".json", (file) => void pane.change(pane.api.importTests(file)));
}
