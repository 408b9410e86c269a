import { rectAt } from "../../src/cells/address";
import type { Application } from "./application";
import { OfficeError } from "./error";
import { Context, Proxy, Scalars, type Slice } from "./context";
import type { Document, Sheet } from "./document";
import { Range, RangeAreas } from "./range";
import { named, names, Table, Worksheet, Worksheets } from "./worksheet";

type WorkbookMembers =
  | "worksheets"
  | "names"
  | "tables"
  | "settings"
  | "functions"
  | "application"
  | "getActiveCell"
  | "getSelectedRanges";

export class Workbook extends Proxy<Document> implements Slice<Excel.Workbook, WorkbookMembers> {
  constructor(context: Context) {
    super(context, { known: context.excel.document }, { name: (document) => document.name });
  }

  get worksheets() {
    return new Worksheets(this.context);
  }

  get names() {
    return names(this.context, () => this.target.names);
  }

  get tables() {
    const getItem = (name: string) => {
      const holds = ({ tables }: Sheet) => tables.some((it) => it.name === name);
      const sheet = new Worksheet(this.context, () => this.target.sheets.find(holds) ?? null);
      return new Table(sheet, () =>
        named(
          this.target.sheets.flatMap((it) => it.tables),
          name,
        ),
      );
    };
    return { getItem };
  }

  get settings() {
    const { settings } = this.target;
    return {
      add: (key: string, value: unknown) => this.context.write(() => (settings[key] = value)),
      getItemOrNullObject: (key: string) =>
        new Scalars(this.context, () => (key in settings ? { value: settings[key] } : null), [
          "value",
        ]),
    };
  }

  get functions() {
    const epoch = this.target.date1904 ? Date.UTC(1904, 0, 1) : Date.UTC(1899, 11, 30);
    return {
      date: (year: number, month: number, day: number) => {
        const value = (Date.UTC(year, month - 1, day) - epoch) / 86_400_000;
        return new Scalars(this.context, () => ({ value }), ["value"]);
      },
    };
  }

  get application() {
    const { context } = this;
    const iterativeCalculation = { enabled: false, maxIteration: 100, maxChange: 0.001 };
    const settings = () => ({
      ...context.excel.options,
      calculationMode: this.target.calculationMode,
    });
    return Object.assign(new Scalars(context, settings, ["calculationMode", "decimalSeparator"]), {
      cultureInfo: new Scalars(context, () => ({ name: context.excel.options.locale }), ["name"]),
      iterativeCalculation: new Scalars(context, () => iterativeCalculation, [
        "enabled",
        "maxIteration",
        "maxChange",
      ]),
    });
  }

  getActiveCell() {
    return new Range(this.context, () => {
      const { sheet, active } = this.selection();
      return { sheet, rect: rectAt(active) };
    });
  }

  getSelectedRanges() {
    return new RangeAreas(this.context, () => this.selection());
  }

  private selection() {
    if (!this.context.excel.focused) throw new OfficeError("InvalidSelection");
    return this.context.excel.selection;
  }
}

type Batch<T> = (context: object) => Promise<T>;

/** Stand-ins for the globals of office.js, for unit tests. Journeys run the library itself. */
export function officeGlobals(excel: Application) {
  async function run<T>(...parameters: [Batch<T>] | [Excel.RunOptions, Batch<T>]): Promise<T> {
    const [options, batch] = parameters.length === 1 ? [{}, parameters[0]] : parameters;
    const context = new Context(excel, options.delayForCellEdit ?? false);
    const result = await batch({ workbook: new Workbook(context), sync: () => context.sync() });
    await context.sync();
    return result;
  }

  const requirements: Office.RequirementSetSupport = {
    isSetSupported: (name, version = "1.1") =>
      name === "ExcelApi" && Number(String(version).split(".")[1]) <= excel.options.apiVersion,
  };

  const getFilePropertiesAsync = (callback: (result: object) => void) => {
    const { url } = excel.document;
    setTimeout(() =>
      callback(url ? { status: "succeeded", value: { url } } : { status: "failed" }),
    );
  };

  const document = { getFilePropertiesAsync };
  return {
    Excel: { run },
    Office: {
      context: { requirements, diagnostics: { platform: excel.options.platform }, document },
    },
  };
}
