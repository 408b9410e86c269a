import type { PostedName, PostedWorkbook } from "../../api/types";
import { areaOf, type Run } from "./batch";

export interface SheetOutline {
  id: string;
  name: string;
  hidden: boolean;
}

/** A workbook without its cells. Excel has no event for most of this, so it is read and compared. */
export type Outline = Omit<PostedWorkbook, "sheets"> & { sheets: SheetOutline[] };

const NEW_YEAR_2000_UNDER_1904 = 35064;

export function readOutline(run: Run): Promise<Outline> {
  return run(async (context) => {
    const { workbook } = context;
    const worksheets = workbook.worksheets.load("items/id,items/name,items/visibility");
    const globalNames = workbook.names.load("items/name,items/formula");
    const application = workbook.application.load("calculationMode");
    const iteration = application.iterativeCalculation.load("enabled,maxIteration,maxChange");
    // No released API tells the date system, but a date's serial number does.
    const newYear = workbook.functions.date(2000, 1, 1).load("value");
    await context.sync();

    const sheets = worksheets.items.map((sheet) => ({
      sheet,
      names: sheet.names.load("items/name,items/formula"),
      tables: sheet.tables.load("items/name,items/showHeaders,items/showTotals"),
    }));
    await context.sync();

    const tables = sheets
      .flatMap((sheet) => sheet.tables.items)
      .map((table) => ({
        table,
        range: table.getRange().load("address"),
        columns: table.columns.load("items/name"),
      }));
    await context.sync();

    return {
      sheets: worksheets.items.map(({ id, name, visibility }) => ({
        id,
        name,
        hidden: visibility !== "Visible",
      })),
      names: [...posted(globalNames), ...sheets.flatMap((it) => posted(it.names, it.sheet.name))],
      tables: tables.map(({ table, range, columns }) => ({
        name: table.name,
        area: areaOf(range),
        columns: columns.items.map((column) => column.name),
        show_headers: table.showHeaders,
        show_totals: table.showTotals,
      })),
      date_1904: newYear.value === NEW_YEAR_2000_UNDER_1904,
      manual_calculation: application.calculationMode === "Manual",
      iteration: iteration.enabled
        ? { max_iterations: iteration.maxIteration, max_change: iteration.maxChange }
        : null,
    };
  });
}

function posted(names: Excel.NamedItemCollection, sheet?: string): PostedName[] {
  return names.items.map((item) => ({ name: item.name, formula: String(item.formula), sheet }));
}
