import { expect, type Page } from "@playwright/test";
import { join } from "node:path";
import type { Tint } from "../../../src/host/host";
import { LOOKS } from "../../../src/host/tints";
import type { Options } from "../../simulated-excel/application";
import type { Document } from "../../simulated-excel/document";
import { calculate } from "./books";
import { Desk } from "./desk";
import type { Service } from "./service";

const OFFICE_JS = "https://appsforoffice.microsoft.com/lib/1/hosted/office.js";

export type ExcelOptions = Partial<Omit<Options, "calculate">>;

/** The simulated Excel as one script that defines `simulatedExcel`. */
export async function bundleSimulatedExcel(): Promise<string> {
  const { build } = await import("vite");
  const entry = join(import.meta.dirname, "../../simulated-excel/script.ts");
  const lib = { entry, name: "simulatedExcel", formats: ["iife" as const] };
  const built = await build({ configFile: false, logLevel: "error", build: { lib, write: false } });
  const [script] = [built].flat().flatMap((it) => ("output" in it ? it.output : []));
  if (script?.type !== "chunk") throw new Error("The simulated Excel was not built");
  return script.code;
}

/**
 * The add-in in a simulated Excel, which is served in place of office.js. For what else the user
 * can do there: `desk.page.evaluate(() => window.excelUser.insertRow("Pay", 3))`.
 */
export class ExcelDesk extends Desk {
  private start = "";
  private options: ExcelOptions = {};

  private constructor(
    page: Page,
    private readonly service: Service,
  ) {
    super(page, "excel");
  }

  static async on(page: Page, service: Service, engine: Service, script: string) {
    const desk = new ExcelDesk(page, service);
    await page.exposeFunction("calculateWorkbook", (book: Document) => calculate(engine, book));
    await page.route(OFFICE_JS, (route) =>
      route.fulfill({ contentType: "text/javascript", body: `${script}\n${desk.start}` }),
    );
    return desk;
  }

  /** Starts Excel on a document and shows the pane, without waiting for it to read the workbook. */
  async launch(document: Document, options = this.options, token = this.service.token) {
    this.options = options;
    const parameters = JSON.stringify(JSON.stringify([document, options]));
    this.start = `simulatedExcel.start(...JSON.parse(${parameters}));`;
    if (this.page.url() !== "about:blank") await this.page.goto("about:blank");
    await this.page.goto(`${this.service.url}/excel.html${token && `#token=${token}`}`);
  }

  /** All that Excel would save now. */
  document(): Promise<Document> {
    return this.page.evaluate(() => window.excelUser.excel.document);
  }

  async type(address: string, text: string): Promise<void> {
    await this.page.evaluate(([at, it]) => window.excelUser.type(at, it), [address, text] as const);
  }

  cell(address: string) {
    return this.page.evaluate((at) => window.excelUser.cell(at), address);
  }

  async tint(address: string): Promise<Tint | undefined> {
    const fill = await this.page.evaluate((at) => window.excelUser.fill(at), address);
    return (Object.keys(LOOKS) as Tint[]).find((tint) => fill && LOOKS[tint].fill === fill);
  }

  /** With `change`, the document is altered while the pane is closed. */
  async reopen(change?: (document: Document) => void): Promise<void> {
    const document = await this.document();
    change?.(document);
    await this.launch(document);
    await expect(this.pane).toBeVisible();
  }

  protected async goTo(address: string): Promise<void> {
    await this.page.evaluate((at) => window.excelUser.select(at), address);
  }
}
