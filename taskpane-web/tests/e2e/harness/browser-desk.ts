import { expect, type Locator, type Page } from "@playwright/test";
import type { Grid } from "../../../src/api/types";
import { corner, pointName } from "../../../src/cells/address";
import type { Tint } from "../../../src/host/host";
import { gridRoute } from "./books";
import { areaOf, Desk } from "./desk";
import type { Service } from "./service";

/** The browser page: a grid over an uploaded file. */
export class BrowserDesk extends Desk {
  constructor(
    page: Page,
    private readonly service: Service,
  ) {
    super(page, "browser");
  }

  async welcome(): Promise<void> {
    await this.page.goto(`${this.service.url}/#token=${this.service.token}`);
  }

  /** Chooses a file on the welcome page. */
  async upload(name: string, buffer: Buffer): Promise<void> {
    const chooser = this.page.waitForEvent("filechooser");
    await this.page.getByRole("button", { name: "Choose a file" }).click();
    await (await chooser).setFiles({ name, buffer, mimeType: "application/octet-stream" });
  }

  gridCell(address: string): Locator {
    const area = areaOf(address);
    const grid = this.page.getByRole("grid", { name: area.sheet, exact: true });
    return grid.locator(`#cell-${pointName(corner(area))}`);
  }

  async type(address: string, text: string): Promise<void> {
    await this.select(address);
    const bar = this.page.getByRole("textbox", { name: "Formula bar" });
    await bar.fill(text);
    await bar.press("Enter");
    await this.settled();
  }

  /** What the formula bar would show for each cell that is not blank. */
  async entries(address: string): Promise<Record<string, string>> {
    const cells = await this.stored(address);
    return Object.fromEntries(cells.map((cell) => [pointName(cell), cell.entry]));
  }

  async cell(address: string) {
    const [cell] = await this.stored(address);
    return {
      value: cell?.value ?? null,
      formula: cell?.kind === "formula" ? cell.entry : undefined,
    };
  }

  async tint(address: string): Promise<Tint | undefined> {
    return ((await this.gridCell(address).getAttribute("data-tint")) as Tint | null) ?? undefined;
  }

  async reopen(): Promise<void> {
    await this.page.reload();
    await expect(this.pane).toBeVisible();
  }

  protected async goTo(address: string): Promise<void> {
    const box = this.page.getByRole("textbox", { name: "Name box" });
    await box.fill(address);
    await box.press("Enter");
  }

  private async stored(address: string): Promise<Grid["cells"]> {
    const session = new URLSearchParams(new URL(this.page.url()).hash.slice(1)).get("session");
    return (await this.service.call<Grid>("GET", gridRoute(session ?? "", areaOf(address)))).cells;
  }
}
