// The entry of the script that browser tests serve in place of office.js.

import { Application, type Options } from "./application";
import type { Document, Value } from "./document";
import { officeGlobals } from "./office";
import { User } from "./user";

/** By sheet and then by address. */
export type Values = Record<string, Record<string, Value>>;

declare global {
  interface Window {
    excelUser: User;
    /** Provided by the test. */
    calculateWorkbook(document: Document): Promise<Values>;
  }
}

async function calculate(document: Document): Promise<void> {
  const values = await window.calculateWorkbook(document);
  for (const sheet of document.sheets) {
    for (const [address, cell] of Object.entries(sheet.cells)) {
      if (cell.formula) cell.value = values[sheet.name]?.[address] ?? null;
    }
  }
}

export function start(document: Document, options: Partial<Options>): void {
  const excel = new Application(document, { ...options, calculate });
  Object.assign(window, officeGlobals(excel), { excelUser: new User(excel) });
  // The real library does this too.
  Object.assign(history, { pushState: null, replaceState: null });
  const unsupported = () => {
    throw new Error("This function is not supported in an add-in.");
  };
  Object.assign(window, { alert: unsupported, confirm: unsupported, prompt: unsupported });
}
