import { parseArea, rectName, type Area } from "../../cells/address";

/** Runs one batch against Excel. */
export type Run = <T>(batch: (context: Excel.RequestContext) => Promise<T>) => Promise<T>;

const PATIENCE_MS = 1500;

/** Office's own words for these say nothing of what to do. */
const PLAIN_MESSAGES: Partial<Record<string, string>> = {
  AccessDenied: "Excel refused, probably because the sheet or the workbook is protected.",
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
    }, PATIENCE_MS);
    try {
      return await Excel.run({ delayForCellEdit: true }, batch);
    } catch (error) {
      const plain = PLAIN_MESSAGES[errorCode(error) ?? ""];
      throw plain && error instanceof Error ? Object.assign(error, { message: plain }) : error;
    } finally {
      clearTimeout(timer);
      if (state.late && --overdue === 0) waiting(false);
    }
  };
}

export function supports(version: string): boolean {
  return Office.context.requirements.isSetSupported("ExcelApi", version);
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
