import AxeBuilder from "@axe-core/playwright";
import type { Page } from "@playwright/test";
import { expect, test, type Desk } from "./harness";

async function expectAccessible(page: Page): Promise<void> {
  const { violations } = await new AxeBuilder({ page })
    .setLegacyMode()
    // Fluent's focus guards pass the focus straight on, which axe cannot see.
    .exclude("[data-tabster-dummy]")
    .options({ resultTypes: ["violations"] })
    .analyze();
  const serious = violations.filter(({ impact }) => impact === "serious" || impact === "critical");
  const findings = serious.flatMap(({ id, nodes }) =>
    nodes.slice(0, 3).map(({ html, failureSummary = "" }) => `${id}: ${html} ${failureSummary}`),
  );
  expect.soft(findings).toEqual([]);
}

/** Accessible, and with nothing that spills over the pane's side. */
async function inspect(desk: Desk, name: string): Promise<void> {
  await expectAccessible(desk.page);
  const overflow = await desk.pane.evaluate((pane) =>
    Math.max(...[pane, ...pane.children].map((part) => part.scrollWidth - part.clientWidth)),
  );
  expect.soft(overflow, name).toBeLessThanOrEqual(0);
  await desk.shot(name);
}

async function visitViews(desk: Desk, look: string): Promise<void> {
  await desk.tick("Payroll!I5");
  await desk.select("Payroll!F5");
  for (const fold of ["Untested cases", "How it is calculated", "Uses and used by"])
    await desk.unfold(fold);
  await expect(desk.pane.getByRole("list", { name: "Steps" })).toBeVisible();
  await inspect(desk, `${look}-check`);
  await desk.cross("Payroll!I15", "5,500.87");
  await desk.searched();
  await inspect(desk, `${look}-fix`);
}

test("no view has a serious accessibility finding, down to 320 px", async ({
  open,
  page,
  host,
}) => {
  if (host === "excel") await page.setViewportSize({ width: 320, height: 760 });
  const desk = await open("demo");
  await visitViews(desk, "light");
  if (host === "browser") {
    await page.getByRole("button", { name: "Open another" }).click();
    await expect(page.getByRole("region", { name: "Your workbooks" })).toBeVisible();
    await expectAccessible(page);
    await desk.shot("welcome");
    return;
  }
  await desk.press("Accept…", desk.pane.getByRole("article", { name: "Fix 1" }));
  await inspect(desk, "light-confirm");
  await desk.press("Apply");
  await desk.tab("Test next");
  await expect(desk.section(/^Step 1 of/)).toBeVisible();
  await inspect(desk, "light-next");
  await desk.tab("Results");
  await inspect(desk, "light-results");
  await desk.tab("More");
  await inspect(desk, "light-more");
  const pages = desk.pane.getByRole("tabpanel").getByRole("button");
  for (let index = 0, count = await pages.count(); index < count; index++) {
    await pages.nth(index).click();
    await expect(desk.pane.getByRole("progressbar", { name: "Loading" })).toHaveCount(0);
    await inspect(desk, `light-page-${index}`);
    await desk.press("Back");
  }
});

test("the pane follows a dark theme and high contrast", async ({
  openInBrowser,
  openInExcel,
  page,
  host,
}) => {
  // In Excel it is Office's theme that counts, and not the system's.
  if (host === "browser") await page.emulateMedia({ colorScheme: "dark" });
  else await page.setViewportSize({ width: 500, height: 760 });
  const desk = await (host === "browser"
    ? openInBrowser("demo")
    : openInExcel("demo", { theme: "#262626" }));
  await expect(desk.pane).toHaveCSS("color", "rgb(255, 255, 255)");
  await desk.shade("tested");
  await visitViews(desk, "dark");

  await page.emulateMedia({ forcedColors: "active" });
  const orange = desk.pane.getByRole("img", { name: "Likely fix" });
  await expect(orange).toHaveCSS("background-color", "rgb(255, 145, 71)");
  await desk.shot("contrast");
});

test("the main job can be done by keyboard alone", async ({ open, page }) => {
  const desk = await open("demo");
  const activate = async (name: string) => {
    const target = desk.button(name).first();
    await expect(target).toBeEnabled();
    for (let presses = 0; presses < 40; presses++) {
      if (await target.evaluate((it) => it === document.activeElement)) break;
      await page.keyboard.press("Tab");
    }
    await expect(target).toBeFocused();
    await page.keyboard.press("Enter");
  };
  await desk.select("Payroll!I15");
  // In the grid, Tab goes from cell to cell.
  await page.keyboard.press("F6");
  await activate("Wrong");
  await page.keyboard.type("5500.87\n");
  await expect(desk.pane.getByRole("tabpanel", { name: "Fix" })).toBeFocused();
  await desk.searched();
  await activate("Accept…");
  await activate("Apply");
  await desk.expectValue("Payroll!I15", 5500.87);
});
