import { parseArea, rectName, type Area } from "../../cells/address";

/** Runs one batch against Excel. */
export type Run = <T>(batch: (context: Excel.RequestContext) => Promise<T>) => Promise<T>;

const OVERDUE_MS = 1500;

/** Office's own words for these say nothing of what to do. */
const PLAIN_MESSAGES: Partial<Record<string, string>> = {
  AccessDenied:
    "Excel refused, probably because the sheet is protected or the workbook is read-only.",
  InvalidOperationInCellEditMode: "A cell is being edited. Press Enter or Esc, then try again.",
  UnsupportedSheet:
    'Excel lets no add-in read a macro or dialog sheet, and this workbook has one. Open the file with "crossfoot serve" instead.',
};

/** Batches wait while a cell is being edited; `waiting` hears when that has gone on a while. */
export function patientRun(waiting: (waiting: boolean) => void): Run {
  let overdue = 0;
  return async (batch) => {
    const state = { late: false };
    const timer = setTimeout(() => {
      state.late = true;
      if (overdue++ === 0) waiting(true);
    }, OVERDUE_MS);
    try {
      return await Excel.run({ delayForCellEdit: true }, batch);
    } catch (error) {
      throw inPlainWords(error);
    } finally {
      clearTimeout(timer);
      if (state.late && --overdue === 0) waiting(false);
    }
  };
}

/** For what is true of this moment only, and so must fail rather than wait for an edit to end. */
export const runAtOnce: Run = (batch) =>
  Excel.run(batch).catch((error: unknown) => {
    throw inPlainWords(error);
  });

function inPlainWords(error: unknown): unknown {
  const plain = PLAIN_MESSAGES[errorCode(error) ?? ""];
  return plain && error instanceof Error ? Object.assign(error, { message: plain }) : error;
}

/** Answers `undefined` if Excel refuses. A fault of the pane's own is still thrown. */
export function unlessRefused<T>(call: Promise<T>): Promise<T | undefined> {
  return call.catch((error: unknown) => {
    if (errorCode(error) === undefined) throw error;
    return undefined;
  });
}

export function supports(version: string): boolean {
  return Office.context.requirements.isSetSupported("ExcelApi", version);
}

/** Only there does Excel limit a request and its answer, each to 5 MB. */
export function isOnTheWeb(): boolean {
  return String(Office.context.diagnostics.platform) === "OfficeOnline";
}

/** All the items for one round trip, but on the web only so many for each. */
export function batches<T>(items: readonly T[], lengthOnTheWeb: number): T[][] {
  return chunks(items, isOnTheWeb() ? lengthOnTheWeb : Math.max(items.length, 1));
}

export function errorCode(error: unknown): string | undefined {
  return (error as Partial<OfficeExtension.Error> | undefined)?.code;
}

export function rangeOf(context: Excel.RequestContext, area: Area): Excel.Range {
  return context.workbook.worksheets.getItem(area.sheet).getRange(rectName(area));
}

/** The area of a range whose address is loaded. */
export function areaOf(range: Excel.Range): Area {
  const area = parseArea(range.address);
  if (!area) throw new Error(`Excel gave the address ${range.address}, which is not understood.`);
  return area;
}

export function chunks<T>(items: readonly T[], length: number): T[][] {
  return Array.from({ length: Math.ceil(items.length / length) }, (_, index) =>
    items.slice(index * length, (index + 1) * length),
  );
}
