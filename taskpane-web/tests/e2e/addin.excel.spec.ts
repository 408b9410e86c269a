import { readFileSync } from "node:fs";
import { join } from "node:path";
import { COMMANDS } from "../../src/state/commands";
import { crossfoot, expect, test } from "./harness";

test("the ribbon, the cell menu and the shortcuts do what they say", async ({
  openInExcel,
  service,
  page,
}) => {
  const desk = await openInExcel("demo");

  await test.step("all that the manifest names is served", async () => {
    const manifest = readFileSync(join(service.folder, "manifest.xml"), "utf8");
    const paths = new Set(manifest.match(/(?<=localhost:\d+)\/[^"#]+/g));
    const status = (path: string) => page.evaluate(async (it) => (await fetch(it)).status, path);
    for (const path of paths) expect(await status(path), path).toBe(200);
    const { shortcuts } = (await page.evaluate(
      async () => (await fetch("/shortcuts.json")).json() as unknown,
    )) as {
      shortcuts: object[];
    };
    const handled = Object.entries(COMMANDS).map(([action, { key }]) => ({
      action,
      key: { default: `Ctrl+Alt+Shift+${key}` },
    }));
    expect(shortcuts).toEqual(handled);
  });

  await desk.command("markRight", "Payroll!I5:I6");
  await expect(desk.level("Cells checked")).toContainText("3%");
  expect(await page.evaluate(() => window.excelUser.excel.paneShown)).toBe(true);

  await desk.command("testCell", "Payroll!G5");
  await expect(desk.pane).toContainText("Whole cases for G5");

  await desk.command("toggleShading");
  await desk.press("Not now");
  await desk.command("toggleShading");
  await desk.expectTint("Payroll!I15", "untested");

  await desk.command("suggestFixes", "Payroll!A1");
  await expect(desk.pane).toContainText("needs to know of a value that is wrong");
  await desk.command("markWrong", "Payroll!I15");
  await expect(desk.section("Selected cell")).toContainText("5,448.37");
  await expect(desk.pane.getByLabel("What should it be?")).toBeFocused();
  await page.keyboard.type("5500.87\n");
  await expect(desk.section("Suggested fixes")).toBeVisible();
  await desk.command("suggestFixes", "Payroll!F10");
  await expect(desk.section(/^Fixes for Gross pay, E-111/)).toContainText("*Rates!$B$4");
});

test("the self-check reports on a scratch sheet, and leaves no trace", async ({ openInExcel }) => {
  const desk = await openInExcel("demo");
  const before = await desk.document();
  await desk.openPage("Self-check");
  await desk.press("Run the self-check");
  await expect(desk.pane).toContainText("10 assumptions hold, 0 differ, and 1 could not be tried");
  const report = await desk.pane.getByRole("textbox", { name: "Report" }).inputValue();
  expect(report).toContain("[noted] Excel: PC 16.0.15407.10000, ExcelApi 1.17, en-US");
  expect(report).toContain("[noted] What shading a protected sheet gives: AccessDenied");
  expect(report).not.toContain("Payroll");
  await desk.shot("self-check");
  expect(await desk.document()).toEqual(before);
});

test("a pane without its token is paired with a code, once", async ({
  excelDesk: desk,
  documentOf,
  service,
  page,
}) => {
  const document = await documentOf("demo");
  await desk.launch(document, {}, "anOldToken");
  const enter = async (code: string) => {
    await page.getByLabel("Code").fill(code);
    await page.getByRole("button", { name: "Connect" }).click();
  };
  const { code } = JSON.parse(await crossfoot("pair", "--json", "--data-dir", service.folder)) as {
    code: string;
  };
  await enter("0000-0000");
  await expect(page.getByRole("alert")).toContainText("That code is wrong");
  await desk.shot("pairing");
  await enter(code.toLowerCase());
  await expect(desk.pane).toBeVisible();
  // Office goes on starting the pane from the manifest that it has cached.
  await desk.launch(document, {}, "anOldToken");
  await expect(desk.pane).toBeVisible();
});

test("an old Excel and an ending certificate are told plainly", async ({
  excelDesk: desk,
  documentOf,
  page,
}) => {
  const document = await documentOf("demo");
  await desk.launch(document, { apiVersion: 12 });
  await expect(page.getByRole("main")).toContainText("Crossfoot needs Excel 2021");
  await desk.shot("old-excel");

  await page.route("**/health", (route) =>
    route.fulfill({ json: { warning: "It ends in 9 days." } }),
  );
  await desk.launch(document, {});
  await expect(desk.pane).toContainText("It ends in 9 days.");
});
