import { expect, type Locator, type Page } from "@playwright/test";
import { join } from "node:path";
import { areaName, parseArea, type Area } from "../../../src/cells/address";
import type { Tint } from "../../../src/host/host";
import type { Value } from "../../simulated-excel/document";

/** A workbook with the pane beside it, in either host. Addresses name their sheet: `Pay!B2`. */
export abstract class Desk {
  readonly pane: Locator;

  constructor(
    readonly page: Page,
    private readonly host: string,
  ) {
    this.pane = page.getByRole("complementary", { name: "Crossfoot" });
  }

  /** Types into a cell and presses Enter. */
  abstract type(address: string, text: string): Promise<void>;
  abstract cell(address: string): Promise<{ value: Value; formula?: string }>;
  /** The shading of a cell; in the browser, of one that is in view. */
  abstract tint(address: string): Promise<Tint | undefined>;
  /** Starts the pane again with nothing remembered, as after a crash. */
  abstract reopen(): Promise<void>;
  protected abstract goTo(address: string): Promise<void>;

  /** Selects cells, and waits for the pane to follow. */
  async select(address: string): Promise<void> {
    await this.goTo(address);
    await this.expectSelection(address);
  }

  async expectSelection(address: string): Promise<void> {
    await expect(this.pane).toHaveAttribute("data-selection", areaName(areaOf(address)));
  }

  async expectValue(address: string, value: Value): Promise<void> {
    const expected: unknown = typeof value === "number" ? expect.closeTo(value, 6) : value;
    await expect.poll(() => this.cell(address)).toMatchObject({ value: expected });
  }

  async expectFormula(address: string, formula: string): Promise<void> {
    await expect.poll(() => this.cell(address)).toMatchObject({ formula });
  }

  async expectTint(address: string, tint: Tint | RegExp | "none"): Promise<void> {
    const pattern = typeof tint === "string" ? new RegExp(`^${tint}$`) : tint;
    await expect.poll(async () => (await this.tint(address)) ?? "none").toMatch(pattern);
  }

  /** A button or a link of the pane. A text must be its whole name. */
  button(name: string | RegExp, within = this.pane): Locator {
    return within.getByRole("button", { name, exact: true });
  }

  /** Clicks a button, and waits until the pane has done what it asks. */
  async press(name: string | RegExp, within = this.pane): Promise<void> {
    await this.button(name, within).click();
    await this.settled();
  }

  async settled(): Promise<void> {
    await expect(this.pane).toHaveAttribute("aria-busy", "false");
  }

  /** Waits for the search for fixes to come to its conclusion. */
  async searched(): Promise<void> {
    await expect(this.pane.locator(".conclusion")).toBeVisible();
  }

  /** A card or a section of the pane, by its title. */
  section(name: string | RegExp): Locator {
    return this.pane.getByRole("region", { name, exact: true });
  }

  /** Opens a section that starts closed. */
  async unfold(name: string): Promise<Locator> {
    const toggle = this.section(name).getByRole("button").first();
    if ((await toggle.getAttribute("aria-expanded")) === "false") await toggle.click();
    return this.section(name);
  }

  async fold(name: string): Promise<void> {
    await this.section(name).getByRole("button", { expanded: true }).first().click();
  }

  /** Ticks each proposed test, once the search for them has ended. */
  async answerProposals(): Promise<void> {
    const card = this.section(/^(Test|Step) \d+ of/);
    await expect(card).toBeVisible();
    await expect(this.button("Cancel")).toBeHidden();
    while (await card.isVisible()) await this.press("Right", card);
  }

  async tab(name: "Check" | "Test next" | "Fix" | "Results" | "More"): Promise<void> {
    await this.pane.getByRole("tab", { name }).click();
  }

  /** Opens a page of the More tab. */
  async openPage(title: string): Promise<void> {
    await this.tab("More");
    await this.button(new RegExp(`^${title}`)).click();
  }

  /** Chooses from the footer's menu. */
  async menu(item: string): Promise<void> {
    await this.button("More actions").click();
    await this.page.getByRole("menuitem", { name: item }).click();
  }

  level(name: "Cells checked" | "Paths tested" | "Faults caught"): Locator {
    return this.pane.getByRole("group", { name });
  }

  async shade(mode: "tested" | "suspects" | "off"): Promise<void> {
    await this.pane.getByRole("combobox", { name: "Shading" }).selectOption(mode);
  }

  async tick(address: string): Promise<void> {
    await this.tab("Check");
    await this.select(address);
    await this.press("Right");
  }

  /** Marks a cell as wrong, with the value that it should have if that is known. */
  async cross(address: string, expected?: string): Promise<void> {
    await this.tab("Check");
    await this.select(address);
    await this.press("Wrong");
    if (expected === undefined) {
      await this.press("Just wrong");
    } else {
      await this.pane.getByLabel("What should it be?").fill(expected);
      await this.press("Mark as wrong");
    }
    await expect(this.pane.getByRole("tabpanel", { name: "Fix" })).toBeVisible();
  }

  /** Holds back the requests to some routes, until the function that it answers with is called. */
  async hold(routes: RegExp): Promise<() => void> {
    let release = () => {};
    const released = new Promise<void>((resolve) => (release = resolve));
    await this.page.route(routes, async (route) => {
      await released;
      await route.continue();
    });
    return release;
  }

  /** Saves a screenshot, when `CROSSFOOT_SCREENSHOTS` names a folder for them. */
  async shot(name: string): Promise<void> {
    const folder = process.env.CROSSFOOT_SCREENSHOTS;
    if (!folder) return;
    // Lets answers that nothing waits for arrive, as they would before a person looked.
    await this.page.waitForTimeout(700);
    await this.page.mouse.move(0, 0);
    const path = join(folder, `${name}-${this.host}.png`);
    await this.page.screenshot({ path, animations: "disabled" });
  }
}

export function areaOf(address: string): Area {
  const area = parseArea(address);
  if (!area) throw new Error(`${address} is no address with a sheet`);
  return area;
}
