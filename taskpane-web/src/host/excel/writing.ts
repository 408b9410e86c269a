import type { ChecksSheet, Content, Write } from "../../api/types";
import { areaAt, rectName } from "../../cells/address";
import { chunks, errorCode, rangeOf, type Run } from "./batch";

const ROWS_AT_A_TIME = 2_000;

/** Writes all the cells or none. */
export async function writeCells(run: Run, writes: Write[]): Promise<void> {
  await run(async (context) => {
    const { workbook } = context;
    const application = workbook.application.load("calculationMode");
    const sheets = workbook.worksheets.load("items/name");
    const cells = writes.map((write) => ({
      ...write,
      range: rangeOf(context, areaAt(write.cell)).load("formulas,values,valueTypes"),
    }));
    await context.sync();

    const changed = cells.find(({ range, before }) => !holds(range, before));
    if (changed) throw new Error(`${changed.cell.title} has changed, so nothing was written.`);

    try {
      for (const { range, after } of cells) put(range, after);
      await context.sync();
    } catch (error) {
      // A batch is no transaction: the cells before the one that failed were written.
      for (const { range } of cells) range.load("formulas,values,valueTypes");
      await context.sync();
      for (const { range, before } of cells) if (!holds(range, before)) put(range, before);
      await context.sync();
      throw new Error(refusal(error), { cause: error });
    }

    // Sheet by sheet, since the application's `calculate` would touch every open workbook.
    if (application.calculationMode === "Manual") {
      for (const sheet of sheets.items) sheet.calculate(false);
    }
  });
}

/** Adds a whole sheet, or none. */
export async function addSheet(run: Run, { name, columns }: ChecksSheet): Promise<void> {
  await run(async (context) => {
    const sheet = context.workbook.worksheets.add(name);
    await context.sync();
    try {
      for (const [left, cells] of columns.entries()) {
        for (const [part, rows] of chunks(cells, ROWS_AT_A_TIME).entries()) {
          const top = part * ROWS_AT_A_TIME;
          const rect = { top, left, bottom: top + rows.length - 1, right: left };
          sheet.getRange(rectName(rect)).formulas = rows.map((cell) => [
            cell.formula ?? entryOf(cell),
          ]);
          await context.sync();
        }
      }
    } catch (error) {
      sheet.delete();
      await context.sync();
      throw new Error(refusal(error), { cause: error });
    }
  });
}

function holds(range: Excel.Range, { formula, value = null }: Content): boolean {
  const entry: unknown = range.formulas[0]?.[0];
  const type: string | undefined = range.valueTypes[0]?.[0];
  // Text that starts with `=` looks like a formula, but is also the cell's value.
  const isConstant = entry === range.values[0]?.[0];
  if (formula) return entry === formula && !isConstant;
  if (!isConstant) return false;
  if (value === null) return type === "Empty";
  if (typeof value === "object") return type === "Error";
  return entry === value && type !== "Error";
}

function put(range: Excel.Range, content: Content): void {
  if (content.formula) range.formulas = [[content.formula]];
  else range.values = [[entryOf(content)]];
}

function entryOf({ value = null }: Content): string | number | boolean {
  // Without the apostrophe Excel would read text such as `007` or `=x` as if it were typed.
  if (typeof value === "string") return `'${value}`;
  return typeof value === "object" ? (value?.error ?? "") : value;
}

function refusal(error: unknown): string {
  const code = errorCode(error);
  return code === "AccessDenied"
    ? "The sheet is protected, so nothing was written. Unprotect it in Excel and try again."
    : `Excel refused the change (${code ?? String(error)}), so nothing was written.`;
}
