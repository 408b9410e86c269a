// The entry of the script that browser tests serve in place of office.js.

import { Application, type Options } from "./application";
import { takeResults, type Document, type Results } from "./document";
import { officeGlobals } from "./office";
import { User } from "./user";

declare global {
  interface Window {
    excelUser: User;
    /** Provided by the test. */
    calculateWorkbook(document: Document): Promise<Results>;
  }
}

async function calculate(document: Document): Promise<void> {
  takeResults(document, await window.calculateWorkbook(document));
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
