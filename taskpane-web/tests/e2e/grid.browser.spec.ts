import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { crossfoot, expect, test } from "./harness";

test("a dropped file is shown, edited, marked and downloaded, all offline", async ({
  browserDesk: desk,
  page,
  service,
  scratch,
}, info) => {
  const elsewhere: string[] = [];
  page.on("request", (request) => {
    if (!request.url().includes(service.url)) elsewhere.push(request.url());
  });
  const drop = async (name: string, bytes: Buffer) => {
    const dataTransfer = await page.evaluateHandle(
      (file) => {
        const transfer = new DataTransfer();
        transfer.items.add(new File([new Uint8Array(file.bytes)], file.name));
        return transfer;
      },
      { name, bytes: [...bytes] },
    );
    await page.getByText("Drop a workbook here").dispatchEvent("drop", { dataTransfer });
  };
  await desk.welcome();
  await drop("notes.xlsx", Buffer.from("Not a workbook"));
  await expect(page.getByRole("alert")).toContainText("notes.xlsx");
  await drop("pay.xlsx", await readFile(join(scratch, "Payroll week 14.xlsx")));

  await test.step("number formats, sheet tabs and the formula bar", async () => {
    await expect(desk.gridCell("Payroll!F15")).toHaveText("7,264.50");
    await page.getByRole("tab", { name: "Rates" }).click();
    await expect(desk.gridCell("Rates!B5")).toHaveText("20%");
    await page.getByRole("tab", { name: "Payroll" }).click();
    await desk.gridCell("Payroll!H5").click();
    await page.keyboard.press("ArrowRight");
    await expect(page.getByRole("textbox", { name: "Formula bar" })).toHaveValue("=F5-G5-H5");
  });

  await test.step("marks in the cells, and arrows", async () => {
    await expect(
      desk.gridCell("Payroll!I5").getByRole("img", { name: "Worth checking" }),
    ).toBeVisible();
    await page.keyboard.press("Control+Alt+Shift+R");
    await expect(
      desk.gridCell("Payroll!I5").getByRole("img", { name: "Marked right" }),
    ).toBeVisible();
    await page.getByRole("button", { name: "Arrows" }).click();
    await desk.gridCell("Payroll!F5").click();
    const arrows = page.locator(".arrows > g");
    await expect(arrows.filter({ hasText: "Hourly rate" }).first()).not.toHaveAttribute(
      "stroke-dasharray",
    );
    await expect(arrows.filter({ hasText: "F15" })).toHaveAttribute("stroke-dasharray", "3 3");
    await desk.shot("arrows");
  });

  await test.step("editing in a cell, where a bad formula is handed back", async () => {
    await desk.gridCell("Payroll!F10").dblclick();
    await page.keyboard.type("*\n");
    await expect(desk.pane.getByRole("alert")).toBeVisible();
    await expect(page.getByRole("textbox", { name: "Cell editor" })).toBeFocused();
    await page.keyboard.type("Rates!$B$4\n");
    await expect(desk.gridCell("Payroll!I15")).toHaveText("5,500.87");
  });

  await test.step("the copy holds the edit", async () => {
    const download = page.waitForEvent("download");
    await page.getByRole("button", { name: "Download a copy" }).click();
    const path = info.outputPath((await download).suggestedFilename());
    await (await download).saveAs(path);
    const { cells } = JSON.parse(await crossfoot("calc", path, "--json")) as {
      cells: Record<string, number>;
    };
    expect(cells["Payroll!I15"]).toBeCloseTo(5500.87, 6);
  });
  expect(elsewhere).toEqual([]);
});
